// The changes of a screen or a group, in the order in which they are shown.
import type { Patch } from '../../core/question.js';
import type { ReviewItem } from '../wire.js';
import { gistOf } from './entries.js';

export interface ListedChange {
  text: string;
  patches: Patch[];
  /** How many other waiting screens have it. */
  others: number;
}

export interface SharedChange {
  text: string;
  /** One of each look, with a screen that has it. */
  patches: (Patch & { item: ReviewItem })[];
}

/** What few other screens have comes first. */
export function changesOf(item: ReviewItem, all: ReviewItem[]): ListedChange[] {
  const elsewhere = all
    .filter(({ id, waiting, runId }) => id !== item.id && (waiting || runId === item.runId))
    .map(({ changes }) => changes.map(gistOf));
  return item.changes
    .map((text, at) => ({
      text,
      patches: item.patches.filter(({ change }) => change === at),
      others: elsewhere.filter((gists) => gists.includes(gistOf(text))).length,
    }))
    .sort((a, b) => a.others - b.others);
}

export function sharedChanges(items: ReviewItem[]): SharedChange[] {
  const changes = new Map<string, SharedChange>();
  for (const item of items)
    for (const [at, text] of item.changes.entries()) {
      const gist = gistOf(text);
      const change = changes.get(gist) ?? { text, patches: [] };
      changes.set(gist, change);
      if (change.text !== text) change.text = gist;
      for (const patch of item.patches)
        if (patch.change === at && !change.patches.some(({ look }) => look === patch.look))
          change.patches.push({ ...patch, item });
    }
  return [...changes.values()];
}
