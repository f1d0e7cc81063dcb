// The status of every scenario in the project, and whether the release gate is open.

import { shellQuote } from '../core/text.js';
import { loadFeatures } from '../features/load.js';
import { silentGaps } from '../features/never-run-lines.js';
import type { TagFilter } from '../features/tags.js';
import { currentCode } from '../git/code.js';
import type { Code, History } from '../history/history.js';
import { type ScenarioStatus, STATUSES, type Status, statusesOf } from '../history/status.js';
import { lateHasher } from '../ledger/legacy/late-hash.js';
import { loadHistory } from '../ledger/load-history.js';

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

function commandFor(scenarios: ScenarioStatus[], prefix: string): string[] {
  const places = new Map<string, string>();
  for (const { scenario } of scenarios) {
    const { file, line } = scenario.ref;
    places.set(file, `${places.get(file) ?? file}:${line}`);
  }
  return places.size > 0
    ? [`${prefix}npm run verify:scenario -- ${[...places.values()].map(shellQuote).join(' ')}`]
    : [];
}

/** Reuse is turned off only for the scenarios that it could not make clean. */
function rerunCommand(scenarios: ScenarioStatus[]): string | null {
  const todo = scenarios.filter(({ status }) => status !== 'clean');
  const mustAsk = ({ checks }: ScenarioStatus): boolean => checks.some(({ needsAsking }) => needsAsking);
  const commands = [
    ...commandFor(
      todo.filter((entry) => !mustAsk(entry)),
      '',
    ),
    ...commandFor(todo.filter(mustAsk), 'CABINET_VERIFY_SKIP_FRESH_PASSES=0 '),
  ];
  return commands.join(' && ') || null;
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
    warnings: [...features.flatMap(silentGaps), ...historyWarnings(history)],
    rerun: rerunCommand(scenarios),
    open: problems.length === 0 && counts.clean === scenarios.length,
  };
}
