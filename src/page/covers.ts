// What lies over a place on the page.
import { areaOf, hasPoint, intersection, type Point, type Rect, unplaced } from '../core/rect.js';
import { withHexColours } from './colours.js';
import { findAll, restyle, type Undo, undoAll } from './dom.js';
import { type Box, boxes, boxOf, centreOf, chain, contentPlace, isInside, rectOf, windowRect } from './tree.js';

const BLURRED_PX = 3;
const OPAQUE = 0.9;

export const blurs = (filter: string): boolean => Number(/blur\(([\d.]+)/.exec(filter)?.[1]) >= BLURRED_PX;
const alphaOf = (hex: string): number => Number.parseInt(hex.slice(7) || 'ff', 16) / 255;
const opacityOf = (box: Box): number =>
  chain(box, 'parent').reduce((share, { style }) => share * Number(style.opacity), 1);

function isAt(element: Element, point: Point): boolean {
  return hasPoint(rectOf(element), point);
}

export function isOpaqueAt(element: Element, point: Point): boolean {
  const box = boxOf(element);
  // A backdrop or another pseudo-element is hit as its element.
  if (!box || !isAt(element, point)) return false;
  return alphaOf(withHexColours(box.style.backgroundColor)) * opacityOf(box) >= OPAQUE;
}

/** A watermark or confetti is a picture too, but lets clicks through. */
function hasPicture({ element, style }: Box): boolean {
  const { backgroundImage, backgroundRepeat, backgroundSize, pointerEvents } = style;
  const hasFile = backgroundImage.includes('url(');
  if (element.matches('img, video') || (hasFile && backgroundSize === 'cover')) return true;
  return pointerEvents !== 'none' && (element.matches('canvas, iframe') || (hasFile && backgroundRepeat === 'repeat'));
}

function veils({ backdropFilter, backgroundImage }: CSSStyleDeclaration): boolean {
  const stops = /gradient\(/.test(backgroundImage) ? withHexColours(backgroundImage).match(/#[\da-f]{6,8}/g) : null;
  return blurs(backdropFilter) || Boolean(stops?.every((stop) => alphaOf(stop) >= OPAQUE));
}

/** Whether what lies under the element cannot be read there: for its colour, a picture, a gradient or a blur. */
export function hidesAt(element: Element, point: Point): boolean {
  const box = boxOf(element);
  if (!box) return false;
  if (element.matches(':modal')) {
    const backdrop = getComputedStyle(element, '::backdrop');
    if (veils(backdrop) || alphaOf(withHexColours(backdrop.backgroundColor)) * Number(backdrop.opacity) >= OPAQUE)
      return true;
  }
  if (isOpaqueAt(element, point)) return true;
  return isAt(element, point) && (veils(box.style) || hasPicture(box)) && opacityOf(box) >= OPAQUE;
}

const stackIn = (root: Node, { x, y }: Point): Element[] => (root as Document).elementsFromPoint(x, y);

/** The elements over a box at that point, and those from its own downwards. Null if it is not drawn there. */
export function layersAt(box: Box, point: Point): { above: Element[]; beneath: Element[] } | null {
  const around = chain(box, 'parent');
  const elements = around.map(({ element }) => element);
  const owners = elements.slice(0, around.findIndex(({ style }) => style.display !== 'contents') + 1);
  const depthIn = (stack: Element[]): number => stack.findIndex((element) => owners.includes(element));
  // A hit test names only the host of what a shadow root draws.
  const stackWithin = ({ shadowRoot }: Element): Element[] =>
    shadowRoot
      ? stackIn(shadowRoot, point).filter((each) => owners.includes(each) || each.getRootNode() === shadowRoot)
      : [];
  const aboveIn = (stack: Element[]): Element[] => {
    const depth = depthIn(stack);
    const over = depth === -1 ? stack : stack.slice(0, depth);
    const own = depth === -1 ? over.filter((element) => !elements.includes(element)) : over;
    return [...own, ...over.flatMap((element) => aboveIn(stackWithin(element)))];
  };
  const undo: Undo = [];
  // What lets clicks through is seen all the same.
  for (const { element, style } of boxes())
    if (style.pointerEvents === 'none' && (owners.includes(element) || isAt(element, point)))
      restyle(element, { 'pointer-events': 'auto' }, undo);
  const stack = stackIn(box.element.getRootNode(), point);
  const [depth, above] = [depthIn(stack), aboveIn(stack)];
  undoAll(undo);
  if (depth >= 0) return { above, beneath: stack.slice(depth) };
  const modals = findAll('dialog').filter((dialog) => dialog.matches(':modal'));
  // What is inert takes no part in hit tests.
  const isInert =
    elements.some((element) => element.hasAttribute('inert')) || modals.some((modal) => !elements.includes(modal));
  return isInert ? { above, beneath: [] } : null;
}

/** The wheel does not reach a pane through a dialog's backdrop, however clear that is. */
export function takesTheWheel(pane: Box, point: Point): boolean {
  const hit = boxOf(stackIn(pane.element.getRootNode(), point)[0] ?? document.documentElement);
  return Boolean(hit && (isInside(hit, pane) || (hit.element.shadowRoot && isInside(pane, hit))));
}

/** The covered parts of a frame, as the document in it measures them. `outer` are those of this document. */
export function coversOf(frame: Box, outer: Rect[]): Rect[] {
  const view = intersection(rectOf(frame.element), windowRect());
  const own = boxes().flatMap(({ element }) => {
    const part = intersection(rectOf(element), view);
    const isOver =
      areaOf(part) > 1 && hidesAt(element, centreOf(part)) && layersAt(frame, centreOf(part))?.above.includes(element);
    return isOver ? part : [];
  });
  return [...outer, ...own].map((rect) => unplaced(rect, contentPlace(frame)));
}
