// What counts as a notice, and what a user can read of one.
import { areaOf } from '../core/rect.js';
import { trailsOff } from '../core/text-match.js';
import { oneLine } from './dom.js';
import { textWithoutHidden } from './hidden-elements.js';
import { rectOf, windowRect } from './tree.js';

export const DECLARED = `[role=alert], [role=status], [aria-live=polite]:not([role]), [aria-live=assertive]:not([role]), ${[
  'toast',
  'snackbar',
  'flash',
  'alert',
].map((name) => `[class*=${name} i]:not(html, body, a, button)`)}`;
const LONGEST_TEXT = 600;

/** It only says that something is under way, or how far that has got. */
export function isProgress(text: string): boolean {
  return trailsOff(text) || !/[^\s\d%/.…]/.test(text);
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

/** They tell a green "Saved" from a red one, and one icon from another. */
export function coloursOf(element: Element): string {
  const colours = [element, ...element.querySelectorAll('*')].slice(0, 50).flatMap((each) => {
    const { color, backgroundColor, borderLeftColor, fill } = getComputedStyle(each);
    return each.getClientRects().length > 0 ? [color, backgroundColor, borderLeftColor, fill] : [];
  });
  return [...new Set(colours)].sort().join();
}
