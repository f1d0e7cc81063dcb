// Waits for short animations, and holds all others at a point that is the same in every run.
import { overlaps } from '../../core/rect.js';
import { allRoots, type Undo } from '../dom.js';
import { isMasked } from '../masks.js';
import { isNoticeSized } from '../notice-text.js';
import { forgetSurvey, rectOf, windowRect } from '../tree.js';
import type { Stabiliser } from './stabiliser.js';

const SHORT_MS = 1000;

function running(): Animation[] {
  return allRoots()
    .flatMap((root) => root.getAnimations())
    .filter(
      ({ playState, playbackRate, currentTime }) =>
        playState === 'running' && playbackRate > 0 && typeof currentTime === 'number',
    );
}

const endOf = ({ effect }: Animation): number => Number(effect?.getComputedTiming().endTime);
const targetOf = ({ effect }: Animation): Element | null => (effect as KeyframeEffect).target;

function visibility(element: Element): number {
  const { opacity, visibility: shown } = getComputedStyle(element);
  return shown === 'visible' && overlaps(rectOf(element), windowRect()) ? Math.round(Number(opacity) * 20) : 0;
}

/** Just short of the end looks like the end, but does not tell the page. A toast is gone by then, so it is held earlier. */
function holdFinite(animation: Animation, undo: Undo): void {
  const { currentTime, playbackRate } = animation;
  const [end, target] = [endOf(animation), targetOf(animation)];
  const visibilityAt = (time: number): number => {
    animation.currentTime = time;
    return target ? visibility(target) : 0;
  };
  animation.playbackRate = 0;
  const isToast = visibilityAt(end - 0.01) === 0 && end > SHORT_MS && target && isNoticeSized(target);
  const times = isToast ? [end - 0.01, end / 2, end / 4, end / 10, 0] : [end - 0.01];
  const scores = times.map(visibilityAt);
  animation.currentTime = times[scores.indexOf(Math.max(...scores))] ?? 0;
  undo.push(() => Object.assign(animation, { currentTime, playbackRate }));
}

/** With no target it paints nothing, and goes on running. */
function holdEndless(animation: Animation, undo: Undo): void {
  const [effect, target] = [animation.effect as KeyframeEffect, targetOf(animation)];
  effect.target = null;
  undo.push(() => Object.assign(effect, { target }));
}

export const animations: Stabiliser = {
  waitsFor(undo, since) {
    let isBusy = false;
    for (const animation of running()) {
      const [left, target] = [endOf(animation) - Number(animation.currentTime), targetOf(animation)];
      if (!Number.isFinite(left) || !target || isMasked(target)) continue;
      if (endOf(animation) > SHORT_MS && (left > SHORT_MS || isNoticeSized(target))) holdFinite(animation, undo);
      else isBusy = true;
    }
    // What scrolling sets off is held at its end, not waited for.
    return isBusy && since === 0 ? { what: 'animations', brief: true } : null;
  },
  hold(undo) {
    for (const animation of running()) {
      (Number.isFinite(endOf(animation)) ? holdFinite : holdEndless)(animation, undo);
      forgetSurvey();
    }
  },
};
