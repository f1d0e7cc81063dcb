// The changes of one screen, in the order in which they are shown.
import type { Patch } from '../../core/question.js';
import { changeOf } from '../../core/queue.js';
import type { ReviewCause, ReviewItem } from '../wire.js';

export interface ListedChange {
  text: string;
  patches: Patch[];
  /** How many other screens have it. */
  others: number;
  /** It is not asked about. */
  isAccepted: boolean;
  /** The decision that accepted it or gave it an issue. */
  decided: ReviewCause['decided'];
}

/** Its own come first, and accepted ones last. `first` are the keys of those that it was opened for. */
export function changesOf(item: ReviewItem, all: ReviewItem[], first: string[] = []): ListedChange[] {
  const elsewhere = all
    .filter(({ id, waiting, runId }) => id !== item.id && (waiting || runId === item.runId))
    .map(({ causes }) => new Set(causes.map(changeOf)));
  const listed = item.changes.map((text, at) => {
    const causes = item.causes.filter(({ change }) => change === at);
    const shared = causes.filter(({ kind }) => kind !== 'harm');
    const others =
      shared.length > 0 ? elsewhere.filter((keys) => shared.every((cause) => keys.has(changeOf(cause)))).length : 0;
    const isAccepted = item.accepted.includes(at);
    const decisions = causes.map(({ decided }) => decided);
    const decided = (isAccepted ? decisions[0] : decisions.find((each) => each?.verdict === 'I')) ?? null;
    const turn = causes.some(({ key }) => first.includes(key)) ? 0 : isAccepted ? 3 : others === 0 ? 1 : 2;
    return { text, patches: item.patches.filter(({ change }) => change === at), others, isAccepted, decided, turn };
  });
  return listed.sort((a, b) => a.turn - b.turn);
}
