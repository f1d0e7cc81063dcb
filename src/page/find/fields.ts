// Finds fields and boxes: by their labels, or by the caption that the layout gives them.
import { bottom, contains } from '../../core/rect.js';
import { ensure } from '../../core/text.js';
import { hasWords } from '../../core/text-match.js';
import { findAll } from '../dom.js';
import { bestFit, contentOf, declaredNames, fieldOfLabel, hintsOf, labelledBy } from '../names.js';
import { isBox, isField, roleOf } from '../roles.js';
import { boxAround, boxesIn, isInColumn, isLevel, type Piece, piecesBetween, rangeOf, rectOfPieces } from '../text.js';
import { type Box, boxOf, chain, isInside, perBox } from '../tree.js';
import { boundsOf, isFilled, isFramed, isInSight } from '../visibility.js';
import { type Candidate, type Naming, namingsIn, type Search } from './candidate.js';

/** To each, a half is added for a name that leaves out a colon or the like. */
const SCORES = {
  label: 0,
  partOfLabel: 1,
  hint: 2,
  caption: 3,
  column: 4,
  farCaption: 5,
  legend: 6,
  inControl: 4,
  value: 12,
};
const [FARTHEST_PX, SPECK_PX] = [100, 4];

export type FieldKind = 'field' | 'box' | 'file' | 'list';

const labelsByField = perBox((_root) => {
  const labels = new Map<Element | null, HTMLLabelElement[]>();
  for (const label of findAll<HTMLLabelElement>('label')) ensure(labels, fieldOfLabel(label), () => []).push(label);
  return labels;
});

export function labelsOf(element: Element): HTMLLabelElement[] {
  const root = boxOf(document.documentElement);
  return (root && labelsByField(root).get(element)) ?? [];
}

/** A page may hide the real field, and draw its label or something around it instead. */
export function drawnFor(element: Element): Box | undefined {
  const own = boxOf((element.localName === 'option' && element.closest('select')) || element);
  const isOffered = !element.matches('[aria-hidden=true], [tabindex="-1"]');
  if (own && isInSight(own) && (isOffered || boundsOf(own).height > SPECK_PX)) return own;
  const mayBeHidden = isBox(element) || roleOf(element) === 'file' || (own && isOffered);
  const standIns =
    mayBeHidden && element.matches('input, textarea') ? [...labelsOf(element), element.parentElement] : [];
  return standIns
    .flatMap((each) => boxOf(each ?? undefined) ?? [])
    .find((box) => isInSight(box) && box.element !== document.body);
}

/** The frame that a list or a field for tags draws around a bare input and its choice. */
export function frameOf(box: Box): Box {
  const isAlone = (outer: Box): boolean =>
    boundsOf(outer).height <= Math.max(FARTHEST_PX, boundsOf(box).height + 20) &&
    outer.element.querySelectorAll('input:not([type=hidden], [aria-hidden=true]), textarea').length <= 1;
  const around = chain(box, 'parent').slice(0, 6);
  const isDrawn = (each: Box): boolean =>
    isFramed(each) ||
    each.children.some(
      (child) => child.position === 'absolute' && isFramed(child) && contains(boundsOf(child), boundsOf(box)),
    ) ||
    (each !== box && (isFilled(each) || each.style.borderBottomWidth !== '0px'));
  return around.find((each) => (each === box || isAlone(each)) && isDrawn(each)) ?? box;
}

/** Radio buttons of one name are one field. */
function radioGroups(all: Box[]): Box[] {
  const groups = new Map<string, { box: Box }[]>();
  for (const radio of findAll<HTMLInputElement>('input[type=radio][name]'))
    ensure(groups, radio.name, () => []).push(...[drawnFor(radio) ?? []].flat().map((box) => ({ box })));
  const around = [...groups.values()].flatMap((radios) => (radios.length > 1 && boxAround(radios)) || []);
  return all.filter((box) => around.includes(box) || roleOf(box.element) === 'radiogroup');
}

/** With no role, a list is known by looking like a field and taking clicks. */
function mayBeList(box: Box): boolean {
  const { element, style, parent } = box;
  const takesClicks =
    (style.cursor === 'pointer' && parent?.style.cursor !== 'pointer') ||
    element.matches('button, [tabindex="0"], [aria-haspopup]');
  return (
    takesClicks &&
    !element.matches('a[href], label, [type=submit]') &&
    (isFramed(box) || element.hasAttribute('aria-haspopup'))
  );
}

function fieldsOfKind(kind: FieldKind, roots: Box[]): Candidate[] {
  const all = boxesIn(roots);
  const isOfKind = { field: isField, list: isField, box: isBox, file: (each: Element) => roleOf(each) === 'file' }[
    kind
  ];
  const hidden =
    kind === 'box' || kind === 'file' ? findAll('input:is([type=checkbox], [type=radio], [type=file])') : [];
  const own = [...new Set([...all.map(({ element }) => element), ...hidden])].filter(isOfKind).flatMap((element) => {
    const box = drawnFor(element);
    return box && roots.some((root) => isInside(box, root)) ? { element, box, score: 0 } : [];
  });
  const isNew = (box: Box): boolean => !own.some((each) => isInside(each.box, box) || isInside(box, frameOf(each.box)));
  const groups =
    kind === 'list'
      ? [...radioGroups(all), ...all.filter((box) => mayBeList(box) && isNew(box) && isInSight(box))]
      : [];
  return [...own, ...groups.map((box) => ({ element: box.element, box, score: 0.25 }))];
}

/** A heading of its column, in a table of any tags. */
function headsColumn({ box, from, to }: Naming, field: Box): boolean {
  const [cell, own] = [
    chain(box, 'parent').find(({ element }) => element.matches('th, [role=columnheader]')),
    boundsOf(field),
  ];
  const place = cell ? boundsOf(cell) : rectOfPieces(piecesBetween(from, to));
  if (bottom(place) > own.y + 1 || !isInColumn(place, own)) return false;
  if (cell) return Boolean(cell.element.closest('table, [role=table], [role=grid]')?.contains(field.element));
  const between = piecesBetween(Math.max(0, from - 1), rangeOf(field)[0]).filter(({ kind }) => kind === 'text');
  const others = between.filter((piece) => !isInside(piece.box, box));
  const isInTheWay = ({ lines: [line] }: Piece): boolean =>
    line.y > place.y + 2 && bottom(line) <= own.y && isInColumn(line, own);
  return others.some(({ lines }) => isLevel(lines[0], place)) && !others.some(isInTheWay);
}

/** `others` are all the fields and boxes of the page. */
function captionScore(text: Naming, { element, box }: Candidate, others: Box[]): number {
  const frame = isBox(element) ? box : frameOf(box);
  const [[from, to], place, own] = [rangeOf(frame), rectOfPieces(piecesBetween(text.from, text.to)), boundsOf(frame)];
  const isAfter = text.from >= to;
  const [start, end] = isAfter ? [to, text.from] : [text.to, from];
  const isBetween = (other: Box): boolean => {
    const order = (a: Element, b: Element): boolean =>
      Boolean(a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING);
    const [first, last] = rangeOf(other);
    const isOnThatSide = order(element, other.element) === isAfter;
    return first >= start && last <= end && isOnThatSide && !isInside(other, frame) && !isInside(frame, other);
  };
  const isNear =
    isLevel(place, own) || (!isAfter && !isBox(element) && own.y >= place.y && own.y - bottom(place) < FARTHEST_PX);
  if (start > end)
    return isInside(text.box, frame) && text.box.element.closest('label') ? SCORES.caption : Number.POSITIVE_INFINITY;
  if (isNear && !others.some(isBetween)) {
    const phrases = piecesBetween(start, end).filter(({ starts, text: words }) => starts && hasWords(words)).length;
    if (phrases === 0 && isAfter === isBox(element)) return SCORES.caption;
    const most = isAfter || declaredNames(element).length > 0 ? 0 : 2;
    if (phrases <= most && !headsColumn(text, box)) return SCORES.farCaption + phrases / 10;
  }
  return headsColumn(text, box) ? SCORES.column : Number.POSITIVE_INFINITY;
}

export function findFields({ roots, fits }: Search, kind: FieldKind): Candidate[] {
  const fields = fieldsOfKind(kind, roots);
  const page = boxOf(document.documentElement);
  if (!fits || !page) return fields.filter(({ score }) => score === 0);
  const all = namingsIn([page], fits).filter(({ isWhole }) => isWhole);
  const isValue = ({ from }: Naming): boolean => piecesBetween(from, from + 1)[0]?.kind === 'value';
  const namings = all.filter((text) => !isValue(text));
  const isDrawn = (label: Element): boolean =>
    [boxOf(label) ?? []].flat().some((box) => rangeOf(box)[1] > rangeOf(box)[0]);
  // A label of a field that is drawn names no other.
  const captions = namings.filter(({ box: { element } }) => {
    const label = element.closest('label');
    const taken = label && fieldOfLabel(label);
    return !(taken && drawnFor(taken)) && !element.closest('option, [role=option]');
  });
  // A button's or a link's words name only the field that they stand right beside.
  const scoreOf = (text: Naming, field: Candidate): number => {
    const score = captionScore(text, field, others);
    if (!text.box.element.closest(':is(button, a[href]):not(th *)')) return score;
    return score === SCORES.caption && isLevel(boundsOf(text.box), boundsOf(field.box))
      ? score + SCORES.inControl
      : Number.POSITIVE_INFINITY;
  };
  const others =
    captions.length > 0 ? [...fieldsOfKind('field', [page]), ...fieldsOfKind('box', [page])].map(({ box }) => box) : [];
  return fields.map((field) => {
    const { element } = field;
    const labels = [...labelsOf(element), ...labelledBy(element).filter((each) => !element.contains(each))];
    const group = element.closest('fieldset, [role=group], [role=radiogroup]');
    const isWholeGroup =
      group &&
      (!isField(element) && !isBox(element)
        ? true
        : group.querySelectorAll('input:not([type=hidden]), select, textarea').length <= 1);
    const scores = [
      SCORES.label +
        bestFit(fits, [
          ...declaredNames(element),
          ...labels.map((label) => contentOf(label)),
          isBox(element) ? contentOf(element) : '',
        ]) /
          2,
      ...namings.map((text) =>
        labels.some((label) => label.contains(text.box.element)) && !element.contains(text.box.element)
          ? SCORES.partOfLabel + text.fit / 2
          : Number.POSITIVE_INFINITY,
      ),
      SCORES.hint + bestFit(fits, hintsOf(element)) / 2,
      ...(labels.some(isDrawn) ? [] : captions.map((text) => scoreOf(text, field) + text.fit / 2)),
      // A list that nothing else names to the eye is called by its choice.
      ...(kind === 'list' && !labels.some(isDrawn) && all.some((text) => isValue(text) && text.box === field.box)
        ? [SCORES.value]
        : []),
      SCORES.legend + (isWholeGroup ? bestFit(fits, declaredNames(group)) / 2 : Number.POSITIVE_INFINITY),
    ];
    return { ...field, score: field.score + Math.min(...scores) };
  });
}
