// Hides the blinking caret.

import { findAll, focused, restyle } from '../dom.js';
import { forgetSurvey } from '../tree.js';
import type { Stabiliser } from './stabiliser.js';

/** Code editors and terminals draw one of their own. */
const DRAWN = '.monaco-editor .cursor, .CodeMirror-cursors, .cm-cursorLayer, .ace_cursor, .xterm-cursor-layer';
const NONE = 'rgba(0, 0, 0, 0)';

export const caret: Stabiliser = {
  hold(undo) {
    for (const drawn of findAll<HTMLElement>(DRAWN).filter(({ style }) => style.opacity !== '0')) {
      restyle(drawn, { opacity: '0' }, undo);
      forgetSurvey();
    }
    const element = focused() as HTMLElement | null;
    const hasCaret = element && (element.isContentEditable || element.matches('input, textarea'));
    if (hasCaret && element.style.caretColor !== NONE) restyle(element, { 'caret-color': NONE }, undo);
  },
};
