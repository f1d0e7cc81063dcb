// What there is to decide on: lone checks, and groups of waiting screens with the same changes.
import { plural } from '../../core/text.js';
import type { Draft, ReviewItem } from '../wire.js';

export type Filter = 'all' | 'waiting' | 'changed' | 'issues';

export interface Entry {
  /** The id of a lone check, or the set of changes of a group. */
  key: string;
  items: [ReviewItem, ...ReviewItem[]];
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

export function isGroup({ key, items }: Entry): boolean {
  return key !== items[0].id;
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
  const [first = entry.items[0], ...rest] = entry.items.filter((item) => !isApart(draftOf(lone(item), drafts)));
  return rest.length > 0 ? { key: entry.key, items: [first, ...rest] } : lone(first);
}

/** Lone checks come before groups. */
export function entriesOf(items: ReviewItem[], { filter, search }: Selection, drafts: Record<string, Draft>): Entry[] {
  const listed = matching(items, search).filter(FILTERS[filter]);
  const setOf = (item: ReviewItem): string | null =>
    item.live || isApart(draftOf(lone(item), drafts)) ? null : item.changeSet;
  const groups = new Map<string | null, Entry>();
  for (const item of listed) {
    const key = setOf(item);
    if (key && !groups.get(key)?.items.push(item)) groups.set(key, { key, items: [item] });
  }
  const isShared = (item: ReviewItem): boolean => (groups.get(setOf(item))?.items.length ?? 0) > 1;
  return [
    ...listed.filter((item) => !isShared(item)).map(lone),
    ...[...groups.values()].filter(({ items: members }) => members.length > 1),
  ];
}

/** The waiting entries in the order that they will come after the one with this key. */
export function upcoming(entries: Entry[], after: string | undefined): Entry[] {
  const at = entries.findIndex(({ key }) => key === after) + 1;
  const waiting = [...entries.slice(at), ...entries.slice(0, at)].filter(
    ({ key, items }) => key !== after && items[0].waiting,
  );
  const turn = (entry: Entry): number => (entry.items[0].live ? 0 : isGroup(entry) ? 2 : 1);
  return waiting.sort((a, b) => turn(a) - turn(b));
}

export function nameOf(entry: Entry): string {
  return isGroup(entry) ? plural(entry.items.length, 'screen') : entry.items[0].checkId;
}

/** A change with no word on how many things it touched, which differs from screen to screen. */
export function gistOf(change: string): string {
  return /^(?:\d+ [a-z ]+|[a-z ]+(?: ".*")?|".*"): (.* (?:became|px) .*)$/.exec(change)?.[1] ?? change;
}
