// A question for a person: the picture, and why it is being asked.
import type { Rect } from './rect.js';
import { HAPPENINGS } from './screen.js';
import { shortSha } from './text.js';
import type { VolatileRule } from './volatile-text.js';

export interface Change {
  pixels: number;
  total: number;
  regions: Rect[];
}

/** The most important first. */
export const CAUSE_KINDS = [
  'words',
  'harm',
  'gone',
  'added',
  'happening',
  'image',
  'style',
  'icon',
  'move',
  'pixels',
  'nudge',
  'steps',
] as const;

/** What one decision settles, on every screen that has it. */
export interface Cause {
  /** Equal on two screens that have the same change. */
  key: string;
  kind: (typeof CAUSE_KINDS)[number];
  /** In words that hold on each of those screens. */
  text: string;
  /** For a restyle, what it is of on this screen: `links such as "Home"` or `link "Home"`, and `links`. */
  things?: string;
  noun?: string;
  /** The number of its line in `changes`. One line may tell of several causes. */
  change: number;
}

/** One place where a change shows, in today's picture and in the earlier one. A side that lacks it has a line there. */
export interface Patch {
  /** The number of the change in `changes`. */
  change: number;
  /** The number of its cause in `causes`. */
  cause?: number;
  now: Rect;
  was: Rect;
  /** Equal for patches with the same pixels. */
  look: string;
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
  /** The moment of the earlier capture. It comes first, and the rules are for what it does not steady. */
  clock?: { clock: string; timezone: string };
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

/** A look that was passed once, and has given way to another. */
export interface Retired {
  lastRight: Pick<EarlierVerdict, 'date' | 'gitSha'>;
  replacedBy: EarlierVerdict;
}

/** Paths are relative to the project's e2e folder. */
export interface Why {
  reason: WhyReason;
  text: string;
  earlier?: EarlierVerdict;
  earlierPicture?: string;
  /** The verdict that was given on `earlierPicture`. */
  before?: EarlierVerdict;
  /** The screen shows such a look again. */
  retired?: Retired;
  diffPath?: string;
  change?: Change;
  /** Each change in words. */
  changes?: string[];
  patches?: Patch[];
  /** Captures of earlier releases have none. */
  causes?: Cause[];
  /** Equal for screens with the same causes. Missing where there is harm or doubt, so that the screen is judged alone. */
  changeSet?: string;
  suggestion?: Suggestion;
  /** What the suggestion would leave out of the comparison on this screen. */
  wouldHide?: string[];
  /** The selectors that the suggestion names, as one list. */
  maskSuggestion?: string;
}

export interface Download {
  name: string;
  path: string;
  /** Of its name and content, less their volatile text. */
  digest?: string;
  /** It had to arrive, but its content is not compared. */
  isVolatile?: true;
  /** It does not leave the folder. */
  holdsPassword?: true;
}

export function uncomparedWords(downloads: Download[] = []): string[] {
  return downloads.flatMap(({ name, isVolatile }) =>
    isVolatile ? `The download "${name}" has to arrive, but its content is not compared from run to run.` : [],
  );
}

/** The reason, less the sentences that the list of changes has too. */
export function reasonBeside(text: string, changes: string[] = []): string {
  return changes.reduce((left, change) => left.replace(` ${change}.`, ''), text);
}

/** Such as `by Ada on 2026-03-01 at 1a2b3c4`. */
export function whenText({ by, date, gitSha }: Pick<EarlierVerdict, 'by' | 'date' | 'gitSha'>): string {
  return `${by ? `by ${by} ` : ''}on ${date.slice(0, 10)} at ${shortSha(gitSha)}`;
}
