// A question for a person: the picture, and why it is being asked.

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface PictureFacts {
  width: number;
  height: number;
  /** Left out of comparisons. */
  masks: Rect[];
  settled: boolean;
  /** The page was larger than the limit, so its end is missing. */
  cut: boolean;
  /** Browser build, platform, viewport and fonts: what decides the pixels besides the page. */
  environment: string;
}

export interface Change {
  pixels: number;
  total: number;
  regions: Rect[];
}

export type WhyReason =
  | 'new'
  | 'steps-edited'
  | 'screen-changed'
  | 'open-issue'
  | 'environment'
  | 'unsettled'
  | 'cut'
  | 'not-passed'
  | 'damaged'
  | 'reuse-off';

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
  maskSuggestion?: string;
}

export interface Download {
  name: string;
  path: string;
}

export function overlaps(a: Rect, b: Rect): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** Whether a path names a picture stored under its content hash, as opposed to a file that may have been overwritten. */
export function isStoredPicture(path: string | null): path is string {
  return path !== null && /^screenshots\/[0-9a-f]{32}\.png$/.test(path);
}

/** Whether a pass on this picture may ever stand for another. */
export function isRepeatable(picture: PictureFacts | undefined): boolean {
  return !picture || (picture.settled && !picture.cut);
}
