// The answers that a page is still owed. Only the walkthrough can say that one is a long poll, which stays open for good.
import type { Page, Request } from '../browser/playwright.js';
import { contentRequests, isLost, wordsFor } from '../capture/traffic.js';

const keyOf = (request: Request): string =>
  `${request.method()} ${request.url().replace(/\?.*/, '')} ${request.postData()}`;

const ofPages = new WeakMap<Page, Answers>();

export class Answers {
  readonly #page: Page;
  readonly #longPolls = new Set<string>();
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

  #open(): Request[] {
    return contentRequests(this.#page).filter((request) => !this.#longPolls.has(keyOf(request)));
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
    for (const request of this.#open()) if (this.#overdue.has(request)) this.#longPolls.add(keyOf(request));
  }
}
