// Where one human check stands today.

import { bareId } from '../core/check-id.js';
import type { VerdictRow } from '../core/row.js';
import type { PlannedCheck, ScenarioRef } from '../core/scenario.js';
import { shortSha } from '../core/text.js';
import { kindOf } from '../core/verdict.js';
import { openIssue, type Past } from './attribution.js';
import {
  type Code,
  type DamageMark,
  damageAfter,
  type History,
  latestOf,
  type Mark,
  sameCode,
  type Track,
} from './history.js';

/** Works out the hash of a row that was stored without one; empty if it cannot be trusted. */
export type LateHash = (row: VerdictRow) => string;

export interface Today {
  history: History;
  code: Code;
  lateHash: LateHash;
}

export type CheckState = 'passed' | 'skipped' | 'stale' | 'unjudged' | 'issue' | 'failed';

export interface CheckStanding {
  check: PlannedCheck;
  state: CheckState;
  reason: string | null;
  /** Worth knowing, although it does not keep the scenario from being clean. */
  note?: string;
  /** The row that decided the state. */
  mark?: Mark;
  /** A capture that still waits for a person. */
  waiting?: Mark;
  /** Earlier answers at any hash, oldest first. */
  answers: Mark[];
  /** A rerun would reuse the pass by its hash alone, which confirms nothing. */
  needsAsking?: boolean;
}

export function codeDifference(then: Code, now: Code): string {
  if (now.gitSha === 'unknown') return 'outside a git commit, so the code cannot be compared';
  if (then.gitSha === 'unknown') return 'on an unknown commit';
  return then.gitSha === now.gitSha ? 'with other uncommitted changes' : `on commit ${shortSha(then.gitSha)}`;
}

export function damageText(damage: DamageMark): string {
  return `an unreadable line (reports/${damage.runId}.jsonl:${damage.line}) may have overruled its pass`;
}

export function damageOver(history: History, pass: Mark, title: string): DamageMark | undefined {
  const { scenarioFile, scenarioTitle, checkId } = pass.row;
  const where = { file: scenarioFile, titles: [scenarioTitle, title] };
  return damageAfter(history, pass.seq, where, (id) => id === bareId(checkId));
}

function whyUnjudged(tracks: Track[], atHash: Track[], waiting: Mark | undefined): string {
  if (waiting) return 'waits for review';
  if (atHash.some(({ last }) => kindOf(last.row) === 'model-pass')) return 'only a model has passed it';
  return tracks.some(({ real }) => real) ? 'has no verdict for its present steps' : 'never judged';
}

export function humanStanding(today: Today, ref: ScenarioRef, past: Past, check: PlannedCheck): CheckStanding {
  const tracks = past.own.map(({ track }) => track).filter(({ slot }) => slot === check.slot);
  const atHash = tracks.filter(
    (track) => (track.pathHash || today.lateHash((track.real ?? track.last).row)) === check.pathHash,
  );
  const real = latestOf(atHash.map((track) => track.real));
  const reused = (kind: 'reuse' | 'confirmed'): Track['reuse'] => {
    const mark = latestOf([real, ...atHash.map((track) => track[kind]?.mark)]);
    return atHash.find((track) => mark && track[kind]?.mark === mark)?.[kind];
  };
  const [reuse, confirmed] = [reused('reuse'), reused('confirmed')];
  const queued = latestOf(atHash.map((track) => track.waiting));
  const answered = latestOf(tracks.flatMap((track) => [track.real, track.reuse?.mark]));
  const waiting = latestOf([queued, answered]) === queued ? queued : undefined;
  const answers = tracks.flatMap((track) => track.answers).sort((a, b) => a.seq - b.seq);
  const standing = (state: CheckState, reason: string | null, mark?: Mark): CheckStanding => ({
    check,
    state,
    reason,
    mark,
    waiting,
    answers,
  });

  const issue = openIssue(past, check.slot, check.role);
  if (issue) return standing('issue', `open issue${issue.row.source === 'claude' ? ' from a model' : ''}`, issue);
  const basis = confirmed?.basis ?? reuse?.basis ?? real;
  // An `I` here was closed by a pass at another hash, which says nothing about these steps.
  if (!basis || kindOf(basis.row) === 'issue') return standing('unjudged', whyUnjudged(tracks, atHash, waiting));
  const damage = damageOver(today.history, basis, ref.title);
  if (damage) return standing('unjudged', damageText(damage), basis);

  const evidence = confirmed?.mark ?? basis;
  const skipped = kindOf(basis.row) === 'skip';
  if (!sameCode(evidence.code, today.code)) {
    const reason = `${skipped ? 'skipped' : 'passed'} ${codeDifference(evidence.code, today.code)}`;
    const blind = reuse !== undefined && reuse.mark !== evidence;
    const more = waiting ? '; waits for review' : blind ? '; reused since with no picture compared' : '';
    return {
      ...standing('stale', reason + more, evidence),
      needsAsking: blind || (!skipped && !evidence.row.screenshotPath?.startsWith('screenshots/')),
    };
  }
  const doubt = latestOf(atHash.map((track) => track.doubt));
  if (doubt && doubt.seq > evidence.seq)
    return standing('stale', 'the screen has changed since it was judged', evidence);
  if (skipped) return { ...standing('skipped', null, evidence), note: 'was skipped, so nobody has passed it' };
  const glimpsed = atHash.some(({ glimpse }) => glimpse && glimpse.seq > evidence.seq);
  return {
    ...standing('passed', null, evidence),
    note: glimpsed ? 'looked different in a later smoke run: run it again to judge that' : undefined,
  };
}
