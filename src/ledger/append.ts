// Writes records with their rows into the ledgers of the runs that took the pictures.
import { mkdirSync } from 'node:fs';
import type { WrittenRecord } from '../core/records.js';
import type { VerdictRow } from '../core/row.js';
import { groupBy } from '../core/text.js';
import { acquireLock } from '../files/lock.js';
import type { History } from '../history/history.js';
import { reviewLockPath, runDir } from './paths.js';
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

/** `entriesOf` looks at the history while no review server or sync in this folder can add to it. `history` is told of them. */
export async function append(root: string, entriesOf: () => Entry[], history?: History): Promise<void> {
  const lock = await acquireLock(reviewLockPath(root));
  try {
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
  } finally {
    await lock.release();
  }
}
