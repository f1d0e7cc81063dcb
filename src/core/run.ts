// One run as it is stored: the ledger's rows, and the sidecar's events around them.
import type { Asked } from './question.js';
import type { VerdictRow } from './row.js';
import type { ScenarioRef } from './scenario.js';

export const SIDECAR_VERSION = 1;

/** A part is one Cucumber process: the whole run, or one shard of it. */
export interface PartStart {
  type: 'start';
  part: string;
  at: string;
  gitSha: string;
  /** A digest of the uncommitted changes; empty if there were none. */
  tree: string;
  shard: string | null;
}

export interface PartEnd {
  type: 'end';
  part: string;
  at: string;
  /** How many scenarios were selected, where that is known. */
  planned: number | null;
  /** Why it ended early, if it did. */
  stopped: string | null;
  /** A failure that belongs to no scenario. */
  failure: string | null;
}

export interface AttemptStart {
  type: 'attempt';
  part: string;
  at: string;
  id: string;
  scenario: ScenarioRef;
  steps: string[];
  stepsHash: string;
}

export interface AskedCheck {
  slot: string;
  pathHash: string;
  text: string;
}

export interface AttemptEnd {
  type: 'attempt-end';
  at: string;
  id: string;
  result: 'passed' | 'failed' | 'skipped';
  /** Ids of the automatic checks that passed. */
  passed: string[];
  asked: AskedCheck[];
}

/** What is known about a row beyond its sixteen fields. An `auto:pass` has none. */
export interface RowDetail {
  type: 'row';
  part: string;
  at: string;
  id: string;
  digest: string;
  attempt?: string;
  slot?: string;
  asked?: Asked;
}

export type RunEvent = PartStart | PartEnd | AttemptStart | AttemptEnd | RowDetail;

export interface Entry {
  row: VerdictRow;
  line: number;
  detail?: RowDetail;
}

/** A ledger line that cannot be read, with whatever it still shows. */
export interface Damage {
  line: number;
  problem: string;
  file?: string;
  title?: string;
  checkId?: string;
}

export interface Run {
  id: string;
  startedAt: string;
  entries: Entry[];
  events: RunEvent[];
  damage: Damage[];
  warnings: string[];
  /** Written by 0.2.3, which opens a ledger with a header line. */
  legacy: boolean;
}

export interface Attempt {
  start: AttemptStart;
  end?: AttemptEnd;
  failures: Entry[];
}

export function eventsOf<T extends RunEvent['type']>(run: Run, type: T): Extract<RunEvent, { type: T }>[] {
  return run.events.filter((event): event is Extract<RunEvent, { type: T }> => event.type === type);
}

/** The run's attempts by id, oldest first. */
export function attemptsOf(run: Run): Map<string, Attempt> {
  const starts = eventsOf(run, 'attempt').sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  const attempts = new Map<string, Attempt>(starts.map((start) => [start.id, { start, failures: [] }]));
  for (const end of eventsOf(run, 'attempt-end')) {
    const attempt = attempts.get(end.id);
    if (attempt) attempt.end = end;
  }
  for (const entry of run.entries) {
    if (entry.row.verdict === 'auto:fail') attempts.get(entry.detail?.attempt ?? '')?.failures.push(entry);
  }
  return attempts;
}

export function resultOf(attempt: Attempt): AttemptEnd['result'] | 'unfinished' {
  return attempt.failures.length > 0 ? 'failed' : (attempt.end?.result ?? 'unfinished');
}

/** The parts that count: where a shard was run again, only its last try. */
export function partsOf(run: Run): { start: PartStart; end?: PartEnd }[] {
  const ends = new Map(eventsOf(run, 'end').map((end) => [end.part, end]));
  const starts = eventsOf(run, 'start').sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  const last = new Map(starts.map((start) => [start.shard ?? start.part, start]));
  return [...last.values()].map((start) => ({ start, end: ends.get(start.part) }));
}

export function costOf(run: Run): number {
  return run.entries.reduce((sum, { row }) => sum + (row.costUsd ?? 0), 0);
}

export function missingShards(run: Run): string[] {
  const present = new Set(eventsOf(run, 'start').flatMap((start) => start.shard ?? []));
  const totals = new Set([...present].map((shard) => Math.min(Number(shard.split('/')[1]) || 0, 10_000)));
  const wanted = [...totals].flatMap((total) => Array.from({ length: total }, (_, index) => `${index + 1}/${total}`));
  return wanted.filter((shard) => !present.has(shard));
}
