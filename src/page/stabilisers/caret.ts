// Hides the blinking caret.

import { focused, restyle } from '../dom.js';
import { editors } from '../roles.js';
import { forgetSurvey } from '../tree.js';
import type { Stabiliser } from './stabiliser.js';

const NONE = 'rgba(0, 0, 0, 0)';

/** A code editor or a terminal draws one of its own, over the lines that it draws. */
function drawnCarets(): HTMLElement[] {
  const isCaret = (each: HTMLElement): boolean =>
    [...each.classList].some((name) => /cursor(-layer)?$/i.test(name)) &&
    !each.textContent?.trim() &&
    each.style.opacity !== '0';
  const layers = (editor: Element): HTMLElement[] => [
    ...(editor.parentElement?.querySelectorAll<HTMLElement>('[class*=cursor i]') ?? []),
  ];
  return editors()
    .flatMap(layers)
    .filter((each) => isCaret(each) && getComputedStyle(each).position === 'absolute');
}

export const caret: Stabiliser = {
  hold(undo) {
    for (const drawn of new Set(drawnCarets())) {
      restyle(drawn, { opacity: '0' }, undo);
      forgetSurvey();
    }
    const element = focused() as HTMLElement | null;
    const hasCaret = element && (element.isContentEditable || element.matches('input, textarea'));
    if (hasCaret && element.style.caretColor !== NONE) restyle(element, { 'caret-color': NONE }, undo);
  },
};
