// The status of every scenario in the project, and whether the release gate is open.
import type { Code, History } from '../core/history.js';
import { placeOf } from '../core/scenario.js';
import { type ScenarioStatus, STATUSES, type Status, statusesOf } from '../core/status.js';
import { shellQuote } from '../core/text.js';
import { loadFeatures } from '../features/load.js';
import type { TagFilter } from '../features/tags.js';
import { currentCode } from '../git/git.js';
import { loadHistory } from '../ledger/load-history.js';
import { lateHasher } from './late-hash.js';

export interface StatusReport {
  code: Code;
  scenarios: ScenarioStatus[];
  counts: Record<Status, number>;
  /** What keeps the gate shut although it belongs to no scenario. */
  problems: string[];
  warnings: string[];
  /** Runs the scenarios that are not clean. */
  rerun: string | null;
  open: boolean;
}

function rerunCommand(scenarios: ScenarioStatus[]): string | null {
  const todo = scenarios.filter(({ status }) => status !== 'clean');
  if (todo.length === 0) return null;
  const mustAsk = todo.some(({ checks }) => checks.some(({ needsAsking }) => needsAsking));
  const lines = new Map<string, number[]>();
  for (const { scenario } of todo)
    lines.set(scenario.ref.file, [...(lines.get(scenario.ref.file) ?? []), scenario.ref.line]);
  const places = [...lines].map(([file, numbers]) =>
    shellQuote(numbers.reduce((place, line) => placeOf({ file: place, line }), file)),
  );
  return `${mustAsk ? 'CABINET_VERIFY_SKIP_FRESH_PASSES=0 ' : ''}npm run verify:scenario -- ${places.join(' ')}`;
}

function historyWarnings({ warnings, latest }: History): string[] {
  return latest?.unfinished ? [...warnings, `the latest run, ${latest.id}, is unfinished`] : warnings;
}

export function statusReport(root: string, selects: TagFilter = () => true): StatusReport {
  const { features, problems } = loadFeatures(root);
  const history = loadHistory(root);
  const today = { history, code: currentCode(root), lateHash: lateHasher(root) };
  const scenarios = features
    .flatMap((feature) => statusesOf(feature.scenarios, today))
    .filter(({ scenario }) => selects(scenario.tags));
  const counts = Object.fromEntries(
    STATUSES.map((name) => [name, scenarios.filter(({ status }) => status === name).length]),
  );
  problems.push(...(history.latest?.problems ?? []));
  if (scenarios.length === 0)
    problems.push(features.length > 0 ? 'no scenario is selected' : `there are no scenarios under ${root}/features`);
  return {
    code: today.code,
    scenarios,
    counts: counts as Record<Status, number>,
    problems,
    warnings: historyWarnings(history),
    rerun: rerunCommand(scenarios),
    open: problems.length === 0 && counts.clean === scenarios.length,
  };
}
