// Drops the records that no rule will look at again, so that a long history is as quick as a short one.

import { sha256 } from '../core/ids.js';
import { LIMITS } from '../core/limits.js';
import type { AnyRecord, Attempt, Capture, PartStart, Settled } from '../core/records.js';
import { scenarioKey } from '../core/scenario.js';
import { screenOf } from '../core/screen.js';
import { groupBy } from '../core/text.js';
import { isUnjudged, newestOf } from './check-status.js';
import { byOrder, confirms, elsewhere, hasPassed, isBadNews, mayBeOpen, ranOn, successorsOf } from './failures.js';
import { byRank, History } from './history.js';
import { lastSightings, sameIdCaptures } from './issues.js';
import { evidenceOfLooks } from './looks.js';
import { isSettled, namesOf, problemsOf, runProblems } from './run-problems.js';
import { ONE_LINE } from './today.js';
import { decisionsOn, judgedPictures, verdictOn } from './verdicts.js';

/** For the review page, which shows them beside a question. */
const EARLIER_VERDICTS_KEPT = 3;
/** A branch may lack the attempt that superseded a failure. So many such failures of a scenario stay, for that branch. */
const SUPERSEDED_KEPT = 10;
/** Each branch may supersede a failure, or show the passed picture, for itself. Losing one costs that branch a run. */
const BRANCHES_KEPT = 8;

type IsCode = (code: string) => boolean;

/** The records that one cannot be understood without. */
function needs(history: History, record: AnyRecord): (AnyRecord | undefined)[] {
  switch (record.type) {
    case 'start':
      return [
        history.endOf(record.id),
        history.get('code', record.code),
        history.get('inventory', record.inventory),
        ...history.under(record.run, 'start'),
      ];
    case 'end':
      return [history.get('start', record.part)];
    case 'attempt':
      return [
        history.get('start', record.part),
        history.get('code', record.code),
        history.resultOf(record.id),
        ...history.under(record.id, 'failure'),
      ];
    case 'result':
    case 'failure':
      return [history.get('attempt', record.attempt)];
    case 'capture':
      return [
        history.attemptOf(record),
        history.get('code', record.code),
        history.get('verdict', record.matches?.verdict),
        ...history.under(record.id, 'verdict'),
        ...history.under(record.id, 'timeout'),
      ];
    case 'verdict':
    case 'undo':
    case 'title':
    case 'timeout':
      return [history.get('capture', record.capture)];
    case 'answer':
      return [...history.under(record.run, 'start'), history.get('code', record.accepts?.code)];
    case 'dismissal':
      return [history.get('capture', record.target), history.get('attempt', record.target)];
    default:
      return [];
  }
}

/** These records, and all that they need. */
export function withNeeds(history: History, records: (AnyRecord | undefined)[]): Set<AnyRecord> {
  const kept = new Set(records.filter((record) => record !== undefined));
  for (const record of kept) for (const needed of needs(history, record)) if (needed) kept.add(needed);
  return kept;
}

/** `attempts` are one scenario's, oldest first. */
function stillFailing(history: History, attempts: Attempt[], codes: IsCode[]): Attempt[] {
  const failed = attempts.filter((attempt) => mayBeOpen(history, attempt));
  const superseded = failed.filter((attempt) => successorsOf(history, attempt).length > 0);
  const old = [
    ...superseded.slice(0, -SUPERSEDED_KEPT),
    ...failed.filter(({ id }) => isSettled(history, elsewhere(id))),
  ];
  return failed.filter((attempt) => !old.includes(attempt) || codes.some((isCode) => isCode(attempt.code)));
}

/** The first, the latest, and those of the versions of the code that are kept. */
function ofEachBranch<T extends Attempt | Capture>(records: T[], codes: IsCode[]): T[] {
  return records
    .toSorted(byRank)
    .filter(({ code }, at) => at === 0 || at >= records.length - BRANCHES_KEPT || codes.some((isCode) => isCode(code)));
}

function keptAttempts(history: History, attempts: Attempt[], codes: IsCode[]): (AnyRecord | undefined)[] {
  const passes = attempts.filter((attempt) => hasPassed(history, attempt));
  const endings = [
    passes.at(-1),
    ...codes.map((isCode) => passes.findLast((attempt) => ranOn(history, attempt, isCode))),
  ];
  const failing = stillFailing(history, attempts, codes);
  return [
    attempts.at(-1),
    ...endings,
    ...endings.flatMap(
      (attempt) => history.resultOf(attempt?.id ?? '')?.asked.map((id) => history.get('capture', id)) ?? [],
    ),
    ...failing,
    ...failing.flatMap((attempt) => [
      ...history.naming(attempt.id, 'attempt').filter(({ id, part }) => !history.resultOf(id) || !history.endOf(part)),
      ...ofEachBranch(successorsOf(history, attempt), codes),
    ]),
  ];
}

/** One capture for each screen that a version of the code has shown in each environment. */
function screensOn(history: History, captures: Capture[], isCode: IsCode): Capture[] {
  const keyOf = (capture: Capture): string =>
    `${capture.matches?.verdict ?? screenOf(capture)} ${capture.facts?.environment} ${confirms(history, capture, isCode)} ${Boolean(history.resultOf(capture.attempt))}`;
  const shown = captures.filter(({ code, picture }) => picture !== null && isCode(code));
  return [...new Map(shown.map((capture) => [keyOf(capture), capture])).values()];
}

/** `captures` are those of one question. */
function keptOfQuestion(history: History, captures: Capture[], codes: IsCode[]): (Capture | undefined)[] {
  const decided = decisionsOn(history, captures).map(({ capture }) => capture);
  return [
    captures.at(-1),
    newestOf(
      history,
      captures.filter(({ handling }) => handling !== 'smoke'),
    ),
    decided.at(-1),
    ...codes.map((isCode) => decided.findLast((capture) => confirms(history, capture, isCode))),
    // Until its attempt ends, a capture may yet turn out to confirm nothing.
    ...codes.map((isCode) =>
      decided.findLast((capture) => confirms(history, capture, isCode) && history.resultOf(capture.attempt)),
    ),
    ...captures.filter(({ carried }) => carried?.isFirst).slice(-LIMITS.picturesPerCheck),
    ...codes.flatMap((isCode) => screensOn(history, captures, isCode)),
    ...captures.filter((capture) => codes.some((isCode) => isCode(capture.code)) && isUnjudged(history, capture)),
  ];
}

function keptCaptures(history: History, captures: Capture[], codes: IsCode[]): (Capture | undefined)[] {
  const questionOf = (capture: Capture): string =>
    `${capture.pathHash}\0${capture.role}\0${capture.planned || capture.question}\0${history.attemptOf(capture)?.scenario.rule}`;
  return [...groupBy(captures, ({ slot }) => slot).values()].flatMap((ofSlot) => {
    const questions = [...groupBy(ofSlot, questionOf).values()];
    const judged = questions.flatMap((asked) => judgedPictures(history, asked));
    return [
      ...ofSlot.filter((capture) => verdictOn(history, capture)).slice(-EARLIER_VERDICTS_KEPT),
      ...judged.map(({ capture }) => capture),
      ...questions.flatMap((asked) => keptOfQuestion(history, asked, codes)),
      ...evidenceOfLooks(
        history,
        ofSlot,
        judged.map(({ source }) => source),
      ),
    ];
  });
}

/** A pass can be taken back at any time, so every issue stays, with the passes that closed it. */
function keptIssues(history: History, codes: IsCode[]): AnyRecord[] {
  const verdicts = history
    .all('verdict')
    .filter(({ verdict, closes, closesHere }) => verdict === 'I' || closes.length + closesHere.length > 0);
  const judged = verdicts.flatMap(({ capture }) => history.get('capture', capture) ?? []);
  return [
    ...verdicts,
    ...judged.flatMap((capture) => (capture.planned ? [] : sameIdCaptures(history, capture))),
    ...lastSightings(history).values(),
    ...verdicts.flatMap(({ id }) => {
      const asked = history.naming(id, 'capture');
      const passed = asked.filter(({ matches }) => matches);
      return [...asked.filter(({ shows }) => shows), ...ofEachBranch(passed, codes)];
    }),
    ...history.all('start').filter(({ ended }) => ended.length > 0),
  ];
}

function keptParts(history: History, codes: IsCode[]): (PartStart | undefined)[] {
  const troubled = codes.flatMap((isThisCode) => runProblems({ history, isThisCode, ancestry: ONE_LINE }));
  return [history.all('start').toSorted(byOrder).at(-1), ...troubled.flatMap(({ run }) => history.under(run, 'start'))];
}

function settled(ids: string[]): Settled {
  return { type: 'settled', id: sha256(ids.join(), 16), run: '', ids };
}

/** Of the kept records, those that a dropped one may have superseded, replaced or made good. */
function settledIds(history: History, kept: Set<AnyRecord>, codes: IsCode[]): string[] {
  const isReplaced = (id: string): boolean =>
    history.naming(id, 'capture').length + history.naming(id, 'settled').length > 0;
  const failing = new Set(
    [...groupBy(history.all('attempt'), ({ scenario }) => scenarioKey(scenario)).values()].flatMap((attempts) =>
      stillFailing(history, attempts.sort(byRank), codes),
    ),
  );
  return [...kept].flatMap((record) => {
    if (record.type === 'attempt' && isBadNews(history, record) && !failing.has(record))
      return mayBeOpen(history, record) ? elsewhere(record.id) : record.id;
    if (record.type === 'capture') return isReplaced(record.id) ? record.id : [];
    return record.type === 'start'
      ? problemsOf(history, record.run)
          .flatMap(namesOf)
          .filter((name) => isSettled(history, name))
      : [];
  });
}

/**
 * A history that gives the same answers for the versions of the code in `codes`, and for any that no record has.
 * It also has each record that `isWanted`.
 */
export function prune(history: History, codes: string[], isWanted: (record: AnyRecord) => boolean): History {
  const tests: IsCode[] = [() => false, ...codes.map((kept) => (code: string) => code === kept)];
  const scenarios = new Map(history.all('attempt').map(({ scenario }) => [scenarioKey(scenario), scenario]));
  const kept = withNeeds(history, [
    ...[...scenarios.values()].flatMap((ref) => [
      ...keptAttempts(history, history.attemptsOf(ref), tests),
      ...keptCaptures(history, history.capturesOf(ref), tests),
    ]),
    ...keptIssues(history, tests),
    ...keptParts(history, tests),
    ...history.all('damage'),
    ...history.all('decision'),
    ...history.all('dismissal'),
    ...history.all('undo'),
    ...history.all('title'),
    ...history.all('answer'),
    // A later file from the same page may repeat or withdraw what was imported.
    ...[...history.records()].filter((record) => 'imported' in record || isWanted(record)),
  ]);
  return new History([...kept, settled(settledIds(history, kept, tests))]);
}

export function isByPerson({ type }: AnyRecord): boolean {
  return ['verdict', 'decision', 'undo', 'title', 'answer', 'dismissal'].includes(type);
}

/**
 * Bad news that a pruning has dropped was dropped for a reason. For each such record of one run, this gives its id and the
 * name under which it stays settled. On a version of the code that was not kept, it counts again wherever it is found.
 */
export function madeGoodIn(records: AnyRecord[], isKept: IsCode): [id: string, name: string][] {
  const run = new History(records);
  return records.flatMap((record): [string, string][] => {
    const { id } = record;
    if (record.type === 'start')
      return problemsOf(run, record.run).flatMap((problem) =>
        namesOf(problem)
          .slice(0, isKept(problem.code) ? 2 : 1)
          .map((name): [string, string] => [id, name]),
      );
    if (record.type === 'attempt' && isBadNews(run, record)) return [[id, isKept(record.code) ? id : elsewhere(id)]];
    return record.type === 'capture' && isKept(record.code) && isUnjudged(run, record) ? [[id, id]] : [];
  });
}

/** Adds the records of a run to a history that was pruned with them in it. */
export function restore(history: History, records: AnyRecord[]): void {
  const missing = records.filter(({ id }) => !history.has(id));
  if (missing.length === 0) return;
  const names = madeGoodIn(records, () => true).flatMap(([id, name]) => (history.has(id) ? [] : name));
  const captures = missing.flatMap(({ type, id }) => (type === 'capture' ? id : []));
  for (const record of [...missing, settled([...names, ...captures])]) history.add(record);
}
