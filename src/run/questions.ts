// Settles a run's human checks: it reuses, defers or skips them, or puts them to a person one at a time.

import { join } from 'node:path';
import { VerifyError } from '../core/errors.js';
import { newId } from '../core/ids.js';
import type { Capture, VerdictRef } from '../core/records.js';
import type { RowDraft, VerdictRow } from '../core/row.js';
import { scenarioKey } from '../core/scenario.js';
import { isRepeatable, isStoredPicture, screenOf } from '../core/screen.js';
import { kindOfVerdict, LABELS, reuseNote, STAND_INS, typedNotes, verdictLabel } from '../core/verdict.js';
import { History } from '../history/history.js';
import { answerOn } from '../history/run-outcome.js';
import { asEarlier, changeSetOf, stands, verdictOn } from '../history/verdicts.js';
import { hasTerminal } from '../judges/choose.js';
import type { Judge, Response } from '../judges/judge.js';
import { promptForPause } from '../judges/terminal.js';
import { type Given, reviewerName, rowOn } from '../ledger/give-verdict.js';
import { handlingOf, meaningOf } from '../ledger/legacy/row-meaning.js';
import { readRun } from '../ledger/read-run.js';
import { givenBy } from '../reports/status-words.js';
import { secrets } from '../secrets/registry.js';
import type { Settings } from '../settings/settings.js';
import { openExternally } from '../terminal/open.js';
import type { Printer } from '../terminal/printer.js';
import type { CheckResult, HumanCheck } from './link.js';
import type { Output } from './output.js';
import type { Recorder } from './recorder.js';

const UNATTENDED_NOTES = {
  smoke: `${STAND_INS.smoke.prefix} (smoke run)`,
  deferred: `${STAND_INS.deferred.prefix}: waits for cabinet-verify-review`,
};

export interface QuestionParts {
  root: string;
  settings: Settings;
  judge: Judge;
  recorder: Recorder;
  printer: Printer;
  output: Output;
  /** The person ended the run at a prompt. */
  interrupt(): Promise<never>;
}

export class Questions {
  readonly #parts: QuestionParts;
  #queue: Promise<unknown> = Promise.resolve();
  #reviewer: string | null | undefined;
  /** This run's answers, for a retry that shows the same picture again. */
  readonly #answered = new Map<string, { result: CheckResult; capture: Capture }>();
  /** The sets of changes that a person has accepted for the rest of the run. */
  readonly #accepted = new Map<string | undefined, { given: Given; slot: string; verdict?: string }>();

  constructor(parts: QuestionParts) {
    this.#parts = parts;
  }

  get reviewer(): string | null {
    if (this.#reviewer === undefined) this.#reviewer = reviewerName(this.#parts.root);
    return this.#reviewer;
  }

  /** Runs `work` when the terminal and the exchange files are free. */
  #inTurn<T>(attempt: string | null, work: () => Promise<T>): Promise<T> {
    const { output, printer } = this.#parts;
    const turn = this.#queue.then(async () => {
      output.flush(attempt);
      try {
        return await work();
      } finally {
        printer.release();
      }
    });
    this.#queue = turn.catch(() => {});
    return turn;
  }

  #standIn(check: HumanCheck, handling: Exclude<Capture['handling'], 'asked'>, notes: string): CheckResult {
    const { recorder, output } = this.#parts;
    const capture = recorder.captureOf(check, handling);
    recorder.addStandIn(capture, notes, { costUsd: check.costUsd });
    const { kind, label, verdict } = answerOn(recorder.history, capture);
    output.humanCheck(check.attempt, capture, kind, verdict ? `${label}, ${givenBy(verdict)}` : label);
    return { verdict: 'S', notes: STAND_INS[handling === 'blind' ? 'reused' : handling].result, label, recorded: true };
  }

  reuse(check: HumanCheck & { matches: VerdictRef }, comparison: string | null): CheckResult {
    const { history } = this.#parts.recorder;
    const pass = history.get('verdict', check.matches.verdict);
    if (!pass) throw new VerifyError(`The pass that check ${check.checkId} would reuse is not in the history.`);
    return this.#standIn(
      check,
      comparison === null ? 'blind' : 'reused',
      reuseNote(asEarlier(history, pass), comparison),
    );
  }

  #record(capture: Capture, response: Response, more: Partial<RowDraft>): CheckResult {
    const { recorder, output, printer } = this.#parts;
    if ('timeout' in response) {
      const draft = rowOn(recorder.history, capture, {
        ...more,
        verdict: 'human:S',
        source: 'human',
        notes: response.timeout,
      });
      output.answer(recorder.addTimeout(capture, draft), 'timeout', LABELS.waiting);
      return { verdict: 'S', notes: STAND_INS.timeout.result, label: LABELS.waiting, recorded: true };
    }
    const { verdict, source, via, reviewer, both } = response;
    const notes = typedNotes(verdict, secrets.redact(response.notes));
    const changeSet = response.all && kindOfVerdict(response) === 'pass' ? changeSetOf(capture) : undefined;
    const given = { verdict, source, via, notes, both, by: reviewer ?? this.reviewer, decision: changeSet && newId() };
    const { checkId } = recorder.addVerdict(capture, given, more);
    const recorded = verdictOn(recorder.history, capture);
    if (changeSet) this.#accepted.set(changeSet, { given, slot: capture.slot, verdict: recorded?.id });
    const label = recorded?.both ? 'Both are right' : verdictLabel(response);
    output.answer({ checkId, notes }, kindOfVerdict(response), label);
    if (kindOfVerdict(response) === 'skip' && capture.issues.length > 0)
      printer.now('    The earlier issue stays open until a pass closes it.');
    return { verdict, notes: notes ?? '', label: verdictLabel(response), recorded: true };
  }

  /** Null unless a person has accepted this very set of changes, and that pass still stands. */
  #passAsAccepted(capture: Capture, costUsd: number | null): CheckResult | null {
    const { root, recorder, output } = this.#parts;
    const accepted = this.#accepted.get(changeSetOf(capture));
    if (!accepted) return null;
    // The review page may have undone or amended it since.
    const history = new History(readRun(root, capture.run).records);
    const first = history.all('verdict').find(({ id }) => id === accepted.verdict);
    if (!first || !stands(history, first)) return null;
    recorder.addVerdict(capture, accepted.given, { costUsd });
    const label = `Pass (the same changes as ${accepted.slot})`;
    output.humanCheck(capture.attempt, capture, 'pass', label);
    return { verdict: accepted.given.verdict, notes: accepted.given.notes ?? '', label, recorded: true };
  }

  async #put(capture: Capture, costUsd: number | null): Promise<CheckResult> {
    const { root, settings, judge, recorder, output, interrupt } = this.#parts;
    const attempt = recorder.history.attemptOf(capture);
    if (recorder.files.broken || !attempt)
      throw new VerifyError(
        `Check ${capture.checkId} was not asked, as verdicts cannot be written. ${recorder.files.broken}`,
      );
    if (settings.openScreenshots && capture.picture)
      openExternally(join(root, capture.picture), (problem) => output.remark(null, 'warning', problem));
    const since = performance.now();
    let result: CheckResult | undefined;
    await judge.ask({ capture, attempt }, (response) => {
      result = this.#record(capture, response, { costUsd, durationMs: Math.round(performance.now() - since) });
    });
    output.remark(null, 'debug', `${capture.slot}: waited ${Math.round(performance.now() - since)} ms for an answer`);
    // An edit that is saved while a question is open may be undone again before the scenario ends.
    recorder.checkCode();
    return result ?? interrupt();
  }

  async ask(check: HumanCheck): Promise<CheckResult> {
    const { settings, recorder, output } = this.#parts;
    const { attempt, slot, pathHash, question, facts } = check;
    recorder.checkCode();
    const unattended = settings.autoSkipHuman ? 'smoke' : settings.deferHuman ? 'deferred' : null;
    if (unattended) return this.#standIn(check, unattended, UNATTENDED_NOTES[unattended]);

    const open = recorder.attempts.get(attempt);
    const key = JSON.stringify([open && scenarioKey(open.record.scenario), slot, pathHash, question]);
    const earlier = open?.record.retry ? this.#answered.get(key) : undefined;
    if (earlier && screenOf(earlier.capture) === screenOf(check) && isRepeatable(facts)) {
      output.remark(
        attempt,
        'info',
        `${slot} is the same as on the last attempt, so its answer stands: ${earlier.result.label}`,
      );
      open?.asked.push(earlier.capture.id);
      return { ...earlier.result, recorded: false };
    }
    const capture = recorder.captureOf(check, 'asked');
    recorder.files.add(capture);
    const result = await this.#inTurn(
      attempt,
      async () => this.#passAsAccepted(capture, check.costUsd) ?? this.#put(capture, check.costUsd),
    );
    if (recorder.history.under(capture.id, 'verdict').length > 0) this.#answered.set(key, { result, capture });
    return result;
  }

  /** A human row that the project's own code hands in, as 0.2.3 allowed. */
  takeRow(check: Omit<HumanCheck, 'picture'>, draft: VerdictRow): void {
    const { recorder, output } = this.#parts;
    const meaning = meaningOf(draft);
    const picture = isStoredPicture(draft.screenshotPath) ? draft.screenshotPath : null;
    const isReuse = 'standIn' in meaning && meaning.standIn === 'reused';
    const capture = recorder.captureOf(
      { ...check, picture, matches: isReuse ? check.matches : undefined },
      isReuse ? 'blind' : handlingOf(draft),
    );
    if ('standIn' in meaning) recorder.addStandIn(capture, draft.notes ?? '', draft);
    else {
      recorder.files.add(capture);
      recorder.addVerdict(capture, { ...meaning, notes: draft.notes, by: this.reviewer, via: 'api' }, draft);
    }
    const { kind, label } = answerOn(recorder.history, recorder.history.get('capture', capture.id) ?? capture);
    output.humanCheck(check.attempt, capture, kind, label);
  }

  async pause(attempt: string | null, step: string): Promise<'continue' | 'abort'> {
    const { printer, output, interrupt } = this.#parts;
    if (!hasTerminal()) {
      output.remark(attempt, 'info', 'There is no terminal to pause at, so the scenario continues. It still fails.');
      return 'continue';
    }
    return this.#inTurn(attempt, async () => (await promptForPause(printer, step)) ?? interrupt());
  }
}
