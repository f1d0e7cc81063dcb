// Who has accepted which release, and whether that holds for what today's code shows.
import { sha256 } from '../core/ids.js';
import type { AnswerReceipt, PartStart } from '../core/records.js';
import { scenarioKey } from '../core/scenario.js';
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

/** In the order of their releases' runs. A page's later answer takes the place of its earlier ones, whichever came first. */
export function acceptancesIn(history: History): Acceptance[] {
  const standing = [...groupBy(history.all('answer'), ({ sheet }) => sheet).values()].flatMap((all) => {
    const serial = Math.max(...all.map((each) => each.serial));
    const copies = all.filter((each) => each.serial === serial).sort(byRank);
    return copies.some(({ id }) => history.naming(id, 'dismissal').length > 0) ? [] : copies.slice(0, 1);
  });
  const orderOf = (each: AnswerReceipt): number => partOf(history, each)?.order ?? 0;
  return standing
    .filter((each): each is Acceptance => each.accepts !== undefined)
    .sort((a, b) => orderOf(a) - orderOf(b) || byRank(a, b));
}

/** One list for the scenario, and one for each of its screens. Any digest of a list stands for it. */
export function digestsOf(history: History, { scenario, checks }: ScenarioStatus): string[][] {
  const digest = (...parts: (string | null)[]): string => sha256([scenarioKey(scenario.ref), ...parts].join(), 10);
  const screens = checks.map(({ check, decision }) =>
    (decision ? screensOf(history, decision.capture) : []).map((screen) => digest(check.slot, screen)),
  );
  return [[digest()], ...screens.filter((digests) => digests.length > 0)];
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
