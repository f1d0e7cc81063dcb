// What there is to decide on: lone checks, and groups of screens with the changes that they share.
import { decisionQueue } from '../../core/queue.js';
import { plural } from '../../core/text.js';
import type { Draft, ReviewItem } from '../wire.js';

export type Filter = 'all' | 'waiting' | 'changed' | 'issues';

export interface Entry {
  /** The id of a lone check, or the key of a group's first change. */
  key: string;
  items: [ReviewItem, ...ReviewItem[]];
  /** For a group, the keys of the changes that it decides. */
  keys?: string[];
}

export interface Selection {
  filter: Filter;
  search: string;
}

export const FILTERS: Record<Filter, (item: ReviewItem) => boolean> = {
  all: () => true,
  waiting: (item) => item.waiting,
  changed: (item) => item.regions.length + item.changes.length > 0,
  issues: (item) => item.openIssue,
};

export function lone(item: ReviewItem): Entry {
  return { key: item.id, items: [item] };
}

export function isGroup({ keys }: Entry): boolean {
  return keys !== undefined;
}

export function isWaiting(entry: Entry): boolean {
  return isGroup(entry) || entry.items[0].waiting;
}

/** Whether one of these changes is still to be decided on it. */
export function waitsFor({ toDecide }: ReviewItem, keys: string[] = []): boolean {
  return toDecide?.causes.some(({ key }) => keys.includes(key)) ?? false;
}

/** The group for some of its changes alone. */
export function partOf(entry: Entry, keys: string[]): Entry {
  const [first = entry.items[0], ...rest] = entry.items.filter((item) => waitsFor(item, keys));
  return { key: `${keys.toSorted()[0]} alone`, items: [first, ...rest], keys };
}

/** The entry that now stands for it. A group's changes may have joined others, or parted from them. */
export function entryLike(entries: Entry[], { key, keys, items: [{ toDecide }] }: Entry): Entry | undefined {
  const isLike = (other: Entry): boolean =>
    other.items[0].toDecide?.scope === toDecide?.scope && Boolean(other.keys?.some((each) => keys?.includes(each)));
  return entries.find((other) => (keys ? isLike(other) : other.key === key));
}

export function matching(items: ReviewItem[], search: string): ReviewItem[] {
  const words = search.toLowerCase().split(/\s+/);
  return items.filter(({ checkId, question, scenario, role, place, files, changes }) => {
    const text = [checkId, question, scenario, role, place, ...files.map(({ name }) => name), ...changes].join(' ');
    return words.every((word) => text.toLowerCase().includes(word));
  });
}

/** The same for every capture of one check. */
export function checkKeyOf({ group, checkId }: ReviewItem): string {
  return `${group} ${checkId}`;
}

/** A draft belongs to the check, whichever run captures it. Under the entry's own key is one that stays with it. */
export function draftOf(entry: Entry, drafts: Record<string, Draft>): Draft | undefined {
  return (isGroup(entry) ? undefined : drafts[checkKeyOf(entry.items[0])]) ?? drafts[entry.key];
}

export function hasNote(draft: Draft | undefined): boolean {
  return Boolean(draft?.text || draft?.pins?.length);
}

/** A screen on which a note was begun has something of its own to decide. */
export function isApart(draft: Draft | undefined): boolean {
  return draft?.isApart === true || hasNote(draft);
}

/** A group, less the screens that have been set apart since it was opened. */
export function remainsOf(entry: Entry, drafts: Record<string, Draft>): Entry {
  const left = entry.items.filter((item) => !isApart(draftOf(lone(item), drafts)));
  const [first = entry.items[0], ...rest] = left;
  if (!entry.keys || left.length === entry.items.length) return entry;
  const keys = entry.keys.filter((key) => left.some((item) => waitsFor(item, [key])));
  return rest.length > 0 || first.toDecide?.isRejected ? { ...entry, items: [first, ...rest], keys } : lone(first);
}

/** Lone checks come before groups. */
export function entriesOf(items: ReviewItem[], drafts: Record<string, Draft>): Entry[] {
  const queue = decisionQueue(
    items.flatMap((item) => {
      const isAlone = item.live || isApart(draftOf(lone(item), drafts));
      return item.toDecide ? { ...item.toDecide, isAlone: item.toDecide.isAlone || isAlone } : [];
    }),
  );
  const alone = new Set(queue.flatMap(({ screens, keys }) => (keys ? [] : screens)));
  const byId = new Map(items.map((item) => [item.id, item]));
  const entries = items.filter(({ id, waiting }) => !waiting || alone.has(id)).map(lone);
  for (const { screens, keys } of queue) {
    const [first, ...rest] = screens.flatMap((id) => byId.get(id) ?? []);
    const [key] = keys?.toSorted() ?? [];
    if (!first || !keys || !key) continue;
    const isTaken = entries.some((other) => other.key === key);
    entries.push({ key: isTaken ? `${key} ${first.toDecide?.scope}` : key, items: [first, ...rest], keys });
  }
  return entries;
}

export function isShownBy(filter: Filter, entry: Entry): boolean {
  return isGroup(entry) ? filter !== 'issues' : FILTERS[filter](entry.items[0]);
}

/** The waiting entries in the order that they will come after the one with this key. */
export function upcoming(entries: Entry[], after: string | undefined): Entry[] {
  const at = entries.findIndex(({ key }) => key === after) + 1;
  const waiting = [...entries.slice(at), ...entries.slice(0, at)].filter(
    (entry) => entry.key !== after && isWaiting(entry),
  );
  const turn = (entry: Entry): number => (entry.items[0].live ? 0 : isGroup(entry) ? 2 : 1);
  return waiting.sort((a, b) => turn(a) - turn(b));
}

export function nameOf(entry: Entry): string {
  return isGroup(entry) ? plural(entry.items.length, 'screen') : entry.items[0].checkId;
}
