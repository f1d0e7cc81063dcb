// Words a thing for a step. Each wording is put to the page model, and kept only if it finds that very thing and no other.
import { ordinal, quote } from '../../core/quote.js';
import { areaOf, contains, grown } from '../../core/rect.js';
import { ancestry, findAll, idOf, matches, nodeOf } from '../dom.js';
import { controlAround, isPointedAt } from '../find/controls.js';
import { drawnFor } from '../find/fields.js';
import { rootsOf, search } from '../find/index.js';
import { declaredNames, hintsOf } from '../names.js';
import type { Kind, Purpose } from '../protocol.js';
import { isBox, isControl, isField, roleOf } from '../roles.js';
import { pathOf, selectorFor, stepFor } from '../rule-selectors.js';
import { piecesIn, segmentsIn } from '../text.js';
import { type Box, boxOf, chain, forgetSurvey, rectOf } from '../tree.js';
import { kindsOf, namesOf } from './names.js';
import { isTaken, type Place, placesAround, rowsAround } from './places.js';
import type { Wording } from './protocol.js';
import { state } from './session.js';

/** A click on a text in anything taller is no click on that thing. */
const TALLEST_PX = 400;
/** How many wordings a page with frames is given to choose from. */
const MOST_OFFERED = 4;
const SHORTEST_PLACE = ' in the row "A"'.length;
const [LAST_COUNTED, ICON_PX] = [5, 40];

interface Form {
  name: string | null;
  kind: Kind | null;
  places: Place[];
  isCounted: boolean;
  cost: number;
}

const takesClicks = (box: Box): boolean => isControl(box.element) || isPointedAt(box) || isField(box.element);

/** What a click on the element operates: the control that it lies in, or else the nearest thing with a name. */
export function operated(element: Element): Element {
  forgetSurvey();
  const box = boxOf(element);
  if (!box) return element;
  const around = chain(box, 'parent');
  const isNamed = (each: Box): boolean =>
    piecesIn(each).length > 0 || declaredNames(each.element).length + hintsOf(each.element).length > 0;
  const [control, own] = [around.find(takesClicks), controlAround(box)];
  const inner = around.slice(0, control ? around.indexOf(control) : 3).find(isNamed);
  // What says several things is around the element, and is not the element.
  const isOneThing =
    inner && rectOf(inner.element).height <= TALLEST_PX && (inner === box || segmentsIn([inner]).length <= 1);
  if (!control) return (isOneThing ? inner : box).element;
  // A tab or a branch holds small things that answer by themselves, such as one that closes or folds it.
  const isComposite = own !== undefined && /^(tab|treeitem)$/.test(roleOf(own.element)) && piecesIn(own).length > 0;
  const icons = isComposite
    ? around.filter((each) => piecesIn(each).length === 0 && rectOf(each.element).width <= ICON_PX)
    : [];
  const icon = icons.find(isNamed) ?? icons.at(-1);
  // So may what only looks clickable.
  const whole = roleOf(control.element) === '' ? (inner ?? (isNamed(control) ? control : (own ?? control))) : control;
  return (icon ?? whole).element;
}

/** A click on a text within it gets to it too, unless something nearer takes that click. */
function isReachedBy(element: Element, found: Node | undefined): boolean {
  const box = boxOf(found);
  if (found === element || !box) return found === element;
  const way = chain(box, 'parent');
  const depth = way.findIndex((each) => each.element === element);
  return depth > 0 && !way.slice(0, depth).some(takesClicks) && rectOf(element).height <= TALLEST_PX;
}

function wordsOf({ name, kind, places }: Form, place: number | null): string {
  const own = [place === null ? '' : ordinal(place), name === null ? '' : quote(name), kind ?? ''].filter(Boolean);
  return [`${place === null && kind === null ? '' : 'the '}${own.join(' ')}`, ...places.map(({ words }) => words)].join(
    ' in ',
  );
}

/** Names come before places, those before counting, and within each of these the shortest comes first. */
function* formsOf(page: Box[], element: Element, box: Box, purpose: Purpose): Generator<Form> {
  const isAsField =
    /^(fill|read|choose|tick)$/.test(purpose) || isField(element) || isBox(element) || roleOf(element) === 'file';
  const [names, kinds] = [
    namesOf(element, box, isAsField, purpose === 'click').filter(({ name }) => !isTaken(name)),
    kindsOf(element, isAsField),
  ];
  const named = names.flatMap((each) => [null, ...kinds].map((kind) => ({ ...each, kind })));
  const unnamed = kinds.filter((kind) => kind !== 'text').map((kind) => ({ name: null, kind, cost: 0 }));
  const forms = (things: Omit<Form, 'places' | 'isCounted'>[], chains: Place[][], isCounted = false): Form[] =>
    things
      .flatMap((thing) => chains.map((places) => ({ ...thing, places, isCounted })))
      .map((form) => ({ ...form, cost: form.cost + wordsOf({ ...form, name: null }, null).length }))
      .sort((a, b) => a.cost - b.cost);
  // The places take longer to work out, and most things need none.
  yield* forms(named, [[]]).filter(({ cost }) => cost < (names[0]?.cost ?? 0) + SHORTEST_PLACE);
  const places = placesAround(page, box).map((place) => [place]);
  yield* forms(named, [[], ...places]);
  const isOperated = isAsField || Boolean(controlAround(box));
  if (isOperated) yield* forms(unnamed, [[], ...places]);
  const twice = places.flatMap((outer) => placesAround(outer[0]?.roots ?? page, box).map((inner) => [inner, ...outer]));
  yield* forms([...named.slice(0, 6), ...(isOperated ? unnamed : [])], twice);
  // A count within a row outlasts a change to the other rows.
  yield* forms(
    named,
    rowsAround(page, box).map((row) => [row]),
    true,
  );
  yield* forms(named, [[], ...places], true);
  if (isAsField) yield* forms(unnamed, places, true);
}

/** The element or a wrapper of it by its own mark: alone, in a row, or under another that has one. Else the whole way to it. */
function bySelector(page: Box[], element: Element, purpose: Purpose): Wording {
  const own = rectOf(element);
  const isWrapper = (each: Element): boolean =>
    each === element ||
    (purpose === 'click' && areaOf(rectOf(each)) < 2 * areaOf(own) && contains(grown(rectOf(each), 1), own));
  const marked = ancestry(element).filter((each) => /[#.[]/.test(stepFor(each)));
  const [box, anchors] = [drawnFor(element), marked.filter((each) => /^[#[]/.test(stepFor(each)))];
  const worded = (css: string, place?: Place): Wording => ({
    words: [quote(`css=${css}`), place?.words ?? []].flat().join(' in '),
    outermost: place?.outermost ?? { name: `css=${css}`, kind: null, purpose },
    selector: `css=${css}`,
  });
  const [row] = box ? rowsAround(page, box) : [];
  const isInRow = (each: Element): boolean =>
    Boolean(row?.roots.some((root) => root.element !== each && root.element.contains(each)));
  for (const each of marked.filter(isWrapper)) {
    const step = stepFor(each);
    const all = findAll(step);
    if (all.length === 1) return worded(step);
    if (isInRow(each) && all.filter(isInRow).length === 1) return worded(step, row);
    const under = anchors
      .map((anchor) => `${stepFor(anchor)} ${step}`)
      .find((css) => findAll(css).length === 1 && each.matches(css));
    if (under) return worded(under);
  }
  const short = selectorFor(element, new Set([element]));
  return worded(findAll(short).length === 1 ? short : pathOf(element));
}

function byOwnName(element: Element, purpose: Purpose): Wording[] {
  return Object.entries(state.names).flatMap(([name, selector]) => {
    const css = selector.replace(/^css=/, '');
    const isIt = matches(element, css) && findAll(css).filter(drawnFor).length === 1;
    return isIt ? { words: quote(name), outermost: { name: selector, kind: null, purpose } } : [];
  });
}

/** The best first. A selector comes last, where there are too few others. */
export function wordingsFor(element: Element, purpose: Purpose): Wording[] {
  const page = rootsOf({ roots: null });
  const [box, wordings] = [drawnFor(element), byOwnName(element, purpose)];
  const wanted = frames.length > 0 || parent !== window ? MOST_OFFERED : 1;
  const isIt = (id: number): boolean =>
    id === idOf(element) || (purpose === 'click' && isReachedBy(element, nodeOf(id)));
  for (const form of box && wordings.length < wanted ? formsOf(page, element, box, purpose) : []) {
    const { name, kind, places, isCounted } = form;
    const { found } = search(places[0]?.roots ?? page, { name, kind, purpose, wants: isCounted ? 'nth' : 'one' });
    const place = found.findIndex(({ id }) => isIt(id)) + 1;
    if (place === 0 || (isCounted ? name === null && place > LAST_COUNTED : found.length > 1)) continue;
    const words = wordsOf(form, isCounted ? place : null);
    if (wordings.some((other) => other.words === words)) continue;
    wordings.push({
      words,
      outermost: places.at(-1)?.outermost ?? { name, kind, purpose },
    });
    if (wordings.length >= wanted) break;
  }
  return wordings.length >= wanted ? wordings : [...wordings, bySelector(page, element, purpose)];
}

export const needsSelector = ([best]: Wording[]): boolean => best?.selector !== undefined;
