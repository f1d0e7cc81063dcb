// What lies over and under a thing, and which covers a user expects.
import { bottom, overlaps } from '../../core/rect.js';
import { ensure } from '../../core/text.js';
import type { Compared, Pair } from '../pair-items.js';
import { isOpaque } from '../styles.js';
import { holds, type Item } from '../views.js';

const BAND_PX = 64;

/** It is painted where the item is, and is not the ground that the item stands on. */
function isOver(cover: Item, item: Item): boolean {
  const isGround = holds(cover.box, item.box) && cover.at < item.at && (cover.layer === item.layer || isOpaque(cover));
  return (
    cover.kind === 'box' && overlaps(cover.box, item.box) && !isGround && /background|box-shadow/.test(cover.style)
  );
}

export class Surroundings {
  readonly compared: Compared;
  readonly #earlier: Map<number, Item>;
  readonly #bands = new Map<number, Item[]>();
  readonly #shownElsewhere: Set<number>;

  /** `shownElsewhere` are the places in the outline of what another part of the picture shows once more. */
  constructor(compared: Compared, shownElsewhere: Set<number>) {
    this.compared = compared;
    this.#shownElsewhere = shownElsewhere;
    this.#earlier = new Map(compared.pairs.map(({ now, was }) => [now.at, was]));
    for (const item of [...compared.pairs.map(({ now }) => now), ...compared.came.map((single) => single.item)])
      for (let band = Math.floor(item.box.y / BAND_PX); band <= bottom(item.box) / BAND_PX; band++)
        ensure(this.#bands, band, () => []).push(item);
  }

  earlierOf({ at }: Item): Item | undefined {
    return this.#earlier.get(at);
  }

  /** Today's items whose boxes overlap its own. */
  near({ box, at }: Item): Item[] {
    const bands = [box.y, box.y + box.height / 2, bottom(box)].map((y) => Math.floor(y / BAND_PX));
    const all = new Set(bands.flatMap((band) => this.#bands.get(band) ?? []));
    return [...all].filter((other) => other.at !== at && overlaps(other.box, box));
  }

  /** A dialog, a menu or a notice floats over the page. A bar may cover what can be scrolled out from under it. */
  mayCover(cover: Item, item: Item): boolean {
    const { area } = this.compared.now.bitmap;
    if (/dialog|alert|status/.test(cover.role)) return !holds(cover.box, item.box) || cover.at > item.at;
    if (!cover.layer) return false;
    if (cover.layer === item.layer)
      return (
        cover.kind === 'box' && cover.at > item.at && (cover.layer === 'fixed' || cover.style.includes('box-shadow'))
      );
    const isBar = cover.box.width > area.width - 20 && cover.box.height < area.height / 2;
    return !isBar || this.#shownElsewhere.has(item.at);
  }

  isCovered(item: Item): boolean {
    return this.near(item).some((other) => isOver(other, item) && this.mayCover(other, item));
  }

  /** Then its pixels are not its own. */
  isOrWasCovered({ now, was }: Pair): boolean {
    return (
      this.isCovered(now) || this.compared.was.floating.some((other) => other.layer !== was.layer && isOver(other, was))
    );
  }
}
