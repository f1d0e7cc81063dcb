// Owns a worker's browser, replaces it if it dies, and hands out a new context for each scenario.
import { isDeepStrictEqual } from 'node:util';
import { firstLine, messageOf, VerifyError } from '../core/errors.js';
import type { Settings } from '../settings/settings.js';
import { browserFor, findBrowser } from './find.js';
import type { ResolvedOptions } from './options.js';
import { type Browser, type BrowserContext, type Page, playwright, within } from './playwright.js';

export interface Tab {
  context: BrowserContext;
  page: Page;
}

const MOST_SPARES = 2;
const SPAWNING_MS = 40;

type Watch = (context: BrowserContext) => Promise<unknown>;

async function launch(settings: Settings, { engine, launch: options }: ResolvedOptions): Promise<Browser> {
  const [type, wanted] = [playwright()[engine], browserFor(settings, engine)];
  const { headless = true, slowMo, proxy, channel, executablePath: named = wanted.browserPath } = options;
  if (settings.wsEndpoint) {
    const headers = {
      'x-playwright-launch-options': JSON.stringify({
        ...options,
        headless,
        slowMo: undefined,
        env: undefined,
        executablePath: named,
      }),
    };
    // The way back to this machine's localhost is itself a proxy, and would take the place of the project's.
    return type
      .connect(settings.wsEndpoint, {
        headers,
        slowMo,
        exposeNetwork: proxy ? undefined : '<loopback>',
        timeout: 30_000,
      })
      .catch((error: unknown) => {
        const fix = 'Start "npx playwright run-server" there, at the same Playwright version as here.';
        throw new VerifyError(
          `Cannot use the Playwright server at CABINET_VERIFY_WS_ENDPOINT: ${firstLine(messageOf(error))}. ${fix}`,
        );
      });
  }
  const executablePath = options.executablePath ?? (channel && !named ? undefined : findBrowser(wanted, headless));
  return type.launch({ ...options, executablePath, handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false });
}

async function newTab(browser: Browser, options: ResolvedOptions['context']): Promise<Tab> {
  const context = await browser.newContext(options);
  return { context, page: await context.newPage() };
}

/** A step may open a context of its own, say for a second user, and have its page judged. */
function watchingContexts(browser: Browser, watch: Watch, timeZone: () => string | undefined): Browser {
  const newContext = browser.newContext.bind(browser);
  browser.newContext = async (options): Promise<BrowserContext> => {
    const context = await newContext({ timezoneId: timeZone(), ...options });
    await watch(context);
    return context;
  };
  return browser;
}

export class BrowserPool {
  /** For each context whose options name none. */
  timeZone: string | undefined;
  readonly #settings: Settings;
  readonly #watch: Watch;
  /** One for each engine and distinct set of launch options. */
  readonly #browsers = new Map<string, Promise<Browser>>();
  readonly #spares: { options: ResolvedOptions; tab: Promise<Tab | null> }[] = [];
  #closed = false;

  /** `watch` is given each new context before it has a page. */
  constructor(settings: Settings, watch: Watch) {
    this.#settings = settings;
    this.#watch = watch;
  }

  async #browser(options: ResolvedOptions): Promise<Browser> {
    const key = JSON.stringify([options.engine, options.launch]);
    const known = this.#browsers.get(key);
    const running = known && (await known.catch(() => null));
    if (running?.isConnected()) return running;
    if (this.#closed) throw new VerifyError('The run is ending.');
    const launching = launch(this.#settings, options).then((browser) =>
      watchingContexts(browser, this.#watch, () => this.timeZone),
    );
    this.#browsers.set(key, launching);
    return launching;
  }

  async #create(options: ResolvedOptions): Promise<Tab> {
    const browser = await this.#browser(options);
    let onGone = (): void => {};
    // A page that is being opened when its browser dies never settles by itself.
    const gone = new Promise<never>((_resolve, reject) => {
      onGone = (): void => reject(new VerifyError('The browser closed while a page was being opened.'));
    });
    browser.once('disconnected', onGone);
    try {
      return await Promise.race([newTab(browser, options.context), gone]);
    } finally {
      browser.off('disconnected', onGone);
    }
  }

  /** Lets the browser start while the run reads its history. A failure shows when a scenario opens it. */
  async warmUp(optionsOf: () => ResolvedOptions): Promise<void> {
    const starting = async (): Promise<void> => {
      const options = optionsOf();
      if (options.launch.headless && !this.#settings.wsEndpoint) await this.#browser(options);
    };
    await within(SPAWNING_MS, starting(), null);
  }

  /** Starts on empty contexts for the `coming` scenarios. Not where a window would pop up, or where options read or write files. */
  prepare(options: ResolvedOptions, coming: number): void {
    const { storageState, recordVideo, recordHar } = options.context;
    // In Firefox a new window takes the focus, even headless.
    if (!options.launch.headless || options.engine !== 'chromium' || storageState || recordVideo || recordHar) return;
    while (this.#spares.length < Math.min(coming, MOST_SPARES))
      this.#spares.push({ options, tab: this.#create(options).catch(() => null) });
  }

  async open(options: ResolvedOptions): Promise<Tab> {
    for (let spare = this.#spares.shift(); spare; spare = this.#spares.shift()) {
      const ready = await spare.tab;
      // Closing the last scenario's context was a round trip, so a browser that has died is known to be gone.
      const isAlive = ready?.context.browser()?.isConnected() && !ready.page.isClosed();
      if (ready && isAlive && isDeepStrictEqual(spare.options, options)) return ready;
      await ready?.context.close().catch(() => {});
    }
    // A browser that died a moment ago may still have looked connected.
    return this.#create(options).catch((error: unknown) =>
      /closed|crash/i.test(messageOf(error)) ? this.#create(options) : Promise.reject(error),
    );
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(
      [...this.#browsers.values()].map((browser) =>
        within(
          10_000,
          browser.then((running) => running.close()),
          null,
        ),
      ),
    );
  }
}
