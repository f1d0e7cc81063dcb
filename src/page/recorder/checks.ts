// Proposes checks for what the user points at, the best first.
import { bottom, type Point, right } from '../../core/rect.js';
import { hasWords } from '../../core/text-match.js';
import { withoutTokens } from '../../secrets/addresses.js';
import { ancestry, oneLine } from '../dom.js';
import { stateOf } from '../fields.js';
import { rootsOf } from '../find/index.js';
import { isHidden } from '../hidden-elements.js';
import { isBox, isField, roleOf } from '../roles.js';
import { allSegments, boxAround, isLevel, type Piece, piecesIn, rectOfPieces, sourceOf, textOf } from '../text.js';
import { type Box, boxOf, isInside } from '../tree.js';
import { boundsOf } from '../visibility.js';
import { typedInto } from './fields.js';
import { lastingPartOf } from './names.js';
import { type Place, placesAround, rowsAround, sectionsAround } from './places.js';
import { meantBy } from './pointer.js';
import type { Part } from './protocol.js';
import { wordingsFor } from './wording.js';

const LONGEST = 100;
const NEAR_PX = 30;

/** A check of a text ends with a word. */
const shortened = (text: string): string =>
  text.length > LONGEST ? text.slice(0, LONGEST).replace(/\s+\S*$/, '') : text;

function ofField(field: Element): Part[][] {
  const { value = '', ticked } = stateOf(field) ?? {};
  if (isBox(field)) return [[wordingsFor(field, 'tick'), ticked ? 'is ticked' : 'is not ticked']];
  const thing = wordingsFor(field, 'read');
  if (withoutTokens(value) !== value && !typedInto(field, value).secret) return [];
  return [value === '' ? [thing, 'is empty'] : [thing, 'has the value', typedInto(field, oneLine(value))]];
}

/** The check names the place in a table or on a board, and wherever it would otherwise pass for the same text elsewhere. */
function ofText(page: Box[], box: Box, pieces: Piece[]): Part[][] {
  const text = { typed: lastingPartOf(shortened(oneLine(sourceOf(pieces)))) };
  if (!hasWords(text.typed)) return [];
  const twins = allSegments().filter(
    (other) => other.text.includes(textOf(pieces).trim()) && !isInside(other.box, box),
  );
  const isAlone = ({ roots }: Place): boolean => !twins.some((twin) => roots.some((root) => isInside(twin.box, root)));
  const isColumn = ({ roots: [own] }: Place): boolean => {
    const isTwin = (other: Box): boolean =>
      other !== own &&
      other.element.localName === own?.element.localName &&
      other.element.classList[0] === own.element.classList[0];
    return Boolean(
      own?.parent?.children.some(
        (other) =>
          isTwin(other) && isLevel(boundsOf(own), boundsOf(other)) && boundsOf(other).height > 2 * boundsOf(box).height,
      ),
    );
  };
  const isInRow = ancestry(box.element).some((each) => roleOf(each) === 'row');
  const [place] = [
    // A line of things that merely stand side by side has many roots.
    ...(isInRow || twins.length > 0 ? rowsAround(page, box).filter(({ roots }) => isInRow || roots.length === 1) : []),
    ...sectionsAround(page, box).filter(isColumn),
    ...(twins.length > 0 ? placesAround(page, box).filter((each) => isAlone(each) && each.roots.length === 1) : []),
  ].filter(({ outermost }) => outermost.name !== text.typed);
  const verbs = ['shows', 'contains'].slice(pieces[0]?.starts ? 0 : 1);
  // A number that stands there twice would still be shown if this one were wrong.
  const same = twins.filter(
    (twin) =>
      twin.text.trim() === textOf(pieces).trim() && (place?.roots ?? page).some((root) => isInside(twin.box, root)),
  );
  const counted =
    same.length > 0 && /\d/.test(text.typed)
      ? [['the page shows', text, `${same.length + 1} times${place ? ` in ${place.words}` : ''}`]]
      : [];
  return [
    ...counted,
    ...[...(place ? [place.words] : []), 'the page'].flatMap((where) => verbs.map((verb) => [where, verb, text])),
  ];
}

/** The run of text in the box that is nearest to the point, with the links in it. */
function runNear(box: Box, { x, y }: Point): Piece[] {
  const pieces = piecesIn(box).filter(
    (piece) => /^(text|generated)$/.test(piece.kind) && !piece.box.unseen && !isHidden(piece.node),
  );
  const distanceOf = (piece: Piece, rect = rectOfPieces([piece])): number =>
    Math.hypot(Math.max(rect.x - x, 0, x - right(rect)) / 100, Math.max(rect.y - y, 0, y - bottom(rect)));
  const [nearest] = pieces
    .filter((piece) => hasWords(piece.text) && distanceOf(piece) <= NEAR_PX)
    .sort((a, b) => distanceOf(a) - distanceOf(b));
  const at = nearest ? pieces.indexOf(nearest) : -1;
  const start = pieces.findLastIndex((piece, index) => index <= at && (piece.isApart || index === 0));
  const end = pieces.findIndex((piece, index) => index > at && piece.isApart);
  const run = nearest ? pieces.slice(start, end < 0 ? undefined : end) : [];
  return run.slice(run.findIndex(({ text }) => !/^\p{Co}+$/u.test(text.trim())));
}

export function checksFor(target: Element, at: Point): Part[][] {
  const element = meantBy(target);
  if (isHidden(target)) return [];
  if (isField(element) || isBox(element)) return ofField(element);
  if (stateOf(element)?.isDisabled) return [[wordingsFor(element, 'operate'), 'is disabled']];
  const page = rootsOf({ roots: null });
  // A diagram's caption lies beside its shape, and lets the pointer through.
  const around = ancestry(target).slice(0, target instanceof SVGElement ? 3 : 1);
  const [run] = [...around, element]
    .flatMap((each) => boxOf(each) ?? [])
    .map((box) => runNear(box, at))
    .filter(({ length }) => length > 0);
  const box = run && boxAround(run);
  if (box) return ofText(page, box, run);
  const picture = target.getAttribute('alt');
  if (picture) return [['there is 1', { typed: picture }, 'image']];
  return stateOf(element)?.isDisabled === false ? [[wordingsFor(element, 'operate'), 'is enabled']] : [];
}
