// Lays out what `content-visibility: auto` skips, or the page would change its height as it scrolls.
import { restyle } from '../dom.js';
import { type Box, boxes, forgetSurvey } from '../tree.js';
import type { Stabiliser } from './stabiliser.js';

const checked = new WeakSet<Box>();

export const skippedContent: Stabiliser = {
  hold(undo) {
    const unchecked = boxes().filter((box) => !checked.has(box) && checked.add(box));
    const skipped = unchecked.filter(({ style }) => style.contentVisibility === 'auto');
    for (const { element } of skipped) restyle(element, { 'content-visibility': 'visible', contain: 'content' }, undo);
    if (skipped.length > 0) forgetSurvey();
  },
};
