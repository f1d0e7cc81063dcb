// Marks the parts of runs that are going on this machine. The questions of such a part are its own to ask.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { codeOf } from '../core/errors.js';
import type { Capture, PartStart } from '../core/records.js';
import type { History } from '../history/history.js';
import { runDir } from './paths.js';

function markPath(root: string, { run, id }: PartStart): string {
  return join(runDir(root, run), `.pid-${basename(id)}`);
}

export function isRunning(pid: unknown): boolean {
  try {
    return typeof pid === 'number' && pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

export function markLive(root: string, part: PartStart): void {
  writeFileSync(markPath(root, part), String(process.pid));
}

export function markEnded(root: string, part: PartStart): void {
  rmSync(markPath(root, part), { force: true });
}

export function isLive(root: string, part: PartStart): boolean {
  try {
    return isRunning(Number(readFileSync(markPath(root, part), 'utf8')));
  } catch {
    return false;
  }
}

/** A run that is going puts its own questions: one at a time, and perhaps at its terminal. */
export function isBeingAsked(root: string, history: History, capture: Capture): boolean {
  const part = capture.handling === 'asked' ? history.partOf(capture) : undefined;
  const isOpen = (['timeout', 'verdict', 'undo'] as const).every(
    (type) => history.under(capture.id, type).length === 0,
  );
  return part !== undefined && isOpen && isLive(root, part);
}
