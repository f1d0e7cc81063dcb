// One cause of differing pictures, and what is done about it.
import type { Undo } from '../dom.js';
import type { Wait } from '../protocol.js';

export interface Stabiliser {
  /** Runs before the page's own scripts. */
  watch?(): void;
  /** What is still to come. It may also hasten that, and leave on `undo` what the end of the check takes back. */
  waitsFor?(undo: Undo, since: number): Wait | null;
  /** Runs before each picture. `undo` is worked off once the page has been scrolled through. */
  hold?(undo: Undo): void;
}
