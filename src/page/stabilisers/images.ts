// Starts lazy images and frames, so that they need not be waited for window by window, and waits for images.
import { findAll, unnoticed } from '../dom.js';
import { isMasked } from '../masks.js';
import type { Stabiliser } from './stabiliser.js';

export const images: Stabiliser = {
  waitsFor(undo) {
    const isLaidOut = (element: Element): boolean => element.getClientRects().length > 0;
    const lazy = findAll('img[loading=lazy i], iframe[loading=lazy i]').filter(isLaidOut);
    const setLoading = (value: string): void =>
      unnoticed(() => {
        for (const element of lazy) element.setAttribute('loading', value);
      });
    if (lazy.length > 0) {
      setLoading('eager');
      undo.push(() => setLoading('lazy'));
    }
    const isLate = (image: HTMLImageElement): boolean => !image.complete && isLaidOut(image) && !isMasked(image);
    if (findAll<HTMLImageElement>('img').some(isLate))
      return { what: 'images', neverSettled: 'an image never arrived' };
    return lazy.some(({ localName }) => localName === 'iframe') ? { what: 'a lazy frame' } : null;
  },
};
