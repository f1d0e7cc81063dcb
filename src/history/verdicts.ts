// Which verdicts stand, and what they make of a capture and its picture.

import { LIMITS } from '../core/limits.js';
import type { EarlierVerdict } from '../core/question.js';
import type { Attempt, Capture, PartStart, Verdict } from '../core/records.js';
import { sameScenario } from '../core/scenario.js';
import { screenOf } from '../core/screen.js';
import { kindOfVerdict, verdictLabel } from '../core/verdict.js';
import { rejectedChanges } from './causes.js';
import { byRank, type History } from './history.js';

/** The verdict that speaks for a capture. For a reuse, it was given on another capture, `source`. */
export interface Decision {
  capture: Capture;
  verdict: Verdict;
  source: Capture;
}

export function isPass(verdict: Verdict): boolean {
  return kindOfVerdict(verdict) === 'pass';
}

export function isReuse({ handling }: Capture): boolean {
  return handling === 'reused' || handling === 'blind';
}

/** For an `I` that was given on a change, the id of that decision. */
export function rejectedChangeOf({ verdict, restsOn }: Verdict): string | undefined {
  return verdict === 'I' ? restsOn?.[0] : undefined;
}

/** The latest of a check's issues, and beside it the latest for each rejected change. `issues` are oldest first. */
export function distinctIssues<T extends { verdict: Verdict }>(issues: T[]): T[] {
  return [...new Map(issues.map((issue) => [rejectedChangeOf(issue.verdict), issue])).values()];
}

/**
 * A pass that rests on decisions falls to an `I` on one of its screen's changes which it did not know of.
 * Once that `I` is on the capture too, the two are a disagreement like any other.
 */
function isBeaten(history: History, pass: Verdict): boolean {
  const capture = pass.restsOn && isPass(pass) && history.get('capture', pass.capture);
  if (!capture) return false;
  const given = history.under(capture.id, 'verdict').map(rejectedChangeOf);
  return rejectedChanges(history, capture).some(({ id }) => !knewOf(pass, id) && !given.includes(id));
}

export function stands(history: History, verdict: Verdict): boolean {
  const isReplaced = history.naming(verdict.id, 'verdict').some(({ replaces }) => replaces.includes(verdict.id));
  return !isReplaced && !isBeaten(history, verdict);
}

/** Oldest first. There are several only where their givers did not know of each other. */
export function standingOn(history: History, capture: Capture): Verdict[] {
  return history
    .under(capture.id, 'verdict')
    .filter((verdict) => stands(history, verdict))
    .sort(byRank);
}

/** The worst verdict that stands on the capture itself. A model's counts only if it is an `I`. */
export function verdictOn(history: History, capture: Capture): Verdict | undefined {
  const standing = standingOn(history, capture);
  const last = (kind: string): Verdict | undefined => standing.findLast((verdict) => kindOfVerdict(verdict) === kind);
  return last('issue') ?? last('skip') ?? last('pass');
}

/** What now stands on the capture whose pass this one matched. An amendment there shows here. */
export function matchOf(history: History, capture: Capture): Decision | undefined {
  const source = history.get('capture', history.get('verdict', capture.matches?.verdict)?.capture);
  const verdict = source && verdictOn(history, source);
  return verdict && { capture, verdict, source };
}

/** An earlier release shared a pass between scenarios with the very same steps. Such a reuse is all that its scenario has. */
function isShared(history: History, { capture, source }: Decision): boolean {
  const [here, there] = [history.attemptOf(capture), history.attemptOf(source)];
  return Boolean(here && there && !sameScenario(here.scenario, there.scenario));
}

/** A blind reuse decides nothing: the pass behind it speaks for its own capture alone. */
export function decisionOn(history: History, capture: Capture): Decision | undefined {
  const verdict = verdictOn(history, capture);
  if (verdict) return { capture, verdict, source: capture };
  const match = isReuse(capture) ? matchOf(history, capture) : undefined;
  return match && (capture.handling === 'reused' || isShared(history, match)) ? match : undefined;
}

/** Oldest first. An `I` gives way to the pass that closed it, whichever of their captures came first. */
export function decisionsOn(history: History, captures: Capture[]): Decision[] {
  const decisions = captures.flatMap((capture) => decisionOn(history, capture) ?? []);
  const closed = new Set(decisions.flatMap(({ verdict }) => verdict.closes));
  return decisions.filter(({ capture, verdict, source }) => capture !== source || !closed.has(verdict.id));
}

/** The latest decision on each picture that was put to a person, oldest first. `captures` are those of one question. */
export function judgedPictures(history: History, captures: Capture[]): Decision[] {
  const latest = new Map<string | null, Decision>();
  for (const capture of captures) {
    const decision = decisionOn(history, capture);
    if (!decision || (decision.source !== capture && !isShared(history, decision))) continue;
    latest.delete(screenOf(capture));
    latest.set(screenOf(capture), decision);
  }
  return [...latest.values()].slice(-LIMITS.picturesPerCheck);
}

/** Up to release 1.1.0, a second `I` on a capture took the place of the first. */
function isRepeated(history: History, { id }: Verdict): boolean {
  return history.naming(id, 'verdict').some(({ verdict, replaces }) => verdict === 'I' && replaces.includes(id));
}

/** Every `I` on these captures, open or closed, that no later `I` on the same capture has taken the place of. */
export function rejectionsOf(history: History, captures: Capture[]): Decision[] {
  return captures.flatMap((capture) =>
    history
      .under(capture.id, 'verdict')
      .filter((verdict) => verdict.verdict === 'I' && !isRepeated(history, verdict))
      .map((verdict) => ({ capture, verdict, source: capture })),
  );
}

/** Also those of the check's `closed` issues that were raised in another place, after the last verdict on their picture here. */
export function rejectionsFor(
  history: History,
  captures: Capture[],
  closed: Pick<Decision, 'verdict' | 'capture'>[],
): Decision[] {
  const isAnswered = ({ capture, verdict }: Pick<Decision, 'verdict' | 'capture'>): boolean =>
    captures.some(
      (own) =>
        own === capture ||
        (screenOf(own) === screenOf(capture) &&
          (verdictOn(history, own)?.rank ?? Number.NEGATIVE_INFINITY) > verdict.rank),
    );
  const elsewhere = closed
    .filter((issue) => !isAnswered(issue))
    .map(({ capture, verdict }) => ({ capture, verdict, source: capture }));
  return [...rejectionsOf(history, captures), ...elsewhere];
}

export function knewOf({ closes, closesHere, overrules }: Verdict, id: string): boolean {
  return closes.includes(id) || closesHere.includes(id) || overrules.includes(id);
}

/** Whether it is a pass, and no `I` that it did not know of was given on the same screen. */
export function holds(history: History, { verdict, source }: Decision, rejections: Decision[]): boolean {
  const rejects = ({ capture }: Decision): boolean =>
    (capture.picture !== null && (capture.picture === source.picture || screenOf(capture) === screenOf(source))) ||
    matchOf(history, capture)?.source === source;
  return isPass(verdict) && !rejections.some((issue) => !knewOf(verdict, issue.verdict.id) && rejects(issue));
}

/** With no `attempt`, of the whole part. */
export function whereOf(part: PartStart | undefined, attempt?: Attempt): string | null {
  const views = attempt?.scenario.viewName ? [attempt.scenario.viewName] : (part?.views ?? []);
  return (
    [part?.address, ...(views.length > 0 ? views : [part?.engine, part?.viewport])].filter(Boolean).join(', ') || null
  );
}

/** A verdict as it is shown beside a later question. */
export function asEarlier(history: History, verdict: Verdict): EarlierVerdict {
  const capture = history.get('capture', verdict.capture);
  const part = capture && history.partOf(capture);
  return {
    verdict: `${verdict.source}:${verdict.verdict}`,
    label: verdictLabel(verdict),
    notes: verdict.notes,
    date: verdict.at,
    gitSha: part?.gitSha ?? 'unknown',
    by: verdict.by,
    where: whereOf(part, capture && history.attemptOf(capture)),
  };
}
