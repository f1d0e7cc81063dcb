// Whether a user can see a place on the page. The browser's hit test answers for every way of clipping or covering it.
import { areaOf, bottom, hasPoint, intersection, type Point, type Rect, right } from '../core/rect.js';
import { withHexColours } from './colours.js';
import { blurs, hidesAt, isOpaqueAt, layersAt, takesTheWheel } from './covers.js';
import { type Undo, undoAll } from './dom.js';
import { hushScrolling } from './event-filter.js';
import { pageElement } from './panes.js';
import type { Doubt, Sought } from './protocol.js';
import { type Box, centreOf, chain, innerRect, rectOf, windowOverflow, windowRect } from './tree.js';

/** It is not drawn anywhere that a user could get to. */
export const GONE = 'gone';
export const CUT_OFF: Doubt = 'it is cut off';
const COVERED: Doubt = 'something else covers it';
const OUT_OF_REACH: Doubt = 'it cannot be scrolled into view';
/** A box that is taller may scroll by a script of its own. */
const FOLDED_PX = 40;
/** How far down the view a place is scrolled, in turn, to get it from under a bar or a dialog. */
const STOPS = [0.5, 0.15, 0.85];

const scrolls = ({ style }: Box): boolean => /auto|scroll/.test(style.overflowX + style.overflowY);
export const isFixed = (box: Box): boolean => chain(box, 'container').at(-1)?.position === 'fixed';
const clippersOf = (box: Box): Box[] => chain(box, 'container').filter(({ clips }) => clips[0] || clips[1]);

/** A user scrolls to what lies further on in a pane, so the boxes around that pane are asked about the pane instead. */
export function isWithinReach(box: Box, own: Rect, isSure = false): boolean {
  let rect = own;
  for (const clipper of clippersOf(box)) {
    const [room, [sideways, downwards]] = [rectOf(clipper.element), clipper.clips];
    const mayScroll = !isSure && room.height > FOLDED_PX;
    const along = {
      ...room,
      ...(!sideways && { x: rect.x, width: rect.width }),
      ...(!downwards && { y: rect.y, height: rect.height }),
    };
    const isBeyond =
      /hidden|clip/.test(clipper.style.overflowX) && (rect.x >= right(room) - 1 || right(rect) <= room.x);
    if (isBeyond && sideways) return false;
    rect = scrolls(clipper) ? room : intersection(mayScroll ? { ...rect, y: along.y } : rect, along);
  }
  const isOutside = isFixed(box)
    ? rect.x >= innerWidth || rect.y >= innerHeight || right(rect) <= 0 || bottom(rect) <= 0
    : bottom(rect) + scrollY <= 0 || (right(rect) + scrollX <= 0 && document.dir !== 'rtl');
  const isOffTheSide =
    (rect.x >= document.documentElement.clientWidth || right(rect) <= 0) &&
    /hidden|clip/.test(getComputedStyle(windowOverflow()).overflowX);
  return areaOf(rect) > 1 && !isOutside && !isOffTheSide;
}

/** `beneath` begins with the text's own element. Where a picture or a pseudo-element may lie between, nothing is known. */
function hasColourOfGround({ element, style }: Box, beneath: Element[], point: Point): boolean {
  if (element instanceof SVGElement || style.textShadow !== 'none' || style.webkitTextStrokeWidth !== '0px')
    return false;
  if (style.webkitTextFillColor !== style.color) return false;
  for (const each of beneath) {
    const own = getComputedStyle(each);
    const mayBePainted =
      own.backgroundImage !== 'none' ||
      each.matches('img, svg, svg *, video, canvas, iframe, input, select, textarea, button') ||
      ['::before', '::after'].some((pseudo) => getComputedStyle(each, pseudo).content !== 'none');
    if (mayBePainted) return false;
    const ground = withHexColours(own.backgroundColor);
    if (!/^#.{6}00$/.test(ground)) return isOpaqueAt(each, point) && ground === withHexColours(style.color);
  }
  const isPlainWhite =
    window === top &&
    style.colorScheme === 'normal' &&
    /^rgba\(0, 0, 0, 0\) none/.test(getComputedStyle(document.body).background);
  return isPlainWhite && withHexColours(style.color) === '#ffffff';
}

function hitTest(box: Box, point: Point, covers: Rect[]): Doubt | null {
  if (point.x < 0 || point.x >= innerWidth) return GONE;
  if (point.y < 0 || point.y >= innerHeight) return OUT_OF_REACH;
  const layers = layersAt(box, point);
  if (!layers) return GONE;
  if (layers.above.some((element) => hidesAt(element, point))) return COVERED;
  if (covers.some((cover) => hasPoint(cover, point))) return COVERED;
  if (chain(box, 'parent').some(({ style }) => blurs(style.filter))) return 'it is blurred';
  const isGround = layers.beneath.length > 0 && hasColourOfGround(box, layers.beneath, point);
  return isGround ? 'it has the colour of its background' : null;
}

function scrollTo(box: Box, place: () => Rect, stop: number, undo: Undo): void {
  const panes = clippersOf(box).filter(scrolls);
  const surfaces = [
    ...panes.map(({ element, style }) => ({ element, style, view: () => innerRect(element) })),
    ...(isFixed(box) ? [] : [{ element: pageElement(), style: getComputedStyle(windowOverflow()), view: windowRect }]),
  ];
  for (const { element, style, view } of surfaces) {
    const [{ x, y }, room, { scrollLeft, scrollTop }] = [centreOf(place()), view(), element];
    const by = (overflow: string, distance: number): number => (/hidden|clip/.test(overflow) ? 0 : distance);
    undo.push(() => element.scrollTo({ left: scrollLeft, top: scrollTop, behavior: 'instant' }));
    element.scrollBy({
      left: by(style.overflowX, x - room.x - room.width * stop),
      top: by(style.overflowY, y - room.y - room.height * stop),
      behavior: 'instant',
    });
  }
}

/** `GONE`, a doubt, or null if it can be seen. Whatever is scrolled is put back before the page can notice. */
export function doubtAbout(box: Box, place: () => Rect, { mayScroll, covers }: Sought): Doubt | null {
  if (!isWithinReach(box, place(), true)) return isWithinReach(box, place()) ? CUT_OFF : GONE;
  let doubt = hitTest(box, centreOf(place()), covers);
  if (!doubt || !mayScroll) return doubt && OUT_OF_REACH;
  const [undo, doubts]: [Undo, (Doubt | null)[]] = [[], []];
  const offsetOf = ({ element }: Box): string => `${element.scrollLeft} ${element.scrollTop}`;
  const panes = clippersOf(box).map((pane) => ({ pane, offset: offsetOf(pane) }));
  const isBarred = (point: Point): boolean =>
    panes.some(({ pane, offset }) => offsetOf(pane) !== offset && !takesTheWheel(pane, point));
  hushScrolling();
  for (const stop of STOPS) {
    scrollTo(box, place, stop, undo);
    const point = centreOf(place());
    doubt = hitTest(box, point, covers) ?? (isBarred(point) ? COVERED : null);
    doubts.push(doubt);
    if (!doubt) break;
  }
  undoAll(undo);
  return doubt && (doubts.find((each) => each !== GONE) ?? GONE);
}
