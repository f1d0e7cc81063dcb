// The last things that a run does: the summary file, the last progress event and the banner.

import { messageOf } from '../core/errors.js';
import type { Outcome } from '../history/run-outcome.js';
import { appendProgress } from '../judges/exchange-files.js';
import { RUN_FILES } from '../ledger/paths.js';
import { loadProject } from '../ledger/project.js';
import { readRun } from '../ledger/read-run.js';
import { type RunSummary, summarize, writeSummary } from '../ledger/summary.js';
import { bannerLines } from '../reports/banner.js';
import { reportOf, withGate } from '../reports/run-report.js';
import { statusReport } from '../reports/status-report.js';
import type { Printer } from '../terminal/printer.js';
import { warningLine } from '../terminal/style.js';
import type { Recorder } from './recorder.js';

export interface Closed {
  outcome: Outcome;
  summary: RunSummary;
}

export function closeRun({ project, files, info, history, part }: Recorder, printer: Printer): Closed {
  const { root, repository } = project;
  const { c } = printer;
  const warn = (text: string): void => printer.line(warningLine(c, text));
  const rows = files.lines.map(({ row }) => row);
  const wasDisturbed = history.all('result').some(({ run, changedFiles }) => run === files.id && changedFiles);
  const summary = summarize(root, info, rows);
  try {
    if (!files.broken) writeSummary(summary, rows, part.uncommitted || wasDisturbed);
  } catch (error) {
    warn(`the summary file was not written: ${messageOf(error)}`);
  }
  const { passed, failed, total } = summary;
  appendProgress(root, { event: 'run-end', passed, failed, total, runId: files.id });
  for (const warning of project.warnings.slice(-5)) warn(warning);
  // A reviewer may have judged, amended or undone this run's checks meanwhile.
  for (const record of readRun(root, files.id).records) {
    const isJudging = record.type === 'verdict' || record.type === 'undo';
    if (record.type === 'decision' || (isJudging && (!record.capture || history.has(record.capture))))
      history.add(record);
  }
  let report = reportOf(history, { id: files.id, lines: files.lines, rows: files.rows, warnings: [] }, String);
  try {
    // Read afresh, as a reviewer or another run may have added to the history meanwhile.
    if (!files.broken) report = withGate(report, statusReport(loadProject(root, { repository })), String);
  } catch (error) {
    warn(`the state of the release gate is not known: ${messageOf(error)}`);
  }
  printer.line(['', ...bannerLines(c, report, false), c.dim(`  Ledger: ${RUN_FILES.ledger(files.id)}`)].join('\n'));
  return { outcome: report.outcome, summary };
}
