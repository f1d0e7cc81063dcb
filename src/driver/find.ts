// Finds the elements that a person has named, in all frames. None, or several, is an error that says what is there.

import type { ElementHandle, Locator, Page } from '../browser/playwright.js';
import { VerifyError } from '../core/errors.js';
import { isSelector } from '../core/quote.js';
import { someOf } from '../core/text.js';
import { byLikeness } from '../core/text-match.js';
import type { Found, Kind, Purpose, Query, Scope } from '../page/protocol.js';
import { Framed, idsOf } from './frames.js';
import { NotYet } from './retry.js';

export const ANSWER_MS = 30_000;
/** A page that is being drawn anew may have a thing twice for a moment. */
const DOUBLES_PASS_MS = 1500;
const MOST_LISTED = 12;
const NOUNS: Record<Purpose, string> = {
  click: 'buttons and links',
  fill: 'fields',
  read: 'fields',
  choose: 'lists and fields',
  tick: 'boxes to tick',
  upload: 'fields for files',
  press: 'fields and buttons',
  operate: 'buttons and fields',
  option: 'options',
  openedOption: 'options',
  part: 'headings',
};

/** `the second "Edit" button`, `the row "Mug"` or `the dialog` */
export interface Named {
  /** As it was written, for messages. */
  words: string;
  name: string | null;
  kind: Kind | null;
  /** From 1, and -1 for the last. */
  place: number | null;
}

export interface Thing extends Named {
  /** Innermost first. */
  within: Named[];
}

/** A frame, or a part of one. */
export interface Place extends Scope {
  framed: Framed;
}

export type Target = Found & { framed: Framed };

export const wordsOf = ({ words, within }: Thing): string => [words, ...within.map((part) => part.words)].join(' in ');
export const wholePage = (page: Page): Place => ({ framed: new Framed(page.mainFrame(), ANSWER_MS), roots: null });
export const scopeOf = ({ roots, beside }: Scope): Scope => ({ roots, beside });

/** A bare word is never taken for a tag, or "Details" and "Menu" would be. */
export function mayBeSelector(name: string): boolean {
  return isSelector(name) || /^[#.[]\S|^\/\/|^[a-z][a-z\d-]*(?:[#.[:]\S| > )/.test(name);
}

/** One answer for the place, and one for each frame in it. A frame that gives none is passed over. */
export async function inFrames<T extends { frames: number[] }>(
  place: Place,
  ask: (each: Place) => Promise<T>,
): Promise<(T & { framed: Framed })[]> {
  const { framed } = place;
  const answer = await ask(place);
  const inner = answer.frames.map(async (id) => {
    const child = await framed.child(id);
    return child ? inFrames({ framed: child, roots: null }, ask).catch(() => []) : [];
  });
  return [{ ...answer, framed }, ...(await Promise.all(inner)).flat()];
}

export async function handleOf({ framed, id }: Pick<Target, 'framed' | 'id'>): Promise<ElementHandle> {
  const handle = (await framed.frame.evaluateHandle(`globalThis.__cabinetVerify?.nodeOf(${id})`)).asElement();
  if (!handle) throw new Error('The element is not attached any more.');
  return handle;
}

export async function locatorOf({ framed, id }: Target): Promise<Locator> {
  return framed.frame.locator(await framed.ask('pathOf', id)).first();
}

async function selected({ framed, roots }: Place, { name, words }: Named): Promise<number[]> {
  const selector = name ?? '';
  const inRoot = async (id: number): Promise<number[]> => (await handleOf({ framed, id })).$$eval(selector, idsOf);
  const all = roots ? Promise.all(roots.map(inRoot)) : Promise.all([framed.frame.locator(selector).evaluateAll(idsOf)]);
  return (
    await all.catch((error: Error) => {
      if (!/parsing|not a valid|Unexpected token|Unknown engine|Malformed/i.test(error.message)) throw error;
      if (isSelector(selector)) throw new VerifyError(`${words} is not a valid selector.`);
      return [];
    })
  ).flat();
}

/** `doubt` says why their count may be wrong. */
export async function findAll(
  place: Place,
  named: Named,
  purpose: Purpose,
  wants: Query['wants'],
): Promise<{ found: Target[]; doubt: string | null }> {
  const { name, kind, words } = named;
  if (name?.trim() === '') throw new VerifyError(`${words} names nothing. Put a name between the quotes.`);
  for (const bySelector of name && isSelector(name) ? [true] : name && mayBeSelector(name) ? [false, true] : [false]) {
    const answers = await inFrames(place, async (each) =>
      each.framed.ask('find', scopeOf(each), {
        name,
        kind,
        purpose,
        wants,
        ids: bySelector ? await selected(each, named) : undefined,
      }),
    );
    const all = answers.flatMap(({ found, framed }) => found.map((each) => ({ ...each, framed })));
    const lowest = Math.min(...new Set(all.map(({ score }) => score)));
    const doubt =
      answers.find((answer) => answer.doubt && (all.length === 0 || answer.found.length > 0))?.doubt ?? null;
    if (all.length > 0 || doubt)
      return { found: all.filter(({ score }) => wants === 'count' || score === lowest), doubt };
  }
  return { found: [], doubt: null };
}

async function noMatch(place: Place, thing: Thing, purpose: Purpose): Promise<string> {
  const { name, kind } = thing;
  const { names, isHidden } = await place.framed.ask('namesThere', scopeOf(place), {
    name,
    kind,
    purpose,
    wants: 'count',
  });
  const start = `Nothing matches ${wordsOf(thing)}.`;
  if (name === null)
    return `${start} If one is there, the page does not mark it as such. Name it by its heading or with a selector.`;
  const noun =
    kind && !['section', 'card', 'text'].includes(kind) ? `${kind}${kind.endsWith('x') ? 'es' : 's'}` : NOUNS[purpose];
  const there = byLikeness(names, name).map((each) => `"${each}"`);
  const others =
    there.length > 0
      ? `The ${noun} there are ${someOf(there, MOST_LISTED)}.`
      : `There are no ${noun} with a name there.`;
  return `${start} ${isHidden ? 'One is there, but hidden or out of sight. ' : ''}${others}`;
}

async function manyMatches(matches: Target[], thing: Thing): Promise<string> {
  const listed = await Promise.all(matches.slice(0, MOST_LISTED).map(({ framed, id }) => framed.ask('wordsFor', id)));
  const places = listed.flatMap((each) => /" in (the .*)$/.exec(each)?.[1] ?? []);
  const [place = 'the row "…"'] = places.filter((each) => places.indexOf(each) === places.lastIndexOf(each));
  return [
    `${matches.length} things match ${wordsOf(thing)}:`,
    ...listed.map((each) => `  - ${each}`),
    `Say which one, as in: ${thing.words} in ${place}, ${thing.words} in the section "…", or the first ${thing.words.replace(/^the /, '')}.`,
  ].join('\n');
}

/** One look. Throws `NotYet` unless just one thing matches. */
export async function findOne(place: Place, thing: Thing, purpose: Purpose): Promise<Target> {
  const { found } = await findAll(place, thing, purpose, thing.place === null ? 'one' : 'nth');
  if (found.length > 1 && thing.place === null) throw new NotYet(() => manyMatches(found, thing), DOUBLES_PASS_MS);
  const match = found.at(thing.place === -1 ? -1 : (thing.place ?? 1) - 1);
  if (match) return match;
  throw new NotYet(() =>
    found.length > 0
      ? `There is no ${thing.words.replace(/^the /, '')}: only ${found.length} match.`
      : noMatch(place, thing, purpose),
  );
}
