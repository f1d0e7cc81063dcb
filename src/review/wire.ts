// What the review server and its page say to each other.
import type { EarlierVerdict } from '../core/question.js';
import type { Rect } from '../core/rect.js';
import type { AnswerKind, HumanVerdictChar } from '../core/verdict.js';

export interface ReviewItem {
  /** The capture. It stays the same when a verdict is added. */
  id: string;
  /** Changes with each verdict on the capture, and each issue on its check. An answer must name the revision that it saw. */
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
  regions: Rect[];
  downloads: string[];
  waiting: boolean;
  /** A run is standing still until this is answered. */
  live: boolean;
  /** An `I` on this check is still open, whatever its latest row says. */
  openIssue: boolean;
  kind: AnswerKind;
  label: string;
  notes: string | null;
  /** Who gave the verdict, where that is known. */
  by: string | null;
  /** Newest first. */
  earlier: EarlierVerdict[];
}

export interface ReviewState {
  project: string;
  runId: string | null;
  items: ReviewItem[];
}

export interface VerdictRequest {
  id: string;
  revision: string;
  verdict: HumanVerdictChar;
  notes: string;
}
