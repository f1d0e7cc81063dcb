// What tells a user that a page is not complete. Only forms count, never words or the names in the markup.
import { areaOf } from '../core/rect.js';
import { trailsOff } from '../core/text-match.js';
import { allRoots, ancestry, matches } from './dom.js';
import { isControl, isField, roleOf } from './roles.js';
import { allSegments, piecesIn, type Segment, sourceOf } from './text.js';
import { type Box, boxes, chain, rectOf } from './tree.js';
import { boundsOf, isFramed, isInSight } from './visibility.js';

const [NARROWEST_BAR_PX, FEWEST_ROWS] = [40, 3];
const BUSY = '[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:indeterminate';

let loading: string[] = [];

/** The project's own selectors for what means "not loaded yet". */
export function setLoadingSelectors(selectors: string[]): void {
  loading = selectors;
}

/** The elements that turn for good, and the empty ones that pulse or slide in place of a text. */
function moving(): Set<Element | null> {
  const isEmptyBar = (element: Element | null): boolean =>
    element instanceof HTMLElement &&
    element.offsetWidth >= NARROWEST_BAR_PX &&
    element.offsetHeight < innerHeight &&
    !element.matches('img, :has(img, svg)') &&
    !element.textContent?.trim();
  const turns = ({ transform, rotate }: Keyframe): boolean => Boolean(rotate) || /rotate/.test(`${transform}`);
  const effects = allRoots()
    .flatMap((root) => root.getAnimations())
    .flatMap(({ effect, playState }) => (playState === 'running' && effect instanceof KeyframeEffect ? effect : []))
    .filter((effect) => effect.getTiming().iterations === Number.POSITIVE_INFINITY);
  return new Set(
    effects.filter((each) => each.getKeyframes().some(turns) || isEmptyBar(each.target)).map(({ target }) => target),
  );
}

/** A painted cover over most of the window, with no other words on it. */
function isOnSplash(element: Element): boolean {
  const isCover = (outer: Element): boolean =>
    outer !== document.body &&
    areaOf(rectOf(outer)) > (innerWidth * innerHeight) / 2 &&
    getComputedStyle(outer).backgroundColor !== 'rgba(0, 0, 0, 0)';
  return ancestry(element).some(
    (outer) =>
      outer.textContent?.trim() === element.textContent?.trim() && outer !== document.documentElement && isCover(outer),
  );
}

/** Whether it is such a sign itself, or the caption of one. */
export function isBesideLoader(element: Element): boolean {
  const selector = [BUSY, '[role=progressbar]', ...loading].join();
  const around = element.parentElement === document.body ? element : (element.parentElement ?? element);
  return (
    isOnSplash(element) ||
    [element, around].some((each) => matches(each, `${selector}, :has(> :is(${selector}))`)) ||
    [...moving()].some((each) => around.contains(each))
  );
}

/** A long list draws only the rows in view, and keeps room for the others by a height or a padding that a script sets. */
function keepsRoomForRows({ element, container }: Box): boolean {
  if (!/(height|padding(-top|-bottom)?): *\d{3,6}(\.\d+)?px/.test(element.getAttribute('style') ?? '')) return false;
  let holder: Element | null = element.textContent?.trim() ? element : (element.closest('tr') ?? element).parentElement;
  const room = holder ? rectOf(holder).height : 0;
  while (holder?.childElementCount === 1) holder = holder.firstElementChild;
  const rows = [...(holder?.children ?? [])].filter((row) => row.textContent?.trim());
  const rects = rows.map((row) => row.getBoundingClientRect());
  const isList = rows.length >= FEWEST_ROWS && rows.every(({ localName }) => localName === rows[0]?.localName);
  const drawn = Math.max(...rects.map(({ bottom }) => bottom)) - Math.min(...rects.map(({ top }) => top));
  const view = chain(container, 'container').find(({ clips }) => clips[1])?.element.clientHeight ?? innerHeight;
  return (
    isList &&
    drawn >= 0.8 * Math.min(view, innerHeight / 2) &&
    room > view + 1 &&
    room - drawn > 2 * (drawn / rows.length)
  );
}

function signOf(box: Box, movingNow: Set<Element | null>): string | false {
  const { element } = box;
  const selector = loading.find((each) => matches(element, each));
  if (selector) return `it shows "${selector}"`;
  if (movingNow.has(element) || element.matches(BUSY))
    return element.ariaBusy ? 'it is marked as busy' : 'it shows a spinner';
  const lacks = (declared: string | null, drawn: string): boolean =>
    declared !== null && (Number(declared) < 0 || Number(declared) > element.querySelectorAll(drawn).length);
  if (lacks(element.ariaRowCount, 'tr, [role=row]') || keepsRoomForRows(box))
    return 'a list has drawn only some of its rows';
  const hasHeads = element.ariaColCount !== null && element.querySelector('th, [role=columnheader]') !== null;
  return (
    hasHeads && lacks(element.ariaColCount, 'th, [role=columnheader]') && 'a table has drawn only some of its columns'
  );
}

/** A button's "Save as…", a field's "Search…" and a cell that is cut short say nothing of the page. */
function saysWait({ box, text, pieces }: Segment): boolean {
  if (!trailsOff(text) || box.masked || box.unseen || pieces[0]?.kind !== 'text') return false;
  const around = chain(box, 'parent');
  const holdsField = (each: Box): boolean => isField(each.element) || each.children.some(holdsField);
  const isPrompt = (each: Box): boolean =>
    (isControl(each.element) && !each.element.matches(':disabled')) ||
    isField(each.element) ||
    each.element.localName === 'label' ||
    (boundsOf(each).height < 3 * boundsOf(box).height && isFramed(each) && holdsField(each));
  const row = around.find(({ element }) => /^(row|listitem|article)$/.test(roleOf(element)));
  return !around.some(isPrompt) && (!row || piecesIn(row).length === pieces.length);
}

export function loadingSign(): string | null {
  if (document.readyState !== 'complete') return 'it is still loading';
  const movingNow = moving();
  for (const box of boxes()) {
    const sign = !box.masked && !box.unseen && signOf(box, movingNow);
    if (sign && isInSight(box)) return sign;
  }
  const words = allSegments().find(saysWait);
  return words ? `it says "${sourceOf(words.pieces)}"` : null;
}
