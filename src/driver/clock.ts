// Sets the date that a scenario's pages, frames and workers see.
import { readFileSync } from 'node:fs';
import { type Browser, type BrowserContext, type Page, within } from '../browser/playwright.js';
import { packageFile } from '../files/package-info.js';
import type { ClockSetting } from '../page/clock.js';

const ANSWER_MS = 3000;
/** What has to stay at the start of a script. */
const PROLOGUE = /^(?:\xef\xbb\xbf)?(?:#!.*\n)?(?:(?:\s|\/\/.*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*(['"])use strict\1;)?/;

let bundle: string | undefined;

interface Scriptable {
  evaluate(script: string): Promise<unknown>;
}

export class Clock {
  readonly #browsers = new WeakMap<Browser, Promise<void>>();
  readonly #contexts = new Set<BrowserContext>();
  #setting: ClockSetting | null = null;

  /** On one line, so that the lines of a worker's script keep their numbers. */
  get #script(): string {
    if (!this.#setting) return '';
    bundle ??= readFileSync(packageFile('dist/src/clock-script.js'), 'utf8').trim();
    return `(function self(setting){${bundle};script.setClock(setting,self)})(${JSON.stringify(this.#setting)});`;
  }

  get isSet(): boolean {
    return this.#setting !== null;
  }

  #tell = (target: Scriptable): Promise<unknown> => within(ANSWER_MS, target.evaluate(this.#script), null);

  /**
   * Playwright lets a worker start before anything can be run in it, so the clock is put into its script on the way.
   * Playwright's own routing would do that too, but it answers CORS preflights in the server's place.
   */
  async #editWorkerScripts(browser: Browser): Promise<void> {
    const devtools = await browser.newBrowserCDPSession();
    devtools.on('Fetch.requestPaused', ({ requestId, request, responseStatusCode, responseHeaders = [] }) => {
      const isScript = responseHeaders.some(({ name, value }) => /^content-type: .*script/i.test(`${name}: ${value}`));
      const edit = async (): Promise<unknown> => {
        const { body, base64Encoded } = await devtools.send('Fetch.getResponseBody', { requestId });
        const bytes = Buffer.from(body, base64Encoded ? 'base64' : 'utf8').toString('latin1');
        const edited = bytes.replace(PROLOGUE, (start) => start + this.#script);
        const answer = { responseCode: 200, responseHeaders, body: Buffer.from(edited, 'latin1').toString('base64') };
        return devtools.send('Fetch.fulfillRequest', { requestId, ...answer });
      };
      const pass = (): Promise<unknown> => devtools.send('Fetch.continueRequest', { requestId }).catch(() => {});
      // A service worker whose script differs counts as a new version.
      const isWanted = this.isSet && isScript && responseStatusCode === 200 && !request.headers['Service-Worker'];
      void (isWanted ? edit().catch(pass) : pass());
    });
    await devtools.send('Fetch.enable', { patterns: [{ resourceType: 'Other', requestStage: 'Response' }] });
  }

  /** For a context that the scenario has. Nothing is done to it unless the clock is set. */
  async apply(context: BrowserContext): Promise<void> {
    if (!this.isSet) return;
    const browser = context.browser();
    if (browser?.browserType().name() === 'chromium' && !this.#browsers.has(browser))
      this.#browsers.set(browser, this.#editWorkerScripts(browser));
    if (!this.#contexts.has(context)) {
      const follow = (page: Page): void => void page.on('worker', this.#tell);
      this.#contexts.add(context);
      context.pages().forEach(follow);
      context.on('page', follow).on('serviceworker', this.#tell);
      context.on('close', () => this.#contexts.delete(context));
    }
    await Promise.all([context.addInitScript(this.#script), browser && this.#browsers.get(browser)]);
    const running = context.pages().flatMap((page): Scriptable[] => [...page.frames(), ...page.workers()]);
    await Promise.all([...running, ...context.serviceWorkers()].map(this.#tell));
  }

  /** From that moment, time runs on. */
  async set(moment: number, contexts: BrowserContext[]): Promise<void> {
    this.#setting = { offset: moment - Date.now(), turn: performance.now() };
    await Promise.all([...new Set([...contexts, ...this.#contexts])].map((context) => this.apply(context)));
  }

  /** For the end of a scenario. */
  unset(): void {
    this.#setting = null;
  }
}
