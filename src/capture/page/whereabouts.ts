// Where the elements that a search has found are for a user, which the markup alone does not say.
import { areaOf, type Rect } from '../../core/rect.js';
import { idOf } from './dom.js';
import { isWithinReach } from './legible.js';
import { type Box, boxOf, chain, forgetSurvey, rectOf } from './survey.js';

export interface Whereabouts {
  /** Not so in a closed drawer, a folded panel or the next page of a wizard. */
  isInSight: boolean;
  rect: Rect;
  /** The same for the elements that are drawn as one table, or as one row. */
  whole: string;
  /** How far above a piece of a table the whole of it is. */
  levels: number;
}

/** What is smaller may be a row's buttons, which show once the pointer is there. */
const PANEL_PX = 80;

function isFadedPanel({ element, style }: Box): boolean {
  const { y, height } = rectOf(element);
  // Some pages fade their content in on scrolling.
  return style.opacity === '0' && y < innerHeight && (style.pointerEvents === 'none' || height > PANEL_PX);
}

function isInSight(element: Element): boolean {
  // A page may hide the real field, and draw something else around it.
  const standIns = element.matches('input, select') ? [element, element.parentElement] : [element];
  const own = standIns
    .flatMap((each) => boxOf(each ?? undefined) ?? [])
    .filter((box) => areaOf(rectOf(box.element)) > 1);
  const isFaded = chain(own[0]?.parent ?? null, 'parent').some(isFadedPanel);
  return own.length === 0 || (!isFaded && own.some((box) => isWithinReach(box, rectOf(box.element))));
}

/** A table whose body scrolls is often one table for the head and another for the rows. */
function splitTable(table: Element): { frame: Element; levels: number } | null {
  const hasHead = (each: Element): boolean => rectOf(each.querySelector('thead') ?? document.head).height > 2;
  for (
    let [frame, levels] = [table.parentElement, 1];
    frame && levels <= 3;
    [frame, levels] = [frame.parentElement, levels + 1]
  ) {
    const [head, body, ...feet] = frame.querySelectorAll('table');
    if (!head || !body) continue;
    const isSplit = hasHead(head) && !head.querySelector('tbody td') && ![body, ...feet].some(hasHead);
    return isSplit && feet.length <= 1 ? { frame, levels } : null;
  }
  return null;
}

export function whereabouts(elements: Element[]): Whereabouts[] {
  forgetSurvey();
  return elements.map((element) => {
    const split = element.localName === 'table' ? splitTable(element) : null;
    // A grid draws a row once for each group of pinned columns.
    const grid = element.matches('[role=row][aria-rowindex]') && element.closest('[role=grid], [role=treegrid]');
    const whole = grid ? `${idOf(grid)} ${element.ariaRowIndex}` : `${idOf(split?.frame ?? element)}`;
    return { isInSight: isInSight(element), rect: rectOf(element), whole, levels: split?.levels ?? 0 };
  });
}
