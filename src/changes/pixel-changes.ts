// The changes of a view that its outline does not tell of: in images, under masks, or anywhere else.
import { areaOf, grown, moved, overlaps, type Rect, union } from '../core/rect.js';
import type { Mask } from '../core/screen.js';
import { groupBy } from '../core/text.js';
import { placeIn } from './blocks.js';
import { nameOf, quoted } from './change-words.js';
import type { Finding } from './finding.js';
import { isMuchLarger } from './masks.js';
import { type Compared, isPair, type Pair } from './pair-items.js';
import type { Side } from './pixel-rules.js';
import { unexplained } from './unexplained.js';
import type { Item, View } from './views.js';
import { Zones } from './zones.js';
import { plainZone, zoneAround, zonesOfPair } from './zones-of-pair.js';

export interface PixelChanges {
  findings: Finding[];
  /** Today's images that could not be compared in full, and those that could. */
  unseen: Item[];
  seen: Item[];
}

function sideOf(view: View, steps: Compared['steps']): Side {
  const zones = steps.flatMap((step) => {
    if (isPair(step)) return zonesOfPair(step);
    return step.was ? zoneAround(step.was, step.was.echoOf === undefined ? 'changed' : 'echo') : [];
  });
  const masks = view.masks.map((mask) => plainZone(grown(mask, 1), 'changed'));
  return { bitmap: view.bitmap, zones: new Zones([...zones, ...masks], view.bitmap.area.height) };
}

function across({ zones }: Side, rect: Rect): Rect {
  const shift = zones.shiftsAround(Math.round(rect.y + rect.height / 2)).at(-1);
  return moved(rect, 0, Math.round(shift?.y ?? 0));
}

function maskChanges({ now, was }: Compared, here: Side, there: Side): Finding[] {
  const lone = (masks: Mask[], side: Side, others: Mask[]): Mask[] =>
    [...groupBy(masks, ({ rule }) => rule).values()].flatMap((own) => {
      const theirs = others.filter(({ rule }) => rule === own[0]?.rule);
      const isPlaced = (mask: Mask): boolean =>
        [{ x: 0, y: 0 }, ...side.zones.shiftsAround(mask.y)].some(({ x, y }) =>
          theirs.some((other) => overlaps(moved(mask, x, y), other)),
        );
      return isMuchLarger(own, theirs) ? own.slice(0, 1) : own.filter((mask) => !isPlaced(mask));
    });
  const finding = (says: string, rect: Rect, other: Rect): Finding => ({
    key: ['mask'],
    says,
    now: rect,
    was: other,
    isDoubt: true,
  });
  return [
    ...lone(now.masks, here, was.masks).map((mask) =>
      finding('a mask hides more, or something else', mask, across(here, mask)),
    ),
    ...lone(was.masks, there, now.masks).map((mask) => finding('a mask hides less', across(there, mask), mask)),
  ];
}

function nearestText({ items }: View, rect: Rect): string {
  const near = items.findLast(({ kind, box }) => kind === 'text' && overlaps(grown(box, 24), rect));
  return near ? ` near ${quoted(near.text)}` : '';
}

export function pixelChanges(compared: Compared): PixelChanges {
  const { now, was, steps, windowHeight } = compared;
  const images = now.items.filter(({ kind }) => kind === 'media');
  const pairs = steps.filter(isPair);
  const here = sideOf(
    now,
    steps.map((step) => ({ now: step.was, was: step.now })),
  );
  const there = sideOf(was, steps);
  if (areaOf(now.bitmap.area) === 0 || areaOf(was.bitmap.area) === 0) return { findings: [], unseen: images, seen: [] };
  const [came, went] = [unexplained(here, there), unexplained(there, here)];
  const digests = (rect: Rect, other: Rect): string[] => [
    now.bitmap.cut(rect).digest(),
    was.bitmap.cut(other).digest(),
  ];

  const inImage = (pair: Pair): Finding[] => {
    const [byX, byY] = [pair.now.box.x - pair.was.box.x, pair.now.box.y - pair.was.box.y];
    const old = went.images.get(pair.was);
    const rect = came.images.get(pair.now) ?? (old && moved(old, byX, byY));
    if (!rect) return [];
    const key = ['image', digests(pair.now.box, pair.was.box)];
    return [{ key, says: `${nameOf(pair.now)} has changed`, now: rect, was: moved(rect, -byX, -byY) }];
  };
  const places = came.regions.map((rect) => ({ now: rect, was: across(here, rect) }));
  for (const place of went.regions.map((rect) => ({ now: across(there, rect), was: rect }))) {
    const same = places.find((other) => overlaps(grown(other.now, 8), place.now));
    if (same) Object.assign(same, { now: union(same.now, place.now), was: union(same.was, place.was) });
    else places.push(place);
  }
  const stayed = pairs.map((pair) => pair.now);
  const elsewhere = places.map(
    (place): Finding => ({
      key: ['pixels', digests(place.now, place.was), placeIn(now, place.now, stayed, windowHeight)],
      says: `an area of ${place.now.width}×${place.now.height} px${nearestText(now, place.now)} looks different`,
      ...place,
    }),
  );
  const comparable = new Set(pairs.filter((pair) => zonesOfPair(pair)[0]?.state !== 'echo').map((pair) => pair.now));
  const isSeen = (image: Item): boolean =>
    !came.unseen.has(image) && (comparable.has(image) || image.echoOf === undefined);
  return {
    findings: [
      ...pairs.flatMap(inImage),
      ...elsewhere,
      ...(now.kind === 'glance' ? [] : maskChanges(compared, here, there)),
    ],
    unseen: images.filter((image) => !isSeen(image)),
    seen: images.filter(isSeen),
  };
}
