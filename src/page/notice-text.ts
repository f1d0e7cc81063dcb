// What counts as a notice, and what a user can read of one.
import { areaOf } from '../core/rect.js';
import { ancestry, oneLine } from './dom.js';
import { textWithoutHidden } from './hidden-elements.js';
import { rectOf, windowRect } from './tree.js';

export const DECLARED = `[role=alert], [role=status], [aria-live=polite]:not([role]), [aria-live=assertive]:not([role]), ${[
  'toast',
  'snackbar',
  'flash',
  'alert',
].map((name) => `[class*=${name} i]:not(html, body, a, button)`)}`;
const PROGRESS =
  /^(?:(?:loading|saving|sending|processing|uploading|connecting|searching|updating|fetching|signing in|please wait)(?:\b[^.…]{0,40}(?:\.{3}|…))?)?[\s\d%/.…]*$/i;
const LOADER =
  '[aria-busy=true], [role=progressbar], [class*=loading i], [class*=loader i], [class*=spinner i], [id*=loading i]';
const LONGEST_TEXT = 600;

export function isProgress(text: string): boolean {
  return PROGRESS.test(text) && !/fail|error/i.test(text);
}

/** Its text, if a user can read it now. */
export function shownText(element: Element): string {
  if (element.checkVisibility?.({ opacityProperty: true, visibilityProperty: true }) === false) return '';
  const { x, y, width, height } = rectOf(element);
  const isOffScreen =
    getComputedStyle(element).position === 'fixed' && (x >= innerWidth || y >= innerHeight || y + height <= 0);
  if (width <= 1 || height <= 1 || x + width <= 0 || isOffScreen) return '';
  // biome-ignore lint/performance/useDomNodeTextContent: only the text that is on show counts
  const text = (element as HTMLElement).innerText || (element.shadowRoot ?? element).textContent;
  return (textWithoutHidden(element) ?? oneLine(text)).slice(0, LONGEST_TEXT);
}

export function isNoticeSized(element: Element): boolean {
  const { length } = oneLine(element.textContent);
  return length > 0 && length <= LONGEST_TEXT && areaOf(rectOf(element)) < areaOf(windowRect()) / 3;
}

/** Whether it is the caption of a progress bar or the like, whatever that says. */
export function isInLoader(element: Element, text: string): boolean {
  return (
    !/fail|error/i.test(text) &&
    ancestry(element)
      .slice(0, 3)
      .some((outer) => outer !== document.body && outer.matches(LOADER))
  );
}

/** They tell a green "Saved" from a red one, and one icon from another. */
export function coloursOf(element: Element): string {
  const colours = [element, ...element.querySelectorAll('*')].slice(0, 50).flatMap((each) => {
    const { color, backgroundColor, borderLeftColor, fill } = getComputedStyle(each);
    return each.getClientRects().length > 0 ? [color, backgroundColor, borderLeftColor, fill] : [];
  });
  return [...new Set(colours)].sort().join();
}
