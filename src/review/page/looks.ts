// The changes of a group, each with its distinct looks and the surroundings in which they are shown.
import { CAUSE_KINDS, type Cause, type Patch } from '../../core/question.js';
import { type Rect, union } from '../../core/rect.js';
import { ensure, groupBy, plural } from '../../core/text.js';
import type { ReviewItem } from '../wire.js';
import type { Entry } from './entries.js';

/** With more looks than this, each gets less of its surroundings. */
const FEW_LOOKS = 6;
const SURROUNDINGS = {
  few: { x: 120, y: 70, width: 440, height: 180, zoom: 1 },
  many: { x: 40, y: 32, width: 300, height: 96, zoom: 1 },
  icons: { x: 40, y: 24, width: 150, height: 64, zoom: 2 },
};
/** Places that fit into this on one screen share a cutting. */
const SHARED_CUTTING = { width: 220, height: 110 };
const LONGEST_MOVE_IN_ONE_CUTTING = 400;
const TITLES: Partial<Record<Cause['kind'], (count: number) => string>> = {
  icon: (count) => `${plural(count, 'change')} to icons`,
  nudge: (count) => plural(count, 'slight move'),
  steps: () => 'The steps were edited, and the picture is as it was',
};

/** The same part of a screen, before and now. */
export interface Cutting {
  item: ReviewItem;
  patches: [Patch, ...Patch[]];
  now: Rect;
  was: Rect;
  zoom: number;
}

export interface SharedChange {
  text: string;
  kind: Cause['kind'];
  keys: string[];
  items: ReviewItem[];
  /** Between them, they show each distinct look once. */
  cuttings: Cutting[];
  looks: number;
  /** Its causes have different words, which go with their cuttings. */
  isMixed: boolean;
}

type Place = Pick<Cutting, 'item' | 'patches'>;

function spanOf(patches: Patch[], side: 'now' | 'was'): Rect {
  return patches.map((patch) => patch[side]).reduce(union);
}

function joined(places: { item: ReviewItem; patch: Patch }[]): Place[] {
  const all: Place[] = [];
  for (const { item, patch } of places) {
    const fits = (patches: Patch[], side: 'now' | 'was'): boolean => {
      const { width, height } = spanOf([...patches, patch], side);
      return width <= SHARED_CUTTING.width && height <= SHARED_CUTTING.height;
    };
    const near = all.find((other) => other.item === item && fits(other.patches, 'now') && fits(other.patches, 'was'));
    if (near) near.patches.push(patch);
    else all.push({ item, patches: [patch] });
  }
  return all;
}

/** Both sides have one size. A move shows only if both also have one origin. */
function withSurroundings(place: Place, isMove: boolean, room: Rect & Pick<Cutting, 'zoom'>): Cutting {
  const [now, was] = [spanOf(place.patches, 'now'), spanOf(place.patches, 'was')];
  const both = isMove && Math.hypot(now.x - was.x, now.y - was.y) <= LONGEST_MOVE_IN_ONE_CUTTING && union(now, was);
  const [a, b] = both ? [both, both] : [now, was];
  const inner = { width: Math.max(a.width, b.width), height: Math.max(a.height, b.height) };
  const width = Math.round(Math.max(room.width, inner.width + 2 * room.x));
  const height = Math.round(Math.max(room.height, inner.height + 2 * room.y));
  const around = ({ x, y }: Rect): Rect => ({
    x: Math.round(x - (width - inner.width) / 2),
    y: Math.round(y - (height - inner.height) / 2),
    width,
    height,
  });
  return { ...place, now: around(a), was: around(b), zoom: room.zoom };
}

function sharedChange(found: { item: ReviewItem; cause: Cause }[], { kind }: Cause): SharedChange {
  const places = found.flatMap(({ item, cause }) =>
    item.patches.flatMap((patch) => (item.causes[patch.cause ?? -1] === cause ? { item, patch } : [])),
  );
  const firsts = [...groupBy(places, ({ patch }) => patch.look || patch).values()].flatMap((same) => same.slice(0, 1));
  const looks = [...new Map(firsts.map((place) => [place.item.id + JSON.stringify(place.patch.now), place])).values()];
  const room = SURROUNDINGS[kind === 'icon' ? 'icons' : looks.length > FEW_LOOKS ? 'many' : 'few'];
  const keys = [...new Set(found.map(({ cause }) => cause.key))];
  const texts = [...new Set(found.map(({ cause }) => cause.text))];
  const isMixed = texts.length > 1 && kind in TITLES;
  return {
    text: (isMixed && TITLES[kind]?.(keys.length)) || texts.join(', '),
    kind,
    keys,
    items: [...new Set(found.map(({ item }) => item))],
    cuttings: joined(looks).map((place) => withSurroundings(place, kind === 'move' || kind === 'nudge', room)),
    looks: looks.length,
    isMixed,
  };
}

const known = new WeakMap<Entry, SharedChange[]>();

/** The most important first. */
export function sharedChanges(entry: Entry): SharedChange[] {
  return ensure(known, entry, () => {
    const keys = new Set(entry.keys);
    const found = entry.items.flatMap((item) =>
      item.causes.flatMap((cause) => (keys.has(cause.key) && !cause.decided ? { item, cause } : [])),
    );
    const byWords = groupBy(found, ({ cause }) => (TITLES[cause.kind] ? cause.kind : `: ${cause.text}`));
    // What every screen tells in one line has happened to the same things.
    const byLine = groupBy(
      byWords.values(),
      (same) => `${[...new Set(same.map(({ item, cause }) => `${item.id} ${cause.kind} ${cause.change}`))]}`,
    );
    return [...byLine.values()]
      .map((all) => all.flat())
      .flatMap((same) => (same[0] ? sharedChange(same, same[0].cause) : []))
      .sort((a, b) => CAUSE_KINDS.indexOf(a.kind) - CAUSE_KINDS.indexOf(b.kind));
  });
}

export function cuttingsOf(entry: Entry): Cutting[] {
  return sharedChanges(entry).flatMap(({ cuttings }) => cuttings);
}
