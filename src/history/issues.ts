// Which issues are open, and on which of today's checks.

import { bareId } from '../core/check-id.js';
import type { Capture, Verdict } from '../core/records.js';
import type { Scenario, ScenarioRef } from '../core/scenario.js';
import { ensure, groupBy } from '../core/text.js';
import { confirms } from './failures.js';
import { CheckFollower } from './follow-check.js';
import { byRank, type History } from './history.js';
import type { Today } from './today.js';
import { isPass, isRepeated, rejectionsOf, stands } from './verdicts.js';

export interface Issue {
  verdict: Verdict;
  capture: Capture;
  /** The slot that its check has today. */
  slot: string;
  /** It may belong to another check instead, so a pass here closes it only here. */
  shared: boolean;
}

export interface OpenIssues {
  /** Oldest first. */
  byScenario: Map<Scenario, Issue[]>;
  /** Those that are closed or dismissed. Their pictures are still rejected. */
  closedByScenario: Map<Scenario, Issue[]>;
  /** Those whose check is gone from the features. */
  homeless: Verdict[];
}

/** Where a pass counts. */
function closingCaptures(today: Today, { id }: Verdict, raisedOn: Capture, link: 'closes' | 'closesHere'): Capture[] {
  const { history, isThisCode } = today;
  // A pass on other code does not mend the very code that the issue was raised on.
  const isOnRightCode = (capture: Capture): boolean =>
    !isThisCode(raisedOn.code) || confirms(history, capture, isThisCode);
  // Another question under a custom step's id is the same check reworded only if the step turned out to ask no other.
  const isSameCheck = (capture: Capture): boolean =>
    raisedOn.planned ||
    capture.planned ||
    capture.question === raisedOn.question ||
    (history.resultOf(capture.attempt) !== undefined && sameIdCaptures(history, capture).length === 0);
  return history
    .naming(id, 'verdict')
    .filter((pass) => pass[link].includes(id) && isPass(pass) && stands(history, pass))
    .flatMap((pass) => history.get('capture', pass.capture) ?? [])
    .filter((capture) => isOnRightCode(capture) && isSameCheck(capture));
}

/** Each `I` that no pass has closed and nobody has dismissed, wherever its check may be. Oldest first. */
export function unclosedIssues(today: Today): Pick<Issue, 'verdict' | 'capture'>[] {
  const { history } = today;
  return history
    .all('verdict')
    .filter((verdict) => verdict.verdict === 'I' && !isRepeated(history, verdict))
    .sort(byRank)
    .flatMap((verdict) => {
      const capture = history.get('capture', verdict.capture);
      const isOpen =
        capture &&
        history.naming(verdict.id, 'dismissal').length === 0 &&
        closingCaptures(today, verdict, capture, 'closes').length === 0;
      return isOpen ? { verdict, capture } : [];
    });
}

/** For each issue, the latest capture that was asked with it. A check that is changed twice is found through that one. */
export function lastSightings(history: History): Map<string, Capture> {
  const asked = history.all('capture').filter(({ issues }) => issues.length > 0);
  return new Map(asked.sort(byRank).flatMap((capture) => capture.issues.map((id) => [id, capture] as const)));
}

export function openIssues(today: Today): OpenIssues {
  const { history } = today;
  const open: OpenIssues = { byScenario: new Map(), closedByScenario: new Map(), homeless: [] };
  const raised = rejectionsOf(history, [...history.all('capture')]).sort((a, b) => byRank(a.verdict, b.verdict));
  if (raised.length === 0) return open;
  const unclosed = new Set(unclosedIssues(today).map(({ verdict }) => verdict));
  const follower = new CheckFollower(history, today.scenarios);
  const seen = lastSightings(history);
  for (const { verdict, capture } of raised) {
    const isUnclosed = unclosed.has(verdict);
    const guess = !isUnclosed ? 'never' : history.naming(verdict.id, 'start').length > 0 ? 'nearby' : 'anywhere';
    const [first, last] = [follower.follow(capture, guess), seen.get(verdict.id)];
    const second = last && first.homes.length <= 1 && first.distance > 0 ? follower.follow(last, guess) : first;
    const { homes } = second.distance < first.distance ? second : first;
    const shared = homes.length > 1 || first.guessed || first.homes.length === 0;
    const passed = groupBy(
      closingCaptures(today, verdict, capture, 'closesHere').flatMap((pass) => follower.follow(pass, 'never').homes),
      ({ scenario }) => scenario,
    );
    if (isUnclosed && homes.length === 0) open.homeless.push(verdict);
    for (const { scenario, slot } of homes) {
      const isOpen = isUnclosed && !passed.get(scenario)?.some((home) => home.slot === slot);
      ensure(isOpen ? open.byScenario : open.closedByScenario, scenario, () => []).push({
        verdict,
        capture,
        slot,
        shared,
      });
    }
  }
  return open;
}

/** The other captures with which a custom step used the same id in one attempt, as for each card of a list. */
export function sameIdCaptures(history: History, capture: Capture): Capture[] {
  const id = bareId(capture.slot);
  return history.under(capture.attempt, 'capture').filter((other) => other !== capture && bareId(other.slot) === id);
}

/** Whether an issue of this scenario is about this check. Where one id served several things, their questions tell them apart. */
export function isAbout(history: History, issue: Issue, check: { slot: string; question: string }): boolean {
  const { capture } = issue;
  const others = capture.planned ? [] : sameIdCaptures(history, capture);
  if (capture.planned || others.some(({ question }) => question === capture.question)) return issue.slot === check.slot;
  const isSameQuestion = bareId(issue.slot) === bareId(check.slot) && capture.question === check.question;
  return isSameQuestion || (others.length === 0 && issue.slot === check.slot);
}

/** The open issues of a scenario that no feature file has, such as one that a script made up. */
export function issuesInPlace(today: Today, ref: ScenarioRef): Issue[] {
  const captures = new Set(today.history.capturesOf(ref));
  return unclosedIssues(today).flatMap((issue) =>
    captures.has(issue.capture) ? { ...issue, slot: issue.capture.slot, shared: false } : [],
  );
}
