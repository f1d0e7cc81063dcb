// The zones that an item gives one of the two views.
import { grown, type Point, type Rect, rounded } from '../core/rect.js';
import { endShiftOf, isResized, type Pair, shiftOf } from './pair-items.js';
import { reachOf, recoloursOf, restylesOf, touchedBy } from './styles.js';
import type { Item } from './views.js';
import { addShifts, type Zone } from './zones.js';

/** An icon that takes the colour of a text lies this near it. */
const BESIDE_TEXT = 28;

export function plainZone(rect: Rect, state: Zone['state']): Zone {
  return { rect, state, shifts: [], reach: 1, recolours: [] };
}

/** For an item with no counterpart that its pixels could be held against. */
export function zoneAround(item: Item, state: 'changed' | 'echo'): Zone {
  return plainZone(grown(item.box, reachOf(item)), state);
}

/** Whether a change knows the pair by its pixels, as they cannot be foreseen. */
export function isRedrawn(pair: Pair): boolean {
  const { now, was } = pair;
  const restyles = restylesOf(pair).filter((restyle) => recoloursOf(restyle).length === 0);
  if (now.text !== was.text && now.kind !== 'media') return true;
  if (restyles.some((restyle) => !touchedBy(restyle, now))) return true;
  return now.kind !== 'box' && isResized(pair) && !(now.kind === 'text' && restyles.length > 0);
}

function shiftsOf(pair: Pair): Point[] {
  const [start, end] = [shiftOf(pair), endShiftOf(pair)];
  // An image is drawn from a whole pixel on.
  const [now, was] = [rounded(pair.now.box), rounded(pair.was.box)];
  if (pair.now.kind === 'media' && !pair.now.style.includes('fill:')) return [{ x: now.x - was.x, y: now.y - was.y }];
  return addShifts([start], [end, { x: start.x, y: end.y }, { x: end.x, y: start.y }]);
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
  const reach = item.kind === 'text' && recolours.length > 0 ? BESIDE_TEXT : reachOf(item);
  const touched = restyles
    .filter((restyle) => recoloursOf(restyle).length === 0)
    .flatMap((restyle) => [item, { ...item, style: now.style }].flatMap((look) => touchedBy(restyle, look) ?? []));
  return [
    { rect: item.box, state: 'same', item, shifts, reach, recolours, isBlurred },
    ...touched.map((rect) => plainZone(rect, 'trusted')),
  ];
}
