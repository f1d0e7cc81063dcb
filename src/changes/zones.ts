// What the outlines say of each area of one view: where it lies in the other, or that it has no counterpart there.
import { areaOf, bottom, grown, overlaps, type Point, type Rect } from '../core/rect.js';
import { ensure } from '../core/text.js';
import { isSameShift } from './pair-items.js';
import type { Recolour } from './styles.js';
import type { Item } from './views.js';

const BAND = 64;
const SMALL_BOX = 100;

export interface Zone {
  rect: Rect;
  /**
   * `same`: it is in the other view too. `changed`: a change accounts for its pixels, and knows them.
   * `trusted`: a new style accounts for it, unless an image lies there. `echo`: another view shows it.
   */
  state: 'same' | 'changed' | 'trusted' | 'echo';
  item?: Item;
  /** What leads to the other view. A resized box has one for each corner. */
  shifts: Point[];
  /** How far outside its box it may paint. */
  reach: number;
  /** As they lead to the other view. */
  recolours: Recolour[];
  /** It was drawn at another fraction of a pixel, so its edges blend differently. */
  isBlurred?: boolean;
}

export function addShifts(shifts: Point[], more: Point[]): Point[] {
  for (const shift of more) if (!shifts.some((other) => isSameShift(other, shift))) shifts.push(shift);
  return shifts;
}

export function covers({ x, y, width, height }: Rect, atX: number, atY: number, margin = 0): boolean {
  const [centreX, centreY] = [atX + 0.5, atY + 0.5];
  return centreX > x - margin && centreX < x + width + margin && centreY > y - margin && centreY < y + height + margin;
}

export class Zones {
  readonly #bands = new Map<number, Zone[]>();
  readonly #content: Zone[];
  #row: { y: number; zones: Zone[] } = { y: Number.NaN, zones: [] };

  constructor(zones: Zone[], height: number) {
    for (const zone of zones.toSorted((a, b) => areaOf(b.rect) - areaOf(a.rect))) {
      const reached = grown(zone.rect, zone.reach + 4);
      const last = Math.min(bottom(reached), height) / BAND;
      for (let band = Math.max(0, Math.floor(reached.y / BAND)); band <= last; band++)
        ensure(this.#bands, band, () => []).push(zone);
    }
    this.#content = zones.filter(({ state, item }) => state === 'same' && item?.isLeaf && item.layer !== 'fixed');
  }

  /** Those that may paint in this row, largest first. */
  inRow(y: number): Zone[] {
    if (y !== this.#row.y) {
      const band = this.#bands.get(Math.floor(y / BAND)) ?? [];
      this.#row = { y, zones: band.filter(({ rect, reach }) => y >= rect.y - reach - 1 && y < bottom(rect) + reach) };
    }
    return this.#row.zones;
  }

  /** A small box, or one that lies over the rest, takes along what it holds. Null for any other. */
  shiftsWithin(own: Zone, y: number): Point[] | null {
    if (own.state !== 'same' || (!own.item?.layer && own.rect.height > SMALL_BOX)) return null;
    const inner = this.inRow(y).filter(
      ({ state, item, rect }) =>
        state === 'same' && item?.isLeaf && item.layer === own.item?.layer && overlaps(rect, own.rect),
    );
    return inner.reduce((all: Point[], { shifts }) => addShifts(all, shifts), [...own.shifts]);
  }

  /** How the content in this row has moved, or else that just above and below it. */
  shiftsAround(y: number): Point[] {
    const beside = this.inRow(y).filter(({ state, item }) => state === 'same' && item?.isLeaf && !item.layer);
    if (beside.length > 0) return beside.reduce((all: Point[], { shifts }) => addShifts(all, shifts), []);
    let [above, below]: (Zone | undefined)[] = [];
    for (const zone of this.#content) {
      if (zone.rect.y <= y && (!above || bottom(zone.rect) > bottom(above.rect))) above = zone;
      if (zone.rect.y > y && (!below || zone.rect.y < below.rect.y)) below = zone;
    }
    return addShifts([...(above?.shifts ?? [{ x: 0, y: 0 }])], below?.shifts ?? []);
  }
}
