// Reads text files as editors save them: UTF-8, or UTF-16 with a byte order mark.
import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { VerifyError } from '../core/errors.js';
import { LIMITS, sizeLabel } from '../core/limits.js';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

export function encodingOf(head: Uint8Array): Encoding {
  if (head[0] === 0xff && head[1] === 0xfe) return 'utf-16le';
  return head[0] === 0xfe && head[1] === 0xff ? 'utf-16be' : 'utf-8';
}

export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

export function encodeText(text: string, encoding: Encoding): Buffer {
  if (encoding === 'utf-8') return Buffer.from(text);
  const bytes = Buffer.from(text, 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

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

const chunk = Buffer.allocUnsafe(256 * 1024);

function isTooLong(line: string): boolean {
  return line.length > LIMITS.lineBytes / 3 && Buffer.byteLength(line) > LIMITS.lineBytes;
}

/** Calls `visit` for each line that is not blank, in bounded memory. Of a line over the limit it gets only the start. */
export function eachLine(path: string, visit: (text: string, line: number, tooLong: boolean) => void): void {
  const fd = openSync(path, 'r');
  let number = 0;
  const emit = (raw: string): void => {
    number++;
    const text = raw.trim();
    if (isTooLong(raw)) visit(text.slice(0, 4096), number, true);
    else if (text) visit(text, number, false);
  };
  try {
    let size = readSync(fd, chunk);
    const encoding = encodingOf(chunk.subarray(0, size));
    const decoder = new StringDecoder(encoding === 'utf-8' ? 'utf8' : 'utf16le');
    let rest = '';
    for (; size > 0; size = readSync(fd, chunk)) {
      if (encoding === 'utf-16be') chunk.subarray(0, size - (size % 2)).swap16();
      const lines = decoder.write(chunk.subarray(0, size)).split('\n');
      lines[0] = rest.length > LIMITS.lineBytes ? rest : rest + lines[0];
      rest = lines.pop() ?? '';
      for (const line of lines) emit(line);
    }
    emit(rest + decoder.end());
  } finally {
    closeSync(fd);
  }
}
