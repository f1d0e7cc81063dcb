// What two captures' masks leave out of their comparison, and when a mask hides too much to be trusted.
import { areaOf, contains, enclosing, grown, intersection, overlaps, type Rect, without } from '../core/rect.js';
import type { Mask, Outline, OutlineItem } from '../core/screen.js';

export interface Masked {
  masks: Mask[];
  /** A capture of release 1.0.0 has neither of these. */
  maskRules?: string[];
  outline(): Outline | null;
}

const sumOf = (rects: Rect[]): number => rects.reduce((sum, rect) => sum + areaOf(rect), 0);

/** Masked text may be three times as long, and a short word may gain a few more. */
export function isMuchLarger(larger: Rect[], smaller: Rect[]): boolean {
  return sumOf(larger) > 3 * sumOf(smaller) + 4000;
}

function touches({ box }: OutlineItem, rect: Rect): boolean {
  const { width, height } = intersection(box, rect);
  return Math.min(width, height) > 4;
}

/** What a user reads or looks at, less what lay behind or around the masks all along. */
function contentBeside(masks: Rect[], outline: Outline | null): OutlineItem[] {
  return (outline ?? []).filter((item) => item.kind !== 'box' && !masks.some((mask) => touches(item, mask)));
}

/** Today's masks, and the earlier ones that they touch, as masked text may have been wider then. */
export function ignoredAreas(now: Masked, earlier: Masked): Rect[] {
  const wider = earlier.masks.filter((old) => {
    const today = now.masks.filter((mask) => overlaps(mask, old));
    return today.length > 0 && !isMuchLarger([old], today);
  });
  const rest = without(wider, now.masks);
  const content = rest.length > 0 ? contentBeside(now.masks, now.outline()) : [];
  const shownThere = content
    .filter((item) => rest.some((rect) => touches(item, rect)))
    .map(({ box }) => enclosing(box));
  return [...now.masks, ...without(rest, shownThere)];
}

/** The rule of a mask that hides something which the earlier capture compared. A rule that is new since was meant to. */
export function grownMask(now: Masked, earlier: Masked): string | undefined {
  return now.masks.find((mask) => {
    const before = earlier.masks.filter((old) => overlaps(old, mask));
    const added = without(
      [mask],
      before.map((old) => grown(old, 1)),
    );
    if (added.length === 0) return false;
    const isKnown = earlier.maskRules?.includes(mask.rule ?? '') ?? before.length > 0;
    const hides = (item: OutlineItem): boolean =>
      added.some((rect) => touches(item, rect)) && !contains(item.box, mask);
    if (!isKnown) return false;
    return (
      isMuchLarger([mask], before) ||
      [now, earlier].some((capture) => contentBeside(earlier.masks, capture.outline()).some(hides))
    );
  })?.rule;
}
