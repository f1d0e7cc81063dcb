// What was fine and is not any more, measured on the two pictures. It guards shared decisions and carry-over alike.
import { bottom, grown, intersection, overlaps, type Rect, right, sharesRows } from '../core/rect.js';
import { ensure, groupBy } from '../core/text.js';
import { distance } from './bitmap.js';
import type { Finding } from './finding.js';
import { contrastOf, contrastOfSide, degreesBetween, groundOf, type Ink, inkOf, looksSame, SIDES } from './measure.js';
import { type Compared, isOwn, isResized, isSameShift, type Pair, reversed, STILL, shiftOf } from './pair-items.js';
import { colourOf, isOpaque, lengthOf, styleValue } from './styles.js';
import { holds, type Item, isIcon, isWrapped, type View } from './views.js';
import { nameOf } from './words.js';

/** https://www.w3.org/TR/WCAG22/#non-text-contrast */
const LEAST_CONTRAST = 3;
/** A longer text is a sentence, which may wrap. */
const LONGEST_LABEL = 50;
const BAND_PX = 64;

type Side = keyof Pair;

/** The first and last line of a wrapped text leave room for other things. */
function solidPartOf(item: Item): Rect {
  const line = isWrapped(item) ? 1.6 * lengthOf(item, 'font-size') : 0;
  return { ...item.box, y: item.box.y + line, height: Math.max(0, item.box.height - 2 * line) };
}

/** Lines that are set tightly touch each other. */
function collide(a: Item, b: Item): boolean {
  const { width, height } = intersection(solidPartOf(a), solidPartOf(b));
  return width > 2 && height > Math.min(a.box.height, b.box.height, 20) * 0.4;
}

/** A text may be a little taller than its line. */
const fitsIn = (inner: Rect, { x, y, width, height }: Rect): boolean =>
  holds({ x: x - 1, y: y - 3, width: width + 2, height: height + 6 }, inner);

class Harm {
  readonly #compared: Compared;
  readonly #earlier: Map<number, Item>;
  readonly #bands = new Map<number, Item[]>();
  /** The places in the outline of the things that another part of the picture shows once more. */
  readonly #shownElsewhere: Set<number>;

  constructor(compared: Compared, shownElsewhere: Set<number>) {
    this.#compared = compared;
    this.#shownElsewhere = shownElsewhere;
    this.#earlier = new Map(compared.pairs.map(({ now, was }) => [now.at, was]));
    for (const item of [...compared.pairs.map(({ now }) => now), ...compared.came.map((single) => single.item)])
      for (let band = Math.floor(item.box.y / BAND_PX); band <= bottom(item.box) / BAND_PX; band++)
        ensure(this.#bands, band, () => []).push(item);
  }

  #near({ box, at }: Item): Item[] {
    const bands = [box.y, box.y + box.height / 2, bottom(box)].map((y) => Math.floor(y / BAND_PX));
    return [...new Set(bands.flatMap((band) => this.#bands.get(band) ?? []))].filter(
      (other) => other.at !== at && overlaps(other.box, box),
    );
  }

  /** A dialog, a menu or a notice floats over the page. A bar does no harm to what can be scrolled out from under it. */
  #mayCover(cover: Item, item: Item): boolean {
    if (!cover.layer || cover.layer === item.layer)
      return /dialog|alert|status/.test(cover.role) && !holds(cover.box, item.box);
    const { area } = this.#compared.now.bitmap;
    const isBar =
      cover.box.width > area.width - 20 &&
      cover.box.height < area.height / 2 &&
      !/dialog|alert|status/.test(cover.role);
    return !isBar || this.#shownElsewhere.has(item.at);
  }

  /** What lies under one of those is not measured. */
  #isUnderLayer(item: Item, side: Side): boolean {
    const isOver = (other: Item): boolean =>
      other.kind === 'box' &&
      overlaps(other.box, item.box) &&
      !(holds(other.box, item.box) && other.layer === item.layer) &&
      /background|box-shadow/.test(other.style);
    const others = side === 'now' ? this.#near(item) : this.#compared.was.floating;
    return others.some(
      (other) =>
        isOver(other) &&
        (side === 'was'
          ? other.layer !== item.layer
          : other.layer &&
            ((other.layer === item.layer && other.at > item.at && other.layer === 'fixed') ||
              this.#mayCover(other, item))),
    );
  }

  #contrastOf(item: Item, { bitmap }: View, ink: Ink): number {
    if (item.kind === 'field' || (item.kind === 'box' && !isIcon(item)))
      return Math.max(...SIDES.map((side) => contrastOfSide(bitmap, item.box, side)));
    // Thin letters never reach their colour, and by how much depends on the font.
    const colour = item.kind === 'text' ? colourOf(item, 'color') : null;
    return colour !== null &&
      distance(ink.colour, ink.ground) > 0.6 * distance(colour, ink.ground) &&
      distance(ink.colour, colour) <= distance(ink.ground, colour) * 0.4
      ? contrastOf(colour, ink.ground)
      : ink.contrast;
  }

  /** By its pixels. */
  #fading(pair: Pair): string | false {
    const { now, was } = pair;
    const [ours, theirs] = [this.#compared.now, this.#compared.was];
    const isMeasured =
      now.kind === 'text' ||
      now.kind === 'field' ||
      isIcon(now) ||
      (now.kind === 'box' &&
        now.isLeaf &&
        Math.min(now.box.width, now.box.height) > 3 &&
        !/^(cell|tr|row)$/.test(now.role));
    const margin = now.kind === 'text' ? 0 : 2;
    if (
      !isMeasured ||
      (!isResized(pair) && looksSame(ours.bitmap, grown(now.box, margin), theirs.bitmap, reversed(shiftOf(pair))))
    )
      return false;
    if (this.#isUnderLayer(now, 'now') || this.#isUnderLayer(was, 'was')) return false;
    const [ink, earlier] = [inkOf(ours.bitmap, now.box), inkOf(theirs.bitmap, was.box)];
    const [contrast, before] = [this.#contrastOf(now, ours, ink), this.#contrastOf(was, theirs, earlier)];
    // An edge that was faint on purpose is harmed only once it is nearly gone.
    const isFaint =
      now.kind === 'text'
        ? contrast < LEAST_CONTRAST && contrast < before * (before < LEAST_CONTRAST ? 0.9 : 0.97)
        : before > 1.15 &&
          contrast < LEAST_CONTRAST &&
          contrast - 1 < (before - 1) / 4 &&
          (now.kind !== 'field' || !/submit|button/.test(now.role));
    const isAsStyled =
      now.kind === 'text' &&
      ink.ground === earlier.ground &&
      ['color', 'opacity'].every((name) => styleValue(now, name) === styleValue(was, name)) &&
      2 * distance(ink.colour, ink.ground) > distance(earlier.colour, earlier.ground);
    if (isFaint && !isAsStyled)
      return contrast < 1.05
        ? 'cannot be seen now'
        : `is hard to see now: its contrast fell from ${before.toFixed(1)}:1 to ${contrast.toFixed(1)}:1`;
    if (now.kind !== 'text' || !ink.bounds || !earlier.bounds || isWrapped(now) || isWrapped(was)) return false;
    const marginsOf = ({ box }: Item, bounds: Rect): number[] =>
      [bounds.x - box.x, right(box) - right(bounds), bounds.y - box.y, bottom(box) - bottom(bounds)].map(
        (length) => length / lengthOf(now, 'font-size'),
      );
    const [margins, earlierMargins] = [marginsOf(now, ink.bounds), marginsOf(was, earlier.bounds)];
    const isSame = now.text === was.text && /text-transform/.test(now.style) === /text-transform/.test(was.style);
    return (
      margins.some((ems, at) =>
        isSame ? ems > (at < 2 ? 2 : 1) * (earlierMargins[at] ?? 0) + 0.4 : at < 2 && ems > 1.2,
      ) && 'is cut off'
    );
  }

  /** By its box and those around it. `was` is missing for a thing that is new. */
  #crowding(now: Item, was: Item | undefined): string | false {
    const { now: ours, was: theirs } = this.#compared;
    const sticksOut = ({ box }: Item, { bitmap: { area }, kind }: View): boolean =>
      kind === 'page' &&
      (box.x < -2 || right(box) > Math.min(area.width, theirs.bitmap.area.width) + 2 || bottom(box) > area.height + 3);
    if (now.kind === 'box' && now.role !== 'button') return false;
    if (sticksOut(now, ours) && !(was && sticksOut(was, theirs))) return 'leaves the window';
    if (now.kind === 'media' || now.kind === 'box') return false;
    if (was && now.isCut && !was.isCut && !now.goesOn) return 'is cut off';
    const isLabel = now.text.length <= LONGEST_LABEL && (now.text === was?.text || /^(button|tab)$/.test(now.role));
    const near = this.#near(now);
    const isInParagraph = near.some((other) => other.kind === 'text' && other.layer === now.layer);
    if (was && isLabel && isWrapped(now) && !isWrapped(was) && !isInParagraph) return 'wraps now';
    for (const other of near) {
      const earlier = this.#earlier.get(other.at);
      const isGround = other.kind !== 'text' && other.at < now.at && (other.layer === now.layer || !other.layer);
      if (
        isGround &&
        was &&
        earlier &&
        fitsIn(was.box, earlier.box) &&
        !fitsIn(now.box, other.box) &&
        SIDES.some((side) => contrastOfSide(ours.bitmap, other.box, side) > 1)
      )
        return 'sticks out of its box';
      if (other.kind === 'text' && other.at < now.at) continue;
      const isInside = now.kind !== 'text' && holds(now.box, other.box);
      const isSolid = other.kind !== 'box' || (isOpaque(other) && other.layer !== now.layer);
      const isNew =
        !(was && earlier && collide(was, earlier)) &&
        !(isGround && (other.kind === 'box' || holds(other.box, now.box)));
      if (
        isNew &&
        isSolid &&
        !isInside &&
        collide(now, other) &&
        !this.#mayCover(other, now) &&
        !this.#mayCover(now, other) &&
        !this.#isUnderLayer(now, 'now') &&
        !this.#isUnderLayer(other, 'now')
      )
        return other.kind === 'box' ? `lies under ${nameOf(other)}` : `overlaps ${nameOf(other)}`;
    }
    return false;
  }

  /** Of two things that float over each other, the other is on top now. */
  #fallenBehind({ now, was }: Pair): string | false {
    const { now: ours, was: theirs } = this.#compared;
    const isOnTop = (view: View, one: Item, other: Item): boolean =>
      overlaps(one.box, other.box) &&
      groundOf(view.bitmap, intersection(one.box, other.box)) === colourOf(one, 'background-color');
    const over =
      now.layer &&
      colourOf(now, 'background-color') !== null &&
      !looksSame(ours.bitmap, now.box, theirs.bitmap, reversed(shiftOf({ now, was }))) &&
      this.#near(now).find((other) => {
        const earlier = this.#earlier.get(other.at);
        return (
          other.layer &&
          earlier &&
          !isOnTop(ours, now, other) &&
          isOnTop(ours, other, now) &&
          isOnTop(theirs, was, earlier) &&
          !isOnTop(theirs, earlier, was)
        );
      });
    return over ? `lies under ${nameOf(over)} now` : false;
  }

  /** It stood right after the other on one line, and has fallen to the next. */
  #hasFallen({ now, was }: Pair, last: Pair | undefined): boolean {
    const gap = last ? was.box.x - right(last.was.box) : -1;
    return (
      last !== undefined &&
      gap > -1 &&
      gap < 48 &&
      sharesRows(was.box, last.was.box) &&
      ![now, was, last.now, last.was].some((item) => isWrapped(item) || item.text.length > LONGEST_LABEL) &&
      now.box.y >= bottom(last.now.box) - 2 &&
      now.box.x < right(last.now.box) &&
      now.layer === last.now.layer &&
      !this.#near(now).some(isWrapped)
    );
  }

  /** Two fills, or two inks, that meant different things. */
  #likenesses(): [Pair, string][] {
    const { now: ours, pairs } = this.#compared;
    const coloured = pairs.flatMap((pair) => {
      const property = pair.now.kind === 'text' ? 'color' : 'background-color';
      const [now, was] = [colourOf(pair.now, property), colourOf(pair.was, property)];
      return now === null || was === null || !isOwn(pair.now) ? [] : { pair, property, now, was };
    });
    const distinct = [
      ...groupBy(coloured, ({ property, now, was, pair }) => [property, now, was, pair.now.role].join()).values(),
    ].flatMap(([first]) => first ?? []);
    return distinct.flatMap((one): [Pair, string][] => {
      const like =
        one.now === one.was
          ? undefined
          : distinct.find((other) => {
              if (other.property !== one.property) return false;
              const [a, b] = [one.pair.now, other.pair.now];
              const arePeers =
                a.role === b.role &&
                a.kind === b.kind &&
                Math.abs(a.box.height - b.box.height) < 1 &&
                (a.kind === 'box'
                  ? a.role === 'button'
                  : groundOf(ours.bitmap, a.box) === groundOf(ours.bitmap, b.box) &&
                    (degreesBetween(one.was, one.was) ?? degreesBetween(other.was, other.was)) !== null);
              return (
                ((degreesBetween(one.was, other.was) ?? 0) >= 40 &&
                  (degreesBetween(one.now, other.now) ?? 180) <= 18 &&
                  distance(one.now, other.now) <= 90) ||
                (arePeers && distance(one.was, other.was) >= 64 && distance(one.now, other.now) <= 16)
              );
            });
      return like ? [[one.pair, `now has the colour of ${nameOf(like.pair.now)}`]] : [];
    });
  }

  find(): Finding[] {
    const pairs = this.#compared.pairs.filter(({ now }) => isOwn(now));
    const hasMoves =
      this.#compared.came.length > 0 || pairs.some((pair) => isResized(pair) || !isSameShift(shiftOf(pair), STILL));
    const worded = pairs.filter(({ now }) => now.kind === 'text' || now.kind === 'field');
    const harmed: [Pair, string | false][] = [
      ...pairs.map((pair): [Pair, string | false] => [
        pair,
        (hasMoves && this.#crowding(pair.now, pair.was)) || this.#fading(pair) || this.#fallenBehind(pair),
      ]),
      ...worded.map((pair, at): [Pair, string | false] => [
        pair,
        this.#hasFallen(pair, worded[at - 1]) && 'has fallen to the next line',
      ]),
      ...this.#compared.came.map(({ item }): [Pair, string | false] => [
        { now: item, was: item },
        isOwn(item) && this.#crowding(item, undefined),
      ]),
      ...this.#likenesses(),
    ];
    return harmed.flatMap(([{ now, was }, what]) =>
      what
        ? {
            kind: 'harm',
            key: ['harm', now.label, what],
            says: `${nameOf(now)} ${what}`,
            text: what,
            now: now.box,
            was: was.box,
          }
        : [],
    );
  }
}

export function harmIn(compared: Compared, shownElsewhere: Set<number>): Finding[] {
  return new Harm(compared, shownElsewhere).find();
}
