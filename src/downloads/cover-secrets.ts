// Takes the known secrets out of a file that is kept for a person to open.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync, inflateSync } from 'node:zlib';
import { unzipSync, zipSync } from 'fflate';
import { sha256 } from '../core/ids.js';
import { secrets } from '../secrets/registry.js';
import { contentOf, MOST_BYTES, type Piece } from './content.js';

const MOST_LEVELS = 4;
const UNPACKING = { maxOutputLength: MOST_BYTES };

function unpacked<T>(unpack: () => T): T | null {
  try {
    return unpack();
  } catch {
    return null;
  }
}

/** A binary file may keep its text in UTF-16, and a PDF in compressed streams. */
function textsIn(bytes: Buffer): string[] {
  const raw = bytes.toString('latin1');
  const streams = raw.startsWith('%PDF-') ? [...raw.matchAll(/(?<!end)stream\r?\n/g)] : [];
  const inflated = streams.flatMap(
    ({ index, 0: { length } }) => unpacked(() => inflateSync(bytes.subarray(index + length), UNPACKING)) ?? [],
  );
  return [bytes, ...inflated].map((each) => each.toString().replaceAll('\0', ''));
}

/** Text is edited. Any other file would break, so a note takes its place, which differs whenever the file does. */
function coveredFile(bytes: Buffer): Buffer {
  const isWide = bytes.length % 2 === 0 && bytes.toString('hex', 0, 2) === 'fffe';
  if (isWide || (!bytes.includes(0) && bytes.toString('latin1', 0, 5) !== '%PDF-')) {
    const encoding = isWide ? 'utf16le' : Buffer.from(bytes.toString()).equals(bytes) ? 'utf8' : 'latin1';
    const text = bytes.toString(encoding);
    const covered = secrets.cover(text);
    return covered === text ? bytes : Buffer.from(covered, encoding);
  }
  // Binary data has any short number by chance.
  const found = textsIn(bytes).flatMap((text) => secrets.toCover(text).filter(({ start, end }) => end - start >= 6));
  if (!found[0]) return bytes;
  return Buffer.from(
    `This file was not kept, as it holds the secret ${found[0].label}. Its hash is ${sha256(bytes, 32)}.\n`,
  );
}

/** The same buffer if it holds none. */
function covered(bytes: Buffer, level = 0): Buffer {
  const magic = level < MOST_LEVELS ? bytes.toString('hex', 0, 4) : '';
  const plain = magic.startsWith('1f8b') && unpacked(() => gunzipSync(bytes, UNPACKING));
  if (plain) {
    const inner = covered(plain, level + 1);
    return inner === plain ? bytes : gzipSync(inner);
  }
  let size = 0;
  const filter = ({ originalSize }: { originalSize: number }): boolean => {
    size += originalSize;
    return size <= MOST_BYTES;
  };
  const zipped = magic === '504b0304' && unpacked(() => unzipSync(bytes, { filter }));
  if (!zipped || size > MOST_BYTES) return coveredFile(bytes);
  const entries = Object.entries(zipped).map(([name, data]) => {
    const entry = Buffer.from(data);
    const now = { name: secrets.cover(name), data: covered(entry, level + 1) };
    return { ...now, isSame: now.name === name && now.data === entry };
  });
  if (entries.every(({ isSame }) => isSame)) return bytes;
  return Buffer.from(zipSync(Object.fromEntries(entries.map(({ name, data }) => [name, data]))));
}

/**
 * Rewrites the file if it holds any, and then gives what it held. One that is too large to compare is not searched
 * either.
 */
export function coverSecretsIn(file: string): Piece[] | null {
  if (statSync(file).size > MOST_BYTES) return null;
  const bytes = readFileSync(file);
  const now = covered(bytes);
  if (now === bytes) return null;
  const content = contentOf(file);
  writeFileSync(file, now);
  return content;
}
