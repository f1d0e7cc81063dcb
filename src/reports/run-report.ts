// The one model of a run that every report of it is drawn from.

import { afterId, bareId } from '../core/check-id.js';
import { decisionQueue } from '../core/queue.js';
import type { Attempt, Capture, Failure, PageSeen, Verdict } from '../core/records.js';
import { costOf, makeRow, type VerdictRow } from '../core/row.js';
import { keyInAnyView, type ScenarioRef, scenarioKey } from '../core/scenario.js';
import { groupBy } from '../core/text.js';
import { type AnswerKind, STAND_INS, verdictLabel } from '../core/verdict.js';
import { isAmong } from '../history/causes.js';
import { isRejected, waitingScreen } from '../history/decisions.js';
import { partsOf } from '../history/failures.js';
import type { History } from '../history/history.js';
import { closingPasses, type Issue } from '../history/issues.js';
import { type Answer, type RunResult, type RunScenario, resultOfRun, worstOf } from '../history/run-outcome.js';
import { missingShards } from '../history/run-problems.js';
import type { ScenarioStatus, Status } from '../history/status.js';
import { distinctIssues, rejectedChangeOf, standingOn, whereOf } from '../history/verdicts.js';
import { keptApart } from '../ledger/apart.js';
import { rowFields, rowOn } from '../ledger/give-verdict.js';
import { unfinishedLegacyRun } from '../ledger/legacy/run-ending.js';
import type { Project } from '../ledger/project.js';
import type { StoredRun } from '../ledger/read-run.js';
import type { Redact } from '../secrets/registry.js';
import { type DecidedChange, decidedChange, subjectOf } from './changes.js';
import type { Closable } from './closable-tickets.js';
import { heardWords } from './heard-words.js';
import { looksOf } from './sign-off/shown-picture.js';
import { type StatusReport, statusReport } from './status-report.js';
import { type Tally, tallyOf } from './tally.js';

/** The last word on a check, or a failure, ready to be shown. */
export interface Finding {
  row: VerdictRow;
  scenario: ScenarioRef;
  checkId: string;
  kind: AnswerKind | 'auto-fail';
  label: string;
  /** The question, or the step. */
  text: string;
  /** A person's words, or an error. For a reuse, those that came with its pass. */
  notes: string | null;
  /** For a reuse, the pass behind it. */
  verdict?: Verdict;
  attempt?: Attempt;
  page?: PageSeen;
  /** The `hide` rules under which its picture was taken. */
  hide?: string[];
  /** Its capture, then the passed one that this matches. None for a failure. */
  looks: Capture[];
  /** A failure of an attempt that then passed. */
  flaky: boolean;
  /** Present if it stands for a decision on a change, and so for all of that change's screens. */
  change?: DecidedChange;
}

export interface ScenarioReport extends RunScenario {
  findings: Finding[];
}

/** Where the whole project stands now, on today's code. */
export interface GateSummary {
  open: boolean;
  counts: Record<Status, number>;
  problems: string[];
  /** The open issues that are not among the run's own actions. */
  issues: Finding[];
  /** How many decisions the run's waiting screens take. */
  decisions: number;
  /** How many of today's scenarios the run tried. */
  covered: number;
  /** Whether the run was made on today's code. */
  isThisCode: boolean;
  /** What shuts the gate although this run gives no cause for it: scenarios by their status, and problems. */
  outside: Record<Exclude<Status, 'clean'> | 'problems', number>;
  closable: Closable[];
  /** Says how old the team's record is here, if there is one. */
  heard: string[];
}

export interface RunReport extends RunResult {
  runId: string;
  runStartedAt: string;
  gitSha: string;
  uncommitted: boolean;
  /** Its address, engine and viewport. */
  where: string | null;
  missingShards: string[];
  scenarios: ScenarioReport[];
  tally: Tally;
  costUsd: number;
  rows: VerdictRow[];
  /** Each standing `I`, and each `auto:fail`. An `I` on a change is here once. */
  actions: Finding[];
  warnings: string[];
  gate: GateSummary | null;
}

type Rows = Pick<StoredRun, 'id' | 'lines' | 'rows' | 'warnings'>;

function redacted(row: VerdictRow, redact: Redact): VerdictRow {
  return { ...row, stepText: redact(row.stepText), notes: row.notes && redact(row.notes) };
}

/** A verdict of another run, or one whose row is lost, is shown as the row that it would have. */
function rowOfAnswer(history: History, run: Rows, { capture, kind, verdict }: Answer): VerdictRow {
  const own = kind === 'reused' || kind === 'taken-back' ? undefined : verdict;
  const stored = run.rows.get(own?.row ?? capture.row ?? history.under(capture.id, 'timeout')[0]?.row ?? '');
  const unanswered = { verdict: 'S', source: 'human', notes: capture.notes ?? STAND_INS.deferred.prefix } as const;
  return stored ?? rowOn(history, history.get('capture', own?.capture) ?? capture, rowFields(own ?? unanswered));
}

function rejectedSubject(history: History, verdict: Verdict | undefined): string | undefined {
  const decision = history.get('decision', verdict && rejectedChangeOf(verdict));
  return decision && subjectOf(decision);
}

/** A check is one finding, however many issues stand on its capture. Another person's words go by their name. */
function notesWithEarlier(history: History, capture: Capture, verdict: Verdict): string {
  const subject = rejectedSubject(history, verdict);
  const others = standingOn(history, capture)
    .filter((other) => rejectedSubject(history, other) === subject)
    .filter(
      (other) => other !== verdict && other.verdict === 'I' && verdict.verdict === 'I' && other.notes !== verdict.notes,
    );
  const signed = ({ notes, by }: Verdict): string | null =>
    notes && by && by !== verdict.by ? `${notes} (${by})` : notes;
  return [...others.map(signed), verdict.notes].filter(Boolean).join('\n');
}

function answerFinding(history: History, run: Rows, answer: Answer, scenario: ScenarioRef, redact: Redact): Finding {
  const { capture, kind, label, verdict } = answer;
  const row = redacted(rowOfAnswer(history, run, answer), redact);
  const notes = (verdict && redact(notesWithEarlier(history, capture, verdict))) || null;
  return {
    row,
    scenario,
    checkId: bareId(capture.checkId),
    kind,
    label,
    text: redact(capture.question),
    notes,
    verdict,
    attempt: history.attemptOf(capture),
    page: capture.page,
    hide: capture.hide,
    looks: looksOf(history, capture),
    flaky: false,
  };
}

function failureFinding(
  history: History,
  run: Rows,
  failure: Failure,
  { ref, flaky }: RunScenario,
  redact: Redact,
): Finding {
  const { at = '', gitSha = 'unknown' } = partsOf(history, run.id)[0] ?? {};
  const lost = {
    ...failure,
    scenarioFile: ref.file,
    scenarioTitle: ref.title,
    role: ref.role,
    verdict: 'auto:fail',
    source: 'auto',
    durationMs: 0,
  } as const;
  const row = redacted(run.rows.get(failure.row) ?? makeRow({ runId: run.id, runStartedAt: at, gitSha }, lost), redact);
  const checkId = bareId(row.checkId);
  const text = row.stepText.startsWith(`${checkId} `) ? afterId(row.stepText) : row.stepText;
  return {
    row,
    scenario: ref,
    checkId,
    kind: 'auto-fail',
    label: 'Failed',
    text,
    notes: row.notes,
    attempt: history.get('attempt', failure.attempt),
    page: failure.page,
    hide: failure.hide,
    looks: [],
    flaky,
  };
}

export function isAction({ kind }: Finding): boolean {
  return kind === 'issue' || kind === 'auto-fail';
}

/** Of the issues that one `I` on a change gave, the first stands for all. `isWhole` says that no other is open. */
function oncePerChange(history: History, findings: Finding[], redact: Redact, isWhole = false): Finding[] {
  const keyOf = (finding: Finding): string | Finding => rejectedSubject(history, finding.verdict) ?? finding;
  return [...groupBy(findings, keyOf).values()].flatMap((same) =>
    same.slice(0, 1).map((finding) => {
      const decision = history.get('decision', finding.verdict && rejectedChangeOf(finding.verdict));
      const captures = isWhole ? same.flatMap(({ looks }) => looks.slice(0, 1)) : undefined;
      const change = decision && decidedChange(history, decision, redact, captures);
      return change ? { ...finding, text: change.words.join('; '), change } : finding;
    }),
  );
}

function decisionsWaiting({ root, history }: Project, { scenarios }: RunReport): number {
  const apart = keptApart(root);
  const captures = scenarios
    .flatMap(({ answers }) => answers)
    .filter(({ kind, capture }) => kind === 'deferred' || kind === 'timeout' || isRejected(history, capture))
    .map(({ capture }) => capture);
  return decisionQueue(
    [...new Set(captures)].map((each) => waitingScreen(history, each, isAmong(history, each, apart))),
  ).length;
}

/** The run by itself, with no word on the gate. */
export function reportOf(history: History, run: Rows, redact: Redact): RunReport {
  const result = resultOfRun(history, run.id);
  const lineOf = new Map(run.lines.map(({ row, line }) => [row, line]));
  const position = (digest: string | undefined): number =>
    lineOf.get(run.rows.get(digest ?? '') as VerdictRow) ?? Number.MAX_SAFE_INTEGER;
  const scenarios = result.scenarios.map((scenario) => {
    const findings = [
      ...scenario.answers.map((answer) => ({
        at: position(
          answer.verdict?.capture === answer.capture.id
            ? answer.verdict.row
            : (answer.capture.row ?? history.under(answer.capture.id, 'timeout')[0]?.row),
        ),
        finding: answerFinding(history, run, answer, scenario.ref, redact),
      })),
      ...scenario.failures.map((failure) => ({
        at: position(failure.row),
        finding: failureFinding(history, run, failure, scenario, redact),
      })),
    ];
    return { ...scenario, findings: findings.sort((a, b) => a.at - b.at).map(({ finding }) => finding) };
  });
  const rows = run.lines.map(({ row }) => redacted(row, redact));
  const [start] = partsOf(history, run.id);
  return {
    ...result,
    runId: run.id,
    runStartedAt: rows[0]?.runStartedAt ?? start?.at ?? '',
    gitSha: start?.gitSha ?? 'unknown',
    uncommitted: start?.uncommitted ?? false,
    where: whereOf(start),
    missingShards: [],
    scenarios,
    tally: tallyOf(result.scenarios, rows),
    costUsd: Number(costOf(rows).toFixed(8)),
    rows,
    actions: oncePerChange(
      history,
      scenarios.flatMap(({ findings }) => findings.filter(isAction)),
      redact,
    ),
    warnings: run.warnings,
    gate: null,
  };
}

/** Adds the gate. A scenario that this run was the last to try has not passed while an issue on it is open. */
export function withGate(
  report: RunReport,
  { project, scenarios, open, counts, problems, closable, heard }: StatusReport,
  redact: Redact,
): RunReport {
  const noRows = { id: '', lines: [], rows: new Map(), warnings: [] };
  const listed = new Set(report.actions.map(({ verdict, change }) => change?.id ?? verdict?.id));
  const issues = scenarios.flatMap(({ scenario, checks }) =>
    checks.flatMap(({ issues: open }) =>
      distinctIssues(open).flatMap(({ capture, verdict }) => {
        const answer = { capture, verdict, kind: 'issue', label: verdictLabel(verdict) } as const;
        return listed.has(verdict.id) || listed.has(rejectedChangeOf(verdict) ?? '')
          ? []
          : answerFinding(project.history, noRows, answer, scenario.ref, redact);
      }),
    ),
  );
  // A run on a branch may have passed the fix for an issue that this code still has.
  const isFixedInRun = (issue: Issue): boolean =>
    closingPasses(project.history, issue, 'closes').some(
      ({ capture }) => capture.run === report.runId && !project.isThisCode(capture.code),
    );
  const troubled = new Set(
    scenarios
      .filter(
        ({ attempts, checks }) =>
          attempts.at(-1)?.run === report.runId && checks.some(({ issues: open }) => !open.every(isFixedInRun)),
      )
      .map(({ scenario }) => scenarioKey(scenario.ref)),
  );
  const judged = report.scenarios.map(
    (scenario): ScenarioReport =>
      scenario.outcome === 'PASSED' && troubled.has(scenarioKey(scenario.ref))
        ? { ...scenario, outcome: 'ISSUES' }
        : scenario,
  );
  const outcome = worstOf([report.outcome, ...judged.map((scenario) => scenario.outcome)]);
  const own = new Map(judged.map((scenario) => [scenarioKey(scenario.ref), scenario.outcome]));
  const outcomeOf = ({ scenario }: ScenarioStatus): string | undefined => own.get(scenarioKey(scenario.ref));
  const walked = new Set(judged.map(({ ref }) => keyInAnyView(ref)));
  const outside = (status: Status): number =>
    scenarios.filter((entry) => entry.status === status && (outcomeOf(entry) ?? 'PASSED') === 'PASSED').length;
  const gate: GateSummary = {
    open,
    counts,
    problems: problems.map(redact),
    issues: oncePerChange(project.history, issues, redact, true),
    decisions: decisionsWaiting(project, report),
    covered: scenarios.filter(
      (entry) => outcomeOf(entry) || (entry.scenario.optional && walked.has(keyInAnyView(entry.scenario.ref))),
    ).length,
    isThisCode: partsOf(project.history, report.runId).every(({ code }) => project.isThisCode(code)),
    outside: {
      'has-issues': outside('has-issues'),
      stale: outside('stale'),
      unverdicted: outside('unverdicted'),
      problems: problems.filter((problem) => !problem.includes(report.runId)).length,
    },
    closable,
    heard: heardWords(heard),
  };
  return { ...report, outcome, scenarios: judged, gate };
}

/** `project` has to be loaded with the run. */
export function loadRunReport(project: Project, run: StoredRun, redact: Redact): RunReport {
  const report = reportOf(project.history, run, redact);
  const unfinished = (remark: string): void => {
    Object.assign(report, { outcome: 'INTERRUPTED', finished: false, remarks: [...report.remarks, remark] });
  };
  report.missingShards = missingShards(partsOf(project.history, run.id));
  if (report.missingShards.length > 0)
    unfinished(`Missing shard ${report.missingShards.join(', ')}: merge it with --merge DIR, or run it again.`);
  const ending = report.finished === null ? unfinishedLegacyRun(project, run, report.outcome === 'PASSED') : null;
  if (ending?.isSure) unfinished(ending.remark);
  else if (ending) report.remarks.push(ending.remark);
  return withGate(report, statusReport(project), redact);
}
