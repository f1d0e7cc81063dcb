// What a thing might be called in a step. These are only proposals: the page model says which of them find it.
import { hasWords } from '../../core/text-match.js';
import { inLanguages, volatileSpans } from '../../core/volatile-text.js';
import { withoutTokens } from '../../secrets/addresses.js';
import { oneLine } from '../dom.js';
import { labelsOf } from '../find/fields.js';
import { isHidden } from '../hidden-elements.js';
import { contentOf, declaredNames, hintsOf } from '../names.js';
import { CONTROLS, type Kind } from '../protocol.js';
import { isBox, isField, roleOf } from '../roles.js';
import { allSegments, isInColumn, piecesIn, rangeOf, type Segment, segmentsIn, sourceOf } from '../text.js';
import type { Box } from '../tree.js';
import { boundsOf } from '../visibility.js';

/** Added to a name's length. A number is likely to be another on the next run. */
const COSTS = { unseen: 30, later: 15, number: 25, sign: 20 };
const [LONGEST, MOST] = [100, 6];
const DECORATION = /^[\s\p{So}\p{Sm}\p{Co}*•·‹›«»]+(?!\d)|(?:[\s\p{So}\p{Sm}\p{Co}*:：•·‹›«»…]|\.{3}|\(\d+\))+$/gu;

export interface Name {
  name: string;
  cost: number;
}

const isWritten = ({ pieces, box }: Segment): boolean =>
  !isHidden(box.element) && pieces.some(({ kind }) => kind === 'text' || kind === 'generated');
const textOf = ({ pieces }: Segment): string => sourceOf(pieces);

/** The phrases in it that are no field's value, in their order. */
export const phrasesIn = (box: Box): string[] => segmentsIn([box]).filter(isWritten).slice(0, MOST).map(textOf);

/** The text up to what will be another on the next run: a token, or how long ago something was. */
export function lastingPartOf(text: string): string {
  const language = document.documentElement.lang || navigator.language;
  const words = text.split(' ');
  const token = words.findIndex((word) => withoutTokens(word) !== word);
  const open = token < 0 ? text : words.slice(0, token).join(' ');
  const [first] = volatileSpans(open, inLanguages(['relative-time'], [language]));
  return open.slice(0, first?.start).trim();
}

/** Each list is in the order of preference. */
export function ranked(seen: string[], unseen: string[] = []): Name[] {
  const costed = (texts: string[], base: number): Name[] =>
    texts
      .map(oneLine)
      .filter((text) => text !== '' && text.length <= LONGEST && lastingPartOf(text) === text)
      .flatMap((text, at) =>
        [text.replace(DECORATION, ''), text]
          .filter((name) => name !== '' && !/\p{Co}/u.test(name))
          .map((name) => ({
            name,
            cost:
              base +
              at * COSTS.later +
              name.length +
              (/\d/.test(name) ? COSTS.number : 0) +
              (hasWords(name) ? 0 : COSTS.sign + COSTS.unseen),
          })),
      );
  const all = [...costed([...new Set(seen.map(oneLine))], 0), ...costed(unseen, COSTS.unseen)].sort(
    (a, b) => a.cost - b.cost,
  );
  // The count on a tab is no name for it.
  const hasLetters = ({ name }: Name): boolean => /\p{L}/u.test(name);
  const isCount = (each: Name): boolean =>
    /\d/.test(each.name) && !hasLetters(each) && all.some((other) => hasLetters(other) && other.cost < COSTS.unseen);
  return all
    .filter((each, at) => !isCount(each) && all.findIndex(({ name }) => name === each.name) === at)
    .slice(0, 2 * MOST);
}

/** The texts that the layout may give a field as its caption. */
function captionsOf(element: Element, box: Box): Segment[] {
  const [from, to] = rangeOf(box);
  const before = allSegments().filter((segment) => segment.at < from && isWritten(segment));
  const after = allSegments().find((segment) => segment.at >= to && isWritten(segment));
  const above = before.filter((segment) => isInColumn(boundsOf(segment.box), boundsOf(box)));
  const heading = above.findLast((segment) => segment.box.element.closest('th, [role=columnheader]'));
  // In a row, what comes before it belongs to the row above.
  const row = element.closest('tr, li, [role=row], [role=listitem], [role=treeitem]');
  const isOwn = (segment: Segment | undefined): boolean =>
    segment === heading || !row || row.contains(segment?.box.element ?? null);
  const near = [isBox(element) ? after : undefined, heading, ...before.slice(-3).reverse(), above.at(-1)];
  return near.filter(isOwn).flatMap((segment) => (segment && /\p{L}/u.test(segment.text) ? segment : []));
}

export function namesOf(element: Element, box: Box, isAsField: boolean, isClicked: boolean): Name[] {
  if (isHidden(element)) return [];
  if (element instanceof HTMLOptionElement) return ranked([element.label]);
  const declared = [...declaredNames(element), ...hintsOf(element)];
  const labels = labelsOf(element).map((label) => contentOf(label));
  if (isAsField) {
    const near = captionsOf(element, box);
    const group = element.closest('fieldset, [role=group], [role=radiogroup]');
    // A label may be tied to no field.
    const loose = near
      .slice(0, 1)
      .filter((segment) => segment.box.element.closest('label'))
      .map(textOf);
    const written = [...labels, ...(isBox(element) ? [contentOf(element)] : [])].filter(hasWords);
    // What a list says itself is surely true of it, and a text before it may belong to another.
    const captions = [
      ...(isClicked ? phrasesIn(box).slice(0, 1) : []),
      ...near.map(textOf),
      ...(group ? declaredNames(group) : []),
    ];
    const seen = written.length > 0 ? written : loose;
    return seen.length > 0 ? ranked(seen, [...declared, ...captions]) : ranked([...declared, ...captions]);
  }
  const whole = sourceOf(piecesIn(box).filter(({ kind }) => kind !== 'value' && kind !== 'placeholder'));
  const inner = [...element.querySelectorAll('[title]')].slice(0, 2).flatMap(hintsOf);
  return ranked(
    [...phrasesIn(box), whole],
    [...declared, ...labels, contentOf(element, true), contentOf(element), ...inner],
  );
}

export function kindsOf(element: Element, isAsField: boolean): Kind[] {
  const role = roleOf(element);
  if (isBox(element)) return [role === 'radio' ? 'option' : 'checkbox'];
  if (isAsField || isField(element)) return ['field'];
  const kinds = Object.entries(CONTROLS).flatMap(([kind, roles]) =>
    (roles as readonly string[]).includes(role) ? (kind as Kind) : [],
  );
  return kinds.length > 0 ? kinds : ['button', 'text'];
}
