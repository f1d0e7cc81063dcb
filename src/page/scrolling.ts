// Brings any point of a surface into the window, and afterwards puts every scroll position back.

import {
  between,
  bottom,
  contains,
  enclosing,
  intersection,
  moved,
  type Point,
  type Rect,
  right,
  union,
} from '../core/rect.js';
import { BLANKS } from '../core/screen.js';
import { restyle, type Undo, undoAll, unnoticed } from './dom.js';
import { ENDLESS, noteFeed, tell } from './event-filter.js';
import { feedIn } from './long-lists.js';
import { paintedIn } from './painted.js';
import { pageElement, pageScrollsAlong, scrollHeightOf, scrollsAlong, surfaceBox } from './panes.js';
import type { Shown, Surface } from './protocol.js';
import { keepHover } from './stabilisers/hover.js';
import {
  type Box,
  boxes,
  chain,
  clipBy,
  EVERYWHERE,
  innerRect,
  isInside,
  rectOf,
  scaleOf,
  windowRect,
} from './tree.js';

/** The page or a pane. */
interface Scroller {
  element: Element;
  /** Scroll positions are negative where content starts at the right or at the bottom. */
  least: Point;
  first: Point;
  /** The rows that ended it at first. */
  feed: { count: number; firstText: string | null; height: number };
  /** For a board, the part that has anything on it. */
  used?: Rect;
}

const LOCKED = 'what lies outside the window where a user cannot scroll the page';

const scrollers = new Map<Element, Scroller>();
const positions = new Map<Element, Point>();
const undo: Undo = [];
/** The height at which each endless list was cut. It holds for all the sweeps of one check. */
let cutAt = new WeakMap<Element, number>();

const positionOf = (element: Element): Point => ({ x: element.scrollLeft, y: element.scrollTop });
const elementOf = (box: Box): Element => (box.parent ? box.element : pageElement());
const zoomOf = (box: Box): number => (box.parent ? scaleOf(box.element) : 1);

/** A one-line field draws no text in its padding, as a pane does. */
function paddingOf(box: Box): [left: number, right: number] {
  const length = (side: string): number =>
    box.element.localName === 'input' ? Number.parseFloat(side) * zoomOf(box) : 0;
  return [length(box.style.paddingLeft), length(box.style.paddingRight)];
}

function portOf(box: Box): Rect {
  const [rect, [left, right]] = [box.parent ? innerRect(box.element) : windowRect(), paddingOf(box)];
  return { ...rect, x: rect.x + left, width: rect.width - left - right };
}

function jump(element: Element, { x, y }: Point): void {
  element.scrollTo({ left: x, top: y, behavior: 'instant' });
}

export function forgetEndlessLists(): void {
  cutAt = new WeakMap();
}

export function notePositions(): void {
  for (const box of boxes()) {
    if (!box.parent || box.clips.includes(true)) positions.set(elementOf(box), positionOf(elementOf(box)));
  }
}

/** Whether anything had moved. */
export function putBack(): boolean {
  for (const [element, position] of positions) {
    const { x, y } = positionOf(element);
    if (x !== position.x || y !== position.y) jump(element, position);
  }
  const hadMoved = scrollers.size > 0;
  scrollers.clear();
  positions.clear();
  return hadMoved;
}

export function endScrolling(): void {
  undoAll(undo);
}

/** Where all of its content lies now. */
function contentOf(box: Box, least: Point): Rect {
  const [element, port, zoom] = [elementOf(box), portOf(box), zoomOf(box)];
  const [sideways, downwards] = box.parent ? scrollsAlong(box) : [true, true];
  const { x, y } = positionOf(element);
  return {
    x: port.x - (sideways ? (x - least.x) * zoom : 0),
    y: port.y - (downwards ? (y - least.y) * zoom : 0),
    width: Math.max(port.width, sideways ? element.scrollWidth * zoom - paddingOf(box).reduce((a, b) => a + b) : 0),
    height: Math.max(port.height, downwards ? scrollHeightOf(element) * zoom : 0),
  };
}

function scrollerOf(box: Box): Scroller {
  const element = elementOf(box);
  const known = scrollers.get(element);
  if (known) return known;
  const first = positionOf(element);
  if (!positions.has(element)) positions.set(element, first);
  if (box.style.scrollSnapType !== 'none') restyle(box.element, { 'scroll-snap-type': 'none' }, undo);
  jump(element, { x: -1e9, y: -1e9 });
  const least = positionOf(element);
  jump(element, first);
  const rows = noteFeed(element, box, contentOf(box, least), portOf(box), undo);
  const feed = { count: rows.length, firstText: rows[0]?.textContent ?? null, height: scrollHeightOf(element) };
  scrollers.set(element, { element, least, first, feed });
  return { element, least, first, feed };
}

/** True if the page may draw something in answer. */
function scrollBy(box: Box, byX: number, byY: number): boolean {
  const { element, least, first, feed } = scrollerOf(box);
  const [before, zoom] = [positionOf(element), zoomOf(box)];
  const [sideways, downwards] = box.parent ? scrollsAlong(box) : [true, true];
  keepHover();
  jump(element, {
    x: before.x + (sideways ? Math.floor(byX / zoom + 0.5) : 0),
    y: before.y + (downwards ? Math.floor(byY / zoom + 0.5) : 0),
  });
  const { x, y } = positionOf(element);
  const port = portOf(box);
  // A chat that was at its end loads earlier messages at its start.
  const loadsEarlier =
    feed.count > 0 && y - least.y < port.height / 2 && first.y - least.y >= feed.height - port.height * 1.1;
  return (x !== before.x || y !== before.y) && tell(element, box, port, loadsEarlier && first.y > least.y);
}

/** Scrolls the box's containers until as much as fits of `wanted`, from its top left corner on, is in the window. */
export function reveal(box: Box, wanted: Rect): boolean {
  let [rect, told] = [wanted, false];
  for (const outer of chain(box.container, 'container')) {
    const port = portOf(outer);
    if ((!outer.parent || scrollsAlong(outer).includes(true)) && !contains(enclosing(port), rect)) {
      const before = rectOf(box.element);
      const byX = rect.x < port.x - 1 || right(rect) > right(port) + 1 ? rect.x - port.x : 0;
      const byY = rect.y < port.y - 1 || bottom(rect) > bottom(port) + 1 ? rect.y - port.y : 0;
      told = scrollBy(outer, byX, byY) || told;
      const after = rectOf(box.element);
      rect = moved(rect, after.x - before.x, after.y - before.y);
    }
    rect = intersection(rect, clipBy(outer));
  }
  return told;
}

/** What the box's containers and the window leave of a rectangle in it. */
export function visiblePart(box: Box, rect: Rect): Rect {
  return [windowRect(), ...chain(box.container, 'container').map(clipBy)].reduce(intersection, rect);
}

/** A drawing board is far larger than its window both ways, and mostly empty. One window around its content is enough. */
function usedPart(box: Box, scroller: Scroller, content: Rect): Rect {
  const port = portOf(box);
  const whole = { ...content, x: 0, y: 0 };
  if (!box.parent || content.width < port.width * 3 || content.height < port.height * 3) return whole;
  const spans = ({ width, height }: Rect): boolean => width > content.width * 0.95 || height > content.height * 0.95;
  const drawn = paintedIn(EVERYWHERE, (other) => other !== box && isInside(other, box), chain(box, 'container'))
    .filter(({ kind, rect }) => kind !== 'box' || !spans(rect))
    .map(({ rect }) => moved(rect, -content.x, -content.y))
    .map((rect) => between(rect.x - 20, rect.y - 20, right(rect) + port.width, bottom(rect) + port.height));
  scroller.used = drawn.reduce(union, scroller.used ?? drawn[0] ?? { ...port, x: 0, y: 0 });
  return intersection(whole, scroller.used);
}

/** A list that has loaded more, although it was not told of its end, is followed no further. */
function heightToShow(box: Box, { element, feed }: Scroller, content: Rect): number {
  if (feed.count > 0 && scrollHeightOf(element) > feed.height && !cutAt.has(element)) {
    const rows = feedIn(box, content, portOf(box)) ?? [];
    if (rows.length > feed.count && rows[0]?.element.textContent === feed.firstText) cutAt.set(element, feed.height);
  }
  return Math.min(content.height, (cutAt.get(element) ?? Number.POSITIVE_INFINITY) * zoomOf(box));
}

/** How the surface lies now. */
export function measure(surface: Surface, passedOver: Set<string>): Shown {
  const box = surfaceBox(surface);
  if (surface.kind === 'element') {
    const rect = enclosing(rectOf(box.element));
    return { view: visiblePart(box, rect), port: rect, origin: rect, area: { ...rect, x: 0, y: 0 } };
  }
  const port = portOf(box);
  const plain = contentOf(box, positionOf(elementOf(box)));
  if (plain.width <= port.width && plain.height <= port.height)
    return { view: visiblePart(box, port), port, origin: port, area: { ...port, x: 0, y: 0 } };
  const scroller = scrollerOf(box);
  const content = contentOf(box, scroller.least);
  const whole = usedPart(box, scroller, { ...content, height: heightToShow(box, scroller, content) });
  const [sideways, downwards] = box.parent ? [true, true] : pageScrollsAlong();
  const { x, y } = scroller.first;
  const area = {
    ...whole,
    ...(!sideways && { x: Math.round(x - scroller.least.x), width: port.width }),
    ...(!downwards && { y: Math.round(y - scroller.least.y), height: port.height }),
  };
  if (area.width < whole.width - 2 || area.height < whole.height - 2) passedOver.add(LOCKED);
  if (cutAt.has(scroller.element)) passedOver.add(ENDLESS);
  if (scroller.used && !contains(whole, { ...content, x: 0, y: 0 })) passedOver.add(BLANKS.board);
  return { view: visiblePart(box, port), port, origin: content, area };
}

/** Scrolls so that the window shows as much as it can of the surface from `point` on. Gives what is wanted in view. */
export function scrollTo(surface: Surface, point: Point): { wanted: Rect; told: boolean } {
  const box = surfaceBox(surface);
  const origin = (): Point =>
    surface.kind === 'element' ? enclosing(rectOf(box.element)) : contentOf(box, scrollerOf(box).least);
  const port = (): Rect => (surface.kind === 'element' ? enclosing(rectOf(box.element)) : portOf(box));
  const wanted = (): Rect => intersection(port(), between(origin().x + point.x, origin().y + point.y, 1e9, 1e9));
  const own =
    surface.kind !== 'element' && scrollBy(box, origin().x + point.x - port().x, origin().y + point.y - port().y);
  const told = reveal(box, wanted()) || own;
  return { wanted: visiblePart(box, wanted()), told };
}

/** Scrolls a pane back to where it was, so that it shows in later windows as a user had it. */
export function leave(surface: Surface): boolean {
  const box = surfaceBox(surface);
  const { element, first } = scrollerOf(box);
  const [{ x, y }, zoom] = [positionOf(element), zoomOf(box)];
  return scrollBy(box, (first.x - x) * zoom, (first.y - y) * zoom);
}

/** What a phone shows of a page that is wider than it. Anywhere else, the window. */
export function visualRect(): Rect {
  const { offsetLeft: x = 0, offsetTop: y = 0, width = innerWidth, height = innerHeight } = visualViewport ?? {};
  return { x, y, width, height };
}

/** Moves that view. Only an element can be scrolled into it. */
export function pan({ x, y, width, height }: Rect): Point {
  const marker = document.createElement('cabinet-verify-marker');
  marker.style.cssText = `all:initial;position:fixed;left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
  unnoticed(() => {
    document.documentElement.append(marker);
    marker.scrollIntoView({ block: 'start', inline: 'start', behavior: 'instant' });
    marker.remove();
  });
  return { x: visualRect().x, y: visualRect().y };
}
