// The one model of a run that every report of it is drawn from.
import { existsSync } from 'node:fs';
import { afterId, bareId } from '../core/check-id.js';
import type { VerdictRow } from '../core/row.js';
import { type Entry, eventsOf, missingShards, type Run } from '../core/run.js';
import type { ScenarioRef } from '../core/scenario.js';
import type { Redact } from '../core/secrets.js';
import { kindOf, type RowKind, verdictLabel } from '../core/verdict.js';
import { fileWithin } from '../files/paths.js';
import { type RunResult, type RunScenario, resultOfRun } from '../history/run-outcome.js';
import { summaryPath } from '../ledger/paths.js';
import { readRun } from '../ledger/read-run.js';

/** The last word on a check, or a failure, ready to be shown. */
export interface Finding {
  row: VerdictRow;
  scenario: ScenarioRef;
  checkId: string;
  kind: RowKind;
  label: string;
  /** The question, or the step. */
  text: string;
  notes: string | null;
  /** A failure of an attempt that then passed. */
  flaky: boolean;
}

export interface ScenarioReport extends RunScenario {
  findings: Finding[];
}

export interface RunReport extends RunResult {
  runId: string;
  runStartedAt: string;
  gitSha: string;
  uncommitted: boolean;
  missingShards: string[];
  scenarios: ScenarioReport[];
  rows: VerdictRow[];
  /** Each standing `I`, and each `auto:fail`. */
  actions: Finding[];
  warnings: string[];
}

/** Some rows' text starts with a label of 0.2.3's, or with the id that is shown beside it anyway. */
function withoutLabel({ stepText, checkId }: VerdictRow): string {
  return stepText.startsWith(`${bareId(checkId)} `)
    ? afterId(stepText)
    : stepText.replace(/^(human|claude)-verdict[^:]*: /, '');
}

function findingOf({ row, detail }: Entry, { ref, flaky }: RunScenario, redact: Redact): Finding {
  const kind = kindOf(row);
  const notes = row.notes && redact(row.notes);
  const text = redact(detail?.asked?.question || withoutLabel(row));
  const shown = { ...row, notes, stepText: redact(row.stepText) };
  return {
    row: shown,
    scenario: ref,
    checkId: bareId(row.checkId),
    kind,
    label: verdictLabel(row),
    text,
    notes,
    flaky: flaky && kind === 'auto-fail',
  };
}

export function isAction({ kind }: Finding): boolean {
  return kind === 'issue' || kind === 'auto-fail';
}

export function reportOf(run: Run, redact: Redact): RunReport {
  const result = resultOfRun(run);
  const scenarios = result.scenarios.map((scenario) => {
    const entries = [...scenario.answers, ...scenario.failures].sort((a, b) => a.line - b.line);
    return { ...scenario, findings: entries.map((entry) => findingOf(entry, scenario, redact)) };
  });
  const [start] = eventsOf(run, 'start');
  return {
    ...result,
    runId: run.id,
    runStartedAt: run.startedAt,
    gitSha: start?.gitSha ?? run.entries[0]?.row.gitSha ?? 'unknown',
    uncommitted: Boolean(start?.tree),
    missingShards: [],
    scenarios,
    rows: run.entries.map(({ row }) => ({
      ...row,
      stepText: redact(row.stepText),
      notes: row.notes && redact(row.notes),
    })),
    actions: scenarios.flatMap(({ findings }) => findings.filter(isAction)),
    warnings: run.warnings,
  };
}

function markUnfinished(report: RunReport, remark: string): void {
  report.outcome = 'INTERRUPTED';
  report.finished = false;
  report.remarks.push(remark);
}

/** 0.2.3 wrote a summary even after Ctrl-C, so before such a run is called passed its rows are held against the features. */
async function scenarioLeftHalfDone(root: string, { scenarios }: RunReport): Promise<string | undefined> {
  const last = scenarios.at(-1);
  if (!last || !fileWithin(root, '.', last.ref.file)) return undefined;
  const { loadFeatures } = await import('../features/load.js');
  const planned = loadFeatures(root, [last.ref.file]).features[0]?.scenarios.find(
    ({ ref }) => ref.title === last.ref.title,
  );
  const seen = scenarios
    .filter(({ ref }) => ref.title === last.ref.title)
    .flatMap(({ autoPassed, findings }) => [...autoPassed, ...findings.map(({ checkId }) => checkId)]);
  return planned?.checks.find(({ id }) => !seen.map(bareId).includes(id))?.id;
}

export async function loadRunReport(root: string, runId: string, redact: Redact): Promise<RunReport> {
  const run = readRun(root, runId);
  const report = reportOf(run, redact);
  report.missingShards = missingShards(run);
  if (report.missingShards.length > 0) {
    markUnfinished(
      report,
      `Missing shard ${report.missingShards.join(', ')}: merge it with --merge DIR, or run it again.`,
    );
  }
  if (report.finished !== null) return report;
  const summarized = existsSync(summaryPath(root, runId));
  const unreached =
    run.legacy && summarized && report.outcome === 'PASSED' ? await scenarioLeftHalfDone(root, report) : undefined;
  if ((run.legacy || run.entries.length === 0) && !summarized)
    markUnfinished(report, 'The run is unfinished: it was killed, or is still going.');
  else if (unreached) markUnfinished(report, `The run is unfinished: it has no row for check ${unreached}.`);
  else if (!summarized)
    report.remarks.push('Only its ledger is here, which does not say whether the run reached its end.');
  return report;
}
