// Where one human check stands today.

import { bareId } from '../core/check-id.js';
import type { Capture, Damage, Verdict } from '../core/records.js';
import type { PlannedCheck, ScenarioRef } from '../core/scenario.js';
import { screenOf } from '../core/screen.js';
import { isOnAnotherBranch, showSameScreen } from './branches.js';
import { confirms, damageOn } from './failures.js';
import { byRank, type History } from './history.js';
import type { Issue } from './issues.js';
import { Looks } from './looks.js';
import type { Today } from './today.js';
import {
  type Decision,
  decisionsOn,
  holds,
  isPass,
  isReuse,
  judgedPictures,
  knewOf,
  matchOf,
  rejectionsFor,
  rejectionsOf,
  standingOn,
  verdictOn,
} from './verdicts.js';

export type CheckState = 'passed' | 'skipped' | 'stale' | 'unjudged' | 'issue' | 'failed';

export interface Check extends PlannedCheck {
  /** A custom step asks it, so its question is not part of its hash. */
  custom?: boolean;
}

export interface CheckStatus {
  check: Check;
  state: CheckState;
  /** Why it is not passed. */
  cause?:
    | 'issue'
    | 'never-judged'
    | 'edited'
    | 'waiting'
    | 'model'
    | 'rejected'
    | 'retired'
    | 'damage'
    | 'other-code'
    | 'unjudged-screen';
  decision?: Decision;
  /** Oldest first. */
  issues: Issue[];
  /** Passes of the screen or code of an open issue, where neither giver knew of the other. */
  disagreeing: Verdict[];
  /** The captures that a reviewer has yet to judge, oldest first. */
  waiting: Capture[];
  damage?: Damage;
  /** Every capture of the check that the history holds, oldest first. */
  captures: Capture[];
}

/** A pass belongs to one scenario, example row, path of steps and question. */
export function capturesOfQuestion(history: History, ref: ScenarioRef, check: Check, captures: Capture[]): Capture[] {
  return captures.filter(
    (capture) =>
      capture.pathHash === check.pathHash &&
      (!check.custom || capture.question === check.text) &&
      (history.attemptOf(capture)?.scenario.rule ?? ref.rule) === ref.rule,
  );
}

/** No person has judged or dismissed it, and no later capture has taken its place. */
export function isUnjudged(history: History, capture: Capture): boolean {
  const { id } = capture;
  const isGone = (['capture', 'settled', 'dismissal'] as const).some((type) => history.naming(id, type).length > 0);
  return !isReuse(capture) && !isGone && !verdictOn(history, capture);
}

/** The captures of this code that show something which nobody has judged. `captures` are those of one slot. */
export function unjudgedScreens(today: Today, captures: Capture[], looks = new Looks(today, captures)): Capture[] {
  const { history, isThisCode } = today;
  const unjudged = captures.filter((capture) => isThisCode(capture.code) && isUnjudged(history, capture));
  const rejections = unjudged.length > 0 ? rejectionsOf(history, captures) : [];
  const covers = (decision: Decision | undefined): boolean =>
    decision !== undefined &&
    ((holds(history, decision, rejections) && !looks.retirementOf(decision)) ||
      (decision.verdict.verdict === 'S' && isThisCode(decision.source.code)));
  return unjudged.filter((capture) => {
    const alike = captures.filter((other) => sameQuestion(other, capture));
    const onPicture = judgedPictures(history, alike).find((judged) => screenOf(judged.capture) === screenOf(capture));
    return !covers(matchOf(history, capture)) && !covers(onPicture);
  });
}

export function sameQuestion(a: Capture, b: Capture): boolean {
  return a.pathHash === b.pathHash && a.role === b.role && (a.planned || b.planned || a.question === b.question);
}

/** The capture that came last by the clock. It decides only what is shown. */
export function newestOf(history: History, captures: Capture[]): Capture | undefined {
  const order = (capture: Capture): number => history.partOf(capture)?.order ?? 0;
  return captures.toSorted((a, b) => order(a) - order(b) || byRank(a, b)).at(-1);
}

export function damageOver(history: History, ref: ScenarioRef, slot: string, verdict: Verdict): Damage | undefined {
  const id = bareId(slot);
  return damageOn(history, ref).find((damage) => (damage.checkId ?? id) === id && !knewOf(verdict, damage.id));
}

function whyUnjudged(history: History, all: Capture[], asked: Capture[], waiting: Capture[]): CheckStatus['cause'] {
  const newest = newestOf(
    history,
    asked.filter(({ handling }) => handling !== 'smoke'),
  );
  if (newest && standingOn(history, newest).some(({ source, verdict }) => source === 'claude' && verdict !== 'S'))
    return 'model';
  if (waiting.length > 0) return 'waiting';
  return all.some((capture) => verdictOn(history, capture)) ? 'edited' : 'never-judged';
}

/** Oldest first. A skip or an `I` on another branch says nothing about this one. */
export function decisionsHere(today: Today, captures: Capture[]): Decision[] {
  return decisionsOn(today.history, captures).filter(
    ({ verdict, capture }) => isPass(verdict) || !isOnAnotherBranch(today, capture),
  );
}

/** The passes that an `I` on the capture would go against. `captures` are those of its slot. */
export function passesAgainst(history: History, capture: Capture, captures: Capture[]): Verdict[] {
  const isAlike = (other: Capture): boolean =>
    other !== capture &&
    sameQuestion(other, capture) &&
    (other.code === capture.code || showSameScreen(history, other, capture));
  return [capture, ...captures.filter(isAlike)].flatMap((other) => standingOn(history, other).filter(isPass));
}

function disagreeingWith(history: History, { verdict, capture }: Issue, captures: Capture[]): Verdict[] {
  // A verdict of an earlier release, whose rank is below zero, names nothing that it knew of.
  const wasKnown = (pass: Verdict): boolean =>
    knewOf(verdict, pass.id) || capture.matches?.verdict === pass.id || Math.min(pass.rank, verdict.rank) < 0;
  return passesAgainst(history, capture, captures).filter(
    (pass) => pass.capture === capture.id || (!wasKnown(pass) && !knewOf(pass, verdict.id)),
  );
}

/** `captures` are those of the check's slot, `issues` the open ones on it, and `closed` the others. */
export function humanCheckStatus(
  today: Today,
  ref: ScenarioRef,
  check: Check,
  captures: Capture[],
  issues: Issue[],
  closed: Issue[],
): CheckStatus {
  const { history, isThisCode } = today;
  const asked = capturesOfQuestion(history, ref, check, captures);
  const looks = new Looks(today, captures);
  const screens = unjudgedScreens(today, captures, looks);
  const earnest = asked.filter(({ handling }) => handling !== 'smoke');
  const newest = newestOf(history, earnest);
  const newestHere = newestOf(
    history,
    newest && isOnAnotherBranch(today, newest) ? earnest.filter((capture) => !isOnAnotherBranch(today, capture)) : [],
  );
  const decisions = decisionsHere(today, asked);
  // An imported answer stays on the capture that it names, while runs may have gone on showing the very same.
  const isAnswered = (capture: Capture): boolean =>
    issues.length === 0 &&
    !screens.includes(capture) &&
    decisions.some(
      ({ verdict, source }) =>
        verdict.imported &&
        verdict.rank > capture.rank &&
        source.code === capture.code &&
        screenOf(source) === screenOf(capture),
    );
  const queued = [newestHere, newest]
    .filter((each) => each !== undefined)
    .filter((each) => isUnjudged(history, each) && !isAnswered(each));
  // A smoke run queues nothing by itself: the check has to be run in earnest, unless what it saw is in the way.
  const isInTheWay = (capture: Capture): boolean =>
    capture.handling !== 'smoke' ||
    ((decisions.length > 0 || check.custom === true) && !queued.some((other) => screenOf(other) === screenOf(capture)));
  const waiting = [...new Set([...screens.filter(isInTheWay), ...queued])].sort(byRank);
  const decision = decisions.findLast(({ capture }) => confirms(history, capture, isThisCode)) ?? decisions.at(-1);
  const status = (state: CheckState, cause?: CheckStatus['cause'], more: Partial<CheckStatus> = {}): CheckStatus => ({
    check,
    state,
    cause,
    decision,
    issues,
    disagreeing: [],
    waiting,
    captures,
    ...more,
  });

  const issue = issues.at(-1);
  if (issue) {
    const disagreeing = [...new Set(issues.flatMap((each) => disagreeingWith(history, each, captures)))];
    return status('issue', 'issue', { decision: { ...issue, source: issue.capture }, disagreeing });
  }
  if (!decision) return status('unjudged', whyUnjudged(history, captures, asked, waiting));
  const { capture, verdict, source } = decision;
  const isSkip = verdict.verdict === 'S';
  if (!isSkip && !holds(history, decision, rejectionsFor(history, captures, closed)))
    return status('unjudged', 'rejected', { decision: undefined });
  const damage = damageOver(history, ref, check.slot, verdict);
  if (damage) return status('unjudged', 'damage', { damage });
  // A reuse whose pass was taken back, like one that compared no picture, adds nothing to the verdict behind it.
  const evidence = isSkip || capture.handling === 'blind' ? source : capture;
  const standing = verdictOn(history, capture) ? decision : { ...decision, capture: evidence };
  if (!confirms(history, standing.capture, isThisCode)) return status('stale', 'other-code', { decision: standing });
  // A revert gives back the very code on which the look was passed.
  if (looks.retirementOf(decision)) return status('stale', 'retired', { decision: standing });
  if (screens.length > 0) return status('stale', 'unjudged-screen', { decision: standing });
  return status(isSkip ? 'skipped' : 'passed', undefined, { decision: standing });
}
