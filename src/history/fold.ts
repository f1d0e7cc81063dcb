// Adds a run to the history. Runs must come in the order of their start.
import { bareId } from '../core/check-id.js';
import { LIMITS } from '../core/limits.js';
import { isStoredPicture } from '../core/question.js';
import type { VerdictRow } from '../core/row.js';
import {
  type Attempt,
  attemptsOf,
  type Entry,
  eventsOf,
  missingShards,
  partsOf,
  type Run,
  resultOf,
} from '../core/run.js';
import { bareRef, type ScenarioRef, sameScenario, scenarioKey } from '../core/scenario.js';
import { ensure } from '../core/text.js';
import { comparedPictures, isWaiting, kindOf, type RowKind } from '../core/verdict.js';
import {
  type Book,
  bookKey,
  type Code,
  type FileHistory,
  type History,
  type Mark,
  type Subject,
  type Track,
} from './history.js';

const ANSWERS_KEPT = 5;
const WARNINGS_KEPT = 200;

/** Where a row belongs. With no `ref`, its subject is loose. */
export interface Placement {
  runId: string;
  code: Code;
  ref?: ScenarioRef;
  nth: number;
  of: number;
}

function fileOf(history: History, file: string): FileHistory {
  return ensure(history.files, file, () => ({ subjects: new Map(), books: new Map() }));
}

function subjectOf(history: History, ref: ScenarioRef, loose: boolean): Subject {
  const { recent } = history;
  if (recent?.loose === loose && sameScenario(recent.ref, ref)) return recent;
  const key = loose ? `${ref.role}\n${ref.title}` : scenarioKey(ref);
  history.recent = ensure(fileOf(history, ref.file).subjects, key, () => ({
    ref,
    loose,
    firstRun: history.runs,
    tracks: new Map(),
  }));
  return history.recent;
}

function foldBook(book: Book, mark: Mark, kind: RowKind): void {
  const { pathHash, screenshotPath, source } = mark.row;
  if (source === 'human') book.latest.set(pathHash, mark);
  if (kind === 'skip' || !isStoredPicture(screenshotPath)) return;
  book.looks = book.looks.filter(
    ({ row }) => row.screenshotPath !== screenshotPath || (kind === 'pass' && row.pathHash !== pathHash),
  );
  if (kind === 'pass' && book.looks.push(mark) > LIMITS.looksPerCheck) book.looks.shift();
}

/** A reuse counts only while the pass behind it stands, so amending that pass undoes it. */
function foldReuse(book: Book, track: Track, mark: Mark): void {
  const { pathHash, screenshotPath } = mark.row;
  const pass = book.latest.get(pathHash) ?? book.latest.get('');
  if (!pass || kindOf(pass.row) !== 'pass') return;
  if (!comparedPictures(mark.row)) {
    track.reuse = { mark, basis: pass };
    return;
  }
  const basis = book.looks.findLast(({ row }) => row.screenshotPath === screenshotPath && row.pathHash === pathHash);
  if (basis) track.reuse = track.confirmed = { mark, basis };
}

export function foldEntry(history: History, { row, line, detail }: Entry, place: Placement): void {
  const { runId, code, ref, nth, of } = place;
  const mark: Mark = { seq: ++history.seq, run: history.runs, runId, code, row, line, detail };
  const kind = kindOf(row);
  if (ref && row.source === 'auto') return;
  const id = bareId(row.checkId);
  const slot = detail?.slot ?? id;
  const subject = subjectOf(history, ref ?? bareRef(row.scenarioFile, row.scenarioTitle, row.role), !ref);
  const { pathHash } = row;
  const track = ensure(
    subject.tracks,
    of > 1 ? `${slot}\n${pathHash}\n${nth}/${of}` : pathHash ? `${slot}\n${pathHash}` : slot,
    (): Track => ({ slot, pathHash, nth, of, last: mark, answers: [] }),
  );
  track.last = mark;
  if (kind === 'auto-fail') track.failure = mark;
  const hasChanged = detail?.asked?.why?.reason === 'screen-changed';
  if (kind === 'smoke' && hasChanged) track.glimpse = mark;
  if (row.source === 'auto' || kind === 'smoke') return;

  const book = ensure(
    fileOf(history, row.scenarioFile).books,
    bookKey(id, row.role),
    (): Book => ({ latest: new Map(), looks: [] }),
  );
  if (kind === 'pass' || kind === 'issue' || kind === 'skip') {
    track.real = mark;
    if (kind !== 'skip') track[kind] = mark;
    foldBook(book, mark, kind);
  } else if (kind === 'reused') foldReuse(book, track, mark);
  else if (hasChanged) track.doubt = mark;
  if (isWaiting(kind)) track.waiting = mark;
  else if (kind !== 'reused' && track.answers.push(mark) > ANSWERS_KEPT) track.answers.shift();
}

function foldAttempt(history: History, attempt: Attempt, at: { runId: string; seq: number; code: Code }): void {
  const subject = subjectOf(history, attempt.start.scenario, false);
  const result = resultOf(attempt);
  if (result === 'unfinished' || result === 'skipped') {
    subject.unfinishedIn = at.runId;
    return;
  }
  const passed = result === 'passed';
  subject.unfinishedIn = undefined;
  subject.ending = {
    seq: at.seq,
    runId: at.runId,
    code: at.code,
    run: history.runs,
    passed,
    flaky: passed && subject.ending?.run === history.runs && !subject.ending.passed,
    stepsHash: attempt.start.stepsHash,
    autoPassed: attempt.end?.passed ?? [],
    asked: attempt.end?.asked ?? [],
    failure: attempt.failures[0]?.row,
  };
}

function looksAlike(a: VerdictRow, b: VerdictRow): boolean {
  return (
    a.pathHash === b.pathHash &&
    a.scenarioTitle === b.scenarioTitle &&
    a.scenarioFile === b.scenarioFile &&
    a.role === b.role
  );
}

/** For each entry, which of the run's equal-looking rows it is. */
function occurrences(entries: Entry[]): { nth: number; all: { count: number } }[] {
  const groups = new Map<string, { row: VerdictRow; count: number }[]>();
  return entries.map(({ row }) => {
    const sameId = ensure(groups, row.checkId, () => []);
    let all = sameId.find((group) => looksAlike(group.row, row));
    if (!all) {
      all = { row, count: 0 };
      sameId.push(all);
    }
    return { nth: all.count++, all };
  });
}

function describeLatest(run: Run): History['latest'] {
  const parts = partsOf(run);
  const problems = missingShards(run).map(
    (shard) => `shard ${shard} of ${run.id} is missing: merge it, or run it again`,
  );
  for (const { start, end } of parts) {
    if (end?.failure) problems.push(`${run.id} failed outside any scenario: ${end.failure}`);
    if (start.shard && (!end || end.stopped))
      problems.push(`shard ${start.shard} of ${run.id} did not finish: run it again`);
  }
  return { id: run.id, unfinished: parts.some(({ end }) => !end || end.stopped !== null), problems };
}

export function foldRun(history: History, run: Run): void {
  history.runs++;
  // An ending takes the run's first position: damage anywhere in its ledger may have been its failure.
  const firstSeq = ++history.seq;
  const attempts = attemptsOf(run);
  const codes = new Map<string, Code>(eventsOf(run, 'start').map(({ part, gitSha, tree }) => [part, { gitSha, tree }]));
  const unknown: Code = { gitSha: 'unknown', tree: '' };
  const runTree = codes.values().next().value?.tree ?? '';
  const entries = attempts.size > 0 ? run.entries.filter(({ row }) => row.verdict !== 'auto:pass') : run.entries;
  const counted = attempts.size > 0 && entries.every(({ detail }) => detail?.attempt) ? [] : occurrences(entries);
  const damage = [...run.damage];
  const foldDamageBefore = (line: number): void => {
    for (let next = damage[0]; next && next.line < line; next = damage[0]) {
      history.damage.set(JSON.stringify([next.file, next.title, next.checkId]), {
        ...next,
        seq: ++history.seq,
        runId: run.id,
      });
      damage.shift();
    }
  };
  entries.forEach((entry, index) => {
    foldDamageBefore(entry.line);
    const { row, detail } = entry;
    const ref = attempts.get(detail?.attempt ?? '')?.start.scenario;
    const code = (detail && (detail.part ? (codes.get(detail.part) ?? unknown) : null)) ?? {
      gitSha: row.gitSha,
      tree: runTree,
    };
    const order = ref ? undefined : counted[index];
    foldEntry(history, entry, { runId: run.id, code, ref, nth: order?.nth ?? 0, of: order?.all.count ?? 1 });
  });
  foldDamageBefore(Number.POSITIVE_INFINITY);
  for (const attempt of attempts.values()) {
    foldAttempt(history, attempt, { runId: run.id, seq: firstSeq, code: codes.get(attempt.start.part) ?? unknown });
  }
  if (run.warnings.length > 0) history.warnings = [...history.warnings, ...run.warnings].slice(-WARNINGS_KEPT);
  history.latest = describeLatest(run);
}
