// What the pixels say of one place: its ground, its ink, its edges, and whether another place looks the same.
import { areaOf, between, bottom, grown, intersection, type Point, type Rect, right, rounded } from '../core/rect.js';
import { type Bitmap, channelOf, distance, OUTSIDE } from './bitmap.js';
import { NOISE_LEVELS, wholePixels } from './same-pixel.js';

const SAMPLES = { ground: 600, ink: 60_000 };
const SHAPE_CELLS = 5;
const LARGEST_SKETCH = 48 * 48;
const ALONG_A_SIDE = [0.1, 0.3, 0.5, 0.7, 0.9];

export const SIDES = ['left', 'right', 'top', 'bottom'] as const;
export type Side = (typeof SIDES)[number];

export interface Ink {
  /** The most frequent colour, and the one that stands out most against it. */
  ground: number;
  colour: number;
  /** Between the two, from 1 to 21. */
  contrast: number;
  /** Null where there is nothing but the ground. */
  bounds: Rect | null;
}

const LINEAR = Array.from({ length: 256 }, (_level, at) =>
  at <= 10 ? at / 255 / 12.92 : ((at / 255 + 0.055) / 1.055) ** 2.4,
);

/** https://www.w3.org/TR/WCAG22/#dfn-contrast-ratio */
export function contrastOf(a: number, b: number): number {
  const [one = 0, other = 0] = [a, b].map((colour) =>
    [0.2126, 0.7152, 0.0722].reduce((sum, weight, at) => sum + weight * (LINEAR[channelOf(colour, at)] ?? 0), 0.05),
  );
  return Math.max(one, other) / Math.min(one, other);
}

/** In degrees. Null for a grey, or what is nearly one. */
export function hueOf(colour: number): number | null {
  const [red = 0, green = 0, blue = 0] = [0, 1, 2].map((at) => channelOf(colour, at));
  if (Math.max(red, green, blue) - Math.min(red, green, blue) < 48) return null;
  return (Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI;
}

/** Null unless both have a hue. */
export function degreesBetween(a: number, b: number): number | null {
  const [one, other] = [hueOf(a), hueOf(b)];
  return one === null || other === null ? null : 180 - Math.abs(180 - Math.abs(one - other));
}

function eachPixel(rect: Rect, most: number, visit: (x: number, y: number) => void): void {
  const step = Math.ceil(Math.sqrt(areaOf(rect) / most)) || 1;
  const [x, y] = [rect.width, rect.height].map((length) => ((length - 1) % step) >> 1) as [number, number];
  for (let down = y; down < rect.height; down += step)
    for (let across = x; across < rect.width; across += step) visit(rect.x + across, rect.y + down);
}

export function groundOf(bitmap: Bitmap, box: Rect): number {
  const counts = new Map([[OUTSIDE, 0]]);
  let ground = OUTSIDE;
  const rect = intersection(rounded(box), bitmap.area);
  // A large box may have a frame.
  eachPixel(Math.min(rect.width, rect.height) > 16 ? grown(rect, -3) : rect, SAMPLES.ground, (x, y) => {
    const colour = bitmap.at(x, y);
    counts.set(colour, (counts.get(colour) ?? 0) + 1);
    if ((counts.get(colour) ?? 0) > (counts.get(ground) ?? 0)) ground = colour;
  });
  return ground;
}

export function inkOf(bitmap: Bitmap, box: Rect, ground: number = groundOf(bitmap, box)): Ink {
  const rect = intersection(rounded(box), bitmap.area);
  let [colour, most] = [ground, 0];
  eachPixel(rect, SAMPLES.ink, (x, y) => {
    const levels = distance(bitmap.at(x, y), ground);
    if (levels > most) [colour, most] = [bitmap.at(x, y), levels];
  });
  let [left, top, endX, endY] = [right(rect), bottom(rect), 0, 0];
  eachPixel(rect, SAMPLES.ink, (x, y) => {
    if (distance(bitmap.at(x, y), ground) <= Math.max(NOISE_LEVELS, most / 4)) return;
    [left, top, endX, endY] = [Math.min(left, x), Math.min(top, y), Math.max(endX, x + 1), Math.max(endY, y + 1)];
  });
  return {
    ground,
    colour,
    contrast: contrastOf(colour, ground),
    bounds: endX > 0 ? between(left, top, endX, endY) : null,
  };
}

/** How much ink lies in each cell of a grid over its bounds, from 0 to 1. Neither size nor ground changes that much. */
export function shapeOf(bitmap: Bitmap, { ground, colour, bounds }: Ink): number[] {
  if (!bounds) return [];
  const [cells, fine] = [Array<number>(SHAPE_CELLS ** 2).fill(0), SHAPE_CELLS * 6];
  for (let row = 0; row < fine; row++)
    for (let column = 0; column < fine; column++) {
      const [x, y] = [
        bounds.x + (bounds.width * (column + 0.5)) / fine,
        bounds.y + (bounds.height * (row + 0.5)) / fine,
      ];
      const cell = Math.floor(row / 6) * SHAPE_CELLS + Math.floor(column / 6);
      cells[cell] =
        (cells[cell] ?? 0) + distance(bitmap.at(Math.floor(x), Math.floor(y)), ground) / distance(colour, ground) / 36;
    }
  return cells;
}

/** For a key: the same on any ground, and under any shade. A large area is known by all its pixels. */
export function sketchOf(bitmap: Bitmap, rect: Rect): unknown {
  if (areaOf(rect) > LARGEST_SKETCH) return bitmap.cut(rect).digest();
  const ink = inkOf(bitmap, rect, groundOf(bitmap, grown(rect, 8)));
  const hue = hueOf(ink.colour);
  return [hue && Math.round(hue / 30), shapeOf(bitmap, ink).map((share) => Math.round(share * 2))];
}

export function isSameShape(a: number[], b: number[], slack: number): boolean {
  return a.length === b.length && a.every((share, at) => Math.abs(share - (b[at] ?? 0)) < slack);
}

/** At a few places along one side of a box, the colours across it, from the outside in. */
export function acrossSide(bitmap: Bitmap, box: Rect, side: Side): number[][] {
  const rect = rounded(box);
  const edge = { left: rect.x, right: right(rect) - 1, top: rect.y, bottom: bottom(rect) - 1 }[side];
  const way = side === 'left' || side === 'top' ? 1 : -1;
  return ALONG_A_SIDE.map((share) =>
    [-2, -1, 0, 1].map((by) =>
      side === 'left' || side === 'right'
        ? bitmap.at(edge + way * by, Math.floor(rect.y + share * rect.height))
        : bitmap.at(Math.floor(rect.x + share * rect.width), edge + way * by),
    ),
  );
}

/** The contrast of a line or a fill that runs along most of that side. It is 1 where no edge can be seen. */
export function contrastOfSide(bitmap: Bitmap, box: Rect, side: Side): number {
  const samples = acrossSide(bitmap, box, side).filter((colours) => !colours.includes(OUTSIDE));
  const contrasts = [1, 2, 3].flatMap((depth) =>
    samples.flatMap((colours) => {
      const colour = colours[depth] ?? 0;
      const along = samples.filter(
        (other) =>
          distance(other[depth] ?? 0, colour) <= 8 && distance(other[0] ?? 0, other[depth] ?? 0) > NOISE_LEVELS,
      );
      return along.length >= 3 ? contrastOf(colour, colours[0] ?? 0) : [];
    }),
  );
  return Math.max(1, ...contrasts);
}

/** Whether `other` has the pixels of that place, `by` further on. */
export function looksSame(bitmap: Bitmap, box: Rect, other: Bitmap, by: Point): boolean {
  const rect = intersection(rounded(box), bitmap.area);
  const isRowSame = (y: number, shift: Point): boolean => {
    if (bitmap.hasStretch(other, rect.x, y, rect.width, shift)) return true;
    for (let x = rect.x; x < right(rect); x++) {
      const theirs = other.at(x + shift.x, y + shift.y);
      if (theirs === OUTSIDE || distance(bitmap.at(x, y), theirs) > NOISE_LEVELS) return false;
    }
    return true;
  };
  const isSame = (shift: Point): boolean => {
    for (let y = rect.y; y < bottom(rect); y++) if (!isRowSame(y, shift)) return false;
    return true;
  };
  return wholePixels(by.y).some((y) => wholePixels(by.x).some((x) => isSame({ x, y })));
}
