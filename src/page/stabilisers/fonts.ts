// Waits for web fonts.
import type { Stabiliser } from './stabiliser.js';

export const fonts: Stabiliser = {
  waitsFor: () =>
    document.fonts.status === 'loading' ? { what: 'fonts', neverSettled: 'a font never arrived' } : null,
};

/** The widths of the system's fonts, which tell one machine's rendering from another's. */
export function systemFonts(): string {
  const pen = new OffscreenCanvas(1, 1).getContext('2d');
  const widths = ['serif', 'sans-serif', 'monospace', 'system-ui'].map((family) => {
    if (pen) pen.font = `100px ${family}`;
    return Math.round(pen?.measureText('Hamburgefonstiv 0123').width ?? 0);
  });
  return widths.join(',');
}
