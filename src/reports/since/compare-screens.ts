// What differs between two stored screens, in words.
import { Bitmap } from '../../changes/bitmap.js';
import { compare } from '../../changes/compare-pixels.js';
import { findChanges } from '../../changes/find-changes.js';
import { differenceText, happeningChanges } from '../../changes/happenings.js';
import type { Sight } from '../../changes/views.js';
import type { Cause, Patch, Why } from '../../core/question.js';
import type { Capture } from '../../core/records.js';
import { HAPPENINGS, type Happening, type PictureData, screenOf } from '../../core/screen.js';
import { valueRules } from '../../core/values.js';
import { inLanguages, sameButVolatile, type TextRules } from '../../core/volatile-text.js';
import type { History } from '../../history/history.js';
import { loadOutline } from '../../ledger/outlines.js';
import { hasPicture, loadPicture } from '../../ledger/pictures.js';
import type { Project } from '../../ledger/project.js';

/** A capture, then the passed one that it matches, if there is one. */
export type Looks = Capture[];

export interface Difference {
  /** None if the screens are the same. */
  words: string[];
  /** Each line has one at least. */
  causes: Cause[];
  patches: (Omit<Patch, 'look'> & { look?: string })[];
}

export type Compared = Difference | { notCompared: string };

const SAME: Difference = { words: [], causes: [], patches: [] };

/** A line that has no cause is known by its words. */
function differenceIn(
  words: string[],
  causes: Cause[],
  patches: Difference['patches'],
  kind: Cause['kind'],
): Difference {
  const all = [...causes];
  for (const [change, text] of words.entries())
    if (![...causes, ...patches.filter(({ cause }) => cause !== undefined)].some((each) => each.change === change))
      all.push({ key: text, kind, text, change });
  const causeOf = (change: number): number => all.findIndex((cause) => cause.change === change);
  return {
    words,
    causes: all,
    patches: patches.map((patch) => ({ ...patch, cause: patch.cause ?? causeOf(patch.change) })),
  };
}

async function sightOf(
  root: string,
  picture: string | null,
  data: PictureData | undefined,
  { facts }: Capture,
): Promise<Sight | null> {
  const [png, outline] = [picture && loadPicture(root, picture), loadOutline(root, data?.outline)];
  return png && outline && data
    ? { bitmap: await Bitmap.of(png), outline, parts: facts?.parts, masks: data.masks }
    : null;
}

/** With placeholders for volatile text, where both have such a picture. */
async function sightsOf(root: string, pair: Capture[]): Promise<(Sight | null)[]> {
  const isSteadied = pair.every(
    ({ facts }) =>
      facts?.steadied &&
      hasPicture(root, facts.steadied.picture) &&
      (!facts.parts || facts.height === facts.steadied.height),
  );
  return Promise.all(
    pair.map((capture) => {
      const steadied = isSteadied ? capture.facts?.steadied : undefined;
      return sightOf(root, steadied?.picture ?? capture.picture, steadied ?? capture.facts, capture);
    }),
  );
}

/** For a picture of release 1.0.0, which has no outline. */
async function byPixels(root: string, now: Capture, was: Capture): Promise<Compared> {
  const [today, earlier] = [now, was].map(({ picture }) => picture && loadPicture(root, picture));
  const isAlike = now.facts?.environment === was.facts?.environment && !now.facts?.parts && !now.facts?.steadied;
  const ignored = [now, was].flatMap(({ facts }) => facts?.masks ?? []);
  const change = isAlike && today && earlier && (await compare({ now: today, earlier, ignored }));
  if (!change) return { notCompared: 'it was pictured in another way then' };
  return change.pixels === 0
    ? SAME
    : differenceIn(
        ['it looks different'],
        [],
        change.regions.map((rect) => ({ change: 0, now: rect, was: rect })),
        'pixels',
      );
}

export function happenedDifferently(now: Capture, was: Capture, rules: TextRules): string[] {
  const all = inLanguages(
    [...rules, ...valueRules(now.facts?.values, [was.facts?.values], true)],
    now.facts?.languages,
  );
  const isSame = (a: Happening, b: Happening): boolean =>
    a.kind === b.kind && a.digest === b.digest && (a.glob ? a.glob === b.glob : sameButVolatile(a.text, b.text, all));
  return happeningChanges(now.facts?.happenings ?? [], was.facts?.happenings ?? [], isSame).map((change) =>
    differenceText(change).replace(/\.$/, ''),
  );
}

/** Whether its comparison left something out. */
export function hidesSomething({ facts, notes, downloads }: Capture): boolean {
  const hasVolatileFile = downloads?.some(({ isVolatile }) => isVolatile);
  return Boolean(hasVolatileFile || facts?.steadied || facts?.masks.length || notes?.includes('within the tolerance'));
}

/** A rule that is new since the release hides what was in plain view then. */
function hasNewRule([now]: Looks, [was]: Looks): boolean {
  const known = was?.facts?.maskRules ?? [];
  const isNewMask = now?.facts?.masks.some(({ rule = '' }) => !known.includes(rule) && was?.facts?.maskRules);
  const hasOtherPixels = now?.picture !== was?.picture && now?.facts?.windows !== was?.facts?.windows;
  return hasOtherPixels && Boolean(isNewMask || (now?.facts?.steadied && !was?.facts?.steadied));
}

export async function compareScreens(project: Project, now: Looks, was: Looks, rules: TextRules): Promise<Compared> {
  const found = await differenceOf(project, now, was, rules);
  return 'words' in found && found.words.length === 0 && hasNewRule(now, was)
    ? { notCompared: 'a part of it has been left out of comparisons since, and only the rest is known to be the same' }
    : found;
}

/** What a reviewer was shown, if that was told against this very screen. */
function askedAgainst(history: History, now: Looks, was: Looks): Why | undefined {
  const screens = was.map(screenOf);
  return now.find((capture) => {
    const [{ why, slot }, ref] = [capture, history.attemptOf(capture)?.scenario];
    const compared = (ref ? history.capturesOf(ref) : []).filter(
      (other) => other.slot === slot && history.under(other.id, 'verdict').some(({ at }) => at === why?.before?.date),
    );
    const isPlain = ['screen-changed', ...HAPPENINGS].includes(why?.reason ?? '');
    return (
      why?.causes && isPlain && compared.length > 0 && compared.every((other) => screens.includes(screenOf(other)))
    );
  })?.why;
}

async function differenceOf({ root, history }: Project, now: Looks, was: Looks, rules: TextRules): Promise<Compared> {
  if (now.some((capture) => was.some((other) => screenOf(other) === screenOf(capture)))) return SAME;
  const asked = askedAgainst(history, now, was);
  if (asked) return differenceIn(asked.changes ?? [], asked.causes ?? [], asked.patches ?? [], 'pixels');

  const [today, earlier] = [now, was].map((looks) => looks.find(({ picture }) => hasPicture(root, picture)));
  if (!today || !earlier) return { notCompared: 'one of its pictures is not in this folder' };
  const [a, b] = await sightsOf(root, [today, earlier]);
  if (!a || !b) return byPixels(root, today, earlier);
  const environment = today.facts?.environment ?? '';
  const isElsewhere = environment !== earlier.facts?.environment;
  const found = findChanges(a, b, isElsewhere);
  const words = [...found.words, ...happenedDifferently(today, earlier, rules)];
  return isElsewhere && words.length === 0
    ? {
        notCompared:
          'it was pictured on another machine or browser then, and only its text and styles are known to be the same',
      }
    : differenceIn(words, found.causes, found.patches, 'happening');
}
