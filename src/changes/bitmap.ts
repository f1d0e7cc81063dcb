// A picture's pixels, for looking at any of them.
import { createHash } from 'node:crypto';
import { bottom, intersection, type Point, type Rect, right, rounded } from '../core/rect.js';
import { CHANNELS, rowsOf } from './png-rows.js';

export const OUTSIDE = -1;
const KEPT_ROWS = 2000;

export class Bitmap {
  readonly rows: Buffer[];
  readonly area: Rect;

  constructor(rows: Buffer[]) {
    this.rows = rows;
    this.area = { x: 0, y: 0, width: (rows[0]?.length ?? 0) / CHANNELS, height: rows.length };
  }

  /** Equal rows in a run share their memory. */
  static async of(png: Buffer): Promise<Bitmap> {
    const rows: Buffer[] = [];
    for await (const row of rowsOf(png)) {
      const above = rows.at(-1);
      rows.push(above?.equals(row) ? above : Buffer.from(row));
    }
    return new Bitmap(rows);
  }

  /** Of two tall pictures, the rows that are far from any difference are left blank in both, as they would fill the memory. */
  static async ofBoth(now: Buffer, was: Buffer): Promise<[Bitmap, Bitmap]> {
    const sides = [now, was].map((png) => ({ source: rowsOf(png), rows: [] as Buffer[] }));
    const [ours = [], theirs = []] = sides.map(({ rows }) => rows);
    let [lastDifferent, blank]: [number, Buffer | undefined] = [0, undefined];
    for (let y = 0; y <= Math.max(ours.length, theirs.length); y++) {
      for (const { source, rows } of sides) {
        const { value: row } = await source.next();
        const like = [rows.at(-1), ours[y]].find((other) => row && other?.equals(row));
        if (row) rows.push(like ?? Buffer.from(row));
      }
      if (!ours[y] || !theirs[y]?.equals(ours[y] as Buffer)) lastDifferent = y;
      const far = y - KEPT_ROWS;
      if (far <= lastDifferent + KEPT_ROWS) continue;
      blank ??= Buffer.alloc(ours[far]?.length ?? 0);
      ours[far] = theirs[far] = blank;
    }
    return [new Bitmap(ours), new Bitmap(theirs)];
  }

  /** As `0xrrggbb`. */
  at(x: number, y: number): number {
    const row = this.rows[y];
    if (!row || x < 0 || x >= this.area.width) return OUTSIDE;
    return ((row[x * CHANNELS] ?? 0) << 16) | ((row[x * CHANNELS + 1] ?? 0) << 8) | (row[x * CHANNELS + 2] ?? 0);
  }

  /** Whether a stretch of a row is that of another picture, `by` further on. */
  hasStretch(other: Bitmap, x: number, y: number, length: number, by: Point): boolean {
    const [row, theirs, from] = [this.rows[y], other.rows[y + by.y], x + by.x];
    if (!row || !theirs || from < 0 || from + length > other.area.width || x + length > this.area.width) return false;
    return (
      row.compare(theirs, from * CHANNELS, (from + length) * CHANNELS, x * CHANNELS, (x + length) * CHANNELS) === 0
    );
  }

  cut(rect: Rect): Bitmap {
    const inside = intersection(rounded(rect), this.area);
    const rows = inside.width > 0 ? this.rows.slice(inside.y, bottom(inside)) : [];
    return new Bitmap(rows.map((row) => row.subarray(inside.x * CHANNELS, right(inside) * CHANNELS)));
  }

  /** Less the blank rows above and below, which depend on how a line of text was rounded. */
  trimmed(): Bitmap {
    const hasInk = (row: Buffer): boolean => !row.subarray(CHANNELS).equals(row.subarray(0, -CHANNELS));
    const [first, last] = [this.rows.findIndex(hasInk), this.rows.findLastIndex(hasInk)];
    return first === -1 ? this : new Bitmap(this.rows.slice(first, last + 1));
  }

  digest(): string {
    const hash = createHash('sha256').update(`${this.area.width} `);
    for (const row of this.rows) hash.update(row);
    return hash.digest('hex').slice(0, 16);
  }
}

export function channelOf(colour: number, channel: number): number {
  return (colour >> (16 - 8 * channel)) & 255;
}

/** In levels of the channel that differs most. */
export function distance(a: number, b: number): number {
  return Math.max(
    Math.abs((a >> 16) - (b >> 16)),
    Math.abs(((a >> 8) & 255) - ((b >> 8) & 255)),
    Math.abs((a & 255) - (b & 255)),
  );
}
