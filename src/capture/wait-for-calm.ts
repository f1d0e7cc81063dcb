// Knows how long a page's network and DOM have been quiet, so that a page that is calm already costs no waiting.
import { setTimeout as sleep } from 'node:timers/promises';
import { installWatch, type Probe, probe } from '../browser/in-page.js';
import type { Request } from '../browser/playwright.js';
import { type BrowserContext, type Page, within } from '../browser/playwright.js';

const QUIET_MS = 100;
const ENDLESS = ['eventsource', 'websocket', 'media'];

interface Traffic {
  /** When each request in flight began. */
  open: Map<Request, number>;
  lastAt: number;
}

const traffic = new WeakMap<BrowserContext, Traffic>();

export async function watchContext(context: BrowserContext): Promise<void> {
  if (traffic.has(context)) return;
  const state: Traffic = { open: new Map(), lastAt: performance.now() };
  const end = (request: Request): void => {
    if (state.open.delete(request)) state.lastAt = performance.now();
  };
  traffic.set(context, state);
  context.on(
    'request',
    (request) => ENDLESS.includes(request.resourceType()) || state.open.set(request, performance.now()),
  );
  context.on(
    'response',
    (response) => response.headers()['content-type']?.includes('event-stream') && end(response.request()),
  );
  context.on('requestfinished', end).on('requestfailed', end);
  await context.addInitScript(installWatch);
}

/** A request that has been open for `patience` is taken for a stream or a long poll. */
function networkWaits(context: BrowserContext, patience: number): string[] {
  const state = traffic.get(context);
  const now = performance.now();
  if (!state) return [];
  // A query or a path may hold a token, so only the kind of request and its host are named.
  const open = [...state.open]
    .filter(([, since]) => now - since <= patience)
    .map(([request]) => `a request (${request.resourceType()}) to ${new URL(request.url()).host}`);
  return open.length === 0 && now - state.lastAt < QUIET_MS ? ['the network to stay quiet'] : open;
}

export interface Calm {
  calm: boolean;
  /** A font or an image never arrived. */
  loading: boolean;
  /** In words. */
  waitedFor: string[];
}

/** Waits for fonts, images, requests, short timers and a still DOM, for `limitMs` at most. */
export async function waitForCalm(page: Page, limitMs: number, patienceMs: number = limitMs): Promise<Calm> {
  const deadline = performance.now() + limitMs;
  await watchContext(page.context());
  let timersUntil = Number.POSITIVE_INFINITY;
  const waitedFor = new Set<string>();
  for (;;) {
    const state: Probe | null = await within(Math.max(limitMs, 1000), page.evaluate(probe), null);
    const now = performance.now();
    if (!state) await within(1000, page.evaluate(installWatch), null);
    // Timers set from a second on are not waited for, or a page that polls would never be calm.
    else if (timersUntil === Number.POSITIVE_INFINITY) timersUntil = now + 1050;
    const waits = [
      !state && 'the page to answer',
      state && state.busyFor > 0 && now <= timersUntil && 'timers or animations',
      state?.loading && 'fonts or images',
      state && state.quietFor < QUIET_MS && 'the page to stop changing',
      ...networkWaits(page.context(), patienceMs * 0.8),
    ].filter((wait) => typeof wait === 'string');
    for (const wait of waits) waitedFor.add(wait);
    const calm = waits.length === 0;
    if (calm || now >= deadline || page.isClosed())
      return { calm, loading: state?.loading ?? true, waitedFor: [...waitedFor] };
    await sleep(20);
  }
}
