// What a downloaded file holds, less what differs each time that it is made.
import { readFileSync, statSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { sha256 } from '../core/ids.js';
import { sameButVolatile, steadied, type TextRules } from '../core/volatile-text.js';

export const MOST_BYTES = 256 * 1024 * 1024;
const MOST_TEXT_BYTES = 16 * 1024 * 1024;
const PDF_STAMPS = /\/(?:CreationDate|ModDate)\s*\([^)]*\)|\/ID\s*\[[^\]]*\]|<xmp(?:MM)?:(?:\w+Date|\w+ID)>[^<]*/g;
/** An office file's own note of when it was saved. */
const OFFICE_STAMPS = /<(?:dcterms:(?:created|modified)|meta:creation-date|dc:date)\b[^<]*/g;

/** A file, or an entry of a zip file. The rules apply to text alone. */
export type Piece = { name: string; text: string } | { name: string; digest: string };

function pieceOf(name: string, bytes: Buffer): Piece {
  if (bytes.toString('latin1', 0, 5) === '%PDF-')
    return { name, digest: sha256(bytes.toString('latin1').replace(PDF_STAMPS, ''), 32) };
  if (bytes.length > MOST_TEXT_BYTES || bytes.includes(0)) return { name, digest: sha256(bytes, 32) };
  // Each byte is kept, whatever the encoding, so that no two files read the same.
  const text = bytes.toString(Buffer.from(bytes.toString()).equals(bytes) ? 'utf8' : 'latin1');
  const isOffice = name === 'docProps/core.xml' || name === 'meta.xml';
  return {
    name: `${name}\0${Buffer.byteLength(text) === bytes.length}`,
    text: isOffice ? text.replace(OFFICE_STAMPS, '') : text,
  };
}

function entriesOf(bytes: Buffer): Piece[] | null {
  let size = 0;
  const filter = ({ originalSize }: { originalSize: number }): boolean => {
    size += originalSize;
    return size <= MOST_BYTES;
  };
  try {
    const entries =
      bytes.toString('latin1', 0, 4) === 'PK\x03\x04' ? Object.entries(unzipSync(bytes, { filter })) : null;
    return size > MOST_BYTES ? null : (entries?.map(([name, entry]) => pieceOf(name, Buffer.from(entry))) ?? null);
  } catch {
    return null;
  }
}

/** Null for a file that is gone, or too large to be compared. */
export function contentOf(file: string): Piece[] | null {
  try {
    const bytes = statSync(file).size <= MOST_BYTES ? readFileSync(file) : null;
    return bytes && (entriesOf(bytes) ?? [pieceOf('', bytes)]);
  } catch {
    return null;
  }
}

export function digestOf(content: Piece[], rules: TextRules): string {
  const pieces = content.map((piece) => [
    steadied(piece.name, rules),
    'text' in piece ? steadied(piece.text, rules) : piece,
  ]);
  return sha256(JSON.stringify(pieces), 32);
}

export function sameContent(now: Piece[], earlier: Piece[], rules: TextRules): boolean {
  const isSame = (piece: Piece, other: Piece | undefined): boolean =>
    other !== undefined &&
    sameButVolatile(piece.name, other.name, rules) &&
    ('text' in piece
      ? 'text' in other && sameButVolatile(piece.text, other.text, rules)
      : 'digest' in other && piece.digest === other.digest);
  return now.length === earlier.length && now.every((piece, at) => isSame(piece, earlier[at]));
}
