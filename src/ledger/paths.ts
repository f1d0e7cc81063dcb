// Where things lie under `reports/`, and which runs there are.
import { readdirSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { codeOf } from '../core/errors.js';
import { isLitter } from '../files/litter.js';

export function reportsDir(root: string): string {
  return join(root, 'reports');
}

/** A run's files, from the e2e folder, as messages name them. */
export const RUN_FILES = {
  ledger: (runId: string): string => `reports/${runId}.jsonl`,
  records: (runId: string): string => `reports/${runId}/records.v2.ndjson`,
  /** Only release 1.0.0 wrote this one. */
  events: (runId: string): string => `reports/${runId}/events.v1.ndjson`,
};

// This is built for every run of a long history, where `join` would show.
export function runFile(root: string, runId: string, file: keyof typeof RUN_FILES): string {
  return root + sep + RUN_FILES[file](runId);
}

export function runDir(root: string, runId: string): string {
  return join(root, 'reports', runId);
}

export function summaryPath(root: string, runId: string): string {
  return join(root, 'reports', `${runId}.summary.json`);
}

/** From the e2e folder, as are the two marks. */
export const RECEIPTS_FILE = 'reports/filed.v1.ndjson';

export const PRUNED_FILE = 'reports/pruned.v1.json';

/** Says that the run was made in another clone. */
export function fetchedMark(runId: string): string {
  return `reports/${runId}/.fetched`;
}

/** Travels in place of a summary that says so. */
export function uncommittedMark(runId: string): string {
  return `reports/${runId}/uncommitted`;
}

/** It is there while a sync has taken in only a part of what is new. */
export function syncingPath(root: string): string {
  return join(root, 'reports', '.syncing');
}

export function syncLockPath(root: string): string {
  return join(root, 'reports', '.sync');
}

export function receiptsPath(root: string): string {
  return join(root, RECEIPTS_FILE);
}

/** What a reviewer has typed and not yet saved. */
export function draftsPath(root: string): string {
  return join(root, 'reports', '.review-drafts.json');
}

export function reviewLockPath(root: string): string {
  return join(root, 'reports', '.review');
}

export function cachePath(root: string, name: 'index' | 'features' | 'ancestry' | 'synced' | 'heard'): string {
  return join(root, 'reports', `.${name}`);
}

/** From the e2e folder. */
export function diffPath(runId: string, name: string): string {
  return `reports/${runId}/diffs/${name}.png`;
}

export function downloadsDir(root: string, runId: string, name: string): string {
  return join(runDir(root, runId), 'downloads', name);
}

export function runIdAt(time: Date): string {
  return `run-${time.toISOString().replace(/[:.]/g, '-')}`;
}

const NO_RUNS = ['outlines', basename(RECEIPTS_FILE), basename(PRUNED_FILE)];

/** Every name that may be a run's: that of a `.jsonl` file, or of a folder, whose ledger may have been lost. */
export function possibleRunIds(root: string): string[] {
  const ids = new Set<string>();
  try {
    for (const name of readdirSync(reportsDir(root))) {
      if (name.startsWith('.') || isLitter(name) || name.endsWith('.summary.json') || NO_RUNS.includes(name)) continue;
      if (name.endsWith('.jsonl')) ids.add(name.slice(0, -'.jsonl'.length));
      else ids.add(name);
    }
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
  }
  return [...ids];
}
