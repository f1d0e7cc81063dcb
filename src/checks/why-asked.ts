// Says why a question is asked, and what has changed since the earlier verdict.

import { join } from 'node:path';
import type { Camera, Shot } from '../capture/camera.js';
import { compareWith, rendersAlike } from '../capture/match.js';
import { drawDiff } from '../changes/compare-pixels.js';
import { type Change, isRepeatable, overlaps, type Rect, type Why, type WhyReason } from '../core/question.js';
import { plural, sha256 } from '../core/text.js';
import { writeWhole } from '../files/write.js';
import type { Recall, StoredPicture } from '../history/reuse.js';
import { diffPath } from '../ledger/paths.js';
import { loadPicture, picturePath } from '../ledger/pictures.js';

const TEXTS: Record<WhyReason, string> = {
  new: 'New: nobody has judged this check yet.',
  'steps-edited': 'Steps edited, or the question reworded, since the last verdict.',
  'screen-changed': 'Screen changed since it was passed.',
  'open-issue': 'Open issue: a pass closes it.',
  environment: 'Another rendering environment, so the pictures cannot be compared.',
  unsettled: 'The page never settled, so it is always asked. Mask the part that keeps moving.',
  cut: 'The page is over the limit of 50 megapixels, so its picture is cut and it is always asked.',
  'not-passed': 'Its last verdict was a skip, or its pass was taken back or cannot be reused.',
  damaged: 'Part of the record that its pass did not know of is damaged, so the pass is not trusted.',
  'reuse-off': 'Passed before, but reuse is off (CABINET_VERIFY_SKIP_FRESH_PASSES=1 turns it on).',
};

export interface Seen {
  camera: Camera;
  shot: Shot;
  /** Whether it matches a passed picture. */
  matches: boolean;
}

function changeText({ pixels, total, regions }: Change): string {
  const share = (100 * pixels) / total;
  const where = regions.slice(0, 3).map(({ x, y, width, height }) => `${width}×${height} at ${x},${y}`);
  const more = regions.length > 3 ? ` and ${regions.length - 3} more` : '';
  return `${plural(pixels, 'pixel')} (${share < 0.01 ? 'under 0.01' : share.toFixed(2)}%) changed: ${where.join('; ')}${more}.`;
}

/** Adds the earlier picture, the size of the change and a diff. */
function withChange(why: Why, root: string, runId: string, shot: Shot, earlier: StoredPicture): Why {
  if (earlier.path === picturePath(shot.png))
    return { ...why, text: `${why.text} The screen is the same as at the earlier verdict.` };
  if (!loadPicture(root, earlier.path))
    return { ...why, text: `${why.text} The earlier picture is gone from screenshots/.` };
  const earlierPicture = earlier.path;
  if (!rendersAlike(earlier, shot))
    return {
      ...why,
      earlierPicture,
      text: `${why.text} Then: ${earlier.facts?.environment}. Now: ${shot.facts.environment}.`,
    };
  const difference = compareWith(root, shot, earlier);
  const bitmap = shot.bitmap();
  if (!difference?.pixels || !bitmap) return { ...why, earlierPicture };
  const diff = drawDiff(bitmap, difference);
  const path = diffPath(runId, sha256(diff, 16));
  writeWhole(join(root, path), diff);
  const change = { pixels: difference.pixels, total: difference.total, regions: difference.regions };
  return { ...why, earlierPicture, diffPath: path, change, text: `${why.text} ${changeText(change)}` };
}

function reasonFor(recall: Recall, seen: Seen | null, earlier: StoredPicture | undefined): WhyReason {
  if (recall.blocked) return recall.blocked;
  if (!seen || !earlier || seen.matches) return 'reuse-off';
  if (seen.shot.facts.cut) return 'cut';
  if (!seen.shot.facts.settled) return 'unsettled';
  if (!isRepeatable(earlier.facts)) return 'not-passed';
  return rendersAlike(earlier, seen.shot) ? 'screen-changed' : 'environment';
}

export async function explain(root: string, runId: string, recall: Recall, seen: Seen | null): Promise<Why> {
  const passed = recall.passed.find((earlier) => seen && rendersAlike(earlier, seen.shot)) ?? recall.passed[0];
  // After a skip, what matters is still how the screen differs from the last pass.
  const earlier = recall.blocked && recall.blocked !== 'not-passed' ? recall.earlierPicture : passed;
  const reason = reasonFor(recall, seen, earlier);
  let why: Why = { reason, text: TEXTS[reason], earlier: recall.earlier };
  if (!seen) return why;
  const { shot, camera } = seen;
  if (earlier && reason !== 'reuse-off') why = withChange(why, root, runId, shot, earlier);
  if (reason === 'reuse-off' && earlier) why.text += ' The screen has not changed.';
  if (!shot.facts.settled && reason !== 'unsettled') why.text += ` ${TEXTS.unsettled}`;
  if (shot.facts.cut && reason !== 'cut') why.text += ` ${TEXTS.cut}`;
  const regions = reason === 'screen-changed' || reason === 'unsettled' ? (why.change?.regions ?? []) : [];
  const isSmall = (area: number): boolean => area < (shot.facts.width * shot.facts.height) / 4;
  const recurring = regions.find(
    (region) =>
      isSmall(region.width * region.height) && recall.lastRegions.some((last) => overlaps(near(region), last)),
  );
  if (recurring) why.maskSuggestion = (await camera.selectorAt(recurring)) ?? undefined;
  return why;
}

/** A clock changes in other digits each time, so a change close by on the same line counts as the same place. */
function near(region: Rect): Rect {
  return { ...region, x: region.x - 48, width: region.width + 96 };
}
