// The first records of a run: where and on what code it runs, and which checks the project has.

import { newId } from '../core/ids.js';
import type { CodeVersion, Inventory, PartStart, Verdict } from '../core/records.js';
import type { RunFields } from '../core/row.js';
import { isUncommitted } from '../git/code.js';
import { inventoryId, inventoryOf, placeEntry } from '../history/inventory.js';
import { hasEnded } from '../history/issues.js';
import type { Project } from '../ledger/project.js';
import { lastOrderOf, lastRunOf } from '../ledger/run-entry.js';
import type { Settings } from '../settings/settings.js';
import type { Selection } from './selection.js';

/** Without a user name or password. */
function publicAddress(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/\/$/, '');
}

/** `homeless` are the open issues whose check is gone from the features. */
export function openingRecords(
  project: Project,
  settings: Settings,
  selection: Selection,
  { runId: run, runStartedAt: at, gitSha }: RunFields,
  homeless: Verdict[],
): [PartStart, CodeVersion, Inventory] {
  const { repository, scenarios, code, views } = project;
  const entries = inventoryOf(scenarios);
  const version = repository.describe(code);
  const places = selection.places && new Set(selection.places);
  const selected = scenarios.filter(
    ({ ref, tags }) =>
      (places?.has(`${ref.file}:${ref.line}`) ?? true) && views.walkedFor(tags).some(({ view }) => view === ref.view),
  );
  const start: PartStart = {
    type: 'start',
    id: newId(),
    run,
    at,
    order: Math.max(Date.parse(at), lastOrderOf(lastRunOf(project.runs)) + 1),
    gitSha,
    uncommitted: gitSha !== 'unknown' && isUncommitted(version),
    code: code.id,
    inventory: inventoryId(entries),
    shard: selection.shard,
    selected: selection.shard ? [...new Set(selected.map(({ ref }) => placeEntry(ref)))] : undefined,
    // A feature that cannot be read may still hold the check.
    ended: project.problems.length > 0 ? [] : homeless.map(({ id }) => id).filter((id) => !hasEnded(project, id)),
    address: publicAddress(settings.baseUrl),
    engine: settings.engine,
    viewport: settings.viewport.join('×'),
    views: views.walked().flatMap(({ viewName }) => viewName ?? []),
    origin: repository.originOf(version),
  };
  return [
    start,
    { type: 'code', id: code.id, run, ...version },
    { type: 'inventory', id: start.inventory, run, entries },
  ];
}
