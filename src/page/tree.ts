// The document's rendered elements, each with what clips and scrolls it. The list is made again when the page changes.
import { between, bottom, intersection, type Placement, type Point, type Rect, right } from '../core/rect.js';
import { childrenOf, matches, restyle, type Undo, undoAll } from './dom.js';
import { maskRuleOf } from './masks.js';

export interface Box {
  element: Element;
  style: CSSStyleDeclaration;
  parent: Box | null;
  children: Box[];
  /** The next box that may clip or scroll this one. Positioning lets it escape others; null for a fixed one. */
  container: Box | null;
  position: string;
  /** Whether it clips sideways and downwards. */
  clips: [boolean, boolean];
  /** It is laid out, but it or a box around it is transparent or invisible. */
  unseen: boolean;
  transparent: boolean;
  masked: boolean;
  texts: Text[];
}

const NOT_DRAWN = new Set([
  'head',
  'script',
  'style',
  'template',
  'noscript',
  'defs',
  'option',
  'optgroup',
  'cabinet-verify-bar',
]);
const SHOW_NO_CHILDREN = new Set(['textarea', 'select', 'canvas', 'video', 'audio', 'iframe', 'object']);
export const EVERYWHERE: Rect = between(-1e9, -1e9, 1e9, 1e9);

let surveyed: Map<Element, Box> | null = null;

function holdsFixed({ style }: Box): boolean {
  const effects = [style.transform, style.translate, style.scale, style.rotate, style.filter, style.backdropFilter];
  return (
    effects.some((effect) => effect && effect !== 'none') ||
    /layout|paint|strict|content/.test(style.contain) ||
    style.willChange.includes('transform')
  );
}

function containerOf(element: Element, position: string, parent: Box | null): Box | null {
  if (position !== 'absolute' && position !== 'fixed') return parent;
  const isOnTop = matches(element, ':modal') || matches(element, ':popover-open');
  let box = parent;
  for (; box?.parent; box = box.parent)
    if (!isOnTop && ((position === 'absolute' && box.position !== 'static') || holdsFixed(box))) return box;
  return position === 'fixed' ? null : box;
}

/** The element whose `overflow` is the window's. */
export function windowOverflow(): Element {
  const root = document.documentElement;
  return document.body && getComputedStyle(root).overflow === 'visible' ? document.body : root;
}

function survey(): Map<Element, Box> {
  const all = new Map<Element, Box>();
  const forWindow = [document.documentElement, windowOverflow()];
  const visit = (element: Element, parent: Box | null): void => {
    if (NOT_DRAWN.has(element.localName)) return;
    const style = getComputedStyle(element);
    const { display, position } = style;
    if (display === 'none' || (display !== 'contents' && element.checkVisibility?.() === false)) return;
    const canClip = element.localName === 'svg' || (display !== 'inline' && display !== 'contents');
    const clipsAt = (overflow: string): boolean => canClip && overflow !== 'visible' && !forWindow.includes(element);
    const transparent = Boolean(parent?.transparent) || style.opacity === '0';
    const box: Box = {
      element,
      style,
      parent,
      children: [],
      container: containerOf(element, position, parent),
      position,
      clips: [clipsAt(style.overflowX), clipsAt(style.overflowY)],
      unseen: transparent || style.visibility !== 'visible',
      transparent,
      masked: Boolean(parent?.masked || maskRuleOf(element)),
      texts: [],
    };
    all.set(element, box);
    parent?.children.push(box);
    if (SHOW_NO_CHILDREN.has(element.localName)) return;
    for (const child of childrenOf(element)) {
      if (child instanceof Element) visit(child, box);
      else if (child instanceof Text && child.data.trim()) box.texts.push(child);
    }
  };
  if (document.documentElement) visit(document.documentElement, null);
  return all;
}

export function forgetSurvey(): void {
  surveyed = null;
}

/** Each box comes after its parent. */
export function boxes(): Box[] {
  surveyed ??= survey();
  return [...surveyed.values()];
}

export function boxOf(node: Node | undefined): Box | undefined {
  surveyed ??= survey();
  return surveyed.get(node as Element);
}

/** Works something out once for each box, and so anew when the page has changed. */
export function perBox<T>(compute: (box: Box) => T): (box: Box) => T {
  const known = new WeakMap<Box, T>();
  return (box) => {
    if (!known.has(box)) known.set(box, compute(box));
    return known.get(box) as T;
  };
}

/** The box and those that `link` leads to, innermost first. */
export function chain(box: Box | null, link: 'parent' | 'container'): Box[] {
  const all: Box[] = [];
  for (let at = box; at; at = at[link]) all.push(at);
  return all;
}

export function isInside(box: Box, outer: Box): boolean {
  for (let at: Box | null = box; at; at = at.parent) if (at === outer) return true;
  return false;
}

export function windowRect(): Rect {
  return { x: 0, y: 0, width: innerWidth, height: innerHeight };
}

export function rectOf(target: Element | Range): Rect {
  const { x, y, width, height } = target.getBoundingClientRect();
  return { x, y, width, height };
}

/** How much a transform has enlarged it. */
export function scaleOf(element: Element): number {
  const [drawn, laidOut] = [rectOf(element).width, (element as HTMLElement).offsetWidth];
  return laidOut && Math.abs(drawn - laidOut) > 1 ? drawn / laidOut : 1;
}

/** Inside its border. */
export function innerRect(element: Element): Rect {
  const [rect, scale] = [rectOf(element), scaleOf(element)];
  if (!(element instanceof HTMLElement)) return rect;
  const [x, y] = [rect.x + element.clientLeft * scale, rect.y + element.clientTop * scale];
  return { x, y, width: element.clientWidth * scale, height: element.clientHeight * scale };
}

/** Where the window of the frame in this box lies. */
export function contentPlace({ element, style }: Box): Placement {
  const [{ x, y }, scale] = [innerRect(element), scaleOf(element)];
  const padding = (side: string): number => (Number.parseFloat(side) || 0) * scale;
  return { origin: { x: x + padding(style.paddingLeft), y: y + padding(style.paddingTop) }, scale };
}

/** What the box leaves visible of its content. */
export function clipBy({ element, clips: [sideways, downwards] }: Box): Rect {
  if (!sideways && !downwards) return EVERYWHERE;
  const inner = innerRect(element);
  const [across, down] = [sideways ? inner : EVERYWHERE, downwards ? inner : EVERYWHERE];
  return between(across.x, down.y, right(across), bottom(down));
}

/** Gives what all the containers of a box leave visible. Those in `except` are passed over. */
export function clipper(except: Box[] = []): (box: Box) => Rect {
  const known = new Map<Box, Rect>();
  const inside = (box: Box | null): Rect => {
    if (!box || except.includes(box)) return EVERYWHERE;
    const clip = known.get(box) ?? intersection(inside(box.container), clipBy(box));
    known.set(box, clip);
    return clip;
  };
  return (box) => inside(box.container);
}

/** Whether `upper` is painted over `lower` at a point of the window. True if the browser cannot tell. */
export function isAbove(upper: Element, lower: Element, { x, y }: Point): boolean {
  const undo: Undo = [];
  for (const element of [upper, lower]) restyle(element, { 'pointer-events': 'auto' }, undo);
  const root = [upper, lower].map((element) => element.getRootNode()).find((node) => node instanceof ShadowRoot);
  const stack = (root ?? document).elementsFromPoint(x, y);
  undoAll(undo);
  const depth = (element: Element | undefined): number => {
    if (!element) return -1;
    return stack.includes(element) ? stack.indexOf(element) : depth((element.getRootNode() as ShadowRoot).host);
  };
  const [high, low] = [depth(upper), depth(lower)];
  // Whatever is behind a modal dialog takes no part in hit tests.
  return low === -1 || (high !== -1 && high <= low);
}

export function centreOf({ x, y, width, height }: Rect): Point {
  return { x: x + width / 2, y: y + height / 2 };
}
