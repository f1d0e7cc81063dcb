// Whether a pixel is another one that has only moved, or has only taken a new colour.
import { type Bitmap, channelOf, distance, OUTSIDE } from './bitmap.js';
import type { Recolour } from './styles.js';

/** Chromium rounds the same gradient or shadow differently from one process to the next. */
export const NOISE_LEVELS = 2;
const MOST_STRAY_LEVELS = 64;
const LEAST_CONTRAST = 16;
/** Light text on a dark ground is drawn bolder than the reverse. */
const BLEND_SLACK = 6;

/** Each line of a page is rounded by itself. */
export function wholePixels(length: number): number[] {
  return Math.abs(length - Math.round(length)) < 0.01 ? [Math.round(length)] : [Math.floor(length), Math.ceil(length)];
}

/** The least and the most that each channel has within a pixel of this one. */
function spanAround(bitmap: Bitmap, x: number, y: number): { least: number[]; most: number[] } {
  const span = { least: [255, 255, 255], most: [0, 0, 0] };
  for (let at = 0; at < 9; at++) {
    const colour = bitmap.at(x + (at % 3) - 1, y + Math.floor(at / 3) - 1);
    for (let channel = 0; channel < 3 && colour !== OUTSIDE; channel++) {
      span.least[channel] = Math.min(span.least[channel] ?? 0, channelOf(colour, channel));
      span.most[channel] = Math.max(span.most[channel] ?? 0, channelOf(colour, channel));
    }
  }
  return span;
}

export function contrastAround(bitmap: Bitmap, x: number, y: number): number {
  const { least, most } = spanAround(bitmap, x, y);
  return Math.max(...most.map((level, channel) => level - (least[channel] ?? 0)));
}

/** Whether what could be seen has lost most of its contrast. */
export function hasFaded(contrast: number, left: number): boolean {
  return contrast >= LEAST_CONTRAST && left * 4 < contrast;
}

/** How sharp an edge runs through the pixel. */
export function edgeAt(bitmap: Bitmap, x: number, y: number): number {
  const colour = bitmap.at(x, y);
  const across = (other: number): number => (other === OUTSIDE ? 0 : distance(colour, other));
  return Math.max(
    across(bitmap.at(x - 1, y)),
    across(bitmap.at(x + 1, y)),
    across(bitmap.at(x, y - 1)),
    across(bitmap.at(x, y + 1)),
  );
}

/** Whether the pixel is only partly covered by a shape. */
export function isBlend(bitmap: Bitmap, x: number, y: number): boolean {
  const [{ least, most }, colour] = [spanAround(bitmap, x, y), bitmap.at(x, y)];
  return [0, 1, 2].some((at) => channelOf(colour, at) > (least[at] ?? 0) && channelOf(colour, at) < (most[at] ?? 0));
}

/** An edge that is drawn in another place may cover up to a third of a pixel more or less. */
export function isStray(levels: number, contrast: number): boolean {
  return levels <= MOST_STRAY_LEVELS && levels * 3 <= contrast;
}

/** Whether a colour could be a blend of those around a pixel. A thin line may be darker where it falls on a whole pixel. */
export function isBlendOf(colour: number, bitmap: Bitmap, x: number, y: number): boolean {
  const { least, most } = spanAround(bitmap, x, y);
  return [0, 1, 2].every((channel) => {
    const [level, low = 0, high = 0] = [channelOf(colour, channel), least[channel], most[channel]];
    const slack = NOISE_LEVELS + (high - low);
    return level >= low - slack && level <= high + slack;
  });
}

/**
 * Whether `recolours`, which lead from `colour` to `other`, account for the difference.
 * A pixel changes by as much as it has of each colour. `isBare` says that nothing else is painted over the filling one.
 */
export function isRecoloured(colour: number, other: number, recolours: Recolour[], isBare: boolean): boolean {
  const filling = recolours.findLast(({ fills }) => fills);
  if (filling?.was === colour && filling.now !== null && isBare && recolours.length === 1)
    return distance(other, filling.now) <= NOISE_LEVELS;
  return [0, 1, 2].every((channel) => {
    let [least, most] = [-BLEND_SLACK, BLEND_SLACK];
    for (const { was, range, fills } of recolours) {
      // What is far from a colour has little of it. A translucent box over it may have dimmed it.
      const share = was === null || !fills ? 1 : Math.min(1, 1.05 - distance(colour, was) / 255);
      least += share * (range[channel]?.[0] ?? 0);
      most += share * (range[channel]?.[1] ?? 0);
    }
    const rise = channelOf(other, channel) - channelOf(colour, channel);
    return rise >= least && rise <= most;
  });
}
