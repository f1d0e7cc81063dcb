// The status of every scenario in the project, and whether the release gate is open.

import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { firstLine } from '../core/errors.js';
import { scenarioLabel } from '../core/scenario.js';
import type { TagFilter } from '../features/tags.js';
import { type Accepted, acceptanceOf } from '../history/acceptances.js';
import { partsOf } from '../history/failures.js';
import { placeEntry } from '../history/inventory.js';
import { type Gate, gateOf, type ScenarioStatus, STATUSES, type Status } from '../history/status.js';
import { syncingPath } from '../ledger/paths.js';
import type { Project } from '../ledger/project.js';
import { latestRunHere } from '../ledger/run-entry.js';
import { type Heard, lastHeard } from '../ledger/sync/heard.js';
import { binCommand, fromHere } from '../terminal/commands.js';
import { type Closable, closableTickets } from './closable-tickets.js';
import { dismissCommand, rerunCommand } from './next-steps.js';

export interface StatusReport {
  project: Project;
  scenarios: ScenarioStatus[];
  /** Those that the tags do not select. */
  leftOut: ScenarioStatus[];
  counts: Record<Status, number>;
  /** What keeps the gate shut although it belongs to no scenario. */
  problems: string[];
  warnings: string[];
  closable: Closable[];
  /** Null in a clone that has never synced. */
  heard: Heard | null;
  /** Runs the scenarios that are not clean, and those that would make a problem good. */
  rerun: string | null;
  open: boolean;
  accepted: Accepted;
}

function unfinishedRun({ root, history, runs, code }: Project): string[] {
  const id = latestRunHere(root, runs, code.id)?.id ?? '';
  const isUnfinished = partsOf(history, id).some((part) => !part.rowsOnly && history.endOf(part.id)?.stopped !== null);
  return isUnfinished ? [`the latest run, ${id}, is unfinished`] : [];
}

function unlistedText({ id, attempt, notes }: Gate['unlisted'][number]): string {
  const what = `${id === attempt.id ? 'a failure' : 'an open issue'}${notes ? `: ${firstLine(notes)}` : ''}`;
  return `"${scenarioLabel(attempt.scenario)}", which no feature file has, has ${what}\n  Run it again until it passes, or dismiss that: ${dismissCommand(id)}`;
}

/** Where the app lies outside the repository, its edits make nothing stale. */
function appOutOfSight({ root, repository: { top, appVersion } }: Project): string[] {
  const isAlone = top !== null && appVersion === null && basename(top) === 'e2e' && basename(root) === 'e2e';
  return isAlone
    ? [
        'the repository holds only e2e/, so a change to the app makes nothing stale. Put both in one repository, or set CABINET_VERIFY_APP_VERSION',
      ]
    : [];
}

export function statusReport(
  project: Project,
  selects: TagFilter = () => true,
  heard: Heard | null = lastHeard(project.root),
): StatusReport {
  const { root, features } = project;
  const gate = gateOf(project);
  const closable = closableTickets(project, gate.scenarios);
  project.saveAncestry();
  const scenarios = gate.scenarios.filter(({ scenario }) => selects(scenario.tags));
  const counts = Object.fromEntries(
    STATUSES.map((name) => [name, scenarios.filter(({ status }) => status === name).length]),
  );
  const problems = [...project.problems, ...gate.problems.map(({ text }) => text), ...gate.unlisted.map(unlistedText)];
  problems.push(...(heard?.problems ?? []));
  if (existsSync(syncingPath(root)))
    problems.push(
      `a sync has taken in only a part of what the team has: run ${fromHere(binCommand('sync'))} again, or delete reports/.syncing to go without the rest`,
    );
  if (scenarios.length === 0)
    problems.push(features.length > 0 ? 'no scenario is selected' : `there are no scenarios under ${root}/features`);
  const inDoubt = new Set(gate.problems.flatMap(({ selected }) => selected));
  const todo = gate.scenarios.filter(
    ({ status, scenario }) =>
      (status !== 'clean' && selects(scenario.tags)) || (inDoubt.size > 0 && inDoubt.has(placeEntry(scenario.ref))),
  );
  return {
    project,
    scenarios,
    leftOut: gate.scenarios.filter(({ scenario }) => !selects(scenario.tags)),
    counts: counts as Record<Status, number>,
    problems,
    closable,
    accepted: acceptanceOf(project, scenarios),
    heard,
    warnings: [
      ...features.flatMap(({ warnings }) => warnings),
      ...project.warnings,
      ...unfinishedRun(project),
      ...appOutOfSight(project),
    ],
    rerun: rerunCommand(project, todo.length === 0 && gate.problems.length > 0 ? scenarios : todo),
    open: problems.length === 0 && counts.clean === scenarios.length,
  };
}
