// The icons, images and backgrounds whose pixels differ, and whether each is an icon that was only drawn anew.
import { between, bottom, grown, type Rect, right } from '../../core/rect.js';
import { ensure } from '../../core/text.js';
import { distance } from '../bitmap.js';
import type { Finding } from '../finding.js';
import { degreesBetween, groundOf, hueOf, type Ink, inkOf, isSameShape, shapeOf, sketchOf } from '../measure.js';
import { type Compared, isReshaped, isResized, type Pair } from '../pair-items.js';
import { lengthOf } from '../styles.js';
import { holds, ICON_PX, type Item, isIcon, type View } from '../views.js';
import { nameOf } from '../words.js';

type Side = keyof Pair;

interface Drawing extends Ink {
  box: Rect;
  shape: number[];
}

/** Of a box with words in it, the wider of the two ends that they leave free. */
function placeOf(item: Item, { items }: View): Rect {
  if (item.isLeaf && item.kind !== 'field') return item.box;
  const inside = grown(
    item.box,
    -lengthOf(item, 'border-width') - 0.3 * Math.min(lengthOf(item, 'border-radius'), item.box.height / 2),
  );
  const words = items.find(
    ({ at, kind, box }) => at > item.at && at < item.at + 4 && kind === 'text' && holds(item.box, box),
  )?.box;
  if (!words) return inside;
  const isBefore =
    words.x - inside.x > 10 &&
    (words.x - inside.x >= right(inside) - right(words) || right(inside) - right(words) > ICON_PX);
  return between(
    isBefore ? inside.x : right(words) + 1,
    inside.y,
    isBefore ? words.x - 1 : right(inside),
    bottom(inside),
  );
}

function drawingOf(item: Item, view: View): Drawing {
  const box = placeOf(item, view);
  const ink = inkOf(
    view.bitmap,
    box,
    groundOf(view.bitmap, item.isLeaf ? grown(box, Math.min(box.width, ICON_PX) / 2) : item.box),
  );
  return { ...ink, box, shape: shapeOf(view.bitmap, ink) };
}

const isSmall = ({ bounds }: Drawing): boolean => bounds !== null && Math.max(bounds.width, bounds.height) <= ICON_PX;
const isLike = (a: Drawing, b: Drawing, slack: number): boolean =>
  isSameShape(a.shape, b.shape, slack) && distance(a.colour, b.colour) < 24;

/** An icon of another colour may mean something else. */
function isSameColour({ colour: now }: Drawing, { colour: was }: Drawing): boolean {
  return (
    (degreesBetween(now, was) ?? 0) < 40 && ((hueOf(now) === null) === (hueOf(was) === null) || distance(now, was) < 48)
  );
}

export class Drawings {
  readonly #compared: Compared;
  /** Those that draw an icon, or have an image as their background. */
  readonly #candidates: Pair[];
  readonly #changed = new Set<Pair>();
  readonly #drawings = new Map<Pair, Record<Side, Drawing>>();

  constructor(compared: Compared) {
    this.#compared = compared;
    this.#candidates = compared.pairs.filter((pair) =>
      [pair.now, pair.was].every((item) => isIcon(item) || item.style.includes('url(')),
    );
  }

  add(pair: Pair): void {
    this.#changed.add(pair);
  }

  /** Whether pixels that differ there are those of one of them. */
  takes(side: Side, rect: Rect): boolean {
    const owner = this.#candidates.findLast(
      (pair) => holds(grown(pair[side].box, 2), rect) && holds(grown(this.#of(pair)[side].box, 4), rect),
    );
    if (owner) this.add(owner);
    return owner !== undefined;
  }

  #of(pair: Pair): Record<Side, Drawing> {
    return ensure(this.#drawings, pair, () => ({
      now: drawingOf(pair.now, this.#compared.now),
      was: drawingOf(pair.was, this.#compared.was),
    }));
  }

  /** An icon that is redrawn is so everywhere. If its likes have mostly become something else, or stayed, it was swapped. */
  #isSwapped(pair: Pair): boolean {
    const own = this.#of(pair);
    const likes = this.#candidates
      .filter(({ was }) => was.text === pair.was.text && was.box.height === pair.was.box.height)
      .slice(0, 60)
      .map((other) => this.#of(other))
      .filter(({ was }) => isLike(was, own.was, 0.06));
    return likes.length > 1 && 2 * likes.filter(({ now }) => isLike(now, own.now, 0.3)).length <= likes.length;
  }

  #findingOf(pair: Pair): Finding[] {
    const [{ now, was }, drawn] = [pair, this.#of(pair)];
    const place = { now: drawn.now.box, was: drawn.was.box };
    const isIconic =
      now.role !== 'canvas' &&
      [now, was].every((item) => item.kind !== 'media' || isIcon(item)) &&
      isSmall(drawn.now) &&
      isSmall(drawn.was);
    if (
      isIconic &&
      isSameColour(drawn.now, drawn.was) &&
      (now.text === was.text || !now.text || !was.text) &&
      !this.#isSwapped(pair)
    ) {
      const look = [drawn.now, drawn.was].map(({ shape }) => shape.map((share) => Math.round(share * 2)).join(''));
      return [
        { kind: 'icon', key: ['icon', look], says: 'an icon was redrawn', text: 'icons were redrawn', ...place, look },
      ];
    }
    // Of an image with another size, only the size may be new.
    if (!isIconic && isResized(pair) && !isReshaped(pair) && isLike(drawn.now, drawn.was, 0.15)) return [];
    const name =
      now.isLeaf || now.kind === 'media'
        ? isIconic && !now.label
          ? 'an icon'
          : nameOf(now)
        : `the ${isIconic ? 'icon' : 'background'} of ${nameOf(now)}`;
    const digests = (['now', 'was'] as const).map((side) => sketchOf(this.#compared[side].bitmap, place[side]));
    const says =
      now.kind === 'media' && was.text && now.text && now.text !== was.text
        ? `${nameOf(was)} became ${nameOf(now)}`
        : `${name} has changed`;
    return [{ kind: 'image', key: ['image', digests], says, ...place }];
  }

  findings(): Finding[] {
    return [...this.#changed].flatMap((pair) => this.#findingOf(pair));
  }
}
