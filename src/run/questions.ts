// Settles a run's human checks: it reuses, defers or skips them, applies the decisions on their changes, or puts them to a person one at a time.

import { join } from 'node:path';
import { VerifyError } from '../core/errors.js';
import type { Capture, VerdictRef } from '../core/records.js';
import type { RowDraft, VerdictRow } from '../core/row.js';
import { scenarioKey } from '../core/scenario.js';
import { isRepeatable, isStoredPicture, screenOf } from '../core/screen.js';
import { someOf } from '../core/text.js';
import { kindOfVerdict, LABELS, reuseNote, STAND_INS, typedNotes, verdictLabel } from '../core/verdict.js';
import { causesOf, changeSetOf, isAmong } from '../history/causes.js';
import {
  acceptedLines,
  dueVerdicts,
  type Given,
  repeatedIssues,
  restingOnAccepted,
  waitingScreen,
} from '../history/decisions.js';
import { answerOn } from '../history/run-outcome.js';
import { asEarlier, verdictOn } from '../history/verdicts.js';
import { hasTerminal } from '../judges/choose.js';
import type { Judge, Response } from '../judges/judge.js';
import { promptForPause } from '../judges/terminal.js';
import { keptApart } from '../ledger/apart.js';
import { decisionRecord } from '../ledger/decide.js';
import { reviewerName, rowOn } from '../ledger/give-verdict.js';
import { handlingOf, meaningOf } from '../ledger/legacy/row-meaning.js';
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
    const due = handling === 'deferred' ? this.#dueOn(capture) : [];
    if (due.length > 0) recorder.files.add(capture);
    const settled = this.#settle(capture, due, check.costUsd);
    if (settled) return settled;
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
    const own = { verdict, source, via, notes, both, by: reviewer ?? this.reviewer };
    const isForAll = response.all && kindOfVerdict(response) === 'pass' && changeSetOf(capture) !== undefined;
    // The page shows what is decided as it is now, and the prompt as it was when it asked.
    if (via === 'page') recorder.takeInDecisions();
    const decision = isForAll ? this.#acceptChanges(capture, own) : undefined;
    const given = restingOnAccepted(recorder.history, capture, { ...own, decision });
    const { checkId } = recorder.addVerdict(capture, given, more);
    const recorded = verdictOn(recorder.history, capture);
    const label = recorded?.both ? 'Both are right' : verdictLabel(response);
    output.answer({ checkId, notes }, kindOfVerdict(response), label);
    if (kindOfVerdict(response) === 'skip' && capture.issues.length > 0)
      printer.now('    The earlier issue stays open until a pass closes it.');
    return { verdict, notes: notes ?? '', label: verdictLabel(response), recorded: true };
  }

  /** Accepts each change of the screen that is not accepted yet. Returns the id of that decision. */
  #acceptChanges(capture: Capture, given: Given): string | undefined {
    const { project, history, files } = this.#parts.recorder;
    const keys = waitingScreen(history, capture, false).causes.map(({ key }) => key);
    if (keys.length === 0) return undefined;
    const decision = decisionRecord(project, [capture], keys, given);
    files.add(decision);
    return decision.id;
  }

  /** The verdicts that the decisions on its changes give a new capture. */
  #dueOn(capture: Capture): Given[] {
    const { root, recorder } = this.#parts;
    const { history } = recorder;
    if (causesOf(capture).length + capture.issues.length === 0) return [];
    recorder.takeInDecisions();
    const due = [...dueVerdicts(history, capture), ...repeatedIssues(history, capture)];
    return due.length > 0 && isAmong(history, capture, keptApart(root)) ? [] : due;
  }

  /** Null if no verdict is due. */
  #settle(capture: Capture, due: Given[], costUsd: number | null): CheckResult | null {
    const { recorder, output } = this.#parts;
    const { history } = recorder;
    const [first] = due;
    if (!first) return null;
    for (const given of due) recorder.addVerdict(capture, given, { costUsd: given === first ? costUsd : null });
    const decidedOn = due
      .flatMap(({ restsOn = [] }) => restsOn)
      .flatMap((id) => history.get('capture', history.get('decision', id)?.screens[0])?.slot ?? []);
    const label = `${verdictLabel(first)} (the same changes as ${someOf([...new Set(decidedOn)]) || 'before'})`;
    output.humanCheck(capture.attempt, capture, kindOfVerdict(first), label);
    return { verdict: first.verdict, notes: first.notes ?? '', label, recorded: true };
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
    await judge.ask({ capture, attempt, accepted: acceptedLines(recorder.history, capture) }, (response) => {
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
      async () => this.#settle(capture, this.#dueOn(capture), check.costUsd) ?? this.#put(capture, check.costUsd),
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
