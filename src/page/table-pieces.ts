// The elements that a user sees as one table, or as one row, although the markup has several.
import { right } from '../core/rect.js';
import { rectOf } from './tree.js';

const MOST_LEVELS = 3;

function framesOf(element: Element | null): Element[] {
  const frames: Element[] = [];
  for (let at = element?.parentElement; at && frames.length < MOST_LEVELS; at = at.parentElement) frames.push(at);
  return frames;
}

/** A table whose body scrolls is often one table for the head, and another or plain boxes for the rows. */
export function splitTable(table: Element): { frame: Element; levels: number } | null {
  const hasHead = (each: Element): boolean => rectOf(each.querySelector('thead') ?? document.head).height > 2;
  for (const [at, frame] of framesOf(table).entries()) {
    const [head, body, ...feet] = frame.querySelectorAll('table');
    const isBareHead = at < 2 && !body && hasHead(table) && !table.querySelector('tbody');
    if (isBareHead && frame.textContent?.trim() !== table.textContent?.trim()) return { frame, levels: at + 1 };
    if (!head || !body) continue;
    const isSplit = hasHead(head) && !head.querySelector('tbody td') && ![body, ...feet].some(hasHead);
    return isSplit && feet.length <= 1 ? { frame, levels: at + 1 } : null;
  }
  return null;
}

/** Frozen columns are often a table of their own, which touches the other. */
function tablesBeside(table: HTMLTableElement): HTMLTableElement[] {
  const own = rectOf(table);
  const touches = (other: HTMLTableElement): boolean => {
    const its = rectOf(other);
    const isLevel = Math.abs(its.y - own.y) <= 2 && other.rows.length === table.rows.length;
    return isLevel && its.x <= right(own) + 2 && own.x <= right(its) + 2;
  };
  return [...(framesOf(table).at(-1)?.querySelectorAll('table') ?? [])].filter(touches);
}

/** Gives all the pieces of a row, in the order of the markup. */
export function rowPieces(): (row: Element) => Element[] {
  const beside = new Map<HTMLTableElement, HTMLTableElement[]>();
  return (row) => {
    // A grid draws a row once for each group of pinned columns.
    const grid = row.matches('[role=row][aria-rowindex]') && row.closest('[role=grid], [role=treegrid]');
    if (grid) return [...grid.querySelectorAll(`[role=row][aria-rowindex="${CSS.escape(row.ariaRowIndex ?? '')}"]`)];
    const table = row.closest('table');
    if (!table || !(row instanceof HTMLTableRowElement)) return [row];
    const tables = beside.get(table) ?? tablesBeside(table);
    beside.set(table, tables);
    return tables.length > 1 ? tables.flatMap(({ rows }) => rows[row.rowIndex] ?? []) : [row];
  };
}

/** The cells of the rows above that reach down into a row. */
export function cellsFromAbove(row: Element): Element[] {
  if (!(row instanceof HTMLTableRowElement)) return [];
  return [...(row.parentElement?.querySelectorAll<HTMLTableCellElement>(':scope > tr > [rowspan]') ?? [])].filter(
    ({ parentElement, rowSpan }) => {
      const distance = row.rowIndex - (parentElement as HTMLTableRowElement).rowIndex;
      return distance > 0 && (distance < rowSpan || rowSpan === 0);
    },
  );
}
