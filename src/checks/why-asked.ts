// Says why a question is asked, and what has changed since the earlier verdict.
import { join } from 'node:path';
import type { Camera, Shot } from '../capture/camera.js';
import { compareWithLook, rendersAlike } from '../capture/match.js';
import { drawDiff } from '../changes/compare-pixels.js';
import { type Change, isRepeatable, overlaps, type Rect, type Why, type WhyReason } from '../core/question.js';
import { plural, sha256 } from '../core/text.js';
import { verdictLabel } from '../core/verdict.js';
import { writeWhole } from '../files/write.js';
import type { Look, Recall } from '../history/reuse.js';
import { loadPicture, picturePath } from '../ledger/pictures.js';

const TEXTS: Record<WhyReason, string> = {
  new: 'New: nobody has judged this check yet.',
  'steps-edited': 'Steps edited since the last verdict.',
  'screen-changed': 'Screen changed since it was passed.',
  'open-issue': 'Open issue: a pass closes it.',
  environment: 'Another rendering environment, so the pictures cannot be compared.',
  unsettled: 'The page never settled, so it is always asked. Mask the part that keeps moving.',
  cut: 'The page is over the limit of 50 megapixels, so its picture is cut and it is always asked.',
  'not-passed': 'It was skipped last time, or its pass cannot be reused.',
  damaged: 'A ledger line since its pass is unreadable, so the pass is not trusted.',
  'reuse-off': 'Passed before, but reuse is off (CABINET_VERIFY_SKIP_FRESH_PASSES=1 turns it on).',
};

export interface Seen {
  camera: Camera;
  shot: Shot;
  /** Whether it matches a passed look. */
  matches: boolean;
}

function changeText({ pixels, total, regions }: Change): string {
  const share = (100 * pixels) / total;
  const where = regions.slice(0, 3).map(({ x, y, width, height }) => `${width}×${height} at ${x},${y}`);
  const more = regions.length > 3 ? ` and ${regions.length - 3} more` : '';
  return `${plural(pixels, 'pixel')} (${share < 0.01 ? 'under 0.01' : share.toFixed(2)}%) changed: ${where.join('; ')}${more}.`;
}

/** Adds the earlier picture, the size of the change and a diff. */
function withChange(why: Why, root: string, runId: string, shot: Shot, look: Look): Why {
  if (look.path === picturePath(shot.png))
    return { ...why, text: `${why.text} The screen is the same as at the earlier ${verdictLabel(look.row)}.` };
  if (!loadPicture(root, look.path))
    return { ...why, text: `${why.text} The earlier picture is gone from screenshots/.` };
  const earlierPicture = look.path;
  if (!rendersAlike(look, shot))
    return {
      ...why,
      earlierPicture,
      text: `${why.text} Then: ${look.facts?.environment}. Now: ${shot.facts.environment}.`,
    };
  const difference = compareWithLook(root, shot, look);
  const bitmap = shot.bitmap();
  if (!difference?.pixels || !bitmap) return { ...why, earlierPicture };
  const diff = drawDiff(bitmap, difference);
  const diffPath = `reports/${runId}/diffs/${sha256(diff, 16)}.png`;
  writeWhole(join(root, diffPath), diff);
  const change = { pixels: difference.pixels, total: difference.total, regions: difference.regions };
  return { ...why, earlierPicture, diffPath, change, text: `${why.text} ${changeText(change)}` };
}

function reasonFor(recall: Recall, seen: Seen | null, look: Look | undefined): WhyReason {
  if (recall.blocked) return recall.blocked;
  if (!seen || !look || seen.matches) return 'reuse-off';
  if (seen.shot.facts.cut) return 'cut';
  if (!seen.shot.facts.settled) return 'unsettled';
  if (!isRepeatable(look.facts)) return 'not-passed';
  return rendersAlike(look, seen.shot) ? 'screen-changed' : 'environment';
}

export async function explain(root: string, runId: string, recall: Recall, seen: Seen | null): Promise<Why> {
  const passed = recall.looks.find((look) => seen && rendersAlike(look, seen.shot)) ?? recall.looks[0];
  // After a skip, what matters is still how the screen differs from the last pass.
  const look = recall.blocked && recall.blocked !== 'not-passed' ? recall.earlierLook : passed;
  const reason = reasonFor(recall, seen, look);
  let why: Why = { reason, text: TEXTS[reason], earlier: recall.earlier };
  if (!seen) return why;
  const { shot, camera } = seen;
  if (look && reason !== 'reuse-off') why = withChange(why, root, runId, shot, look);
  if (reason === 'reuse-off' && look) why.text += ' The screen has not changed.';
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
