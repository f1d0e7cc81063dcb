// Pairs each item of an outline with the one that it was.
import { bottom, type Point, right } from '../core/rect.js';
import { align, type Step } from './align.js';
import type { Item, View } from './views.js';

export type Pair = Required<Step<Item>>;

export interface Compared {
  now: View;
  was: View;
  steps: Step<Item>[];
  windowHeight: number;
}

/** Less than this is how a position was rounded. */
const SLACK = 0.3;

const sort = ({ kind, role, echoOf }: Item): string => `${kind}\0${role}\0${echoOf === undefined}`;
const width = ({ kind, box }: Item): number => (kind === 'box' ? Math.round(box.width) : 0);
const KEYS = [
  (item: Item): string => `${sort(item)}\0${item.label}\0${width(item)}\0${item.label ? '' : item.style}`,
  (item: Item): string => `${sort(item)}\0${item.style}\0${item.label}`,
  (item: Item): string => `${sort(item)}\0${item.style}\0${width(item)}`,
  (item: Item): string => `${sort(item)}\0${item.label}`,
  (item: Item): string => `${sort(item)}\0${item.style}`,
];

export function pairItems(now: Item[], was: Item[]): Step<Item>[] {
  // Two texts that differ in their words and their style stand for each other only in the very same place.
  const inPlace = (item: Item): string => `${sort(item)}\0${Math.round(item.box.x)}`;
  return align(now, was, [...KEYS, inPlace]);
}

export function isPair(step: Step<Item>): step is Pair {
  return Boolean(step.now && step.was);
}

/** No other view shows it better. */
export function isOwn({ now, was }: Step<Item>): boolean {
  return (now ?? was)?.echoOf === undefined;
}

export function isNear(a: number, b: number): boolean {
  return Math.abs(a - b) < SLACK;
}

export function isSameShift(a: Point, b: Point): boolean {
  return isNear(a.x, b.x) && isNear(a.y, b.y);
}

/** How far its top left corner has moved. */
export function shiftOf({ now, was }: Pair): Point {
  return { x: now.box.x - was.box.x, y: now.box.y - was.box.y };
}

/** The same for its bottom right corner. */
export function endShiftOf({ now, was }: Pair): Point {
  return { x: right(now.box) - right(was.box), y: bottom(now.box) - bottom(was.box) };
}

export function growthOf({ now, was }: Pair): Point {
  return { x: now.box.width - was.box.width, y: now.box.height - was.box.height };
}

export function isResized(pair: Pair): boolean {
  return !isSameShift(shiftOf(pair), endShiftOf(pair));
}
