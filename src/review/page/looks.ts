// The changes of a group, each with its distinct looks and the surroundings in which they are shown.
import type { Cause, Patch } from '../../core/question.js';
import type { Rect } from '../../core/rect.js';
import { sameChanges, spanOf, surroundings } from '../../core/same-changes.js';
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
    cuttings: joined(looks).map((place) => ({ ...place, ...surroundings(place.patches, kind, room), zoom: room.zoom })),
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
    return sameChanges(found).map((same) => sharedChange(same, same[0].cause));
  });
}

export function cuttingsOf(entry: Entry): Cutting[] {
  return sharedChanges(entry).flatMap(({ cuttings }) => cuttings);
}
