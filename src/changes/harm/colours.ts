// Harm to what colours mean: two fills, or two inks, that differed are alike now.
import { groupBy } from '../../core/text.js';
import { type Bitmap, distance } from '../bitmap.js';
import { degreesBetween, groundOf, hueOf } from '../measure.js';
import type { Pair } from '../pair-items.js';
import { colourOf } from '../styles.js';
import { nameOf } from '../words.js';

interface Coloured {
  pair: Pair;
  property: string;
  now: number;
  was: number;
}

/** Two buttons, or two like texts on one ground of which one had a hue. */
function arePeers(bitmap: Bitmap, one: Coloured, other: Coloured): boolean {
  const [a, b] = [one.pair.now, other.pair.now];
  if (a.role !== b.role || a.kind !== b.kind || Math.abs(a.box.height - b.box.height) >= 1) return false;
  if (a.kind === 'box') return a.role === 'button';
  return (hueOf(one.was) ?? hueOf(other.was)) !== null && groundOf(bitmap, a.box) === groundOf(bitmap, b.box);
}

function haveMerged(bitmap: Bitmap, one: Coloured, other: Coloured): boolean {
  const apart = distance(one.now, other.now);
  const haveOneHue = (degreesBetween(one.now, other.now) ?? 180) <= 18 && apart <= 90;
  return (
    (haveOneHue && (degreesBetween(one.was, other.was) ?? 0) >= 40) ||
    (apart <= 16 && distance(one.was, other.was) >= 64 && arePeers(bitmap, one, other))
  );
}

export function likenesses(bitmap: Bitmap, pairs: Pair[]): [Pair, string][] {
  const coloured = pairs.flatMap((pair) => {
    const property = pair.now.kind === 'text' ? 'color' : 'background-color';
    const [now, was] = [colourOf(pair.now, property), colourOf(pair.was, property)];
    return now === null || was === null ? [] : { pair, property, now, was };
  });
  const likes = groupBy(coloured, ({ property, now, was, pair }) => [property, now, was, pair.now.role].join());
  const distinct = [...likes.values()].flatMap(([first]) => first ?? []);
  return distinct
    .filter(({ now, was }) => now !== was)
    .flatMap((one): [Pair, string][] => {
      const like = distinct.find((other) => other.property === one.property && haveMerged(bitmap, one, other));
      return like ? [[one.pair, `now has the colour of ${nameOf(like.pair.now)}`]] : [];
    });
}
