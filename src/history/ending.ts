// How a scenario's latest attempt ended: from its sidecar, or as far as bare rows show.

import { bareId } from '../core/check-id.js';
import type { Scenario } from '../core/scenario.js';
import type { Past } from './attribution.js';
import { type Ending, latestOf, type Mark, type Track } from './history.js';

/** Rows alone show an end when every check has one and the last check's row is no failure. */
function endingFromRows(scenario: Scenario, tracks: Track[]): Ending | undefined {
  const lastOf = (id: string): Mark | undefined =>
    latestOf(tracks.map((track) => (bareId(track.slot) === id ? track.last : undefined)));
  const marks = scenario.checks.map(({ id }) => lastOf(id));
  const end = marks.length > 0 ? marks.at(-1) : latestOf(tracks.map(({ last }) => last));
  if (!end || end.row.verdict === 'auto:fail') return undefined;
  const reached = tracks.filter(({ last }) => last.run >= end.run);
  const asked = reached.filter(({ last }) => last.row.source !== 'auto');
  return {
    seq: Math.min(...reached.map(({ last }) => last.seq)),
    run: end.run,
    runId: end.runId,
    code: end.code,
    passed: true,
    flaky: false,
    stepsHash: scenario.stepsHash,
    autoPassed: reached.filter(({ last }) => last.row.verdict === 'auto:pass').map(({ slot }) => slot),
    asked: asked.map(({ slot, pathHash, last }) => ({ slot, pathHash, text: last.row.stepText })),
  };
}

export function latestEnding(scenario: Scenario, past: Past): Ending | undefined {
  const loose = past.own.filter(({ subject }) => subject.loose).map(({ track }) => track);
  const recorded = past.subject?.ending;
  const inferred = endingFromRows(scenario, loose);
  const ending = inferred && (!recorded || inferred.run > recorded.run) ? inferred : recorded;
  const failures = [...loose, ...past.shared.map(({ track }) => track)].flatMap(({ failure }) => failure ?? []);
  const isRetried = (failure: Mark): boolean =>
    ending === inferred &&
    loose.some(
      ({ slot, last }) =>
        slot === bareId(failure.row.checkId) && last.seq > failure.seq && last.row.verdict === 'auto:pass',
    );
  const since = failures.filter((failure) => !ending || failure.run >= ending.run);
  const failure = latestOf(since.filter((mark) => mark.run !== ending?.run || !isRetried(mark)));
  if (!failure) return ending && since.length > 0 ? { ...ending, flaky: true } : ending;
  const { seq, run, runId, code, row } = failure;
  const autoPassed = loose
    .filter(({ last }) => last.run === run && last.row.verdict === 'auto:pass')
    .map(({ slot }) => slot);
  return {
    seq,
    run,
    runId,
    code,
    passed: false,
    flaky: false,
    stepsHash: scenario.stepsHash,
    autoPassed,
    asked: [],
    failure: row,
  };
}
