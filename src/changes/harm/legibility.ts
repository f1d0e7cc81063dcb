// Harm that shows in a thing's own pixels: it has lost its contrast, or some of its letters.
import { bottom, grown, type Rect, right } from '../../core/rect.js';
import { type Bitmap, distance } from '../bitmap.js';
import { contrastOf, contrastOfSide, type Ink, inkOf, looksSame, SIDES } from '../measure.js';
import { isResized, type Pair, reversed, shiftOf } from '../pair-items.js';
import { colourOf, lengthOf, styleValue } from '../styles.js';
import { type Item, isIcon, isWrapped } from '../views.js';
import type { Surroundings } from './surroundings.js';

/** https://www.w3.org/TR/WCAG22/#non-text-contrast */
const LEAST_CONTRAST = 3;

/** A box with words in it is known by those, and so is a button. An empty cell says nothing. */
function isMeasured(item: Item): boolean {
  const { kind, role, box, isLeaf } = item;
  if (kind === 'field') return !/submit|button/.test(role);
  return (
    kind !== 'box' || isIcon(item) || (isLeaf && Math.min(box.width, box.height) > 3 && !/^(cell|tr|row)$/.test(role))
  );
}

function contrastIn(bitmap: Bitmap, item: Item, ink: Ink): number {
  if (item.kind === 'field' || (item.kind === 'box' && !isIcon(item)))
    return Math.max(...SIDES.map((side) => contrastOfSide(bitmap, item.box, side)));
  // Thin letters never reach their colour, and by how much depends on the font.
  const colour = item.kind === 'text' ? colourOf(item, 'color') : null;
  const isReached = colour !== null && distance(ink.colour, colour) <= 0.4 * distance(ink.ground, colour);
  return isReached ? contrastOf(colour, ink.ground) : ink.contrast;
}

function hasFaded({ now, was }: Pair, [ink, earlier]: [Ink, Ink], contrast: number, before: number): boolean {
  if (contrast >= LEAST_CONTRAST) return false;
  // An edge that was faint on purpose is harmed only once it is nearly gone.
  if (now.kind !== 'text') return before > 1.15 && contrast - 1 < (before - 1) / 4;
  const isAsStyled =
    ink.ground === earlier.ground &&
    ['color', 'opacity'].every((name) => styleValue(now, name) === styleValue(was, name)) &&
    2 * distance(ink.colour, ink.ground) > distance(earlier.colour, earlier.ground);
  return !isAsStyled && contrast < before * (before < LEAST_CONTRAST ? 0.9 : 0.97);
}

/** Whether the ink of a line stops further short of its box than it did, whatever has cut it. */
function stopsShort({ now, was }: Pair, [ink, earlier]: [Ink, Ink]): boolean {
  if (now.kind !== 'text' || !ink.bounds || !earlier.bounds || isWrapped(now) || isWrapped(was)) return false;
  const emsAround = (item: Item, bounds: Rect): number[] =>
    [
      bounds.x - item.box.x,
      right(item.box) - right(bounds),
      bounds.y - item.box.y,
      bottom(item.box) - bottom(bounds),
    ].map((length) => length / lengthOf(item, 'font-size'));
  const [margins, before] = [emsAround(now, ink.bounds), emsAround(was, earlier.bounds)];
  const isSame = now.text === was.text && styleValue(now, 'text-transform') === styleValue(was, 'text-transform');
  // A space at either end is twice as wide in some fonts.
  return margins.some((ems, side) =>
    isSame
      ? ems > (before[side] ?? 0) + (side < 2 ? Math.min(before[side] ?? 0, 0.4) : 0) + 0.35
      : side < 2 && ems > 1.2,
  );
}

export function illegibility(around: Surroundings, pair: Pair): string | false {
  const [{ now, was }, ours, theirs] = [pair, around.compared.now.bitmap, around.compared.was.bitmap];
  const place = grown(now.box, now.kind === 'text' ? 0 : 2);
  const isAsItWas = (): boolean => !isResized(pair) && looksSame(ours, place, theirs, reversed(shiftOf(pair)));
  if (!isMeasured(now) || isAsItWas() || around.isOrWasCovered(pair)) return false;
  const inks: [Ink, Ink] = [inkOf(ours, now.box), inkOf(theirs, was.box)];
  const [contrast, before] = [contrastIn(ours, now, inks[0]), contrastIn(theirs, was, inks[1])];
  if (!hasFaded(pair, inks, contrast, before)) return stopsShort(pair, inks) && 'is cut off';
  return contrast < 1.05
    ? 'cannot be seen now'
    : `is hard to see now: its contrast fell from ${before.toFixed(1)}:1 to ${contrast.toFixed(1)}:1`;
}
