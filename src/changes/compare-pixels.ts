// Compares pictures pixel for pixel, and draws where they differ.
import { LIMITS } from '../core/limits.js';
import { sizeOfPng } from '../core/png.js';
import type { Change } from '../core/question.js';
import { bottom, type Rect, right, union } from '../core/rect.js';
import { CHANNELS, pngOf, rowsOf } from './png-rows.js';
import { changedRegions, TILE } from './regions.js';

const MAGENTA = Buffer.from([230, 0, 122]);
const NO_ROW = Buffer.alloc(0);

export interface Pair {
  now: Buffer;
  earlier: Buffer;
  ignored: Rect[];
  /** By how many of its 255 levels a colour may differ. */
  noise?: number;
}

/** That of the area which either picture has. */
function sizeOf({ now, earlier }: Pair): { width: number; height: number } {
  const sizes = [now, earlier].map((png) => sizeOfPng(png) ?? { width: 0, height: 0 });
  if (sizes.some(({ width, height }) => width * height > LIMITS.picturePixels)) throw new Error('It is too large.');
  return {
    width: Math.max(...sizes.map(({ width }) => width)),
    height: Math.max(...sizes.map(({ height }) => height)),
  };
}

/** Each of today's rows, with a 1 for each pixel that differs. What only one of the pictures has counts as changed. */
async function* comparedRows(pair: Pair): AsyncGenerator<{ y: number; row: Buffer; changed: Uint8Array | null }> {
  const { width, height } = sizeOf(pair);
  const { ignored, noise = 0 } = pair;
  const [now, earlier] = [rowsOf(pair.now), rowsOf(pair.earlier)];
  try {
    for (let y = 0; y < height; y++) {
      const [a, b] = [(await now.next()).value ?? NO_ROW, (await earlier.next()).value ?? NO_ROW];
      const changed = a.equals(b) ? null : new Uint8Array(width);
      const shared = Math.min(a.length, b.length) / CHANNELS;
      if (changed) {
        changed.fill(1, shared, Math.max(a.length, b.length) / CHANNELS);
        for (let at = 0; at < shared * CHANNELS; at++)
          if (Math.abs((a[at] ?? 0) - (b[at] ?? 0)) > noise) changed[Math.floor(at / CHANNELS)] = 1;
        for (const rect of ignored)
          if (y >= rect.y && y < bottom(rect))
            changed.fill(0, Math.max(0, rect.x), Math.max(0, Math.min(shared, right(rect))));
      }
      yield { y, row: a, changed };
    }
  } finally {
    await Promise.all([now.return(), earlier.return()]);
  }
}

/** Null if a picture is damaged. It stops looking once more than `enough` pixels differ. */
export async function compare(pair: Pair, enough: number = Number.POSITIVE_INFINITY): Promise<Change | null> {
  try {
    const { width, height } = sizeOf(pair);
    const columns = Math.ceil(width / TILE);
    const tiles = new Map<number, Rect>();
    let pixels = 0;
    for await (const { y, changed } of comparedRows(pair)) {
      for (let x = changed?.indexOf(1) ?? -1; changed && x !== -1; ) {
        const column = Math.floor(x / TILE);
        const inTile = changed.subarray(x, (column + 1) * TILE);
        const [key, span] = [
          Math.floor(y / TILE) * columns + column,
          { x, y, width: inTile.lastIndexOf(1) + 1, height: 1 },
        ];
        tiles.set(key, union(tiles.get(key) ?? span, span));
        for (const mark of inTile) pixels += mark;
        x = changed.indexOf(1, (column + 1) * TILE);
      }
      if (pixels > enough) break;
    }
    return { pixels, total: width * height, regions: changedRegions(tiles, columns) };
  } catch {
    return null;
  }
}

/** Today's picture, faded, with every changed pixel in magenta. */
export function drawDiff(pair: Pair): Promise<Buffer> {
  const size = sizeOf(pair);
  // A short, wide picture against a tall, narrow one.
  const [width, height] = [size.width, Math.min(size.height, Math.floor(LIMITS.picturePixels / size.width))];
  async function* rows(): AsyncGenerator<Buffer> {
    for await (const { y, row, changed } of comparedRows(pair)) {
      if (y === height) return;
      const faded = Buffer.alloc(width * CHANNELS, 255);
      for (let at = 0; at < row.length; at++) faded[at] = ((row[at] ?? 0) >> 2) | 0xc0;
      for (let x = 0; changed && x < width; x++) if (changed[x]) faded.set(MAGENTA, x * CHANNELS);
      yield faded;
    }
  }
  return pngOf(width, height, rows());
}
