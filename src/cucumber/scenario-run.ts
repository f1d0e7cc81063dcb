// One scenario in one worker: its browser context, its steps and how it ends.

import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type ITestCaseHookParameter, type ITestStepHookParameter, Status } from '@cucumber/cucumber';
import { captioner } from '../browser/demo-overlays.js';
import { forwardErrors } from '../browser/page-errors.js';
import { within } from '../browser/playwright.js';
import type { Tab } from '../browser/pool.js';
import { Trace } from '../browser/trace.js';
import type { Attempt } from '../checks/attempt.js';
import { assertionsEnded, forgetAssertions } from '../checks/forgotten-await.js';
import { registry } from '../checks/registry.js';
import type { Session } from '../checks/session.js';
import { narrateStep } from '../checks/step-api.js';
import { firstLine, messageOf, VerifyError } from '../core/errors.js';
import type { Step } from '../core/scenario.js';
import { failAndContinue } from '../internals/cucumber-step-result.js';
import { runDir } from '../ledger/paths.js';
import type { Remark } from '../run/link.js';
import { secrets } from '../secrets/registry.js';

const PAGE_ERRORS_SHOWN = 20;
const NOT_RUN: Partial<Record<string, string>> = {
  UNDEFINED:
    'This step, or one after it, is undefined: no step definition matches it. The built-in steps are listed in docs/steps.md.',
  AMBIGUOUS: 'This step, or one after it, is ambiguous: more than one step definition matches it.',
  PENDING: 'This step is pending: its definition is not written yet.',
};

export class ScenarioRun {
  readonly attempt: Attempt;
  readonly #session: Session;
  #tab: Tab | null = null;
  #trace: Trace | null = null;
  #caption: ((text: string) => Promise<void>) | null = null;
  #stepSince = 0;
  #failureBeforeStep: string | null = null;

  constructor(session: Session, attempt: Attempt) {
    this.#session = session;
    this.attempt = attempt;
  }

  #say(kind: Remark, text: string): Promise<void> {
    return this.#session.link.say(this.attempt.id, kind, text);
  }

  async adopt(tab: Tab): Promise<void> {
    const { root, info, settings } = this.#session;
    const folder = runDir(root, info.runId);
    const { context } = tab;
    let errors = 0;
    this.#tab = tab;
    this.#session.watcher.forget();
    if (settings.forwardConsole)
      forwardErrors(context, (text) => errors++ < PAGE_ERRORS_SHOWN && this.#say('page-error', text.slice(0, 2000)));
    if (settings.demo.narrate) this.#caption = captioner(context);
    if (!settings.demo.trace) return;
    const trace = new Trace(context, this.attempt.scenario.ref.title, join(folder, `trace-${this.attempt.id}`));
    await trace.start();
    this.#trace = trace;
    this.attempt.privately = (work) => trace.without(work);
  }

  async beforeStep({ pickle, pickleStep }: ITestStepHookParameter): Promise<void> {
    const { attempt } = this;
    attempt.stepCount = pickle.steps.findIndex(({ id }) => id === pickleStep.id) + 1;
    attempt.step = attempt.scenario.steps[attempt.stepCount - 1];
    attempt.recorded.clear();
    this.#session.watcher.pages.step = attempt.stepCount;
    this.#failureBeforeStep = attempt.failure;
    if (this.#caption) {
      const words = secrets.redact(narrateStep(pickleStep.text));
      registry.demo.stepsNarrated++;
      await Promise.all([this.#say('narration', words), this.#caption(words)]);
    }
    this.#stepSince = performance.now();
  }

  #failStep(step: Step, error: unknown): Promise<void> {
    const durationMs = Math.round(performance.now() - this.#stepSince);
    return this.#session.fail(
      this.attempt,
      { checkId: this.attempt.idOf(step), stepText: step.text, durationMs },
      error,
    );
  }

  async afterStep({ result, error }: ITestStepHookParameter): Promise<void> {
    const { attempt } = this;
    const { link, settings } = this.#session;
    const { step } = attempt;
    try {
      if (!step || !result || result.status === Status.SKIPPED) return;
      if (result.status === Status.PASSED) {
        this.#session.watcher.pages.stayOn(attempt.actor.page);
        // The step may have caught the error of a check, or have recorded a failure itself.
        const [caught = this.#failureBeforeStep ? null : attempt.failure] = attempt.recorded;
        if (!caught) return await link.progress({ event: 'check-pass', step: step.body });
        failAndContinue(result, caught);
        return await link.progress({ event: 'check-fail', step: step.body, error: caught });
      }
      const cause = error ?? NOT_RUN[result.status] ?? result.message;
      const message = this.#session.describe(cause);
      if (!attempt.recorded.has(message)) await this.#failStep(step, cause);
      await link.progress({ event: 'check-fail', step: step.body, error: message });
      if (!settings.demo.pauseOnFail || result.status !== Status.FAILED) return;
      registry.demo.failuresPaused++;
      if ((await link.pause(attempt.id, step.text)) === 'continue') failAndContinue(result, message);
    } finally {
      attempt.step = undefined;
    }
  }

  /** Cucumber runs no hook around a step that it cannot match, so only the scenario's result tells of one. */
  async #recordUnseenFailure({ status, message }: NonNullable<ITestCaseHookParameter['result']>): Promise<void> {
    const { attempt } = this;
    const unmatched =
      status === Status.UNDEFINED || status === Status.AMBIGUOUS
        ? attempt.scenario.steps[attempt.stepCount]
        : undefined;
    this.#stepSince = performance.now();
    if (unmatched) await this.#failStep(unmatched, NOT_RUN[status]);
    else
      await this.#session.fail(attempt, { checkId: 'hook', stepText: 'A hook' }, NOT_RUN[status] ?? message ?? status);
  }

  /** Saves the trace and closes the context. A dead browser is no reason to fail here. */
  async close(): Promise<void> {
    const [trace, tab] = [this.#trace, this.#tab];
    [this.#trace, this.#tab] = [null, null];
    await this.#session.watcher.takeDownloads();
    const saved = await trace?.save(this.#session.root).then(
      (path) => `Trace: npx playwright show-trace ${path}`,
      (error: unknown) => `The trace was not saved: ${firstLine(messageOf(error))}`,
    );
    if (saved) void this.#say('info', saved);
    if (tab) await within(30_000, tab.context.close(), null);
  }

  async finish({ result }: Pick<ITestCaseHookParameter, 'result'>): Promise<void> {
    const { attempt } = this;
    const status = result?.status ?? Status.PASSED;
    const ranWell = status === Status.PASSED || status === Status.SKIPPED;
    try {
      // An assertion that a step left running needs the page, and is this scenario's to answer for.
      if (ranWell && !attempt.failure) await assertionsEnded();
      else forgetAssertions();
      if (result && !ranWell && !attempt.failure) await this.#recordUnseenFailure(result);
      if (attempt.costUsd) {
        const text = 'Cost of the steps after the last check';
        await this.#session.record(
          attempt,
          { checkId: 'cost', stepText: text, verdict: 'auto:pass', source: 'auto', durationMs: 0 },
          text,
        );
      }
    } finally {
      attempt.closed = true;
      // git reads the code while the browser closes the context.
      await Promise.all([this.close(), nextTurn().then(() => this.#session.link.checkCode())]);
      const outcome = attempt.failure || !ranWell ? 'failed' : status === Status.SKIPPED ? 'skipped' : 'passed';
      const { watcher, link, settings } = this.#session;
      const visits = watcher.pages.take(
        attempt.actor.baseUrl ?? settings.baseUrl,
        Object.values(attempt.volatileValues),
      );
      await link.endAttempt(attempt.id ?? '', outcome, visits);
    }
    if (attempt.failure && ranWell)
      throw new VerifyError(`The scenario went on after a failure, but has failed: ${attempt.failure}`);
  }
}
