// The zones that an item gives one of the two views.
import { grown, type Point, type Rect, rounded } from '../core/rect.js';
import { endShiftOf, isResized, type Pair, shiftOf } from './pair-items.js';
import { reachOf, recoloursOf, restylesOf, touchedBy } from './styles.js';
import { type Item, isIcon } from './views.js';
import { addShifts, type Zone } from './zones.js';

/** An icon that takes the colour of a text lies this near it. */
const BESIDE_TEXT = 28;
/** What is around an icon may give it a glow, which no item tells of. */
const GLOW = 10;

export function plainZone(rect: Rect, state: Zone['state']): Zone {
  return { rect, state, shifts: [], reach: 1, recolours: [] };
}

/** For an item with no counterpart that its pixels could be held against. */
function zoneAround(item: Item, state: 'changed' | 'echo'): Zone {
  return plainZone(grown(item.box, reachOf(item)), state);
}

/** A box that came or went accounts for its edges. Only its fill may account for what stays inside it. */
export function zonesOfSingle(item: Item): Zone[] {
  if (item.echoOf !== undefined) return [zoneAround(item, 'echo')];
  if (item.kind !== 'box' || item.isLeaf || item.style.includes('background')) return [zoneAround(item, 'changed')];
  return (touchedBy({ property: 'border-width', now: '', was: '' }, item) ?? []).map((rect) =>
    plainZone(rect, 'changed'),
  );
}

/** Whether its pixels cannot be foreseen from those that it had. */
export function isRedrawn(pair: Pair): boolean {
  const { now, was } = pair;
  if (now.kind !== was.kind || (now.text !== was.text && now.kind !== 'media')) return true;
  const isShaped =
    now.kind === 'text' ||
    (now.isLeaf && now.style.includes('gradient(')) ||
    now.kind === 'media' ||
    (isIcon(now) && isIcon(was));
  return (
    (isShaped && isResized(pair)) ||
    (now.isLeaf && restylesOf(pair).some((restyle) => recoloursOf(restyle).length === 0 && !touchedBy(restyle, now)))
  );
}

function shiftsOf(pair: Pair): Point[] {
  const [start, end] = [shiftOf(pair), endShiftOf(pair)];
  // An image is drawn from a whole pixel on.
  const [now, was] = [rounded(pair.now.box), rounded(pair.was.box)];
  if (pair.now.kind === 'media' && !pair.now.style.includes('fill:')) return [{ x: now.x - was.x, y: now.y - was.y }];
  if (!isResized(pair)) return [start];
  const middle = { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 };
  return addShifts(
    [start],
    [end, middle].flatMap(({ x, y }) => [
      { x, y },
      { x: start.x, y },
      { x, y: start.y },
      { x: end.x, y },
    ]),
  );
}

/** For the view that `pair.was` lies in. */
export function zonesOfPair(pair: Pair): Zone[] {
  const { now, was: item } = pair;
  if (item.echoOf !== undefined && isResized(pair)) return [zoneAround(item, 'echo')];
  if (isRedrawn(pair)) return [zoneAround(item, 'changed')];
  const restyles = restylesOf(pair);
  const recolours = restyles.flatMap(recoloursOf);
  const [size, other] = [rounded(item.box), rounded(now.box)];
  const shifts = shiftsOf(pair);
  const isAtAnotherFraction = item.style.includes('fill:') && shifts.some(({ y }) => !Number.isInteger(y));
  const isBlurred =
    item.kind !== 'text' &&
    item.isLeaf &&
    (isAtAnotherFraction || (item.kind === 'media' && (size.width !== other.width || size.height !== other.height)));
  const reach =
    item.kind === 'text' && recolours.length > 0 ? BESIDE_TEXT : Math.max(reachOf(item), isIcon(item) ? GLOW : 0);
  const touched = restyles
    .filter((restyle) => recoloursOf(restyle).length === 0)
    .flatMap((restyle) =>
      [item, { ...item, style: now.style }].flatMap(
        (look) => touchedBy(restyle, look) ?? grown(look.box, reachOf(look)),
      ),
    );
  return [
    { rect: item.box, state: 'same', item, shifts, reach, recolours, isBlurred },
    ...touched.map((rect) => plainZone(rect, 'trusted')),
  ];
}
