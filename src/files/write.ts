// Writes that a crash cannot leave half done.

import { randomUUID } from 'node:crypto';
import {
  closeSync,
  constants,
  fdatasyncSync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { codeOf } from '../core/errors.js';

function temporaryFor(path: string): string {
  mkdirSync(dirname(path), { recursive: true });
  return `${path}.${randomUUID().slice(0, 8)}.tmp`;
}

export function isTemporary(path: string): boolean {
  return /\.[0-9a-f]{8}\.tmp$/.test(path);
}

/** Readers see the old file or the new one, never a part. */
export function writeWhole(path: string, data: string | Uint8Array, { sync }: Pick<AppendOptions, 'sync'> = {}): void {
  const temporary = temporaryFor(path);
  try {
    writeFileSync(temporary, data, { flush: sync ?? false });
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** Marks a file as in use just now. False if it is not there. */
export function touch(path: string): boolean {
  try {
    utimesSync(path, new Date(), new Date());
    return true;
  } catch (error) {
    // It may be another user's.
    return codeOf(error) !== 'ENOENT';
  }
}

/** As `writeWhole`, for content that is too large to hold. */
export async function streamWhole(path: string, pieces: Iterable<string> | AsyncIterable<string>): Promise<void> {
  const temporary = temporaryFor(path);
  try {
    await writeFile(temporary, pieces);
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

function encodeText(text: string, encoding: ReturnType<typeof getBOMEncoding>): Buffer {
  const bytes = Buffer.from(text, encoding?.startsWith('utf-16') ? 'utf16le' : 'utf8');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

export interface AppendOptions {
  /** Wait until the disk has it. */
  sync?: boolean;
  create?: boolean;
}

/** Appends in one write, in the file's own encoding, and on a fresh line even after a torn one. */
export function appendLines(path: string, lines: string[], { sync, create }: AppendOptions = {}): void {
  const fd = openSync(path, constants.O_RDWR | constants.O_APPEND | (create ? constants.O_CREAT : 0));
  try {
    const { size } = fstatSync(fd);
    const head = Buffer.alloc(2);
    if (size >= 2) readSync(fd, head, 0, 2, 0);
    const encoding = getBOMEncoding(head);
    const newline = encodeText('\n', encoding);
    const tail = Buffer.from(newline);
    if (size > 0) readSync(fd, tail, 0, tail.length, Math.max(0, size - tail.length));
    const text = lines.map((line) => `${line}\n`).join('');
    if (text) writeFileSync(fd, encodeText(tail.equals(newline) ? text : `\n${text}`, encoding));
    if (sync) fdatasyncSync(fd);
  } finally {
    closeSync(fd);
  }
}
