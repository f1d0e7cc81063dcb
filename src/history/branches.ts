// Whether an issue, and the pass that closes it, count on today's code: by ancestry, or by the pictures that it shows.

import type { Capture, Verdict } from '../core/records.js';
import { screenOf } from '../core/screen.js';
import { isOlderApp } from './app-versions.js';
import { confirms } from './failures.js';
import type { History } from './history.js';
import type { Presence, Today } from './today.js';

type FixPresence = Presence | 'reverted';

export interface Raised {
  verdict: Verdict;
  capture: Capture;
}

/** Null where git cannot tell. */
export function hasCodeOf({ history, isThisCode, ancestry }: Today, capture: Capture): boolean | null {
  const part = history.partOf(capture);
  return !part || isThisCode(capture.code) || ancestry.hasCommit(part);
}

export function isOnAnotherBranch(today: Today, capture: Capture): boolean {
  return hasCodeOf(today, capture) === false;
}

/** Its own, then that of the pass which it matches. */
export function screensOf(history: History, capture: Capture): (string | null)[] {
  const passed = history.get('capture', history.get('verdict', capture.matches?.verdict)?.capture);
  return capture.picture === null ? [] : [screenOf(capture), ...(passed?.picture ? [screenOf(passed)] : [])];
}

/** Directly, or through the passed picture that they match. */
export function showSameScreen(history: History, a: Capture, b: Capture): boolean {
  const screens = screensOf(history, a);
  return screensOf(history, b).some((screen) => screens.includes(screen));
}

function twinsOnThisCode({ history, isThisCode }: Today, capture: Capture): Capture[] {
  const ref = history.attemptOf(capture)?.scenario;
  return (ref ? history.capturesOf(ref) : []).filter(
    (other) => other.slot === capture.slot && isThisCode(other.code) && showSameScreen(history, other, capture),
  );
}

/** The captures of the check on this code that show something other than the screen on which its fix was passed. */
export function screensSinceFix({ history, isThisCode }: Today, fixed: Capture): Capture[] {
  const ref = history.attemptOf(fixed)?.scenario;
  return (ref ? history.capturesOf(ref) : []).filter(
    (other) =>
      other.slot === fixed.slot &&
      other.rank > fixed.rank &&
      isThisCode(other.code) &&
      !showSameScreen(history, other, fixed),
  );
}

/** Whether this code shows the rejected picture, or comes from code on which that picture brought the issue in. */
export function showsRejected(today: Today, { verdict, capture }: Raised): boolean {
  return (
    twinsOnThisCode(today, capture).length > 0 ||
    today.history
      .naming(verdict.id, 'capture')
      .some((other) => other.shows?.includes(verdict.id) && hasCodeOf(today, other) === true)
  );
}

/** Whether the passed picture tells mended code from faulty code. That of a dead link does not, nor one with other fonts. */
export function isVisibleFix(history: History, raisedOn: Capture, passed: Capture): boolean {
  const isAlike = raisedOn.facts?.environment === passed.facts?.environment;
  return isAlike && raisedOn.picture !== null && !passed.looksRejected && !showSameScreen(history, raisedOn, passed);
}

/**
 * The files in which today's code has changed back what was changed between an issue and its fix. Any of those edits may
 * have been the fix. One that shows is also guarded by its picture, so it takes more of them.
 */
export function filesChangedBack({ history, ancestry }: Today, raisedOn: Capture, fixed: Capture): string[] {
  const [raised, part] = [history.partOf(raisedOn), history.partOf(fixed)];
  const shares = raised && part ? [...ancestry.changedBack(raised, part)] : [];
  const back = shares.filter(([, share]) => share > 0);
  const isLittle = back.reduce((sum, [, share]) => sum + share, 0) < shares.length / 3;
  return isLittle && isVisibleFix(history, raisedOn, fixed) ? [] : back.map(([path]) => path);
}

/** Work that lacks the issue's own commit cannot have fixed it. */
function presenceOfFix(today: Today, raisedOn: Capture, fixed: Capture): FixPresence {
  const { history, isThisCode, ancestry } = today;
  const [raised, part] = [history.partOf(raisedOn), history.partOf(fixed)];
  if (!raised || !part || isThisCode(fixed.code)) return 'sure';
  if (isOlderApp(history, fixed.code, raisedOn.code)) return 'absent';
  const presence = ancestry.hasWork(part);
  if (presence === 'absent' || ancestry.isWithout(part, raised)) return 'absent';
  return filesChangedBack(today, raisedOn, fixed).length > 0 ? 'reverted' : presence;
}

/** Whether the pass on `passed`, which names the issue, closes it here. */
export function fixIn(today: Today, { verdict, capture: raisedOn }: Raised, passed: Capture): FixPresence {
  const { history, isThisCode } = today;
  // A pass on other code does not mend the very code that the issue was raised on.
  if (isThisCode(raisedOn.code)) {
    if (confirms(history, passed, isThisCode)) return 'sure';
    return presenceOfFix(today, raisedOn, passed) === 'reverted' ? 'reverted' : 'absent';
  }
  if (passed.code === raisedOn.code) return 'sure';
  if (!isVisibleFix(history, raisedOn, passed)) return presenceOfFix(today, raisedOn, passed);
  if (twinsOnThisCode(today, passed).some((twin) => confirms(history, twin, isThisCode))) return 'sure';
  const sightings = history
    .naming(verdict.id, 'capture')
    .filter((other) => other !== passed && other.matches && showSameScreen(history, other, passed));
  let best: FixPresence | undefined;
  for (const fixed of [passed, ...sightings]) {
    const presence = presenceOfFix(today, raisedOn, fixed);
    if (presence === 'sure') return presence;
    if (!best || presence === 'likely') best = presence;
  }
  return best ?? 'absent';
}
