// Recognises long lists: those that load more at their end, and those that draw only the rows in view.
import { areaOf, bottom, overlaps, type Rect } from '../core/rect.js';
import { paintedIn } from './painted.js';
import { type Box, boxes, chain, rectOf } from './tree.js';

const FEWEST_ROWS = 6;

/** The runs of alike siblings that scroll with `root`. */
function listsIn(root: Box): Box[][] {
  const byParent = new Map<Box | null, Map<string, Box[]>>();
  for (const box of boxes()) {
    const { localName, classList, parentElement } = box.element;
    if ((parentElement?.childElementCount ?? 0) < FEWEST_ROWS) continue;
    const groups = byParent.get(box.parent) ?? new Map<string, Box[]>();
    const rows = groups.get(`${localName}.${classList[0]}`) ?? [];
    rows.push(box);
    byParent.set(box.parent, groups.set(`${localName}.${classList[0]}`, rows));
  }
  const scrollsWithRoot = ([first]: Box[]): boolean => chain(first ?? null, 'container').includes(root);
  return [...byParent.values()]
    .flatMap((groups) => [...groups.values()])
    .filter((rows) => rows.length >= FEWEST_ROWS && scrollsWithRoot(rows));
}

/** The list that fills the end of a surface, whose whole content is at `content`. */
export function feedIn(root: Box, content: Rect, view: Rect): Box[] | undefined {
  return listsIn(root).findLast((rows) => {
    const [first, last] = [rows[0], rows.at(-1)].map((row) => row && rectOf(row.element));
    if (!first || !last) return false;
    return bottom(last) - first.y >= view.height * 0.6 && Math.abs(bottom(content) - bottom(last)) <= view.height;
  });
}

/** Whether the view has room for rows, or holds something, that is yet to be drawn. */
export function isUndrawn(root: Box, view: Rect, isWanted: (box: Box) => boolean): boolean {
  const scrolls = (box: Box): boolean => chain(box, 'container').includes(root) && isWanted(box);
  const isWaiting = (box: Box): boolean =>
    (box.element.localName === 'img'
      ? box.element.hasAttribute('data-src') || !(box.element as HTMLImageElement).currentSrc
      : box.unseen && box.texts.length > 0 && chain(box, 'parent').every(({ position }) => position !== 'absolute')) &&
    overlaps(rectOf(box.element), view) &&
    scrolls(box);
  if (boxes().some(isWaiting)) return true;
  const drawn = paintedIn(view, scrolls).filter(({ kind, rect }) => kind !== 'box' && areaOf(rect) > 0);
  let [reached, blank] = [view.y, 0];
  for (const { rect } of drawn.sort((a, b) => a.rect.y - b.rect.y)) {
    blank = Math.max(blank, rect.y - reached);
    reached = Math.max(reached, bottom(rect));
  }
  // Rows that a script places by hand are drawn on demand, so there the room for one more is enough.
  const roomNeeded = ([first]: Box[]): number =>
    first && (first.position === 'absolute' || first.parent?.style.transform !== 'none')
      ? Math.min(rectOf(first.element).height, view.height / 4)
      : view.height / 4;
  return listsIn(root).some(
    (rows) => rows.every(isWanted) && Math.max(blank, bottom(view) - reached) > roomNeeded(rows),
  );
}
