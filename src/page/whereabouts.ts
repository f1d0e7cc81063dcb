// Where the elements that a search has found are for a user, which the markup alone does not say.
import { areaOf, contains, intersection, type Rect } from '../core/rect.js';
import { isOpaqueAt } from './covers.js';
import { idOf } from './dom.js';
import { isFixed, isWithinReach } from './legible.js';
import { cellsFromAbove, rowPieces, splitTable } from './table-pieces.js';
import { type Box, boxOf, centreOf, chain, forgetSurvey, rectOf, windowRect } from './tree.js';

export interface Whereabouts {
  /** Not so in a closed drawer, a folded panel or the next page of a wizard. */
  isInSight: boolean;
  rect: Rect;
  /** The same for the elements that are drawn as one table, or as one row. */
  whole: number;
  /** How far above a piece of a table the whole of it is. */
  levels: number;
  /** The other elements that a user takes for a part of this row. */
  morePieces: number[];
}

/** What is smaller may be a row's buttons, which show once the pointer is there. */
const PANEL_PX = 80;

function isFadedPanel({ element, style }: Box): boolean {
  const { y, height } = rectOf(element);
  // Some pages fade their content in on scrolling.
  return style.opacity === '0' && y < innerHeight && (style.pointerEvents === 'none' || height > PANEL_PX);
}

/** Some drawers lie behind the page, which slides away to open them. A dialog covers a panel only for a while. */
function isBehindPage(box: Box): boolean {
  const panel = chain(box, 'parent').findLast(({ position }) => position === 'fixed' || position === 'absolute');
  const room = panel && intersection(rectOf(panel.element), windowRect());
  if (!room || room.height <= PANEL_PX) return false;
  const point = centreOf(room);
  const stack = document.elementsFromPoint(point.x, point.y);
  const depth = stack.findIndex((each) => panel.element.contains(each));
  return stack.slice(0, Math.max(0, depth)).some((cover) => {
    const own = boxOf(cover);
    return own && !isFixed(own) && isOpaqueAt(cover, point) && contains(rectOf(cover), room);
  });
}

function isInSight(element: Element): boolean {
  // A page may hide the real field, and draw something else around it.
  const standIns = element.matches('input, select') ? [element, element.parentElement] : [element];
  const own = standIns
    .flatMap((each) => boxOf(each ?? undefined) ?? [])
    .filter((box) => areaOf(rectOf(box.element)) > 1);
  const isFaded = chain(own[0]?.parent ?? null, 'parent').some(isFadedPanel);
  return (
    own.length === 0 || (!isFaded && own.some((box) => isWithinReach(box, rectOf(box.element)) && !isBehindPage(box)))
  );
}

export function whereabouts(elements: Element[]): Whereabouts[] {
  forgetSurvey();
  const piecesOf = rowPieces();
  return elements.map((element) => {
    const split = element.localName === 'table' ? splitTable(element) : null;
    const pieces = piecesOf(element);
    return {
      isInSight: isInSight(element),
      rect: rectOf(element),
      whole: idOf(split?.frame ?? pieces[0] ?? element),
      levels: split?.levels ?? 0,
      morePieces: [
        ...pieces.filter((piece) => piece !== element),
        ...(elements.length === 1 ? cellsFromAbove(element) : []),
      ].map(idOf),
    };
  });
}
