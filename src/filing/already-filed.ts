// Whether an action has a ticket already. It has one for as long as it stays open, and needs a new one if it returns.

import { bareRef, sameScenario, scenarioKey } from '../core/scenario.js';
import { parseJson } from '../core/text.js';
import { History } from '../history/history.js';
import { LegacyReader } from '../ledger/legacy/read-legacy.js';
import type { Project } from '../ledger/project.js';
import { readRun } from '../ledger/read-run.js';
import { CHANGE_KEY, type Receipt } from '../ledger/receipts.js';
import type { RunEntry } from '../ledger/run-entry.js';
import { type DecidedChange, subjectOf } from '../reports/changes.js';
import { type Finding, reportOf } from '../reports/run-report.js';

/** A note is the same note while its words are. */
export function keyOf({ scenario, checkId, kind, notes, change }: Finding): string {
  if (change) return JSON.stringify([CHANGE_KEY, change.id, kind, null]);
  return JSON.stringify([scenarioKey(scenario), checkId, kind, kind === 'pass' ? notes : null]);
}

/** The key under which 1.0.0 filed a row that had no sidecar. */
function rowKeyOf(finding: Finding): string | null {
  const { scenarioFile, scenarioTitle, role } = finding.row;
  return finding.scenario.twin > 0 ? null : keyOf({ ...finding, scenario: bareRef(scenarioFile, scenarioTitle, role) });
}

/** A pass on a branch that never had the fault names nothing, and closes nothing. Earlier releases knew no branches. */
function closes({ root, scenariosIn }: Project, { id, order, legacy }: RunEntry, finding: Finding): boolean {
  const run = readRun(root, id);
  const history = new History(new LegacyReader(root, scenariosIn).recordsOf(run, order));
  const same = reportOf(history, run, String).scenarios.find(({ ref }) => sameScenario(ref, finding.scenario));
  if (!same || finding.kind === 'pass') return false;
  if (finding.kind === 'issue')
    return same.findings.some(
      ({ checkId, kind, verdict }) =>
        checkId === finding.checkId && kind === 'pass' && (legacy || verdict?.closes.length),
    );
  const knewOfFailure = legacy || history.attemptsOf(same.ref).some(({ supersedes }) => supersedes.length > 0);
  return Boolean(knewOfFailure) && same.failures.length === 0 && same.outcome !== 'INTERRUPTED';
}

/** Whether a run from the one that was filed up to this one closed the action. */
function closedBetween(project: Project, runIds: string[], finding: Finding): boolean {
  const [from = -1, to = -1] = runIds
    .map((wanted) => project.runs.findIndex(({ id }) => id === wanted))
    .sort((a, b) => a - b);
  return from >= 0 && project.runs.slice(from, to).some((entry) => closes(project, entry, finding));
}

/** One of two issues was open when the other was raised. That holds through a rename, which changes the key. */
function isSameIssue({ history }: Project, { about }: Receipt, { kind, verdict }: Finding): boolean {
  if (kind !== 'issue' || !verdict || !about) return false;
  const given = history.get('decision', about) ? history.naming(about, 'verdict') : [history.get('verdict', about)];
  const knewOf = (capture: string, issue: string): boolean =>
    history.get('capture', capture)?.issues.includes(issue) ?? false;
  return given.some(
    (filed) =>
      filed?.verdict === 'I' &&
      (filed.capture === verdict.capture || knewOf(verdict.capture, filed.id) || knewOf(filed.capture, verdict.id)),
  );
}

/** The same step has failed, in a scenario that was renamed or that has gained a step before it. */
function isSameFailure({ scenarios }: Project, { key, step }: Receipt, { kind, row, scenario }: Finding): boolean {
  const [filedIn] = [parseJson(key)].flat();
  const isGone = (): boolean => !scenarios.some(({ ref }) => scenarioKey(ref) === filedIn);
  return kind === 'auto-fail' && step === row.stepText && (filedIn === scenarioKey(scenario) || isGone());
}

function isSameChange({ history }: Project, { about }: Receipt, { id }: DecidedChange): boolean {
  const [filed, decision] = [history.get('decision', about), history.get('decision', id)];
  return filed?.verdict === 'I' && decision?.verdict === 'I' && subjectOf(filed) === subjectOf(decision);
}

export function receiptFor(
  project: Project,
  receipts: Receipt[],
  finding: Finding,
  runId: string,
): Receipt | undefined {
  const key = keyOf(finding);
  const { change } = finding;
  if (change) return receipts.findLast((receipt) => receipt.key === key || isSameChange(project, receipt, change));
  return receipts.findLast(
    (receipt) =>
      isSameIssue(project, receipt, finding) ||
      ((receipt.key === key ||
        isSameFailure(project, receipt, finding) ||
        (receipt.runId === runId && receipt.key === rowKeyOf(finding))) &&
        !closedBetween(project, [receipt.runId, runId], finding)),
  );
}
