// Whether a body has only been pushed: by a change that is known, or along with the bodies around it.
import { right } from '../../core/rect.js';
import { ensure } from '../../core/text.js';
import { type Compared, growthOf, isNear, isReshaped, type Pair } from '../pair-items.js';
import { lengthOf, restylesOf } from '../styles.js';
import { holds, isIcon, isWrapped } from '../views.js';
import type { Block } from './content.js';
import { type Axis, type Body, type Edge, spanOf } from './edges.js';
import { isRefonted } from './restyles.js';

/** What comes or goes pushes by its own size and its margins. */
const LONGEST_MARGIN = 96;
/** A table gives a column many times the room that its text has gained. */
const MOST_STRETCH = 30;
const TALLEST_CELL = 200;
const SIZING = /^(font|letter|text-transform|border-width|transform)/;

/** How far a body may have moved against the explained ones around it, and against some of them in particular. */
interface Allowance {
  least: number;
  most: number;
  against: [Body, number][];
  isFree: boolean;
}

const hasNewLetters = (pair: Pair): boolean =>
  isRefonted(pair) || restylesOf(pair).some(({ property }) => SIZING.test(property));
const isBetween = (value: number, ends: number[]): boolean =>
  value > Math.min(...ends) - 0.3 && value < Math.max(...ends) + 0.3;

/** Whether its new size follows from another finding, or from the room that it has. */
export function setsOwnSize(pair: Pair): boolean {
  const { now, was } = pair;
  return (
    now.kind === 'text' ||
    (isIcon(now) && isIcon(was)) ||
    isReshaped(pair) ||
    now.text !== was.text ||
    hasNewLetters(pair)
  );
}

export class Pushes {
  /** The bodies that a finding says have moved. */
  readonly movers = new Set<Body>();
  readonly #compared: Compared;
  readonly #axis: Axis;
  readonly #blocks: Block[];
  readonly #allowances = new Map<Body, Allowance>();
  /** How far the explained bodies have moved, in sixteenths of a pixel. */
  readonly #distances = new Set([0]);

  constructor(compared: Compared, blocks: Block[], axis: Axis) {
    this.#compared = compared;
    this.#axis = axis;
    this.#blocks = blocks;
  }

  explain(body: Body): void {
    body.isExplained = true;
    this.#distances.add(Math.round(body.by * 16));
  }

  /** How far the nearest explained bodies on that side have moved. */
  beyond(body: Body, way: 'before' | 'after'): number[] {
    const [found, passed] = [new Set<number>(), new Set([body])];
    for (const each of passed)
      for (const other of each[way]) {
        if (other.isExplained) found.add(other.by);
        else if (this.#axis === 'x' && passed.size < 40) passed.add(other);
      }
    return [...found].slice(0, 40);
  }

  /** Lines and margins follow a font's size. */
  #gapOf(pair: Pair | null): number {
    if (!pair || !setsOwnSize(pair)) return 0;
    const growth = Math.abs(growthOf(pair)[this.#axis]);
    const isReflowed =
      this.#axis === 'y' && growth > 1 && (isWrapped(pair.now) || isWrapped(pair.was) || isIcon(pair.now));
    return hasNewLetters(pair) || isReflowed ? growth + Math.max(lengthOf(pair.now, 'font-size') / 2, 4) : 0;
  }

  /** On which side of the block the edge lies, if it is near. */
  #sideOf({ pair, isEnd, before }: Edge, { side, box, items }: Block): number {
    const { start, end, from, to } = spanOf(box, this.#axis);
    const own = spanOf(pair?.[side].box ?? this.#compared[side].bitmap.area, this.#axis);
    const at = isEnd ? own.end : own.start;
    // What stands between the two has been pushed in its place.
    if (this.#axis === 'y' && before.length > 0 && before.every((other) => (other.pair?.[side].box.y ?? 0) > start))
      return 0;
    const isNext = pair !== null && pair[side].at >= items[0].at - 2 && pair[side].at <= (items.at(-1)?.at ?? 0) + 2;
    const isInLine = this.#axis === 'x' && items.some((item) => isNear(item.box.x, at) || isNear(right(item.box), at));
    const isAbreast = own.from < to && from < own.to;
    const isFacing = isAbreast && at > start - LONGEST_MARGIN && at < end + LONGEST_MARGIN;
    return (isNext && (this.#axis === 'y' || isAbreast)) || isInLine || isFacing ? (at <= start + 1 ? -1 : 1) : 0;
  }

  /** Whether it is the edge of a cell, or the like, that has taken the size which its content needs now. */
  #isStretched({ pair, body, before, after }: Edge): boolean {
    if (!pair || pair.now.box.height >= TALLEST_CELL) return false;
    const growth = (each: Pair): number => Math.abs(growthOf(each)[this.#axis]);
    return [...before, ...after].some(
      ({ pair: inner, body: other }) =>
        inner &&
        inner !== pair &&
        other !== body &&
        setsOwnSize(inner) &&
        holds(pair.now.box, inner.now.box) &&
        Math.min(growth(pair), growth(inner)) >= 0.3 &&
        growth(pair) <= growth(inner) * MOST_STRETCH,
    );
  }

  #allowanceOf(body: Body): Allowance {
    const allowance: Allowance = { least: 0, most: 0, against: [], isFree: false };
    const allow = (length: number): void => {
      allowance[length < 0 ? 'least' : 'most'] += length;
    };
    for (const edge of body.edges) {
      const { pair, twin, isEnd } = edge;
      if (pair && twin.body !== body && setsOwnSize(pair)) {
        allowance.against.push([twin.body, Number.POSITIVE_INFINITY]);
        allow((isEnd ? 1 : -1) * growthOf(pair)[this.#axis]);
      }
      for (const other of [...edge.before, ...edge.after].filter((each) => each.body !== body)) {
        const gap = this.#gapOf(pair) + this.#gapOf(other.pair);
        if (gap > 0) allowance.against.push([other.body, gap]);
      }
      allowance.isFree ||= this.#isStretched(edge) || this.#isStretched(twin);
    }
    for (const block of this.#blocks) {
      const { start, end } = spanOf(block.box, this.#axis);
      const sides = new Set(body.edges.map((edge) => this.#sideOf(edge, block)));
      const ways = this.#axis === 'x' && sides.size > Number(sides.has(0)) ? [-1, 1] : sides;
      for (const way of ways) allow(way * (block.side === 'now' ? 1 : -1) * (end - start + LONGEST_MARGIN));
    }
    return allowance;
  }

  /** One that has moved against all that is around it is out of place, whatever else has moved as far. */
  #movesWithOthers(body: Body): boolean {
    const around = [...body.before, ...body.after];
    const isStray =
      body.before.size > 0 && body.after.size > 0 && around.every(({ by }) => isNear(by, around[0]?.by ?? 0));
    const isAfloat = body.edges.every(({ pair }) => pair?.was.layer);
    return (!isStray || isAfloat) && [-1, 0, 1].some((by) => this.#distances.has(Math.round(body.by * 16) + by));
  }

  hasReason(body: Body): boolean {
    if (this.#movesWithOthers(body)) return true;
    const { by, edges } = body;
    const [before, after] = [this.beyond(body, 'before'), this.beyond(body, 'after')];
    // Columns share out the room that they have, and a thing may stay in the middle of it.
    if (this.#axis === 'x' && before.length > 0 && after.length > 0 && isBetween(by, [...before, ...after]))
      return true;
    if (before.some((one) => after.some((other) => !isNear(one, other) && Math.abs(one + other - 2 * by) <= 1)))
      return true;
    const movers = [...body.before, ...body.follows].filter((other) => this.movers.has(other));
    if (movers.some((mover) => isBetween(by, [mover.by, ...this.beyond(mover, 'before')]))) return true;
    // A page is never shorter than its window.
    if (edges.some(({ pair }) => !pair) && before.some((other) => isBetween(by, [0, other + Math.sign(other)])))
      return true;
    const { least, most, against, isFree } = ensure(this.#allowances, body, () => this.#allowanceOf(body));
    return (
      isFree ||
      against.some(([other, gap]) => other.isExplained && Math.abs(by - other.by) <= gap) ||
      (most > least && [...before, ...after].some((other) => isBetween(by - other, [least, most])))
    );
  }
}
