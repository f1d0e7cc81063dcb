// Creates a run's files and appends to them.
import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { codeOf, messageOf, VerifyError } from '../core/errors.js';
import { LIMITS, notesProblem, sizeLabel } from '../core/limits.js';
import { rowDigest, rowProblem, type VerdictRow } from '../core/row.js';
import { type Entry, type RowDetail, type RunEvent, SIDECAR_VERSION } from '../core/run.js';
import { verdictLabel } from '../core/verdict.js';
import { appendLines } from '../files/write.js';
import { ledgerPath, reportsDir, runDir, runIdAt, sidecarPath } from './paths.js';

/** The disk refused a write. The run cannot go on, as further verdicts would be lost too. */
export class LedgerError extends VerifyError {}

export function newId(): string {
  return randomBytes(8).toString('hex');
}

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
      writeFileSync(ledgerPath(root, runId), '', { flag: named && isShard ? 'a' : 'wx' });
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

export function appendEvent(root: string, runId: string, event: RunEvent, sync = false): void {
  appendLines(sidecarPath(root, runId), [JSON.stringify({ v: SIDECAR_VERSION, ...event })], { sync, create: true });
}

export function syncLedger(root: string, runId: string): void {
  appendLines(ledgerPath(root, runId), [], { sync: true });
}

export type DetailDraft = Pick<RowDetail, 'part' | 'attempt' | 'slot' | 'asked'> & { id?: string };

/** Returns once the row is on disk. An `auto:pass` is written at once too, but flushed with the end of its scenario. */
export function appendRow(root: string, runId: string, row: VerdictRow, draft: DetailDraft): Omit<Entry, 'line'> {
  const line = JSON.stringify(row);
  const tooLong =
    Buffer.byteLength(line) > LIMITS.lineBytes ? `it is over the limit of ${sizeLabel(LIMITS.lineBytes)}` : null;
  const problem = rowProblem(row) ?? notesProblem(row.notes ?? '') ?? tooLong;
  if (problem) throw new VerifyError(`Invalid verdict row: ${problem}`);
  const detail: RowDetail | undefined =
    row.verdict === 'auto:pass'
      ? undefined
      : { type: 'row', at: new Date().toISOString(), digest: rowDigest(row), ...draft, id: draft.id ?? newId() };
  try {
    if (detail) appendEvent(root, runId, detail, true);
    appendLines(ledgerPath(root, runId), [line], { sync: detail !== undefined });
  } catch (error) {
    const verdict = `${row.checkId} ${verdictLabel(row)} (${row.verdict})${row.notes ? `: ${row.notes}` : ''}`;
    throw new LedgerError(
      `This verdict was NOT recorded: ${verdict}\nCannot write to reports/${runId}.jsonl: ${messageOf(error)}\nMake reports/ writable, with free space, and give the verdict again.`,
    );
  }
  return { row, detail };
}
