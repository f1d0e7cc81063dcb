// Holds the animations that an SVG declares for itself.
import { findAll } from '../dom.js';
import type { Stabiliser } from './stabiliser.js';

export const svgAnimations: Stabiliser = {
  hold(undo) {
    for (const { ownerSVGElement: svg } of findAll<SVGElement>('animate, animateTransform, animateMotion')) {
      if (!svg || svg.animationsPaused()) continue;
      const time = svg.getCurrentTime();
      svg.pauseAnimations();
      svg.setCurrentTime(3600);
      undo.push(() => {
        svg.setCurrentTime(time);
        svg.unpauseAnimations();
      });
    }
  },
};
