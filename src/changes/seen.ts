// Leaves out of a comparison what the outlines tell and the pixels do not show, such as a new tag or a hidden heading.
import { grown, moved, type Point, union } from '../core/rect.js';
import { distance } from './bitmap.js';
import { acrossSide, contrastOfSide, groundOf, inkOf, looksSame, SIDES } from './measure.js';
import { type Compared, isResized, type Pair, reversed, type Single, STILL, shiftOf } from './pair-items.js';
import { NOISE_LEVELS } from './same-pixel.js';
import { type Restyle, reachOf, restylesOf, touchedBy, withoutRestyles } from './styles.js';
import { isIcon, type View } from './views.js';

/** A box shows by its edges, whatever it holds. */
function isSingleSeen({ item, shifts }: Single, own: View, other: View): boolean {
  const { kind, box, isLeaf, style } = item;
  const isNewAt = (by: Point): boolean => !looksSame(own.bitmap, box, other.bitmap, by);
  if (kind !== 'box' || isIcon(item) || (isLeaf && style.includes('background-image')))
    return (
      (kind === 'media' || kind === 'field' || inkOf(own.bitmap, grown(box, kind === 'box' ? 1 : 0)).bounds !== null) &&
      shifts.every(isNewAt)
    );
  return SIDES.some((side) => {
    const colours = acrossSide(own.bitmap, box, side).flat();
    const isOtherAt = ({ x, y }: Point): boolean =>
      acrossSide(other.bitmap, moved(box, x, y), side)
        .flat()
        .filter((colour, at) => distance(colour, colours[at] ?? 0) > NOISE_LEVELS).length > 2;
    return contrastOfSide(own.bitmap, box, side) > 1 && shifts.every(isOtherAt);
  });
}

function isRestyleSeen({ now, was }: Compared, pair: Pair, restyle: Restyle): boolean {
  if (restyle.property === 'background-color') {
    const [ours, theirs] = [groundOf(now.bitmap, pair.now.box), groundOf(was.bitmap, pair.was.box)];
    const sidesOf = (side: 'now' | 'was'): string =>
      `${SIDES.map((each) => acrossSide({ now, was }[side].bitmap, pair[side].box, each)[2]?.at(-1))}`;
    return ours !== theirs || sidesOf('now') !== sidesOf('was');
  }
  const places = pair.now.kind === 'text' ? null : touchedBy(restyle, pair.now);
  return (
    isResized(pair) ||
    !(places ?? [pair.now.box]).every((rect) => looksSame(now.bitmap, rect, was.bitmap, reversed(shiftOf(pair))))
  );
}

function asSeen(compared: Compared, pair: Pair): Pair {
  const { now, was } = pair;
  if (now.text === was.text && now.style === was.style) return pair;
  const isSameAt = (rect: typeof now.box, by: Point): boolean =>
    looksSame(compared.now.bitmap, grown(rect, now.kind === 'text' ? 0 : reachOf(now)), compared.was.bitmap, by);
  const both = union(now.box, moved(was.box, shiftOf(pair).x, shiftOf(pair).y));
  if (isSameAt(both, reversed(shiftOf(pair))) || isSameAt(union(now.box, was.box), STILL))
    return {
      now: {
        ...now,
        text: was.text,
        style: was.style,
        ...(now.kind === 'text' && { box: { ...was.box, x: now.box.x, y: now.box.y } }),
      },
      was,
    };
  const unseen = restylesOf(pair).filter((restyle) => !isRestyleSeen(compared, pair, restyle));
  return unseen.length > 0 ? { now: { ...now, style: withoutRestyles(now.style, unseen) }, was } : pair;
}

export function onlySeen(compared: Compared): Compared {
  const { now, was, pairs, came, went } = compared;
  return {
    now,
    was,
    pairs: pairs.map((pair) => asSeen(compared, pair)),
    came: came.filter((single) => isSingleSeen(single, now, was)),
    went: went.filter((single) => isSingleSeen(single, was, now)),
  };
}
