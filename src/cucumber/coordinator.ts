// The run's home in Cucumber's main process: it starts the host when first needed, and ends it with the process.
import { constants } from 'node:os';
import { windowMode } from '../browser/find.js';
import { checkDevices } from '../browser/options.js';
import { within } from '../browser/playwright.js';
import { messageOf, VerifyError } from '../core/errors.js';
import { repeatPickles } from '../internals/cucumber-pickles.js';
import { RunHost } from '../run/host.js';
import { invoke, linkThrough, type RunLink } from '../run/link.js';
import { type RunSocket, serveSocket } from '../run/socket.js';
import { TestData } from '../run/test-data.js';
import { misnamedVariables } from '../settings/misnamed.js';
import { readSettings } from '../settings/settings.js';
import { readViews } from '../settings/views.js';
import { inert } from '../terminal/style.js';
import { correctSummary } from './correct-summary.js';
import { loadSelection } from './selection.js';

export const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const SHUTDOWN_MS = 10_000;
const NEVER = new Promise<never>(() => {});

export class Coordinator {
  /** Once the run is interrupted its calls never return, so that closing the browser is not taken for a failure. */
  readonly link: RunLink = linkThrough(async (method, args) => {
    this.#starting ??= this.#start();
    const host = this.#host ?? (await this.#starting);
    return this.#exitCode === null ? invoke(host, method, args) : NEVER;
  });
  readonly socket: RunSocket = serveSocket(this.link);
  readonly #root: string;
  readonly #warnings: string[];
  readonly #closeBrowser: () => Promise<void>;
  #starting: Promise<RunHost> | null = null;
  #host: RunHost | null = null;
  /** How many scenarios the run has in all of its views, if it has views. */
  #planned: number | undefined;
  #strict = false;
  #printsSummary = false;
  /** Set once the run is interrupted. */
  #exitCode: number | null = null;

  constructor(root: string, warnings: string[], closeBrowser: () => Promise<void>) {
    this.#root = root;
    this.#warnings = warnings;
    this.#closeBrowser = closeBrowser;
    for (const signal of SIGNALS)
      process.on(signal, () => this.#interrupt(`it was stopped by ${signal}`, 128 + constants.signals[signal]));
    process.on('exit', (code) => this.#finish(code));
    this.#repeatForViews();
  }

  #repeatForViews(): void {
    try {
      const views = readViews(this.#root, readSettings(process.env));
      if (!views.picked() && views.named.length === 0) return;
      const order = views.walked().map(({ view }) => view);
      repeatPickles(
        (tags) => views.walkedFor(tags).map(({ view }) => order.indexOf(view)),
        (total) => {
          this.#planned = total;
        },
      );
    } catch (error) {
      // The run's start says what is wrong with the settings.
      if (!(error instanceof VerifyError)) throw error;
    }
  }

  async #start(): Promise<RunHost> {
    try {
      const settings = readSettings(process.env);
      const { notice } = windowMode(settings);
      const views = readViews(this.#root, settings);
      checkDevices(views.walked());
      const selection = await loadSelection(this.#root, this.#planned);
      this.#printsSummary = selection.printsSummary ?? false;
      const testData = new TestData(this.#root, settings, selection.parallel);
      if (selection.total !== 0) await testData.open();
      const interrupt = (): Promise<never> => this.#interrupt('it was ended at a prompt', 130);
      const host = new RunHost(this.#root, settings, selection, interrupt, testData);
      for (const warning of [...this.#warnings, ...misnamedVariables(process.env), ...views.warnings()])
        void host.say(null, 'warning', warning);
      if (notice) void host.say(null, 'info', notice);
      this.#strict = settings.strict;
      this.#host = host;
      return host;
    } catch (error) {
      process.stderr.write(`cabinet-verify cannot start: ${inert(messageOf(error))}\n`);
      process.exit(1);
    }
  }

  async #interrupt(reason: string, exitCode: number): Promise<never> {
    if (this.#exitCode !== null) return NEVER;
    this.#exitCode = exitCode;
    // After a hang-up, the terminal refuses what is still to be said.
    for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
    this.#host?.interrupt(reason);
    await within(SHUTDOWN_MS, Promise.all([this.socket.stopWorkers(), this.#closeBrowser()]), null);
    process.exit(exitCode);
  }

  /** At exit, so that the banner comes after Cucumber's own summary and knows Cucumber's verdict. */
  #finish(code: number): void {
    this.socket.close();
    const outcome = this.#host?.finish(code).outcome ?? 'PASSED';
    const fails = outcome === 'FAILED' || outcome === 'INTERRUPTED' || (this.#strict && outcome !== 'PASSED');
    if (this.#printsSummary && code === 0) correctSummary(outcome);
    // Cucumber may end the process first, with a code of its own, when it sees its workers leave.
    if (this.#exitCode !== null) process.exitCode = this.#exitCode;
    else if (fails && code === 0) process.exitCode = 1;
  }
}
