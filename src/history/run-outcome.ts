// What one run came to: its scenarios, the final word on each check, and the outcome.
import { bareId } from '../core/check-id.js';
import { type Attempt, attemptsOf, costOf, type Entry, partsOf, type Run, resultOf } from '../core/run.js';
import { bareRef, type ScenarioRef, scenarioKey } from '../core/scenario.js';
import { ensure, plural } from '../core/text.js';
import { isWaiting, kindOf, type RowKind } from '../core/verdict.js';

export type Outcome = 'PASSED' | 'FAILED' | 'ISSUES' | 'UNJUDGED' | 'INTERRUPTED';

export interface RunScenario {
  ref: ScenarioRef;
  steps: string[];
  outcome: Outcome;
  flaky: boolean;
  /** Every `auto:fail`, those of an attempt that was retried too. */
  failures: Entry[];
  /** The last row of each human check. */
  answers: Entry[];
  autoPassed: string[];
}

export interface Tally {
  scenarios: number;
  autoPassed: number;
  failed: number;
  passed: number;
  issues: number;
  skipped: number;
  reused: number;
  asked: number;
  waiting: number;
  unjudged: number;
  flaky: number;
}

export interface RunResult {
  outcome: Outcome;
  /** Null where nothing says how the run ended. */
  finished: boolean | null;
  /** What else the reader must know about the run as a whole. */
  remarks: string[];
  scenarios: RunScenario[];
  tally: Tally;
  costUsd: number;
}

const WORST_FIRST: Outcome[] = ['INTERRUPTED', 'FAILED', 'ISSUES', 'UNJUDGED', 'PASSED'];

function worstOf(outcomes: Outcome[]): Outcome {
  return WORST_FIRST.find((outcome) => outcomes.includes(outcome)) ?? 'PASSED';
}

interface Group {
  ref: ScenarioRef;
  attempts: Attempt[];
  loose: Entry[];
  answers: Map<string, Entry>;
}

/** Rows with no detail cannot be told from a twin's, so none of them replaces another unless it follows a stand-in. */
function answerKey({ row, line, detail }: Entry, answers: Map<string, Entry>): string {
  if (detail?.attempt) return detail.slot ?? bareId(row.checkId);
  const key = `${bareId(row.checkId)}\n${row.pathHash}`;
  const earlier = answers.get(key);
  const amends = earlier && (detail?.slot !== undefined || (isWaiting(kindOf(earlier.row)) && !isWaiting(kindOf(row))));
  return !earlier || amends ? key : `${key}\n${line}`;
}

function groupRows(run: Run): Group[] {
  const attempts = attemptsOf(run);
  const groups = new Map<string, Group>();
  const groupOf = (ref: ScenarioRef, kind: string): Group =>
    ensure(groups, kind + scenarioKey(ref), () => ({ ref, attempts: [], loose: [], answers: new Map() }));
  for (const attempt of attempts.values()) groupOf(attempt.start.scenario, '').attempts.push(attempt);
  for (const entry of run.entries) {
    const { row, detail } = entry;
    const ref = attempts.get(detail?.attempt ?? '')?.start.scenario;
    if (attempts.size > 0 && row.verdict === 'auto:pass') continue;
    const group = ref ? groupOf(ref, '') : groupOf(bareRef(row.scenarioFile, row.scenarioTitle, row.role), 'loose');
    if (row.source === 'auto') {
      if (!ref) group.loose.push(entry);
      continue;
    }
    const key = answerKey(entry, group.answers);
    const earlier = group.answers.get(key);
    // Only a person's pass or a newer issue replaces an issue.
    if (!earlier || kindOf(earlier.row) !== 'issue' || ['pass', 'issue'].includes(kindOf(row)))
      group.answers.set(key, entry);
  }
  return [...groups.values()];
}

function judgement(answers: Entry[]): Outcome {
  const kinds = answers.map(({ row }) => kindOf(row));
  const skipsAnIssue = answers.some(
    ({ row, detail }) => kindOf(row) === 'skip' && detail?.asked?.why?.reason === 'open-issue',
  );
  if (kinds.includes('issue') || skipsAnIssue) return 'ISSUES';
  const judged = kinds.every((kind) => kind === 'pass' || kind === 'reused' || kind === 'skip');
  return judged && (kinds.length === 0 || kinds.some((kind) => kind !== 'skip')) ? 'PASSED' : 'UNJUDGED';
}

function scenarioOf({ ref, attempts, loose, answers: byCheck }: Group): RunScenario {
  const last = attempts.at(-1);
  const answers = [...byCheck.values()];
  const looseFailures = loose.filter(({ row }) => row.verdict === 'auto:fail');
  const result = last ? resultOf(last) : looseFailures.length > 0 ? 'failed' : 'passed';
  const ran = { passed: 'PASSED', failed: 'FAILED', skipped: 'UNJUDGED', unfinished: 'INTERRUPTED' } as const;
  const failures = [...attempts.flatMap((attempt) => attempt.failures), ...looseFailures];
  return {
    ref,
    steps: last?.start.steps ?? [],
    outcome: worstOf([ran[result], judgement(answers)]),
    flaky: result === 'passed' && failures.length > 0,
    failures,
    answers,
    autoPassed:
      last?.end?.passed ?? loose.filter(({ row }) => row.verdict === 'auto:pass').map(({ row }) => row.checkId),
  };
}

function tallyOf(run: Run, scenarios: RunScenario[]): Tally {
  const kinds = scenarios.flatMap(({ answers }) => answers.map(({ row }) => kindOf(row)));
  const count = (...wanted: RowKind[]): number => kinds.filter((kind) => wanted.includes(kind)).length;
  return {
    scenarios: scenarios.filter(({ ref }) => ref.file !== '' || ref.title !== '').length,
    autoPassed: run.entries.filter(({ row }) => row.verdict === 'auto:pass').length,
    failed: scenarios.reduce((sum, { flaky, failures }) => sum + (flaky ? 0 : failures.length), 0),
    passed: count('pass'),
    issues: count('issue'),
    skipped: count('skip'),
    reused: count('reused'),
    asked: count('pass', 'issue', 'skip', 'model-pass', 'model-skip', 'timeout'),
    waiting: count('deferred', 'timeout'),
    unjudged: count('smoke', 'deferred', 'timeout', 'model-pass', 'model-skip'),
    flaky: scenarios.filter(({ flaky }) => flaky).length,
  };
}

export function resultOfRun(run: Run): RunResult {
  const scenarios = groupRows(run).map(scenarioOf);
  const tally = tallyOf(run, scenarios);
  const outcomes = scenarios.map(({ outcome }) => outcome);
  const remarks: string[] = [];
  const remark = (outcome: Outcome, text: string): void => {
    outcomes.push(outcome);
    remarks.push(text);
  };
  const parts = partsOf(run);
  const attempts = [...attemptsOf(run).values()];
  for (const { start, end } of parts) {
    const name = start.shard ? `Shard ${start.shard}` : 'The run';
    const started = new Set(
      attempts
        .filter((attempt) => attempt.start.part === start.part)
        .map((attempt) => scenarioKey(attempt.start.scenario)),
    );
    const unstarted = (end?.planned ?? 0) - started.size;
    if (!end) remark('INTERRUPTED', `${name} is unfinished: it was killed, or is still going.`);
    if (end?.stopped) remark('INTERRUPTED', `${name} is unfinished: ${end.stopped}.`);
    if (end?.failure) remark('FAILED', `${name} failed: ${end.failure}`);
    if (unstarted > 0) remark('UNJUDGED', `${plural(unstarted, 'selected scenario')} did not start.`);
  }
  if (new Set(parts.map(({ start }) => `${start.gitSha} ${start.tree}`)).size > 1)
    remark('UNJUDGED', 'Its parts ran on different code.');
  if (scenarios.length === 0)
    remark(
      'UNJUDGED',
      parts.every(({ end }) => end?.planned === 0) && parts.length > 0
        ? 'Nothing ran: no scenario matches the tags or paths.'
        : 'Nothing ran.',
    );
  if (run.damage.length > 0) remark('UNJUDGED', 'Its ledger has unreadable lines, so verdicts may be missing.');
  const finished = parts.length === 0 ? null : parts.every(({ end }) => end && !end.stopped);
  const costUsd = Number(costOf(run).toFixed(8));
  return { outcome: worstOf(outcomes), finished, remarks, scenarios, tally, costUsd };
}
