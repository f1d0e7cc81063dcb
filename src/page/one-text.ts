// Whether pieces that follow one another in the markup are also read as one text. A label and the next tile's number are not.
import { bottom, type Rect, right } from '../core/rect.js';
import { type Box, chain, isInside } from './tree.js';

export interface Placed {
  box: Box;
  /** Where its first and its last line are drawn. */
  ends: [first: Rect, last: Rect];
}

export function isLevel(a: Rect, b: Rect): boolean {
  return a.y < bottom(b) && b.y < bottom(a);
}

export function gapBetween(a: Rect, b: Rect): number {
  return Math.min(Math.abs(b.x - right(a)), Math.abs(a.x - right(b)));
}

const paragraphOf = (box: Box): Box | undefined =>
  chain(box, 'parent').find(({ style }) => !/^(inline|contents|ruby)/.test(style.display));

function goesOn(a: Placed | undefined, b: Placed | undefined): boolean {
  if (!a || !b) return false;
  const [last, first] = [a.ends[1], b.ends[0]];
  const isNear = isLevel(last, first) && gapBetween(last, first) <= Number.parseFloat(a.box.style.fontSize);
  return isNear || paragraphOf(a.box) === paragraphOf(b.box);
}

/**
 * For the pieces from `from` to `to`. Those that stand apart have to be taken whole, and either lie on one line, as the
 * cells of a row do, or be all that an element says, as a label over its value is.
 */
export function readsAsOne(all: Placed[], from: number, to: number, takesThemWhole: boolean): boolean {
  const own = all.slice(from, to + 1);
  const [first, ...rest] = own;
  if (!first || rest.every((piece, at) => goesOn(own[at], piece))) return true;
  const [before, after] = [all[from - 1], all[to + 1]];
  const around = chain(first.box, 'parent').find((outer) => rest.every(({ box }) => isInside(box, outer)));
  const isAlone = ![before, after].some((piece) => piece && around && isInside(piece.box, around));
  const isOneLine = rest.every(({ ends }) => isLevel(first.ends[1], ends[0]));
  const isClosed =
    paragraphOf(first.box) !== (before && paragraphOf(before.box)) &&
    paragraphOf((rest.at(-1) ?? first).box) !== (after && paragraphOf(after.box));
  return takesThemWhole && (isAlone || (isOneLine && isClosed));
}
