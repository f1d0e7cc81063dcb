// The captures, verdicts and failures that one run's older rows stand for.
import { bareId } from '../../core/check-id.js';
import { sha256 } from '../../core/ids.js';
import { type AnyRecord, type Attempt, type Capture, endId, type Verdict } from '../../core/records.js';
import { rowDigest } from '../../core/row.js';
import { scenarioKey } from '../../core/scenario.js';
import { isStoredPicture } from '../../core/screen.js';
import { ensure } from '../../core/text.js';
import type { StoredRun } from '../read-run.js';
import type { DetailedLine } from './events-v1.js';
import type { FeaturesThen } from './features-then.js';
import type { Told } from './infer-attempts.js';
import type { OldOrder } from './old-order.js';
import { handlingOf, isFromBuiltInStep, isLabelled, meaningOf, questionIn } from './row-meaning.js';

/** Ids come from the files, so that a new verdict can name them. Those of a sidecar need not be unique outside its run. */
export function idIn(run: StoredRun, local: string): string {
  return sha256(`${run.id}\n${local}`, 16);
}

export class RowTranslation {
  readonly records: AnyRecord[] = [];
  readonly #run: StoredRun;
  readonly #order: OldOrder;
  readonly #then: FeaturesThen;
  readonly #rowUses = new Map<string, number>();
  /** By attempt. */
  readonly #captures = new Map<string, Capture[]>();
  /** By scenario and slot: the latest capture, and the verdict that stands on it. */
  readonly #latest = new Map<string, { capture: Capture; verdict?: Verdict }>();

  constructor(run: StoredRun, order: OldOrder, then: FeaturesThen) {
    this.#run = run;
    this.#order = order;
    this.#then = then;
    // A bare row may answer a capture that the run has a record of.
    const attempts = new Map(
      run.records.filter((record) => record.type === 'attempt').map((attempt) => [attempt.id, attempt]),
    );
    for (const capture of run.records.filter((record) => record.type === 'capture')) {
      const attempt = attempts.get(capture.attempt);
      if (attempt) this.#latest.set(`${scenarioKey(attempt.scenario)}\0${capture.slot}`, { capture });
    }
  }

  /** The notes are no part of it, as a sync hides the passwords in them. */
  #rowId({ row, detail, digest }: DetailedLine): { id: string; digest: string } {
    const name = (row.notes === null && digest) || rowDigest({ ...row, notes: null });
    const use = (this.#rowUses.get(name) ?? 0) + 1;
    this.#rowUses.set(name, use);
    return { id: idIn(this.#run, detail?.id ?? `${name}\n${use}`), digest: digest ?? '' };
  }

  #capture(
    { attempt, scenario }: Told,
    { row, detail }: DetailedLine,
    id: string,
    slot: string,
    pathHash: string,
  ): Capture {
    const asked = detail?.asked;
    const planned = scenario?.checks.find((check) => check.slot === slot && check.pathHash === pathHash);
    // It matters for an issue, which ends with the step only if that was a built-in one.
    const wasCustom = (): boolean =>
      scenario?.steps.some((step) => step.pathHash === pathHash) ||
      (row.verdict.endsWith('I') && this.#then.wasCustomStep(row));
    return {
      type: 'capture',
      id,
      run: attempt.run,
      attempt: attempt.id,
      rank: this.#order.nextRank(),
      code: attempt.code,
      checkId: row.checkId,
      slot,
      pathHash,
      role: row.role,
      stepText: row.stepText,
      stepCount: asked?.stepCount ?? 0,
      planned: planned !== undefined || isFromBuiltInStep(row) || (isLabelled(row) && pathHash !== '' && !wasCustom()),
      question: asked?.question || planned?.text || questionIn(row),
      acItemId: row.acItemId,
      picture: isStoredPicture(row.screenshotPath) ? row.screenshotPath : null,
      facts: asked?.picture,
      why: asked?.why,
      downloads: asked?.downloads,
      handling: handlingOf(row),
      differs: false,
      issues: [],
      replaces: [],
    };
  }

  #addHumanRow(told: Told, line: DetailedLine): void {
    const { attempt, scenario } = told;
    const { row, detail } = line;
    const { id, digest } = this.#rowId(line);
    const pathHash = row.pathHash || (row.stepText.startsWith('manual-checklist') ? '' : this.#then.hashOf(row));
    const checkId = bareId(row.checkId);
    const slot =
      detail?.slot ??
      scenario?.checks.find((check) => check.id === checkId && check.pathHash === pathHash)?.slot ??
      checkId;
    const key = `${scenarioKey(attempt.scenario)}\0${slot}`;
    const meaning = meaningOf(row);
    const earlier = this.#latest.get(key);
    const isSameStep = earlier?.capture.attempt === attempt.id && earlier.capture.pathHash === pathHash;
    const isSameCapture = isSameStep && (earlier.capture.picture ?? row.screenshotPath) === row.screenshotPath;
    // A review repeats the row of its capture with another verdict, and 0.2.3 had no review. A step that asks twice makes a row of its own.
    const isReview = detail?.slot != null || (!this.#run.hasHeader && (earlier?.capture.planned || !earlier?.verdict));
    const amends = isSameCapture && 'verdict' in meaning && isReview;
    const isAskedAgain = isSameStep && !amends && !earlier.capture.planned && !detail?.slot;
    const uses = (this.#captures.get(attempt.id) ?? []).filter((other) => bareId(other.slot) === slot).length;
    const capture = amends
      ? earlier.capture
      : this.#capture(told, line, `${id}.c`, isAskedAgain ? `${slot} #${uses + 1}` : slot, pathHash);
    if (!amends) {
      if ('standIn' in meaning && meaning.standIn !== 'timeout')
        Object.assign(capture, { row: digest, notes: row.notes });
      this.#order.sawCapture(attempt, capture);
      this.records.push(capture);
      ensure(this.#captures, attempt.id, () => []).push(capture);
    }
    const state = amends ? earlier : { capture };
    this.#latest.set(`${scenarioKey(attempt.scenario)}\0${capture.slot}`, state);
    const { run } = attempt;
    if ('standIn' in meaning) {
      if (meaning.standIn === 'timeout')
        this.records.push({ type: 'timeout', id, run, capture: capture.id, row: digest });
      return;
    }
    const replaced = amends && earlier.verdict ? [earlier.verdict] : [];
    const verdict: Verdict = {
      type: 'verdict',
      id,
      run,
      capture: capture.id,
      rank: this.#order.nextRank(),
      at: detail?.at ?? row.runStartedAt,
      ...meaning,
      notes: row.notes,
      by: null,
      via: null,
      replaces: replaced.map((other) => other.id),
      closes: [],
      closesHere: [],
      overrules: [],
      row: digest,
    };
    this.#order.sawVerdict(attempt, capture, verdict);
    if (meaning.verdict === 'P' || meaning.verdict === 'N')
      verdict.closesHere.push(...replaced.flatMap(({ closesHere }) => closesHere));
    Object.assign(state, { verdict });
    this.records.push(verdict);
  }

  addFailure(attempt: Attempt | null, line: DetailedLine): void {
    const { checkId, stepText, notes } = line.row;
    const { id, digest } = this.#rowId(line);
    this.records.push({
      type: 'failure',
      id,
      run: this.#run.id,
      attempt: attempt?.id ?? null,
      checkId,
      stepText,
      notes,
      row: digest,
    });
  }

  addRows(tolds: Told[]): void {
    const damage = this.#run.damage.toSorted((a, b) => a.line - b.line);
    const lines = tolds
      .flatMap((told) => told.lines.filter(({ digest }) => digest).map((line) => ({ told, line })))
      .sort((a, b) => a.line.line - b.line.line);
    for (const { told, line } of lines) {
      while (damage[0] && damage[0].line < line.line) this.#order.sawDamage(damage.shift() as (typeof damage)[0]);
      if (line.row.verdict === 'auto:fail') this.addFailure(told.attempt, line);
      else if (line.row.source !== 'auto') this.#addHumanRow(told, line);
    }
    for (const rest of damage) this.#order.sawDamage(rest);
  }

  addResult({ attempt, result, slots }: Told): void {
    const key = scenarioKey(attempt.scenario);
    const asked = slots
      ? slots.flatMap((slot) => this.#latest.get(`${key}\0${slot}`)?.capture ?? [])
      : (this.#captures.get(attempt.id) ?? []);
    if (result)
      this.records.push({
        type: 'result',
        id: endId(attempt.id),
        run: attempt.run,
        attempt: attempt.id,
        ...result,
        asked: asked.map(({ id }) => id),
      });
  }
}
