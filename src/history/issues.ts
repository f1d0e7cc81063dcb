// Which issues are open, and on which of today's checks.
import { bareId } from '../core/check-id.js';
import type { Capture, Verdict } from '../core/records.js';
import type { Scenario, ScenarioRef } from '../core/scenario.js';
import { ensure } from '../core/text.js';
import { CheckFollower, type Home } from './follow-check.js';
import { byRank, type History } from './history.js';
import type { Today } from './today.js';
import { isPass, isRepeated, stands } from './verdicts.js';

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
  /** Those whose check is gone from the features. */
  homeless: Verdict[];
}

/** Where a pass counts. One on other code does not mend the very code that the issue was raised on. */
function closingCaptures(today: Today, { id }: Verdict, raisedOn: Capture, link: 'closes' | 'closesHere'): Capture[] {
  const { history, isThisCode } = today;
  return history
    .naming(id, 'verdict')
    .filter((pass) => pass[link].includes(id) && isPass(pass) && stands(history, pass))
    .flatMap((pass) => history.get('capture', pass.capture) ?? [])
    .filter(({ code }) => isThisCode(code) || !isThisCode(raisedOn.code));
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

function sameHome(a: Home, b: Home): boolean {
  return a.scenario === b.scenario && a.slot === b.slot;
}

export function openIssues(today: Today): OpenIssues {
  const { history } = today;
  const open: OpenIssues = { byScenario: new Map(), homeless: [] };
  const unclosed = unclosedIssues(today);
  if (unclosed.length === 0) return open;
  const follower = new CheckFollower(history, today.scenarios);
  const seen = lastSightings(history);
  for (const { verdict, capture } of unclosed) {
    const guess = history.naming(verdict.id, 'start').length === 0;
    const [first, last] = [follower.follow(capture, guess), seen.get(verdict.id)];
    const second = last && first.homes.length <= 1 && first.distance > 0 ? follower.follow(last, guess) : first;
    const { homes } = second.distance < first.distance ? second : first;
    const passed = closingCaptures(today, verdict, capture, 'closesHere').flatMap(
      (pass) => follower.follow(pass, true).homes,
    );
    if (homes.length === 0) open.homeless.push(verdict);
    for (const home of homes.filter((candidate) => !passed.some((other) => sameHome(other, candidate)))) {
      ensure(open.byScenario, home.scenario, () => []).push({
        verdict,
        capture,
        slot: home.slot,
        shared: homes.length > 1,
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
  if (others.length === 0 || others.some(({ question }) => question === capture.question))
    return issue.slot === check.slot;
  return bareId(issue.slot) === bareId(check.slot) && capture.question === check.question;
}

/** The open issues of a scenario that no feature file has, such as one that a script made up. */
export function issuesInPlace(today: Today, ref: ScenarioRef): Issue[] {
  const captures = new Set(today.history.capturesOf(ref));
  return unclosedIssues(today).flatMap((issue) =>
    captures.has(issue.capture) ? { ...issue, slot: issue.capture.slot, shared: false } : [],
  );
}
