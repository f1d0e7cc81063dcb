// A question for a person: the picture, and why it is being asked.
import type { Rect } from './rect.js';
import { HAPPENINGS } from './screen.js';
import type { VolatileRule } from './volatile-text.js';

export interface Change {
  pixels: number;
  total: number;
  regions: Rect[];
}

export const WHY_REASONS = [
  'new',
  'steps-edited',
  'screen-changed',
  ...HAPPENINGS,
  'mask-grew',
  'seen-in-part',
  'open-issue',
  'environment',
  'unsettled',
  'cut',
  'not-passed',
  'damaged',
  'reuse-off',
] as const;

export type WhyReason = (typeof WHY_REASONS)[number];

/** What to add to `cabinet-verify.json` to steady a screen. */
export interface Suggestion {
  volatileText: VolatileRule[];
  mask: string[];
}

export interface EarlierVerdict {
  verdict: string;
  label: string;
  notes: string | null;
  date: string;
  gitSha: string;
  /** Who gave it, where that is known. */
  by?: string | null;
  /** The address, engine and viewport of its run. */
  where?: string | null;
}

/** Paths are relative to the project's e2e folder. */
export interface Why {
  reason: WhyReason;
  text: string;
  earlier?: EarlierVerdict;
  earlierPicture?: string;
  diffPath?: string;
  change?: Change;
  suggestion?: Suggestion;
  /** The selectors that the suggestion names, as one list. */
  maskSuggestion?: string;
}

export interface Download {
  name: string;
  path: string;
  /** Of its name and content, less their volatile text. */
  digest?: string;
}
