// Where to drop what is dragged, and what to scroll.
import { areaOf, grown, intersection, overlaps, type Point, union } from '../core/rect.js';
import { ancestry } from './dom.js';
import { boxesIn, segmentsIn } from './text.js';
import { type Box, chain, isInside, rectOf, windowOverflow, windowRect } from './tree.js';

function isLike({ element: a }: Box, { element: b }: Box): boolean {
  return a.localName === b.localName && a.classList[0] === b.classList[0];
}

/** A column is named by its title, but takes a card only in its list: the largest box that is like one which held the card. */
export function dropZone(roots: Box[], dragged: Box | undefined): Box[] {
  const title = segmentsIn(roots)[0]?.box;
  const holders = chain(dragged?.parent ?? null, 'parent');
  const sizeOf = ({ element }: Box): number => areaOf(rectOf(element));
  const [zone] = boxesIn(roots)
    .filter((box) => !(title && isInside(title, box)) && sizeOf(box) > 0 && holders.some((own) => isLike(own, box)))
    .sort((a, b) => sizeOf(b) - sizeOf(a));
  return zone && title && !isInside(zone, title) ? [zone] : roots;
}

/** Whether it has left one of the elements that held it, and is neither in the target nor next to it. */
export function hasGoneAstray(dragged: Element, holders: Element[], target: Element[]): boolean {
  const [own, around] = [rectOf(dragged), ancestry(dragged)];
  const reach = grown(own, 2 * own.height);
  const isAt = (each: Element): boolean =>
    around.includes(each) || overlaps(rectOf(each), { ...own, y: reach.y, height: reach.height });
  return holders.some((holder) => !around.includes(holder)) && !target.some(isAt);
}

/** The middle of what the window shows of it, from the corner of its first box. */
export function spotIn(zone: Element[]): Point {
  const rects = zone.map(rectOf);
  const whole = rects.reduce(union);
  const { x, y, width, height } = intersection(whole, windowRect()) ?? whole;
  return { x: x + width / 2 - (rects[0]?.x ?? 0), y: y + height / 2 - (rects[0]?.y ?? 0) };
}

/** The texts in their order, and the place of each drawing and positioned box. A canvas may have changed in any way. */
export function arrangementOf(roots: Box[]): string {
  const places = boxesIn(roots).flatMap(({ element, style }) =>
    element.localName === 'canvas'
      ? `${Math.random()}`
      : element instanceof HTMLImageElement
        ? element.src
        : [style.left, style.top, style.translate, style.transform].filter((each) => !/^(auto|none|0px)$/.test(each)),
  );
  const texts = segmentsIn(roots).map(({ text, box }) => `${text} ${chain(box, 'parent').map(placeAmongOthers)}`);
  return [...texts, ...places].join();
}

function placeAmongOthers(box: Box): number {
  return box.parent?.children.indexOf(box) ?? 0;
}

function roomOf({ scrollHeight, clientHeight, scrollWidth, clientWidth }: Element): Point {
  return { x: scrollWidth - clientWidth, y: scrollHeight - clientHeight };
}

function scrolls({ element, style }: Box): boolean {
  const { x, y } = roomOf(element);
  const isOpen = (overflow: string): boolean => /auto|scroll/.test(overflow) && element !== windowOverflow();
  return (y > 1 && isOpen(style.overflowY)) || (x > 1 && isOpen(style.overflowX));
}

/** The page's own where it scrolls, or else the largest pane in the part, or else the pane around it. */
function scrollerOf(roots: Box[]): Element {
  const page = document.scrollingElement ?? document.documentElement;
  if (!roots[0]?.parent && roomOf(page).y > 1) return page;
  const rank = ({ element }: Box): number => areaOf(rectOf(element)) * (roomOf(element).y > 1 ? 1 : 1e-3);
  const [largest] = boxesIn(roots)
    .filter((box) => !box.unseen && scrolls(box))
    .sort((a, b) => rank(b) - rank(a));
  return (largest ?? chain(roots[0] ?? null, 'container').find(scrolls))?.element ?? page;
}

/** Downwards, or sideways where that is the only way. Gives how far it has gone, to tell whether more has come since. */
export function scrollToEnd(roots: Box[]): number {
  const scroller = scrollerOf(roots);
  const { x, y } = roomOf(scroller);
  const last = roots.at(-1);
  const isInside = roots.some(({ element }) => element.contains(scroller));
  if (!isInside) last?.element.scrollIntoView({ block: 'end', behavior: 'instant' });
  else {
    if (scroller !== document.scrollingElement) scroller.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    const way = getComputedStyle(scroller).direction === 'rtl' ? -1 : 1;
    scroller.scrollTo({ ...(y > 1 ? { top: y + 1 } : { left: way * (x + 1) }), behavior: 'instant' });
  }
  return x + y;
}
