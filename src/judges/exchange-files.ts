// The files in the e2e folder through which other programs follow a run and answer it.

import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { LIMITS } from '../core/limits.js';
import type { Download, Why } from '../core/question.js';
import type { ScenarioRef } from '../core/scenario.js';
import type { PictureFacts } from '../core/screen.js';
import { isRecord, parseJson } from '../core/text.js';
import { readText } from '../files/text-file.js';
import { isRunning } from '../ledger/live-runs.js';
import type { Asking } from './judge.js';

export const PENDING = '.verdict-pending.json';
export const RESPONSE = '.verdict-response.json';
/** Where a reply goes that was not recorded, so that its notes are not lost. */
export const IGNORED = '.verdict-ignored.json';
const PROGRESS = '.verify-progress.jsonl';

/** All paths are absolute. */
export interface Pending {
  checkId: string;
  description: string;
  screenshotPath: string | null;
  pathHash: string;
  acItemId: string | null;
  requestId: string;
  runId: string;
  pid: number;
  role: string;
  scenario: ScenarioRef;
  steps: string[];
  why: Why | null;
  /** Those of `why.changes` that have been accepted. */
  accepted: string[];
  picture: PictureFacts | null;
  downloads: Download[];
}

export function pendingOf(root: string, { capture, attempt, accepted }: Asking): Pending {
  const { checkId, picture, pathHash, acItemId, role, why, downloads = [] } = capture;
  const absolute = (path: string | undefined): string | undefined => path && resolve(root, path);
  return {
    checkId,
    description: capture.question,
    screenshotPath: picture && resolve(root, picture),
    pathHash,
    acItemId,
    requestId: capture.id,
    runId: capture.run,
    pid: process.pid,
    role,
    scenario: attempt.scenario,
    steps: attempt.steps.slice(0, capture.stepCount),
    why: why ? { ...why, earlierPicture: absolute(why.earlierPicture), diffPath: absolute(why.diffPath) } : null,
    accepted: accepted.flatMap((line) => why?.changes?.[line] ?? []),
    picture: capture.facts ?? null,
    downloads: downloads.map(({ name, path }) => ({ name, path: resolve(root, path) })),
  };
}

/** The open question, if the run that asked it is still alive. */
export function readPending(root: string): Pending | null {
  try {
    const value = parseJson(readText(join(root, PENDING), LIMITS.sourceBytes));
    return isRecord(value) && isRecord(value.scenario) && isRunning(value.pid) ? (value as unknown as Pending) : null;
  } catch {
    return null;
  }
}

/** Removes the question of a run that was killed. */
export function clearDeadQuestion(root: string): void {
  if (!readPending(root)) rmSync(join(root, PENDING), { force: true });
}

export function resetProgress(root: string): void {
  writeFileSync(join(root, PROGRESS), '');
}

export function appendProgress(root: string, event: Record<string, unknown>): void {
  try {
    appendFileSync(join(root, PROGRESS), `${JSON.stringify({ ...event, ts: new Date().toISOString() })}\n`);
  } catch {
    // Progress is a courtesy to watchers; the ledger is the record.
  }
}
