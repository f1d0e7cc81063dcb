// What a new record names: the failures, issues, captures and damage that its writer knows of.

import { bareId } from '../core/check-id.js';
import type { Attempt, Capture, Verdict } from '../core/records.js';
import type { ScenarioRef } from '../core/scenario.js';
import { screenOf } from '../core/screen.js';
import { kindOfVerdict } from '../core/verdict.js';
import { rejectedChanges } from './causes.js';
import { isUnjudged, passesAgainst, sameQuestion } from './check-status.js';
import { damageOn, isOpenFailure } from './failures.js';
import { placeEntry } from './inventory.js';
import type { Issue } from './issues.js';
import { namesOf, runProblems } from './run-problems.js';
import type { Today } from './today.js';
import { isPass, isReuse, rejectionsOf, standingOn } from './verdicts.js';

const idsOf = (records: readonly { id: string }[]): string[] => records.map(({ id }) => id);

/** For a new attempt's `supersedes`. A script runs no steps, so it cannot make good a failure that Cucumber met. */
export function knownFailures(today: Today, { scenario: ref, steps }: Pick<Attempt, 'scenario' | 'steps'>): string[] {
  const failures = today.history
    .attemptsOf(ref)
    .filter((attempt) => isOpenFailure(today, attempt) && (steps.length > 0 || attempt.steps.length === 0));
  return idsOf([...failures, ...damageOn(today.history, ref)]);
}

/**
 * For a new capture's `replaces`. `lookAlikes` show the same screen, apart from what is masked.
 * A screen that differed from a passed one needs a verdict of its own, whatever a later run shows.
 */
export function replacedCaptures(
  today: Today,
  ref: ScenarioRef,
  capture: Omit<Capture, 'replaces'>,
  lookAlikes: string[],
): string[] {
  const { history, isThisCode } = today;
  const fresh = { ...capture, replaces: [] };
  const isReplaced = (older: Capture): boolean => {
    // Nobody is shown what a smoke run sees, and a blind reuse sees nothing.
    if (capture.handling === 'smoke' && older.handling !== 'smoke') return false;
    if (capture.handling === 'blind') return older.picture === null && !older.differs && sameQuestion(older, fresh);
    const isSame =
      sameQuestion(older, fresh) && (screenOf(older) === screenOf(capture) || lookAlikes.includes(older.id));
    return isSame || (sameQuestion(older, fresh) && !older.differs && !isReuse(fresh) && !capture.matches);
  };
  const earlier = history.capturesOf(ref).filter(({ slot, code }) => slot === capture.slot && isThisCode(code));
  return idsOf(earlier.filter((older) => isUnjudged(history, older) && isReplaced(older)));
}

type VerdictLinks = Pick<Verdict, 'replaces' | 'closes' | 'closesHere' | 'overrules'>;

/** For a new verdict. `shown` are the open issues that were shown with the question. */
export function verdictLinks(
  { history }: Today,
  capture: Capture,
  given: Pick<Verdict, 'verdict' | 'source'>,
  shown: Issue[],
): VerdictLinks {
  const ref = history.attemptOf(capture)?.scenario;
  // A second `I` is a further finding, and leaves the first one open.
  const replaced = standingOn(history, capture).filter(
    ({ source, verdict }) =>
      (source !== 'human' || given.source === 'human') && (verdict !== 'I' || given.verdict !== 'I'),
  );
  const damage = (ref ? damageOn(history, ref) : []).filter(
    ({ checkId }) => (checkId ?? bareId(capture.slot)) === bareId(capture.slot),
  );
  const links: VerdictLinks = { replaces: idsOf(replaced), closes: [], closesHere: [], overrules: idsOf(damage) };
  const ofSlot = (ref ? history.capturesOf(ref) : []).filter(({ slot }) => slot === capture.slot);
  if (given.verdict === 'I') links.overrules.push(...idsOf(passesAgainst(history, capture, ofSlot)));
  if (kindOfVerdict(given) !== 'pass') return links;
  // A pass on an older capture says nothing about what was found wrong on a newer one.
  const answered = shown.filter((issue) => issue.capture.rank <= capture.rank);
  const own = rejectionsOf(history, [capture]).map(({ verdict }) => verdict);
  const inherited = replaced.filter(isPass);
  const closing = (shared: boolean): Verdict[] =>
    answered.filter((issue) => issue.shared === shared).map(({ verdict }) => verdict);
  links.closes = [...new Set([...idsOf([...closing(false), ...own]), ...inherited.flatMap(({ closes }) => closes)])];
  links.closesHere = [...new Set([...idsOf(closing(true)), ...inherited.flatMap(({ closesHere }) => closesHere)])];
  const older = ofSlot.filter(({ rank }) => rank <= capture.rank);
  links.overrules.push(
    ...idsOf(rejectionsOf(history, older).map(({ verdict }) => verdict)).filter((id) => !links.closes.includes(id)),
    ...idsOf(rejectedChanges(history, capture)),
  );
  return links;
}

/** For the `settles` of a run that ended well. `covered` are the digests of the scenarios that it, or all its shards, ran. */
export function settledProblems(today: Today, run: string, covered: string[]): string[] {
  const left = new Set(today.scenarios.map(({ ref }) => placeEntry(ref)));
  for (const entry of covered) left.delete(entry);
  return runProblems(today)
    .filter((problem) => problem.run !== run && !problem.selected.some((entry) => left.has(entry)))
    .flatMap((problem) => namesOf(problem).slice(0, today.isThisCode(problem.code) ? 2 : 1));
}
