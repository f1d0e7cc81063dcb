// Harm that shows in a thing's box: it has no room any more, or something lies over it.
import { bottom, intersection, overlaps, type Rect, right, sharesRows } from '../../core/rect.js';
import { contrastOfSide, groundOf, looksSame, SIDES } from '../measure.js';
import { type Pair, reversed, shiftOf } from '../pair-items.js';
import { colourOf, isOpaque, lengthOf } from '../styles.js';
import { holds, type Item, isWrapped, type View } from '../views.js';
import { nameOf } from '../words.js';
import type { Surroundings } from './surroundings.js';

/** A longer text is a sentence, which may wrap. */
const LONGEST_LABEL = 50;

/** The first and last line of a wrapped text leave room for other things. */
function solidPartOf(item: Item): Rect {
  const line = isWrapped(item) ? 1.6 * lengthOf(item, 'font-size') : 0;
  return { ...item.box, y: item.box.y + line, height: Math.max(0, item.box.height - 2 * line) };
}

/** Lines that are set tightly touch each other. */
function collide(a: Item, b: Item): boolean {
  const { width, height } = intersection(solidPartOf(a), solidPartOf(b));
  return width > 2 && height > Math.min(a.box.height, b.box.height, 20) * 0.4;
}

/** A text may be a little taller than its line. */
function fitsIn({ box }: Item, { box: { x, y, width, height } }: Item): boolean {
  return holds({ x: x - 1, y: y - 3, width: width + 2, height: height + 6 }, box);
}

function leavesWindow({ compared }: Surroundings, now: Item, was: Item | undefined): boolean {
  const isOut = ({ box }: Item, { bitmap: { area } }: View): boolean =>
    box.x < -2 ||
    right(box) > Math.min(area.width, compared.was.bitmap.area.width) + 2 ||
    bottom(box) > area.height + 3;
  return compared.now.kind === 'page' && isOut(now, compared.now) && !(was && isOut(was, compared.was));
}

function clashWith(around: Surroundings, other: Item, now: Item, was: Item | undefined): string | false {
  const earlier = around.earlierOf(other);
  const isGround = other.kind !== 'text' && other.at < now.at && (other.layer === now.layer || !other.layer);
  const hasEdge = (): boolean => SIDES.some((side) => contrastOfSide(around.compared.now.bitmap, other.box, side) > 1);
  if (isGround && was && earlier && fitsIn(was, earlier) && !fitsIn(now, other) && hasEdge())
    return 'sticks out of its box';
  // Of two texts, the first tells of both.
  const isTold = other.kind === 'text' && other.at < now.at && now.kind === 'text';
  const belongs =
    (now.kind !== 'text' && holds(now.box, other.box)) ||
    (isGround && (other.kind === 'box' || holds(other.box, now.box)));
  const isSolid = other.kind !== 'box' || (isOpaque(other) && other.layer !== now.layer);
  if (isTold || belongs || !isSolid || !collide(now, other) || (was && earlier && collide(was, earlier))) return false;
  if (around.mayCover(other, now) || around.mayCover(now, other) || around.isCovered(now) || around.isCovered(other))
    return false;
  return `${other.kind === 'box' ? 'lies under' : 'overlaps'} ${nameOf(other)}`;
}

/** `was` is missing for a thing that is new. */
export function lackOfRoom(around: Surroundings, now: Item, was: Item | undefined): string | false {
  if (now.kind === 'box' && now.role !== 'button') return false;
  if (leavesWindow(around, now, was)) return 'leaves the window';
  if (now.kind === 'media' || now.kind === 'box') return false;
  if (was && now.isCut && !was.isCut && !now.goesOn) return 'is cut off';
  const near = around.near(now);
  const isLabel = now.text.length <= LONGEST_LABEL && (now.text === was?.text || /^(button|tab)$/.test(now.role));
  const isInParagraph = near.some((other) => other.kind === 'text' && other.layer === now.layer);
  if (was && isLabel && isWrapped(now) && !isWrapped(was) && !isInParagraph) return 'wraps now';
  return near.map((other) => clashWith(around, other, now, was)).find(Boolean) ?? false;
}

/** It stood right after the `last` one on a line. */
export function fallToNextLine(around: Surroundings, { now, was }: Pair, last: Pair | undefined): string | false {
  if (!last || now.layer !== last.now.layer) return false;
  const gap = was.box.x - right(last.was.box);
  const wasBeside = gap > -1 && gap < 48 && sharesRows(was.box, last.was.box);
  const isBelow = now.box.y >= bottom(last.now.box) - 2 && now.box.x < right(last.now.box);
  const isProse = (item: Item): boolean => isWrapped(item) || item.text.length > LONGEST_LABEL;
  return (
    wasBeside &&
    isBelow &&
    ![now, was, last.now, last.was, ...around.near(now)].some(isProse) &&
    'has fallen to the next line'
  );
}

/** Of two things that float over each other, the other is on top now. */
export function fallBehind(around: Surroundings, pair: Pair): string | false {
  const [{ now, was }, { now: ours, was: theirs }] = [pair, around.compared];
  if (!now.layer || !isOpaque(now) || looksSame(ours.bitmap, now.box, theirs.bitmap, reversed(shiftOf(pair))))
    return false;
  const shows = ({ bitmap }: View, one: Item, other: Item): boolean =>
    overlaps(one.box, other.box) &&
    groundOf(bitmap, intersection(one.box, other.box)) === colourOf(one, 'background-color');
  const isOnTop = (view: View, one: Item, other: Item): boolean => shows(view, one, other) && !shows(view, other, one);
  const over = around.near(now).find((other) => {
    const earlier = around.earlierOf(other);
    return other.layer && earlier && isOnTop(ours, other, now) && isOnTop(theirs, was, earlier);
  });
  return over ? `lies under ${nameOf(over)} now` : false;
}
