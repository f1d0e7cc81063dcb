// Tells which causes of several screens a person would call one change, and where to cut a picture to show it.
import { CAUSE_KINDS, type Cause, type Patch } from './question.js';
import { JOINED_KINDS } from './queue.js';
import { type Rect, union } from './rect.js';
import { groupBy } from './text.js';

const LONGEST_MOVE_IN_ONE_CUTTING = 400;

/** Causes with the same words are one change. So are those that every screen tells in one line. The most important come first. */
export function sameChanges<T extends { item: { id: string }; cause: Cause }>(found: T[]): [T, ...T[]][] {
  const byWords = groupBy(found, ({ cause }) => (JOINED_KINDS.includes(cause.kind) ? cause.kind : `: ${cause.text}`));
  const byLine = groupBy(
    byWords.values(),
    (same) => `${[...new Set(same.map(({ item, cause }) => `${item.id} ${cause.kind} ${cause.change}`))]}`,
  );
  const rankOf = ([{ cause }]: [T, ...T[]]): number => CAUSE_KINDS.indexOf(cause.kind);
  return [...byLine.values()].map((all) => all.flat() as [T, ...T[]]).sort((a, b) => rankOf(a) - rankOf(b));
}

export function spanOf(patches: Pick<Patch, 'now' | 'was'>[], side: 'now' | 'was'): Rect {
  return patches.map((patch) => patch[side]).reduce(union);
}

/** `room` has the margins and the least size. Both sides get one size. A move shows only if both also have one origin. */
export function surroundings(
  patches: Pick<Patch, 'now' | 'was'>[],
  kind: Cause['kind'],
  room: Rect,
): { now: Rect; was: Rect } {
  const [now, was] = [spanOf(patches, 'now'), spanOf(patches, 'was')];
  const isMove = kind === 'move' || kind === 'nudge';
  const both = isMove && Math.hypot(now.x - was.x, now.y - was.y) <= LONGEST_MOVE_IN_ONE_CUTTING && union(now, was);
  const [a, b] = both ? [both, both] : [now, was];
  const inner = { width: Math.max(a.width, b.width), height: Math.max(a.height, b.height) };
  const width = Math.round(Math.max(room.width, inner.width + 2 * room.x));
  const height = Math.round(Math.max(room.height, inner.height + 2 * room.y));
  const around = ({ x, y }: Rect): Rect => ({
    x: Math.round(x - (width - inner.width) / 2),
    y: Math.round(y - (height - inner.height) / 2),
    width,
    height,
  });
  return { now: around(a), was: around(b) };
}
