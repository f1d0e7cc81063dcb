// What a capture knows of its screen, besides the picture.
import type { Rect } from './rect.js';

export interface Mask extends Rect {
  /** The selector or locator that asked for it. Release 1.0.0 did not store one. */
  rule?: string;
}

/** One thing that is painted. `box` is its place in the picture. */
export interface OutlineItem {
  kind: 'text' | 'field' | 'media' | 'box';
  /** An ARIA role or a tag. Text has that of the nearest element which gives it a meaning. */
  role: string;
  text: string;
  box: Rect;
  /** The styles that paint it, as CSS. */
  style: string;
  /** It is more of the item before it: a further line, or what the next window shows. */
  goesOn?: true;
  /** A box around this text hides some of it. */
  isCut?: true;
  /** It lies over the page's flow: fixed to the window, or raised as a menu or a sticky bar is. */
  layer?: 'fixed' | 'raised';
  /** The number of its part, unless that is the first. */
  part?: number;
  /** The place in the outline of the same thing, in the part that shows it best. */
  echoOf?: number;
}

/** Part by part, in the order of the document. */
export type Outline = OutlineItem[];

/** One area of the picture: the page, or below it a pane or a further view of the window. */
export interface Part extends Rect {
  label: string;
  /** What the page calls a pane. It is not drawn, so it changes no picture. */
  title?: string;
}

/** How the label of a pane's part starts. */
export const PANE_LABEL = 'All that scrolls in ';

/** What a sweep may pass over although nothing is to be seen there. */
export const BLANKS = {
  board: 'the empty part of a drawing board',
  toast: 'a toast that the last check showed, which is about to leave',
};

export const HAPPENINGS = ['dialog', 'options', 'notice', 'page-error', 'download', 'scrolling'] as const;

/** Something that the pixels of the settled page do not show. */
export interface Happening {
  kind: (typeof HAPPENINGS)[number];
  text: string;
  /** Of a notice's colours, or of a download's content less its volatile text. */
  digest?: string;
  /** Where a download is kept. */
  path?: string;
  /** The entry of `volatileDownloads` that names it. Any file of such a name is then the same. */
  glob?: string;
}

/** What it takes to compare a stored picture. Paths are relative to the e2e folder. */
export interface PictureData {
  width: number;
  height: number;
  /** Left out of comparisons. */
  masks: Mask[];
  /** A digest of the windows that it was joined from. Equal digests mean equal pictures. */
  windows?: string;
  outline?: string;
}

/** A capture of release 1.0.0 has none of the optional fields. */
export interface PictureFacts extends PictureData {
  settled: boolean;
  /** Something that a user could see is missing. `leftOut` says what. */
  cut: boolean;
  /** Browser build, platform, viewport and fonts: what decides the pixels besides the page. */
  environment: string;
  parts?: Part[];
  /** In words, as are the next two. */
  leftOut?: string[];
  /** Why it never settled. */
  restless?: string[];
  /** What was passed over on purpose, such as the rest of an endless list. That does not stop a reuse. */
  passedOver?: string[];
  /** The selectors and locators that were masked, whether or not they matched anything. */
  maskRules?: string[];
  /** The same screen with placeholders for its volatile text, if it has any. */
  steadied?: PictureData & { picture: string };
  happenings?: Happening[];
  /** The picture is that of the pass that it reuses. The screen's own differed only in what is not compared. */
  borrowed?: true;
  /** Tells screens apart where the picture alone would not. */
  screen?: string;
  /** A digest of the markup, style sheets and their images. No font changes it. */
  markup?: string;
  /** A digest of which elements have no room for their content. */
  crowding?: string;
  /** Those in which its volatile text was read. */
  languages?: string[];
  /** What the scenario had remembered or made up, as far as the screen says it. */
  values?: Record<string, string>;
}

interface Shown {
  picture: string | null;
  facts?: PictureFacts;
  downloads?: { digest?: string }[];
}

/** Equal for two captures that show the same. One with no picture shows its downloads. */
export function screenOf({ picture, facts, downloads }: Shown): string | null {
  return facts?.screen ?? picture ?? (downloads?.map(({ digest }) => digest ?? '').join('') || null);
}

/** Whether a path names a picture stored under its content hash, as opposed to a file that may have been overwritten. */
export function isStoredPicture(path: string | null): path is string {
  return path !== null && /^screenshots\/[0-9a-f]{32}\.png$/.test(path);
}

/** Whether a picture was taken under each of these `hide` rules. */
export function hidesAll({ hide = [] }: { hide?: string[] }, rules: string[]): boolean {
  return rules.every((rule) => hide.includes(rule));
}

export function isStoredOutline(path: string): boolean {
  return /^reports\/outlines\/[0-9a-f]{32}\.json$/.test(path);
}

/** Whether the picture is all that there was to see, so that its verdict may stand for more than its own pixels. */
export function isRepeatable(picture: Pick<PictureFacts, 'settled' | 'cut'> | undefined): boolean {
  return !picture || (picture.settled && !picture.cut);
}
