// Which of a check's passed looks are current on this code. A look is retired once another is passed on later code.

import { type Capture, UNKNOWN_CODE, type Verdict } from '../core/records.js';
import { screenOf } from '../core/screen.js';
import { ensure, groupBy } from '../core/text.js';
import { isOlderApp } from './app-versions.js';
import { hasCodeOf } from './branches.js';
import type { History } from './history.js';
import type { Today } from './today.js';
import { type Decision, decisionOn, holds, isPass, rejectionsOf } from './verdicts.js';

/** A branch may be the only one to show that a look has arrived on it. */
const BRANCHES_KEPT = 4;

export interface Retirement {
  /** The latest capture that showed the look while it was right. */
  lastRight: Capture;
  /** The pass on the look that took its place. */
  replacedBy: Verdict;
}

/** Pictures that matched one another are one look, named after the first. */
function lookOf(history: History, capture: Capture): string | null {
  const line = new Set([capture]);
  for (const { matches } of line) {
    const matched = history.get('capture', history.get('verdict', matches?.verdict)?.capture);
    if (matched) line.add(matched);
  }
  return screenOf([...line].at(-1) ?? capture);
}

/** Each time that a passed look was shown: where a person passed it, or where that pass was reused. */
function sightingsIn(history: History, captures: Capture[]): Decision[] {
  return captures.flatMap((capture) => {
    const decision = capture.picture === null ? undefined : decisionOn(history, capture);
    return decision && isPass(decision.verdict) ? decision : [];
  });
}

const isJudged = ({ capture, source }: Decision): boolean => capture === source;
const isChange = (pass: Decision): boolean => isJudged(pass) && !pass.capture.matches;
const isSameCode = (a: Decision, b: Decision): boolean =>
  a.capture.code === b.capture.code && a.capture.code !== UNKNOWN_CODE;

/** The environment less the browser's build. Between two of these, a picture differs whether or not the app has changed. */
function machineOf({ capture }: Decision): string | undefined {
  return capture.facts?.environment?.split(', ').slice(1).join();
}

export class Looks {
  readonly #today: Today;
  readonly #captures: Capture[];
  readonly #retired = new Map<Capture, Retirement | undefined>();
  #sightings: Decision[] | undefined;

  /** `captures` are those of one slot, oldest first. */
  constructor(today: Today, captures: Capture[]) {
    this.#today = today;
    this.#captures = captures;
  }

  /** The sightings of the look that `source` shows, and those of the check's other looks. */
  #split(source: Capture): [own: Decision[], others: Decision[]] {
    const { history } = this.#today;
    if (!this.#sightings) {
      const rejections = rejectionsOf(history, this.#captures);
      this.#sightings = sightingsIn(history, this.#captures).filter((each) => holds(history, each, rejections));
    }
    const look = lookOf(history, source);
    const ofCheck = this.#sightings.filter(
      ({ capture }) =>
        capture.role === source.role && (capture.planned || source.planned || capture.question === source.question),
    );
    const byLook = groupBy(ofCheck, (each) => lookOf(history, each.source) === look);
    return [byLook.get(true) ?? [], byLook.get(false) ?? []];
  }

  /** Whether this code has the work that the capture had. A shallow clone cannot tell, and has to assume so. */
  #isHere({ capture }: Decision): boolean {
    const { history, isThisCode, ancestry } = this.#today;
    const part = history.partOf(capture);
    if (!part || isThisCode(capture.code)) return true;
    const code = history.all('code').find(({ id }) => isThisCode(id));
    if (code && isOlderApp(history, code.id, capture.code)) return false;
    const presence = ancestry.hasWork(part);
    return presence === 'unknown' ? Boolean(ancestry.isShallow) : presence !== 'absent';
  }

  /** By the app's version, then by git. Where neither tells, by which was known when the other was taken. */
  #isBefore({ capture: a }: Decision, { capture: b }: Decision): boolean {
    const { history, ancestry } = this.#today;
    if (isOlderApp(history, a.code, b.code) !== isOlderApp(history, b.code, a.code))
      return isOlderApp(history, a.code, b.code);
    const [first, second] = [history.partOf(a), history.partOf(b)];
    if (!first || !second) return a.rank < b.rank;
    return (a.rank < b.rank || ancestry.isWithout(first, second)) && !ancestry.isWithout(second, first);
  }

  /** Whether the app is back at a version that showed the look, and that `change` is not of. */
  #isRolledBack(own: Decision[], change: Decision): boolean {
    const { history, isThisCode } = this.#today;
    const versionOf = ({ capture }: Decision): string | null | undefined =>
      history.get('code', capture.code)?.appVersion;
    const now = history.all('code').find(({ id }) => isThisCode(id))?.appVersion;
    return Boolean(now) && now !== versionOf(change) && own.some((each) => isJudged(each) && versionOf(each) === now);
  }

  /** Whether `change` was passed on a machine that had shown the look, or another look for the same code. */
  #showsRealChange(own: Decision[], others: Decision[], change: Decision): boolean {
    const { history } = this.#today;
    const isSibling = (other: Decision): boolean =>
      lookOf(history, other.source) !== lookOf(history, change.source) && own.some((each) => isSameCode(each, other));
    const isSameMachine = (other: Decision): boolean => (machineOf(other) ?? machineOf(change)) === machineOf(change);
    return own.some(isSameMachine) || others.filter(isSameMachine).some(isSibling);
  }

  #retires(change: Decision, own: Decision[], others: Decision[]): boolean {
    const { history } = this.#today;
    const isBeside = (each: Decision): boolean =>
      isSameCode(each, change) && (isJudged(each) || machineOf(each) !== machineOf(change));
    const isPassedAgain = (each: Decision): boolean =>
      isJudged(each) && this.#isBefore(change, each) && hasCodeOf(this.#today, each.capture) !== false;
    if (change.verdict.both || own.some(isBeside) || own.findLast(isPassedAgain)) return false;
    if (!this.#showsRealChange(own, others, change) || this.#isRolledBack(own, change)) return false;
    // Its work may have come here in a way that git does not show. That the look itself was seen here shows it.
    const isNewer = own.filter(isJudged).every(({ capture }) => capture.rank < change.capture.rank);
    const isEcho = (other: Decision): boolean =>
      other.capture.rank > change.capture.rank && lookOf(history, other.source) === lookOf(history, change.source);
    return [change, ...(isNewer ? others.filter(isEcho) : [])].some(
      (seen) =>
        this.#isHere(seen) &&
        own.some((each) => hasCodeOf(this.#today, each.capture) !== false && this.#isBefore(each, seen)),
    );
  }

  /** Undefined for a look that is current. */
  retirementOf({ source, verdict }: Decision): Retirement | undefined {
    if (source.picture === null || !isPass(verdict)) return undefined;
    return ensure(this.#retired, source, () => {
      const [own, others] = this.#split(source);
      const change = others.filter(isChange).find((each) => this.#retires(each, own, others));
      if (!change) return undefined;
      const lastRight = own.findLast(({ capture }) => capture.rank < change.capture.rank)?.capture ?? source;
      return { lastRight, replacedBy: change.verdict };
    });
  }

  /** Whether only code that is not part of this has shown the look. */
  isOfAnotherBranch({ source }: Decision): boolean {
    return !this.#split(source)[0].some((each) => this.#isHere(each));
  }
}

/** The captures that say when each of the `judged` looks was right. `captures` are those of one slot, oldest first. */
export function evidenceOfLooks(history: History, captures: Capture[], judged: Capture[]): Capture[] {
  const looks = new Set(judged.map((capture) => lookOf(history, capture)));
  const byLook = groupBy(sightingsIn(history, captures), ({ source }) => lookOf(history, source));
  const kept = [...byLook].flatMap(([look, sightings]) => (looks.has(look) ? [sightings] : []));
  const changedOn = new Set(kept.flat().flatMap((each) => (isChange(each) ? each.capture.code : [])));
  const latestBy = (sightings: Decision[], keyOf: (each: Decision) => unknown): Decision[] =>
    [...groupBy(sightings.toReversed(), keyOf).values()].flatMap((same) => same.slice(0, 1));
  const branchOf = ({ capture }: Decision): unknown => history.partOf(capture)?.origin?.branch;
  return kept
    .flatMap((sightings) => [
      ...sightings.filter(isChange).slice(-BRANCHES_KEPT),
      ...latestBy(sightings.filter(isJudged), branchOf).slice(0, BRANCHES_KEPT),
      ...latestBy(sightings, branchOf).slice(0, BRANCHES_KEPT),
      ...latestBy(
        sightings.filter(({ capture }) => changedOn.has(capture.code)),
        (each) => `${each.capture.code} ${machineOf(each)} ${isJudged(each)}`,
      ),
    ])
    .map(({ capture }) => capture);
}
