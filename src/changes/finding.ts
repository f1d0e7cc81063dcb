// One change, as it is found in one place of a view.
import type { Rect } from '../core/rect.js';
import type { Item } from './views.js';

export interface Finding {
  /** Equal on two screens only if both have the same change. */
  key: unknown[];
  /** In words. With a subject, it goes on from that, as in `background #fff became #000`. */
  says: string;
  subject?: Item;
  /** Where it is, or would be, in each of the two views. */
  now: Rect;
  was: Rect;
  /** By how much it grew. It may push its neighbours so far without that being news. */
  growth?: { x: number; y: number };
  /** How far else it pushed them. */
  pushes?: Set<string>;
  /** It cannot be told from another change, so its screen stands alone. */
  isDoubt?: true;
  /** Another finding has better words for it. */
  isSilent?: boolean;
}

/** Whole pixels, for a key. */
export function whole(...lengths: number[]): string {
  return lengths.map((length) => Math.round(length) + 0).join();
}

export function identityOf({ kind, role, label, style, box }: Item): unknown[] {
  return [kind, role, label, style, whole(box.width, box.height)];
}
