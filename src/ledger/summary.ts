// The summary file that older tools read, counted as they expect. Nothing here reads it back.
import type { RunFields, VerdictRow } from '../core/row.js';
import { writeWhole } from '../files/write.js';
import { summaryPath } from './paths.js';

export interface RunSummary {
  runId: string;
  runStartedAt: string;
  reportPath: string;
  total: number;
  passed: number;
  failed: number;
  humanVerdicts: number;
}

export function summarize(root: string, { runId, runStartedAt }: RunFields, rows: VerdictRow[]): RunSummary {
  const count = (test: (row: VerdictRow) => boolean): number => rows.filter(test).length;
  return {
    runId,
    runStartedAt,
    reportPath: summaryPath(root, runId),
    total: rows.length,
    passed: count(({ verdict }) => /:(pass|P)$/.test(verdict)),
    failed: count(({ verdict }) => /:(fail|I)$/.test(verdict)),
    humanVerdicts: count(({ source }) => source !== 'auto'),
  };
}

export function writeSummary(summary: RunSummary, rows: VerdictRow[]): void {
  writeWhole(summary.reportPath, `${JSON.stringify({ ...summary, rows }, null, 2)}\n`);
}
