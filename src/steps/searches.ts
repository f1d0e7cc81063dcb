// The ways in which a name may mean an element, from the surest to the least sure.

import type { Frame, Locator } from '../browser/playwright.js';
import { CONTROLS, type Kind, type Named, PARTS } from './grammar.js';
import { decoratedName, wholeName } from './names.js';
import { besideBadge, besideCopiedLabel, besideName, type Sieve, stoodInFor, withOwnText } from './sieves.js';

export type Root = Frame | Locator;
type Role = Parameters<Locator['getByRole']>[0];

/** Where a locator cannot say it all, a sieve picks among its elements. */
export type Way = Locator | { among: Locator; keep: Sieve; name?: RegExp };

export interface Search {
  /** For what is there instead, in the plural. */
  noun: string;
  all(root: Root): Locator;
  mayBeHidden?: boolean;
  /** Some of `all` are passed over although they are in sight. */
  isChoosy?: boolean;
  /** The first of these that finds anything decides. */
  ways(root: Root, name: string): Way[];
}

const FIELD = 'input:not([type=hidden], [type=submit], [type=button], [type=reset], [type=image]), textarea, select';
const TYPED = `:is(${FIELD}, [contenteditable=""], [contenteditable=true], [role=textbox], [role=combobox]):not([type=checkbox], [type=radio], [type=file])`;
const TICKED = '[type=checkbox], [type=radio], [role=checkbox], [role=switch], [role=radio], [role=menuitemcheckbox]';
const CLICKED: Role[] = [
  'button',
  'link',
  'tab',
  'menuitem',
  'menuitemcheckbox',
  'menuitemradio',
  'option',
  'treeitem',
  'checkbox',
  'radio',
  'switch',
];
const ROWS = 'tr, [role=row], li, [role=listitem], article';
/** The one wide cell that says that there is nothing to list. */
const NOTE_ROW = ':is(:has(> [colspan]), table:has(tr > :nth-child(2)):not(:has([rowspan])) tr):has(> td:only-child)';
const BODY_ROWS = `:is(tr, [role=row]):has(td, [role$=cell]):not(thead > *, tfoot > *, ${NOTE_ROW})`;
const ITEMS = ':is(li, [role=listitem])';
export const PAGE_FURNITURE =
  ':is(nav, header, footer, [role=navigation], [role=tablist], .nav, .pagination, .breadcrumb)';
const HEADINGS = 'h1, h2, h3, h4, h5, h6, [role=heading], legend, caption, summary, figcaption';
const AREAS: Role[] = [
  'region',
  'group',
  'form',
  'dialog',
  'alertdialog',
  'table',
  'grid',
  'navigation',
  'list',
  'tabpanel',
  'article',
  'complementary',
  'figure',
];

const shown = (locator: Locator): Locator => locator.filter({ visible: true });
const spellings = (name: string): RegExp[] => [wholeName(name), decoratedName(name)];
const pageOf = (root: Root): Frame | ReturnType<Locator['page']> => ('childFrames' in root ? root : root.page());

function withRole(root: Root, roles: readonly string[], name?: RegExp): Locator {
  return shown(roles.map((role) => root.getByRole(role as Role, { name })).reduce((a, b) => a.or(b)));
}

function labelled(root: Root, name: RegExp): Locator {
  return root.getByLabel(name).or(root.getByTitle(name)).or(root.getByPlaceholder(name));
}

/** An element whose other text is hidden, as a tooltip is. */
function saysOnly(root: Root, name: string): Locator {
  const more = shown(pageOf(root).locator('*').filter({ hasText: /\S/ }));
  return shown(root.locator(`:text-is(${JSON.stringify(name)})`)).filter({ hasNot: more });
}

export const CLICKABLE: Search = {
  noun: 'buttons and links',
  all: (root) => withRole(root, CLICKED),
  ways: (root, name) => [
    ...roleSearch('', CLICKED).ways(root, name),
    ...spellings(name).flatMap((each) => [
      shown(labelled(root, each).or(root.getByAltText(each))),
      shown(root.getByText(each)),
    ]),
    saysOnly(root, name),
  ],
};

function fieldSearch(noun: string, selector: string, roles: readonly string[], mayBeHidden: boolean): Search {
  const ways = (root: Root, name: string): Way[] => {
    const [whole, decorated] = [wholeName(name), decoratedName(name)];
    const only = (locator: Locator): Locator => locator.and(root.locator(selector));
    const byLabel = (each: RegExp): Locator =>
      only(roles.length > 0 ? labelled(root, each).or(withRole(root, roles, each)) : labelled(root, each));
    const beside = (among: Locator): Way => ({ among, keep: besideName, name: decorated });
    const hidden = mayBeHidden ? [{ among: byLabel(decorated), keep: stoodInFor }, beside(root.locator(selector))] : [];
    const copied = { among: shown(root.locator(selector)), keep: besideCopiedLabel, name: decorated };
    return [copied, shown(byLabel(whole)), shown(byLabel(decorated)), beside(shown(root.locator(selector))), ...hidden];
  };
  return {
    noun,
    all: (root) => (mayBeHidden ? root.locator(selector) : shown(root.locator(selector))),
    ways,
    mayBeHidden,
  };
}

export const FIELDS: Search = fieldSearch('fields', TYPED, CONTROLS.field, false);
/** A page often hides these, and draws their labels instead. */
export const BOXES: Search = fieldSearch(
  'boxes to tick',
  TICKED,
  ['checkbox', 'switch', 'radio', 'menuitemcheckbox'],
  true,
);
export const FILE_FIELDS: Search = fieldSearch('fields for files', '[type=file]', [], true);

export function either(noun: string, ...searches: Search[]): Search {
  return {
    noun,
    mayBeHidden: searches.some(({ mayBeHidden }) => mayBeHidden),
    all: (root) => searches.map((search) => search.all(root)).reduce((a, b) => a.or(b)),
    ways: (root, name) => searches.flatMap((search) => search.ways(root, name)),
  };
}

export function roleSearch(noun: string, roles: readonly string[]): Search {
  return {
    noun,
    all: (root) => withRole(root, roles),
    ways: (root, name) => [
      ...spellings(name).map((each) => withRole(root, roles, each)),
      { among: withRole(root, roles), keep: besideBadge, name: decoratedName(name) },
    ],
  };
}

/** Radio buttons of one group, under a text that is not marked up as their legend. */
export const RADIO_GROUPS: Search = {
  ...roleSearch('groups', ['radiogroup']),
  ways(root, name) {
    const radios = ".//input[@type='radio']";
    const around = `xpath=ancestor::*[position() <= 2][${radios}][1][not(${radios}/@name != ${radios}/@name)]`;
    const beginning = new RegExp(wholeName(name).source.replace(/\$$/, ''), 'iu');
    return [
      shown(root.getByText(decoratedName(name)))
        .locator(around)
        .filter({ hasText: beginning }),
    ];
  },
};

/** A row is known by all that one of its cells says: a part of that could be another record's name. */
function rowSearch(kind: 'row' | 'item'): Search {
  const itemsIn = (root: Root): string => ('childFrames' in root ? `${ITEMS}:not(${PAGE_FURNITURE} *)` : ITEMS);
  const all = (root: Root): Locator => shown(root.locator(kind === 'row' ? BODY_ROWS : itemsIn(root)));
  const saying = (root: Root, name: RegExp): Locator =>
    shown(pageOf(root).getByText(name)).and(pageOf(root).locator(':not(mark, [class*=highlight])'));
  const ways = (root: Root, name: string): Way[] =>
    [wholeName(name), decoratedName(name, false)].flatMap((each) => [
      shown(root.locator(ROWS).filter({ has: saying(root, each) })),
      { among: shown(root.locator(ROWS)), keep: withOwnText, name: each },
    ]);
  return { noun: `${kind}s`, all, ways };
}

/** A heading stands for the area that it heads. See `areaUnder`. */
function areaSearch(kind: keyof typeof PARTS | null): Search {
  const roles: readonly string[] = kind && PARTS[kind].length > 0 ? PARTS[kind] : AREAS;
  const plain = (root: Root): Locator => (kind === 'form' ? shown(root.locator('form')) : withRole(root, roles));
  const heading = (root: Root, name: RegExp): Locator => shown(root.locator(HEADINGS).filter({ hasText: name }));
  const isAnyArea = kind === null || kind === 'section' || kind === 'card';
  return {
    noun: isAnyArea ? 'headings' : `${kind}s`,
    all: (root) => (isAnyArea ? shown(root.locator(HEADINGS)) : plain(root)),
    ways: (root, name) => [
      ...spellings(name).flatMap((each) => [
        withRole(root, roles, each),
        ...(isAnyArea ? [] : [plain(root).filter({ has: heading(pageOf(root) as Root, each) })]),
        heading(root, each),
      ]),
      ...(isAnyArea ? rowSearch('row').ways(root, name).slice(0, 1) : []),
      ...(kind === 'card' ? [shown(root.getByText(wholeName(name)))] : []),
    ],
  };
}

export function isPart(kind: Kind | null): kind is keyof typeof PARTS {
  return kind !== null && kind in PARTS;
}

export function partSearch({ kind }: Named): Search {
  if (kind === 'row' || kind === 'item') return rowSearch(kind);
  return kind === null || isPart(kind) ? areaSearch(kind) : searchFor({ kind }, CLICKABLE);
}

/** `usual` is for a thing that is named without its kind. */
export function searchFor({ kind }: Pick<Named, 'kind'>, usual: Search): Search {
  if (kind === null) return usual;
  if (isPart(kind)) return partSearch({ kind, name: null, place: null, words: '' });
  if (kind === 'field') return usual === CLICKABLE ? FIELDS : usual;
  if (kind === 'checkbox') return BOXES;
  if (kind !== 'text') return roleSearch(`${kind}s`, CONTROLS[kind]);
  return { ...CLICKABLE, ways: (root, name) => spellings(name).map((each) => shown(root.getByText(each))) };
}
