// Which of a scenario's views the gate looks at: those that the project wants, and any other that has bad news.

import type { Capture } from '../core/records.js';
import { keyInAnyView } from '../core/scenario.js';
import { groupBy } from '../core/text.js';
import { isOnAnotherBranch } from './branches.js';
import { byRank } from './history.js';
import type { ScenarioStatus } from './status.js';
import type { Today } from './today.js';

/** A release that knew no views let a run in any window take the place of a waiting screen, once the code had changed. */
export function stillWaiting(today: Today, { checks }: ScenarioStatus): Capture[] {
  const { history, isThisCode } = today;
  return checks
    .flatMap(({ waiting }) => waiting)
    .filter(
      (capture) => isThisCode(capture.code) || (history.partOf(capture)?.views && !isOnAnotherBranch(today, capture)),
    );
}

export function hasBadNews(today: Today, entry: ScenarioStatus): boolean {
  return entry.status === 'has-issues' || stillWaiting(today, entry).length > 0;
}

/** In a project that names no views, any one will do. `entries` begin with that of the reader's own settings. */
function bestOf(entries: ScenarioStatus[]): ScenarioStatus[] {
  const tried = entries.flatMap((entry) => entry.attempts.slice(-1).map((attempt) => ({ ...attempt, entry })));
  const latest = tried[0]?.entry === entries[0] ? entries[0] : tried.sort(byRank).at(-1)?.entry;
  const best = entries.find(({ status }) => status === 'clean') ?? latest;
  return best ? [best] : entries.slice(0, 1);
}

export function gatedViews(today: Today, all: ScenarioStatus[]): ScenarioStatus[] {
  const byScenario = groupBy(all, ({ scenario }) => keyInAnyView(scenario.ref));
  return [...byScenario.values()].flatMap((entries) => {
    const wanted = entries.filter(({ scenario }) => !scenario.optional);
    const bad = entries.filter((entry) => entry.scenario.optional && hasBadNews(today, entry));
    return [...new Set([...bad, ...(wanted.length > 0 ? wanted : bestOf(entries))])];
  });
}
