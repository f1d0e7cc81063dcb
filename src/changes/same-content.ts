// Whether two captures from machines with other fonts show the same things, with no harm to any.
import { contains, grown, overlaps, type Rect } from '../core/rect.js';
import type { Outline, OutlineItem } from '../core/screen.js';
import { sameButVolatile, type TextRules } from '../core/volatile-text.js';
import type { Finding } from './finding.js';
import { harmIn } from './harm/index.js';
import type { Pair } from './pair-items.js';
import { type Image, isSameImage } from './same-image.js';
import { pairViews, type Sight, shownElsewhere } from './views.js';

type Item = OutlineItem & { at: number };

interface Twins {
  now: Item;
  was: Item;
}

const FRAMES = ['iframe', 'frame'];

function thingsIn(outline: Outline): Item[] {
  return outline.flatMap((item, at) => (item.goesOn || item.echoOf !== undefined ? [] : { ...item, at }));
}

/** A platform has its own default family, and a shift by a share of a thing's size follows the width of its text. */
function plainStyle({ style }: Item): string {
  return style.replace(/font-family: [^;]*/, '').replace(/(matrix\((?:[^,]+, ){4})[^)]*/, '$1');
}

function named({ kind, role, text }: Item): string {
  const words = text && ` "${text.length > 40 ? `${text.slice(0, 40)}…` : text}"`;
  return `${kind === 'text' || kind === 'box' ? `the ${kind}` : `the ${role}`}${words}`;
}

function differenceIn(now: Item | undefined, was: Item | undefined, rules: TextRules): string | null {
  if (!now || !was) return now ? `${named(now)} is new` : was ? `${named(was)} is missing` : null;
  const isSame = now.kind === was.kind && now.role === was.role && sameButVolatile(now.text, was.text, rules);
  if (!isSame && named(now) === named(was)) return `${named(now)} goes on differently`;
  if (!isSame || now.part !== was.part) return `it has ${named(now)} in place of ${named(was)}`;
  return plainStyle(now) === plainStyle(was) && now.layer === was.layer ? null : `${named(now)} has another style`;
}

function harmBetween(now: Sight, was: Sight, all: Twins[]): Finding[] {
  const places = new Map(all.map((twins) => [twins.now.at, twins.was.at]));
  return pairViews(now, was).flatMap((views) => {
    const earlier = new Map<number | undefined, Pair['was']>(views.was.items.map((item) => [item.at, item]));
    const pairs = views.now.items.flatMap((item) => {
      const twin = earlier.get(places.get(item.at));
      return twin ? { now: item, was: twin } : [];
    });
    return harmIn({ ...views, pairs, came: [], went: [] }, shownElsewhere(now.outline));
  });
}

function imageTrouble(now: Sight, was: Sight, twins: Twins, all: Twins[]): string | null {
  const { kind, role, style, isCut } = twins.now;
  const isMedia = kind === 'media' && !FRAMES.includes(role);
  if (!isMedia && !isCut && !style.includes('url(')) return null;
  const [width, height] = (['width', 'height'] as const).map((side) => twins.now.box[side] - twins.was.box[side]);
  const isResized = Math.max(Math.abs(width ?? 0), Math.abs(height ?? 0)) > 1.5;
  const coversOf = (side: keyof Twins): Rect[] =>
    all.flatMap(({ [side]: other }) => {
      const own = twins[side];
      const isText = other.kind === 'text' || other.kind === 'field';
      const isOver = other !== own && (isText || (!isMedia && other.at > own.at && !contains(other.box, own.box)));
      return isOver && overlaps(other.box, own.box) ? grown(other.box, 2) : [];
    });
  const sides: [Image, Image] = [
    { bitmap: now.bitmap, box: twins.now.box, covers: [...now.masks, ...coversOf('now')] },
    { bitmap: was.bitmap, box: twins.was.box, covers: [...was.masks, ...coversOf('was')] },
  ];
  if ((!isResized || (!isMedia && !isCut)) && isSameImage(...sides)) return null;
  return `${named(twins.now)} ${isCut ? 'is cut off' : isMedia ? 'looks different' : 'has another background'}`;
}

/** The first difference that fonts do not excuse, in words. Null if there is none. */
export function contentDifference(now: Sight, was: Sight, rules: TextRules): string | null {
  const [here, there] = [thingsIn(now.outline), thingsIn(was.outline)];
  for (let at = 0; at < Math.max(here.length, there.length); at++) {
    const difference = differenceIn(here[at], there[at], rules);
    if (difference) return difference;
  }
  const widthsOf = ({ parts, bitmap }: Sight): number => parts?.[0]?.width ?? bitmap.area.width;
  if (widthsOf(now) > widthsOf(was) + 1) return 'the page is wider';
  const all = here.map((item, at) => ({ now: item, was: there[at] ?? item }));
  const [harm] = harmBetween(now, was, all);
  if (harm) return harm.says;
  for (const twins of all) {
    const trouble = imageTrouble(now, was, twins, all);
    if (trouble) return trouble;
  }
  return null;
}
