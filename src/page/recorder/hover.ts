// Finds out whether a thing is only there because of where the pointer is, so that a step has to hover first.
import { areaOf, bottom, intersection, type Rect, right } from '../../core/rect.js';
import { ancestry, childrenOf, later, now, onMutation } from '../dom.js';
import { boxOf, rectOf } from '../tree.js';
import { isInSight } from '../visibility.js';
import { onUser, sent, timing } from './session.js';

/** What comes so soon after the pointer is its doing, unless it may still be the answer to the last gesture. */
const [HOVER_MS, GESTURE_MS] = [1000, 1000];
const BESIDE_PX = 20;

/** Since when each element has been on show. */
let shown = new WeakMap<Element, number>();
let hovered: { element: Element; at: number } | null = null;
/** What has come into view, with what the pointer was over then. */
const openers = new WeakMap<Element, Element>();

/** `event.target` may be the host of a shadow root. */
export const targetOf = (event: Event): Element | undefined =>
  event.composedPath().find((each) => each instanceof Element);

/** `openerOf` says whose doing it is that an element has come. */
function scan(openerOf: (element: Element) => Element | undefined): void {
  const seen = new WeakMap<Element, number>();
  const visit = (element: Element, isOuterNew: boolean): void => {
    const isShown = element.checkVisibility({ visibilityProperty: true });
    if (!isShown && getComputedStyle(element).display === 'none') return;
    const isNew = isShown && !shown.has(element);
    const opener = isNew && !isOuterNew ? openerOf(element) : undefined;
    if (isShown) seen.set(element, shown.get(element) ?? now());
    if (opener) openers.set(element, opener);
    else if (isNew) openers.delete(element);
    for (const child of childrenOf(element)) if (child instanceof Element) visit(child, isNew);
  };
  if (document.body) visit(document.body, false);
  shown = seen;
}

/** A menu that a click has opened is that click's whole answer, so a further one comes from the pointer. */
function lateOpenerOf(element: Element): Element | undefined {
  if (!hovered || now() - hovered.at > HOVER_MS) return undefined;
  const isInAnswer = (shown.get(hovered.element) ?? 0) > timing.actedAt;
  const floats = /absolute|fixed/.test(getComputedStyle(element).position);
  return hovered.at - timing.actedAt > GESTURE_MS || (isInAnswer && floats) ? hovered.element : undefined;
}

export function watchHover(): void {
  let isDue = false;
  const scanChanges = (): void => {
    if (isDue) scan(lateOpenerOf);
    isDue = false;
  };
  const scanSoon = (): void => {
    if (!isDue) later(scanChanges, 30);
    isDue = true;
  };
  onMutation(scanSoon);
  for (const type of ['load', 'transitionend', 'animationend', 'toggle', 'focusin', 'input'])
    addEventListener(type, scanSoon, true);
  onUser('pointerover', (event) => {
    const element = targetOf(event);
    scanChanges();
    hovered = element ? { element, at: now() } : null;
    // Style sheets have answered by now, and scripts will have once the event is through.
    scan(() => element);
    later(() => isDue && now() - timing.actedAt > 200 && scan(() => element), 0);
  });
  onUser('pointerdown', scanChanges);
}

/** Whether the last gesture has brought it by itself, as an editor comes in a cell. */
export function hasComeAlone(element: Element): boolean {
  scan(() => undefined);
  const hasCome = (each: Element): boolean => (shown.get(each) ?? 0) > timing.actedAt - GESTURE_MS / 2;
  const outermost = ancestry(element).findLast(hasCome);
  return outermost !== undefined && rectOf(outermost).height <= 3 * rectOf(element).height;
}

function isBeside(a: Rect, b: Rect): boolean {
  const gap = Math.max(a.x - right(b), b.x - right(a), a.y - bottom(b), b.y - bottom(a));
  return gap <= BESIDE_PX && areaOf(intersection(a, b)) < areaOf(a) / 2;
}

/** What to hover over before the element is there, in that order. */
export function openersOf(element: Element, depth = 0): Element[] {
  const opened = ancestry(element).find((each) => openers.has(each));
  const opener = opened && openers.get(opened);
  const box = boxOf(opener);
  if (!opened || !opener || !box || !isInSight(box) || opened.contains(opener) || depth > 2) return [];
  if (rectOf(opener).height > innerHeight / 3) return [];
  const around = ancestry(opened).slice(1, 5);
  const isRelated =
    around.some((each) => each.contains(opener) && rectOf(each).height < innerHeight / 3) ||
    isBeside(rectOf(opener), rectOf(element)) ||
    isBeside(rectOf(opener), rectOf(opened));
  // The pointer of a run rests there too.
  const isThereAlready = sent.at(-1)?.element?.contains(opener);
  return isRelated && !isThereAlready ? [...openersOf(opener, depth + 1), opener] : [];
}
