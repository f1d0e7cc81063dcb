// The status of every scenario, and the gate: a pure function of the records, today's features and today's code.

import { bareId } from '../core/check-id.js';
import type { Attempt, Capture, Damage, Verdict } from '../core/records.js';
import type { PlannedCheck, Scenario } from '../core/scenario.js';
import { groupBy } from '../core/text.js';
import { type Check, type CheckStatus, humanCheckStatus, unjudgedScreens } from './check-status.js';
import { damageOn, hasFailed, hasPassed, isOpenFailure, ranOn } from './failures.js';
import { gatedViews } from './gated-views.js';
import { byRank } from './history.js';
import { type Issue, isAbout, openIssues } from './issues.js';
import { type RunProblem, runProblems } from './run-problems.js';
import type { Today } from './today.js';

export const STATUSES = ['clean', 'stale', 'has-issues', 'unverdicted'] as const;
export type Status = (typeof STATUSES)[number];

/** What keeps a scenario from being clean, beyond what its checks say. */
export type Cause =
  | 'failed'
  | 'unplannable'
  | 'no-steps'
  | 'never-ended'
  | 'damage'
  | 'checks-not-run'
  | 'all-skipped'
  | 'other-code'
  | 'pruned'
  | 'steps-edited';

export interface ScenarioStatus {
  scenario: Scenario;
  status: Status;
  cause?: Cause;
  checks: CheckStatus[];
  /** Oldest first. */
  attempts: Attempt[];
  /** The latest failure that no attempt has superseded. */
  failure?: Attempt;
  /** The latest attempt that passed: on this code, if one did. */
  passed?: Attempt;
  damage?: Damage;
}

export interface Gate {
  scenarios: ScenarioStatus[];
  problems: RunProblem[];
  /** The open failures and issues of scenarios that a script or a hook made up, and that no feature has. */
  unlisted: { id: string; attempt: Attempt; notes: string | null }[];
}

function checkOf(scenario: Scenario, capture: Capture, slot: string, edited: boolean): Check {
  const step = scenario.steps.find(({ pathHash }) => pathHash === capture.pathHash);
  const line = step?.line ?? scenario.ref.line;
  const pathHash = (edited && !step) || !capture.pathHash ? 'edited' : capture.pathHash;
  return {
    id: bareId(slot),
    slot,
    kind: 'human',
    text: capture.question,
    pathHash,
    role: capture.role,
    line,
    custom: true,
  };
}

/** The checks that only the records tell of: what custom steps asked, captured or were given an issue on. */
function customChecks(
  today: Today,
  scenario: Scenario,
  passed: Attempt | undefined,
  bySlot: Map<string, Capture[]>,
  issues: Issue[],
): Check[] {
  const { history } = today;
  const edited = passed?.stepsHash !== scenario.stepsHash;
  const asked = (history.resultOf(passed?.id ?? '')?.asked ?? []).flatMap((id) => history.get('capture', id) ?? []);
  const found = new Map<string, Check>();
  for (const { capture, slot } of issues) found.set(slot, checkOf(scenario, capture, slot, false));
  for (const [slot, captures] of bySlot) {
    const capture = unjudgedScreens(
      today,
      captures.filter(({ planned }) => !planned),
    ).at(-1);
    if (capture) found.set(slot, checkOf(scenario, capture, slot, false));
  }
  for (const capture of asked.filter(({ planned }) => !planned))
    found.set(capture.slot, checkOf(scenario, capture, capture.slot, edited));
  for (const { kind, slot } of scenario.checks) if (kind === 'human') found.delete(slot);
  const position = ({ slot }: Check): number => asked.findIndex((capture) => capture.slot === slot) >>> 0;
  return [...found.values()].sort((a, b) => position(a) - position(b) || (a.slot < b.slot ? -1 : 1));
}

function autoCheckStatus(
  { history, isThisCode }: Today,
  check: PlannedCheck,
  attempt: Attempt | undefined,
): CheckStatus {
  const status = { check, issues: [], disagreeing: [], waiting: [], captures: [] };
  if (!attempt) return { ...status, state: 'unjudged' };
  if (history.under(attempt.id, 'failure').some(({ checkId }) => bareId(checkId) === check.id))
    return { ...status, state: 'failed' };
  if (!history.resultOf(attempt.id)?.passed.includes(check.id)) return { ...status, state: 'unjudged' };
  return { ...status, state: ranOn(history, attempt, isThisCode) ? 'passed' : 'stale' };
}

function scenarioStatus(today: Today, scenario: Scenario, issues: Issue[], closed: Issue[]): ScenarioStatus {
  const { history, isThisCode } = today;
  const { ref } = scenario;
  const attempts = history.attemptsOf(ref);
  const failure = attempts.findLast((attempt) => isOpenFailure(today, attempt));
  const passes = attempts.filter((attempt) => hasPassed(history, attempt));
  const passed = passes.findLast((attempt) => ranOn(history, attempt, isThisCode)) ?? passes.at(-1);
  const bySlot = groupBy(history.capturesOf(ref), ({ slot }) => slot);
  const issuesBySlot = groupBy(issues, ({ slot }) => slot);
  const checks = [...scenario.checks, ...customChecks(today, scenario, passed, bySlot, issues)].map((check) =>
    check.kind === 'auto'
      ? autoCheckStatus(today, check, failure ?? passed)
      : humanCheckStatus(
          today,
          ref,
          check,
          bySlot.get(check.slot) ?? [],
          issuesBySlot.get(check.slot) ?? [],
          closed.filter((issue) => isAbout(history, issue, { slot: check.slot, question: check.text })),
        ),
  );
  const humans = checks.filter(({ check }) => check.kind === 'human');
  const damage = damageOn(history, ref).find(
    ({ id, checkId }) =>
      !passed?.supersedes.includes(id) && mayBeAutomatic(checkId, history.resultOf(passed?.id ?? '')?.passed),
  );
  const is = (status: Status, cause?: Cause): ScenarioStatus => ({
    scenario,
    status,
    cause,
    checks,
    attempts,
    failure,
    passed,
    damage,
  });
  const some = (state: string, among = checks): boolean => among.some((check) => check.state === state);

  if (failure) return is('has-issues', 'failed');
  if (some('issue')) return is('has-issues');
  if (scenario.problem) return is('unverdicted', 'unplannable');
  if (scenario.steps.every(({ background }) => background)) return is('unverdicted', 'no-steps');
  if (!passed) return is('unverdicted', 'never-ended');
  if (damage) return is('unverdicted', 'damage');
  if (
    some(
      'unjudged',
      checks.filter(({ check }) => check.kind === 'auto'),
    )
  )
    return is('unverdicted', 'checks-not-run');
  if (humans.length > 0 && humans.every(({ decision }) => decision?.verdict.verdict === 'S'))
    return is('unverdicted', 'all-skipped');
  if (some('unjudged')) return is('unverdicted');
  if (!ranOn(history, passed, isThisCode)) return is('stale', 'other-code');
  if ((history.get('start', passed.part)?.order ?? 0) <= (today.prunedUpTo ?? Number.NEGATIVE_INFINITY))
    return is('stale', 'pruned');
  if (passed.stepsHash !== scenario.stepsHash) return is('stale', 'steps-edited');
  return is(some('stale') ? 'stale' : 'clean');
}

/** Whether a damaged row with this id may have been a failure of a step, a hook or one of these automatic checks. */
function mayBeAutomatic(checkId: string | undefined, automatic: string[] = []): boolean {
  return checkId === undefined || /^(step-\d+|hook)$/.test(checkId) || automatic.includes(checkId);
}

function unlistedNews(today: Today, homeless: Verdict[]): Gate['unlisted'] {
  const { history } = today;
  // A failure with no file at all is its run's.
  const failed = history
    .all('attempt')
    .filter(
      (attempt) =>
        attempt.unlisted &&
        attempt.scenario.file !== '' &&
        hasFailed(history, attempt) &&
        isOpenFailure(today, attempt),
    );
  const issues = homeless.flatMap(({ id, capture, notes }) => {
    const attempt = history.get('attempt', history.get('capture', capture)?.attempt);
    return attempt?.unlisted ? { id, attempt, notes } : [];
  });
  return [
    ...failed
      .sort(byRank)
      .map((attempt) => ({ id: attempt.id, attempt, notes: history.under(attempt.id, 'failure')[0]?.notes ?? null })),
    ...issues,
  ];
}

export function gateOf(today: Today): Gate {
  const { byScenario, closedByScenario, homeless } = openIssues(today);
  const inEveryView = today.scenarios.map((scenario) =>
    scenarioStatus(today, scenario, byScenario.get(scenario) ?? [], closedByScenario.get(scenario) ?? []),
  );
  return {
    scenarios: gatedViews(today, inEveryView),
    problems: runProblems(today),
    unlisted: unlistedNews(today, homeless),
  };
}
