// What is new in a release: one entry for each change, with the one place that shows it best.

import { CAUSE_KINDS, type Cause } from '../../core/question.js';
import { changeOf } from '../../core/queue.js';
import type { Capture } from '../../core/records.js';
import { areaOf, contains, overlaps, type Rect, right, sharesRows } from '../../core/rect.js';
import { sameChanges, surroundings } from '../../core/same-changes.js';
import type { Outline } from '../../core/screen.js';
import { ensure, groupBy } from '../../core/text.js';
import { titleOf } from '../../history/titles.js';
import { loadOutline } from '../../ledger/outlines.js';
import type { Project } from '../../ledger/project.js';
import type { ChangedScreen, Place } from '../since/since.js';
import type { Tone } from './plain-words.js';
import { pictureAmong, type ShownPicture } from './shown-picture.js';

/** The margins around a change, and the least size of its picture. */
const ROOM = { x: 60, y: 30, width: 440, height: 110 };
const ROOM_OF_AN_ICON = { x: 30, y: 14, width: 220, height: 56 };
const MARGIN = 12;
const TALLEST = 240;
const PLACES_TRIED = 300;
const STATES: Partial<Record<string, [string, Tone]>> = {
  passed: ['Passed', 'good'],
  skipped: ['Skipped', 'warn'],
  issue: ['Open issue', 'bad'],
};

export interface NewEntry {
  heading: string;
  /** What exactly has changed, where the heading does not say it. */
  details: string[];
  /** The pictured one comes first. */
  screens: { name: string; label: string; tone: Tone }[];
  was: ShownPicture | null;
  now: ShownPicture | null;
  /** The number of the pictured screen, for an objection. */
  screen?: number;
}

interface Found {
  item: { id: string; screen: ChangedScreen };
  cause: Cause;
  patches: ChangedScreen['patches'];
}

interface Example extends Found {
  crops?: { now: Rect; was: Rect };
}

function foundOn(changed: ChangedScreen[]): Found[] {
  const found = changed.flatMap((screen, id) =>
    screen.causes.map((cause, at) => ({
      item: { id: `${id}`, screen },
      cause,
      patches: screen.patches.filter((patch) => patch.cause === at),
    })),
  );
  // One change may have other words on each screen. What has no name is told once for all.
  const keyOf = ({ cause }: Found): string => (cause.kind === 'pixels' ? cause.kind : changeOf(cause));
  return [...groupBy(found, keyOf).values()].flatMap((same) =>
    same.map((each) => ({ ...each, cause: { ...each.cause, text: same[0]?.cause.text ?? '' } })),
  );
}

/** The place that has the most of this change, something around it to know it by, and the least of any other change. */
function exampleOf(same: [Found, ...Found[]], outlineOf: (screen: ChangedScreen) => Outline): Example {
  const places = same.flatMap((found) => found.patches.map((patch) => ({ found, patch }))).slice(0, PLACES_TRIED);
  const scored = places.map(({ found, patch }) => {
    const [{ kind }, { id, screen }] = [found.cause, found.item];
    const around = surroundings([patch], kind, kind === 'icon' ? ROOM_OF_AN_ICON : ROOM);
    const starts = outlineOf(screen).flatMap(({ text, box }) =>
      text && sharesRows(box, patch.now) && overlaps(box, around.now) ? box.x - MARGIN : [],
    );
    // A line that leads up to the change is shown from its start, as far as there is room.
    const room = Math.min(right(around.now) - right(patch.now), right(around.was) - right(patch.was)) - MARGIN;
    const shift = Math.round(Math.max(0, Math.min(room, around.now.x - Math.min(...starts))));
    const cut = (rect: Rect): Rect => ({ ...rect, x: rect.x - shift, height: Math.min(rect.height, TALLEST) });
    const crops = { now: cut(around.now), was: cut(around.was) };
    const own = same.flatMap(({ item, patches }) => (item.id === id ? patches : []));
    const inside = own.filter(
      (other) => other === patch || (contains(crops.now, other.now) && contains(crops.was, other.was)),
    );
    const outer = inside.filter(
      (each, at) =>
        !inside.some(
          (other, before) => contains(other.now, each.now) && (before < at || !contains(each.now, other.now)),
        ),
    );
    const others = screen.patches.filter((other) => !own.includes(other) && overlaps(crops.now, other.now));
    const texts = outlineOf(screen).filter(({ text, box }) => text && overlaps(crops.now, box));
    const size = Math.min(areaOf(patch.now) / areaOf(ROOM), 0.5) - Math.max(0, crops.now.width / ROOM.width - 1);
    const looks = new Set(outer.map((each) => each.look ?? each)).size;
    const score = Math.min(looks, 4) + 0.6 * Math.min(texts.length, 3) - Math.min(others.length / 4, 1) + size;
    return { example: { ...found, patches: outer, crops }, score };
  });
  return scored.sort((a, b) => b.score - a.score)[0]?.example ?? same[0];
}

function wordsOf(same: Found[], { item, cause, patches }: Example): Pick<NewEntry, 'heading' | 'details'> {
  const line = item.screen.words[patches[0]?.change ?? cause.change] ?? cause.text;
  const texts = [...new Set(same.map((each) => each.cause.text))];
  const isOnOneScreen = same.every((each) => each.item.id === item.id);
  const isOneLine = isOnOneScreen && same.every((each) => each.cause.change === cause.change);
  const only = (values: (string | undefined)[]): string | undefined =>
    new Set(values).size === 1 ? values[0] : undefined;
  const [things, noun] = [only(same.map((each) => each.cause.things)), only(same.map((each) => each.cause.noun))];
  if (cause.kind === 'icon') return { heading: isOneLine ? line : 'icons were redrawn', details: [] };
  if (cause.kind === 'nudge') return { heading: 'some things moved or changed size by up to 2 px', details: [] };
  if (cause.kind === 'pixels' && !isOneLine) return { heading: 'other areas look different', details: [] };
  if (cause.kind === 'move' && !isOneLine) return { heading: texts.join(', '), details: [`for example, ${line}`] };
  if (cause.kind !== 'style' || !cause.noun) return { heading: line, details: [] };
  // Colours and lengths are for those who want them.
  return texts.length > 1 || /\d/.test(texts.join())
    ? { heading: `a new look for ${things ?? noun ?? 'several things'}`, details: texts }
    : { heading: [things ?? noun, ...texts].filter(Boolean).join(': '), details: [] };
}

function picturesOf(root: string, { item: { screen }, cause, patches, crops }: Example): Pick<NewEntry, 'was' | 'now'> {
  const side = (name: 'was' | 'now'): ShownPicture | null => {
    const marks = patches.map((patch) => patch[name]);
    const picture = crops && cause.kind !== 'nudge' ? pictureAmong(root, screen[name], marks) : null;
    return picture && { ...picture, crop: crops?.[name], zoom: cause.kind === 'icon' ? 2 : 1 };
  };
  return { was: side('was'), now: side('now') };
}

/** Amounts come first, then wording, then what came or went. Changes of look rank alike. */
function rankOf({ kind, text }: Cause): number {
  const isAmount = kind === 'words' && /\d/.test(text.replace(/ in ".*/, ''));
  return CAUSE_KINDS.indexOf(kind === 'icon' || kind === 'move' ? 'style' : kind) - Number(isAmount);
}

/** What a reviewer gave a title leads. Of two that rank alike, the one on more screens comes first. */
export function whatsNew(
  { root, history }: Project,
  changed: ChangedScreen[],
  nameOf: (place: Place) => string,
  numberOf: (place: Place, capture: Capture) => number | undefined,
): NewEntry[] {
  const titleFor = (same: Found[]): string => {
    const before = Math.max(...same.map(({ item }) => item.screen.was.at(-1)?.rank ?? Number.NEGATIVE_INFINITY));
    return titleOf(history, [...new Set(same.map(({ cause }) => cause.key))], before);
  };
  const outlines = new Map<ChangedScreen, Outline>();
  const outlineOf = (screen: ChangedScreen): Outline =>
    ensure(outlines, screen, () => loadOutline(root, screen.now.at(-1)?.facts?.outline) ?? []);
  const found = foundOn(changed);
  // A reviewer may have told apart what has one wording, as with two sets of icons.
  const titles = new Map([...groupBy(found, ({ cause }) => cause.key)].map(([key, same]) => [key, titleFor(same)]));
  const changes = sameChanges(found).flatMap((same) => {
    const parts = [...groupBy(same, ({ cause }) => titles.get(cause.key) ?? '')];
    const titled = parts.filter(([title]) => title);
    const all = titled.length > 1 ? parts : [[titled[0]?.[0] ?? '', same] as const];
    return all.map(([title, own]) => ({ title, same: own as [Found, ...Found[]] }));
  });
  const entries = [...groupBy(changes, (change) => change.title || change).values()].map((merged) => {
    const told = merged.map(({ title, same }) => {
      const example = exampleOf(same, outlineOf);
      return { title, example, ...wordsOf(same, example) };
    });
    const [{ title, example, heading, details }] = told as [(typeof told)[number]];
    const { screen } = example.item;
    const screens = [...new Set([screen, ...merged.flatMap(({ same }) => same.map(({ item }) => item.screen))])];
    const entry: NewEntry = {
      heading: title || heading,
      details: title
        ? told.flatMap((each) =>
            each.details.length > 0 && each.example.cause.kind === 'style' ? each.details : each.heading,
          )
        : details,
      screens: screens.map((each) => {
        const [label, tone] = STATES[each.status.state] ?? ['Not judged', 'warn'];
        return { name: nameOf(each), label, tone };
      }),
      ...picturesOf(root, example),
      screen: screen.now[0] && numberOf(screen, screen.now[0]),
    };
    return { entry, rank: title ? -CAUSE_KINDS.length : rankOf(example.cause) };
  });
  return entries
    .sort((a, b) => a.rank - b.rank || b.entry.screens.length - a.entry.screens.length)
    .map(({ entry }) => entry);
}
