// Tells what one window shows of a surface: its outline, its masks, and the panes and frames that are still to be seen.

import { areaOf, enclosing, grown, intersection, overlaps, type Rect, rounded, without } from '../core/rect.js';
import type { Mask } from '../core/screen.js';
import { idOf } from './dom.js';
import { maskRuleOf } from './masks.js';
import { isUncovered, noteSeen } from './overlays.js';
import { itemOf, kindOf, type Painted, paintedIn } from './painted.js';
import { cannotBeScrolled, isPane, pageScrolls, paneSurface, surfaceBox } from './panes.js';
import type { FramePlace, Look, Surface } from './protocol.js';
import { pseudosOver } from './pseudo-elements.js';
import {
  type Box,
  boxes,
  centreOf,
  chain,
  clipper,
  contentPlace,
  EVERYWHERE,
  innerRect,
  isAbove,
  isInside,
  rectOf,
  windowRect,
} from './tree.js';

function hasOpaqueBackground({ style, element }: Box): boolean {
  if (element instanceof SVGGeometryElement) return style.fill !== 'none' && style.fillOpacity === '1';
  return !/rgba|\/ 0/.test(style.backgroundColor) || style.backgroundImage.includes('url(');
}

/** What shows of other elements where `box` is: whatever lies over it, and text that shines through it. */
function othersOver(box: Box, rect: Rect, painted: Painted[]): Rect[] {
  const isSolid = kindOf(box) === 'media' || hasOpaqueBackground(box);
  return painted
    .flatMap(({ owner, kind, rect: other }) => {
      const shared = intersection(rect, other);
      const isOwn = owner.masked || isInside(owner, box) || (kind !== 'text' && isInside(box, owner));
      // The lines of a paragraph touch each other, and its box spans whatever is set into them.
      if (isOwn || Math.min(shared.width, shared.height) <= 3 || (kind === 'text' && isInside(box, owner))) return [];
      if (kind === 'box' && !hasOpaqueBackground(owner)) return [];
      const shinesThrough = !isSolid && (kind === 'text' || kind === 'field');
      return shinesThrough || isAbove(owner.element, box.element, centreOf(shared)) ? rounded(other) : [];
    })
    .concat(pseudosOver(box, rect));
}

function masksOf(box: Box, rule: string, clip: Rect, painted: () => Painted[]): Mask[] {
  // A wrapper with no box of its own stands for its children.
  const isWrapper = areaOf(rectOf(box.element)) === 0;
  const parts = isWrapper ? boxes().filter((other) => other.parent === box && !other.unseen) : [];
  return [
    ...[...box.element.getClientRects()]
      .map((rect) => intersection(rect, clip))
      .filter(areaOf)
      // A glyph may stick out of its box by a pixel.
      .flatMap((rect) => without([enclosing(intersection(grown(rect, 1), clip))], othersOver(box, rect, painted())))
      .map((rect) => ({ ...rect, rule })),
    ...parts.flatMap((part) => masksOf(part, rule, clip, painted)),
  ];
}

function placeOf(box: Box, clip: Rect, painted: () => Painted[]): FramePlace {
  const shown = intersection(innerRect(box.element), clip);
  const open = without([shown], othersOver(box, shown, painted()));
  return {
    id: idOf(box.element),
    ...contentPlace(box),
    clip: shown,
    open,
    scrolls: !/^(no|off|noscroll)$/i.test(box.element.getAttribute('scrolling') ?? ''),
  };
}

/** A grid may draw its scrollbars with panes that hold nothing. */
function isEmpty(pane: Box): boolean {
  if (
    pane.element.textContent?.trim() ||
    pane.element.matches('input, textarea') ||
    pane.style.backgroundImage !== 'none'
  )
    return false;
  return paintedIn(EVERYWHERE, (box) => box !== pane && isInside(box, pane), chain(pane, 'container')).length === 0;
}

export function look(surface: Surface, region: Rect): Look {
  const root = surface.kind === 'page' ? null : surfaceBox(surface);
  const view = intersection(region, windowRect());
  const isShown = (box: Box): boolean => !isUncovered(box);
  const isOwn = (box: Box): boolean => !root || isInside(box, root);
  const unclipped = chain(root && surface.kind === 'element' ? root.container : root, 'container');
  const own = paintedIn(view, (box) => !box.masked && isShown(box) && isOwn(box), unclipped).filter(
    ({ node }) => surface.kind !== 'pane' || node !== root?.element,
  );
  let all: Painted[] | undefined;
  const painted = (): Painted[] => (all ??= paintedIn(view, isShown));
  const found: Look = { items: [], masks: [], panes: [], frames: [], leftOut: [] };
  for (const each of own) found.items.push({ ...itemOf(each), id: idOf(each.node), order: each.order });
  noteSeen(found.items);

  const clipOf = clipper();
  for (const box of boxes()) {
    const { element } = box;
    const rule = box.masked ? maskRuleOf(element) : undefined;
    const isFrame = ['iframe', 'frame', 'embed', 'object'].includes(element.localName);
    if (box.unseen || !(rule || isFrame || box.clips[0] || box.clips[1]) || !isShown(box)) continue;
    const clip = intersection(clipOf(box), view);
    if (rule) found.masks.push(...masksOf(box, rule, clip, painted));
    if (box.masked || !isOwn(box) || !overlaps(grown(rectOf(element), -1), clip)) continue;
    if (isFrame) found.frames.push(placeOf(box, clip, painted));
    if (isPane(box) && !isEmpty(box)) found.panes.push(paneSurface(box));
    found.leftOut.push(...cannotBeScrolled(box));
  }
  if (!root && window !== top && pageScrolls()) found.panes.unshift({ ...surface, name: 'a frame' });
  if (document.contentType === 'application/pdf') found.leftOut.push('a PDF, of which only the part on show is seen');
  return found;
}
