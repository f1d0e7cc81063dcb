// What has changed between two captures, in words, with a key that is equal only for the same set of changes.

import { sha256 } from '../core/ids.js';
import type { Cause, Patch } from '../core/question.js';
import { contains, enclosing, grown, moved, type Rect } from '../core/rect.js';
import { groupBy } from '../core/text.js';
import { nameOf, subjectsText } from './change-words.js';
import type { Finding } from './finding.js';
import { MOST_FINDINGS, outlineChanges } from './outline-changes.js';
import { type Compared, pairItems } from './pair-items.js';
import { type PixelChanges, pixelChanges } from './pixel-changes.js';
import { type Item, pairViews, type Sight, type View } from './views.js';

/** Nobody can take in more than this as one decision. */
const MOST = { changes: 30, patches: 120 };

const CONTENT: unknown[] = ['added', 'gone', 'reworded', 'restyled'];

const KINDS: Partial<Record<string, Cause['kind']>> = {
  added: 'added',
  gone: 'gone',
  reworded: 'words',
  restyled: 'style',
  redrawn: 'style',
  image: 'image',
  pixels: 'pixels',
  illegible: 'harm',
};

export interface Changes {
  /** From the top of the picture down. */
  words: string[];
  patches: Patch[];
  causes: Cause[];
  /** Null in doubt. */
  keys: string[] | null;
  hasMaskChange: boolean;
}

type Placed = Finding & { look: string };

function placed(finding: Finding, now: View, was: View): Placed {
  const look = [now.bitmap.cut(finding.now), was.bitmap.cut(finding.was)].map((patch) => patch.trimmed().digest());
  return {
    ...finding,
    now: enclosing(moved(finding.now, 0, now.top)),
    was: enclosing(moved(finding.was, 0, was.top)),
    look: sha256(look.join(), 12),
  };
}

function tooMuch({ now, was }: Compared): PixelChanges {
  const says = 'so much has changed that the images and the rest were not compared';
  const top = ({ bitmap }: View): Rect => ({ ...bitmap.area, height: 0 });
  return { findings: [{ key: ['unseen'], says, now: top(now), was: top(was), isDoubt: true }], unseen: [], seen: [] };
}

function findingsIn(now: Sight, was: Sight, windowHeight: number): Placed[] {
  const found: Placed[] = [];
  const [unseen, seen] = [new Map<Item, Placed>(), new Set<number>()];
  for (const views of pairViews(now, was)) {
    const compared = { ...views, steps: pairItems(views.now.items, views.was.items), windowHeight };
    const named = outlineChanges(compared);
    const pixels = named.length > MOST_FINDINGS ? tooMuch(compared) : pixelChanges(compared);
    const isNamed = ({ now: rect }: Finding): boolean =>
      named.some(({ key, now: box }) => key[0] === 'illegible' && contains(grown(box, 4), rect));
    const place = (finding: Finding): Placed => placed(finding, views.now, views.was);
    found.push(
      ...[
        ...named,
        ...pixels.findings.map((finding) => (isNamed(finding) ? { ...finding, isSilent: true } : finding)),
      ].map(place),
    );
    for (const { at } of views.now.kind === 'pane' ? pixels.seen : []) seen.add(at);
    for (const image of pixels.unseen) {
      const says = `${nameOf(image)} could not be compared in full, as something lies or lay over it`;
      unseen.set(image, place({ key: ['unseen'], says, now: image.box, was: image.box, isDoubt: true }));
    }
  }
  return [...found, ...[...unseen].flatMap(([{ echoOf = -1 }, doubt]) => (seen.has(echoOf) ? [] : doubt))];
}

function wordsFor(same: Placed[]): string {
  const [subjects, says] = [same.flatMap(({ subject }) => subject ?? []), same[0]?.says ?? ''];
  if (subjects.length > 0) return `${subjectsText(subjects)}: ${says}`;
  const places = new Set(same.map(({ now }) => JSON.stringify(now))).size;
  return places > 1 ? `${says} (${places} times)` : says;
}

function keyOf({ key, pushes = new Set() }: Finding): string {
  return sha256(JSON.stringify([key, [...pushes].sort()]), 32);
}

/** In another rendering environment sizes and pixels say nothing, so `onlyContent` leaves them out. */
export function findChanges(now: Sight, was: Sight, windowHeight: number, onlyContent = false): Changes {
  const found = findingsIn(now, was, windowHeight)
    .filter(({ key }) => !onlyContent || CONTENT.includes(key[0]))
    .sort((a, b) => a.now.y - b.now.y || a.now.x - b.now.x);
  const changes = [
    ...groupBy(
      found.filter(({ isSilent }) => !isSilent),
      ({ says }) => says,
    ).values(),
  ];
  const lineOf = (finding: Placed): number =>
    Math.max(
      0,
      changes.findIndex((same) => same.includes(finding)),
    );
  const causes = [
    ...new Map(
      found.map((each): [string, Cause] => [
        keyOf(each),
        { key: keyOf(each), kind: KINDS[`${each.key[0]}`] ?? 'move', text: each.says, change: lineOf(each) },
      ]),
    ).values(),
  ];
  const patches = changes.slice(0, MOST.changes).flatMap((same, change) =>
    same.map((each) => ({
      change,
      cause: causes.findIndex(({ key }) => key === keyOf(each)),
      now: each.now,
      was: each.was,
      look: each.look,
    })),
  );
  const distinct = [...new Map(patches.map((patch) => [JSON.stringify(patch), patch])).values()];
  const more = changes.length - MOST.changes;
  const isSure = !onlyContent && more <= 0 && distinct.length <= MOST.patches && !found.some(({ isDoubt }) => isDoubt);
  // A style change counts once, on however many items. Anything else counts as often as it is there.
  const keys = [
    ...new Set(found.filter(({ subject }) => subject).map(keyOf)),
    ...found.filter(({ subject }) => !subject).map(keyOf),
  ];
  const firsts = new Set(changes.map((_same, change) => distinct.find((patch) => patch.change === change)));
  return {
    words: [...changes.slice(0, MOST.changes).map(wordsFor), ...(more > 0 ? [`and ${more} more`] : [])],
    patches: distinct.filter((patch, at) => at < MOST.patches || firsts.has(patch)),
    causes,
    keys: isSure ? keys.sort() : null,
    hasMaskChange: found.some(({ key }) => key[0] === 'mask'),
  };
}
