// Hides the caption of demo mode.
import { restyle } from '../dom.js';
import { forgetSurvey } from '../tree.js';
import type { Stabiliser } from './stabiliser.js';

export const caption: Stabiliser = {
  hold(undo) {
    const element = document.querySelector<HTMLElement>('cabinet-verify-caption');
    if (!element || element.style.display === 'none') return;
    restyle(element, { display: 'none' }, undo);
    forgetSurvey();
  },
};
