// What this folder and the team's record each lack of one file of lines.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../../core/limits.js';
import { parseJson } from '../../core/text.js';
import { decodeText, readBytes } from '../../files/text-file.js';
import { holdsBytes } from '../../git/record-ref.js';
import { HIDDEN } from '../../secrets/registry.js';
import { linesIn, missingFrom } from '../lines.js';
import type { TeamRecord } from './team-record.js';

const WRITE_ENDS_WITHIN_MS = 100;

export interface Compared {
  /** Null if there is no such file here. */
  bytes: Buffer | null;
  /** All that the record has. */
  theirs: string[];
  incoming: string[];
  outgoing: string[];
}

/** What follows the last line break. */
export function tailOf(bytes: Buffer): Buffer {
  return bytes.subarray(bytes.lastIndexOf('\n') + 1);
}

/** A line that a run is just writing must not be taken for a torn one. */
async function readAtRest(path: string): Promise<Buffer | null> {
  if (!existsSync(path)) return null;
  const bytes = readBytes(path, LIMITS.ledgerBytes);
  const tail = tailOf(bytes).toString();
  if (!tail.startsWith('{') || parseJson(tail) !== undefined) return bytes;
  await sleep(WRITE_ENDS_WITHIN_MS);
  const later = readBytes(path, LIMITS.ledgerBytes);
  return later.equals(bytes) ? bytes : readAtRest(path);
}

/** Whether `sent` is this line with its passwords hidden. They may have been changed since. */
function isHiddenForm(sent: string, line: string): boolean {
  const parts = sent.split(HIDDEN);
  const plain = JSON.stringify(parseJson(line)) ?? '';
  let at = 0;
  const hasAll = parts.every((part) => {
    const found = plain.indexOf(part, at);
    at = found + part.length;
    return found !== -1;
  });
  return hasAll && plain.startsWith(parts[0] ?? '') && plain.endsWith(parts.at(-1) ?? '');
}

export async function compareLines(root: string, record: TeamRecord, path: string): Promise<Compared> {
  const entry = record.files.get(path);
  const early = await readAtRest(join(root, path));
  if (entry && early && holdsBytes(entry, early)) return { bytes: early, theirs: [], incoming: [], outgoing: [] };
  const theirs = await record.lines(path);
  const bytes = await readAtRest(join(root, path));
  const ours = bytes ? linesIn(decodeText(bytes)) : [];
  const outgoing = missingFrom(theirs, ours);
  const incoming = missingFrom(ours, theirs).filter((line) => {
    const own = line.includes(HIDDEN) ? outgoing.findIndex((other) => isHiddenForm(line, other)) : -1;
    if (own !== -1) outgoing.splice(own, 1);
    return own === -1;
  });
  return { bytes, theirs, incoming, outgoing };
}
