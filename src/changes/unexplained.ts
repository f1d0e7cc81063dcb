// The pixels have the last word: finds those of one view that the other view and the outlines do not account for.
import { bottom, type Point, type Rect, right, union } from '../core/rect.js';
import { isImage, PixelRules, type Side } from './pixel-rules.js';
import { touchingRegions } from './regions.js';
import { wholePixels } from './same-pixel.js';
import { type Item, isIcon } from './views.js';
import { addShifts, type Zone } from './zones.js';

/** So many pixels of a row are passed over at once where they have only moved. */
const STRETCH = 64;
/** Changed pixels that are much further apart than this are changes of their own. */
const TILE = 6;

export interface Unexplained {
  regions: Rect[];
  /** The images in which something differs, with the box around that. */
  images: Map<Item, Rect>;
  /** The images of which a piece cannot be seen in the other view. */
  unseen: Set<Item>;
}

interface Row {
  y: number;
  zones: Zone[];
  /** How the content around it has moved. */
  around: Point[];
}

class Search {
  readonly #here: Side;
  readonly #there: Side;
  readonly #rules: PixelRules;
  readonly #columns: number;
  readonly #tiles = new Map<number, Rect>();
  readonly #images = new Map<Item, Rect>();
  /** For each pixel of the row at hand: the smallest zone that has it, and whether it has taken a new colour. */
  readonly #owners: Int32Array;
  readonly #recoloured: Uint8Array;

  constructor(here: Side, there: Side) {
    const { width } = here.bitmap.area;
    this.#here = here;
    this.#there = there;
    this.#rules = new PixelRules(here, there);
    this.#columns = Math.ceil(width / TILE);
    this.#owners = new Int32Array(width);
    this.#recoloured = new Uint8Array(width);
  }

  #mark(x: number, y: number, own: Zone | undefined): void {
    const pixel = { x, y, width: 1, height: 1 };
    const tile = Math.floor(y / TILE) * this.#columns + Math.floor(x / TILE);
    if (own?.item && (isImage(own) || isIcon(own.item)))
      this.#images.set(own.item, union(this.#images.get(own.item) ?? pixel, pixel));
    else this.#tiles.set(tile, union(this.#tiles.get(tile) ?? pixel, pixel));
  }

  /** Says whether a stretch of the row has only moved. Where it may have in several ways, its edges have to agree too. */
  #shortCut({ y, zones, around }: Row): (x: number, length: number) => boolean {
    const [here, there] = [this.#here.bitmap, this.#there.bitmap];
    const content = zones.filter(({ state, item }) => state === 'same' && (item?.isLeaf || item?.layer));
    const shifts = content.reduce((all, zone) => addShifts(all, zone.shifts), [...around]);
    const rows = shifts.length === 1 ? [y] : [y - 1, y, y + 1];
    const whole = shifts.flatMap((shift) => wholePixels(shift.y).map((by) => ({ x: Math.round(shift.x), y: by })));
    return (x, length) =>
      (shifts.length === 1 || !content.some(({ rect }) => rect.x < x + length && right(rect) > x)) &&
      whole.some((by) => rows.every((row) => here.hasStretch(there, x, row, length, by)));
  }

  #paintOwners({ y, zones }: Row): void {
    this.#owners.fill(-1);
    this.#recoloured.fill(0);
    for (const [at, { rect, state, recolours }] of zones.entries()) {
      const [start, end] = [Math.max(0, Math.round(rect.x)), Math.max(0, Math.round(right(rect)))];
      if (y < Math.round(rect.y) || y >= Math.round(bottom(rect)) || state === 'trusted') continue;
      this.#owners.fill(at, start, end);
      if (recolours.length > 0) this.#recoloured.fill(1, start, end);
    }
  }

  #searchStretch({ y, zones, around: inRow }: Row, start: number, end: number): void {
    const [here, there, rules] = [this.#here.bitmap, this.#there.bitmap, this.#rules];
    let [lastX, lastOwn, lastOther] = [-2, -2, -2];
    let [owner, around] = [-1, inRow];
    for (let x = start; x < end; x++) {
      const at = this.#owners[x] ?? -1;
      const own = at === -1 ? undefined : zones[at];
      if (own?.state === 'changed') continue;
      if (at !== owner) [owner, around] = [at, (own && this.#here.zones.shiftsWithin(own, y)) ?? inRow];
      const isLeaf = own?.state === 'same' && own.item?.isLeaf;
      const isRecoloured = this.#recoloured[x] === 1;
      const shifts = own && (isLeaf || isRecoloured) ? own.shifts : around;
      const other = there.at(x + Math.round(shifts[0]?.x ?? 0), y + Math.round(shifts[0]?.y ?? 0));
      if (!isRecoloured && shifts.length === 1 && here.at(x, y) === other) continue;
      const isFlat = rules.isFlat(x, y, false);
      if (isFlat && !isLeaf && !isRecoloured) continue;
      // It has the colour of the last one, which was explained.
      const isAsLast = isFlat && lastX === x - 1 && lastOwn === at && lastOther === other;
      const spot = isAsLast ? null : rules.spotAt(x, y, own, around);
      if (spot && !rules.explains(x, y, spot)) this.#mark(x, y, own);
      else if (isAsLast) lastX = x;
      else if (spot && !spot.isOnEdge) [lastX, lastOwn, lastOther] = [x, at, other];
    }
  }

  run(): Unexplained {
    const { bitmap, zones } = this.#here;
    const { width, height } = bitmap.area;
    for (let y = 0; y < height; y++) {
      const row = { y, zones: zones.inRow(y), around: zones.shiftsAround(y) };
      const hasOnlyMoved = this.#shortCut(row);
      if (hasOnlyMoved(0, width)) continue;
      this.#paintOwners(row);
      for (let x = 0; x < width; x += STRETCH) {
        const length = Math.min(STRETCH, width - x);
        if (!hasOnlyMoved(x, length)) this.#searchStretch(row, x, x + length);
      }
    }
    return { regions: touchingRegions(this.#tiles, this.#columns), images: this.#images, unseen: this.#rules.unseen };
  }
}

export function unexplained(here: Side, there: Side): Unexplained {
  return new Search(here, there).run();
}
