// Tells a request that a page's content depends on from a long poll, which stays open for good.
import type { Page, Request } from '../browser/playwright.js';
import { contentRequests, wordsFor } from '../capture/traffic.js';

const keyOf = (request: Request): string => `${request.url().replace(/\?.*/, '')} ${request.postData()}`;

const ofPages = new WeakMap<Page, Answers>();

export class Answers {
  readonly #page: Page;
  readonly #longPolls = new Set<string>();
  readonly #overdue = new WeakSet<Request>();
  /** The requests that were open when the first thing was done in this document. Null until then. */
  #ofLoading: Request[] | null = null;

  static of(page: Page): Answers {
    return ofPages.get(page) ?? new Answers(page);
  }

  private constructor(page: Page) {
    this.#page = page;
    ofPages.set(page, this);
    page.on('domcontentloaded', () => {
      this.#ofLoading = null;
    });
  }

  #open(): Request[] {
    return contentRequests(this.#page).filter((request) => !this.#longPolls.has(keyOf(request)));
  }

  /** Its answer may take back or replace what the page shows. */
  #isOwed(request: Request): boolean {
    return request.method() !== 'GET' || this.#ofLoading?.includes(request) === false;
  }

  noteAction(): void {
    this.#ofLoading ??= contentRequests(this.#page);
  }

  /** Those that are worth waiting for. */
  get due(): Request[] {
    return this.#open().filter((request) => !this.#overdue.has(request));
  }

  get isOneOwed(): boolean {
    return this.due.some((request) => this.#isOwed(request));
  }

  giveUp(): void {
    for (const request of this.due)
      if (this.#isOwed(request)) this.#overdue.add(request);
      else this.#longPolls.add(keyOf(request));
  }

  /** In words. */
  get overdue(): string | undefined {
    const request = this.#open().find((each) => this.#overdue.has(each));
    return request && wordsFor(request);
  }

  takeOverdueForLongPolls(): void {
    for (const request of this.#open()) if (this.#overdue.has(request)) this.#longPolls.add(keyOf(request));
  }
}
