// Brings a text into the window and hides its ink, so that two pictures can tell whether it is shown.
import { contains, type Point, placed, type Rect } from '../core/rect.js';
import { charactersOf, fold, hasWords } from '../core/text-match.js';
import { addStyleSheet, nextFrame, type Undo, undoAll, unnoticed } from './dom.js';
import { hush } from './event-filter.js';
import { pageElement, pageScrollsAlong } from './panes.js';
import type { InkSpot } from './protocol.js';
import { pan, visualRect } from './scrolling.js';
import { animations } from './stabilisers/animations.js';
import { caption } from './stabilisers/caption.js';
import { caret } from './stabilisers/caret.js';
import { allowHover, keepHover, unpinMenus } from './stabilisers/hover.js';
import { languageOf, type Piece } from './text.js';
import { type Box, centreOf, chain, contentPlace, innerRect, perBox, rectOf, windowRect } from './tree.js';
import { clippersOf, isBlocked, isFixed, scrolls } from './visibility.js';

export interface Character {
  piece: Piece;
  isLetter: boolean;
  place(): Rect;
}

const MARK = 'data-cabinet-verify-ink';
const NO_INK = `[${MARK}=text], [${MARK}=text]::placeholder, [${MARK}=text]::before, [${MARK}=text]::after {
  -webkit-text-fill-color: transparent !important; -webkit-text-stroke-color: transparent !important }
[${MARK}=svg] { fill: transparent !important; stroke: transparent !important }
[${MARK}=ground] { background: none !important }`;

const isBehindLayer = perBox((box) => isBlocked(box, undefined));
const [held, hidden]: [Undo, Undo] = [[], []];
let endHush: (() => void) | null = null;

/** Those from `start` to `end` of the piece's folded text. A text with no node counts as one. */
export function charactersIn(piece: Piece, start: number, end: number): Character[] {
  const { node, kind, source, box } = piece;
  if (node instanceof Element)
    return kind === 'complaint' ? [] : [{ piece, isLetter: false, place: () => rectOf(node) }];
  const characters: Character[] = [];
  let [at, offset] = [0, 0];
  for (const character of charactersOf(source)) {
    if (offset >= end) break;
    const [folded, from] = [fold(character, languageOf(box)), at];
    const place = (): Rect => {
      const range = document.createRange();
      range.setStart(node, Math.min(from, node.length));
      range.setEnd(node, Math.min(from + character.length, node.length));
      return rectOf(range);
    };
    if (offset >= start && folded.trim()) characters.push({ piece, isLetter: hasWords(folded), place });
    [at, offset] = [at + character.length, offset + folded.length];
  }
  return characters;
}

/** Scrolls as a user could, until the place is `stop` of the way down the view. The page does not hear of it. */
function scrollTo(box: Box, place: () => Rect, stop: number): void {
  // The wheel does not reach a pane through a dialog's backdrop.
  const isFree = !isBehindLayer(box);
  endHush ??= hush();
  keepHover();
  const along = ({ style }: Box): boolean[] =>
    [style.overflowX, style.overflowY].map((each) => !/hidden|clip/.test(each));
  const surfaces = [
    ...clippersOf(box)
      .filter((pane) => isFree && scrolls(pane))
      .map((pane) => ({ element: pane.element, room: () => innerRect(pane.element), along: along(pane) })),
    ...(isFixed(box) ? [] : [{ element: pageElement(), room: windowRect, along: pageScrollsAlong() }]),
  ];
  const distance = (room: Rect, [sideways, downwards]: boolean[]): Point => {
    const { x, y } = centreOf(place());
    return { x: sideways ? x - room.x - room.width * stop : 0, y: downwards ? y - room.y - room.height * stop : 0 };
  };
  for (const { element, room, along: ways } of surfaces) {
    const [{ scrollLeft, scrollTop }, { x, y }] = [element, distance(room(), ways)];
    held.push(() => element.scrollTo({ left: scrollLeft, top: scrollTop, behavior: 'instant' }));
    element.scrollBy({ left: x, top: y, behavior: 'instant' });
  }
  const visual = visualRect();
  if (window !== top || contains(visual, place())) return;
  const { x, y } = distance(visual, [true, true]);
  held.push(() => pan(visual));
  pan({ ...visual, x: Math.max(0, visual.x + x), y: Math.max(0, visual.y + y) });
}

/** Holds the page still. With a `stop`, it first scrolls to the place. */
export function aim(box: Box, place: () => Rect, stop: number | null): void {
  if (stop !== null) scrollTo(box, place, stop);
  for (const stabiliser of [animations, caret, caption]) stabiliser.hold?.(held);
}

/** Where the pixels have to differ. A letter has ink in the middle of its line, so a sliver of it is not enough. */
export function spotOf({ isLetter, place }: Character): InkSpot {
  const rect = place();
  return { rect: isLetter ? { ...rect, y: rect.y + rect.height / 5, height: rect.height * 0.6 } : rect, isLetter };
}

/** `aim` for a place in the frame that the box holds. Gives where that frame then lies. */
export function aimAtFrame(box: Box, target: Rect, stop: number | null): ReturnType<typeof contentPlace> {
  aim(box, () => placed(target, contentPlace(box)), stop);
  return contentPlace(box);
}

/** The page's own transitions would make a fade of it. */
function atOnce(elements: Element[], change: () => void): void {
  const running = new Set(elements.flatMap((element) => element.getAnimations({ subtree: true })));
  unnoticed(change);
  for (const animation of elements.flatMap((element) => element.getAnimations({ subtree: true })))
    if (!running.has(animation) && animation instanceof CSSTransition) animation.cancel();
}

export function hideInk(characters: Character[]): void {
  const marks = new Map<Element, string>();
  for (const { node, box } of new Set(characters.map(({ piece }) => piece))) {
    const element = node instanceof Element ? node : box.element;
    marks.set(element, element instanceof SVGElement ? 'svg' : 'text');
    const ground = chain(box, 'parent').find(({ style }) => style.backgroundClip === 'text');
    if (ground) marks.set(ground.element, 'ground');
  }
  const elements = [...marks.keys()];
  addStyleSheet(NO_INK, hidden);
  atOnce(elements, () => {
    for (const [element, mark] of marks) element.setAttribute(MARK, mark);
  });
  hidden.push(() =>
    atOnce(elements, () => {
      for (const element of elements) element.removeAttribute(MARK);
    }),
  );
}

export function showInk(): void {
  undoAll(hidden);
}

/** Leaves the page as it was. */
export async function endInk(): Promise<void> {
  showInk();
  undoAll(held);
  if (!endHush) return;
  allowHover();
  await nextFrame();
  await nextFrame();
  unpinMenus();
  endHush?.();
  endHush = null;
}
