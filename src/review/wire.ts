// What the review server and its page say to each other.

import type { ShownScreen } from '../core/answer-file.js';
import type { Pin } from '../core/pins.js';
import type { Cause, EarlierVerdict, Patch, Suggestion } from '../core/question.js';
import type { WaitingScreen } from '../core/queue.js';
import type { Point, Rect } from '../core/rect.js';
import type { Happening, Part } from '../core/screen.js';
import type { AnswerKind, HumanVerdictChar } from '../core/verdict.js';

export interface ReviewFile {
  name: string;
  url: string;
  shownAs: 'text' | 'table' | 'image' | 'file';
  /** It is text, and differs from the file that came with the earlier verdict. */
  isChanged: boolean;
}

export interface ReviewCause extends Cause {
  /** A reviewer's own words for it, or empty. */
  title: string;
  /** The decision that stands on it for this screen. */
  decided: { id: string; verdict: HumanVerdictChar; notes: string | null; by: string | null } | null;
}

/** A pin of an open issue, in the coordinates of that issue's picture. */
export interface RaisedPin extends Pin {
  /** Where its thing is in the picture under review, if it is found there. */
  now: Point | null;
}

export interface ReviewItem {
  /** The capture. It stays the same when a verdict is added. */
  id: string;
  /** Changes with each verdict on the capture, decision on its changes and issue on its check. An answer must name the revision that it saw. */
  revision: string;
  runId: string;
  checkId: string;
  question: string;
  /** Tells scenarios apart. */
  group: string;
  scenario: string;
  place: string;
  role: string;
  steps: string[];
  why: string | null;
  maskSuggestion: string | null;
  picture: string | null;
  earlierPicture: string | null;
  /** The verdict that was given on the earlier picture, in words. */
  before: string | null;
  /** It shows a retired look again. */
  isRetired: boolean;
  regions: Rect[];
  /** Each change in words. */
  changes: string[];
  patches: Patch[];
  causes: ReviewCause[];
  /** The numbers of those of `changes` that are accepted, and so not asked about. */
  accepted: number[];
  /** Equal for waiting checks with the same changes. Null for one that no decision on changes may settle. */
  changeSet: string | null;
  /** How it stands in the queue. Null if nothing about it is left to decide. */
  toDecide: WaitingScreen | null;
  parts: Part[];
  /** What the picture does not show, downloads aside. */
  happenings: Pick<Happening, 'kind' | 'text'>[];
  suggestion: Suggestion | null;
  downloads: string[];
  files: ReviewFile[];
  /** Why judging it cannot make its scenario clean. */
  outdated: string | null;
  /** It is, or was, part of the work at hand, which the progress counts. */
  counted: boolean;
  /** Its own verdict, which an undo has to name. */
  verdictId: string | null;
  waiting: boolean;
  /** A run is standing still until this is answered. */
  live: boolean;
  /** An `I` on this check is still open, whatever its latest row says. */
  openIssue: boolean;
  kind: AnswerKind;
  label: string;
  notes: string | null;
  /** Who gave the verdict, where that is known, and when. For a reuse, that of its pass. */
  by: string | null;
  at: string | null;
  /** Newest first. */
  earlier: (EarlierVerdict & { picture: string | null; isOpen: boolean; pins: RaisedPin[] })[];
}

export interface ReviewState {
  project: string;
  runId: string | null;
  items: ReviewItem[];
  /** The runs that are going on this machine. */
  running: string[];
  gate: ReviewGate;
}

export interface ReviewGate {
  open: boolean;
  summary: string;
  /** What shuts it outside the scenarios, and how old the team's record is here. */
  problems: string[];
  /** The first of the scenarios that are not clean. They are listed once nothing waits. */
  scenarios: { title: string; status: string; reasons: string[]; next: string[] }[];
}

/** A capture as the reviewer saw it. With its run, one that is no longer listed is found too. */
export interface Seen {
  id: string;
  revision: string;
  runId?: string;
}

export interface VerdictRequest extends Seen {
  verdict: HumanVerdictChar;
  notes: string;
  /** For a live check: the pass also accepts each of its changes. */
  all?: boolean;
  /** For a retired look: the look that replaced it stays right too. */
  both?: boolean;
}

export interface GroupRequest extends Pick<VerdictRequest, 'verdict' | 'notes' | 'both'> {
  checks: Seen[];
  /** The keys of the changes to decide. Without them, all those of checks with one `changeSet`. */
  causes?: string[];
}

export interface TitleRequest extends Omit<Seen, 'revision'> {
  /** The keys of the change, of which the check has at least one. */
  causes: string[];
  text: string;
}

/** What an exported page has in place of a server. */
export interface ExportedReview {
  state: ReviewState;
  run: string;
  /** By the ids of the items. */
  screens: Record<string, ShownScreen>;
  /** By their routes. */
  replies: Record<string, { headers?: Record<string, string>; body: string }>;
}

/** What a reviewer has begun on a check or a group. */
export interface Draft {
  /** The capture that its pins lie on. Release 1.1.0 kept a draft under that id instead. */
  id?: string;
  runId: string;
  verdict?: 'I' | 'N';
  text?: string;
  pins?: Pin[];
  /** It was taken out of its group. */
  isApart?: boolean;
}

/** Asks where points of one capture's picture are in another's. */
export interface PinsRequest {
  from: Omit<Seen, 'revision'>;
  to: Omit<Seen, 'revision'>;
  pins: Point[];
}

export interface RulePreview {
  file: string;
  /** What the rules would hide on this screen, and on the others that are listed. */
  here: string[];
  elsewhere: string[];
}
