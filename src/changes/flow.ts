// Tells content that only moved, because a change pushed it, from content that has left its place.
import { bottom, type Point, type Rect, right, union } from '../core/rect.js';
import type { Step } from './align.js';
import { moveText, nameOf } from './change-words.js';
import { type Finding, identityOf, whole } from './finding.js';
import { endShiftOf, isNear, isOwn, isPair, isSameShift, type Pair, shiftOf } from './pair-items.js';
import { holds, type Item } from './views.js';

const STILL: Point = { x: 0, y: 0 };
const FOOTER_GAP = 64;
/** A change pushes by its own size and its margins. */
const LONGEST_MARGIN = 96;

export interface Frame {
  height: number;
  /** By how much the view has grown. */
  growth: Point;
  /** It is, or was, no taller than its window, so things may hold on to its bottom edge. */
  fillsWindow: boolean;
}

const sharesRows = (a: Rect, b: Rect): boolean => a.y < bottom(b) - 1 && b.y < bottom(a) - 1;
const sharesColumns = (a: Rect, b: Rect): boolean => a.x < right(b) - 1 && b.x < right(a) - 1;
const minus = (a: Point, b: Point): Point => ({ x: a.x - b.x, y: a.y - b.y });

function isByGrowth(by: number, growth: number | undefined): boolean {
  return growth !== undefined && [1, 0.5, -0.5, -1].some((share) => isNear(by, share * growth));
}

/** A resized box pushes only by its edges. What a pane merely shows more or less of pushes nothing outside the pane. */
function mayPush({ subject, isSilent }: Finding, pair: Pair): boolean {
  return !subject && !(isSilent && isOwn(pair));
}

/** Goes through a view in the order of the document. Each item has to move as the one before it, or have a reason. */
class Flow {
  readonly moves: Finding[] = [];
  readonly #frame: Frame;
  readonly #causes: Map<Step<Item>, Finding>;
  readonly #passed: Pair[] = [];
  /** The resized boxes around the item at hand. */
  readonly #open: Pair[] = [];
  #shift: Point;
  /** The change that comes directly before the item at hand. */
  #cause: Finding | undefined;
  /** The run of items that is out of place, with the shift that they left. */
  #stray: { move: Finding; last: Item; left: Point } | undefined;

  constructor(frame: Frame, causes: Map<Step<Item>, Finding>, start: Point) {
    this.#frame = frame;
    this.#causes = causes;
    this.#shift = start;
  }

  #leaveBoxes({ was: { box } }: Pair): void {
    for (let open = this.#open.at(-1); open && !holds(open.was.box, box); open = this.#open.at(-1)) {
      this.#open.pop();
      const [start, end] = [shiftOf(open), endShiftOf(open)];
      if (box.y >= bottom(open.was.box) - 1) this.#shift = { x: start.x, y: end.y };
      else if (box.x >= right(open.was.box) - 1) this.#shift = { x: end.x, y: start.y };
      else continue;
      if (this.#cause === this.#causes.get(open)) this.#cause = undefined;
    }
  }

  #push(cause: Finding, axis: 'x' | 'y', by: number): boolean {
    const side = axis === 'x' ? 'width' : 'height';
    const reach = cause.growth ? Math.abs(cause.growth[axis]) : Math.max(cause.now[side], cause.was[side]);
    if (Math.abs(by) > reach + LONGEST_MARGIN) return false;
    if (!isByGrowth(by, cause.growth?.[axis]) || cause.subject)
      cause.pushes = (cause.pushes ?? new Set()).add(axis + whole(by));
    return true;
  }

  /** The nearest change that has its own size, in the same line. */
  #causeBeside(pair: Pair): Finding | undefined {
    const { now, was } = pair;
    const gap = ({ now: box }: Finding): number => Math.max(box.x - right(now.box), now.box.x - right(box), 0);
    return [...this.#causes.values()]
      .filter((cause) => mayPush(cause, pair) && (sharesRows(cause.now, now.box) || sharesRows(cause.was, was.box)))
      .sort((a, b) => gap(a) - gap(b))[0];
  }

  #isInLine(pair: Pair): boolean {
    const { x } = shiftOf(pair);
    if (isNear(x, this.#shift.x) || isNear(x, 0)) return true;
    const around = this.#passed.findLast(({ was }) => holds(was.box, pair.was.box));
    if (around && isNear(x, shiftOf(around).x)) return true;
    const cause = this.#cause?.subject && holds(this.#cause.was, pair.was.box) ? this.#cause : this.#causeBeside(pair);
    return cause !== undefined && this.#push(cause, 'x', isByGrowth(x, cause.growth?.x) ? x : x - this.#shift.x);
  }

  /** The nearest edge above the item, and how far that has moved. */
  #edgeAbove({ was: { box } }: Pair): { y: number; shift: number } {
    let edge = { y: 0, shift: 0 };
    for (const other of this.#passed) {
      const { box: above, layer } = other.was;
      const isAround = holds(above, box);
      const y = isAround ? above.y : bottom(above);
      if (layer !== 'fixed' && y >= edge.y && y <= box.y + 1 && sharesColumns(above, box))
        edge = { y, shift: (isAround ? shiftOf(other) : endShiftOf(other)).y };
    }
    return edge;
  }

  #isInColumn(pair: Pair): boolean {
    const [{ y }, { box }, { height, growth, fillsWindow }] = [shiftOf(pair), pair.was, this.#frame];
    if (isNear(y, this.#shift.y)) return true;
    if (this.#cause && (this.#cause.subject || mayPush(this.#cause, pair)))
      return this.#push(this.#cause, 'y', y - this.#shift.y);
    // The things in a box with a new size of its own may line up in several ways, and each way is another change.
    const around = this.#causes.get(this.#open.at(-1) ?? pair);
    if (around?.subject && around.pushes && this.#open.length > 0) around.pushes.add(`${pair.now.label} ${whole(y)}`);
    const edge = this.#edgeAbove(pair);
    const between = [...this.#causes.values()].findLast(
      (cause) =>
        mayPush(cause, pair) &&
        sharesColumns(cause.now, pair.now.box) &&
        cause.now.y >= edge.y + edge.shift - 1 &&
        cause.now.y < pair.now.box.y,
    );
    if (between) return this.#push(between, 'y', y - edge.shift);
    const isBeside = (other: Pair): boolean =>
      !other.was.layer && sharesRows(other.was.box, box) && !sharesColumns(other.was.box, box);
    if (isNear(y, edge.shift) || this.#passed.some((other) => isBeside(other) && isNear(y, shiftOf(other).y)))
      return true;
    if (fillsWindow && Math.abs(y - growth.y) < 1 && box.y > height / 2 && height - bottom(box) <= FOOTER_GAP)
      return true;
    const beside = this.#causeBeside(pair);
    return beside !== undefined && this.#push(beside, 'y', y - this.#shift.y);
  }

  /** What lies over the flow may stay in the window, or follow whatever it is attached to. */
  #isAfloat(pair: Pair): boolean {
    const shift = shiftOf(pair);
    if (!pair.was.layer || isSameShift(shift, STILL)) return pair.was.layer !== undefined;
    return (
      pair.was.layer === 'raised' &&
      !isSameShift(shift, this.#shift) &&
      !this.#cause &&
      this.#passed.some((other) => isSameShift(shiftOf(other), shift))
    );
  }

  #endStray(): void {
    this.#stray?.move.key.push('up to', identityOf(this.#stray.last));
    this.#stray = undefined;
  }

  #stepOut(pair: Pair): void {
    const { now, was } = pair;
    const left = this.#stray?.left ?? this.#shift;
    const from = { x: this.#isInLine(pair) ? shiftOf(pair).x : 0, y: this.#shift.y };
    const by = minus(shiftOf(pair), from);
    // What follows a run that has moved is known by that run, as it differs from screen to screen.
    const known = this.#stray && was.box.y >= bottom(this.#stray.move.was) - 1 ? this.#stray.move.key : identityOf(now);
    this.#endStray();
    const says = `${nameOf(now)} ${isSameShift(shiftOf(pair), STILL) ? 'has stayed behind while the rest moved' : moveText(by)}`;
    const move = { key: ['moved', known, whole(by.x, by.y)], says, now: now.box, was: was.box };
    this.moves.push(move);
    this.#stray = { move, last: now, left };
  }

  #follow(pair: Pair): void {
    const [shift, stray] = [shiftOf(pair), this.#stray];
    if (stray && isSameShift(shift, this.#shift)) {
      stray.last = pair.now;
      const box = union(stray.move.now, pair.now.box);
      if (box.height < 200) Object.assign(stray.move, { now: box, was: union(stray.move.was, pair.was.box) });
    } else if (stray && isNear(shift.y, stray.left.y) && (isNear(shift.x, stray.left.x) || isNear(shift.x, 0))) {
      const isFooter = this.#frame.fillsWindow && this.#frame.height - bottom(pair.was.box) <= FOOTER_GAP;
      if (isFooter && isNear(shift.x, this.#shift.x)) this.#stray = undefined;
      else this.#endStray();
    } else if (!this.#isInColumn(pair) || !this.#isInLine(pair)) this.#stepOut(pair);
    this.#shift = shift;
  }

  visit(step: Step<Item>): void {
    const own = this.#causes.get(step);
    if (!isPair(step)) {
      this.#cause = own ?? this.#cause;
      return;
    }
    if (this.#isAfloat(step)) {
      if (own?.subject) this.#open.push(step);
      if (own?.subject || this.#open.at(-1)?.was.layer) [this.#shift, this.#cause] = [shiftOf(step), own];
    } else {
      this.#leaveBoxes(step);
      this.#follow(step);
      this.#cause = own;
      if (own?.subject) this.#open.push(step);
    }
    this.#passed.push(step);
  }
}

/**
 * The items that have left their place. `causes` are the changes that can push others; each notes how far it did.
 * A cause with a subject is a resized box.
 */
export function movesIn(steps: Step<Item>[], causes: Map<Step<Item>, Finding>, frame: Frame): Finding[] {
  // A pane's content is pictured from a whole pixel on.
  const first = steps.find(isPair);
  const start = first && shiftOf(first);
  const flow = new Flow(frame, causes, start && Math.max(Math.abs(start.x), Math.abs(start.y)) < 1 ? start : STILL);
  for (const step of steps) flow.visit(step);
  return flow.moves;
}
