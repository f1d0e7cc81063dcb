// What is not drawn at all, or lies where no user can get to it. Whether a text is shown is for its ink to say.
import { areaOf, bottom, contains, intersection, type Rect, right } from '../core/rect.js';
import { matches } from './dom.js';
import { type Box, boxOf, centreOf, chain, perBox, rectOf, windowOverflow, windowRect } from './tree.js';

/** A box that is taller may scroll by a script of its own. */
const FOLDED_PX = 40;
/** What is smaller may be a row's buttons, which show once the pointer is there. */
const PANEL_PX = 80;

export const boundsOf = perBox(({ element }): Rect => rectOf(element));
export const scrolls = ({ style }: Box): boolean => /auto|scroll/.test(style.overflowX + style.overflowY);
export const isFixed = perBox((box): boolean => (box.container ? isFixed(box.container) : box.position === 'fixed'));
export const clippersOf = perBox((box): Box[] => [
  ...(box.clips.includes(true) ? [box] : []),
  ...(box.container ? clippersOf(box.container) : []),
]);
const hasColour = (colour: string): boolean => !/^rgba\(.*, 0\)$|\/ 0\)$/.test(colour);
export const isFilled = ({ style }: Box): boolean =>
  hasColour(style.backgroundColor) || style.backgroundImage !== 'none';
export const isFramed = ({ style }: Box): boolean => !/(^| )0px/.test(style.borderWidth) || style.boxShadow !== 'none';

const isClippedAway = perBox(
  ({ style, parent }): boolean =>
    /^(circle\(0|inset\((50|100)%\))/.test(style.clipPath) || Boolean(parent && isClippedAway(parent)),
);

function showsItsBack(box: Box): boolean {
  const turns = ({ style }: Box): boolean =>
    new DOMMatrix(style.transform).m33 < 0 !== /^[xy] 180deg/.test(style.rotate);
  const face = box.style.backfaceVisibility === 'hidden' ? box : box.parent;
  return face?.style.backfaceVisibility === 'hidden' && chain(face, 'parent').filter(turns).length % 2 === 1;
}

/** A user scrolls to what lies further on in a pane, so the boxes around that pane are asked about the pane instead. */
export function isWithinReach(box: Box, own: Rect): boolean {
  let rect = own;
  for (const clipper of clippersOf(box)) {
    const [room, [sideways, downwards]] = [boundsOf(clipper), clipper.clips];
    const isBeyond = rect.x >= right(room) - 1 || right(rect) <= room.x;
    if (isBeyond && sideways && /hidden|clip/.test(clipper.style.overflowX)) return false;
    const along = {
      ...room,
      ...(!sideways && { x: rect.x, width: rect.width }),
      ...((!downwards || room.height > FOLDED_PX) && { y: rect.y, height: rect.height }),
    };
    rect = scrolls(clipper) ? room : intersection(rect, along);
  }
  const isBeside = right(rect) <= 0 || rect.x >= innerWidth;
  const isOutside = isFixed(box)
    ? isBeside || rect.y >= innerHeight || bottom(rect) <= 0
    : bottom(rect) + scrollY <= 0 ||
      (isBeside && /hidden|clip/.test(getComputedStyle(windowOverflow()).overflowX)) ||
      (right(rect) + scrollX <= 0 && document.dir !== 'rtl');
  return areaOf(rect) > 1 && !isOutside && !isClippedAway(box) && !showsItsBack(box);
}

export function hasInkColour(box: Box): boolean {
  return hasColour(box.style.color) || chain(box, 'parent').some(({ style }) => style.backgroundClip === 'text');
}

/** Some pages fade their content in on scrolling. */
export const mayFadeIn = (box: Box): boolean => boundsOf(box).y > innerHeight;

const isInFadedPanel = perBox((box): boolean => {
  if (!box.transparent) return false;
  const isPanel = box.style.pointerEvents === 'none' || boundsOf(box).height > PANEL_PX;
  return (box.style.opacity === '0' && isPanel && !mayFadeIn(box)) || Boolean(box.parent && isInFadedPanel(box.parent));
});

/** The boxes that lie over this one and those around it, at the point of the window that is nearest to it. */
function boxesOver(box: Box): Box[] {
  const { x, y } = centreOf(boundsOf(box));
  const near = (at: number, size: number): number => Math.max(1, Math.min(size - 1, at));
  const stack = document.elementsFromPoint(near(x, innerWidth), near(y, innerHeight));
  const around = chain(box, 'parent').map(({ element }) => element);
  const depth = stack.findIndex((each) => around.includes(each) || box.element.contains(each));
  return stack.slice(0, Math.max(0, depth)).flatMap((each) => boxOf(each) ?? []);
}

/** Some drawers lie behind the page, which slides away to open them. */
const isBehindPage = perBox((box): boolean => {
  if (box.position !== 'fixed') return Boolean(box.parent && isBehindPage(box.parent));
  const room = intersection(boundsOf(box), windowRect());
  const hidesIt = (cover: Box): boolean => !isFixed(cover) && isFilled(cover) && contains(boundsOf(cover), room);
  return room.height > PANEL_PX && boxesOver(box).some(hidesIt);
});

/** Whether a user can get to it. What is merely transparent counts: a page may show it on hover, or draw it otherwise. */
export function isInSight(box: Box): boolean {
  if (box.style.display === 'contents')
    return box.children.some(isInSight) || Boolean(box.parent && isInSight(box.parent));
  const isShut = Boolean(box.parent && isInFadedPanel(box.parent)) || box.style.visibility !== 'visible';
  return !isShut && isWithinReach(box, boundsOf(box)) && !isBehindPage(box);
}

/** Whether a dialog, or a layer over the whole window, keeps the user from it. `modal` is the dialog on top. */
export function isBlocked(box: Box, modal: Box | undefined): boolean {
  const around = chain(box, 'parent');
  const isLayer = (cover: Box): boolean => isFixed(cover) && areaOf(boundsOf(cover)) >= 0.9 * areaOf(windowRect());
  const isOutside = modal && !around.includes(modal) && (matches(modal.element, ':modal') || !around.some(isFloating));
  return (
    Boolean(isOutside) || around.some(({ element }) => element.hasAttribute('inert')) || boxesOver(box).some(isLayer)
  );
}

export const isFloating = ({ position }: Box): boolean => position === 'fixed' || position === 'absolute';
