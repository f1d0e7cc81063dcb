// Creates a run's files and appends to them.

import { mkdirSync, writeFileSync } from 'node:fs';
import { codeOf, messageOf, VerifyError } from '../core/errors.js';
import { LIMITS, notesProblem, sizeLabel } from '../core/limits.js';
import type { WrittenRecord } from '../core/records.js';
import { rowDigest, rowProblem, type VerdictRow } from '../core/row.js';
import { someOf } from '../core/text.js';
import { type HumanVerdictChar, VERDICT_WORDS } from '../core/verdict.js';
import { appendLines, touch } from '../files/write.js';
import { redactKeys } from '../secrets/redact-data.js';
import { RUN_FILES, reportsDir, runDir, runFile, runIdAt } from './paths.js';
import { recordLine } from './schemas.js';

/** The free text of a record or row that no worker has passed on. */
const TEXTS = ['notes', 'reason', 'failure', 'stopped', 'address'];

/** The disk refused a write. The run cannot go on, as further verdicts would be lost too. */
export class LedgerError extends VerifyError {}

/** Claims a run id by creating its ledger. Only the shards of a run may share one, which the project has to name. */
export function createRun(
  root: string,
  named: string | undefined,
  isShard: boolean,
): { runId: string; runStartedAt: string } {
  for (let time = Date.now(); ; time++) {
    const runId = named ?? runIdAt(new Date(time));
    try {
      mkdirSync(reportsDir(root), { recursive: true });
      writeFileSync(runFile(root, runId, 'ledger'), '', { flag: named && isShard ? 'a' : 'wx' });
      mkdirSync(runDir(root, runId), { recursive: true });
      return { runId, runStartedAt: new Date(time).toISOString() };
    } catch (error) {
      const isTaken = codeOf(error) === 'EEXIST' && (error as { syscall?: string }).syscall === 'open';
      if (isTaken && !named) continue;
      if (isTaken)
        throw new VerifyError(
          `The run "${named}" exists already. Set a new CABINET_VERIFY_RUN_ID, or unset it: only shards share one.`,
        );
      throw new LedgerError(
        `Cannot write in ${reportsDir(root)}: ${messageOf(error)}. Make it a writable folder with free space.`,
      );
    }
  }
}

/** Tells a reader that looks only at ledgers that the run has more. */
export function touchLedger(root: string, runId: string): void {
  touch(runFile(root, runId, 'ledger'));
}

export function appendRecords(root: string, runId: string, records: WrittenRecord[], sync = false): void {
  const lines = records.map((record) => recordLine(redactKeys(record, TEXTS)));
  try {
    appendLines(runFile(root, runId, 'records'), lines, { sync, create: true });
  } finally {
    touchLedger(root, runId);
  }
}

export function syncLedger(root: string, runId: string): void {
  appendLines(runFile(root, runId, 'ledger'), [], { sync: true });
}

/**
 * The row as it is written, with no secret. Rows of look-alike checks can agree in every field, so a millisecond more
 * tells this one from those that have a record.
 */
export function distinctRow(
  row: VerdictRow,
  isTaken: (digest: string) => boolean,
): { row: VerdictRow; digest: string } {
  for (
    let distinct = redactKeys(row, TEXTS);
    ;
    distinct = { ...distinct, durationMs: (distinct.durationMs + 1) % 2 ** 52 }
  ) {
    const digest = rowDigest(distinct);
    if (!isTaken(digest)) return { row: distinct, digest };
  }
}

function lineOf(row: VerdictRow): string {
  const line = JSON.stringify(row);
  const tooLong =
    Buffer.byteLength(line) > LIMITS.lineBytes ? `it is over the limit of ${sizeLabel(LIMITS.lineBytes)}` : null;
  const problem = rowProblem(row) ?? notesProblem(row.notes ?? '') ?? tooLong;
  if (problem) throw new VerifyError(`Invalid verdict row: ${problem}`);
  return line;
}

function named(row: VerdictRow): string {
  const word = row.source === 'auto' ? '' : ` ${VERDICT_WORDS[row.verdict.slice(-1) as HumanVerdictChar]}`;
  return `${row.checkId}${word} (${row.verdict})${row.notes ? `: ${row.notes}` : ''}`;
}

/** Returns once the records and their rows are on disk. An `auto:pass` has no record, and is flushed with its scenario. */
export function appendRows(root: string, runId: string, rows: VerdictRow[], records: WrittenRecord[]): void {
  const lines = rows.map(lineOf);
  try {
    if (records.length > 0) appendRecords(root, runId, records, true);
    appendLines(runFile(root, runId, 'ledger'), lines, { sync: records.length > 0 });
  } catch (error) {
    throw new LedgerError(
      `This verdict was NOT recorded: ${someOf(rows.map(named), 1)}\nCannot write to ${RUN_FILES.ledger(runId)}: ${messageOf(error)}\nMake reports/ writable, with free space, and give the verdict again.`,
    );
  }
}
