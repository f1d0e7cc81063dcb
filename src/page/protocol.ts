// What the runtime and its script in the page say to each other. Places are in the window of the frame that answers.
import type { Placement, Point, Rect } from '../core/rect.js';
import type { Mask, OutlineItem } from '../core/screen.js';
import type { VolatileRule } from '../core/volatile-text.js';

export const MASK_ATTRIBUTE = '[data-verify-mask]';
export const NOTICE_BINDING = '__cabinetVerifyNotice';
export const TYPING_BINDING = '__cabinetVerifyTyping';

export type NodeText = [id: number, text: string];

/** Something that a stabiliser is waiting for. */
export interface Wait {
  what: string;
  /** Waited for during about a second only, or a page that polls would never be calm. */
  brief?: boolean;
  /** Present if a picture taken without it counts as never settled. */
  neverSettled?: string;
}

export interface Notice {
  id: string;
  text: string;
  /** The colours that it is drawn in. */
  colours: string;
  /** Those of the project's selectors that it lies within. */
  within: string[];
}

/** What can be pictured whole: a frame's page, a scrolling pane's content, or an element as it stands. */
export interface Surface {
  kind: 'page' | 'pane' | 'element';
  id: number;
  name: string;
}

export interface SweepOptions {
  volatileText: VolatileRule[];
  /** Puts placeholders in for volatile text. */
  steady: boolean;
  /** Puts these texts in for those of the nodes, where the two differ in volatile text only. */
  earlierTexts?: NodeText[];
}

export interface Opened {
  window: Rect;
  /** What a phone shows of a page that is wider than it. */
  visual: Rect & { scale: number };
  pixelRatio: number;
  fonts: string;
}

export interface Shown {
  /** The part of the surface that is in the window. */
  view: Rect;
  /** The same before anything around it cuts it off. */
  port: Rect;
  /** Where the surface's top left corner lies. */
  origin: Point;
  /** What there is to picture, from that corner. */
  area: Rect;
}

export interface Item extends OutlineItem {
  id: number;
  order: number;
}

export interface FramePlace extends Placement {
  id: number;
  clip: Rect;
  /** The parts of `clip` that nothing covers. */
  open: Rect[];
  /** False where its element forbids that. */
  scrolls: boolean;
}

export interface Look {
  items: Item[];
  masks: Mask[];
  panes: Surface[];
  frames: FramePlace[];
  leftOut: string[];
}

export interface Uncovered {
  /** Where something was taken away that has not been pictured yet, as with a bar that appears on scrolling. */
  news: Rect | null;
  /** Where something lay under it that a user can scroll into view. */
  hidden: Rect | null;
  /** In words, each thing that stays in place over the surface. */
  staying: string[];
}

export interface Closed {
  hasVolatileText: boolean;
  leftOut: string[];
  passedOver: string[];
}

/** How to name an element in a rule. */
export interface Named {
  selector: string;
  /** It holds no text or element but its own. */
  isLeaf: boolean;
}

/** Stands in a page's text where two pieces are apart although no space is between them. */
export const GAP = '\x01';

/** Why a user may not be able to read a text that is there. It ends a sentence that begins "It is there, but". */
export type Doubt = string;

export interface Sought {
  /** A regular expression's source. */
  pattern: string;
  /** Whether one place where it can be read will do. */
  isOneEnough: boolean;
  /** Whether to scroll to what is out of view, and back. */
  mayScroll: boolean;
  /** The parts of this frame's window that the page around it covers. */
  covers: Rect[];
}

/** What a user can read in a document, or in one element of it. */
export interface Reading {
  text: string;
  /** For each place that has the text that was sought. */
  sightings: (Doubt | null)[];
  frames: { id: number; doubt: Doubt | null; covers: Rect[] }[];
  /** What says that the page is still loading. */
  busy: string | null;
}
