// The changes that are shown with a question, and whether other screens may share its decision.

import type { EarlierTexts } from '../capture/camera.js';
import { type Difference, keyOf } from '../capture/happenings.js';
import { rendersAlike } from '../capture/match.js';
import type { Screen } from '../capture/screen.js';
import { type Shot, storedPicture } from '../capture/shot.js';
import { Bitmap } from '../changes/bitmap.js';
import { type Changes, findChanges } from '../changes/find-changes.js';
import { volatilePairs } from '../changes/volatile-pairs.js';
import type { Change, Why, WhyReason } from '../core/question.js';
import { contains, grown } from '../core/rect.js';
import { BLANKS, HAPPENINGS, type Outline } from '../core/screen.js';
import { sha256 } from '../core/text.js';
import type { StoredPicture } from '../history/reuse.js';
import { differenceText } from './why-words.js';

const SHARED_REASONS: WhyReason[] = ['screen-changed', ...HAPPENINGS];
const MOST_DIFFERENCES = 10;

/** The screen with the volatile text that it had before, so that such text is no change and pushes nothing. */
async function withEarlierTexts({ real, camera }: Screen, earlier: Outline): Promise<Shot> {
  const pairs = volatilePairs(real.outline(), earlier, camera.options.volatileText);
  if (pairs.size === 0) return real;
  const texts: EarlierTexts = new Map();
  for (const [at, text] of pairs) {
    const item = real.swept.items[at];
    if (item) texts.set(item.framed, [...(texts.get(item.framed) ?? []), [item.id, text]]);
  }
  const shot = await camera.take(texts);
  const ticking = new Set([...pairs].flatMap(([at, text]) => [text, real.outline()[at]?.text]));
  const lookOf = (outline: Outline): string =>
    [...new Set(outline.map(({ text, style }) => (ticking.has(text) ? '' : text) + style))].sort().join();
  // The page may have changed meanwhile, and it is the first picture that the person judges.
  return lookOf(shot.outline()) === lookOf(real.outline()) ? shot : real;
}

/** Null where the two cannot be compared by their outlines. */
export async function changesSince(root: string, screen: Screen, earlier: StoredPicture): Promise<Changes | null> {
  const stored = storedPicture(root, earlier.path, earlier.facts);
  const [outline, png] = [stored.outline(), await stored.png()];
  if (!outline || !png || screen.isCut) return null;
  const shot = await withEarlierTexts(screen, outline);
  const window = screen.camera.top.frame.page().viewportSize()?.height ?? 0;
  const { parts, maskRules = [] } = earlier.facts ?? {};
  const added = shot.masks.filter(({ rule = '' }) => !maskRules.includes(rule));
  const was = {
    bitmap: await Bitmap.of(png),
    outline: outline.filter(({ box }) => !added.some((mask) => contains(grown(mask, 1), box))),
    parts,
    masks: [...stored.masks, ...added],
  };
  const now = { ...shot.swept, bitmap: await Bitmap.of(await shot.png()), outline: shot.outline() };
  return findChanges(now, was, window, !rendersAlike(earlier, screen));
}

/** `pixels` stands in where the outlines say nothing. */
export function changesToShow(
  { real }: Screen,
  reason: WhyReason,
  found: Changes | null,
  differing: Difference[],
  pixels: Change | undefined,
): Pick<Why, 'changes' | 'patches' | 'changeSet'> {
  const unnamed = found?.words.length ? [] : (pixels?.regions ?? []);
  const words = [
    ...(found?.words ?? []),
    ...unnamed.map(({ width, height, x, y }) => `an area of ${width}×${height} px at ${x},${y} looks different`),
    ...differing.slice(0, MOST_DIFFERENCES).map((each) => differenceText(each).replace(/\.$/, '')),
  ];
  const patches = [
    ...(found?.patches ?? []),
    ...unnamed.map((rect, change) => ({ change, now: rect, was: rect, look: '' })),
  ];
  const isWhole = real.swept.passedOver.every((what) => Object.values(BLANKS).includes(what));
  const keys = SHARED_REASONS.includes(reason) && isWhole && unnamed.length === 0 && found?.keys;
  // What differs in a download, or in how the page scrolls, is for a person to open.
  const isPlain = differing.length <= MOST_DIFFERENCES && differing.every(({ kind }) => kind !== 'download');
  const happened = differing.map(({ now, earlier }) => [now && keyOf(now), earlier?.text]);
  return {
    changes: words.length > 0 ? words : undefined,
    patches: patches.length > 0 ? patches : undefined,
    changeSet: keys && isPlain && words.length > 0 ? sha256(JSON.stringify([keys, happened]), 32) : undefined,
  };
}
