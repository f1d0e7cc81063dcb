// Reads and writes a PNG row by row, as red, green and blue. The pixels of a tall page are never in memory at once.
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createDeflate, createInflate, gzipSync } from 'node:zlib';
import { SIGNATURE, sizeOfPng } from '../core/png.js';

export const CHANNELS = 3;
const FILTER_UP = 2;

/** Bytes per pixel, for the kinds of PNG that browsers write: eight bits, not interlaced. */
function stepOf(png: Buffer): number {
  const step = png[25] === 2 ? 3 : png[25] === 6 ? 4 : 0;
  if (!step || png[24] !== 8 || png[28] !== 0) throw new Error('This kind of PNG is no screenshot.');
  return step;
}

function* dataOf(png: Buffer): Generator<Buffer> {
  for (let at = SIGNATURE.length; at + 8 < png.length; at += png.readUInt32BE(at) + 12) {
    if (png.toString('latin1', at + 4, at + 8) === 'IDAT') yield png.subarray(at + 8, at + 8 + png.readUInt32BE(at));
  }
}

function paeth(left: number, up: number, corner: number): number {
  const [toLeft, toUp, toCorner] = [Math.abs(up - corner), Math.abs(left - corner), Math.abs(left + up - 2 * corner)];
  return toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner;
}

function unfilter(filter: number, row: Buffer, above: Buffer, step: number): void {
  if (filter === FILTER_UP) for (let at = 0; at < row.length; at++) row[at] = (row[at] ?? 0) + (above[at] ?? 0);
  else if (filter !== 0) {
    for (let at = 0; at < row.length; at++) {
      const left = at < step ? 0 : (row[at - step] ?? 0);
      const up = above[at] ?? 0;
      const corner = at < step ? 0 : (above[at - step] ?? 0);
      row[at] = (row[at] ?? 0) + (filter === 1 ? left : filter === 3 ? (left + up) >> 1 : paeth(left, up, corner));
    }
  }
}

function withoutAlpha(row: Buffer): Buffer {
  const colours = Buffer.allocUnsafe((row.length / 4) * CHANNELS);
  for (let from = 0, to = 0; from < row.length; from++) if (from % 4 !== 3) colours[to++] = row[from] ?? 0;
  return colours;
}

/** Throws if the file is damaged. A row must not be changed. */
export async function* rowsOf(png: Buffer): AsyncGenerator<Buffer, void> {
  const { width = 0, height = 0 } = sizeOfPng(png) ?? {};
  const step = stepOf(png);
  const length = width * step + 1;
  let [above, rest, left]: [Buffer, Buffer, number] = [Buffer.alloc(length - 1), Buffer.alloc(0), height];
  const noChange = Buffer.alloc(length - 1);
  let colours: Buffer = Buffer.alloc(width * CHANNELS);
  for await (const chunk of Readable.from(dataOf(png)).pipe(createInflate({ chunkSize: 1 << 18 }))) {
    for (rest = Buffer.concat([rest, chunk]); rest.length >= length && left > 0; rest = rest.subarray(length), left--) {
      const row = rest.subarray(1, length);
      if (rest[0] !== FILTER_UP || !row.equals(noChange)) {
        unfilter(rest[0] ?? 0, row, above, step);
        [above, colours] = [row, step === CHANNELS ? row : withoutAlpha(row)];
      }
      yield colours;
    }
  }
  if (left > 0) throw new Error('The PNG ends early.');
}

function chunk(type: string, data: Buffer): Buffer {
  const whole = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  // A gzip stream ends with the same checksum, which Node before 20.15 gives in no other way.
  const packed = gzipSync(whole.subarray(4, -4), { level: 0 });
  whole.writeUInt32BE(data.length, 0);
  whole.writeUInt32BE(packed.readUInt32LE(packed.length - 8), whole.length - 4);
  return whole;
}

async function* filtered(rows: AsyncIterable<Buffer>, length: number): AsyncGenerator<Buffer> {
  const newBand = (): Buffer => Buffer.alloc((length + 1) * 64);
  let [above, band, end]: [Buffer, Buffer, number] = [Buffer.alloc(length), newBand(), 0];
  for await (const row of rows) {
    band[end++] = FILTER_UP;
    if (!row.equals(above)) for (let at = 0; at < length; at++) band[end + at] = (row[at] ?? 0) - (above[at] ?? 0);
    [above, end] = [row, end + length];
    if (end < band.length) continue;
    yield band;
    [band, end] = [newBand(), 0];
  }
  yield band.subarray(0, end);
}

export async function pngOf(width: number, height: number, rows: AsyncIterable<Buffer>): Promise<Buffer> {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  const bands = Readable.from(filtered(rows, width * CHANNELS), { highWaterMark: 2 });
  const data = await buffer(bands.compose(createDeflate({ level: 4 })));
  return Buffer.concat([SIGNATURE, chunk('IHDR', header), chunk('IDAT', data), chunk('IEND', Buffer.alloc(0))]);
}
