// Finds the one element that a person has named. None, or several, is an error that says what is there.

import type { Locator, Page } from '../browser/playwright.js';
import { VerifyError } from '../core/errors.js';
import { someOf } from '../core/text.js';
import { areaUnder } from './areas.js';
import { asSeen, piecesOf, wholeOf } from './as-seen.js';
import type { Named, Thing } from './grammar.js';
import { idWithForeignLabels } from './in-fields.js';
import { entries } from './in-lists.js';
import { describeAll, isButtonOfInnerRow } from './in-page.js';
import { byLikeness, isSelector, mayBeSelector } from './names.js';
import { NotYet } from './retry.js';
import { FIELDS, isPart, partSearch, type Root, type Search, searchFor, type Way } from './searches.js';
import { innermost, type Sieve } from './sieves.js';

/** A page that is being drawn anew may have a thing twice for a moment. */
const DOUBLES_PASS_MS = 1500;
const MOST_LISTED = 12;
const MODAL = 'dialog:modal, [aria-modal=true]';

export function wordsOf({ words }: Pick<Named, 'words'>, within: Named[]): string {
  return [words, ...within.map((part) => part.words)].join(' in ');
}

async function describe(locators: Locator[], isPlaced: boolean): Promise<string[]> {
  const lists = await Promise.all(
    locators.map((locator) => locator.evaluateAll(describeAll, isPlaced).catch(() => [])),
  );
  return lists.flat();
}

export function waysFor(root: Root, { name, words }: Named, search: Search): Way[] {
  if (name?.trim() === '') throw new VerifyError(`${words} names nothing. Put a name between the quotes.`);
  if (name === null) return [search.all(root)];
  const bySelector = mayBeSelector(name)
    ? [root.locator(name).filter({ visible: true }), ...(search.mayBeHidden ? [root.locator(name)] : [])]
    : [];
  return isSelector(name) ? bySelector : [...search.ways(root, name), ...bySelector];
}

export async function follow(way: Way, { name, words }: Named, usual: Sieve): Promise<Locator[]> {
  const { among, keep, name: pattern } = 'among' in way ? way : { among: way, keep: usual, name: undefined };
  const places = await among.evaluateAll(keep, pattern?.source ?? '').catch((error: Error) => {
    if (!/parsing|not a valid|Unexpected token|Unknown engine|Malformed/i.test(error.message)) throw error;
    if (isSelector(name ?? '')) throw new VerifyError(`${words} is not a valid selector.`);
    return [];
  });
  return asSeen(among, places);
}

export function isAnyEntry({ name, kind }: Named): boolean {
  return name === null && (kind === 'row' || kind === 'item');
}

/** What the surest way that finds anything finds, in the order of the page. */
async function matchesIn(roots: Root[], named: Named, search: Search): Promise<Locator[]> {
  const ways = roots.map((root) => waysFor(root, named, search));
  const usual = isAnyEntry(named) ? entries : innermost;
  for (const at of ways[0]?.keys() ?? []) {
    const found = await Promise.all(ways.flatMap((each) => each[at] ?? []).map((way) => follow(way, named, usual)));
    if (found.flat().length > 0) return found.flat();
  }
  return [];
}

async function noMatch(roots: Root[], thing: Thing, search: Search): Promise<string> {
  const there = byLikeness(
    await describe(
      roots.map((root) => search.all(root)),
      false,
    ),
    thing.name ?? '',
  );
  if (!search.isChoosy && there.includes(`"${thing.name}"`))
    return `${wordsOf(thing, thing.within)} is there, but hidden or out of sight.`;
  if (thing.name === null && ['sidebar', 'header', 'footer', 'navigation', 'menu', 'dialog'].includes(thing.kind ?? ''))
    return `Nothing matches ${wordsOf(thing, thing.within)}. If one is there, the page does not mark it as a ${thing.kind}. Name it by its heading or with a selector.`;
  const others =
    there.length > 0
      ? `The ${search.noun} there are ${someOf(there, MOST_LISTED)}.`
      : `There are no ${search.noun} with a name there.`;
  const hint = search === FIELDS ? ' A field with no label goes by the whole text right before it.' : '';
  return `Nothing matches ${wordsOf(thing, thing.within)}. ${others}${hint}`;
}

async function manyMatches(matches: Locator[], thing: Thing): Promise<string> {
  const listed = await describe(matches.slice(0, MOST_LISTED), true);
  const bare = thing.words.replace(/^the /, '');
  return [
    `${matches.length} things match ${wordsOf(thing, thing.within)}:`,
    ...listed.map((each) => `  - ${each}`),
    `Say which one, as in: ${thing.words} in the row "…", ${thing.words} in the section "…", or the first ${bare}.`,
  ].join('\n');
}

/** Whatever lies behind a modal dialog is out of a user's reach. */
async function modalsOf(page: Page): Promise<Root[]> {
  const modals = page.locator(MODAL).filter({ visible: true });
  return (await modals.count()) > 0 ? [modals.last()] : [];
}

/** Throws `NotYet` if the part is not there. */
export async function rootsOf(page: Page, [part, ...outer]: Named[]): Promise<Root[]> {
  return part ? piecesOf(await findNow(page, { ...part, within: outer }, partSearch(part), true)) : page.frames();
}

/** In a tree, an item holds the buttons of the items under it. */
async function refuseInnerRow([root]: Root[], thing: Thing, [only, other]: Locator[]): Promise<void> {
  const [part] = thing.within;
  if (!only || other || !root || !('elementHandle' in root) || (part?.kind !== 'row' && part?.kind !== 'item')) return;
  const row = await root.elementHandle({ timeout: 1000 });
  const isInner = await only.evaluate(isButtonOfInnerRow, row).finally(() => row.dispose());
  if (isInner) throw new NotYet(() => `${thing.words} belongs to something under ${part.words}. Name that instead.`);
}

async function refuseSharedId(roots: Root[], { name, words }: Thing, match: Locator): Promise<void> {
  const id = name !== null && !mayBeSelector(name) && (await match.evaluateAll(idWithForeignLabels));
  const counts = id ? await Promise.all(roots.map((root) => root.locator(id).filter({ visible: true }).count())) : [];
  if (counts.some((count) => count > 1))
    throw new NotYet(
      () => `${words} may mean several fields, as they share the id ${id}. Give each its own id, or use a selector.`,
      DOUBLES_PASS_MS,
    );
}

/** One look. Throws `NotYet` unless just one thing matches. */
export async function findNow(
  page: Page,
  thing: Thing,
  usual: Search,
  isArea = isPart(thing.kind),
  inside?: Root[],
): Promise<Locator> {
  const search = searchFor(thing, usual);
  const roots = inside ?? (await rootsOf(page, thing.within));
  const inModal = thing.within.length === 0 && !inside ? await matchesIn(await modalsOf(page), thing, search) : [];
  const matches = inModal.length > 0 ? inModal : await matchesIn(roots, thing, search);
  await refuseInnerRow(roots, thing, matches);
  const { place } = thing;
  if (matches.length > 1 && place === null) throw new NotYet(() => manyMatches(matches, thing), DOUBLES_PASS_MS);
  const match = matches.at(place === null ? 0 : place > 0 ? place - 1 : place);
  if (!match && matches.length > 0)
    throw new NotYet(() => `There is no ${thing.words.replace(/^the /, '')}: only ${matches.length} match.`);
  if (!match) throw new NotYet(() => noMatch(roots, thing, search));
  if (!isArea) await refuseSharedId(roots, thing, match);
  if (!isArea || mayBeSelector(thing.name ?? '')) return match;
  const levels = await match.evaluate(areaUnder, thing.kind === 'card');
  if (levels === null)
    throw new VerifyError(
      `The title of ${thing.words} is there, but no element holds just what is under it. Name the part with a selector.`,
    );
  if (levels === 0) return wholeOf(match);
  const area = match.locator(`xpath=ancestor::*[${levels}]`);
  // A table or a list may be named by the heading above it.
  const isKindOfItsOwn = ['table', 'list', 'form'].includes(thing.kind ?? '');
  const inner = isKindOfItsOwn ? search.all(area) : null;
  return inner && (await inner.count()) === 1 ? inner : area;
}
