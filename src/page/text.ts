// What a page says, in its order: the pieces of text, how each follows the last, and where the layout begins a phrase.
import { bottom, type Rect, right, union } from '../core/rect.js';
import { CENTS, fold, GAP } from '../core/text-match.js';
import { childrenOf, oneLine, textsUnder } from './dom.js';
import { complaintAbout } from './native-ui.js';
import { isControl, isField } from './roles.js';
import { hidesItsText } from './secret-fields.js';
import { type Box, boxes, boxOf, chain, isInside, perBox, rectOf } from './tree.js';
import { boundsOf, hasInkColour, isFilled, isFramed, isWithinReach } from './visibility.js';

export interface Piece {
  box: Box;
  /** An element stands for a text that has no node, such as a field's value. */
  node: Text | Element;
  /** A `complaint` is the browser's own, and lies outside the page. */
  kind: 'text' | 'generated' | 'value' | 'placeholder' | 'image' | 'complaint';
  source: string;
  /** Folded. */
  text: string;
  lines: [first: Rect, last: Rect];
  joint: '' | typeof GAP | typeof CENTS;
  starts: boolean;
  /** It is neither in the paragraph of the piece before it, nor close to that on its line. */
  isApart: boolean;
}

/** The pieces from one phrase's start to the next. */
export interface Segment {
  pieces: Piece[];
  /** The box around them all. */
  box: Box;
  /** The place of its first piece in the page. */
  at: number;
  text: string;
}

interface Read {
  root: Box | undefined;
  pieces: Piece[];
  ranges: Map<Box, [number, number]>;
  segments: Segment[];
}

const LONG_LIST = 200;

export const isLevel = (a: Rect, b: Rect): boolean =>
  Math.min(bottom(a), bottom(b)) - Math.max(a.y, b.y) > Math.min(a.height, b.height) / 3;
export const isInColumn = (a: Rect, b: Rect): boolean => Math.min(right(a), right(b)) - Math.max(a.x, b.x) > 2;
export const gapBetween = (a: Rect, b: Rect): number => Math.min(Math.abs(b.x - right(a)), Math.abs(a.x - right(b)));
export const textOf = (pieces: Piece[]): string =>
  pieces.map(({ joint, text }, at) => (at > 0 ? joint : '') + text).join('');
export const sourceOf = (pieces: Piece[]): string =>
  oneLine(
    pieces
      .map(({ joint, source }) => (joint && ' ') + source)
      .join('')
      .replace(/[\p{Cf}\p{Co}]/gu, ''),
  );
export const rectOfPieces = (pieces: Piece[]): Rect => pieces.flatMap(({ lines }) => lines).reduce(union);
export const boxAround = (all: { box: Box }[]): Box | undefined =>
  chain(all[0]?.box ?? null, 'parent').find((outer) => all.every(({ box }) => isInside(box, outer)));

export const languageOf = perBox(
  ({ element, parent }): string => element.getAttribute('lang') ?? (parent ? languageOf(parent) : ''),
);
export const paragraphOf = perBox(
  (box): Box => (box.parent && /^(inline|contents|ruby)$/.test(box.style.display) ? paragraphOf(box.parent) : box),
);

/** The link, button, cell or badge that it lies in. What a search has marked is no badge. */
const ownBoxOf = perBox((box): Box => {
  const isBadge =
    (isFilled(box) || isFramed(box)) && box.style.paddingLeft !== '0px' && box.element.localName !== 'mark';
  const isOwn =
    isBadge || isControl(box.element) || isField(box.element) || /table-cell|list-item/.test(box.style.display);
  return isOwn || !box.parent ? box : ownBoxOf(box.parent);
});

function relationOf(last: Piece, { box, lines: [line], source }: Piece): Pick<Piece, 'joint' | 'starts' | 'isApart'> {
  const isSameParagraph = paragraphOf(last.box) === paragraphOf(box);
  const size = Number.parseFloat(box.style.fontSize);
  const gap = isLevel(last.lines[1], line) ? gapBetween(last.lines[1], line) : null;
  const isCents = /\d$/.test(last.source) && /^\d/.test(source) && last.box.style.fontSize !== box.style.fontSize;
  const isSpaced =
    gap === null ? !isSameParagraph || /^pre/.test(box.style.whiteSpace) : gap >= size * (isSameParagraph ? 0.7 : 0.45);
  return {
    joint: gap === null || gap > 1 ? GAP : isCents ? CENTS : '',
    starts: isSpaced || ownBoxOf(last.box) !== ownBoxOf(box),
    isApart: !isSameParagraph && (gap === null || gap > size),
  };
}

function valuesOf(box: Box): [kind: Piece['kind'], source: string, node?: Element][] {
  const { element } = box;
  if (element instanceof HTMLImageElement) return [['image', element.alt]];
  if (element instanceof HTMLSelectElement)
    return element.multiple || element.size > 1
      ? [...element.options].filter(({ hidden }) => !hidden).map((option) => ['text', option.label, option])
      : [['value', element.selectedOptions[0]?.label ?? '']];
  if (!element.matches('textarea, input:not([type=checkbox], [type=radio], [type=range], [type=color], [type=file])'))
    return [];
  const { value, type, placeholder } = element as HTMLInputElement;
  if (value === '') return [['placeholder', placeholder]];
  return type === 'password' || hidesItsText(box) ? [] : [[/submit|button|reset/.test(type) ? 'text' : 'value', value]];
}

function read(root: Box | undefined, isSkipped: (box: Box) => boolean): Read {
  const [pieces, ranges, range]: [Piece[], Map<Box, [number, number]>, Range] = [[], new Map(), document.createRange()];
  /** How the next piece follows, where its place cannot tell. */
  let forced: Partial<Piece> = {};
  const BREAK = { joint: GAP, starts: true } as const;
  const add = (box: Box, node: Piece['node'], kind: Piece['kind'], source: string, lines: Piece['lines']): void => {
    const text = fold(
      /^(pre|break)/.test(box.style.whiteSpace) ? source : source.replaceAll('\n', ' '),
      languageOf(box),
    );
    if (!text.trim()) return;
    const [piece, last] = [{ box, node, kind, source, text, lines, ...BREAK, isApart: true }, pieces.at(-1)];
    pieces.push(last ? Object.assign(piece, relationOf(last, piece), forced) : piece);
    forced = {};
  };
  const addWhole = (box: Box, kind: Piece['kind'], source: string, node: Element = box.element): void => {
    if (!source || !isWithinReach(box, boundsOf(box))) return;
    forced = BREAK;
    add(box, node, kind, source, [rectOf(node), rectOf(node)]);
    forced = BREAK;
  };
  const addGenerated = (box: Box, pseudo: string): void => {
    const style = getComputedStyle(box.element, pseudo);
    const words = /^"((?:[^"\\]|\\.)+)"/.exec(style.content)?.[1]?.replace(/\\a ?/g, ' ').replace(/\\(.)/g, '$1');
    if (!words || style.display === 'none' || style.visibility !== 'visible' || style.opacity === '0') return;
    const count = pieces.length;
    addWhole(box, 'generated', words);
    const isRunOn =
      style.display === 'inline' && style.margin === '0px' && style.padding === '0px' && box.texts.length > 0;
    if (isRunOn && pieces.length > count) {
      const runsOn = { joint: '', starts: false, isApart: false } as const;
      forced = pseudo === '::before' ? runsOn : {};
      if (pseudo === '::after') Object.assign(pieces[count] ?? {}, runsOn);
    }
  };
  const addText = (box: Box, node: Text): void => {
    range.selectNodeContents(node);
    const lines = range.getClientRects();
    const [first, last] = [lines[0], lines[lines.length - 1]];
    if (
      first &&
      last &&
      !hidesItsText(box) &&
      hasInkColour(box) &&
      isWithinReach(box, lines.length > 1 ? rectOf(range) : first)
    )
      add(box, node, 'text', node.data, [first, last]);
  };
  const visit = (box: Box): void => {
    const [{ element, style }, from] = [box, pieces.length];
    if (element.localName === 'br') forced = BREAK;
    if (element.localName === 'rt' || isSkipped(box)) return;
    const isVisible = style.visibility === 'visible';
    if (isVisible) {
      for (const [kind, source, node] of valuesOf(box)) addWhole(box, kind, source, node);
      addWhole(box, 'complaint', complaintAbout(element));
      addGenerated(box, '::before');
    }
    const hasText =
      isVisible &&
      box.texts.length > 0 &&
      !element.matches('details:not([open])') &&
      style.contentVisibility !== 'hidden';
    for (const child of hasText ? childrenOf(element) : box.children.map((each) => each.element)) {
      const inner = boxOf(child);
      if (inner) visit(inner);
      else if (child instanceof Text && child.data.trim()) addText(box, child);
    }
    if (isVisible) addGenerated(box, '::after');
    ranges.set(box, [from, pieces.length]);
  };
  if (root) visit(root);
  const segments: Segment[] = [];
  for (const [at, piece] of pieces.entries()) {
    if (piece.starts) segments.push({ pieces: [], box: piece.box, at, text: '' });
    segments.at(-1)?.pieces.push(piece);
  }
  for (const segment of segments)
    Object.assign(
      segment,
      { text: textOf(segment.pieces) },
      segment.pieces.length > 1 && { box: boxAround(segment.pieces) },
    );
  return { root, pieces, ranges, segments };
}

const bare = (text: string): string =>
  fold(text)
    .normalize('NFD')
    .replace(/[^\p{L}\p{N}]|[iı]/gu, '');
let last: Read | undefined;

/** Of a long list, only the first member is read, and those that lie in one of `roots` and may say the `name`. */
export function readPage(name: string | null, roots: Box[]): void {
  const [wanted, holders] = [bare(name ?? ''), new Set(roots.flatMap((root) => chain(root, 'parent')))];
  const said = ({ element }: Box): string =>
    textsUnder(element)
      .map((each) => (each instanceof Text ? each.data : each.value))
      .join('');
  const isSkipped = (box: Box): boolean => {
    const members = box.parent?.children ?? [];
    if (members.length < LONG_LIST || box === members[0] || holders.has(box) || box.style.display.startsWith('inline'))
      return false;
    return !roots.some((root) => isInside(box, root)) || (wanted !== '' && !bare(said(box)).includes(wanted));
  };
  last = read(boxOf(document.documentElement), isSkipped);
}

function page(): Read {
  const root = boxOf(document.documentElement);
  if (!last || last.root !== root) last = read(root, () => false);
  return last;
}

/** From the place of its first piece in the page to the place after its last. */
export const rangeOf = (box: Box): [from: number, to: number] => page().ranges.get(box) ?? [0, 0];
export const piecesBetween = (from: number, to: number): Piece[] => page().pieces.slice(from, to);
export const piecesIn = (box: Box): Piece[] => piecesBetween(...rangeOf(box));
export const allSegments = (): Segment[] => page().segments;

export function boxesIn(roots: Box[]): Box[] {
  const within = (box: Box): Box[] => [box, ...box.children.flatMap(within)];
  return roots[0]?.parent ? roots.flatMap(within) : boxes();
}

export function segmentsIn(roots: Box[]): Segment[] {
  const ranges = roots.map(rangeOf);
  return allSegments().filter(({ at }) => ranges.some(([from, to]) => at >= from && at < to));
}
