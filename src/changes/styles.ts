// Reads the styles of an outline's items: what differs between two, and which pixels that can touch.
import { bottom, grown, type Rect, right, without } from '../core/rect.js';
import { ensure } from '../core/text.js';
import { channelOf } from './bitmap.js';
import type { Pair } from './pair-items.js';
import type { Item } from './views.js';

export interface Restyle {
  property: string;
  /** Empty where the property painted nothing. */
  now: string;
  was: string;
}

/** One colour in place of another. Those that are not opaque have no exact value. */
export interface Recolour {
  now: number | null;
  was: number | null;
  /** It fills the item's box, as opposed to drawing lines in it. */
  fills: boolean;
  /** The least and the most by which it can raise each channel. */
  range: [number, number][];
}

const HEX = /#[0-9a-f]{6}(?:[0-9a-f]{2})?\b/g;
const LONGEST_REACH = 96;
const COLOURS = ['color', 'background-color', 'border-color', 'fill', 'stroke'];
const AROUND_THE_EDGE = ['box-shadow', 'outline-style', 'border-width', 'border-style', 'border-color'];

const drawnBorders = new Map<string, string>();
const styles = new Map<string, Map<string, string>>();

function parsed(style: string): Map<string, string> {
  return ensure(
    styles,
    style,
    () => new Map(style.split('; ').map((each) => [each.split(':', 1)[0] ?? '', each.slice(each.indexOf(':') + 2)])),
  );
}

function longest(lengths: string | undefined): number {
  return Math.max(0, ...(lengths?.match(/[\d.]+(?=px)/g) ?? []).map(Number));
}

export function styleValue({ style }: Pick<Item, 'style'>, property: string): string {
  return parsed(style).get(property) ?? '';
}

/** The longest length in that property, or 0. */
export function lengthOf({ style }: Pick<Item, 'style'>, property: string): number {
  return longest(parsed(style).get(property));
}

/** Null unless it is one opaque colour. */
export function colourOf({ style }: Item, property: string): number | null {
  const value = parsed(style).get(property) ?? '';
  return /^#[0-9a-f]{6}$/.test(value) && !style.includes('opacity') ? Number.parseInt(value.slice(1), 16) : null;
}

/** A side with no border has a colour all the same, which nobody sees. */
export function withDrawnBorders(style: string): string {
  return style.includes('border-color') ? ensure(drawnBorders, style, () => bordersOf(style)) : style;
}

function bordersOf(style: string): string {
  const own = parsed(style);
  const sidesOf = (property: string): (string | undefined)[] => {
    const [top, right = top, bottom = top, left = right] = own.get(property)?.split(' ') ?? [];
    return [top, right, bottom, left];
  };
  const widths = sidesOf('border-width');
  const drawn = (property: string): string =>
    [...new Set(sidesOf(property).filter((_value, side) => widths[side] !== '0px'))].join(' ');
  return style.replace(/(border-(?:color|style)): [^;]*/g, (_all, property) => `${property}: ${drawn(property)}`);
}

/** The style as it would be if these had not changed. */
export function withoutRestyles(style: string, restyles: Restyle[]): string {
  const own = new Map([...parsed(style), ...restyles.map(({ property, was }) => [property, was] as const)]);
  return [...own].flatMap(([property, value]) => (property && value ? `${property}: ${value}` : [])).join('; ');
}

/** Only an empty element is noted with its text colour, and a gradient can be spelled in several ways. */
function isRestyle({ property, now, was }: Restyle): boolean {
  const coloursOf = (css: string): string => (css.includes('gradient(') ? `${css.match(HEX)}` : css);
  return property !== '' && coloursOf(now) !== coloursOf(was) && (property !== 'color' || (now !== '' && was !== ''));
}

export function restylesOf({ now, was }: Pair): Restyle[] {
  if (now.style === was.style) return [];
  const [a, b] = [parsed(now.style), parsed(was.style)];
  return [...new Set([...a.keys(), ...b.keys()])]
    .map((property) => ({ property, now: a.get(property) ?? '', was: b.get(property) ?? '' }))
    .filter(isRestyle);
}

/** How far outside its box it may paint. */
export function reachOf({ style }: Item): number {
  const shadows =
    /(?:box-shadow|text-shadow|filter): ([^;]*)/
      .exec(style)?.[1]
      ?.split(', ')
      .filter((shadow) => !shadow.includes('inset')) ?? [];
  const lengths = (shadow: string): number[] => (shadow.match(/[\d.]+(?=px)/g) ?? []).map(Number);
  const reaches = shadows.map((shadow) => 1.5 * lengths(shadow).reduce((sum, length) => sum + length, 0));
  return Math.ceil(Math.min(LONGEST_REACH, Math.max(style.includes('outline-style') ? 6 : 1, ...reaches))) + 1;
}

export function isOpaque({ kind, style }: Item): boolean {
  return kind === 'media' || (/background-color: #[0-9a-f]{6}(?:;|$)/.test(style) && !style.includes('opacity'));
}

function recolour(now: string, was: string, fills: boolean): Recolour {
  const [a, b] = [now, was].map((hex) => ({
    rgb: Number.parseInt(hex.slice(1, 7) || '0', 16),
    alpha: hex ? Number.parseInt(hex.slice(7) || 'ff', 16) / 255 : 0,
  }));
  const range = [0, 1, 2].map((channel): [number, number] => {
    const over = (ground: number): number =>
      (a?.alpha ?? 0) * (channelOf(a?.rgb ?? 0, channel) - ground) -
      (b?.alpha ?? 0) * (channelOf(b?.rgb ?? 0, channel) - ground);
    return [Math.min(0, over(0), over(255)), Math.max(0, over(0), over(255))];
  });
  return { now: a?.alpha === 1 ? a.rgb : null, was: b?.alpha === 1 ? b.rgb : null, fills, range };
}

/** Empty unless only colours differ. */
export function recoloursOf({ property, now, was }: Restyle): Recolour[] {
  const [a, b]: string[][] = [now.match(HEX) ?? [], was.match(HEX) ?? []];
  const isPlain = COLOURS.includes(property) && (property !== 'border-color' || (now !== '' && was !== ''));
  if (!isPlain || (a?.length === 0 && b?.length === 0)) return [];
  const pairs = (a?.length ? a : ['']).flatMap((one) => (b?.length ? b : ['']).map((other) => [one, other]));
  return pairs.flatMap(([one = '', other = '']) =>
    one === other ? [] : recolour(one, other, property === 'background-color'),
  );
}

/** Where a change other than of colour shows. Null if that may be anywhere in the box. */
export function touchedBy({ property, now, was }: Restyle, item: Item): Rect[] | null {
  const { box, kind, style } = item;
  if (kind === 'text') return [grown(box, reachOf(item) + 1)];
  if (AROUND_THE_EDGE.includes(property) && !/inset/.test(now + was)) {
    const own = parsed(style);
    const depth = 2 + longest(own.get('border-width')) + 0.3 * Math.min(24, longest(own.get('border-radius')));
    return without([grown(box, reachOf(item))], [grown(box, -depth)]);
  }
  if (property !== 'border-radius') return null;
  const radius = /%/.test(now + was) ? Number.POSITIVE_INFINITY : longest(`${now} ${was}`);
  const side = Math.min(radius, box.width / 2, box.height / 2);
  return [box.x, right(box) - side].flatMap((x) =>
    [box.y, bottom(box) - side].map((y) => grown({ x, y, width: side, height: side }, reachOf(item))),
  );
}
