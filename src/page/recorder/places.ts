// The parts of the page that hold a thing, each with a wording that finds that part alone.
import { isSelector, quote } from '../../core/quote.js';
import { hasWords } from '../../core/text-match.js';
import { volatileSpans } from '../../core/volatile-text.js';
import { controlAround } from '../find/controls.js';
import { boxesOf, search } from '../find/index.js';
import { isHidden } from '../hidden-elements.js';
import { contentOf, declaredNames } from '../names.js';
import { type Kind, PARTS } from '../protocol.js';
import { roleOf } from '../roles.js';
import { boxesIn, rangeOf, segmentsIn, sourceOf } from '../text.js';
import { type Box, chain, isInside } from '../tree.js';
import { lastingPartOf, phrasesIn, ranked } from './names.js';
import type { Wording } from './protocol.js';
import { state } from './session.js';

const [MOST_AROUND, MOST_TITLES] = [16, 3];
const MARKED = Object.entries(PARTS).flatMap(([kind, roles]) => (roles.length > 0 ? (kind as Kind) : []));

export interface Place {
  /** Such as `the row "Mug"`. */
  words: string;
  roots: Box[];
  outermost: Wording['outermost'];
}

/** A step would read such a name as a selector. */
export function isTaken(name: string): boolean {
  const own = Object.keys(state.names).map((each) => each.toLowerCase());
  return own.includes(name.toLowerCase()) || isSelector(name);
}

export function placeNamed(within: Box[], box: Box, kind: Kind, name: string | null): Place | undefined {
  // A time of day is likely to be that of this run.
  if (name !== null && (isTaken(name) || volatileSpans(name, ['time']).length > 0)) return undefined;
  const outermost = { name, kind, purpose: 'part' } as const;
  const [only, other] = search(within, { ...outermost, wants: 'one' }).found;
  const roots = boxesOf(only?.roots ?? []);
  return !other && roots.some((root) => isInside(box, root))
    ? { words: `the ${kind}${name === null ? '' : ` ${quote(name)}`}`, roots, outermost }
    : undefined;
}

function first<T>(all: T[], tryOne: (each: T) => Place | undefined): Place[] {
  for (const each of all) {
    const place = tryOne(each);
    if (place) return [place];
  }
  return [];
}

/** A row is called by the first of its cells that tells it from the others, and by words sooner than by a number. */
export function rowsAround(within: Box[], box: Box): Place[] {
  // What is level in a diagram is so by chance.
  if (box.element instanceof SVGElement && box.element.ownerSVGElement) return [];
  const around = chain(box, 'parent')
    .slice(0, MOST_AROUND)
    .filter((outer) => outer.parent?.parent && within.some((root) => isInside(outer, root)));
  const lists = around.map((outer) =>
    phrasesIn(outer)
      .filter((text) => hasWords(text) && text.length <= 60 && lastingPartOf(text) === text)
      .toSorted((a, b) => Number(!/\p{L}/u.test(a)) - Number(!/\p{L}/u.test(b))),
  );
  const row = around.findIndex(({ element }) => /^(row|listitem|article|treeitem)$/.test(roleOf(element)));
  const kinds: Kind[] = row < 0 || roleOf(around[row]?.element ?? box.element) === 'row' ? ['row', 'item'] : ['item'];
  const names = [...new Set([...(lists[row] ?? []), ...lists.flat()])].slice(0, 2 * MOST_AROUND);
  return first(kinds, (kind) => first(names, (name) => placeNamed(within, box, kind, name))[0]);
}

/** The first words of a box, unless they are those of a drawing or of something to operate. */
function titleOf(outer: Box): string[] {
  const first = segmentsIn([outer]).find(({ text }) => /\p{L}/u.test(text));
  const isThing =
    !first || first.box.element instanceof SVGElement || controlAround(first.box) || first.pieces[0]?.kind !== 'text';
  return isThing || isHidden(first.box.element) ? [] : [sourceOf(first.pieces)];
}

/** The nearest first. */
export function sectionsAround(within: Box[], box: Box): Place[] {
  const around = chain(box, 'parent').filter((outer) => within.some((root) => isInside(outer, root)));
  const headings = boxesIn(within).filter(
    (each) => roleOf(each.element) === 'heading' && rangeOf(each)[0] <= rangeOf(box)[0],
  );
  const titles = [
    ...around
      .flatMap(({ element }) => (element === box.element ? [] : declaredNames(element).slice(0, 1)))
      .slice(0, MOST_TITLES),
    ...headings
      .slice(-MOST_TITLES)
      .reverse()
      .map((heading) => phrasesIn(heading)[0] ?? contentOf(heading.element)),
    ...around.slice(0, MOST_AROUND).flatMap(titleOf),
  ];
  return [...new Set(titles)]
    .flatMap((title) => first(ranked([title]), ({ name }) => placeNamed(within, box, 'section', name)))
    .sort((a, b) => boxesIn(a.roots).length - boxesIn(b.roots).length);
}

export function placesAround(within: Box[], box: Box): Place[] {
  const marked = MARKED.flatMap((kind) => placeNamed(within, box, kind, null) ?? []);
  const isNarrower = ({ roots }: Place): boolean => !within.every((root) => roots.includes(root));
  return [...marked, ...rowsAround(within, box), ...sectionsAround(within, box)].filter(isNarrower);
}
