// Pairs each item of an outline with the one that it was: texts by their words, and the rest by their place among those.
import { areaOf, bottom, intersection, moved, type Point, type Rect, right, sharesRows } from '../core/rect.js';
import { groupBy } from '../core/text.js';
import { align } from './align.js';
import { lengthOf } from './styles.js';
import { type Item, isIcon, isTickBox, type View } from './views.js';

export interface Pair {
  now: Item;
  was: Item;
}

/** An item that only one view has. `shifts` lead to where it would be in the other, judging by its neighbours. */
export interface Single {
  item: Item;
  shifts: Point[];
}

export interface Compared {
  now: View;
  was: View;
  /** In today's order. */
  pairs: Pair[];
  came: Single[];
  went: Single[];
}

type Side = keyof Pair;

export const STILL: Point = { x: 0, y: 0 };
/** Less than this is how a position was rounded. */
const SLACK = 0.3;
const MOST_TRIED = 100_000;
const NO_FIT = Number.POSITIVE_INFINITY;

export const isNear = (a: number, b: number): boolean => Math.abs(a - b) < SLACK;
export const isSameShift = (a: Point, b: Point): boolean => isNear(a.x, b.x) && isNear(a.y, b.y);
export const reversed = ({ x, y }: Point): Point => ({ x: -x, y: -y });
/** No other view shows it better. */
export const isOwn = ({ echoOf }: Item): boolean => echoOf === undefined;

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
  return !isSameShift(growthOf(pair), STILL);
}

/** An image with other proportions is another image. */
export function isReshaped({ now, was }: Pair): boolean {
  return (
    now.kind === 'media' &&
    now.role === 'image' &&
    Math.abs(Math.log((now.box.width * was.box.height) / (was.box.width * now.box.height))) > 0.2
  );
}

const isWorded = (item: Item): boolean => item.text !== '' && item.kind !== 'media' && !isTickBox(item);
const words = (item: Item): string => `${item.kind} ${isOwn(item)} ${item.text}`;
const wordsAndRole = (item: Item): string => `${item.role} ${words(item)}`;
const apart = (a: Rect, b: Rect): number =>
  Math.abs(a.x - b.x) + Math.abs(a.y - b.y) + Math.abs(right(a) - right(b)) + Math.abs(bottom(a) - bottom(b));

/** `place` is where `was` would be now. The lowest wins. Tags and roles do not count, as nobody sees them. */
function misfit(now: Item, was: Item, place: Rect): number {
  const [isAlike, { box }] = [now.style === was.style, now];
  const cost = apart(box, place) + (isAlike ? 0 : 30) + (now.text === was.text ? 0 : 20);
  if (isOwn(now) !== isOwn(was)) return NO_FIT;
  if (isIcon(now) && isIcon(was) && apart(box, place) < 64) return cost;
  if (now.kind !== was.kind) return NO_FIT;
  const isLevel = sharesRows(box, place);
  const gap = Math.max(box.x - right(place), place.x - right(box));
  const isKin =
    now.text === was.text || lengthOf(now, 'font-size') === lengthOf(was, 'font-size') || now.role === was.role;
  if (now.kind === 'text') return isLevel && isKin && gap < (isAlike || now.text === was.text ? 40 : 0) ? cost : NO_FIT;
  const shared = areaOf(intersection(box, place)) / Math.max(areaOf(box), areaOf(place));
  const isSameSize = Math.abs(box.width - place.width) < 1 || Math.abs(box.height - place.height) < 1;
  const isSameThing = isAlike && (isSameSize || shared > 0 || now.label === was.label);
  return shared > 0.5 || isSameThing || (now.label !== '' && now.label === was.label && shared > 0.2) ? cost : NO_FIT;
}

class Pairing {
  readonly #items: Record<Side, Item[]>;
  readonly #pairs = new Map<Item, Pair>();

  constructor(now: Item[], was: Item[]) {
    this.#items = { now, was };
  }

  get pairs(): Pair[] {
    return this.#items.now.flatMap((item) => this.#pairs.get(item) ?? []);
  }

  #left(side: Side, isWanted: (item: Item) => boolean): Item[] {
    return this.#items[side].filter((item) => !this.#pairs.has(item) && isWanted(item));
  }

  #add(pair: Pair): void {
    this.#pairs.set(pair.now, pair).set(pair.was, pair);
  }

  /** For each item, the nearest paired text after it in the document, or before it. */
  #anchors(side: Side, way: 'after' | 'before'): Map<Item, Pair | undefined> {
    const anchors = new Map<Item, Pair | undefined>();
    let anchor: Pair | undefined;
    for (const item of way === 'after' ? this.#items[side].toReversed() : this.#items[side]) {
      anchors.set(item, anchor);
      if (isWorded(item)) anchor = this.#pairs.get(item) ?? anchor;
    }
    return anchors;
  }

  /** A text that each view has once is the same, wherever it stands in the document. */
  byOnlyWords(wordsOf: (item: Item) => string): void {
    const theirs = groupBy(this.#left('was', isWorded), wordsOf);
    for (const [key, [now, more]] of groupBy(this.#left('now', isWorded), wordsOf)) {
      const [was, other] = theirs.get(key) ?? [];
      if (now && was && !more && !other) this.#add({ now, was });
    }
  }

  /** Equal texts in the same order. With `isStrict`, each has to have moved as the one before or after it. */
  byWords(wordsOf: (item: Item) => string, isStrict: boolean): void {
    const [now = [], was = []] = [this.#left('now', isWorded), this.#left('was', isWorded)];
    const [ours, theirs] = [new Set(now.map(wordsOf)), new Set(was.map(wordsOf))];
    const steps = align(
      now.filter((item) => theirs.has(wordsOf(item))),
      was.filter((item) => ours.has(wordsOf(item))),
      [wordsOf],
    );
    const found = steps.flatMap((step) => (step.now && step.was ? { now: step.now, was: step.was } : []));
    const shifts = this.#shifts('was');
    for (const [at, pair] of found.entries()) {
      const { x, y } = shiftOf(pair);
      const others = [
        ...[found[at - 1], found[at + 1]].flatMap((other) => (other ? shiftOf(other) : [])),
        ...shifts(pair.was),
      ];
      const movesWith = (other: Point): boolean =>
        Math.abs(other.y - y) < pair.now.box.height && Math.abs(other.x - x) < 40;
      if (others.some(movesWith) || (!isStrict && pair.now.style === pair.was.style)) this.#add(pair);
    }
  }

  /** Where as many like things stand beside the same text as before, each is the one that had its turn. */
  byTurn(isWanted: (item: Item) => boolean): void {
    for (const way of ['after', 'before'] as const) {
      const likesIn = (side: Side): Map<string, Item[]> => {
        const anchors = this.#anchors(side, way);
        return groupBy(this.#left(side, isWanted), (item) =>
          [
            anchors.get(item)?.now.at,
            item.kind,
            item.style,
            item.isLeaf,
            isOwn(item),
            isWorded(item) && item.role,
          ].join(),
        );
      };
      const ours = likesIn('now');
      for (const [key, theirs] of likesIn('was'))
        for (const [at, now] of ours.get(key)?.length === theirs.length ? (ours.get(key) ?? []).entries() : []) {
          const was = theirs[at];
          if (was && (!isWorded(now) || (Math.abs(now.box.x - was.box.x) < 1 && theirs.length < 4)))
            this.#add({ now, was });
        }
    }
  }

  #match(now: Item[], was: Item[], placesOf: (item: Item) => Rect[], worst: number): void {
    const keyOf = ({ kind, style, text, echoOf }: Item, { x, y, width, height }: Rect): string =>
      [kind, style, text, echoOf === undefined, ...[x, y, width, height].map((length) => Math.round(length))].join();
    const byPlace = groupBy(now, (item) => keyOf(item, item.box));
    for (const item of was) {
      const twin = placesOf(item).reduce<Item | undefined>(
        (found, place) => found ?? byPlace.get(keyOf(item, place))?.shift(),
        undefined,
      );
      if (twin) this.#add({ now: twin, was: item });
    }
    if (worst === 0) return;
    const [ours = [], theirs = []] = [now, was].map((items) => items.filter((item) => !this.#pairs.has(item)));
    const isMany = ours.length * theirs.length > MOST_TRIED;
    const tried = theirs.flatMap((item, at) =>
      (isMany ? ours.slice(Math.max(0, at - 8), at + 8) : ours).flatMap((other) => {
        const cost = Math.min(...placesOf(item).map((place) => misfit(other, item, place)));
        return cost < worst ? { now: other, was: item, cost } : [];
      }),
    );
    for (const { cost: _cost, ...pair } of tried.sort((a, b) => a.cost - b.cost))
      if (!this.#pairs.has(pair.now) && !this.#pairs.has(pair.was)) this.#add(pair);
  }

  #shifts(side: Side): (item: Item) => Point[] {
    const [after, before] = [this.#anchors(side, 'after'), this.#anchors(side, 'before')];
    return (item) => {
      const [next, last] = [after.get(item), before.get(item)];
      return [
        ...(next ? [shiftOf(next)] : []),
        ...(last ? [shiftOf(last), endShiftOf(last)] : []),
        ...(!next || !last || item.layer ? [STILL] : []),
      ];
    };
  }

  /** Among the items beside the same text first, and then among all. */
  byPlace(isWanted: (item: Item) => boolean, worst: number): void {
    const shifts = this.#shifts('was');
    const placesOf = (item: Item): Rect[] => shifts(item).map(({ x, y }) => moved(item.box, x, y));
    for (const way of ['after', 'before'] as const) {
      const [ours, theirs] = [this.#anchors('now', way), this.#anchors('was', way)];
      const beside = groupBy(this.#left('now', isWanted), (item) => ours.get(item));
      for (const [anchor, was] of groupBy(this.#left('was', isWanted), (item) => theirs.get(item)))
        this.#match(beside.get(anchor) ?? [], was, placesOf, worst);
    }
    this.#match(this.#left('now', isWanted), this.#left('was', isWanted), placesOf, Math.min(worst, 600));
  }

  singles(side: Side): Single[] {
    const shifts = this.#shifts(side);
    return this.#left(side, () => true).map((item) => ({
      item,
      shifts: side === 'was' ? shifts(item) : shifts(item).map(reversed),
    }));
  }
}

export function pairItems(now: Item[], was: Item[]): Omit<Compared, Side> {
  const pairing = new Pairing(now, was);
  for (const key of [words, wordsAndRole]) pairing.byOnlyWords(key);
  pairing.byPlace(isWorded, 0);
  for (const key of [wordsAndRole, words]) pairing.byWords(key, true);
  pairing.byPlace(isWorded, NO_FIT);
  pairing.byWords(words, false);
  pairing.byPlace(() => true, 0);
  pairing.byTurn(() => true);
  for (const worst of [64, NO_FIT]) pairing.byPlace(() => true, worst);
  return { pairs: pairing.pairs, came: pairing.singles('now'), went: pairing.singles('was') };
}
