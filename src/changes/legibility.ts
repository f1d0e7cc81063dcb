// What a new style has done to things that it was not meant for: made them faint, cut them off, or laid them over others.
import { bottom, intersection, type Rect, right, rounded } from '../core/rect.js';
import { type Bitmap, channelOf, distance, OUTSIDE } from './bitmap.js';
import { nameOf } from './change-words.js';
import { type Finding, identityOf } from './finding.js';
import type { Pair } from './pair-items.js';
import { hasFaded } from './same-pixel.js';
import { recoloursOf, restylesOf } from './styles.js';
import { holds, type Item, type View } from './views.js';

const MOST_SAMPLES = 40_000;

function contrastWithin(bitmap: Bitmap, box: Rect): number {
  const rect = intersection(rounded(box), bitmap.area);
  const step = Math.ceil((rect.width * rect.height) / MOST_SAMPLES) || 1;
  const [least, most] = [
    [255, 255, 255],
    [0, 0, 0],
  ];
  for (let y = rect.y; y < bottom(rect); y += step)
    for (let x = rect.x; x < right(rect); x++)
      for (let channel = 0; channel < 3; channel++) {
        const level = channelOf(bitmap.at(x, y), channel);
        least[channel] = Math.min(least[channel] ?? 0, level);
        most[channel] = Math.max(most[channel] ?? 0, level);
      }
  return Math.max(0, ...most.map((level, channel) => level - (least[channel] ?? 0)));
}

/** Across the middle of each side. */
function contrastsOfEdges(bitmap: Bitmap, box: Rect): (number | undefined)[] {
  const rect = rounded(box);
  const [middleX, middleY] = [Math.floor(rect.x + rect.width / 2), Math.floor(rect.y + rect.height / 2)];
  const lines = [
    ...[rect.x, right(rect)].map((x) => [-2, -1, 0, 1].map((by) => bitmap.at(x + by, middleY))),
    ...[rect.y, bottom(rect)].map((y) => [-2, -1, 0, 1].map((by) => bitmap.at(middleX, y + by))),
  ];
  return lines.map((line) =>
    line.includes(OUTSIDE) ? undefined : Math.max(...line.map((colour) => distance(colour, line[0] ?? 0))),
  );
}

function isFaint(now: View, was: View, pair: Pair): boolean {
  if (pair.now.kind === 'text' || pair.now.kind === 'media')
    return hasFaded(contrastWithin(was.bitmap, pair.was.box), contrastWithin(now.bitmap, pair.now.box));
  const left = contrastsOfEdges(now.bitmap, pair.now.box);
  const sides = contrastsOfEdges(was.bitmap, pair.was.box).filter((edge = 0, side) =>
    hasFaded(edge, left[side] ?? edge),
  );
  return sides.length >= 2;
}

/** Two things of which neither holds the other as its background. */
function isAcross(text: Item, other: Item): boolean {
  const { width, height } = intersection(text.box, other.box);
  const isGround = other.kind !== 'text' && other.at < text.at && holds(other.box, text.box);
  return (
    other !== text &&
    !isGround &&
    Math.min(width, height) > 4 &&
    (other.kind !== 'text' || other.layer !== text.layer || height > text.box.height * 0.4)
  );
}

export function illegibleIn(now: View, was: View, pairs: Pair[]): Finding[] {
  const restyles = new Map(pairs.map((pair) => [pair, restylesOf(pair)]));
  const hasNewColours = [...restyles.values()].flat().some((restyle) => recoloursOf(restyle).length > 0);
  return pairs.flatMap((pair) => {
    const found = (what: string, ...key: unknown[]): Finding => ({
      key: ['illegible', what, identityOf(pair.now), ...key],
      says: `${nameOf(pair.now)} ${what}`,
      now: pair.now.box,
      was: pair.was.box,
    });
    if (hasNewColours && isFaint(now, was, pair)) return found('can hardly be seen now');
    // Text in another font has no pixels to be held against.
    const hasNewFont = pair.now.kind === 'text' && restyles.get(pair)?.some((each) => recoloursOf(each).length === 0);
    if (!hasNewFont) return [];
    const pixels = (): string => now.bitmap.cut(pair.now.box).digest();
    if (pair.now.isCut) return found('is cut off', pixels());
    const other = now.items.find((item) => isAcross(pair.now, item));
    return other ? found(`overlaps ${nameOf(other)}`, pixels()) : [];
  });
}
