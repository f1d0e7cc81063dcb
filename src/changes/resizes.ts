// Tells boxes that merely stretch with their content or their window from those that have a new size of their own.
import { bottom, type Point, type Rect, right } from '../core/rect.js';
import type { Finding } from './finding.js';
import type { Frame } from './flow.js';
import { endShiftOf, growthOf, isNear, type Pair, shiftOf } from './pair-items.js';
import { holds } from './views.js';

type Axis = keyof Point;

const END: Record<Axis, (rect: Rect) => number> = { x: right, y: bottom };

export class Stretching {
  readonly #pairs: Pair[];
  readonly #causes: Finding[];
  readonly #frame: Frame;

  /** `causes` are the items that came, went or have another text. */
  constructor(pairs: Pair[], causes: Finding[], frame: Frame) {
    this.#pairs = pairs;
    this.#causes = causes;
    this.#frame = frame;
  }

  /** Whether the far edge of a box has moved as that of the last thing in it has. */
  #followsContent(box: Rect, was: Rect, axis: Axis, after: number): boolean {
    const end = END[axis];
    const moved = end(box) - end(was);
    const inner = this.#pairs.filter(
      (pair) => pair.now.at > after && pair.was.layer !== 'fixed' && holds(box, pair.now.box),
    );
    const last = inner.reduce((far, { now }) => Math.max(far, end(now.box)), 0);
    const follows = inner.some((pair) => end(pair.now.box) > last - 1 && isNear(endShiftOf(pair)[axis], moved));
    const before = inner.find(({ now }) => end(now.box) === last);
    const grewBy = moved - (before ? endShiftOf(before)[axis] : box[axis] - was[axis]);
    const isAtEnd = (cause: Finding): boolean =>
      grewBy > 0
        ? holds(box, cause.now) && end(cause.now) > last
        : holds(was, cause.was) && end(cause.was) > (before ? end(before.was.box) : 0);
    const ending = follows ? undefined : this.#causes.findLast(isAtEnd);
    if (ending) ending.pushes = (ending.pushes ?? new Set()).add(axis + Math.round(grewBy));
    return follows || ending !== undefined;
  }

  #stretches(pair: Pair, axis: Axis): boolean {
    const [growth, start, end] = [growthOf(pair)[axis], shiftOf(pair)[axis], endShiftOf(pair)[axis]];
    if (isNear(growth, 0) || this.#followsContent(pair.now.box, pair.was.box, axis, pair.now.at)) return true;
    if (axis === 'x') return isNear(end, 0);
    const { height, growth: ofView, fillsWindow } = this.#frame;
    const endsWithView = Math.abs(end - ofView.y) < 1 && Math.abs(bottom(pair.was.box) - height) < 1;
    const isSqueezed =
      fillsWindow && Math.abs(end - ofView.y) < 1 && !isNear(start, 0) && pair.was.box.height > height / 5;
    const endsWithNeighbour = (other: Pair): boolean =>
      !holds(other.was.box, pair.was.box) &&
      !holds(pair.was.box, other.was.box) &&
      isNear(bottom(other.was.box), bottom(pair.was.box)) &&
      isNear(endShiftOf(other).y, end) &&
      this.#followsContent(other.now.box, other.was.box, 'y', other.now.at);
    return endsWithView || isSqueezed || this.#pairs.some(endsWithNeighbour);
  }

  explains(pair: Pair): boolean {
    return this.#stretches(pair, 'y') && this.#stretches(pair, 'x');
  }

  /** Whether the view itself is as much taller as its content needs. */
  explainsView(now: Rect, was: Rect): boolean {
    const { growth, fillsWindow } = this.#frame;
    const shifts = this.#pairs.map((pair) => endShiftOf(pair).y);
    const isWithin = (shift: number): boolean => shift * growth.y > 0 && Math.abs(growth.y) < Math.abs(shift) + 1;
    // The last thing may be a box that only stretches with the view.
    const last = this.#pairs.findLast(({ was: item }) => item.isLeaf && !item.layer);
    return (
      growth.y === 0 ||
      (last !== undefined && Math.abs(endShiftOf(last).y - growth.y) < 1) ||
      (fillsWindow && shifts.some(isWithin)) ||
      this.#followsContent(now, was, 'y', -1)
    );
  }
}
