// Whether two captures from machines with other fonts show the same things, with no text cut off or run into another.
import { contains, grown, intersection, moved, overlaps, type Rect } from '../core/rect.js';
import type { Outline, OutlineItem } from '../core/screen.js';
import { sameButVolatile, type TextRules } from '../core/volatile-text.js';
import { type Image, isSameImage } from './same-image.js';
import type { Sight } from './views.js';

type Item = OutlineItem & { at: number };

export interface Twins {
  now: Item;
  was: Item;
}

/** By place in today's outline: the lines of each text that has several, from the corner of its box. */
export type Lines = Map<number, Rect[]>;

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

function linesOf({ at, box }: Item, lines: Lines): Rect[] {
  return lines.get(at)?.map((line) => moved(line, box.x, box.y)) ?? [box];
}

/** Lines that are set tightly touch each other. */
function collide(a: Rect, b: Rect): boolean {
  const { width, height } = intersection(a, b);
  return width > 2 && height > Math.min(a.height, b.height, 20) * 0.4;
}

function clashOf(one: Twins, other: Twins, lines: Lines): string | null {
  const isGround = other.was.kind !== 'text' && other.was.at < one.was.at && other.was.layer === one.was.layer;
  if (isGround && contains(grown(other.was.box, 1), one.was.box)) {
    const { x, y, width, height } = other.now.box;
    const room = { x: x - 1.5, y: y - 3, width: width + 3, height: height + 6 };
    return contains(room, one.now.box) ? null : `${named(one.now)} sticks out of its box`;
  }
  if (!overlaps(one.now.box, other.now.box)) return null;
  // The boxes of wrapped texts overlap where their lines do not.
  const isWrapped =
    [one, other].every(({ now }) => now.kind === 'text') && [one, other].some(({ now }) => lines.has(now.at));
  if (collide(one.was.box, other.was.box) && !(isWrapped && one.now.layer === other.now.layer)) return null;
  const theirs = linesOf(other.now, lines);
  return linesOf(one.now, lines).some((line) => theirs.some((each) => collide(line, each)))
    ? `${named(one.now)} runs into ${named(other.now)}`
    : null;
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
export function contentDifference(now: Sight, was: Sight, lines: Lines, rules: TextRules): string | null {
  const [here, there] = [thingsIn(now.outline), thingsIn(was.outline)];
  for (let at = 0; at < Math.max(here.length, there.length); at++) {
    const difference = differenceIn(here[at], there[at], rules);
    if (difference) return difference;
  }
  const widthsOf = ({ parts, bitmap }: Sight): number => parts?.[0]?.width ?? bitmap.area.width;
  if (widthsOf(now) > widthsOf(was) + 1) return 'the page is wider';
  const all = here.map((item, at) => ({ now: item, was: there[at] ?? item }));
  for (const one of all.filter((twins) => twins.now.kind !== 'box')) {
    for (const other of all) {
      const clash = other !== one && other.now.part === one.now.part && clashOf(one, other, lines);
      if (clash) return clash;
    }
  }
  for (const twins of all) {
    const trouble = imageTrouble(now, was, twins, all);
    if (trouble) return trouble;
  }
  return null;
}
