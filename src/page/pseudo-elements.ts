// Finds the badges and veils that `::before` and `::after` lay over an element. They have no box to ask for.
import { intersection, moved, type Rect, rounded } from '../core/rect.js';
import { addStyleSheet, type Undo, undoAll } from './dom.js';
import { type Box, boxes, centreOf, chain, innerRect, isAbove, isInside, windowRect } from './tree.js';

interface Pseudo {
  owner: Box;
  rect: Rect;
}

/** By the root box, which each new survey makes anew. */
const positioned = new WeakMap<Box, { owner: Box; style: CSSStyleDeclaration }[]>();

function paints({
  content,
  position,
  display,
  opacity,
  backgroundColor,
  backgroundImage,
}: CSSStyleDeclaration): boolean {
  if (/^(none|normal)$/.test(content) || !/absolute|fixed/.test(position) || display === 'none' || opacity === '0')
    return false;
  return !/^"\s*"$/.test(content) || !/rgba|\/ 0/.test(backgroundColor) || backgroundImage.includes('url(');
}

function rectOfPseudo(owner: Box, style: CSSStyleDeclaration): Rect {
  const px = (...names: string[]): number =>
    names.reduce((sum, name) => sum + (Number.parseFloat(style.getPropertyValue(name)) || 0), 0);
  const edges = (...sides: string[]): number =>
    style.boxSizing === 'border-box' ? 0 : px(...sides.flatMap((side) => [`padding-${side}`, `border-${side}-width`]));
  const holder = chain(owner, 'parent').find((box) => box.position !== 'static' || box.style.transform !== 'none');
  const start =
    style.position === 'fixed'
      ? windowRect()
      : holder
        ? innerRect(holder.element)
        : moved(windowRect(), -scrollX, -scrollY);
  const { e, f } = new DOMMatrix(style.transform);
  return {
    x: start.x + px('left', 'margin-left') + e,
    y: start.y + px('top', 'margin-top') + f,
    width: px('width') + edges('left', 'right'),
    height: px('height') + edges('top', 'bottom'),
  };
}

function allPseudos(): Pseudo[] {
  const [root] = boxes();
  if (!root) return [];
  const stylesOf = (owner: Box): CSSStyleDeclaration[] =>
    ['::before', '::after'].map((name) => getComputedStyle(owner.element, name));
  const found =
    positioned.get(root) ??
    boxes().flatMap((owner) =>
      owner.unseen || owner.masked
        ? []
        : stylesOf(owner)
            .filter(paints)
            .map((style) => ({ owner, style })),
    );
  positioned.set(root, found);
  return found.map(({ owner, style }) => ({ owner, rect: rectOfPseudo(owner, style) }));
}

export function pseudosOver(box: Box, area: Rect): Rect[] {
  const touching = allPseudos().filter(({ owner, rect }) => {
    const { width, height } = intersection(rect, area);
    return Math.min(width, height) > 3 && !isInside(owner, box);
  });
  const undo: Undo = [];
  if (touching.length > 0) addStyleSheet('::before, ::after { pointer-events: auto !important }', undo);
  const over = touching.filter(({ owner, rect }) =>
    isAbove(owner.element, box.element, centreOf(intersection(rect, area))),
  );
  undoAll(undo);
  return over.map(({ rect }) => rounded(rect));
}
