// What tells a user that a page has not finished loading.
import { allRoots, oneLine } from './dom.js';
import { kindOf } from './painted.js';
import { type Box, chain, rectOf } from './tree.js';

const WORDS = [
  /^(loading|please wait|fetching)\b.{0,30}(…|\.\.\.)$|^loading$/i,
  /^(Loading|Please wait|Fetching)( [a-z]+){0,3}$/,
  /^(loading|fetching)\b.{0,40}\bplease wait\W*$/i,
];
const NAMED = /spinner|skeleton|shimmer|(?<![a-z])loader|placeholder-(glow|wave)/i;
const NARROWEST_BAR_PX = 40;
const FEWEST_ROWS = 3;
const ENDLESS_BAR = '[role=progressbar]:not([aria-valuenow]), progress:indeterminate';

/** The elements that turn for good, and the empty bars that pulse in place of a text. */
export function turning(): Set<Element | null> {
  const effects = allRoots().flatMap((root) =>
    root
      .getAnimations()
      .flatMap(({ effect, playState }) => (playState === 'running' && effect instanceof KeyframeEffect ? effect : [])),
  );
  const isEmptyBar = (element: Element | null): boolean =>
    element instanceof HTMLElement &&
    element.offsetWidth >= NARROWEST_BAR_PX &&
    element.offsetHeight < innerHeight &&
    !element.matches('img, :has(img, svg)') &&
    !element.textContent?.trim();
  const turns = (effect: KeyframeEffect): boolean =>
    effect.getTiming().iterations === Number.POSITIVE_INFINITY &&
    effect
      .getKeyframes()
      .some(
        ({ transform, rotate, opacity }) =>
          rotate || /rotate/.test(`${transform}`) || (opacity && isEmptyBar(effect.target)),
      );
  return new Set(effects.filter(turns).map(({ target }) => target));
}

/** The arrows of a number field are called a spinner too. They lie in a frame that is about as tall as the field. */
function isPartOfField(element: Element): boolean {
  const frame = element.closest(':has(> input)');
  const field = frame?.querySelector(':scope > input');
  return Boolean(frame && field && rectOf(frame).height <= 2 * rectOf(field).height);
}

function isNamedSpinner(box: Box): boolean {
  const named = [box, box.parent].find((each) => NAMED.test(each?.element.getAttribute('class') ?? ''));
  return Boolean(named && box.texts.length === 0 && kindOf(box) && !isPartOfField(box.element));
}

/** A long list draws only the rows in view, and keeps room for the others by a height or a padding that a script sets. */
function keepsRoomForRows({ element, container }: Box): boolean {
  if (
    !(element instanceof HTMLElement) ||
    !/(height|padding(-top|-bottom)?): *\d{3,6}(\.\d+)?px/.test(element.style.cssText)
  )
    return false;
  let holder: Element | null = element.textContent?.trim() ? element : (element.closest('tr') ?? element).parentElement;
  const room = holder?.getBoundingClientRect().height ?? 0;
  while (holder?.childElementCount === 1) holder = holder.firstElementChild;
  const rows = [...(holder?.children ?? [])].filter((row) => row.textContent?.trim());
  const rects = rows.map((row) => row.getBoundingClientRect());
  const isList = rows.length >= FEWEST_ROWS && rows.every(({ localName }) => localName === rows[0]?.localName);
  const drawn = Math.max(...rects.map(({ bottom }) => bottom)) - Math.min(...rects.map(({ top }) => top));
  const pane = chain(container, 'container').find(({ clips }) => clips[1]);
  const view = pane?.element.clientHeight ?? innerHeight;
  return (
    isList &&
    drawn >= 0.8 * Math.min(view, innerHeight / 2) &&
    room > view + 1 &&
    room - drawn > 2 * (drawn / rows.length)
  );
}

/** For a box that can be seen. A mask says that it is no such sign. */
export function loadingSign(box: Box, turningNow: Set<Element | null>): string | null {
  const { element, masked, texts } = box;
  if (masked) return null;
  const words = texts.map(({ data }) => oneLine(data)).find((text) => WORDS.some((pattern) => pattern.test(text)));
  if (words) return `it says "${words}"`;
  if (element.getAttribute('aria-busy') === 'true') return 'it is marked as busy';
  const rows = Number(element.ariaRowCount);
  if (rows && (rows < 0 || rows > element.querySelectorAll('tr, [role=row]').length))
    return 'a table has drawn only some of its rows';
  if (keepsRoomForRows(box)) return 'a list has drawn only some of its rows';
  const heads = element.ariaColCount ? element.querySelectorAll('th, [role=columnheader]').length : 0;
  if (heads > 0 && Number(element.ariaColCount) > heads) return 'a table has drawn only some of its columns';
  return element.matches(ENDLESS_BAR) || turningNow.has(element) || isNamedSpinner(box) ? 'it shows a spinner' : null;
}
