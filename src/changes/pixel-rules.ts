// Whether one pixel of a view is accounted for: by the other view's pixels, or by a change that the outlines tell of.
import { areaOf, type Point } from '../core/rect.js';
import { type Bitmap, distance, OUTSIDE } from './bitmap.js';
import { isSameShift } from './pair-items.js';
import {
  contrastAround,
  edgeAt,
  hasFaded,
  isBlend,
  isBlendOf,
  isRecoloured,
  isStray,
  NOISE_LEVELS,
  wholePixels,
} from './same-pixel.js';
import { isOpaque, type Recolour } from './styles.js';
import { type Item, isIcon } from './views.js';
import { addShifts, covers, type Zone, type Zones } from './zones.js';

/** A box's border and corners lie this near its edge. */
const EDGE = 16;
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

/** What is known of the pixel at hand. */
interface Spot {
  own: Zone | undefined;
  shifts: Point[];
  recolours: Recolour[];
  isBare: boolean;
  /** It is drawn by something in the outline, so it may have come out from under something. */
  isOutlined: boolean;
  isOnEdge: boolean;
  /** A shadow shows on some colours only. */
  isInShadow: boolean;
  /** Something translucent lies over something that has moved otherwise. */
  isMixed: boolean;
}

export const isImage = (zone: Zone | undefined): boolean => zone?.item?.kind === 'media';
const isPhoto = (zone: Zone | undefined): boolean => isImage(zone) && !zone?.item?.style.includes('fill:');
const hides = ({ item, rect }: Zone): boolean => Boolean(item?.layer) && areaOf(rect) < BACKDROP_AREA;

export class PixelRules {
  /** The images of which a piece cannot be seen in the other view. */
  readonly unseen = new Set<Item>();
  readonly #here: Side;
  readonly #there: Side;

  constructor(here: Side, there: Side) {
    this.#here = here;
    this.#there = there;
  }

  /** Null where a change accounts for the pixel. */
  spotAt(x: number, y: number, own: Zone | undefined, around: Point[]): Spot | null {
    const isLeaf = own?.item?.isLeaf === true && own.state === 'same';
    const spot: Spot = {
      own,
      shifts: [...(isLeaf ? own.shifts : around)],
      recolours: [],
      isBare: true,
      isOutlined: isLeaf,
      isOnEdge: false,
      isInShadow: false,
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
      if (
        item.layer ||
        ((isNearEdge || isIcon(item)) && !isLeaf) ||
        (zone === own && item.style.includes('background-image'))
      )
        addShifts(spot.shifts, shifts);
      if (item.kind !== 'text' && covers(rect, x, y, 1.5) && !covers(rect, x, y, -2.5)) spot.isOnEdge = true;
      spot.isOutlined ||= isNearEdge;
      spot.isInShadow ||= !isInside && !isImage(own) && item.style.includes('box-shadow');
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
  isFlat(x: number, y: number, isOnEdge: boolean): boolean {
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

  #matches(x: number, y: number, shift: Point, { own, recolours, isBare, isOnEdge, isInShadow }: Spot): boolean {
    const [here, there] = [this.#here.bitmap, this.#there.bitmap];
    const colour = here.at(x, y);
    const isBlurred = own?.isBlurred || (!isPhoto(own) && wholePixels(shift.x).length > 1);
    return wholePixels(shift.y).some((byY) =>
      wholePixels(shift.x).some((byX) => {
        const other = there.at(x + byX, y + byY);
        if (other === OUTSIDE || colour === OUTSIDE) return colour === OUTSIDE;
        const levels = distance(colour, other);
        if (recolours.length === 0 && levels <= NOISE_LEVELS) return true;
        if (recolours.length > 0 && isRecoloured(colour, other, recolours, isBare)) {
          // New colours leave each shape as it was.
          const edge = isInShadow || (isOnEdge && !isImage(own)) ? 0 : edgeAt(here, x, y);
          return edge === 0 || !hasFaded(edge, contrastAround(there, x + byX, y + byY));
        }
        if (isBlurred) return isBlendOf(colour, there, x + byX, y + byY);
        const contrast = (): number => Math.min(contrastAround(here, x, y), contrastAround(there, x + byX, y + byY));
        // An image may be a drawing too, but then only its blended pixels stray.
        const isDrawn = (): boolean =>
          own?.item?.role !== 'canvas' &&
          (isBlend(here, x, y) || levels <= 8) &&
          (isBlend(there, x + byX, y + byY) || levels <= 8);
        return isStray(levels, contrast()) && (!isPhoto(own) || own?.item?.style.includes('radius') || isDrawn());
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

  explains(x: number, y: number, spot: Spot): boolean {
    const { own, shifts, recolours, isOnEdge, isOutlined, isMixed } = spot;
    const isLeaf = own?.state === 'same' && own.item?.isLeaf && own.item.kind !== 'box';
    const isExact = isLeaf || (own?.shifts.length === 1 && !covers(own.rect, x, y, -3));
    if (!isExact && recolours.length === 0 && this.isFlat(x, y, isOnEdge)) return true;
    // With a choice of places, a pixel alone may match by chance.
    const isSure = shifts.length === 1 || isOnEdge || recolours.length > 0;
    const fits = (shift: Point): boolean =>
      this.#matches(x, y, shift, spot) &&
      (isSure || NEIGHBOURS.every(([byX, byY]) => this.#matches(x + byX, y + byY, shift, spot)));
    if (shifts.some(fits)) return true;
    if (!isLeaf && recolours.some(({ was }) => was === this.#here.bitmap.at(x, y)) && own?.shifts.length !== 1)
      return this.isFlat(x, y, isOnEdge);
    const isOutOfSight = isMixed || (isOutlined && shifts.some((shift) => this.#isHidden(x, y, shift)));
    if (isOutOfSight && own?.item && isImage(own) && !isIcon(own.item) && !isOnEdge) this.unseen.add(own.item);
    return isOutOfSight;
  }
}
