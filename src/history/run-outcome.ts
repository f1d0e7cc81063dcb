// What one run came to: its scenarios, the last word on each check, and the outcome.
import type { Attempt, Capture, Failure, Verdict } from '../core/records.js';
import { bareRef, NO_ROLE, type ScenarioRef, scenarioKey } from '../core/scenario.js';
import { groupBy, plural, someOf } from '../core/text.js';
import { type AnswerKind, kindOfVerdict, LABELS, verdictLabel } from '../core/verdict.js';
import { hasFailed, partsOf } from './failures.js';
import { byRank, type History } from './history.js';
import { distinctIssues, isPass, isReuse, matchOf, rejectionsOf, standingOn, stands, verdictOn } from './verdicts.js';

export type Outcome = 'PASSED' | 'FAILED' | 'ISSUES' | 'UNJUDGED' | 'INTERRUPTED';

/** The last word on a capture. For a reuse, `verdict` is the one that stands on the capture it rests on. */
export interface Answer {
  capture: Capture;
  kind: AnswerKind;
  label: string;
  verdict?: Verdict;
  /** Nobody was shown it: its changes were decided on other screens. */
  isDecided?: boolean;
}

export interface RunScenario {
  ref: ScenarioRef;
  outcome: Outcome;
  flaky: boolean;
  /** Those of an attempt that was retried too. */
  failures: Failure[];
  answers: Answer[];
  autoPassed: string[];
}

export interface RunResult {
  outcome: Outcome;
  /** Null where nothing says how the run ended. */
  finished: boolean | null;
  /** What else the reader must know about the run as a whole. */
  remarks: string[];
  scenarios: RunScenario[];
}

const WORST_FIRST: Outcome[] = ['INTERRUPTED', 'FAILED', 'ISSUES', 'UNJUDGED', 'PASSED'];

export function worstOf(outcomes: Outcome[]): Outcome {
  return WORST_FIRST.find((outcome) => outcomes.includes(outcome)) ?? 'PASSED';
}

function answerOf(history: History, capture: Capture, verdict: Verdict): Answer {
  const isDecided = history.get('decision', verdict.decision)?.screens.includes(capture.id) === false;
  return { capture, kind: kindOfVerdict(verdict), label: verdictLabel(verdict), verdict, isDecided };
}

export function answerOn(history: History, capture: Capture): Answer {
  const verdict = verdictOn(history, capture) ?? standingOn(history, capture).at(-1);
  if (verdict) return answerOf(history, capture, verdict);
  if (capture.handling === 'smoke') return { capture, kind: 'smoke', label: LABELS.smoke };
  if (!isReuse(capture))
    return {
      capture,
      kind: history.under(capture.id, 'timeout').length > 0 ? 'timeout' : 'deferred',
      label: LABELS.waiting,
    };
  const behind = matchOf(history, capture)?.verdict;
  const reused = capture.matches?.verdict;
  const isUndone =
    !behind &&
    (history.get('verdict', reused)?.restsOn || history.all('undo').some(({ verdict }) => verdict === reused));
  if (!isUndone && (!behind || isPass(behind)))
    return {
      capture,
      kind: 'reused',
      label: capture.handling === 'blind' ? LABELS.blind : capture.carried ? LABELS.carried : LABELS.reused,
      verdict: behind,
    };
  return behind?.verdict === 'I'
    ? { capture, kind: 'issue', label: `${verdictLabel(behind)}, in place of the reused pass`, verdict: behind }
    : { capture, kind: 'taken-back', label: 'The reused pass was taken back', verdict: behind };
}

/** An `I` stays the run's word on a check until a pass in the same run closes it. */
function lastWord(history: History, captures: Capture[]): Answer[] {
  const isClosed = ({ id, run }: Verdict): boolean =>
    history
      .naming(id, 'verdict')
      .some((pass) => pass.run === run && isPass(pass) && stands(history, pass) && pass.closes.includes(id));
  const issues = distinctIssues(rejectionsOf(history, captures).filter(({ verdict }) => !isClosed(verdict)));
  if (issues.length > 0) return issues.map(({ capture, verdict }) => answerOf(history, capture, verdict));
  return captures.slice(-1).map((capture) => answerOn(history, capture));
}

function judgement(answers: Answer[]): Outcome {
  const kinds = answers.map(({ kind }) => kind);
  const skipsAnIssue = answers.some(({ kind, capture }) => kind === 'skip' && capture.why?.reason === 'open-issue');
  if (kinds.includes('issue') || skipsAnIssue) return 'ISSUES';
  const judged = kinds.every((kind) => kind === 'pass' || kind === 'reused' || kind === 'skip');
  return judged && (kinds.length === 0 || kinds.some((kind) => kind !== 'skip')) ? 'PASSED' : 'UNJUDGED';
}

/** `attempts` are one scenario's, oldest first. */
function scenarioOf(history: History, attempts: Attempt[], last: Attempt): RunScenario {
  const captures = attempts.flatMap(({ id }) => history.under(id, 'capture').sort(byRank));
  const answers = [...groupBy(captures, ({ slot }) => slot).values()].flatMap((ofSlot) => lastWord(history, ofSlot));
  const end = history.resultOf(last.id);
  const result = hasFailed(history, last) ? 'failed' : (end?.result ?? 'unfinished');
  const ran = {
    passed: 'PASSED',
    partial: 'PASSED',
    failed: 'FAILED',
    skipped: 'UNJUDGED',
    unfinished: 'INTERRUPTED',
  } as const;
  const failures = attempts.flatMap(({ id }) => history.under(id, 'failure'));
  return {
    ref: last.scenario,
    outcome: worstOf([ran[result], judgement(answers)]),
    flaky: result === 'passed' && failures.length > 0,
    failures,
    answers,
    autoPassed: end?.passed ?? [],
  };
}

function scenariosOf(history: History, run: string, attempts: Attempt[]): RunScenario[] {
  const scenarios = [...groupBy(attempts, ({ scenario }) => scenarioKey(scenario)).values()].flatMap((own) =>
    own.slice(-1).map((last) => scenarioOf(history, own, last)),
  );
  const failures = history
    .all('failure')
    .filter((failure) => failure.run === run && !history.get('attempt', failure.attempt));
  if (failures.length > 0)
    scenarios.push({
      ref: bareRef('', '', NO_ROLE),
      outcome: 'FAILED',
      flaky: false,
      failures,
      answers: [],
      autoPassed: [],
    });
  return scenarios;
}

/** `history` has to hold all of the run's records, and the verdicts that its reuses rest on. */
export function resultOfRun(history: History, run: string): RunResult {
  const order = ({ part }: Attempt): number => history.get('start', part)?.order ?? 0;
  const attempts = history
    .all('attempt')
    .filter((attempt) => attempt.run === run)
    .sort((a, b) => order(a) - order(b) || byRank(a, b));
  const scenarios = scenariosOf(history, run, attempts);
  const outcomes = scenarios.map(({ outcome }) => outcome);
  const remarks: string[] = [];
  const remark = (outcome: Outcome, text: string): void => {
    outcomes.push(outcome);
    remarks.push(text);
  };
  const parts = partsOf(history, run).filter(({ rowsOnly }) => !rowsOnly);
  const ends = parts.map(({ id }) => history.endOf(id));
  for (const [index, { id, shard }] of parts.entries()) {
    const [name, end] = [shard ? `Shard ${shard}` : 'The run', ends[index]];
    const started = new Set(attempts.filter(({ part }) => part === id).map(({ scenario }) => scenarioKey(scenario)));
    const unstarted = (end?.planned ?? 0) - started.size;
    if (!end) remark('INTERRUPTED', `${name} is unfinished: it was killed, or is still going.`);
    if (end?.stopped) remark('INTERRUPTED', `${name} is unfinished: ${end.stopped}.`);
    if (end?.failure) remark('FAILED', `${name} failed: ${end.failure}`);
    if (unstarted > 0) remark('UNJUDGED', `${plural(unstarted, 'selected scenario')} did not start.`);
  }
  if (new Set(parts.map(({ code }) => code)).size > 1) remark('UNJUDGED', 'Its parts ran on different code.');
  if (scenarios.length === 0) {
    const noneSelected = parts.length > 0 && ends.every((end) => end?.planned === 0);
    const why = ends[0]?.nothingSelected ?? 'no scenario matches the tags or paths';
    remark('UNJUDGED', noneSelected ? `Nothing ran: ${why}.` : 'Nothing ran.');
  }
  if (history.all('damage').some((damage) => damage.run === run && history.naming(damage.id, 'dismissal').length === 0))
    remark('UNJUDGED', 'Its ledger has unreadable lines, so verdicts may be missing.');
  const disturbed = attempts.map(({ id }) => history.resultOf(id)?.changedFiles).filter((files) => files !== undefined);
  if (disturbed.length > 0)
    remarks.push(
      `${codeChangedText([...new Set(disturbed.flat())])} ${plural(disturbed.length, 'scenario')} confirmed nothing.`,
    );
  const finished = parts.length === 0 ? null : ends.every((end) => end && !end.stopped);
  return { outcome: worstOf(outcomes), finished, remarks, scenarios };
}

function codeChangedText(files: string[]): string {
  return `The code changed during the run (${someOf(files)}). If the app or a step writes these files, list them under "ignorePaths" in cabinet-verify.json.`;
}
