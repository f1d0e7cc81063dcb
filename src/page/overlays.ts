// Takes away, for one picture, whatever stays in place over a surface while that scrolls.
import { areaOf, bottom, grown, intersection, overlaps, type Rect, union } from '../core/rect.js';
import type { OutlineItem } from '../core/screen.js';
import { addStyleSheet, ancestry, findAll, matches, onMutation, restyle, type Undo, undoAll } from './dom.js';
import { itemOf, type Painted, paintedIn } from './painted.js';
import { isPane, pageScrolls, surfaceBox } from './panes.js';
import type { Surface, Uncovered } from './protocol.js';
import { type Box, boxes, centreOf, chain, isAbove, isInside, rectOf, windowRect } from './tree.js';

const undo: Undo = [];
const hidden = new Set<Element>();
/** The sticky elements that the first window shows in their own places. */
const unstuck = new Set<Element>();
const seen = new Set<string>();
let changed = new WeakSet<Node>();

function keyOf({ role, text, style, box }: OutlineItem): string {
  return `${role}\0${text}\0${style}\0${text ? '' : Math.round(box.width)}`;
}

export function noteSeen(items: OutlineItem[]): void {
  for (const item of items) seen.add(keyOf(item));
}

export function forgetSeen(): void {
  seen.clear();
  unstuck.clear();
  changed = new WeakSet();
}

export function isUncovered(box: Box): boolean {
  return hidden.size > 0 && chain(box, 'parent').some(({ element }) => hidden.has(element));
}

export function cover(): void {
  undoAll(undo);
  hidden.clear();
}

function isFixed(box: Box): boolean {
  return box.position === 'fixed' && box.container === null;
}

/** Light text needs the dark backdrop that it scrolls over. */
function isBackdrop(box: Box, view: Rect): boolean {
  const rect = intersection(rectOf(box.element), view);
  if (Number(box.style.zIndex) < 0) return true;
  if (areaOf(rect) < areaOf(view) / 4) return false;
  const content = paintedIn(rect, (other) => !chain(other, 'container').some(isFixed));
  return content
    .filter(({ kind }) => kind !== 'box')
    .slice(0, 3)
    .some((each) => !isAbove(box.element, each.owner.element, centreOf(intersection(each.rect, rect))));
}

/** The boxes that lie over an element and do not scroll with its content. */
function strangersOver(root: Box, view: Rect): Box[] {
  const around = chain(root, 'parent');
  const isStranger = (box: Box): boolean => !around.includes(box) && !chain(box, 'container').includes(root);
  const above = new Map<Box, boolean>();
  for (const { owner, rect } of paintedIn(view, isStranger)) {
    const shared = intersection(rect, view);
    const own = chain(owner, 'parent').filter(isStranger);
    const layer = own.find(({ position }) => position !== 'static') ?? own.at(-1) ?? owner;
    if (above.has(layer) || Math.min(shared.width, shared.height) < 1) continue;
    above.set(layer, isAbove(owner.element, root.element, centreOf(shared)));
  }
  return [...above].flatMap(([layer, isOver]) => (isOver ? layer : []));
}

function paintedBy(owners: Box[], view: Rect): Painted[] {
  const set = new Set(owners);
  return set.size === 0 ? [] : paintedIn(view, (box) => chain(box, 'parent').some((outer) => set.has(outer)));
}

function around(painted: Painted[], view: Rect): Rect | null {
  return painted.length > 0 ? intersection(grown(painted.map(({ rect }) => rect).reduce(union), 24), view) : null;
}

/** What decides how it looks once content scrolls past it. No picture shows that, as it is taken away for them. */
function stayingText(box: Box, root: Box): string {
  const { element, position, style } = box;
  const level = (each: Box): number => Number(each.style.zIndex) || 0;
  const scrollsPast = (other: Box): boolean =>
    !other.unseen &&
    isInside(other, root) &&
    !chain(other, 'parent').some((outer) => /fixed|sticky/.test(outer.position));
  const isUnder = boxes().some((other) => level(other) > level(box) && scrollsPast(other));
  const traits = [`z-index ${style.zIndex}`, isUnder && 'below some content', `background ${style.backgroundColor}`];
  return `<${element.localName}> is ${position}: ${traits.filter(Boolean).join(', ')}`;
}

export function watchChanges(): void {
  onMutation((records) => {
    for (const { target, addedNodes } of records)
      for (const node of addedNodes.length > 0 ? addedNodes : [target]) changed.add(node);
  });
}

/** Where the window shows something new beside a pane, as with a button that the end of the terms enables. */
export function newsBeside(surface: Surface): Rect | null {
  const root = surfaceBox(surface);
  const hasChanged = ({ node }: Painted): boolean => [node, ...ancestry(node)].some((each) => changed.has(each));
  const painted = paintedIn(windowRect(), (box) => !box.masked && !isInside(box, root) && !isInside(root, box));
  return around(
    painted.filter((each) => hasChanged(each) && !seen.has(keyOf(itemOf(each)))),
    windowRect(),
  );
}

/** Puts sticky boxes in their own places. Gives those that this moves, and what they painted while they stuck. */
function release(sticky: Box[], view: Rect): { displaced: Box[]; stuck: Painted[] } {
  const stuckAt = sticky.map(({ element }) => rectOf(element));
  const painted = paintedBy(sticky, view);
  for (const { element } of sticky) restyle(element, { inset: 'auto' }, undo);
  const displaced = sticky.filter(({ element }, at) => {
    const { x, y } = rectOf(element);
    return Math.abs(x - (stuckAt[at]?.x ?? x)) + Math.abs(y - (stuckAt[at]?.y ?? y)) >= 1;
  });
  return { displaced, stuck: painted.filter(({ owner }) => displaced.some((box) => isInside(owner, box))) };
}

/** Releases what sticks to the window, and says where that was. `cover` undoes it. */
export function unstick(): Rect | null {
  const sticky = boxes().filter((box) => box.position === 'sticky' && !chain(box.container, 'container').some(isPane));
  const { displaced, stuck } = release(sticky, windowRect());
  if (stuck.length === 0) cover();
  else for (const { element } of displaced) unstuck.add(element);
  return around(stuck, windowRect());
}

/** `cover` undoes it. */
export function uncover(surface: Surface, region: Rect): Uncovered {
  cover();
  const root = surfaceBox(surface);
  const view = intersection(region, windowRect());
  const sticky = boxes().filter((box) => box.position === 'sticky' && !isInside(root, box));
  const { displaced, stuck } = release(sticky, view);
  const over =
    surface.kind === 'page'
      ? boxes().filter((box) => isFixed(box) && box.parent?.parent && !isBackdrop(box, view))
      : strangersOver(root, view);
  const taken = [...paintedBy(over, view), ...stuck];
  for (const { element } of over) {
    hidden.add(element);
    restyle(element, { 'clip-path': 'inset(50%)' }, undo);
  }
  const isModal = findAll('dialog[open]').some((dialog) => matches(dialog, ':modal'));
  if (isModal && surface.kind === 'page') addStyleSheet('::backdrop { display: none !important }', undo);

  // A canvas may be drawn anew for each position, as a spreadsheet's is.
  const isNews = (each: Painted): boolean =>
    !each.owner.masked &&
    (!seen.has(keyOf(itemOf(each))) || (each.node.nodeName === 'CANVAS' && areaOf(each.rect) > areaOf(view) / 4));
  const liesUnder = ({ kind, rect }: Painted, lid: Painted): boolean =>
    overlaps(rect, lid.rect) &&
    (kind !== 'box' || [rect.y, bottom(rect)].some((edge) => edge > lid.rect.y + 1 && edge < bottom(lid.rect) - 1));
  const isContent = (box: Box): boolean =>
    isInside(box, root) && !isUncovered(box) && !displaced.some((outer) => isInside(box, outer));
  const canScroll = taken.length > 0 && surface.kind !== 'pane' && !isModal && pageScrolls();
  const content = canScroll ? paintedIn(view, isContent) : [];
  const isUnstuck = ({ owner }: Painted): boolean => chain(owner, 'parent').some(({ element }) => unstuck.has(element));
  const lids = taken.filter((lid) => !isUnstuck(lid) && content.some((each) => liesUnder(each, lid)));
  const staying = [...displaced, ...(surface.kind === 'page' ? over : [])]
    .filter((box) => !box.masked && taken.some(({ owner }) => !owner.masked && isInside(owner, box)))
    .map((box) => stayingText(box, root));
  return { news: around(taken.filter(isNews), view), hidden: around(lids, view), staying };
}
