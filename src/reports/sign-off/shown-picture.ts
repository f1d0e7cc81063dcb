// A picture as a report shows it, and which parts of it matter.
import { type Pin, pinsIn } from '../../core/pins.js';
import type { Capture } from '../../core/records.js';
import type { Rect } from '../../core/rect.js';
import type { History } from '../../history/history.js';
import { matchOf } from '../../history/verdicts.js';
import { hasPicture } from '../../ledger/pictures.js';

export interface ShownPicture {
  path: string;
  /** The `hide` rules under which it was taken. */
  hide: string[] | undefined;
  outline?: string;
  pins: Pin[];
  /** What has changed. */
  marks: Rect[];
  /** The page itself, where panes follow below it. */
  page?: Rect;
  isMasked?: boolean;
  caption?: string;
  /** For one of a pair: the part that is shown, and how much it is enlarged. */
  crop?: Rect;
  zoom?: number;
}

export function changedAreas({ why }: Capture): Rect[] {
  return why?.patches?.map(({ now }) => now) ?? why?.change?.regions ?? [];
}

/** `looks` show the same screen. The picture of a reuse stays in the folder that took it, so the passed one may stand in. */
export function pictureAmong(
  root: string,
  looks: Capture[],
  marks: Rect[],
  notes: string | null = null,
): ShownPicture | null {
  const [first] = looks;
  const shown = looks.find(({ picture }) => hasPicture(root, picture)) ?? first;
  if (!shown?.picture) return null;
  return {
    path: shown.picture,
    hide: shown.hide,
    outline: shown.facts?.outline,
    pins: pinsIn(notes),
    marks,
    page: shown.facts?.parts?.[0],
    isMasked: Boolean(shown.facts?.masks.length),
    caption:
      shown.picture === first?.picture && !shown.facts?.borrowed
        ? undefined
        : 'The picture is the one that was passed.',
  };
}

export function looksOf(history: History, capture: Capture): Capture[] {
  const passed = matchOf(history, capture)?.source;
  return passed ? [capture, passed] : [capture];
}
