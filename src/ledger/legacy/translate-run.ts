// The parts and attempts that one run's older files stand for, with the records of their rows.

import { type AnyRecord, type Attempt, endId, type PartStart, UNKNOWN_CODE } from '../../core/records.js';
import type { VerdictRow } from '../../core/row.js';
import { scenarioKey } from '../../core/scenario.js';
import { ensure, groupBy } from '../../core/text.js';
import { History } from '../../history/history.js';
import { problemsOf } from '../../history/run-problems.js';
import type { StoredRun } from '../read-run.js';
import type { Attributed, RowAttributor } from './attribute-rows.js';
import { legacyCode } from './code.js';
import { type DetailedLine, type Events, pairDetails, readEvents } from './events-v1.js';
import type { FeaturesThen } from './features-then.js';
import { inferredTries, type Told } from './infer-attempts.js';
import type { OldOrder } from './old-order.js';
import { idIn, RowTranslation } from './translate-rows.js';

/** What is known of a run from outside its ledger. */
export interface RunStart {
  time: number;
  wasUncommitted(): boolean;
}

export class RunTranslation {
  readonly #run: StoredRun;
  readonly #start: RunStart;
  readonly #order: OldOrder;
  readonly #attributor: RowAttributor;
  readonly #rows: RowTranslation;
  readonly #records: AnyRecord[] = [];

  constructor(run: StoredRun, start: RunStart, order: OldOrder, attributor: RowAttributor, then: FeaturesThen) {
    this.#run = run;
    this.#start = start;
    this.#order = order;
    this.#attributor = attributor;
    this.#rows = new RowTranslation(run, order, then);
  }

  #addPart(id: string, at: string, gitSha: string, uncommitted: string, more: Partial<PartStart>): PartStart {
    const run = this.#run.id;
    const code = legacyCode(run, gitSha, uncommitted);
    const order = Date.parse(at) || this.#start.time;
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

  #addParts(events: Events): Map<string, PartStart> {
    const run = this.#run.id;
    const parts = new Map(
      events.start.map(({ part, at, gitSha, tree, shard }) => [
        part,
        this.#addPart(idIn(this.#run, part), at, gitSha, tree, { shard: shard ?? null }),
      ]),
    );
    for (const { part: local, planned = null, stopped = null, failure = null } of events.end) {
      const part = idIn(this.#run, local);
      const attempts = events.attempt.filter((attempt) => attempt.part === local).length;
      const settles = attempts > 0 && !failure && !stopped ? this.#order.takeProblems() : [];
      this.#records.push({ type: 'end', id: endId(part), run, part, planned, attempts, stopped, failure, settles });
    }
    this.#order.sawProblems(problemsOf(new History(this.#records), run));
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
    const at = row?.runStartedAt ?? new Date(this.#start.time).toISOString();
    return (
      known[0] ??
      this.#addPart(
        idIn(this.#run, 'rows'),
        at,
        row?.gitSha ?? 'unknown',
        this.#start.wasUncommitted() ? 'unknown' : '',
        { rowsOnly: true },
      )
    );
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
        const isDoubtful = attributed.every(({ isShared }) => isShared);
        return (last ? [] : inferredTries(own, scenario)).map((tried, index) => ({
          ...tried,
          result: isLost
            ? undefined
            : isDoubtful && tried.result?.result === 'passed'
              ? { result: 'partial', passed: [] }
              : tried.result,
          scenario,
          attempt: this.#attempt(idIn(this.#run, `${key}\n${index}`), part, {
            scenario: ref,
            steps: [],
            stepsHash: scenario?.stepsHash ?? '',
          }),
        }));
      },
    );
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
      const attempt = this.#attempt(idIn(this.#run, start.id), parts.get(start.part) ?? fallback, start);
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
      if (verdict === 'auto:fail' && !scenarioFile && !scenarioTitle && known.length > 0)
        this.#rows.addFailure(null, line);
      else (told.get(line.detail?.attempt)?.lines ?? bare).push(line);
    }
    const recorded = this.#run.records
      .filter((record) => record.type === 'attempt')
      .map((attempt): Told => ({ attempt, lines: [] }));
    const own = [...told.values(), ...this.#inferAttempts(bare, fallback, [...told.values(), ...recorded])];
    const failedParts = new Set(events.end.filter(({ failure }) => failure).map(({ part }) => idIn(this.#run, part)));
    for (const { attempt, result, lines: rows } of own) {
      const failed = result?.result === 'failed' || rows.some(({ row }) => row.verdict === 'auto:fail');
      attempt.rank = this.#order.nextRank();
      this.#order.sawAttempt(attempt, failed || result?.result === 'passed', failed || failedParts.has(attempt.part));
      this.#records.push(attempt);
    }
    this.#rows.addRows([...own, ...recorded]);
    for (const each of own) this.#rows.addResult(each);
    return [...this.#records, ...this.#rows.records];
  }
}
