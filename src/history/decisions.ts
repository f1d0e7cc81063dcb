// What the decisions on its changes make of a screen: what is left to ask, and the verdicts that are due.

import { bareId } from '../core/check-id.js';
import { clipMessage } from '../core/limits.js';
import type { WaitingScreen } from '../core/queue.js';
import { type Capture, type ChangeDecision, UNKNOWN_CODE, type Verdict } from '../core/records.js';
import { screenOf } from '../core/screen.js';
import { kindOfVerdict } from '../core/verdict.js';
import { causesOf, changeSetOf, decisionsOnCause, rejectedChanges, speaksOf } from './causes.js';
import { isUnjudged } from './check-status.js';
import { damageOn } from './failures.js';
import { byRank, type History } from './history.js';
import { isPass, rejectedChangeOf, standingOn, stands, verdictOn } from './verdicts.js';

/** A verdict before it has a capture. */
export type Given = Pick<Verdict, 'verdict' | 'source' | 'notes' | 'by' | 'via' | 'decision' | 'restsOn'> &
  Partial<Pick<Verdict, 'at' | 'replaces' | 'imported'>> & {
    both?: boolean;
    /** All that its giver can have known of, if that is less than the history has. */
    knew?: string[];
  };

export function isAcceptance({ verdict }: Pick<ChangeDecision, 'verdict'>): boolean {
  return verdict === 'P' || verdict === 'N';
}

/** Each screen that it was made on has since had its pass amended to an `I` or a skip. */
function hasLapsed(history: History, { screens }: ChangeDecision): boolean {
  const isAmendment = (verdict: Verdict): boolean =>
    !isPass(verdict) && verdict.replaces.length > 0 && stands(history, verdict);
  return screens.every((id) => history.under(id, 'verdict').some(isAmendment));
}

/** A line that cannot be read may have been its undoing. */
function knewOfDamage(history: History, { overrules }: ChangeDecision, capture: Capture): boolean {
  const [ref, id] = [history.attemptOf(capture)?.scenario, bareId(capture.slot)];
  return (
    !ref || damageOn(history, ref).every((damage) => (damage.checkId ?? id) !== id || overrules.includes(damage.id))
  );
}

/** By key, the decision that stands on each of the capture's changes: any `I`, or else the latest. */
export function decidedCauses(history: History, capture: Capture): Map<string, ChangeDecision> {
  const isSound = (decision: ChangeDecision): boolean =>
    !hasLapsed(history, decision) && knewOfDamage(history, decision, capture);
  return new Map(
    causesOf(capture).flatMap(({ key }) => {
      const all = decisionsOnCause(history, capture, key);
      const decision = all.find(({ verdict }) => verdict === 'I') ?? all.findLast(isSound);
      return decision ? [[key, decision] as const] : [];
    }),
  );
}

/** The lines of `why.changes` that tell only of accepted changes. */
export function acceptedLines(history: History, capture: Capture): number[] {
  const [causes, decided] = [capture.why?.causes ?? [], decidedCauses(history, capture)];
  const open = causes.filter(({ key }) => !isAcceptance(decided.get(key) ?? { verdict: 'S' }));
  return [...new Set(causes.map(({ change }) => change))].filter((line) => !open.some(({ change }) => change === line));
}

function decisionsFor(history: History, capture: Capture): ChangeDecision[] {
  return [...new Set(decidedCauses(history, capture).values())].sort(byRank);
}

/** A person is asked only about what is left, so their pass rests on the decisions that accepted the rest. */
export function restingOnAccepted(history: History, capture: Capture, given: Given): Given {
  const accepted = kindOfVerdict(given) === 'pass' ? decisionsFor(history, capture).filter(isAcceptance) : [];
  return accepted.length > 0 ? { ...given, restsOn: accepted.map(({ id }) => id) } : given;
}

/** It is given in the name of the last of them. Nobody was shown the capture's other verdicts, so it replaces none. */
function verdictFrom(decisions: ChangeDecision[]): Given[] {
  const notes = [...new Set(decisions.flatMap((decision) => decision.notes ?? []))];
  const worst = (['I', 'S', 'N'] as const).find((char) => decisions.some(({ verdict }) => verdict === char));
  return decisions.slice(-1).map(({ id, at, by, via, imported }) => ({
    verdict: worst ?? 'P',
    source: 'human',
    notes: clipMessage(notes.join('\n')) || null,
    at,
    by,
    via,
    imported,
    knew: decisions.find((decision) => decision.imported)?.overrules,
    both: decisions.every(({ both }) => both),
    decision: id,
    restsOn: decisions.map((decision) => decision.id),
    replaces: [],
  }));
}

/** It has issues, and each is an `I` on one of its changes. */
export function isRejected(history: History, capture: Capture): boolean {
  const standing = standingOn(history, capture).filter((verdict) => !isPass(verdict) || !verdict.restsOn);
  return standing.length > 0 && standing.every((verdict) => rejectedChangeOf(verdict) !== undefined);
}

function isPassedElsewhere(history: History, capture: Capture): boolean {
  const ref = history.attemptOf(capture)?.scenario;
  return (ref ? history.capturesOf(ref) : []).some((other) => {
    const isTwin = other.pathHash === capture.pathHash && other.slot === capture.slot;
    const verdict = isTwin && screenOf(other) === screenOf(capture) && verdictOn(history, other);
    return verdict && isPass(verdict);
  });
}

/** One `I` for each rejected change. With none, a pass or a skip once all of its changes are decided. */
export function dueVerdicts(history: History, capture: Capture): Given[] {
  const decided = changeSetOf(capture) ? decidedCauses(history, capture) : new Map();
  if (decided.size === 0) return [];
  // An imported decision may come after a newer capture has taken this one's place, or after the team has passed it.
  const isImported = [...decided.values()].some(({ imported }) => imported);
  const isOpen = isImported ? !verdictOn(history, capture) : isUnjudged(history, capture);
  const rejected = rejectedChanges(history, capture);
  if (rejected.length === 0)
    return isOpen && causesOf(capture).every(({ key }) => decided.has(key))
      ? verdictFrom(decisionsFor(history, capture))
      : [];
  const given = history.under(capture.id, 'verdict').map(rejectedChangeOf);
  const isDue = (isOpen || isRejected(history, capture)) && !isPassedElsewhere(history, capture);
  return rejected
    .filter(({ id, imported }) => (isDue || imported) && !given.includes(id))
    .flatMap((decision) => verdictFrom([decision]));
}

/** For a new capture that shows the very screen on which a change was given an `I`, on the same code. */
export function repeatedIssues(history: History, capture: Capture): Given[] {
  const decisions = capture.issues.flatMap((id) => {
    const issue = history.get('verdict', id);
    const raisedOn = history.get('capture', issue?.capture);
    const decision = issue && !history.isUndone(issue) && history.get('decision', rejectedChangeOf(issue));
    const isSame = raisedOn?.picture && screenOf(raisedOn) === screenOf(capture);
    return decision && isSame && speaksOf(history, decision, capture) ? decision : [];
  });
  return [...new Set(decisions)].flatMap((decision) => verdictFrom([decision]));
}

/** The capture as the queue takes it. `isAlone` adds the reasons that the capture itself does not show. */
export function waitingScreen(history: History, capture: Capture, isAlone: boolean): WaitingScreen {
  const decided = decidedCauses(history, capture);
  const isOfOneCode = capture.code !== UNKNOWN_CODE && capture.code === history.partOf(capture)?.code;
  return {
    id: capture.id,
    // A step back to a retired look is another question than a step forward.
    scope: `${isOfOneCode ? capture.code : capture.run}${capture.why?.retired ? ' back' : ''}`,
    causes: causesOf(capture).flatMap(({ key, kind }) => (decided.has(key) ? [] : { key, kind })),
    isAlone: isAlone || !changeSetOf(capture),
    isRejected: isRejected(history, capture),
  };
}

/** Whether a rejected screen has other changes to decide. Once its check, which has `captures`, is run on other code, it has none. */
export function hasChangesLeft(history: History, capture: Capture, captures: Capture[]): boolean {
  const isOutdated = captures.some(({ rank, code }) => rank > capture.rank && code !== capture.code);
  const { causes, isAlone } = waitingScreen(history, capture, false);
  return !isOutdated && !isAlone && causes.length > 0 && isRejected(history, capture);
}
