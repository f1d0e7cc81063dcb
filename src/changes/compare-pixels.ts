// Compares pictures pixel for pixel, and draws where they differ.
import { createRequire } from 'node:module';
import type * as Pngjs from 'pngjs';
import { LIMITS } from '../core/limits.js';
import { sizeOfPng } from '../core/png.js';
import { type Change, overlaps, type Rect } from '../core/question.js';
import { changedRegions, TILE } from './regions.js';

const codec = (): typeof Pngjs.PNG => createRequire(import.meta.url)('pngjs').PNG;

export interface Bitmap {
  width: number;
  height: number;
  pixels: Uint32Array;
}

export interface Comparison extends Change {
  /** One byte per pixel of the larger of the two sizes: 1 where they differ. */
  changed: Uint8Array;
  width: number;
  height: number;
}

/** Null for a file that is no PNG, or is over the limit. */
export function decode(png: Buffer): Bitmap | null {
  const size = sizeOfPng(png);
  if (!size || size.width * size.height > LIMITS.picturePixels) return null;
  try {
    const { data } = codec().sync.read(png, { checkCRC: false });
    const bytes = data.byteOffset % 4 === 0 ? data : Uint8Array.from(data);
    return { ...size, pixels: new Uint32Array(bytes.buffer, bytes.byteOffset, size.width * size.height) };
  } catch {
    return null;
  }
}

/** Today's masks, and the earlier ones that they touch: masked text may have been wider then. A mask since removed hides nothing. */
export function sharedMasks(now: Rect[], earlier: Rect[]): Rect[] {
  return [...now, ...earlier.filter((old) => now.some((mask) => overlaps(mask, old)))];
}

function markDifferences(a: Bitmap, b: Bitmap, changed: Uint8Array, width: number): void {
  const sharedWidth = Math.min(a.width, b.width);
  for (let y = 0; y < Math.min(a.height, b.height); y++) {
    const [rowA, rowB, row] = [y * a.width, y * b.width, y * width];
    for (let x = 0; x < sharedWidth; x++) if (a.pixels[rowA + x] === b.pixels[rowB + x]) changed[row + x] = 0;
  }
}

/** Where the sizes differ, the area that only one picture has counts as changed. */
export function compare(a: Bitmap, b: Bitmap, masks: Rect[]): Comparison {
  const width = Math.max(a.width, b.width);
  const height = Math.max(a.height, b.height);
  const changed = new Uint8Array(width * height).fill(1);
  markDifferences(a, b, changed, width);
  for (const mask of masks) {
    const [left, right] = [Math.max(0, mask.x), Math.min(a.width, b.width, mask.x + mask.width)];
    const bottom = left < right ? Math.min(a.height, b.height, mask.y + mask.height) : 0;
    for (let y = Math.max(0, mask.y); y < bottom; y++) changed.fill(0, y * width + left, y * width + right);
  }
  const columns = Math.ceil(width / TILE);
  const tiles = new Map<number, Rect>();
  let pixels = 0;
  for (let at = changed.indexOf(1); at !== -1; at = changed[at + 1] ? at + 1 : changed.indexOf(1, at + 1)) {
    const [x, y] = [at % width, Math.floor(at / width)];
    const key = Math.floor(y / TILE) * columns + Math.floor(x / TILE);
    const tile = tiles.get(key);
    pixels++;
    if (!tile) tiles.set(key, { x, y, width: 1, height: 1 });
    else {
      tile.width = Math.max(tile.x + tile.width, x + 1) - Math.min(tile.x, x);
      tile.x = Math.min(tile.x, x);
      tile.height = y + 1 - tile.y;
    }
  }
  return { pixels, total: width * height, regions: changedRegions(tiles, columns), changed, width, height };
}

/** Today's picture, faded, with every changed pixel in magenta. */
export function drawDiff(now: Bitmap, { changed, width, height }: Comparison): Buffer {
  const pixels = new Uint32Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const source = (x < now.width ? now.pixels[y * now.width + x] : undefined) ?? 0xffffffff;
      pixels[y * width + x] = changed[y * width + x] ? 0xff7a00e6 : ((source >>> 2) & 0x3f3f3f) | 0xffc0c0c0;
    }
  }
  const image = { width, height, data: Buffer.from(pixels.buffer) } as Pngjs.PNG;
  return codec().sync.write(image, { filterType: 2, deflateLevel: 3 });
}
