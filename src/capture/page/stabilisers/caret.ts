// Hides the blinking caret.
import { focused, restyle } from '../dom.js';
import type { Stabiliser } from './stabiliser.js';

const NONE = 'rgba(0, 0, 0, 0)';

export const caret: Stabiliser = {
  hold(undo) {
    const element = focused() as HTMLElement | null;
    const hasCaret = element && (element.isContentEditable || element.matches('input, textarea'));
    if (hasCaret && element.style.caretColor !== NONE) restyle(element, { 'caret-color': NONE }, undo);
  },
};
