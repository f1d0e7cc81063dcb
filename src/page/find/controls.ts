// Finds what can be clicked: a button, a link or any text.
import { bestFit, contentOf, declaredNames, hintsOf } from '../names.js';
import { isControl, roleOf } from '../roles.js';
import { boxesIn, piecesIn, textOf } from '../text.js';
import { type Box, chain } from '../tree.js';
import { isFilled, isFramed } from '../visibility.js';
import { type Candidate, candidate, namingsIn, type Search } from './candidate.js';
import { labelsOf } from './fields.js';

/** For a name that fits exactly, and one that leaves out an icon or the like. */
export const SCORES = {
  control: [0, 1],
  partOfControl: [2, 2],
  pointer: [3, 6],
  attribute: [4, 7],
  text: [5, 8],
};

const UNWRITTEN = 0.5;
/** Of a button and a link that is drawn as one, "the button" is the first. */
export const ONLY_DRAWN = 0.1;

/** The page says by the pointer that it can be clicked. */
export function isPointedAt({ element, style, parent }: Box): boolean {
  return (style.cursor === 'pointer' && parent?.style.cursor !== 'pointer') || element.hasAttribute('onclick');
}

export function controlAround(box: Box): Box | undefined {
  return chain(box, 'parent').find(({ element }) => isControl(element));
}

/** A link that is drawn as a button is one to a user. */
function hasRole(box: Box, roles: readonly string[]): boolean {
  const role = roleOf(box.element);
  const isDrawn =
    roles.includes('button') && (role === 'link' || (!role && isPointedAt(box))) && (isFilled(box) || isFramed(box));
  return roles.includes(role) || isDrawn;
}

/** With `roles`, only things of that kind. */
export function findControls({ roots, fits }: Search, roles?: readonly string[]): Candidate[] {
  const isWanted = (box: Box): boolean => (roles ? hasRole(box, roles) : isControl(box.element));
  if (!fits) return boxesIn(roots).flatMap((box) => (isWanted(box) ? candidate(box, 0) : []));
  const scored = (how: keyof typeof SCORES, fit: number): number => SCORES[how][fit] ?? Number.POSITIVE_INFINITY;
  const byMarkup = boxesIn(roots).flatMap((box) => {
    const { element } = box;
    if (!isWanted(box)) {
      const isNamed = !roles && element.matches('[aria-label], [aria-labelledby], [alt], [title], [placeholder]');
      return isNamed
        ? candidate(box, scored('attribute', bestFit(fits, [...declaredNames(element), ...hintsOf(element)])))
        : [];
    }
    const names = [
      ...declaredNames(element),
      ...labelsOf(element).map((label) => contentOf(label)),
      contentOf(element),
    ];
    const hints = bestFit(fits, [...hintsOf(element), ...[...element.querySelectorAll('[title]')].flatMap(hintsOf)]);
    const scores = [
      // Of two things with one name, a person means the one on which it can be read.
      scored('control', bestFit(fits, names)) + (fits(textOf(piecesIn(box))) === null ? UNWRITTEN : 0),
      scored(names.join('').trim() ? 'attribute' : 'control', hints) + UNWRITTEN,
      element.childElementCount > 0
        ? scored('partOfControl', bestFit(fits, [contentOf(element, true)]))
        : Number.POSITIVE_INFINITY,
    ];
    return candidate(box, Math.min(...scores));
  });
  const byText = namingsIn(roots, fits).flatMap(({ box, element, fit, isWhole }): Candidate[] => {
    const around = chain(box, 'parent');
    const control = around.find(isWanted);
    if (element !== box.element)
      return roles && !roles.includes('option') ? [] : [{ element, box, score: scored('control', fit) }];
    if (control && (isWhole || control === box))
      return [candidate(control, scored(control === box ? 'control' : 'partOfControl', fit))];
    if (control || roles?.length || box.element.matches('select, input, textarea')) return [];
    return [candidate(box, scored(around.some(isPointedAt) ? 'pointer' : 'text', fit))];
  });
  const isOnlyDrawn = ({ element }: Candidate): boolean =>
    Boolean(roles?.includes('button')) && roleOf(element) !== 'button';
  return [...byMarkup, ...byText].map((each) =>
    isOnlyDrawn(each) ? { ...each, score: each.score + ONLY_DRAWN } : each,
  );
}
