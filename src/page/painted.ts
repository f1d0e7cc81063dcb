// What is painted in a region of the window: text, fields, media and coloured boxes, with the styles that paint them.

import { areaOf, intersection, overlaps, type Rect } from '../core/rect.js';
import type { OutlineItem } from '../core/screen.js';
import { withHexColours } from './colours.js';
import { oneLine } from './dom.js';
import { fieldText, hidesItsText } from './secret-fields.js';
import { type Box, boxes, chain, clipper, rectOf } from './tree.js';

export interface Painted {
  owner: Box;
  node: Element | Text;
  kind: OutlineItem['kind'];
  /** Less what its containers clip. */
  rect: Rect;
  order: number;
  isCut: boolean;
}

const MEDIA = new Set(['img', 'canvas', 'video', 'audio', 'iframe', 'frame', 'embed', 'object', 'image']);
const FIELDS = new Set(['input', 'textarea', 'select', 'progress', 'meter']);
const ROLES: Partial<Record<string, string>> = {
  a: 'link',
  button: 'button',
  summary: 'button',
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, 'heading'])),
  td: 'cell',
  th: 'cell',
  li: 'listitem',
  label: 'label',
  nav: 'navigation',
  header: 'banner',
  dialog: 'dialog',
  img: 'image',
  svg: 'image',
};
/** Each with the value at which it paints nothing. */
const BOX_STYLES = {
  'background-color': 'rgba(0, 0, 0, 0)',
  'background-image': 'none',
  'box-shadow': 'none',
  'border-width': '0px',
  'outline-style': 'none',
};
const MORE_BOX_STYLES = { 'border-radius': '0px', opacity: '1', filter: 'none', transform: 'none' };
const TEXT_STYLES = {
  color: '',
  'font-family': '',
  'font-size': '',
  'font-weight': '400',
  'font-style': 'normal',
  'text-decoration-line': 'none',
  'text-transform': 'none',
  'letter-spacing': 'normal',
  'text-shadow': 'none',
  opacity: '1',
};

const kinds = new WeakMap<Box, Painted['kind'] | null>();
const layers = new WeakMap<Box, OutlineItem['layer']>();
const styles = new WeakMap<Box, Partial<Record<Painted['kind'], string>>>();

function css(style: CSSStyleDeclaration, wanted: Record<string, string>): string[] {
  return Object.entries(wanted).flatMap(([name, plain]) => {
    // An address may hold a token.
    const value = style.getPropertyValue(name).replace(/url\("(?:[^"\\]|\\.)*"\)/g, 'url()');
    return value === plain ? [] : `${name}: ${withHexColours(value)}`;
  });
}

/** A drawing with no text in it is one picture. */
function isIcon(element: Element): boolean {
  return element.localName === 'svg' && !element.querySelector('text, foreignObject');
}

function findKind({ element, style, parent }: Box): Painted['kind'] | null {
  if (parent && element instanceof SVGElement && chain(parent, 'parent').some((box) => kindOf(box) === 'media'))
    return null;
  if (MEDIA.has(element.localName) || isIcon(element)) return 'media';
  if (FIELDS.has(element.localName)) return 'field';
  if (element instanceof SVGGeometryElement || css(style, BOX_STYLES).length > 0) return 'box';
  // An icon font draws into an element that has no content of its own.
  const isGlyph = !element.hasChildNodes() && /^["']./.test(getComputedStyle(element, '::before').content);
  return isGlyph ? 'box' : null;
}

export function kindOf(box: Box): Painted['kind'] | null {
  if (!kinds.has(box)) kinds.set(box, findKind(box));
  return kinds.get(box) ?? null;
}

function findStyle({ element, style }: Box, kind: Painted['kind']): string {
  const drawn = element instanceof SVGElement ? css(style, { fill: '', stroke: 'none' }) : [];
  if (kind === 'text') return [...css(style, TEXT_STYLES), ...drawn].join('; ');
  return [
    ...css(style, BOX_STYLES),
    ...(style.borderWidth === '0px' ? [] : css(style, { 'border-color': '', 'border-style': '' })),
    ...css(style, MORE_BOX_STYLES),
    ...(kind === 'field' || isIcon(element) || !element.hasChildNodes() ? css(style, { color: '' }) : []),
    ...drawn,
  ].join('; ');
}

function roleOf({ element }: Box): string | undefined {
  const role = element.getAttribute('role');
  if (role && role !== 'presentation' && role !== 'none') return role;
  return element instanceof HTMLInputElement ? `${element.type} input` : ROLES[element.localName];
}

function layerOf(box: Box): OutlineItem['layer'] {
  if (!layers.has(box)) {
    const { position, parent, style } = box;
    const isRaised = position === 'sticky' || (position === 'absolute' && Number(style.zIndex) > 0);
    const outer = parent ? layerOf(parent) : undefined;
    layers.set(box, position === 'fixed' ? 'fixed' : (outer ?? (isRaised ? 'raised' : undefined)));
  }
  return layers.get(box);
}

export function itemOf({ owner, node, kind, rect, isCut }: Painted): OutlineItem {
  const known = styles.get(owner) ?? {};
  known[kind] ??= findStyle(owner, kind);
  styles.set(owner, known);
  const { element } = owner;
  const look = { box: rect, style: known[kind], layer: layerOf(owner) };
  if (node instanceof Text) {
    const role = chain(owner, 'parent').slice(0, 4).map(roleOf).find(Boolean) ?? 'text';
    return { kind, role, text: hidesItsText(owner) ? '••••' : oneLine(node.data), isCut: isCut || undefined, ...look };
  }
  const text = kind === 'field' ? fieldText(owner) : kind === 'media' ? element.getAttribute('alt') : '';
  return { kind, role: roleOf(owner) ?? element.localName, text: oneLine(text), ...look };
}

/** `isWanted` picks among the boxes. The clipping of those in `unclipped` is left to the caller. */
export function paintedIn(region: Rect, isWanted: (box: Box) => boolean, unclipped: Box[] = []): Painted[] {
  const clipOf = clipper(unclipped);
  const range = document.createRange();
  const found: Painted[] = [];
  for (const [order, owner] of boxes().entries()) {
    if (owner.unseen || !isWanted(owner)) continue;
    const own = rectOf(owner.element);
    // Text may stick out of an element that has no size.
    if (areaOf(own) > 0 && !overlaps(own, region) && (owner.texts.length === 0 || owner.clips[1])) continue;
    const add = (node: Painted['node'], kind: Painted['kind'], whole: Rect, clip: Rect): void => {
      const rect = intersection(whole, clip);
      // Text in a box of one pixel is for screen readers.
      if (overlaps(rect, region) && (kind !== 'text' || areaOf(rect) > 1))
        found.push({
          owner,
          node,
          kind,
          rect,
          order,
          isCut: rect.width < whole.width - 1 || rect.height < whole.height - 4,
        });
    };
    const kind = overlaps(own, region) ? kindOf(owner) : null;
    if (kind) add(owner.element, kind, own, clipOf(owner));
    for (const text of owner.texts) {
      range.selectNodeContents(text);
      add(text, 'text', rectOf(range), clipOf({ ...owner, container: owner }));
    }
  }
  return found;
}
