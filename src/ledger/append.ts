// Writes records with their rows into the ledgers of the runs that took the pictures.
import { existsSync, mkdirSync } from 'node:fs';
import type { WrittenRecord } from '../core/records.js';
import type { VerdictRow } from '../core/row.js';
import { groupBy } from '../core/text.js';
import { acquireLock } from '../files/lock.js';
import type { History } from '../history/history.js';
import { reportsDir, reviewLockPath, runDir } from './paths.js';
import { readRun } from './read-run.js';
import { appendRecords, appendRows, distinctRow } from './write-run.js';

export interface Entry {
  capture: string;
  row: VerdictRow;
  record(rowDigest: string): WrittenRecord;
}

/** Writes a record that has no row. */
export function store({ root, history }: { root: string; history: History }, record: WrittenRecord): void {
  mkdirSync(runDir(root, record.run), { recursive: true });
  appendRecords(root, record.run, [record], true);
  history.add(record);
}

/** No review server, import, sync or prune in this folder changes a run's files meanwhile. */
export async function whileLocked<T>(root: string, work: () => T): Promise<T> {
  const lock = existsSync(reportsDir(root)) ? await acquireLock(reviewLockPath(root)) : null;
  try {
    return work();
  } finally {
    await lock?.release();
  }
}

/** `entriesOf` looks at the history under that lock. `history` is told of them. */
export function append(root: string, entriesOf: () => Entry[], history?: History): Promise<void> {
  return whileLocked(root, () => {
    for (const [runId, entries] of groupBy(entriesOf(), ({ row }) => row.runId)) {
      const { rows, takenDigests } = readRun(root, runId);
      const written = entries.map(({ row: draft, record }) => {
        const { row, digest } = distinctRow(draft, (other) => takenDigests.has(other) || rows.has(other));
        takenDigests.add(digest);
        return { row, record: record(digest) };
      });
      mkdirSync(runDir(root, runId), { recursive: true });
      appendRows(
        root,
        runId,
        written.map(({ row }) => row),
        written.map(({ record }) => record),
      );
      for (const { record } of written) history?.add(record);
    }
  });
}
