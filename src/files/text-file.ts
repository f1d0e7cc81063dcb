// Reads text files as editors save them: UTF-8, or UTF-16 with a byte order mark.
import { readFileSync, statSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { VerifyError } from '../core/errors.js';
import { sizeLabel } from '../core/limits.js';

export const decodeText: (bytes: Uint8Array) => string = legacyHookDecode;

/** Looks at the size first, so that a huge file costs nothing. */
export function readBytes(path: string, limit: number): Buffer {
  const stat = statSync(path);
  if (!stat.isFile()) throw new VerifyError(`${path} is not a file`);
  if (stat.size > limit) throw new VerifyError(`${path} is over the limit of ${sizeLabel(limit)}; split or shorten it`);
  return readFileSync(path);
}

export function readText(path: string, limit: number): string {
  return decodeText(readBytes(path, limit));
}

/** Calls `visit` for each line that is not blank. */
export function eachLine(text: string, visit: (line: string, number: number) => void): void {
  for (let start = 0, number = 1; start < text.length; number++) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    const line = text.slice(start, end).trim();
    if (line) visit(line, number);
    start = end;
  }
}
