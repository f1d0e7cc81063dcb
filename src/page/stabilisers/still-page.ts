// Waits until nothing in the page has changed or scrolled for a moment. Masked elements do not count.
import { now, onEachRoot, onMutation } from '../dom.js';
import { isMasked } from '../masks.js';
import { forgetSurvey } from '../tree.js';
import type { Stabiliser } from './stabiliser.js';

const QUIET_MS = 100;

let changedAt = now();
let isSweeping = false;

/** Our own scrolling is no change. */
export function setSweeping(value: boolean): void {
  isSweeping = value;
}

export function isBeingSwept(): boolean {
  return isSweeping;
}

function counts({ target, addedNodes, removedNodes }: MutationRecord): boolean {
  return (addedNodes[0] ?? removedNodes[0] ?? target).nodeName !== 'CABINET-VERIFY-CAPTION' && !isMasked(target);
}

export const stillPage: Stabiliser = {
  watch() {
    onMutation((records) => {
      forgetSurvey();
      if (records.some(counts)) changedAt = now();
    });
    const onScroll = (): void => {
      if (!isSweeping) changedAt = now();
    };
    onEachRoot((root) => root.addEventListener('scroll', onScroll, { capture: true, passive: true }));
  },
  waitsFor(_undo, since) {
    if (document.readyState === 'loading')
      return { what: 'the page to load', neverSettled: 'the page never finished loading' };
    return changedAt >= since && now() - changedAt < QUIET_MS ? { what: 'the page to stop changing' } : null;
  },
};
