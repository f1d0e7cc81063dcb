// What the runtime and its script in the page say to each other. Places are in the window of the frame that answers.
import type { Placement, Point, Rect } from '../core/rect.js';
import type { Mask, OutlineItem } from '../core/screen.js';
import type { TextRules } from '../core/volatile-text.js';

export const MASK_ATTRIBUTE = '[data-verify-mask]';
/** One for all that the page tells unasked, as each binding costs time in every new page. */
export const BINDING = '__cabinetVerifyTell';

export type News = { notice: Notice } | { typing: string } | { links: Links };

export interface Links {
  address: string;
  /** Those that it has not told of before. */
  links: string[];
  /** The user has done something there. */
  isUsed: boolean;
}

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
  /** What the page calls it. */
  title?: string;
}

export interface SweepOptions {
  volatileText: TextRules;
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

/** The words for kinds of things, with their ARIA roles. */
export const CONTROLS = {
  button: ['button'],
  link: ['link'],
  tab: ['tab'],
  'menu item': ['menuitem', 'menuitemcheckbox', 'menuitemradio'],
  option: ['option', 'radio'],
  checkbox: [],
  field: [],
  heading: ['heading'],
  image: ['img', 'image'],
  text: [],
} as const;
export const PARTS = {
  row: [],
  item: [],
  section: [],
  card: [],
  table: ['table', 'grid', 'treegrid'],
  list: ['list', 'listbox', 'tree'],
  form: ['form'],
  dialog: ['dialog', 'alertdialog'],
  menu: ['menu', 'menubar'],
  navigation: ['navigation'],
  header: ['banner'],
  footer: ['contentinfo'],
  sidebar: ['complementary'],
  diagram: ['graphics-document'],
} as const;

export type Kind = keyof typeof CONTROLS | keyof typeof PARTS;
/** What a thing is wanted for, which decides what a bare name may mean. */
export type Purpose =
  'click' | 'fill' | 'read' | 'choose' | 'tick' | 'upload' | 'press' | 'operate' | 'option' | 'openedOption' | 'part';

/** The elements that a part is made of, or null for the whole frame. Those `beside` may or may not belong to it. */
export interface Scope {
  roots: number[] | null;
  beside?: number[];
}

export interface Query {
  name: string | null;
  kind: Kind | null;
  purpose: Purpose;
  wants: 'one' | 'nth' | 'count';
  /** What a selector has found, in place of the name. */
  ids?: number[];
}

export interface Found extends Scope {
  id: number;
  score: number;
}

export interface FieldState {
  role: string;
  value: string;
  isSecret: boolean;
  isTyped: boolean;
  /** What is typed into it is drawn by something else. */
  isProxy: boolean;
  maxLength: number | null;
  /** For the browser's own list. */
  options: { label: string; isDisabled: boolean; isKept: boolean }[] | null;
  /** Its choices are on show without a click. */
  isOpen: boolean;
  ticked: boolean | 'half';
  /** Null for what cannot be operated at all. */
  isDisabled: boolean | null;
}

/** Why a text that is there may not count. It ends a sentence that begins "It is there, but". */
export type Doubt = string;

export interface Sought {
  text: string;
  /** It has to begin a phrase. */
  isPhrase: boolean;
}

export interface Reading {
  /** For each place that has the text. Null where only its ink is left to be seen. */
  doubts: (Doubt | null)[];
  frames: number[];
  hasText: boolean;
  /** What says that the page is still loading. */
  loading: string | null;
  timersDueIn: number;
}

/** What follows a label. */
export interface Labelled {
  value: string;
  /** The label begins a phrase. */
  isWholeLabel: boolean;
  /** More values stand under it. */
  isColumn: boolean;
  isInField: boolean;
}

export interface InkSpot {
  rect: Rect;
  isLetter: boolean;
}

/** The project's selectors: of its masks and rules, of what is hidden, and of what means "not loaded yet". */
export interface PageSettings {
  selectors: string[];
  hide: string[];
  loading: string[];
}
