// Counts what a run came to.
import type { VerdictRow } from '../core/row.js';
import type { AnswerKind } from '../core/verdict.js';
import type { RunScenario } from '../history/run-outcome.js';

export interface Tally {
  scenarios: number;
  autoPassed: number;
  failed: number;
  passed: number;
  issues: number;
  skipped: number;
  reused: number;
  asked: number;
  waiting: number;
  unjudged: number;
  flaky: number;
}

export function tallyOf(scenarios: RunScenario[], rows: VerdictRow[]): Tally {
  const kinds = scenarios.flatMap(({ answers }) => answers.map(({ kind }) => kind));
  const count = (...wanted: AnswerKind[]): number => kinds.filter((kind) => wanted.includes(kind)).length;
  return {
    scenarios: scenarios.filter(({ ref }) => ref.file !== '' || ref.title !== '').length,
    autoPassed: rows.filter(({ verdict }) => verdict === 'auto:pass').length,
    failed: scenarios.reduce((sum, { flaky, failures }) => sum + (flaky ? 0 : failures.length), 0),
    passed: count('pass'),
    issues: count('issue'),
    skipped: count('skip'),
    reused: count('reused'),
    asked: count('pass', 'issue', 'skip', 'model-pass', 'model-skip', 'timeout'),
    waiting: count('deferred', 'timeout'),
    unjudged: count('smoke', 'deferred', 'timeout', 'model-pass', 'model-skip', 'taken-back'),
    flaky: scenarios.filter(({ flaky }) => flaky).length,
  };
}
