// Which issues are open, and on which of today's checks.

import { bareId } from '../core/check-id.js';
import type { Capture, Verdict } from '../core/records.js';
import type { Scenario, ScenarioRef } from '../core/scenario.js';
import { ensure, groupBy } from '../core/text.js';
import { isOlderApp } from './app-versions.js';
import {
  filesChangedBack,
  fixIn,
  isOnAnotherBranch,
  type Raised,
  screensSinceFix,
  showSameScreen,
  showsRejected,
} from './branches.js';
import { CheckFollower } from './follow-check.js';
import { byRank, type History } from './history.js';
import type { Today } from './today.js';
import { decisionOn, isPass, rejectionsOf, stands } from './verdicts.js';

export interface Issue extends Raised {
  /** The slot that its check has today. */
  slot: string;
  /** It may belong to another check instead, so a pass here closes it only here. */
  shared: boolean;
  /** It is not open here, but would be if this code showed its picture. */
  isDormant?: boolean;
}

export interface OpenIssues {
  /** Oldest first. */
  byScenario: Map<Scenario, Issue[]>;
  /** Those that are closed, dismissed or on another branch. Their pictures are still rejected. */
  closedByScenario: Map<Scenario, Issue[]>;
  /** Those whose check is gone from the features. */
  homeless: Verdict[];
}

/** The standing passes that name the issue, with their captures, whatever code they were given on. */
export function closingPasses(
  history: History,
  { verdict: { id }, capture: raisedOn }: Raised,
  link: 'closes' | 'closesHere',
): Raised[] {
  // Another question under a custom step's id is the same check reworded only if the step turned out to ask no other.
  const isSameCheck = (capture: Capture): boolean =>
    raisedOn.planned ||
    capture.planned ||
    capture.question === raisedOn.question ||
    (history.resultOf(capture.attempt) !== undefined && sameIdCaptures(history, capture).length === 0);
  return history
    .naming(id, 'verdict')
    .filter((pass) => pass[link].includes(id) && isPass(pass) && stands(history, pass))
    .flatMap((verdict) => {
      const capture = history.get('capture', verdict.capture);
      return capture && isSameCheck(capture) ? { verdict, capture } : [];
    });
}

/** A fix that is only likely to be here does not outweigh the rejected picture. */
function standingOf(today: Today, raised: Raised): 'open' | 'dormant' | 'closed' {
  const { history } = today;
  if (history.naming(raised.verdict.id, 'dismissal').length > 0) return 'closed';
  let isLikelyFixed = false;
  for (const { capture } of closingPasses(history, raised, 'closes')) {
    const fix = fixIn(today, raised, capture);
    if (fix === 'sure') return 'closed';
    isLikelyFixed ||= fix === 'likely';
  }
  const isAway = isLikelyFixed || isOnAnotherBranch(today, raised.capture);
  return isAway && !showsRejected(today, raised) ? 'dormant' : 'open';
}

/** The pass that closes the issue on this code, if one does. */
export function fixOf(today: Today, raised: Raised): Raised | undefined {
  const isHere = ({ capture }: Raised): boolean => ['sure', 'likely'].includes(fixIn(today, raised, capture));
  return standingOf(today, raised) === 'open' ? undefined : closingPasses(today.history, raised, 'closes').find(isHere);
}

/** The files in which this code has changed back the issue's latest fix. */
export function revertedFiles(today: Today, raised: Raised): string[] {
  const fix = closingPasses(today.history, raised, 'closes').at(-1)?.capture;
  return fix && fixIn(today, raised, fix) === 'reverted' ? filesChangedBack(today, raised.capture, fix) : [];
}

/** Like `fixOf`, unless this code has since shown the rejected screen again, or one that nobody has judged. */
export function lastingFixOf(today: Today, raised: Raised): Raised | undefined {
  const { history } = today;
  const fix = isOnAnotherBranch(today, raised.capture) ? undefined : fixOf(today, raised);
  const isInDoubt = (capture: Capture): boolean =>
    Boolean(capture.looksRejected) ||
    showSameScreen(history, capture, raised.capture) ||
    (capture.picture !== null && !decisionOn(history, capture));
  if (!fix || isOlderApp(history, fix.capture.code, raised.capture.code)) return undefined;
  return screensSinceFix(today, fix.capture).some(isInDoubt) ? undefined : fix;
}

/** Each `I`, whether open or not. Oldest first. */
export function allRaised(history: History): Raised[] {
  return rejectionsOf(history, [...history.all('capture')]).sort((a, b) => byRank(a.verdict, b.verdict));
}

/** Each `I` that counts on this code, wherever its check may be. Oldest first. */
export function unclosedIssues(today: Today): Raised[] {
  return allRaised(today.history).filter((raised) => standingOf(today, raised) === 'open');
}

/** Whether a run on this branch has found the issue's check deleted. */
export function hasEnded({ history, ancestry }: Today, id: string): boolean {
  return history.naming(id, 'start').some((part) => ancestry.hasCommit(part) === true);
}

/** For each issue, the latest capture that was asked with it. A check that is changed twice is found through that one. */
export function lastSightings(history: History): Map<string, Capture> {
  const asked = history.all('capture').filter(({ issues }) => issues.length > 0);
  return new Map(asked.sort(byRank).flatMap((capture) => capture.issues.map((id) => [id, capture] as const)));
}

export function openIssues(today: Today): OpenIssues {
  const { history } = today;
  const open: OpenIssues = { byScenario: new Map(), closedByScenario: new Map(), homeless: [] };
  const raised = allRaised(history);
  if (raised.length === 0) return open;
  const followers = new Map(
    [...groupBy(today.scenarios, ({ ref }) => ref.view)].map(([view, own]) => [view, new CheckFollower(history, own)]),
  );
  const seen = lastSightings(history);
  for (const { verdict, capture } of raised) {
    const follower = ensure(followers, history.attemptOf(capture)?.scenario.view, () => new CheckFollower(history, []));
    const standing = standingOf(today, { verdict, capture });
    const isUnclosed = standing === 'open';
    const guess = !isUnclosed ? 'never' : hasEnded(today, verdict.id) ? 'nearby' : 'anywhere';
    const [first, last] = [follower.follow(capture, guess), seen.get(verdict.id)];
    const second = last && first.homes.length <= 1 && first.distance > 0 ? follower.follow(last, guess) : first;
    const { homes } = second.distance < first.distance ? second : first;
    const shared = homes.length > 1 || first.guessed || first.homes.length === 0;
    const passed = groupBy(
      closingPasses(history, { verdict, capture }, 'closesHere')
        .filter((pass) => ['sure', 'likely'].includes(fixIn(today, { verdict, capture }, pass.capture)))
        .flatMap((pass) => follower.follow(pass.capture, 'never').homes),
      ({ scenario }) => scenario,
    );
    if (isUnclosed && homes.length === 0) open.homeless.push(verdict);
    for (const { scenario, slot } of homes) {
      const isPassed = passed.get(scenario)?.some((home) => home.slot === slot);
      ensure(isUnclosed && !isPassed ? open.byScenario : open.closedByScenario, scenario, () => []).push({
        verdict,
        capture,
        slot,
        shared,
        isDormant: standing === 'dormant' && !isPassed,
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
