// The summary file that older tools read, counted as they expect. Nothing here reads it back.
import type { VerdictRow } from '../core/row.js';
import type { Run } from '../core/run.js';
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

export function summarize(root: string, run: Run): RunSummary {
  const count = (test: (row: VerdictRow) => boolean): number => run.entries.filter(({ row }) => test(row)).length;
  return {
    runId: run.id,
    runStartedAt: run.startedAt,
    reportPath: summaryPath(root, run.id),
    total: run.entries.length,
    passed: count(({ verdict }) => /:(pass|P)$/.test(verdict)),
    failed: count(({ verdict }) => /:(fail|I)$/.test(verdict)),
    humanVerdicts: count(({ source }) => source !== 'auto'),
  };
}

export function writeSummary(root: string, run: Run): void {
  const summary = { ...summarize(root, run), rows: run.entries.map(({ row }) => row) };
  writeWhole(summary.reportPath, `${JSON.stringify(summary, null, 2)}\n`);
}
