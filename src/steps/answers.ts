// The answers that a page is still owed. Only the walkthrough can say that one is a long poll, which stays open for good.
import type { Page, Request } from '../browser/playwright.js';
import { contentRequests, isLost, wordsFor } from '../driver/network.js';

/** A value with a digit may be a cursor, a time or a session, which differ from one poll to the next. */
const keyOf = (request: Request): string =>
  `${request.method()} ${request.url().replace(/=[^&]*/g, (value) => (/\d/.test(value) ? '=' : value))} ${request.postData()}`;

const ofPages = new WeakMap<Page, Answers>();

export class Answers {
  readonly #page: Page;
  /** The latest request of each. */
  readonly #longPolls: Request[] = [];
  readonly #overdue = new WeakSet<Request>();
  #hasSaveFailed = false;

  static of(page: Page): Answers {
    return ofPages.get(page) ?? new Answers(page);
  }

  private constructor(page: Page) {
    this.#page = page;
    ofPages.set(page, this);
    page.on('response', (response) => this.#noteEnd(response.request(), response.status() >= 500));
    page.on('requestfailed', (request) => this.#noteEnd(request, isLost(request)));
  }

  #noteEnd(request: Request, hasFailed: boolean): void {
    if (hasFailed && request.method() !== 'GET') this.#hasSaveFailed = true;
  }

  /** Whether a save has failed since the last action, or since this was last asked. */
  takeFailedSave(): boolean {
    const hasFailed = this.#hasSaveFailed;
    this.#hasSaveFailed = false;
    return hasFailed;
  }

  /** A long poll is renewed only once it has ended, so a like request beside it is owed an answer. */
  #open(): Request[] {
    const open = contentRequests(this.#page);
    const others = (): Request[] => open.filter((request) => !this.#longPolls.includes(request));
    for (const [at, poll] of this.#longPolls.entries())
      if (!open.includes(poll)) this.#longPolls[at] = others().findLast((each) => keyOf(each) === keyOf(poll)) ?? poll;
    return others();
  }

  noteAction(): void {
    this.#hasSaveFailed = false;
  }

  /** Those that are worth waiting for. */
  get due(): Request[] {
    return this.#open().filter((request) => !this.#overdue.has(request));
  }

  giveUp(): void {
    for (const request of this.due) this.#overdue.add(request);
  }

  /** In words. */
  get overdue(): string | undefined {
    const request = this.#open().find((each) => this.#overdue.has(each));
    return request && wordsFor(request);
  }

  takeOverdueForLongPolls(): void {
    this.#longPolls.push(...this.#open().filter((request) => this.#overdue.has(request)));
  }
}
