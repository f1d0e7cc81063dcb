// Waits for the bubble with which the browser refuses a form. No script can see it grow.
import { later, now, onEachRoot } from '../dom.js';
import type { Stabiliser } from './stabiliser.js';

const GROWING_MS = 1400;
let shownAt = Number.NEGATIVE_INFINITY;

export const validationBubble: Stabiliser = {
  watch() {
    const note = ({ target }: Event): void => {
      // A form that a script merely checks shows no bubble, and moves no focus.
      later(() => {
        if ((target as Element).matches(':focus')) shownAt = now();
      }, 0);
    };
    onEachRoot((root) => root.addEventListener('invalid', note, true));
  },
  waitsFor: () => (now() - shownAt < GROWING_MS ? { what: 'a validation bubble' } : null),
};
