// The changes that no outline tells of: in icons and images, under masks, or anywhere else.
import { areaOf, grown, moved, overlaps, type Rect, right, union } from '../../core/rect.js';
import type { Mask } from '../../core/screen.js';
import { groupBy } from '../../core/text.js';
import type { Finding } from '../finding.js';
import { isMuchLarger } from '../masks.js';
import { sketchOf } from '../measure.js';
import { type Compared, isOwn, isSameShift, type Pair, STILL, shiftOf } from '../pair-items.js';
import type { Side } from '../pixel-rules.js';
import { isOpaque } from '../styles.js';
import { unexplained } from '../unexplained.js';
import { holds, type Item, isIcon, type View } from '../views.js';
import { quoted } from '../words.js';
import { Zones } from '../zones.js';
import { isRedrawn, plainZone, zonesOfPair, zonesOfSingle } from '../zones-of-pair.js';
import { Drawings } from './drawings.js';

export interface ImageChanges {
  findings: Finding[];
  /** Today's images that could not be compared in full, and those that could. */
  unseen: Item[];
  seen: Item[];
}

interface Place {
  now: Rect;
  was: Rect;
}

function sideOf(view: View, pairs: Pair[], singles: Compared['came']): Side {
  const masks = view.masks.map((mask) => plainZone(grown(mask, 1), 'changed'));
  const zones = [...pairs.flatMap(zonesOfPair), ...singles.flatMap(({ item }) => zonesOfSingle(item)), ...masks];
  return { bitmap: view.bitmap, zones: new Zones(zones, view.bitmap.area.height) };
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
  const finding = (says: string, place: Place): Finding => ({
    kind: 'pixels',
    key: ['mask'],
    says,
    ...place,
    isDoubt: true,
  });
  return [
    ...lone(now.masks, here, was.masks).map((mask) =>
      finding('a mask hides more, or something else', { now: mask, was: across(here, mask) }),
    ),
    ...lone(was.masks, there, now.masks).map((mask) =>
      finding('a mask hides less', { now: across(there, mask), was: mask }),
    ),
  ];
}

function areaFinding({ now, was }: Compared, place: Place): Finding {
  const near = now.items.findLast(({ kind, box }) => kind === 'text' && overlaps(grown(box, 24), place.now));
  return {
    kind: areaOf(place.now) <= 2 ? 'nudge' : 'pixels',
    key: [
      'pixels',
      place.now.width,
      place.now.height,
      sketchOf(now.bitmap, place.now),
      sketchOf(was.bitmap, place.was),
    ],
    says: `an area of ${place.now.width}×${place.now.height} px${near ? ` near ${quoted(near.text)}` : ''} looks different`,
    ...place,
  };
}

/** A dialog's backdrop may blur what has moved behind it, and so draw it anew. Such places are one change. */
function areaFindings(compared: Compared, places: Place[]): Finding[] {
  const { floating, bitmap } = compared.now;
  const isDialog = (item: Item): boolean =>
    item.layer === 'fixed' &&
    isOpaque(item) &&
    item.box.x > 0 &&
    item.box.height >= 100 &&
    Math.abs(item.box.x + right(item.box) - bitmap.area.width) <= 20;
  const dialog = floating.find(isDialog);
  const hasMoves = compared.pairs.some((pair) => !pair.now.layer && !isSameShift(shiftOf(pair), STILL));
  const isBehind = ({ now }: Place): boolean => hasMoves && dialog !== undefined && !holds(dialog.box, now);
  const [first, ...rest] = places.filter(isBehind);
  const whole = first && rest.reduce((a, b) => ({ now: union(a.now, b.now), was: union(a.was, b.was) }), first);
  return [
    ...places.filter((place) => !isBehind(place)).map((place) => areaFinding(compared, place)),
    ...(whole
      ? [{ kind: 'pixels' as const, key: ['behind'], says: 'what lies behind the dialog looks different', ...whole }]
      : []),
  ];
}

export function imageChanges(compared: Compared): ImageChanges {
  const { now, was, pairs } = compared;
  const images = now.items.filter((item) => item.kind === 'media' && !isIcon(item));
  if (areaOf(now.bitmap.area) === 0 || areaOf(was.bitmap.area) === 0) return { findings: [], unseen: images, seen: [] };
  const here = sideOf(
    now,
    pairs.map((pair) => ({ now: pair.was, was: pair.now })),
    compared.came,
  );
  const there = sideOf(was, pairs, compared.went);
  const [came, went] = [unexplained(here, there), unexplained(there, here)];

  const drawings = new Drawings(compared);
  for (const pair of pairs) {
    const isImage = pair.now.kind === 'media' || (isIcon(pair.now) && isIcon(pair.was));
    if (came.images.has(pair.now) || went.images.has(pair.was) || (isImage && isOwn(pair.now) && isRedrawn(pair)))
      drawings.add(pair);
  }
  const places = came.regions
    .filter((rect) => !drawings.takes('now', rect))
    .map((rect) => ({ now: rect, was: across(here, rect) }));
  for (const rect of went.regions.filter((each) => !drawings.takes('was', each))) {
    const place = { now: across(there, rect), was: rect };
    const same = places.find((other) => overlaps(grown(other.now, 4), place.now));
    if (same) Object.assign(same, { now: union(same.now, place.now), was: union(same.was, place.was) });
    else places.push(place);
  }
  const comparable = new Set(
    pairs
      .filter((pair) => pair.now.kind === 'media' && zonesOfPair(pair)[0]?.state !== 'echo')
      .map((pair) => pair.now.at),
  );
  const unseen = new Set([...came.unseen].map(({ at }) => at));
  const isSeen = (image: Item): boolean => !unseen.has(image.at) && (comparable.has(image.at) || isOwn(image));
  return {
    findings: [
      ...drawings.findings(),
      ...areaFindings(compared, places),
      ...(now.kind === 'glance' ? [] : maskChanges(compared, here, there)),
    ],
    unseen: images.filter((image) => !isSeen(image)),
    seen: images.filter(isSeen),
  };
}
