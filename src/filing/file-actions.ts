// Files a run's actions, each once for as long as it stays open.

import { existsSync } from 'node:fs';
import { messageOf, VerifyError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { bareRef, sameScenario, scenarioKey } from '../core/scenario.js';
import { isRecord, parseJson } from '../core/text.js';
import { acquireLock } from '../files/lock.js';
import { eachLine, readText } from '../files/text-file.js';
import { appendLines } from '../files/write.js';
import { History } from '../history/history.js';
import { LegacyReader } from '../ledger/legacy/read-legacy.js';
import { receiptsPath } from '../ledger/paths.js';
import type { Project } from '../ledger/project.js';
import { readRun } from '../ledger/read-run.js';
import type { RunEntry } from '../ledger/run-entry.js';
import { type Finding, type RunReport, reportOf } from '../reports/run-report.js';
import { type Tracker, titleOf } from './trackers.js';

export interface Filing {
  title: string;
  state: 'filed' | 'already filed' | 'would file' | 'failed';
  detail: string;
}

export interface FilingOptions {
  includeNotes: boolean;
  dryRun: boolean;
  tracker: Tracker | null;
}

interface Filed {
  key: string;
  runId: string;
  receipt: string;
}

/** A note is the same note while its words are. */
function keyOf({ scenario, checkId, kind, notes }: Finding): string {
  return JSON.stringify([scenarioKey(scenario), checkId, kind, kind === 'pass' ? notes : null]);
}

/** The key under which 1.0.0 filed a row that had no sidecar. */
function rowKeyOf(finding: Finding): string | null {
  const { scenarioFile, scenarioTitle, role } = finding.row;
  return finding.scenario.twin > 0 ? null : keyOf({ ...finding, scenario: bareRef(scenarioFile, scenarioTitle, role) });
}

function readFiled(path: string): Filed[] {
  const filed: Filed[] = [];
  if (!existsSync(path)) return filed;
  eachLine(readText(path, LIMITS.ledgerBytes), (line) => {
    const value = parseJson(line);
    if (isRecord(value) && typeof value.key === 'string')
      filed.push({ key: value.key, runId: String(value.runId), receipt: String(value.receipt) });
  });
  return filed;
}

function closes(report: RunReport, finding: Finding): boolean {
  const same = report.scenarios.find(({ ref }) => sameScenario(ref, finding.scenario));
  if (!same || finding.kind === 'pass') return false;
  if (finding.kind === 'issue')
    return same.findings.some(({ checkId, kind }) => checkId === finding.checkId && kind === 'pass');
  return same.failures.length === 0 && same.outcome !== 'INTERRUPTED';
}

/** Whether a run from the one that was filed up to this one closed the action, which makes this a new one. */
function closedSince({ root, runs, scenariosIn }: Project, filedIn: string, runId: string, finding: Finding): boolean {
  const [from = -1, to = -1] = [filedIn, runId]
    .map((wanted) => runs.findIndex(({ id }) => id === wanted))
    .sort((a, b) => a - b);
  const reportOn = ({ id, order }: RunEntry): RunReport => {
    const run = readRun(root, id);
    return reportOf(new History(new LegacyReader(root, scenariosIn).recordsOf(run, order)), run, String);
  };
  return from >= 0 && runs.slice(from, to).some((entry) => closes(reportOn(entry), finding));
}

export async function fileActions(
  project: Project,
  report: RunReport,
  { includeNotes, dryRun, tracker }: FilingOptions,
): Promise<Filing[]> {
  const notes = report.scenarios.flatMap(({ findings }) =>
    findings.filter(({ row }) => includeNotes && row.verdict === 'human:N'),
  );
  const findings = [...new Map([...report.actions, ...notes].map((finding) => [keyOf(finding), finding]))];
  if (!tracker && !dryRun && findings.length > 0) {
    throw new VerifyError(
      'There is nowhere to file: the project has no scripts/pib-db.mjs. Set CABINET_VERIFY_FILE_COMMAND to a command that reads one action as JSON on stdin.',
    );
  }
  const path = receiptsPath(project.root);
  const lock = dryRun ? null : await acquireLock(path);
  const filings: Filing[] = [];
  try {
    // Find out now whether receipts can be kept: a filing with none would be made again.
    if (!dryRun) appendLines(path, [], { create: true });
    const filed = readFiled(path);
    for (const [key, finding] of findings) {
      const title = titleOf(finding);
      const earlier = filed.findLast(
        (other) =>
          (other.key === key || (other.runId === report.runId && other.key === rowKeyOf(finding))) &&
          !closedSince(project, other.runId, report.runId, finding),
      );
      if (earlier) filings.push({ title, state: 'already filed', detail: earlier.receipt });
      else if (dryRun || !tracker) filings.push({ title, state: 'would file', detail: '' });
      else filings.push(await fileOne(path, tracker, finding, { key, runId: report.runId }));
    }
  } finally {
    await lock?.release();
  }
  return filings;
}

async function fileOne(path: string, tracker: Tracker, finding: Finding, id: Omit<Filed, 'receipt'>): Promise<Filing> {
  const title = titleOf(finding);
  try {
    const receipt = (await tracker.file(finding)).slice(0, 500);
    appendLines(path, [JSON.stringify({ ...id, receipt, at: new Date().toISOString() })], { sync: true });
    return { title, state: 'filed', detail: receipt };
  } catch (error) {
    return { title, state: 'failed', detail: messageOf(error) };
  }
}
