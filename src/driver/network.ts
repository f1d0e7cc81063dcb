// Knows which requests a page is waiting for, and what has failed. What repeats by itself is not waited for.
import type { BrowserContext, Frame, Page, Request, Response } from '../browser/playwright.js';
import { firstLine } from '../core/errors.js';
import { ensure } from '../core/text.js';
import { noteResponse } from './style-files.js';

const QUIET_MS = 100;
const CONTENT = ['xhr', 'fetch', 'script', 'document'];
const NEVER_AWAITED = ['eventsource', 'websocket', 'media', 'ping'];
/** So many like requests, one after another, are a poll. Where their numbers differ they may be pages, for a while. */
const POLL = { count: 3, afterMs: 3000, renewedWithinMs: 1000 };

/** The requests that differ in nothing but their numbers. */
interface Series {
  /** How many have begun since the last action, and when the first did. */
  count: number;
  since: number;
  last: { exact: string; isBackground: boolean; ended: number };
  isPoll: boolean;
  /** A step has said so with `as it stands`. */
  isLongPoll: boolean;
}

interface Open {
  page: Page | null;
  began: number;
  series: Series;
  isBackground: boolean;
  isAnswered?: boolean;
}

export interface Trouble {
  words: string;
  request?: Request;
}

/** A service worker has none, nor has the first document of a popup. */
function frameOf(request: Request): Frame | null {
  try {
    return request.frame();
  } catch {
    return null;
  }
}

const isOwnDocument = (request: Request): boolean => request.isNavigationRequest() && !frameOf(request)?.parentFrame();
const hostOf = (url = ''): string | undefined => /^https?:\/\/([^/:]*)/.exec(url)?.[1];
/** Another host may be a tracker's, which is often blocked. */
const isOwn = (request: Request): boolean =>
  hostOf(request.url()) ===
  hostOf((request.isNavigationRequest() ? frameOf(request)?.page() : frameOf(request))?.url());

/** A query or a path may hold a token, so only the kind of request and its host are named. */
export const wordsFor = (request: Request): string =>
  `a request (${request.resourceType()}) to ${new URL(request.url()).host}`;

/** The entry of `background` that covers it. */
export function globFor(request: Request): string {
  const { origin, pathname } = new URL(request.url());
  return (isOwn(request) ? '' : origin) + pathname.replace(/[^/]*\d{2}[^/]*|[^/]{24,}/g, '*');
}

const networks = new WeakMap<BrowserContext, Network>();

export class Network {
  readonly #background: RegExp[];
  readonly #open = new Map<Request, Open>();
  readonly #series = new Map<string, Series>();
  /** By their address, what has failed since the last page was opened. */
  readonly #failed = new Map<string, Trouble & { page: string }>();
  readonly #documents = new WeakMap<Frame, Response>();
  /** When the last request to end began and ended. */
  #last = { began: 0, ended: performance.now() };
  #hasSaveFailed = false;

  /** `background` are the project's globs of addresses that mean nothing. They count from the first call. */
  static of(context: BrowserContext, background: string[] = []): Network {
    return ensure(networks, context, () => new Network(context, background));
  }

  private constructor(context: BrowserContext, background: string[]) {
    this.#background = background.map(
      (glob) => new RegExp(`^${glob.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*')}$`),
    );
    context.on('request', (request) => this.#begin(request));
    context.on('response', (response) => {
      noteResponse(context, response);
      this.#answered(response);
    });
    context.on('requestfinished', (request) => this.#end(request));
    context.on('requestfailed', (request) => {
      this.#end(request);
      if (isOwn(request) && !/abort|cancel/i.test(request.failure()?.errorText ?? ''))
        this.#noteOutcome(request, 'has failed');
    });
    context.on('weberror', (event) => {
      const { message, stack = '' } = event.error();
      // What the browser merely reports, such as a loop of observers, comes from no script.
      const source = /(?:\n\s+at |@).*?(\w+:\/\/\S+?):\d+:\d+/.exec(stack)?.[1];
      const words = `one of its scripts has failed with "${firstLine(message).slice(0, 200)}"`;
      if (source && !this.#isIgnored(source)) this.#failed.set('', { page: event.page()?.url() ?? '', words });
    });
  }

  #isIgnored(url: string): boolean {
    const path = url.replace(/^\w+:\/\/[^/]*/, '');
    return [url, path].some((each) =>
      this.#background.some((glob) => glob.test(each) || glob.test(each.replace(/\?.*/, ''))),
    );
  }

  #begin(request: Request): void {
    if (NEVER_AWAITED.includes(request.resourceType()) || this.#isIgnored(request.url())) return;
    const [now, whole] = [
      performance.now(),
      `${request.method()} ${request.url()} ${request.postData()?.slice(0, 500)}`,
    ];
    const exact = whole.replace(/\d{10,}/g, '');
    const key = whole.replace(/=[^&]*\d[^&]*|(?<=[:"] ?)\d+/g, '=');
    const series = ensure(this.#series, key, () => ({
      count: 0,
      since: now,
      last: { exact, isBackground: false, ended: 0 },
      isPoll: false,
      isLongPoll: false,
    }));
    // A poll is renewed only once it is answered, so a like request beside it is owed an answer.
    const isAlone =
      CONTENT.includes(request.resourceType()) &&
      !request.isNavigationRequest() &&
      ![...this.#open.values()].some(
        (open) => open.series === series && !open.isAnswered && open.page === frameOf(request)?.page(),
      );
    if (isAlone && series.count++ === 0) series.since = now;
    series.isPoll ||= series.count >= POLL.count && (exact === series.last.exact || now - series.since >= POLL.afterMs);
    const isRenewed = series.last.isBackground && now - series.last.ended < POLL.renewedWithinMs;
    const isBackground = isAlone && (series.isLongPoll || (series.isPoll && (series.count > 1 || isRenewed)));
    if (isAlone) series.last = { exact, isBackground, ended: 0 };
    this.#open.set(request, { page: frameOf(request)?.page() ?? null, began: now, series, isBackground });
  }

  #end(request: Request): void {
    const open = this.#open.get(request);
    if (open) open.series.last.ended = performance.now();
    if (open && !open.isBackground) this.#last = { began: open.began, ended: performance.now() };
    this.#open.delete(request);
    // The browser may tell of a poll's renewal before it tells of its end.
    const next = open?.isBackground
      ? [...this.#open.values()].findLast(({ series }) => series === open.series)
      : undefined;
    if (next && performance.now() - next.began < QUIET_MS) next.isBackground = true;
  }

  #answered(response: Response): void {
    const [request, status, frame] = [response.request(), response.status(), frameOf(response.request())];
    Object.assign(this.#open.get(request) ?? {}, { isAnswered: true });
    const isReplacing =
      request.isNavigationRequest() &&
      (status < 300 || status >= 400) &&
      status !== 204 &&
      !response.headers()['content-disposition']?.startsWith('attachment');
    if (frame && isReplacing) {
      this.#documents.set(frame, response);
      if (!frame.parentFrame()) this.#failed.clear();
      for (const other of this.#open.keys()) if (other !== request && frameOf(other) === frame) this.#end(other);
      if (!frame.parentFrame())
        for (const series of this.#series.values())
          Object.assign(series, { count: 0, last: { ...series.last, isBackground: false } });
    }
    // A form that is turned down has had its answer.
    const isRefused = status >= (request.method() === 'GET' && isOwn(request) ? 400 : 500);
    this.#noteOutcome(request, isRefused && `was answered with HTTP ${status}`);
    if (response.headers()['content-type']?.includes('event-stream')) this.#end(request);
  }

  /** A later answer from the same address makes a failure good. The page's own document is known by its status. */
  #noteOutcome(request: Request, failure: string | false): void {
    const [address, page] = [request.url().replace(/\?.*/, ''), frameOf(request)?.page()];
    if (!CONTENT.includes(request.resourceType()) || !page || this.#isIgnored(request.url())) return;
    this.#hasSaveFailed ||= Boolean(failure) && request.method() !== 'GET';
    if (failure && !isOwnDocument(request))
      this.#failed.set(address, { page: page.url(), request, words: `${wordsFor(request)} ${failure}` });
    else this.#failed.delete(address);
  }

  noteAction(): void {
    this.#hasSaveFailed = false;
    for (const series of this.#series.values()) series.count = 0;
  }

  /** Whether a save has failed since the last action, or since this was last asked. */
  takeFailedSave(): boolean {
    const hasFailed = this.#hasSaveFailed;
    this.#hasSaveFailed = false;
    return hasFailed;
  }

  #awaited(page?: Page): [Request, Open][] {
    return [...this.#open].filter(
      ([, open]) => !open.isBackground && !open.page?.isClosed() && (!page || (open.page ?? page) === page),
    );
  }

  /** The requests for content that have no answer yet. One is overdue once it has been open for `patienceMs`. */
  owed(page: Page, patienceMs: number): { due: Request[]; overdue: Request[] } {
    const all = this.#awaited(page).filter(([request]) => CONTENT.includes(request.resourceType()));
    const those = (isLate: boolean): Request[] =>
      all.flatMap(([request, { began }]) => (performance.now() - began >= patienceMs === isLate ? request : []));
    return { due: those(false), overdue: those(true) };
  }

  takeForLongPolls(requests: Request[]): void {
    for (const open of requests.flatMap((request) => this.#open.get(request) ?? []))
      open.isBackground = open.series.isLongPoll = true;
  }

  /** Playwright sees the request for a shared worker's script begin, and never end. */
  forget(urls: string[]): void {
    for (const request of this.#open.keys()) if (urls.includes(request.url())) this.#open.delete(request);
  }

  /** In words, for requests from `since` on that are not yet `patienceMs` old. */
  waits(patienceMs: number, since = 0): string[] {
    const now = performance.now();
    const open = this.#awaited().flatMap(([request, { began }]) =>
      began >= since && now - began <= patienceMs ? wordsFor(request) : [],
    );
    return open.length === 0 && this.#last.began >= since && now - this.#last.ended < QUIET_MS
      ? ['the network to stay quiet']
      : open;
  }

  /** What the server answered for the page on show. Nothing once a script has led on to another path. */
  documentOf(page: Page): Response | undefined {
    const [response, pathOf] = [
      this.#documents.get(page.mainFrame()),
      (url: string): string => url.replace(/[?#].*/, ''),
    ];
    return response && (pathOf(response.url()) === pathOf(page.url()) || !page.url().startsWith('http'))
      ? response
      : undefined;
  }

  failureOn(page: Page): Trouble | undefined {
    return [...this.#failed.values()].find((failure) => failure.page === page.url());
  }
}
