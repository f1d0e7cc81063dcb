// Finds the thing under a pin again in another capture of its check.
import { pairItems } from '../changes/pair-items.js';
import { type Item, itemsIn } from '../changes/views.js';
import type { Capture } from '../core/records.js';
import { areaOf, bottom, type Point, type Rect, right } from '../core/rect.js';
import type { Outline } from '../core/screen.js';
import { loadOutline } from '../ledger/outlines.js';

/** Pixels of distance that one pixel of a thing's side counts for, so that a word wins over the card around it. */
const SIZE_WEIGHT = 0.2;

function itemsOf(outline: Outline): Item[] {
  return [...new Set(outline.map(({ part = 0 }) => part))].flatMap((part) => itemsIn(outline, part, 0));
}

function remoteness({ x, y }: Point, box: Rect): number {
  const distance = Math.hypot(Math.max(box.x - x, 0, x - right(box)), Math.max(box.y - y, 0, y - bottom(box)));
  return distance + SIZE_WEIGHT * Math.sqrt(areaOf(box));
}

/** A point in a thing keeps its share of that thing's length, and one beside it keeps its distance. */
function along(at: number, [start, length]: [number, number], [newStart, newLength]: [number, number]): number {
  const inside = Math.min(Math.max(at - start, 0), length);
  return Math.max(0, Math.round(newStart + (inside * newLength) / (length || 1) + (at - start - inside)));
}

/** Null for a pin whose thing is gone, or where a capture has no outline to tell by. */
export function followPins(root: string, from: Capture | undefined, to: Capture, pins: Point[]): (Point | null)[] {
  if (pins.length === 0 || from?.picture === to.picture) return pins.map(({ x, y }) => ({ x, y }));
  const [was = [], now = []] = [from, to].map((capture) => itemsOf(loadOutline(root, capture?.facts?.outline) ?? []));
  const { pairs } = pairItems(now, was);
  return pins.map((pin) => {
    const [thing] = was.toSorted((a, b) => remoteness(pin, a.box) - remoteness(pin, b.box));
    const box = pairs.find((pair) => pair.was === thing)?.now.box;
    if (!thing || !box) return null;
    return {
      x: along(pin.x, [thing.box.x, thing.box.width], [box.x, box.width]),
      y: along(pin.y, [thing.box.y, thing.box.height], [box.y, box.height]),
    };
  });
}
