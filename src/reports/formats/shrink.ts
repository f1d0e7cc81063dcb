// Makes part of a picture fit a number of bytes.
import { createRequire } from 'node:module';
import type Sharp from 'sharp';
import { LIMITS } from '../../core/limits.js';
import { sizeOfPng } from '../../core/png.js';
import { areaOf, type Rect } from '../../core/rect.js';

const LONGEST_SIDE = 16_383;
const MOST_PIXELS = 10_000_000;
/** What a page of text needs at least, and what lets it look as it did, in bytes for each pixel. */
const [FRUGAL, AMPLE] = [0.025, 0.15];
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

export async function shrink(png: Buffer, area: Rect, bytes: number): Promise<Shrunk> {
  const { x: left, y: top, width, height } = area;
  const pixels = Math.min(MOST_PIXELS, bytes / FRUGAL);
  let scale = Math.min(1, LONGEST_SIDE / Math.max(width, height), Math.sqrt(pixels / areaOf(area)));
  let quality = bytes > AMPLE * areaOf(area) ? 85 : 50;
  for (;;) {
    const [across, down] = [width, height].map((side) => Math.max(1, Math.floor(side * scale)));
    const webp = await opened(png)
      .extract({ left, top, width, height })
      .resize(across, down, { fit: 'fill' })
      .webp({ quality, effort: 3 })
      .toBuffer();
    if (webp.length <= bytes || width * scale <= NARROWEST) return { webp, scale };
    // Text suffers less from a lower quality than from a smaller size.
    const saved = quality > 30 ? 0.75 : 1;
    scale *= Math.min(quality > 30 ? 1 : 0.95, 0.97 * Math.sqrt(bytes / (saved * webp.length)));
    quality = 30;
  }
}
