// Decides which of the events that our scrolling causes reach the page. Lists need them to draw; menus close on them.
import { bottom, type Rect } from '../core/rect.js';
import { ancestry, intercept, onEachRoot, oneLine, type Undo } from './dom.js';
import { feedIn, isUndrawn } from './long-lists.js';
import { isProgress } from './notice-text.js';
import { isListenedTo, pageElement } from './panes.js';
import { type Box, boxOf, isInside, rectOf } from './tree.js';
import { openPopups } from './user-input.js';

const MOUSE = ['over', 'out', 'enter', 'leave', 'move'].flatMap((name) => [`mouse${name}`, `pointer${name}`]);
const FAR = 100_000;
export const ENDLESS = 'whatever the page does when the end of a list is reached, such as loading more';

interface Filter {
  popups: Element[];
  /** Whether the page hears of each element's scrolling now. */
  hears: Map<Element, boolean>;
  /** Those of which it has heard at all. */
  heard: Set<Element>;
  /** The rows of lists that end a surface. */
  feeds: Map<Element, Element[]>;
  passedOver: Set<string>;
}

let filter: Filter | null = null;
let usesObservers = false;
let hushes = 0;
/** Elements that are watched for coming into view, and those just around them. */
const observed = new WeakSet<Element>();

/** An empty marker after the last row, or the last row itself where no other is watched. */
function loadsMore(target: Element, rows: Element[]): boolean {
  const last = rows.at(-1);
  const row = rows.slice(-3).find((each) => each.contains(target));
  if (row) return !boxOf(target)?.unseen && !rows.slice(-6).some((other) => other !== row && observed.has(other));
  if (!last?.isConnected) return false;
  const [marker, text] = [rectOf(target), oneLine(target.textContent)];
  const isMarker = marker.height <= 120 && (text.length <= 20 || isProgress(text));
  return isMarker && !target.matches('img, canvas, iframe') && Math.abs(marker.y - bottom(rectOf(last))) <= 120;
}

function isWithheld({ target, isIntersecting }: IntersectionObserverEntry): boolean {
  if (!filter) return hushes > 0;
  if (!isIntersecting) return filter.popups.length > 0;
  const isEnd = [...filter.feeds.values()].some((rows) => loadsMore(target, rows));
  if (isEnd) filter.passedOver.add(ENDLESS);
  return isEnd;
}

/** Has to run before the page adds listeners of its own. */
export function watchEvents(): void {
  const stop = (event: Event): void => {
    const scrolled = event.target instanceof Element ? event.target : pageElement();
    const isScroll = event.type.startsWith('scroll');
    if (filter ? !(isScroll && filter.hears.get(scrolled)) : hushes > 0) event.stopImmediatePropagation();
  };
  for (const type of [...MOUSE, 'resize']) addEventListener(type, stop, true);
  visualViewport?.addEventListener('resize', stop);
  onEachRoot((root) => {
    for (const type of ['scroll', 'scrollend']) (root === document ? window : root).addEventListener(type, stop, true);
  });
  intercept(IntersectionObserver.prototype, 'observe', (call, args) => {
    usesObservers = true;
    if (args[0] instanceof Element) for (const element of ancestry(args[0]).slice(0, 4)) observed.add(element);
    return call(args);
  });
  globalThis.IntersectionObserver = new Proxy(IntersectionObserver, {
    construct(target, [callback, options], derived): object {
      const filtered: IntersectionObserverCallback = (entries, observer) => {
        const heard = entries.filter((entry) => !isWithheld(entry));
        if (heard.length > 0) callback.call(observer, heard, observer);
      };
      return Reflect.construct(target, [typeof callback === 'function' ? filtered : callback, options], derived);
    },
  });
}

/** For scrolling that is put back at once. The page hears nothing until the function that this gives is called. */
export function hush(): () => void {
  hushes++;
  return () => void hushes--;
}

export function startFiltering(passedOver: Set<string>): void {
  filter = { popups: openPopups(), hears: new Map(), heard: new Set(), feeds: new Map(), passedOver };
}

export function stopFiltering(): void {
  filter = null;
}

export function hasPopupClosed(): boolean {
  return filter?.popups.some((popup) => boxOf(popup)?.unseen !== false) ?? false;
}

/** Most endless lists compare the position with one of these heights, and so never find themselves at the end. */
function pretendTaller(elements: Element[], undo: Undo): void {
  for (const element of new Set(elements)) {
    for (const name of ['scrollHeight', 'offsetHeight']) {
      const real = (): number => Reflect.get(Object.getPrototypeOf(element), name, element);
      if (Object.hasOwn(element, name) || (name === 'offsetHeight' && !element.matches('html, body'))) continue;
      const get = (): number => {
        if (filter?.heard.size) filter.passedOver.add(ENDLESS);
        return real() + FAR;
      };
      Object.defineProperty(element, name, { get, configurable: true });
      undo.push(() => Reflect.deleteProperty(element, name));
    }
  }
}

/** The rows of the list that ends a surface, noted before that is first scrolled. */
export function noteFeed(scroller: Element, root: Box, content: Rect, view: Rect, undo: Undo): Element[] {
  const rows = filter?.feeds.get(scroller) ?? feedIn(root, content, view)?.map(({ element }) => element) ?? [];
  filter?.feeds.set(scroller, rows);
  if (rows.length > 0) pretendTaller(root.parent ? [scroller] : [document.documentElement, document.body], undo);
  return rows;
}

/** Settles whether the page hears that `scroller` has just moved. True if it may then draw something. */
export function tell(scroller: Element, root: Box, view: Rect, loadsEarlier: boolean): boolean {
  if (!filter) return false;
  const around = filter.popups
    .filter((popup) => !ancestry(scroller).includes(popup))
    .flatMap((popup) => boxOf(popup) ?? []);
  const isRisky = (around.length > 0 && !filter.heard.has(scroller)) || loadsEarlier;
  const isListened = isListenedTo(scroller);
  const hears =
    isListened && (!isRisky || isUndrawn(root, view, (box) => !around.some((popup) => isInside(box, popup))));
  filter.hears.set(scroller, hears);
  if (hears) filter.heard.add(scroller);
  else if (isListened && around.length > 0)
    filter.passedOver.add('whatever scripts would show on scrolling, which might close the open menu');
  return usesObservers || hears;
}

/** What was drawn for another position has to hear of the way back. True if the page may then draw something. */
export function tellOfReturn(): boolean {
  if (!filter) return false;
  filter.hears = new Map([...filter.heard].map((scroller) => [scroller, true]));
  return usesObservers || filter.heard.size > 0;
}
