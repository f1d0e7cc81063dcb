// Shows a message in a tab of its own, so that the app's page keeps its state.
import type { Page, Route } from '../browser/playwright.js';

/** No such host exists. */
const ADDRESS = 'http://e-mail.invalid/';
const EVERYTHING = '**/*';

const tabs = new WeakMap<Page, MessageTab>();

/** This machine has several names. */
export function isAtOrigin(address: string, baseUrl: string): boolean {
  const originOf = (url: string): string => new URL(url).origin.replace(/\/\/(127\.0\.0\.1|\[::1\])/, '//localhost');
  return URL.canParse(address) && originOf(address) === originOf(baseUrl);
}

export class MessageTab {
  readonly page: Page;
  /** The tab from which it was opened. */
  readonly opener: Page;
  readonly #html: string;
  readonly #baseUrl: string;

  static of(page: Page): MessageTab | undefined {
    return tabs.get(page);
  }

  static async open(from: Page, html: string, baseUrl: string): Promise<MessageTab> {
    const tab = new MessageTab(await from.context().newPage(), from, html, baseUrl);
    tabs.set(tab.page, tab);
    await tab.serve();
    await tab.page.goto(ADDRESS);
    return tab;
  }

  private constructor(page: Page, opener: Page, html: string, baseUrl: string) {
    this.page = page;
    this.opener = opener;
    this.#html = html;
    this.#baseUrl = baseUrl;
  }

  /** False once a link has led away from it. */
  get isShown(): boolean {
    return this.page.url().startsWith(ADDRESS);
  }

  async #answer(route: Route): Promise<void> {
    const request = route.request();
    if (request.url() === ADDRESS) {
      const policy =
        "default-src 'none'; img-src * data:; font-src * data:; style-src 'unsafe-inline'; form-action 'none'";
      const headers = { 'content-security-policy': policy, 'referrer-policy': 'no-referrer' };
      return route.fulfill({ contentType: 'text/html; charset=utf-8', headers, body: this.#html });
    }
    // While requests are routed, Playwright answers CORS preflights itself, so the app is left alone.
    if (request.isNavigationRequest()) return route.fallback().then(() => this.page.unroute(EVERYTHING, this.#handler));
    if (!this.isShown) return route.fallback();
    // Fetched from outside the page, as by a mail service, so that the app's rules against other sites do not apply.
    const response = isAtOrigin(request.url(), this.#baseUrl) ? await route.fetch({ maxRedirects: 0 }) : null;
    if (!response?.ok()) return route.fulfill({ status: 204 });
    const headers = { 'content-type': response.headers()['content-type'] ?? '', 'access-control-allow-origin': '*' };
    return route.fulfill({ headers, body: await response.body() });
  }

  readonly #handler = (route: Route): Promise<void> => this.#answer(route).catch(() => route.abort().catch(() => {}));

  /** Has to be called before the tab goes to the message, also on the way back. */
  async serve(): Promise<void> {
    await this.page.unroute(EVERYTHING, this.#handler);
    await this.page.route(EVERYTHING, this.#handler);
  }
}
