// The changes that are shown with a question, and whether other screens may share its decision.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { looksOf, withEarlierTexts } from '../capture/earlier-texts.js';
import { type Difference, keyOf } from '../capture/happenings.js';
import { rendersAlike } from '../capture/match.js';
import type { Screen } from '../capture/screen.js';
import { storedPicture } from '../capture/shot.js';
import { Bitmap } from '../changes/bitmap.js';
import { type Changes, findChanges } from '../changes/find-changes.js';
import { differenceText } from '../changes/happenings.js';
import { sha256 } from '../core/ids.js';
import type { Cause, Change, EarlierVerdict, Why, WhyReason } from '../core/question.js';
import { contains, grown } from '../core/rect.js';
import { BLANKS, HAPPENINGS, isRepeatable, type Outline } from '../core/screen.js';
import type { PassedPicture, Recall, StoredPicture } from '../history/reuse.js';
import { loadOutline } from '../ledger/outlines.js';

export type Shown = Pick<Why, 'changes' | 'patches' | 'causes' | 'changeSet'>;

const SHARED_REASONS: WhyReason[] = ['screen-changed', ...HAPPENINGS];
const MOST_DIFFERENCES = 10;
const PASSES_COMPARED = 4;

/** Of the looks that are current here, the one that is most like the screen. A page may have several. */
export function nearestPass(
  root: string,
  screen: Screen,
  current: PassedPicture[],
): { picture?: StoredPicture; given?: EarlierVerdict } {
  const own = current.filter(({ isOfAnotherBranch }) => !isOfAnotherBranch);
  const passed = own.length > 0 ? own : current;
  const alike = passed.filter((each) => rendersAlike(each, screen)).slice(0, PASSES_COMPARED);
  // The picture of a reuse stays in the folder that took it.
  const isHere = (picture: StoredPicture | undefined): picture is StoredPicture =>
    picture !== undefined && existsSync(join(root, picture.path));
  const compared = alike.length > 0 ? alike : passed.slice(0, 1);
  const pictures = compared.map((each) => (isHere(each.reusedAs) ? each.reusedAs : each));
  const shapesOf = (outline: Outline): Set<string> => {
    const looks = looksOf(outline, screen.camera.rules);
    return new Set(outline.map(({ kind, box }, at) => `${looks[at]} ${kind === 'box' && Math.round(box.width)}`));
  };
  const now = pictures.length > 1 ? shapesOf(screen.real.outline()) : new Set<string>();
  const distances = pictures.map(({ facts }) => {
    const outline = now.size > 0 && loadOutline(root, facts?.outline);
    const was = outline ? shapesOf(outline) : undefined;
    return was ? now.size + was.size - 2 * [...was].filter((shape) => now.has(shape)).length : Number.MAX_VALUE;
  });
  const nearest = distances.indexOf(Math.min(...distances));
  return { picture: pictures[nearest], given: compared[nearest]?.given };
}

/** Null where the two cannot be compared by their outlines. */
export async function changesSince(root: string, screen: Screen, earlier: StoredPicture): Promise<Changes | null> {
  const stored = storedPicture(root, earlier.path, earlier.facts);
  const [outline, png] = [stored.outline(), await stored.png()];
  if (!outline || !png || screen.isCut) return null;
  const shot = await withEarlierTexts(screen, outline);
  const { parts, maskRules = [] } = earlier.facts ?? {};
  const added = shot.masks.filter(({ rule = '' }) => !maskRules.includes(rule));
  const [ours, theirs] = await Bitmap.ofBoth(await shot.png(), png);
  const was = {
    bitmap: theirs,
    outline: outline.filter(({ box }) => !added.some((mask) => contains(grown(mask, 1), box))),
    parts,
    masks: [...stored.masks, ...added],
  };
  const now = { ...shot.swept, bitmap: ours, outline: shot.outline() };
  return findChanges(now, was, !rendersAlike(earlier, screen));
}

/** Such screens are one decision, if each was passed and all of it was seen both times. */
export function onlyStepsEdited(screen: Screen, { earlier, earlierPicture }: Recall): Shown {
  const text = 'the steps or the question were edited, and the picture has stayed';
  const key = sha256('steps', 32);
  const isWhole = isRepeatable(earlierPicture?.facts) && !screen.isCut && screen.restless.length === 0;
  return isWhole && /^human:[PN]$/.test(earlier?.verdict ?? '')
    ? { changes: [text], causes: [{ key, kind: 'steps', text, change: 0 }], changeSet: key }
    : {};
}

/** `pixels` stands in where the outlines say nothing. */
export function changesToShow(
  { real }: Screen,
  reason: WhyReason,
  found: Changes | null,
  differing: Difference[],
  pixels: Change | undefined,
): Shown {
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
  const isShared = SHARED_REASONS.includes(reason) && isWhole && unnamed.length === 0 && found?.isAlone === false;
  // What differs in a download, or in how the page scrolls, is for a person to open.
  const isPlain = differing.length <= MOST_DIFFERENCES && differing.every(({ kind }) => kind !== 'download');
  const happened = differing.map(({ now, earlier }) => [now && keyOf(now), earlier?.text]);
  const causes = [
    ...(found?.causes ?? []),
    ...happened.slice(0, MOST_DIFFERENCES).map((each, at, { length }): Cause => {
      const change = words.length - length + at;
      return { key: sha256(JSON.stringify(each), 32), kind: 'happening', text: words[change] ?? '', change };
    }),
  ];
  return {
    causes: causes.length > 0 ? causes : undefined,
    changes: words.length > 0 ? words : undefined,
    patches: patches.length > 0 ? patches : undefined,
    changeSet:
      isShared && isPlain && causes.length > 0
        ? sha256(
            causes
              .map(({ key }) => key)
              .sort()
              .join(),
            32,
          )
        : undefined,
  };
}
