// What all runs so far add up to. It does not depend on today's feature files, so it can be cached.
import type { VerdictRow } from '../core/row.js';
import type { AskedCheck, Damage, RowDetail } from '../core/run.js';
import type { ScenarioRef } from '../core/scenario.js';

/** The code that a run saw. */
export interface Code {
  gitSha: string;
  tree: string;
}

export interface Moment {
  /** Position among all rows, by the start of their run and then by line. */
  seq: number;
  /** Position of the run among all runs. */
  run: number;
  runId: string;
  code: Code;
}

export interface Mark extends Moment {
  row: VerdictRow;
  line: number;
  detail?: RowDetail;
}

/** The latest row of each kind for one check of one subject at one hash. */
export interface Track {
  slot: string;
  pathHash: string;
  /** With no sidecar, equal rows of one run are told apart only by order: this is the `nth` `of` them. */
  nth: number;
  of: number;
  last: Mark;
  /** A person's P, N, I or S, or a model's I. */
  real?: Mark;
  pass?: Mark;
  issue?: Mark;
  /** A reuse that a pass backed at the time, and that pass. */
  reuse?: { mark: Mark; basis: Mark };
  /** The latest reuse whose picture was compared. */
  confirmed?: { mark: Mark; basis: Mark };
  waiting?: Mark;
  /** The screen was seen to differ from every passed look, and no person judged it. */
  doubt?: Mark;
  /** The same, seen by a smoke run, which changes no status. */
  glimpse?: Mark;
  failure?: Mark;
  /** The last few answers, oldest first. */
  answers: Mark[];
}

/** The latest attempt that ran to its end or failed. */
export interface Ending extends Moment {
  passed: boolean;
  flaky: boolean;
  stepsHash: string;
  autoPassed: string[];
  asked: AskedCheck[];
  failure?: VerdictRow;
}

/** A scenario as history knew it. A loose subject comes from rows with no sidecar, so only its title and role are known. */
export interface Subject {
  ref: ScenarioRef;
  loose: boolean;
  firstRun: number;
  tracks: Map<string, Track>;
  ending?: Ending;
  /** The run of an attempt that was cut short after the latest ending. */
  unfinishedIn?: string;
}

/** What may be reused for one file, check id and role. */
export interface Book {
  /** A person's latest verdict at each hash. */
  latest: Map<string, Mark>;
  /** Passes with a picture on which no issue was raised since, oldest first. */
  looks: Mark[];
}

export interface FileHistory {
  subjects: Map<string, Subject>;
  books: Map<string, Book>;
}

export interface DamageMark extends Damage {
  seq: number;
  runId: string;
}

export interface History {
  seq: number;
  runs: number;
  files: Map<string, FileHistory>;
  damage: Map<string, DamageMark>;
  warnings: string[];
  /** The subject of the last row, which the next one most likely shares. */
  recent?: Subject;
  latest?: { id: string; unfinished: boolean; problems: string[] };
}

export function emptyHistory(): History {
  return { seq: 0, runs: 0, files: new Map(), damage: new Map(), warnings: [] };
}

export function bookKey(id: string, role: string): string {
  return `${id} ${role}`;
}

export function latestOf<T extends Moment>(moments: Iterable<T | undefined>): T | undefined {
  let latest: T | undefined;
  for (const moment of moments) if (moment && (!latest || moment.seq > latest.seq)) latest = moment;
  return latest;
}

export function sameCode(a: Code, b: Code): boolean {
  return a.gitSha !== 'unknown' && a.gitSha === b.gitSha && a.tree === b.tree;
}

/** An unreadable line after `since` that may have been about this scenario, and about a check that `concerns` accepts. */
export function damageAfter(
  history: History,
  since: number,
  where: { file: string; titles: string[] },
  concerns: (checkId: string) => boolean,
): DamageMark | undefined {
  for (const damage of history.damage.values()) {
    if (damage.seq <= since) continue;
    if (damage.file !== undefined && damage.file !== where.file) continue;
    if (damage.title !== undefined && !where.titles.includes(damage.title)) continue;
    if (damage.checkId === undefined || concerns(damage.checkId)) return damage;
  }
  return undefined;
}
