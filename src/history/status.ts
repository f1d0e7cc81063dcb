// The status rules: has-issues, unverdicted, stale or clean, and why.

import { bareId, claimOn } from '../core/check-id.js';
import { firstLine } from '../core/errors.js';
import type { PlannedCheck, Scenario } from '../core/scenario.js';
import { kindOf } from '../core/verdict.js';
import { attribute, openIssue, type Past } from './attribution.js';
import { type CheckStanding, codeDifference, damageText, humanStanding, type Today } from './check-status.js';
import { latestEnding } from './ending.js';
import { damageAfter, type Ending, latestOf, type Mark, sameCode } from './history.js';

export const STATUSES = ['clean', 'stale', 'has-issues', 'unverdicted'] as const;
export type Status = (typeof STATUSES)[number];

export interface ScenarioStatus {
  scenario: Scenario;
  status: Status;
  /** Why it is not clean, beyond what its checks say. */
  reasons: string[];
  flaky: boolean;
  checks: CheckStanding[];
}

/** Whether the row's id was written in a feature file or a checklist that it names, so that deleting it there removes the check. */
function cameFromSource({ row }: Mark): boolean {
  const id = bareId(row.checkId);
  if (/^(human|claude)-verdict/.test(row.stepText)) return row.pathHash !== '';
  return (
    row.stepText.includes('walk the manual checklist ') ||
    [`"${id}`, `'${id}`, ` ${id} `].some((form) => row.stepText.includes(form))
  );
}

/** Human checks that a project's own steps make, which only earlier runs can tell of. */
function unplannedChecks(scenario: Scenario, past: Past, ending: Ending | undefined): PlannedCheck[] {
  const planned = new Set(scenario.checks.filter(({ kind }) => kind === 'human').map(({ slot }) => slot));
  const { line, role } = scenario.ref;
  const found = new Map<string, PlannedCheck>();
  for (const slot of new Set([...past.own, ...past.shared, ...past.inherited].map(({ track }) => track.slot))) {
    if (planned.has(slot)) continue;
    const issue = openIssue(past, slot, role);
    const last = latestOf([
      issue,
      ...past.own.map(({ track }) =>
        track.slot === slot && track.last.row.source !== 'auto' ? track.last : undefined,
      ),
    ]);
    if (!last) continue;
    const id = bareId(slot);
    const step = scenario.steps.find(({ body }) => claimOn(body, id) > 0);
    const inSource = step !== undefined && !scenario.checks.some((check) => check.id === id);
    if (cameFromSource(last) && !inSource && !(issue && scenario.problem)) continue;
    const asked = ending?.asked.find((check) => check.slot === slot);
    const leftOut = ending?.passed && !asked && ending.run > last.run;
    if (leftOut && !(issue && inSource)) continue;
    const { pathHash, stepText } = last.row;
    const unedited =
      scenario.steps.some((other) => other.pathHash === pathHash) ||
      (!step && ending?.stepsHash === scenario.stepsHash);
    const text = last.detail?.asked?.question ?? stepText;
    found.set(slot, {
      id,
      slot,
      kind: 'human',
      text,
      pathHash: (unedited ? pathHash : step?.pathHash) || 'edited',
      role,
      line: step?.line ?? line,
    });
  }
  // A check that the sidecar lists but whose row is gone has no verdict.
  const known = new Set(past.own.map(({ track }) => track.slot));
  for (const { slot, pathHash, text } of ending?.stepsHash === scenario.stepsHash ? ending.asked : []) {
    if (!planned.has(slot) && !known.has(slot))
      found.set(slot, { id: bareId(slot), slot, kind: 'human', text, pathHash, role, line });
  }
  return [...found.values()];
}

function autoStanding(check: PlannedCheck, ending: Ending | undefined, today: Today): CheckStanding {
  if (ending?.failure && bareId(ending.failure.checkId) === check.id)
    return { check, state: 'failed', reason: null, answers: [] };
  if (!ending?.autoPassed.includes(check.id)) return { check, state: 'unjudged', reason: null, answers: [] };
  return { check, state: sameCode(ending.code, today.code) ? 'passed' : 'stale', reason: null, answers: [] };
}

function failureText({ failure, runId }: Ending): string {
  return failure ? `failed at ${failure.stepText}: ${firstLine(failure.notes ?? '')}` : `failed in ${runId}`;
}

function whyUnverdicted(
  scenario: Scenario,
  past: Past,
  ending: Ending | undefined,
  checks: CheckStanding[],
  today: Today,
): string[] {
  const { file, title } = scenario.ref;
  if (scenario.problem) return [scenario.problem];
  if (scenario.steps.every(({ background }) => background)) return ['it has no steps of its own'];
  if (!ending) return [past.subject?.unfinishedIn || past.own.length > 0 ? 'never run to its end' : 'never run'];
  const humans = checks.filter(({ check }) => check.kind === 'human');
  const isOurs = (id: string): boolean => /^(step-\d+|hook)$/.test(id) || ending.autoPassed.includes(id);
  const damage = damageAfter(today.history, ending.seq, { file, titles: [title] }, isOurs);
  const unrun = checks.filter(({ check, state }) => check.kind === 'auto' && state === 'unjudged');
  const allSkipped = humans.length > 0 && humans.every(({ mark }) => mark && kindOf(mark.row) === 'skip');
  return [
    ...(damage ? [damageText(damage)] : []),
    ...unrun.map(({ check }) => `check ${check.id} has not run`),
    ...(allSkipped ? ['all of its human checks were skipped'] : []),
  ];
}

function statusOf(scenario: Scenario, past: Past, today: Today): ScenarioStatus {
  const ending = latestEnding(scenario, past);
  const checks = [...scenario.checks, ...unplannedChecks(scenario, past, ending)].map((check) =>
    check.kind === 'auto' ? autoStanding(check, ending, today) : humanStanding(today, scenario.ref, past, check),
  );
  const result = (status: Status, reasons: string[]): ScenarioStatus => ({
    scenario,
    status,
    reasons,
    flaky: ending?.flaky ?? false,
    checks,
  });
  const some = (state: string): boolean => checks.some((standing) => standing.state === state);

  if (ending && !ending.passed) return result('has-issues', [failureText(ending)]);
  if (some('issue')) return result('has-issues', []);
  const reasons = whyUnverdicted(scenario, past, ending, checks, today);
  if (!ending || reasons.length > 0 || some('unjudged')) return result('unverdicted', reasons);
  if (!sameCode(ending.code, today.code))
    return result('stale', [`last ran ${codeDifference(ending.code, today.code)}`]);
  if (ending.stepsHash !== scenario.stepsHash) return result('stale', ['its steps were edited after it last ran']);
  return result(some('stale') ? 'stale' : 'clean', []);
}

/** `scenarios` are all those of one file. */
export function statusesOf(scenarios: Scenario[], today: Today): ScenarioStatus[] {
  return [...attribute(today.history, scenarios)].map(([scenario, past]) => statusOf(scenario, past, today));
}
