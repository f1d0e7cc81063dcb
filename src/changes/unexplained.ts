// The pixels have the last word: finds those of one view that the other view and the outlines do not account for.
import { areaOf, bottom, type Point, type Rect, right, union } from '../core/rect.js';
import { type Bitmap, distance, OUTSIDE } from './bitmap.js';
import { isSameShift } from './pair-items.js';
import { changedRegions, TILE } from './regions.js';
import { contrastAround, isBlendOf, isRecoloured, isStray, NOISE_LEVELS } from './same-pixel.js';
import { isOpaque, type Recolour } from './styles.js';
import type { Item } from './views.js';
import { addShifts, covers, type Zone, type Zones } from './zones.js';

/** A box's border and corners lie this near its edge. */
const EDGE = 16;
/** An icon that takes the colour of a text lies this near it. */
export const BESIDE_TEXT = 28;
const BACKDROP_AREA = 400_000;
const NEIGHBOURS = [
  [-1, 0],
  [1, 0],
  [0, -1],
  [0, 1],
] as const;

export interface Side {
  bitmap: Bitmap;
  zones: Zones;
}

export interface Unexplained {
  regions: Rect[];
  /** The images in which something differs, with the box around that. */
  images: Map<Item, Rect>;
  /** The images of which a piece cannot be seen in the other view. */
  unseen: Set<Item>;
}

/** What is known of the pixel at hand. */
interface Spot {
  own: Zone | undefined;
  shifts: Point[];
  recolours: Recolour[];
  isBare: boolean;
  /** It is drawn by something in the outline, so it may have come out from under something. */
  isOutlined: boolean;
  isOnEdge: boolean;
  /** Something translucent lies over something that has moved otherwise. */
  isMixed: boolean;
}

const isImage = (zone: Zone | undefined): boolean => zone?.item?.kind === 'media';
const isPhoto = (zone: Zone | undefined): boolean => isImage(zone) && !zone?.item?.style.includes('fill:');
const hides = ({ item, rect }: Zone): boolean => Boolean(item?.layer) && areaOf(rect) < BACKDROP_AREA;

/** Each line of a page is rounded by itself. */
function wholePixels(length: number): number[] {
  return Math.abs(length - Math.round(length)) < 0.01 ? [Math.round(length)] : [Math.floor(length), Math.ceil(length)];
}

class Search {
  readonly #here: Side;
  readonly #there: Side;
  readonly #tiles = new Map<number, Rect>();
  readonly #images = new Map<Item, Rect>();
  readonly #unseen = new Set<Item>();

  constructor(here: Side, there: Side) {
    this.#here = here;
    this.#there = there;
  }

  /** Null where a change accounts for the pixel. */
  #spotAt(x: number, y: number, own: Zone | undefined, around: () => Point[]): Spot | null {
    const isLeaf = own?.item?.isLeaf === true && own.state === 'same';
    const spot: Spot = {
      own,
      shifts: [...(isLeaf ? own.shifts : around())],
      recolours: [],
      isBare: true,
      isOutlined: isLeaf,
      isOnEdge: false,
      isMixed: false,
    };
    let [filled, isUnderLayer] = [Number.POSITIVE_INFINITY, false];
    const near = this.#here.zones.inRow(y).filter(({ rect, reach }) => covers(rect, x, y, reach));
    for (const zone of near) {
      const { rect, state, item, shifts, recolours } = zone;
      const isInside = covers(rect, x, y);
      if (isInside && (state === 'changed' || (state === 'trusted' && !isImage(own)))) return null;
      if (state === 'echo' && (zone === own || !covers(rect, x, y, -2)) && !own?.item?.layer) return null;
      if (state !== 'same' || !item) continue;
      const isNearEdge = !covers(rect, x, y, -EDGE) && covers(rect, x, y, item.kind === 'text' ? 2 : zone.reach);
      if (item.layer || (isNearEdge && !isLeaf) || (zone === own && item.style.includes('background-image')))
        addShifts(spot.shifts, shifts);
      if (item.kind !== 'text' && covers(rect, x, y, 1.5) && !covers(rect, x, y, -2.5)) spot.isOnEdge = true;
      spot.isOutlined ||= isNearEdge;
      isUnderLayer ||= hides(zone) && !(isInside && isOpaque(item));
      const applying = recolours.filter(({ fills }) => !(fills || item.kind !== 'text') || covers(rect, x, y, 1));
      spot.recolours.push(...applying.filter(({ fills }) => fills || !isPhoto(own)));
      if (applying.some(({ fills }) => fills)) filled = item.at;
    }
    const isOver = ({ item }: Zone): boolean =>
      item !== undefined && item.kind !== 'text' && (item.at > filled || (!!item.layer && item.at !== filled));
    spot.isBare = !spot.isOnEdge && !near.some(isOver);
    spot.isMixed = isUnderLayer && spot.shifts.length > 1 && spot.isOutlined;
    return spot;
  }

  /** Only edges can tell a change from a move. Those of an outlined box are accounted for. */
  #isFlat(x: number, y: number, isOnEdge: boolean): boolean {
    const { bitmap } = this.#here;
    const colour = bitmap.at(x, y);
    const [left, right, up, down] = [
      bitmap.at(x - 1, y),
      bitmap.at(x + 1, y),
      bitmap.at(x, y - 1),
      bitmap.at(x, y + 1),
    ];
    if (isOnEdge) return (left === colour || right === colour) && (up === colour || down === colour);
    return (
      (left === colour || left === OUTSIDE) &&
      (right === colour || right === OUTSIDE) &&
      (up === colour || up === OUTSIDE) &&
      (down === colour || down === OUTSIDE)
    );
  }

  #matches(x: number, y: number, shift: Point, { own, recolours, isBare, isOnEdge }: Spot): boolean {
    const [here, there] = [this.#here.bitmap, this.#there.bitmap];
    const colour = here.at(x, y);
    const isBlurred = own?.isBlurred || (!isPhoto(own) && wholePixels(shift.x).length > 1);
    return wholePixels(shift.y).some((byY) =>
      wholePixels(shift.x).some((byX) => {
        const other = there.at(x + byX, y + byY);
        if (other === OUTSIDE || colour === OUTSIDE) return colour === OUTSIDE;
        const levels = distance(colour, other);
        if (recolours.length > 0 ? isRecoloured(colour, other, recolours, isBare) : levels <= NOISE_LEVELS) return true;
        if (isBlurred) return isBlendOf(colour, there, x + byX, y + byY);
        const contrast = (): number => Math.min(contrastAround(here, x, y), contrastAround(there, x + byX, y + byY));
        return (!isPhoto(own) || isOnEdge || own?.item?.style.includes('radius')) && isStray(levels, contrast());
      }),
    );
  }

  #isHidden(x: number, y: number, shift: Point): boolean {
    const [atX, atY] = [Math.round(x + shift.x), Math.round(y + shift.y)];
    const back = { x: -shift.x, y: -shift.y };
    const liesOver = (zone: Zone): boolean =>
      zone.state === 'same'
        ? hides(zone) && covers(zone.rect, atX, atY, zone.reach) && !zone.shifts.some((own) => isSameShift(own, back))
        : zone.state !== 'echo' && covers(zone.rect, atX, atY);
    return this.#there.bitmap.at(atX, atY) === OUTSIDE || this.#there.zones.inRow(atY).some(liesOver);
  }

  #explains(x: number, y: number, spot: Spot): boolean {
    const { own, shifts, recolours, isOnEdge, isOutlined, isMixed } = spot;
    const isLeaf = own?.state === 'same' && own.item?.isLeaf && own.item.kind !== 'box';
    if (!(isLeaf && !isOnEdge) && recolours.length === 0 && this.#isFlat(x, y, isOnEdge)) return true;
    // With a choice of places, a pixel alone may match by chance.
    const isSure = shifts.length === 1 || isOnEdge || recolours.length > 0;
    const fits = (shift: Point): boolean =>
      this.#matches(x, y, shift, spot) &&
      (isSure || NEIGHBOURS.every(([byX, byY]) => this.#matches(x + byX, y + byY, shift, spot)));
    if (shifts.some(fits)) return true;
    if (!isLeaf && recolours.some(({ was }) => was === this.#here.bitmap.at(x, y)) && own?.shifts.length !== 1)
      return this.#isFlat(x, y, isOnEdge);
    const isOutOfSight = isMixed || (isOutlined && shifts.some((shift) => this.#isHidden(x, y, shift)));
    if (isOutOfSight && own?.item && isImage(own) && !isOnEdge) this.#unseen.add(own.item);
    return isOutOfSight;
  }

  #mark(x: number, y: number, own: Zone | undefined): void {
    const pixel = { x, y, width: 1, height: 1 };
    const tile = Math.floor(y / TILE) * this.#columns + Math.floor(x / TILE);
    if (own?.item && isImage(own)) this.#images.set(own.item, union(this.#images.get(own.item) ?? pixel, pixel));
    else this.#tiles.set(tile, union(this.#tiles.get(tile) ?? pixel, pixel));
  }

  get #columns(): number {
    return Math.ceil(this.#here.bitmap.area.width / TILE);
  }

  #isSameRow(y: number, zones: Zone[], around: () => Point[]): boolean {
    const [shift, ...others] = zones
      .filter(({ state, item }) => state === 'same' && (item?.isLeaf || item?.layer))
      .reduce((all, { shifts }) => addShifts(all, shifts), [...around()]);
    const row = this.#here.bitmap.rows[y];
    if (!row || !shift || others.length > 0 || shift.x !== 0) return false;
    return wholePixels(shift.y).some((by) => this.#there.bitmap.rows[y + by]?.equals(row));
  }

  #searchRow(y: number, owners: Int32Array): void {
    const [here, there] = [this.#here.bitmap, this.#there.bitmap];
    const zones = this.#here.zones.inRow(y);
    let shifts: Point[] | undefined;
    const around = (): Point[] => (shifts ??= this.#here.zones.shiftsAround(y));
    if (this.#isSameRow(y, zones, around)) return;
    owners.fill(-1);
    const recoloured = new Uint8Array(owners.length);
    for (const [at, { rect, state, recolours }] of zones.entries()) {
      const [start, end] = [Math.max(0, Math.round(rect.x)), Math.max(0, Math.round(right(rect)))];
      if (y < Math.round(rect.y) || y >= Math.round(bottom(rect)) || state === 'trusted') continue;
      owners.fill(at, start, end);
      if (recolours.length > 0) recoloured.fill(1, start, end);
    }
    let last = { x: Number.NaN, own: -1, colour: 0, other: 0 };
    for (let x = 0; x < owners.length; x++) {
      const at = owners[x] ?? -1;
      const own = zones[at];
      if (own?.state === 'changed') continue;
      const isLeaf = own?.state === 'same' && own.item?.isLeaf;
      const [shift] = isLeaf || (own && recoloured[x]) ? own.shifts : around();
      const [colour, other] = [here.at(x, y), there.at(x + Math.round(shift?.x ?? 0), y + Math.round(shift?.y ?? 0))];
      if (!recoloured[x] && colour === other && (isLeaf ? own.shifts : around()).length === 1) continue;
      const isFlat = this.#isFlat(x, y, false);
      if (isFlat && !isLeaf && !recoloured[x]) continue;
      const isAsLast = isFlat && last.x === x - 1 && last.own === at && last.colour === colour && last.other === other;
      const spot = isAsLast ? null : this.#spotAt(x, y, own, around);
      if (spot && !this.#explains(x, y, spot)) this.#mark(x, y, own);
      else if (isAsLast) last.x = x;
      else if (spot && !spot.isOnEdge) last = { x, own: at, colour, other };
    }
  }

  run(): Unexplained {
    const { width, height } = this.#here.bitmap.area;
    const owners = new Int32Array(width);
    for (let y = 0; y < height; y++) this.#searchRow(y, owners);
    return { regions: changedRegions(this.#tiles, this.#columns), images: this.#images, unseen: this.#unseen };
  }
}

export function unexplained(here: Side, there: Side): Unexplained {
  return new Search(here, there).run();
}
