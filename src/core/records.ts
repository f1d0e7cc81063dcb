// The records that a project's history is made of. None ever changes; a later one names those that it knew of.
import type { Cause, Download, Why } from './question.js';
import type { ScenarioRef } from './scenario.js';
import type { PictureFacts } from './screen.js';
import type { HumanVerdictChar } from './verdict.js';

interface Stored<Type extends string> {
  type: Type;
  id: string;
  /** The run in whose files the record lies. */
  run: string;
}

/** One more than the highest rank that the writer knew of. It orders records without a clock. */
type Rank = number;
/** The digest of the ledger row that was written with the record. */
type RowDigest = string;

/** One version of the code. Its id is a digest of the content; the rest only serves to name the files that differ. */
export interface CodeVersion extends Stored<'code'> {
  commit: string | null;
  /** The files that differ from the commit, null for a deleted one. Null as a whole if they are too many. */
  edits: Record<string, string | null> | null;
  appVersion: string | null;
}

/** Digests of the scenarios and human checks that the project had. They tell a moved check from a look-alike. */
export interface Inventory extends Stored<'inventory'> {
  entries: string[];
}

/** Where in git's history a run's code lies. */
export interface Origin {
  /** Of the outermost repository, as is the tree. */
  commit: string | null;
  tree: string | null;
  /** Only for display. */
  branch: string | null;
  /** Each uncommitted file's content in the commit and on disk, null for none. Null as a whole if they are too many. */
  edits: Record<string, [string | null, string | null]> | null;
}

/** A part is one process: a whole run, or one try of a shard. */
export interface PartStart extends Stored<'start'> {
  at: string;
  /** The time in milliseconds, raised above that of every run which this one knew of. */
  order: number;
  gitSha: string;
  uncommitted: boolean;
  code: string;
  inventory: string;
  shard: string | null;
  /** For a shard: digests of the scenarios that all shards together select. */
  selected?: string[];
  /** Open issues whose check was found to be deleted. */
  ended: string[];
  address?: string;
  engine?: string;
  viewport?: string;
  /** The names of the views that it walks, which then stand for the engine and viewport. Earlier releases have no list. */
  views?: string[];
  /** Earlier releases recorded only `gitSha`. */
  origin?: Origin;
  /** Only the run's rows are known, so nothing says how it ended. */
  rowsOnly?: boolean;
}

export interface PartEnd extends Stored<'end'> {
  part: string;
  /** How many scenarios were selected, where that is known. */
  planned: number | null;
  attempts: number;
  /** Why it ended early, if it did. */
  stopped: string | null;
  /** A failure outside every scenario. */
  failure: string | null;
  /** Why no scenario was selected. */
  nothingSelected?: string;
  /** Problems of earlier runs that this one has made good. */
  settles: string[];
}

/** One try at one scenario or example row. */
export interface Attempt extends Stored<'attempt'> {
  part: string;
  rank: Rank;
  scenario: ScenarioRef;
  steps: string[];
  /** Each step's table or DocString as written, if any step has one. */
  stepArguments?: string[];
  stepsHash: string;
  code: string;
  /** A script or a hook named a scenario that no feature had. */
  unlisted?: boolean;
  /** It follows a failed attempt of the same run. */
  retry: boolean;
  /** The failed attempts and the damage that it knew of. */
  supersedes: string[];
}

export interface AttemptResult extends Stored<'result'> {
  attempt: string;
  /** `partial` stands for rows that stop before the scenario's last check, with nothing to say why. */
  result: 'passed' | 'failed' | 'skipped' | 'partial';
  /** Ids of the automatic checks that passed. */
  passed: string[];
  /** The capture of each human check that it reached. */
  asked: string[];
  /** Present if the code changed during the attempt. */
  changedFiles?: string[];
  /** The file that lists the pages which it has met. */
  pages?: string;
}

/** The page that a check or step met. */
export interface PageSeen {
  address: string;
  /** Its name, if it has one, and the size of its window. */
  device: string;
}

export interface Failure extends Stored<'failure'> {
  /** Null for a failure outside every scenario. */
  attempt: string | null;
  checkId: string;
  stepText: string;
  notes: string | null;
  page?: PageSeen;
  /** The `hide` rules under which its picture was taken. */
  hide?: string[];
  row: RowDigest;
}

export interface VerdictRef {
  run: string;
  verdict: string;
}

/** A human check as one attempt met it. It is recorded before anybody is asked. */
export interface Capture extends Stored<'capture'> {
  attempt: string;
  rank: Rank;
  code: string;
  checkId: string;
  /** The id, numbered where a scenario uses it more than once. */
  slot: string;
  pathHash: string;
  role: string;
  stepText: string;
  /** How many of the scenario's steps led here. */
  stepCount: number;
  /** It stands in a feature or a checklist, as opposed to being asked by a custom step. */
  planned: boolean;
  question: string;
  acItemId: string | null;
  page?: PageSeen;
  picture: string | null;
  facts?: PictureFacts;
  /** The `hide` rules under which it was taken. `facts.maskRules` does not tell them from masks, which cover nothing. */
  hide?: string[];
  /** The picture of the pass that it matches lacks one of them, and so cannot stand in for it. */
  hidesMore?: true;
  why?: Why;
  downloads?: Download[];
  /** A `blind` reuse compared no pictures. */
  handling: 'asked' | 'deferred' | 'smoke' | 'reused' | 'blind';
  /** The pass that it shows the same screen as. A reuse rests on it. */
  matches?: VerdictRef;
  /** The pass was given in another rendering environment. The first such picture stands for this one. */
  carried?: { from: string; isFirst?: boolean };
  /** The check had passed pictures, and this is none of them. */
  differs: boolean;
  /** The issues that were open on the check. */
  issues: string[];
  /** Those of them that it has brought in from another branch, by showing their picture. */
  shows?: string[];
  /** It shows a picture that was given an issue. */
  looksRejected?: true;
  /** Earlier captures with no verdict, which need none now. */
  replaces: string[];
  /** Only where the runtime wrote a row in a person's place. */
  row?: RowDigest;
  notes?: string | null;
}

export type Via = 'terminal' | 'page' | 'file' | 'api' | 'import';

/** It came in an answer file, and its `by` is the name that was typed there. */
export interface Imported {
  /** Who imported it. */
  by: string | null;
  sheet: string;
  answer: string;
}

export interface Verdict extends Stored<'verdict'> {
  capture: string;
  rank: Rank;
  at: string;
  verdict: HumanVerdictChar;
  source: 'human' | 'claude';
  notes: string | null;
  by: string | null;
  via: Via | null;
  imported?: Imported;
  /** The earlier verdicts on the same capture that its giver saw. */
  replaces: string[];
  /** The open issues that this pass closes, for as long as it stands. */
  closes: string[];
  /** Open issues that may belong to one of several checks. They are closed for this check alone. */
  closesHere: string[];
  /** The damage that it knew of, and for a pass the closed issues and rejected changes, for an issue the passes that it goes against. */
  overrules: string[];
  /** The verdicts that one decision gave share its id. Release 1.1.0 kept no record with that id. */
  decision?: string;
  /** The decisions on the screen's changes that it takes as made. It is undone with any of them. */
  restsOn?: string[];
  /** A pass on a retired look that leaves the look which replaced it current too. */
  both?: true;
  row: RowDigest;
}

/** A person's word on one or more changes, for every screen that has them. It lies in the run of its first screen. */
export interface ChangeDecision
  extends Stored<'decision'>,
    Pick<Verdict, 'rank' | 'at' | 'verdict' | 'notes' | 'by' | 'via' | 'imported' | 'both'> {
  code: string;
  causes: Pick<Cause, 'key' | 'text'>[];
  /** The captures that it was made on. A skip, and what was imported, hold for these alone. */
  screens: string[];
  /** What was left out of it: checks by their keys, and single captures by their ids. */
  except: string[];
  /** The damage that it knew of, or for an imported one all that its page knew of. */
  overrules: string[];
}

/** A reviewer's own words for a change, which the sign-off uses. An empty text takes a title away. */
export interface Title extends Stored<'title'>, Pick<Verdict, 'capture' | 'rank' | 'at' | 'by' | 'imported'> {
  /** The keys of its causes. */
  causes: string[];
  text: string;
}

/** An answer file was imported. Its verdicts are records of their own. */
export interface AnswerReceipt extends Stored<'answer'> {
  rank: Rank;
  sheet: string;
  serial: number;
  /** As the file gives them. */
  by: string;
  at: string;
  importedBy: string | null;
  importedAt: string;
  /** The release that it accepts. `covers` has a short digest for each scenario and screen that its page showed. */
  accepts?: Pick<CodeVersion, 'commit' | 'appVersion'> & { code: string; covers: string[] };
  /** The codes on which it objects to a screen. */
  objectsTo?: string[];
}

/** The giver of a verdict or a decision has undone it. It then counts as never given. */
export interface Undo extends Stored<'undo'> {
  /** The id of the verdict or the decision. */
  verdict: string;
  at: string;
  by: string | null;
  /** A decision has neither. */
  capture?: string;
  row?: RowDigest;
}

/** Nobody answered in time. */
export interface Timeout extends Stored<'timeout'> {
  capture: string;
  row: RowDigest;
}

/** A person has set aside an issue or damage that no run can mend, bad news from a view that nobody wants, or an acceptance. */
export interface Dismissal extends Stored<'dismissal'> {
  target: string;
  at: string;
  by: string | null;
  reason: string;
}

/** Something stored that cannot be read, with whatever it still shows. Readers make this record; it is never written. */
export interface Damage extends Stored<'damage'> {
  /** The file and line. */
  place: string;
  file?: string;
  title?: string;
  checkId?: string;
}

/** Stands in a pruned history for the dropped records that superseded or replaced these. */
export interface Settled extends Stored<'settled'> {
  ids: string[];
}

export type WrittenRecord =
  | CodeVersion
  | Inventory
  | PartStart
  | PartEnd
  | Attempt
  | AttemptResult
  | Failure
  | Capture
  | Verdict
  | ChangeDecision
  | Title
  | AnswerReceipt
  | Undo
  | Timeout
  | Dismissal;
export type AnyRecord = WrittenRecord | Damage | Settled;
export type RecordOf<Type extends AnyRecord['type']> = Extract<AnyRecord, { type: Type }>;

/** The id of a part's end or an attempt's result. */
export function endId(id: string): string {
  return `${id}.end`;
}

/** The code of a run that git could not tell. It equals no code, not even itself. */
export const UNKNOWN_CODE = 'unknown';
