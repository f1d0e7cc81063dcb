// Finds the things that a person may mean by a kind and a name, and says what there is instead.
import { nameMatcher } from '../../core/text-match.js';
import { findAll, idOf, matches, nodeOf, oneLine } from '../dom.js';
import { bestFit, contentOf, declaredNames, hintsOf } from '../names.js';
import { CONTROLS, type Found, PARTS, type Query, type Scope } from '../protocol.js';
import { isControl, isField, OPTIONS, roleOf } from '../roles.js';
import { allSegments, boxesIn, isLevel, piecesIn, rangeOf, readPage, segmentsIn, sourceOf } from '../text.js';
import { type Box, boxes, boxOf, chain, forgetSurvey, isInside, rectOf } from '../tree.js';
import { isBlocked, isInSight } from '../visibility.js';
import { findAreas } from './areas.js';
import { type Candidate, candidate, type Search } from './candidate.js';
import { findControls, ONLY_DRAWN, SCORES } from './controls.js';
import { drawnFor, findFields, labelsOf } from './fields.js';
import { doubtOfCount, findRows } from './rows.js';

/** Each further way of finding a thing counts only if the one before it finds none. */
const NEXT_WAY = 20;
const MOST_DESCRIBED = 300;

/** What was on the page before a list was opened is none of its options. */
let shownBefore = new WeakSet<Element>();

export function boxesOf(ids: number[] = []): Box[] {
  const all = ids.map((id) => boxOf(nodeOf(id)));
  if (all.includes(undefined)) throw new Error('The element is not attached any more.');
  return all as Box[];
}

/** Reads the page for a search. A scope with no roots begins a new look at it. */
export function rootsOf({ roots, beside }: Scope, name: string | null = null): Box[] {
  if (!roots) forgetSurvey();
  const all = boxesOf(roots ?? [idOf(document.documentElement)]);
  readPage(name, [...all, ...boxesOf(beside)]);
  return all;
}

export const framesIn = (roots: Box[]): number[] =>
  boxesIn(roots).flatMap((box) =>
    /^i?frame$/.test(box.element.localName) && !box.unseen && isInSight(box) ? idOf(box.element) : [],
  );

/** A list may be open already, and then says which options are its own. */
export function noteWhatIsShown(chooser?: Element): void {
  forgetSurvey();
  const ids = ['aria-controls', 'aria-owns'].flatMap((name) => chooser?.getAttribute(name)?.split(/\s+/) ?? []);
  const lists = ids.flatMap((id) => document.getElementById(id) ?? []);
  const isOwn = ({ element }: Box): boolean =>
    lists.some((list) => list.contains(element)) ||
    (lists.length === 0 && chooser?.ariaExpanded === 'true' && element.closest('[role=listbox]') !== null);
  shownBefore = new WeakSet(boxes().flatMap((box) => (box.unseen || isOwn(box) || !isInSight(box) ? [] : box.element)));
}

export const isNewlyShown = ({ element, unseen }: Box): boolean => !unseen && !shownBefore.has(element);

function waysFor({ kind, purpose, wants }: Query, search: Search): (() => Candidate[])[] {
  const controls = (roles?: readonly string[]) => (): Candidate[] => findControls(search, roles);
  const fields = (which: Parameters<typeof findFields>[1]) => (): Candidate[] => findFields(search, which);
  if (kind === 'row' || kind === 'item') return [() => findRows(search, kind)];
  if (kind === null ? purpose === 'part' : kind in PARTS)
    return [() => findAreas(search, kind, kind ? PARTS[kind as keyof typeof PARTS] : [])];
  if (kind === 'checkbox') return [fields('box')];
  if (kind === 'option') return [fields('box'), controls(CONTROLS.option)];
  if (kind === 'tab')
    return [controls(CONTROLS.tab), ...(search.fits && wants !== 'count' ? [controls(['link', 'button'])] : [])];
  if (kind === 'text') return [controls([])];
  if (kind !== null && kind !== 'field') return [controls(CONTROLS[kind as keyof typeof CONTROLS])];
  const groups = (): Candidate[] => findAreas(search, null, ['group', 'radiogroup']);
  const opened = (way: () => Candidate[]) => (): Candidate[] => way().filter(({ box }) => isNewlyShown(box));
  return {
    click: kind ? [fields('list')] : [controls(), fields('box'), fields('list')],
    fill: [fields('field')],
    read: [fields('list')],
    choose: [fields('list'), groups, controls()],
    tick: [fields('box')],
    upload: [fields('file'), ...(search.fits ? [controls()] : [])],
    press: [fields('list'), controls()],
    operate: [
      () => controls()().filter(({ score }) => score < (SCORES.pointer[0] ?? 0)),
      fields('field'),
      fields('box'),
      controls(),
    ],
    option: [fields('box'), controls()],
    openedOption: [opened(controls(OPTIONS)), opened(controls())],
    part: [fields('list')],
  }[purpose];
}

/** In a tree, an item holds the buttons of the items under it. */
function isOfInnerItem({ box }: Candidate, roots: Box[]): boolean {
  const isEntry = ({ element }: Box): boolean => /^(row|listitem|treeitem)$/.test(roleOf(element));
  const [inner, outer] = [chain(box, 'parent').find(isEntry), roots.find(isEntry)];
  const isBeside = (each: Box): boolean => !chain(each, 'parent').some(({ element }) => roleOf(element) === 'button');
  return Boolean(
    inner &&
      outer &&
      inner !== outer &&
      isInside(inner, outer) &&
      !isBeside(box) &&
      piecesIn(inner).some((piece) => isBeside(piece.box)),
  );
}

/** As a user reads them: line by line. */
function inReadingOrder(all: Candidate[]): Candidate[] {
  const rects = new Map(
    all.map((each) => [each, rectOf(each.element.localName === 'option' ? each.element : each.box.element)]),
  );
  const way = document.dir === 'rtl' ? -1 : 1;
  return all.sort((a, b) => {
    const [first, second] = [rects.get(a), rects.get(b)];
    return !first || !second ? 0 : isLevel(first, second) ? way * (first.x - second.x) : first.y - second.y;
  });
}

function candidatesFor(roots: Box[], query: Query): Candidate[] {
  const { name, kind, ids, wants } = query;
  if (ids)
    return ids.flatMap((id) => {
      const element = nodeOf(id) as Element;
      const box = element && drawnFor(element);
      return box ? { element, box, score: 0 } : [];
    });
  const fits = name === null ? null : nameMatcher(name, kind !== 'row' && kind !== 'item');
  for (const [at, way] of waysFor(query, { roots, fits, name }).entries()) {
    const best = new Map<Element, Candidate>();
    for (const each of way())
      if (each.score < (best.get(each.element)?.score ?? Number.POSITIVE_INFINITY)) best.set(each.element, each);
    const found = [...best.values()].filter(
      (each) => (each.part || isInSight(each.box)) && (wants === 'count' || !isOfInnerItem(each, roots)),
    );
    // Of things that hold one another, a person means the inner one, unless the outer fits better.
    const outers = (each: Candidate): Candidate[] =>
      fits ? chain(each.box.parent, 'parent').flatMap(({ element }) => best.get(element) ?? []) : [];
    const losers = new Set(
      found.flatMap((each) => outers(each).map((outer) => (outer.score < each.score ? each : outer))),
    );
    if (found.length > 0)
      return found.filter((each) => !losers.has(each)).map((each) => ({ ...each, score: each.score + at * NEXT_WAY }));
  }
  return [];
}

function bestOf(all: Candidate[], { wants, purpose, kind }: Query): Candidate[] {
  const modal = boxes().findLast(
    (box) => (matches(box.element, ':modal') || box.element.ariaModal === 'true') && isInSight(box),
  );
  const free = all.length > 1 ? all.filter(({ box }) => !isBlocked(box, modal)) : all;
  const reachable = free.length > 0 ? free : all;
  const lowest = Math.min(...reachable.map(({ score }) => score));
  // "The first" is the first that a user sees, who cannot tell a button from a text that takes clicks.
  const isSeen = ({ score, element }: Candidate): boolean =>
    wants === 'nth' &&
    purpose === 'click' &&
    kind === null &&
    score <= (SCORES.text[0] ?? 0) &&
    !element.closest('h1, h2, h3, h4, h5, h6, th, label');
  const best = reachable.filter(
    (each) => each.score <= lowest + (wants === 'nth' && kind === 'button' ? ONLY_DRAWN : 0) || isSeen(each),
  );
  const targets = new Set(
    best.map(({ element }) =>
      element.matches('a[href]:not([href^="#"], [href^=javascript], [onclick])')
        ? element.getAttribute('href')
        : element,
    ),
  );
  return wants === 'one' && targets.size === 1 ? best.slice(0, 1) : best;
}

export function find(scope: Scope, query: Query): ReturnType<typeof search> {
  return search(rootsOf(scope, query.name), query);
}

/** In the page as it was last read. */
export function search(roots: Box[], query: Query): { found: Found[]; frames: number[]; doubt: string | null } {
  const all = candidatesFor(roots, query);
  const chosen = inReadingOrder(query.wants === 'count' ? all : bestOf(all, query));
  const score = Math.min(...chosen.map((each) => each.score));
  const { kind, name, wants } = query;
  const idsOf = (some: Box[]): number[] => some.map(({ element }) => idOf(element));
  return {
    found: chosen.map(({ element, box, part }) => ({
      id: idOf(element),
      score,
      roots: idsOf(part?.roots ?? [box]),
      beside: idsOf(part?.beside ?? []),
    })),
    frames: framesIn(roots),
    doubt:
      wants === 'count' && name === null && (kind === 'row' || kind === 'item')
        ? doubtOfCount(roots, kind, chosen)
        : null,
  };
}

const shortened = (text: string): string => oneLine(text).replace(/(?<=^.{60}).+/, '…');

/** What a person would call it. A field's value may be a secret, and is not told. */
function nameOf({ element, box, part }: Candidate): string {
  const [cell] =
    /^(row|listitem|article)$/.test(roleOf(element)) || (part && !roleOf(element))
      ? segmentsIn([box]).filter(({ text }) => /\p{L}/u.test(text))
      : [];
  if (cell?.pieces[0]?.kind === 'text') return shortened(sourceOf(cell.pieces));
  const words = isField(element)
    ? ''
    : sourceOf(
        piecesIn(box)
          .filter(({ kind }) => kind !== 'value')
          .slice(0, 20),
      );
  const before = isField(element) ? allSegments().findLast(({ at }) => at < rangeOf(box)[0]) : undefined;
  const names = [
    ...labelsOf(element).map((label) => contentOf(label)),
    isControl(element) ? words : '',
    ...declaredNames(element),
    words,
    ...hintsOf(element),
  ];
  return shortened(
    [
      ...names,
      before?.pieces[0]?.kind === 'text' ? sourceOf(before.pieces) : '',
      isControl(element) ? contentOf(element) : '',
    ].find((each) => each.trim()) ?? '',
  );
}

/** The names of the things of that kind, and whether one of the name that was sought is there but hidden. */
export function namesThere(scope: Scope, query: Query): { names: string[]; isHidden: boolean } {
  const all = candidatesFor(rootsOf(scope), { ...query, name: null, ids: undefined, wants: 'nth' });
  const fits = nameMatcher(query.name ?? '');
  const isHidden =
    query.name !== null &&
    query.purpose !== 'part' &&
    findAll('button, a, label, [role]').some(
      (each) => bestFit(fits, [each.textContent?.slice(0, 200) ?? '']) === 0 && !drawnFor(each),
    );
  return { names: all.slice(0, MOST_DESCRIBED).map(nameOf).filter(Boolean), isHidden };
}

/** Such as `button "Order" in the row "Mug"`. */
export function wordsFor(element: Element): string {
  const box = drawnFor(element);
  if (!box) return element.localName;
  const around = chain(box.parent, 'parent');
  const row = around.find((each) => /^(row|listitem|article)$/.test(roleOf(each.element)));
  const area = around.find((each) =>
    /^(navigation|banner|contentinfo|complementary|dialog|region|group|form)$/.test(roleOf(each.element)),
  );
  const heading = area?.element.querySelector('h1, h2, h3, h4, h5, h6, legend');
  const word = Object.entries(PARTS).find(
    ([, roles]) => area && (roles as readonly string[]).includes(roleOf(area.element)),
  )?.[0];
  const id = around.find((each) => each.element.id)?.element.id;
  const place = row
    ? `the row "${nameOf(candidate(row, 0))}"`
    : heading
      ? `the section "${shortened(contentOf(heading))}"`
      : word
        ? `the ${word}`
        : id && `"#${CSS.escape(id)}"`;
  return `${roleOf(element) || 'text'} "${nameOf({ element, box, score: 0 })}"${place ? ` in ${place}` : ''}`;
}
