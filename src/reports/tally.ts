// Counts what a run came to.
import type { VerdictRow } from '../core/row.js';
import type { AnswerKind } from '../core/verdict.js';
import type { RunScenario } from '../history/run-outcome.js';
import { rejectedChangeOf } from '../history/verdicts.js';

const ASKED: AnswerKind[] = ['pass', 'issue', 'skip', 'model-pass', 'model-skip', 'timeout'];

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
  const answers = scenarios.flatMap((scenario) => scenario.answers);
  const kinds = answers.map(({ kind }) => kind);
  const issues = answers.filter(({ kind }) => kind === 'issue');
  const asked = answers.filter(({ kind, isDecided }) => ASKED.includes(kind) && !isDecided);
  const count = (...wanted: AnswerKind[]): number => kinds.filter((kind) => wanted.includes(kind)).length;
  return {
    scenarios: scenarios.filter(({ ref }) => ref.file !== '' || ref.title !== '').length,
    autoPassed: rows.filter(({ verdict }) => verdict === 'auto:pass').length,
    failed: scenarios.reduce((sum, { flaky, failures }) => sum + (flaky ? 0 : failures.length), 0),
    passed: count('pass'),
    issues: new Set(issues.map((issue) => (issue.verdict && rejectedChangeOf(issue.verdict)) ?? issue)).size,
    skipped: count('skip'),
    reused: count('reused'),
    asked: new Set(asked.map(({ capture }) => capture)).size,
    waiting: count('deferred', 'timeout'),
    unjudged: count('smoke', 'deferred', 'timeout', 'model-pass', 'model-skip', 'taken-back'),
    flaky: scenarios.filter(({ flaky }) => flaky).length,
  };
}
