// How attempts ended, and which failed ones still count.

import type { Attempt, Capture, Damage, PartStart } from '../core/records.js';
import { isOlderApp } from './app-versions.js';
import type { History } from './history.js';
import type { Today } from './today.js';

export function hasFailed(history: History, { id }: Attempt): boolean {
  return history.resultOf(id)?.result === 'failed' || history.under(id, 'failure').length > 0;
}

export function hasPassed(history: History, attempt: Attempt): boolean {
  return history.resultOf(attempt.id)?.result === 'passed' && !hasFailed(history, attempt);
}

/** An attempt is also bad news if its run failed outside the scenarios, as in an AfterAll hook. */
export function isBadNews(history: History, attempt: Attempt): boolean {
  return hasFailed(history, attempt) || Boolean(history.endOf(attempt.part)?.failure);
}

/** Whether the attempt says anything about a version of the code. One during which the code changed does not. */
export function ranOn(history: History, attempt: Attempt, isCode: (code: string) => boolean): boolean {
  return isCode(attempt.code) && history.resultOf(attempt.id)?.changedFiles === undefined;
}

/** Whether the capture is evidence for this code: the code stood still for the whole of its attempt. */
export function confirms(history: History, capture: Capture, isCode: Today['isThisCode']): boolean {
  const attempt = isCode(capture.code) ? history.attemptOf(capture) : undefined;
  return attempt !== undefined && ranOn(history, attempt, isCode);
}

export function byOrder(a: PartStart, b: PartStart): number {
  return a.order - b.order || (a.id < b.id ? -1 : 1);
}

/** The parts of a run that count: where a shard was run again, only its last try. */
export function partsOf(history: History, run: string): PartStart[] {
  const starts = history.under(run, 'start').sort(byOrder);
  return [...new Map(starts.map((start) => [start.shard ?? start.id, start])).values()];
}

/** The attempts that knew of this one, or are a later try of its shard, and that came to a result of their own. */
export function successorsOf(history: History, attempt: Attempt): Attempt[] {
  const part = history.get('start', attempt.part);
  const isLaterTry = (other: Attempt): boolean => {
    const start = history.get('start', other.part);
    return Boolean(
      part && start?.run === part.run && start.shard === part.shard && byOrder(part, start) < 0 && start !== part,
    );
  };
  const laterTries = part?.shard ? history.attemptsOf(attempt.scenario).filter(isLaterTry) : [];
  const failedOutside = Boolean(history.endOf(attempt.part)?.failure);
  const isConclusive = (later: Attempt): boolean =>
    (hasPassed(history, later) || hasFailed(history, later)) &&
    (!failedOutside || history.endOf(later.part)?.stopped === null);
  // Release 1.1.0 named the failures of every window size. Those before it did not record the size.
  const isSameView = (later: Attempt): boolean => later.scenario.view === attempt.scenario.view || !part?.viewport;
  return [...history.naming(attempt.id, 'attempt').filter(isSameView), ...laterTries].filter(isConclusive);
}

/** Bad news that nobody has dismissed, and that no attempt on the same code has superseded. It may be open on some branch. */
export function mayBeOpen(history: History, attempt: Attempt): boolean {
  return (
    isBadNews(history, attempt) &&
    history.naming(attempt.id, 'settled').length + history.naming(attempt.id, 'dismissal').length === 0 &&
    !successorsOf(history, attempt).some((later) => ranOn(history, later, (code) => code === attempt.code))
  );
}

/** The name under which a failure is settled for all code but its own. */
export function elsewhere(attempt: string): string {
  return `${attempt} elsewhere`;
}

/** A failure on this code is superseded only by an attempt on this code, and any other by one whose work this code has. */
export function isOpenFailure({ history, isThisCode, ancestry }: Omit<Today, 'scenarios'>, attempt: Attempt): boolean {
  if (!mayBeOpen(history, attempt)) return false;
  const successors = successorsOf(history, attempt);
  if (isThisCode(attempt.code)) return !successors.some((later) => ranOn(history, later, isThisCode));
  if (history.naming(elsewhere(attempt.id), 'settled').length > 0) return false;
  const isHere = ({ code, part }: Attempt): boolean => {
    const start = history.get('start', part);
    if (!start || isThisCode(code)) return true;
    return !isOlderApp(history, code, attempt.code) && ['sure', 'likely'].includes(ancestry.hasWork(start, true));
  };
  const start = history.get('start', attempt.part);
  return !successors.some(isHere) && (!start || ancestry.hasCommit(start) !== false);
}

/** The damage that may be about this scenario, less what was dismissed. */
export function damageOn(history: History, { file, title }: { file: string; title: string }): Damage[] {
  return history
    .all('damage')
    .filter((damage) => (damage.file ?? file) === file && (damage.title ?? title) === title)
    .filter(({ id }) => history.naming(id, 'dismissal').length === 0)
    .sort((a, b) => (a.place < b.place ? -1 : 1));
}
