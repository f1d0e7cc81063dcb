// Makes part of a picture fit a number of bytes.
import { createRequire } from 'node:module';
import type Sharp from 'sharp';
import { LIMITS } from '../../core/limits.js';
import { sizeOfPng } from '../../core/png.js';
import { areaOf, type Rect } from '../../core/rect.js';

const LONGEST_SIDE = 16_383;
const MOST_PIXELS = 10_000_000;
const LEAST_QUALITY = 30;
/** Better ones, and how many times the bytes they take. */
const QUALITIES = [
  [85, 2.4],
  [50, 1.4],
] as const;
/** At the least quality a screen takes about this share of its PNG, and at most so many bytes for each pixel. */
const [SHARE_OF_PNG, DENSEST] = [0.38, 0.055];
/** The bytes go with this power of the scale: a smaller picture has more detail in each pixel. */
const GROWTH = 1.5;
const NARROWEST = 64;

export interface Shrunk {
  webp: Buffer;
  scale: number;
}

function opened(png: Buffer): ReturnType<typeof Sharp> {
  const sharp = createRequire(import.meta.url)('sharp') as typeof Sharp;
  sharp.cache(false);
  return sharp(png, { limitInputPixels: 2 * LIMITS.picturePixels });
}

/** The same pixels as WebP. Null where that is no smaller, or cannot hold them. */
export async function lossless(png: Buffer): Promise<Buffer | null> {
  const { width = 0, height = 0 } = sizeOfPng(png) ?? {};
  const fits = Math.max(width, height) <= LONGEST_SIDE;
  const webp = fits ? await opened(png).webp({ lossless: true, effort: 1 }).toBuffer() : null;
  return webp && webp.length < png.length ? webp : null;
}

/** Encoding takes most of a page's time, so the first try is aimed to fit. */
export async function shrink(png: Buffer, area: Rect, bytes: number): Promise<Shrunk> {
  const { x: left, y: top, width, height } = area;
  const whole = sizeOfPng(png) ?? area;
  const expected = areaOf(area) * Math.min(DENSEST, (SHARE_OF_PNG * png.length) / (whole.width * whole.height));
  // Text suffers less from a lower quality than from a smaller size.
  let quality = QUALITIES.find(([, cost]) => cost * expected < bytes)?.[0] ?? LEAST_QUALITY;
  const fitting = (size: number): number => ((0.9 * bytes) / size) ** (1 / GROWTH);
  const largest = Math.min(1, LONGEST_SIDE / Math.max(width, height), Math.sqrt(MOST_PIXELS / areaOf(area)));
  for (let scale = Math.min(largest, fitting(expected)); ; ) {
    const [across, down] = [width, height].map((side) => Math.max(1, Math.floor(side * scale)));
    const webp = await opened(png)
      .extract({ left, top, width, height })
      .resize(across, down, { fit: 'fill' })
      .webp({ quality, effort: 2 })
      .toBuffer();
    if (webp.length <= bytes || width * scale <= NARROWEST) return { webp, scale };
    const cost = QUALITIES.find(([each]) => each === quality)?.[1] ?? 1;
    scale *= Math.min(1, fitting(webp.length / cost));
    quality = LEAST_QUALITY;
  }
}
