// Knows which of a context's requests are open, and what has failed, so that a page that is calm already costs no waiting.

import type { BrowserContext, Frame, Page, Request, Response } from '../browser/playwright.js';
import { firstLine } from '../core/errors.js';
import { noteResponse } from './style-files.js';

const QUIET_MS = 100;
const CONTENT = ['xhr', 'fetch', 'script', 'document'];
const LONG_POLL = /transport=(long)?polling|longpoll|\/sockjs|\/signalr/i;
const ENDLESS = ['eventsource', 'websocket', 'media'];

interface Traffic {
  /** When each request in flight began. */
  open: Map<Request, number>;
  /** When the last one to end began and ended. */
  last: { began: number; ended: number };
  /** By their address, the requests and scripts that have failed since the last page was opened, and on which page. */
  failed: Map<string, { page: string; words: string }>;
}

const traffic = new WeakMap<BrowserContext, Traffic>();

const documents = new WeakMap<Frame, Response>();

function noteStatus({ failed }: Traffic, response: Response): void {
  try {
    documents.set(response.frame(), response);
    if (!response.frame().parentFrame()) failed.clear();
  } catch {
    // The first document of a popup comes before its frame.
  }
}

export function wordsFor(request: Request): string {
  // A query or a path may hold a token, so only the kind of request and its host are named.
  return `a request (${request.resourceType()}) to ${new URL(request.url()).host}`;
}

/** The page's own document is known by its status. */
function bringsContent(request: Request): boolean {
  if (!CONTENT.includes(request.resourceType()) || request.serviceWorker()) return false;
  try {
    return !request.isNavigationRequest() || request.frame().parentFrame() !== null;
  } catch {
    return false;
  }
}

/** A form that is turned down has had its answer, and another host's refusal may be a tracker's. */
function isRefused(response: Response): boolean {
  const request = response.request();
  const isNeeded = request.method() === 'GET' && bringsContent(request) && isOwn(request);
  return response.status() >= (isNeeded ? 400 : 500);
}

function isOwn(request: Request): boolean {
  const hostOf = (url: string): string | undefined => /^https?:\/\/([^/:]*)/.exec(url)?.[1];
  const frame = request.frame();
  return hostOf(request.url()) === hostOf((request.isNavigationRequest() ? frame.page() : frame).url());
}

/** A later answer from the same address makes a failure good. */
function noteOutcome({ failed }: Traffic, request: Request, failure: string | false): void {
  if (!bringsContent(request)) return;
  const address = request.url().replace(/\?.*/, '');
  if (failure) failed.set(address, { page: request.frame().page().url(), words: `${wordsFor(request)} ${failure}` });
  else failed.delete(address);
}

/** One that the page has called off is no failure, and nor is one to another host, which may be a blocked tracker. */
export function isLost(request: Request): boolean {
  return bringsContent(request) && !/abort|cancel/i.test(request.failure()?.errorText ?? '') && isOwn(request);
}

/** The open requests for content, but for the long polls of well-known libraries. */
export function contentRequests(page: Page): Request[] {
  return [...(traffic.get(page.context())?.open.keys() ?? [])].filter(
    (request) => CONTENT.includes(request.resourceType()) && !LONG_POLL.test(request.url()),
  );
}

/** In words. */
export function awaitedAnswer(page: Page): string | undefined {
  const open = [...(traffic.get(page.context())?.open.keys() ?? [])].find((request) => !LONG_POLL.test(request.url()));
  return open && `it waits for ${wordsFor(open)}`;
}

/** What the server answered for the page on show. Nothing once a script has led on to another path. */
function documentOf(page: Page): Response | undefined {
  const response = documents.get(page.mainFrame());
  const pathOf = (url: string): string => url.replace(/[?#].*/, '');
  return response && (pathOf(response.url()) === pathOf(page.url()) || !page.url().startsWith('http'))
    ? response
    : undefined;
}

/** The status of an error page. A form that comes back with a 4xx status is none. */
export function errorStatus(page: Page): number | undefined {
  const response = documentOf(page);
  return response && response.status() >= (response.request().method() === 'GET' ? 400 : 500)
    ? response.status()
    : undefined;
}

/** In words, why the page may lack some of its content. */
export function missingAnswer(page: Page): string | undefined {
  const [state, status] = [traffic.get(page.context()), documentOf(page)?.status() ?? 0];
  if (status >= 400) return `the server answered HTTP ${status}`;
  return (
    awaitedAnswer(page) ?? [...(state?.failed.values() ?? [])].find((failure) => failure.page === page.url())?.words
  );
}

export function watchTraffic(context: BrowserContext): void {
  if (traffic.has(context)) return;
  const state: Traffic = { open: new Map(), last: { began: 0, ended: performance.now() }, failed: new Map() };
  const end = (request: Request): void => {
    const began = state.open.get(request);
    if (began !== undefined) state.last = { began, ended: performance.now() };
    state.open.delete(request);
  };
  traffic.set(context, state);
  context.on(
    'request',
    (request) => ENDLESS.includes(request.resourceType()) || state.open.set(request, performance.now()),
  );
  context.on('response', (response) => {
    noteResponse(context, response);
    if (response.request().isNavigationRequest()) noteStatus(state, response);
    noteOutcome(state, response.request(), isRefused(response) && `was answered with HTTP ${response.status()}`);
    if (response.headers()['content-type']?.includes('event-stream')) end(response.request());
  });
  context.on('weberror', (event) => {
    const words = `one of its scripts has failed with "${firstLine(event.error().message).slice(0, 200)}"`;
    state.failed.set('', { page: event.page()?.url() ?? '', words });
  });
  context.on('requestfinished', end).on('requestfailed', (request) => {
    end(request);
    if (isLost(request)) noteOutcome(state, request, 'has failed');
  });
}

export function forgetRequests(context: BrowserContext, urls: string[]): void {
  const open = traffic.get(context)?.open;
  for (const request of open?.keys() ?? []) if (urls.includes(request.url())) open?.delete(request);
}

/** In words, for requests from `since` on. One that has been open for `patienceMs` is taken for a stream or a long poll. */
export function networkWaits(context: BrowserContext, patienceMs: number, since: number): string[] {
  const state = traffic.get(context);
  const now = performance.now();
  if (!state) return [];
  const open = [...state.open]
    .filter(([, began]) => began >= since && now - began <= patienceMs)
    .map(([request]) => wordsFor(request));
  const hasJustEnded = state.last.began >= since && now - state.last.ended < QUIET_MS;
  return open.length === 0 && hasJustEnded ? ['the network to stay quiet'] : open;
}
