// A worker's side of a run: where it is, and how it records.

import { stripVTControlCharacters } from 'node:util';
import type { BrowserContext, Page } from '../browser/playwright.js';
import { type CameraOptions, snapshot } from '../capture/camera.js';
import { bareId } from '../core/check-id.js';
import { messageOf, VerifyError } from '../core/errors.js';
import { newId } from '../core/ids.js';
import { clipMessage } from '../core/limits.js';
import { pathHashOf } from '../core/path-hash.js';
import type { PageSeen } from '../core/records.js';
import type { RecordInput, RunFields } from '../core/row.js';
import { Clock } from '../driver/clock.js';
import { learnHiddenTexts } from '../driver/page-secrets.js';
import { Watcher } from '../driver/watcher.js';
import { findStep, scenariosIn } from '../features/find-step.js';
import { readFeatureText } from '../features/load.js';
import { downloadsDir } from '../ledger/paths.js';
import { storePicture } from '../ledger/pictures.js';
import type { RunLink } from '../run/link.js';
import { redactingLink } from '../run/redacting-link.js';
import { secrets } from '../secrets/registry.js';
import { CLOCK_VARIABLE, clockEnv, startOf } from '../settings/clock.js';
import { CONFIG_FILE, type Config, readConfig } from '../settings/config-file.js';
import type { Settings } from '../settings/settings.js';
import type { Attempt } from './attempt.js';
import { currentStep } from './step-timer.js';

const LONGEST_ADDRESS = 8000;

export class Session {
  readonly root: string;
  readonly settings: Settings;
  readonly link: RunLink;
  readonly info: RunFields;
  readonly config: Config;
  readonly maskSelectors: CameraOptions['maskSelectors'];
  readonly watcher: Watcher;
  readonly clock = new Clock();
  attempt: Attempt | null = null;
  /** Whether any scenario of the project makes up a word, which a later one may then meet. */
  hasUniqueWords = false;
  /** See `Started`. */
  scratch: string | undefined;
  /** While somebody waits at the recorder's prompt: how long a step looks for its thing. */
  hurryMs: number | undefined;

  constructor(root: string, settings: Settings, link: RunLink, info: RunFields) {
    this.root = root;
    this.settings = settings;
    this.link = redactingLink(link);
    this.info = info;
    this.config = readConfig(root);
    this.maskSelectors = this.config.mask.map((selector) => [selector, `A "mask" in ${CONFIG_FILE}`]);
    if (settings.mask) this.maskSelectors.push([settings.mask, 'CABINET_VERIFY_MASK']);
    const scopes = this.config.volatileText.flatMap((rule) => (typeof rule === 'string' ? [] : rule.within));
    const selectors = [...this.maskSelectors.map(([selector]) => selector), ...scopes];
    const { hide, loading, background } = this.config;
    this.watcher = new Watcher({ selectors, hide, loading, background }, () =>
      downloadsDir(this.scratch ?? root, info.runId, newId()),
    );
  }

  /** For each new context. */
  async watch(context: BrowserContext): Promise<void> {
    await Promise.all([this.watcher.watch(context), this.clock.apply(context)]);
  }

  /** For the start of a scenario. The commands that its steps run are told the time too. */
  async startClock(context: BrowserContext): Promise<void> {
    const start = startOf(this.config);
    delete process.env[CLOCK_VARIABLE];
    Object.assign(process.env, clockEnv(this.config));
    if (start !== undefined) await this.clock.set(start, [context]);
  }

  /** Whether the calling code has outlived its step's time or its scenario. */
  get isLate(): boolean {
    const scope = currentStep();
    return Boolean(scope?.timedOut || scope?.attempt?.closed);
  }

  /** The attempt that the calling code belongs to. */
  current(): Attempt {
    if (this.isLate)
      throw new VerifyError(
        'This step has timed out, or its scenario has ended, so it can no longer record a verdict.',
      );
    if (!this.attempt)
      throw new VerifyError('No scenario is running. Record verdicts from a step, or call setScenarioContext first.');
    return this.attempt;
  }

  /** The running step's hash. Outside one, that of the step which the id names, or else of the check's own words. */
  hashFor(attempt: Attempt, checkId: string, text: string): string {
    if (attempt.step) return attempt.step.pathHash;
    const { file, title } = attempt.scenario.ref;
    try {
      const scenarios = scenariosIn(readFeatureText(this.root, file), file);
      return findStep(scenarios, file, checkId, scenarios.some(({ ref }) => ref.title === title) ? title : undefined)
        .pathHash;
    } catch {
      return pathHashOf([`${bareId(checkId)} ${text}`]);
    }
  }

  /** For a ticket. */
  seen({ device }: Attempt, page: Page | null | undefined): PageSeen | undefined {
    // A script may pass anything for the page of an automatic check.
    if (typeof page?.viewportSize !== 'function') return undefined;
    const size = page.viewportSize();
    return {
      address: secrets.redact(page.url()).slice(0, LONGEST_ADDRESS),
      device: [device, size && `${size.width}×${size.height}`].filter(Boolean).join(', '),
    };
  }

  async record(attempt: Attempt, input: RecordInput, text: string, page = attempt.actor.page): Promise<void> {
    const { file, title } = attempt.scenario.ref;
    const isHuman = input.source !== 'auto';
    const draft = {
      ...input,
      ...attempt.takeExtras(input),
      scenarioFile: file,
      scenarioTitle: title,
      role: attempt.actor.role,
      pathHash:
        input.pathHash || (isHuman ? this.hashFor(attempt, input.checkId, text) : (attempt.step?.pathHash ?? '')),
    };
    if (input.verdict !== 'auto:fail' && input.checkId !== 'cost') this.watcher.pages.stayOn(page, true);
    if (input.verdict === 'auto:fail')
      attempt.failure ??= secrets.redact(draft.notes ?? `Check ${input.checkId} failed`);
    await this.link.record(
      attempt.ref,
      draft,
      text,
      input.verdict === 'auto:pass' ? undefined : this.seen(attempt, page),
    );
  }

  /** For CABINET_VERIFY_DEBUG. */
  debug(attempt: Attempt, text: string): void {
    if (this.settings.debug) void this.link.say(attempt.id, 'debug', text);
  }

  /** To be called before an error is told, as it may quote an element that is hidden. */
  async learnHiddenTextsIn(error: unknown, page: Page | undefined = this.attempt?.actor.page): Promise<void> {
    const { hide } = this.config;
    if (hide.length > 0 && typeof page?.mainFrame === 'function')
      await learnHiddenTexts(page, hide, stripVTControlCharacters(messageOf(error)));
  }

  describe(error: unknown): string {
    // Playwright adds the browser's whole log to the error of each call that its death ended.
    const whole = stripVTControlCharacters(messageOf(error));
    const message = whole.startsWith('browserType.') ? whole : whole.replace(/\nBrowser logs:\n.*/s, '');
    return clipMessage(secrets.readEnv(process.env).redact(message)).trim() || 'Failed with no message';
  }

  async #keepSnapshot(page: Page | undefined): Promise<{ png: Buffer; path: string } | null> {
    const png = this.scratch ? null : await snapshot(page, this.config.hide);
    try {
      return png && { png, path: storePicture(this.root, png) };
    } catch {
      // The failure matters more than its picture.
      return null;
    }
  }

  /** For a promise that the step did not wait for. It counts for its own attempt, also once that has ended. */
  failUnawaited(attempt: Attempt, what: { checkId: string; stepText: string }, error: Error): void {
    const failure = {
      ...what,
      verdict: 'auto:fail',
      source: 'auto',
      notes: this.describe(error),
      durationMs: 0,
    } as const;
    // If the row cannot be written, the run's files are marked as broken, which fails the run.
    this.record(attempt, failure, what.stepText).catch(() => {});
  }

  /** Writes an `auto:fail` row, with a picture where the page is alive. */
  async fail(
    attempt: Attempt,
    what: { checkId: string; stepText: string; text?: string; durationMs?: number },
    error: unknown,
    page: Page | undefined = attempt.actor.page,
  ): Promise<void> {
    const { checkId, stepText, text = stepText, durationMs = 0 } = what;
    await this.learnHiddenTextsIn(error, page);
    const message = this.describe(error);
    attempt.failure ??= message;
    attempt.recorded.add(message);
    const picture = await this.#keepSnapshot(page);
    const screenshotPath = picture?.path ?? null;
    if (picture) attempt.attach(picture.png, 'image/png');
    if (!attempt.closed)
      await this.record(
        attempt,
        { checkId, stepText, verdict: 'auto:fail', source: 'auto', notes: message, screenshotPath, durationMs },
        text,
        page,
      );
  }
}
