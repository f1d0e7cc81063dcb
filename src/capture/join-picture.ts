// Paints a sheet's windows, labels and masks into one PNG.
import { CHANNELS, pngOf, rowsOf } from '../changes/png-rows.js';
import { sizeOfPng } from '../core/png.js';
import { bottom, intersection, type Rect, right } from '../core/rect.js';
import type { WindowShot } from '../driver/window-shots.js';
import { LABEL, type Layout, type Piece } from './sheet.js';

const BESIDE_PARTS = Buffer.from([226, 232, 240]);
const MASK_COLOUR = [124, 58, 237];
const HATCH_GAP = 12;

/** Each pixel is the mean of those that a dense screen has for it. */
function shrunk(rows: Buffer[], from: number, { width, height }: Rect): Buffer[] {
  const span = (at: number, ratio: number): [number, number] => {
    const start = Math.floor(at * ratio);
    return [start, Math.max(start + 1, Math.floor((at + 1) * ratio))];
  };
  return Array.from({ length: height }, (_row, y) => {
    const [sources, row] = [rows.slice(...span(y, rows.length / height)), Buffer.alloc(width * CHANNELS)];
    for (let x = 0; x < width; x++) {
      const [start, end] = span(x, from / width);
      for (let channel = 0; channel < CHANNELS; channel++) {
        let sum = 0;
        for (const source of sources) for (let at = start; at < end; at++) sum += source[at * CHANNELS + channel] ?? 0;
        row[x * CHANNELS + channel] = Math.round(sum / (sources.length * (end - start)));
      }
    }
    return row;
  });
}

async function pixelsOf({ png, rect }: WindowShot): Promise<Buffer[]> {
  const rows: Buffer[] = [];
  for await (const row of rowsOf(png)) rows.push(row);
  const { width = rect.width } = sizeOfPng(png) ?? {};
  return width === rect.width && rows.length === rect.height ? rows : shrunk(rows, width, rect);
}

/** A frame and thin stripes, through which the content can still be read. */
function hatch(row: Buffer, y: number, mask: Rect): void {
  for (let x = mask.x; x < right(mask); x++) {
    const isEdge = x === mask.x || x === right(mask) - 1 || y === mask.y || y === bottom(mask) - 1;
    const share = isEdge ? 0.8 : (x + y) % HATCH_GAP === 0 ? 0.35 : 0;
    for (let channel = 0; share > 0 && channel < CHANNELS; channel++) {
      const at = x * CHANNELS + channel;
      row[at] = (row[at] ?? 0) * (1 - share) + (MASK_COLOUR[channel] ?? 0) * share;
    }
  }
}

/** `labels` holds a PNG for the label of each part but the first. */
export function joinPicture(
  { width, height, parts, masks, pieces }: Layout,
  labels: Map<string, Buffer>,
): Promise<Buffer> {
  const strips = parts
    .slice(1)
    .map(({ y, label }) => ({ x: 0, y: y - LABEL.height, width, height: LABEL.height, label }));
  const written = strips.flatMap((strip): Piece[] => {
    const [png, rect] = [labels.get(strip.label), { ...strip, width: LABEL.width }];
    return png ? [{ shot: { png, rect }, rect: intersection(rect, strip) }] : [];
  });
  const holds =
    (y: number) =>
    (rect: Rect): boolean =>
      y >= rect.y && y < bottom(rect);
  async function* rows(): AsyncGenerator<Buffer> {
    const all = [...pieces, ...written];
    const decoded = new Map<Buffer, Buffer[]>();
    for (let y = 0; y < height; y++) {
      const row = Buffer.alloc(width * CHANNELS, strips.some(holds(y)) ? Buffer.from(LABEL.colour) : BESIDE_PARTS);
      const here = all.filter(({ rect }) => holds(y)(rect));
      for (const png of decoded.keys()) if (!here.some(({ shot }) => shot.png === png)) decoded.delete(png);
      for (const { shot, rect } of here) {
        if (!decoded.has(shot.png)) decoded.set(shot.png, await pixelsOf(shot));
        const start = (rect.x - shot.rect.x) * CHANNELS;
        decoded.get(shot.png)?.[y - shot.rect.y]?.copy(row, rect.x * CHANNELS, start, start + rect.width * CHANNELS);
      }
      for (const mask of masks.filter(holds(y))) hatch(row, y, mask);
      yield row;
    }
  }
  return pngOf(width, height, rows());
}
