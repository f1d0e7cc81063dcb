// The records that one run's older files stand for. Their ids come from the files, so a new verdict can name them.
import { bareId } from '../../core/check-id.js';
import { isStoredPicture } from '../../core/question.js';
import {
  type AnyRecord,
  type Attempt,
  type AttemptResult,
  type Capture,
  endId,
  type PartStart,
  UNKNOWN_CODE,
  type Verdict,
} from '../../core/records.js';
import { rowDigest, type VerdictRow } from '../../core/row.js';
import { type Scenario, scenarioKey } from '../../core/scenario.js';
import { ensure, groupBy, sha256 } from '../../core/text.js';
import type { StoredRun } from '../read-run.js';
import type { Attributed, RowAttributor } from './attribute-rows.js';
import { legacyCode } from './code.js';
import { type DetailedLine, type Events, pairDetails, readEvents } from './events-v1.js';
import type { FeaturesThen } from './features-then.js';
import type { OldOrder } from './old-order.js';
import { handlingOf, isFromBuiltInStep, isLabelled, meaningOf, questionIn } from './row-meaning.js';

/** An attempt with its rows. `scenario` is today's, where the attempt had to be inferred from rows alone. */
interface Told {
  attempt: Attempt;
  lines: DetailedLine[];
  result?: Pick<AttemptResult, 'result' | 'passed'>;
  /** The slots that the sidecar says were reached. */
  slots?: string[];
  scenario?: Scenario;
}

/** Rows alone show an end when the scenario's last check has one. A failure whose check then passes was retried. */
function inferredTries(lines: DetailedLine[], scenario: Scenario | undefined): Pick<Told, 'lines' | 'result'>[] {
  const ids = lines.map(({ row }) => bareId(row.checkId));
  const lastFailure = lines.findLastIndex(({ row }) => row.verdict === 'auto:fail');
  const passedIn = (some: DetailedLine[]): string[] =>
    some.filter(({ row }) => row.verdict === 'auto:pass').map(({ row }) => bareId(row.checkId));
  const ended = (some: DetailedLine[]): Pick<Told, 'lines' | 'result'> => {
    const last = scenario?.checks.at(-1)?.id;
    const isWhole = last === undefined || some.some(({ row }) => bareId(row.checkId) === last);
    return { lines: some, result: { result: isWhole ? 'passed' : 'partial', passed: passedIn(some) } };
  };
  if (lastFailure < 0) return [ended(lines)];
  const after = lines.slice(lastFailure + 1);
  const failed = (some: DetailedLine[]): Pick<Told, 'lines' | 'result'> => ({
    lines: some,
    result: { result: 'failed', passed: passedIn(some) },
  });
  const isRetried = lines.every(
    ({ row }, at) => row.verdict !== 'auto:fail' || passedIn(after).includes(ids[at] ?? ''),
  );
  return isRetried ? [failed(lines.slice(0, lastFailure + 1)), ended(after)] : [failed(lines)];
}

export class RunTranslation {
  readonly #run: StoredRun;
  readonly #startTime: number;
  readonly #order: OldOrder;
  readonly #attributor: RowAttributor;
  readonly #then: FeaturesThen;
  readonly #records: AnyRecord[] = [];
  readonly #rowUses = new Map<string, number>();
  /** By scenario and slot: the latest capture, and the verdict that stands on it. */
  readonly #latest = new Map<string, { capture: Capture; verdict?: Verdict }>();

  constructor(run: StoredRun, startTime: number, order: OldOrder, attributor: RowAttributor, then: FeaturesThen) {
    this.#run = run;
    this.#startTime = startTime;
    this.#order = order;
    this.#attributor = attributor;
    this.#then = then;
  }

  #addPart(id: string, at: string, gitSha: string, uncommitted: string, more: Partial<PartStart>): PartStart {
    const run = this.#run.id;
    const code = legacyCode(run, gitSha, uncommitted);
    const order = Date.parse(at) || this.#startTime;
    const start: PartStart = {
      type: 'start',
      id,
      run,
      at,
      order,
      gitSha,
      uncommitted: uncommitted !== '',
      code: code.id,
      inventory: '',
      shard: null,
      ended: [],
      ...more,
    };
    this.#records.push(code, start);
    return start;
  }

  /** Ids within a sidecar need not be unique outside it, as when a run's files are copied under another name. */
  #idFor(local: string): string {
    return sha256(`${this.#run.id}\n${local}`, 16);
  }

  #addParts(events: Events): Map<string, PartStart> {
    const run = this.#run.id;
    const parts = new Map(
      events.start.map(({ part, at, gitSha, tree, shard }) => [
        part,
        this.#addPart(this.#idFor(part), at, gitSha, tree, { shard: shard ?? null }),
      ]),
    );
    for (const { part: local, planned = null, stopped = null, failure = null } of events.end) {
      const part = this.#idFor(local);
      const attempts = events.attempt.filter((attempt) => attempt.part === local).length;
      const settles = attempts > 0 && !failure && !stopped ? this.#order.takeTroubledRuns(run) : [];
      if (failure) this.#order.sawTroubledRun(run);
      this.#records.push({ type: 'end', id: endId(part), run, part, planned, attempts, stopped, failure, settles });
    }
    for (const { shard } of parts.values()) if (shard) this.#order.sawTroubledRun(run);
    return parts;
  }

  #attempt(id: string, part: PartStart, told: Pick<Attempt, 'scenario' | 'steps' | 'stepsHash'>): Attempt {
    const { scenario, steps, stepsHash } = told;
    return {
      type: 'attempt',
      id,
      run: this.#run.id,
      part: part.id,
      rank: 0,
      scenario,
      steps,
      stepsHash,
      code: part.code,
      retry: false,
      supersedes: [],
    };
  }

  /** The part for rows that name none. */
  #partFor(row: VerdictRow | undefined, known: PartStart[]): PartStart {
    const at = row?.runStartedAt ?? new Date(this.#startTime).toISOString();
    return known[0] ?? this.#addPart(this.#idFor('rows'), at, row?.gitSha ?? 'unknown', '', { rowsOnly: true });
  }

  #inferAttempts(lines: DetailedLine[], part: PartStart, recorded: Told[]): Told[] {
    const known = new Map(recorded.map((told) => [scenarioKey(told.attempt.scenario), told]));
    return [...groupBy(this.#attributor.attribute(lines), ({ ref }) => scenarioKey(ref))].flatMap(
      ([key, attributed]) => {
        const { ref, scenario } = attributed[0] as Attributed;
        const own = attributed.map(({ line }) => line);
        // In a run that tells of its attempts, a bare row is only one more row of the scenario's last one.
        const last = known.get(key);
        last?.lines.push(...own);
        // Where records should have told of the attempt, rows alone cannot vouch for it.
        const isLost = this.#run.records.includes(part);
        return (last ? [] : inferredTries(own, scenario)).map((tried, index) => ({
          ...tried,
          result: isLost ? undefined : tried.result,
          scenario,
          attempt: this.#attempt(this.#idFor(`${key}\n${index}`), part, {
            scenario: ref,
            steps: [],
            stepsHash: scenario?.stepsHash ?? '',
          }),
        }));
      },
    );
  }

  #rowId({ row, detail }: DetailedLine): { id: string; digest: string } {
    const digest = rowDigest(row);
    const use = (this.#rowUses.get(digest) ?? 0) + 1;
    this.#rowUses.set(digest, use);
    return { id: this.#idFor(detail?.id ?? `${digest}\n${use}`), digest };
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
    const isSameCapture =
      earlier?.capture.attempt === attempt.id &&
      earlier.capture.pathHash === pathHash &&
      (earlier.capture.picture ?? row.screenshotPath) === row.screenshotPath;
    // A review repeats the row of its capture with another verdict. A step that asks twice makes a row of its own.
    const amends =
      isSameCapture && 'verdict' in meaning && (detail?.slot != null || earlier.capture.planned || !earlier.verdict);
    const isAskedAgain = isSameCapture && !amends && !earlier.capture.planned && !detail?.slot;
    const capture = amends
      ? earlier.capture
      : this.#capture(told, line, `${id}.c`, isAskedAgain ? `${slot} #${id.slice(0, 4)}` : slot, pathHash);
    if (!amends) {
      if ('standIn' in meaning && meaning.standIn !== 'timeout')
        Object.assign(capture, { row: digest, notes: row.notes });
      this.#order.sawCapture(attempt, capture);
      this.#records.push(capture);
    }
    const state = amends ? earlier : { capture };
    this.#latest.set(`${scenarioKey(attempt.scenario)}\0${capture.slot}`, state);
    const { run } = attempt;
    if ('standIn' in meaning) {
      if (meaning.standIn === 'timeout')
        this.#records.push({ type: 'timeout', id, run, capture: capture.id, row: digest });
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
      for (const link of ['closes', 'closesHere'] as const)
        verdict[link].push(...replaced.flatMap((other) => other[link]));
    Object.assign(state, { verdict });
    this.#records.push(verdict);
  }

  #addFailure(attempt: Attempt | null, line: DetailedLine): void {
    const { checkId, stepText, notes } = line.row;
    const { id, digest } = this.#rowId(line);
    this.#records.push({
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

  #addRows(tolds: Told[]): void {
    const damage = this.#run.damage.toSorted((a, b) => a.line - b.line);
    const lines = tolds
      .flatMap((told) => told.lines.map((line) => ({ told, line })))
      .sort((a, b) => a.line.line - b.line.line);
    for (const { told, line } of lines) {
      while (damage[0] && damage[0].line < line.line) this.#order.sawDamage(damage.shift() as (typeof damage)[0]);
      if (line.row.verdict === 'auto:fail') this.#addFailure(told.attempt, line);
      else if (line.row.source !== 'auto') this.#addHumanRow(told, line);
    }
    for (const rest of damage) this.#order.sawDamage(rest);
  }

  #addResult({ attempt, result, slots }: Told, captures: Capture[]): void {
    const key = scenarioKey(attempt.scenario);
    const asked = slots ? slots.flatMap((slot) => this.#latest.get(`${key}\0${slot}`)?.capture ?? []) : captures;
    if (result)
      this.#records.push({
        type: 'result',
        id: endId(attempt.id),
        run: attempt.run,
        attempt: attempt.id,
        ...result,
        asked: asked.map(({ id }) => id),
      });
  }

  /** The attempts that the run has records of take in its bare rows, with the captures that those rows answer. */
  #recordedAttempts(): Told[] {
    const attempts = this.#run.records.filter((record) => record.type === 'attempt');
    for (const capture of this.#run.records.filter((record) => record.type === 'capture')) {
      const attempt = attempts.find(({ id }) => id === capture.attempt);
      if (attempt) this.#latest.set(`${scenarioKey(attempt.scenario)}\0${capture.slot}`, { capture });
    }
    return attempts.map((attempt) => ({ attempt, lines: [] }));
  }

  translate(): AnyRecord[] {
    const events = readEvents(this.#run);
    const lines = pairDetails(this.#run, events);
    const parts = this.#addParts(events);
    const known = [...parts.values(), ...this.#run.records.filter((record) => record.type === 'start')];
    const fallback = this.#partFor(this.#run.lines[0]?.row, known);
    const ends = new Map(events['attempt-end'].map((end) => [end.id, end]));
    const told = new Map<unknown, Told>();
    for (const start of events.attempt) {
      const end = ends.get(start.id);
      const attempt = this.#attempt(this.#idFor(start.id), parts.get(start.part) ?? fallback, start);
      if (!parts.has(start.part)) attempt.code = UNKNOWN_CODE;
      ensure(told, start.id, () => ({
        attempt,
        lines: [],
        result: end && { result: end.result, passed: end.passed },
        slots: end?.asked.map(({ slot }) => slot),
      }));
    }
    const bare: DetailedLine[] = [];
    for (const line of lines) {
      const { scenarioFile, scenarioTitle, verdict } = line.row;
      if (verdict === 'auto:fail' && !scenarioFile && !scenarioTitle && known.length > 0) this.#addFailure(null, line);
      else (told.get(line.detail?.attempt)?.lines ?? bare).push(line);
    }
    const recorded = this.#recordedAttempts();
    const own = [...told.values(), ...this.#inferAttempts(bare, fallback, [...told.values(), ...recorded])];
    const failedParts = new Set(events.end.filter(({ failure }) => failure).map(({ part }) => this.#idFor(part)));
    for (const { attempt, result, lines: rows } of own) {
      const failed = result?.result === 'failed' || rows.some(({ row }) => row.verdict === 'auto:fail');
      attempt.rank = this.#order.nextRank();
      this.#order.sawAttempt(attempt, failed || result?.result === 'passed', failed || failedParts.has(attempt.part));
      this.#records.push(attempt);
    }
    this.#addRows([...own, ...recorded]);
    const captures = groupBy(
      this.#records.filter((record) => record.type === 'capture'),
      ({ attempt }) => attempt,
    );
    for (const each of own) this.#addResult(each, captures.get(each.attempt.id) ?? []);
    return this.#records;
  }
}
