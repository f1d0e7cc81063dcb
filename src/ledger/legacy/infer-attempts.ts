// Works out a scenario's attempts, and how each ended, from its rows alone.
import { bareId } from '../../core/check-id.js';
import type { Attempt, AttemptResult } from '../../core/records.js';
import type { Scenario } from '../../core/scenario.js';
import type { DetailedLine } from './events-v1.js';

/** An attempt with its rows. `scenario` is today's, where the attempt had to be inferred from rows alone. */
export interface Told {
  attempt: Attempt;
  lines: DetailedLine[];
  result?: Pick<AttemptResult, 'result' | 'passed'>;
  /** The slots that the sidecar says were reached. */
  slots?: string[];
  scenario?: Scenario;
}

/** Rows alone show an end when the scenario's last check has one. A failure whose check then passes was retried. */
export function inferredTries(lines: DetailedLine[], scenario: Scenario | undefined): Pick<Told, 'lines' | 'result'>[] {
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
