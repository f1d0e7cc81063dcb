// What the rules are given besides the records: today's scenarios and today's code.
import type { PartStart } from '../core/records.js';
import type { Scenario } from '../core/scenario.js';
import type { History } from './history.js';

/** `likely` is for uncommitted work whose files have been edited again. */
export type Presence = 'sure' | 'likely' | 'absent' | 'unknown';

/** How today's code is related to the code that a part of a run had. */
export interface Ancestry {
  /** The clone lacks the older commits. */
  readonly isShallow?: boolean;
  /** For bad news: whether today's code has its commit, or most of that commit's work. Null where git cannot tell. */
  hasCommit(part: PartStart): boolean | null;
  /** For good news: whether today's code has all of its work. A quick answer may be `likely` where more can be known. */
  hasWork(part: PartStart, quick?: boolean): Presence;
  /** Whether today's code has the commit of `raised`, and that of `other` does not. */
  isWithout(other: PartStart, raised: PartStart): boolean;
  /** For each file that differs between the two, the share of those edits that today's code has changed back. */
  changedBack(raised: PartStart, fixed: PartStart): Map<string, number>;
}

export interface Today {
  history: History;
  /** Every scenario of the project, once for each view that it is wanted in or may have been walked in. */
  scenarios: Scenario[];
  /** Whether a recorded code id stands for the content that is here now. */
  isThisCode(code: string): boolean;
  ancestry: Ancestry;
  /** Runs of this code have been pruned, so those up to this order make nothing clean. */
  prunedUpTo?: number;
}

/** For code that comes after all that was recorded. */
export const ONE_LINE: Ancestry = {
  hasCommit: () => true,
  hasWork: () => 'sure',
  isWithout: () => false,
  changedBack: () => new Map(),
};
