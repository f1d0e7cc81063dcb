// Who has accepted which release, and whether that holds for what today's code shows.
import { personOf } from '../core/answer-file.js';
import { sha256 } from '../core/ids.js';
import type { AnswerReceipt, Capture, PartStart } from '../core/records.js';
import { type ScenarioRef, scenarioKey } from '../core/scenario.js';
import { groupBy } from '../core/text.js';
import { type Raised, screensOf } from './branches.js';
import { byRank, type History } from './history.js';
import { unclosedIssues } from './issues.js';
import type { ScenarioStatus } from './status.js';
import type { Today } from './today.js';

export type Acceptance = AnswerReceipt & Required<Pick<AnswerReceipt, 'accepts'>>;

export interface Accepted {
  /** Of this code. */
  own: Acceptance[];
  /** The latest release that was accepted on this branch, other than this code. */
  earlier: Acceptance | undefined;
  /** The scenarios that none of `own` has shown as they are now. */
  unseen: ScenarioStatus[];
  objections: Raised[];
  isAccepted: boolean;
}

function partOf(history: History, { run }: AnswerReceipt): PartStart | undefined {
  return history.under(run, 'start')[0];
}

/**
 * In the order of their releases' runs. Only a person's last word counts, whichever came in first: their later answer on
 * the same page takes the place of an acceptance, and so does their later objection to that code from any other.
 */
export function acceptancesIn(history: History): Acceptance[] {
  const standing = [...groupBy(history.all('answer'), ({ sheet }) => sheet).values()].flatMap((all) => {
    const serial = Math.max(...all.map((each) => each.serial));
    const copies = all.filter((each) => each.serial === serial).sort(byRank);
    return copies.some(({ id }) => history.naming(id, 'dismissal').length > 0) ? [] : copies.slice(0, 1);
  });
  const orderOf = (each: AnswerReceipt): number => partOf(history, each)?.order ?? 0;
  const isTakenBack = ({ accepts, by, at }: Acceptance): boolean =>
    standing.some(
      (other) => other.objectsTo?.includes(accepts.code) && other.at >= at && personOf(other.by) === personOf(by),
    );
  return standing
    .filter((each): each is Acceptance => each.accepts !== undefined)
    .filter((each) => !isTakenBack(each))
    .sort((a, b) => orderOf(a) - orderOf(b) || byRank(a, b));
}

function digestOf(ref: ScenarioRef, ...parts: (string | null)[]): string {
  return sha256([scenarioKey(ref), ...parts].join(), 10);
}

/** Whether the page of an acceptance showed this capture's screen. */
export function isCovered(history: History, covers: string[], ref: ScenarioRef, capture: Capture): boolean {
  return screensOf(history, capture).some((screen) => covers.includes(digestOf(ref, capture.slot, screen)));
}

/** One list for the scenario, and one for each of its screens. Any digest of a list stands for it. */
export function digestsOf(history: History, { scenario, checks }: ScenarioStatus): string[][] {
  const screens = checks.map(({ check, decision }) =>
    (decision ? screensOf(history, decision.capture) : []).map((screen) => digestOf(scenario.ref, check.slot, screen)),
  );
  return [[digestOf(scenario.ref)], ...screens.filter((digests) => digests.length > 0)];
}

export function earlierAcceptance({ history, isThisCode, ancestry }: Today): Acceptance | undefined {
  return acceptancesIn(history).findLast((each) => {
    const part = partOf(history, each);
    return !isThisCode(each.accepts.code) && (!part || ancestry.hasCommit(part) !== false);
  });
}

export function acceptanceOf(today: Today, scenarios: ScenarioStatus[]): Accepted {
  const { history, isThisCode } = today;
  const own = acceptancesIn(history).filter(({ accepts }) => isThisCode(accepts.code));
  const covered = new Set(own.flatMap(({ accepts }) => accepts.covers));
  const isSeen = (entry: ScenarioStatus): boolean =>
    digestsOf(history, entry).every((digests) => digests.some((digest) => covered.has(digest)));
  const unseen = own.length > 0 ? scenarios.filter((entry) => !isSeen(entry)) : [];
  const objections = own.length > 0 ? unclosedIssues(today).filter(({ verdict }) => verdict.imported) : [];
  return {
    own,
    earlier: earlierAcceptance(today),
    unseen,
    objections,
    isAccepted: own.length > 0 && unseen.length === 0 && objections.length === 0,
  };
}
