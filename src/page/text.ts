// The text of a page in its order, and whether a user can read it where it says what is sought.
import { compoundAround, SIGN } from '../core/compound.js';
import type { Rect } from '../core/rect.js';
import { loadingSign, turning } from './activity.js';
import { coversOf } from './covers.js';
import { childrenOf, idOf, nodeOf, onEachRoot } from './dom.js';
import { CUT_OFF, doubtAbout, GONE, isWithinReach } from './legible.js';
import { complaintAbout } from './native-ui.js';
import { gapBetween, isLevel, type Placed, readsAsOne } from './one-text.js';
import { type Doubt, GAP, type Reading, type Sought } from './protocol.js';
import { hidesItsText } from './secret-fields.js';
import { type Box, boxes, boxOf, chain, forgetSurvey, rectOf } from './tree.js';

/** A check of the page would otherwise find what the step before it wrote. */
const IN_A_FIELD: Doubt = 'only in a field';
const APART: Doubt = 'only as texts that stand apart';
const UNDRAWN = /[\u00ad\u200b\u2060]/g;

interface Piece {
  box: Box;
  text: string;
  /** Where the text is not a node's, the whole box stands for it. */
  node?: Text;
  ends?: Placed['ends'];
  doubt?: Doubt;
  /** It goes on from the piece before it, with no gap. */
  touches?: boolean;
  /** It is the cents of the number before it. */
  isCents?: boolean;
  /** It may be a secret, and is never told. */
  isValue?: boolean;
}

const edited = new WeakSet<EventTarget>();

export function watchEditing(): void {
  onEachRoot((root) => {
    for (const type of ['beforeinput', 'input'])
      root.addEventListener(type, ({ target }) => target && edited.add(target), true);
  });
}

function hasInk({ style }: Box): boolean {
  return !/^rgba\(.*, 0\)$|\/ 0\)$/.test(style.color) || style.backgroundClip === 'text';
}

function generated(box: Box, pseudo: string): Piece[] {
  const { content, display, visibility, opacity } = getComputedStyle(box.element, pseudo);
  const words =
    display !== 'none' && visibility === 'visible' && opacity !== '0' && /^"((?:[^"\\]|\\.)*)"$/.exec(content)?.[1];
  return words ? [{ box, text: words.replace(/\\(.)/g, '$1') }] : [];
}

/** What a field or an image says. */
function ownWords(box: Box): Piece[] {
  const { element } = box;
  if (element instanceof HTMLImageElement) return [{ box, text: element.alt, doubt: 'only as the name of an image' }];
  if (element instanceof HTMLSelectElement) {
    const isOpen = element.multiple || element.size > 1;
    const doubt = edited.has(element) && !isOpen ? IN_A_FIELD : undefined;
    return [...(isOpen ? element.options : element.selectedOptions)].map(({ label }) => ({ box, text: label, doubt }));
  }
  if (!element.matches('textarea, input:not([type=checkbox], [type=radio], [type=range], [type=color], [type=file])'))
    return [];
  const { value, type, placeholder, readOnly, disabled } = element as HTMLInputElement;
  if (value === '' || /^(submit|button|reset)$/.test(type)) return [{ box, text: value || placeholder }];
  if (type === 'password' || hidesItsText(box)) return [];
  return [{ box, text: value, isValue: true, doubt: readOnly || disabled ? undefined : IN_A_FIELD }];
}

function doubtOfText(box: Box): Doubt | undefined {
  // Some pages fade their text in on scrolling.
  if (box.transparent) return 'it is still transparent';
  const isEditable = (box.element as HTMLElement).isContentEditable;
  return isEditable && chain(box, 'parent').some(({ element }) => edited.has(element)) ? IN_A_FIELD : undefined;
}

function walk(root: Box): { pieces: Piece[]; frames: Box[]; busy: string | null } {
  const [pieces, frames, turningNow, range]: [Piece[], Box[], Set<Element | null>, Range] = [
    [],
    [],
    turning(),
    document.createRange(),
  ];
  let busy: string | null = document.readyState === 'complete' ? null : 'it is still loading';
  let last: Rect | undefined;
  const addText = (box: Box, node: Text): void => {
    range.selectNodeContents(node);
    const lines = [...range.getClientRects()];
    const [first, whole] = [lines[0], rectOf(range)];
    const mayFadeIn = box.transparent && whole.y > innerHeight;
    if (!first || hidesItsText(box) || (box.unseen && !mayFadeIn) || !hasInk(box) || !isWithinReach(box, whole)) return;
    const before = pieces.findLast(({ text }) => text);
    // Cents are often set smaller, with no point before them.
    const areCents =
      /^\d/.test(node.data) && /\d$/.test(before?.text ?? '') && before?.box.style.fontSize !== box.style.fontSize;
    const isNext = last && isLevel(last, first) && gapBetween(last, first) <= 1;
    const [touches, isCents] = [isNext && !areCents, isNext && areCents && /^\d\d\b/.test(node.data)];
    last = lines.at(-1) ?? first;
    pieces.push({ box, node, touches, isCents, ends: [first, last], text: node.data, doubt: doubtOfText(box) });
  };
  const visit = (box: Box): void => {
    const { element } = box;
    const isSeen = !box.unseen && isWithinReach(box, rectOf(element));
    if (isSeen) {
      busy ??= loadingSign(box, turningNow);
      if (element.matches('iframe, frame')) frames.push(box);
      pieces.push(...ownWords(box), { box, text: complaintAbout(element) }, ...generated(box, '::before'));
    }
    const isFolded = element.matches('details:not([open])') || box.style.contentVisibility === 'hidden';
    const texts = new Set<Node>(isFolded ? [] : box.texts);
    for (const child of childrenOf(element)) {
      const inner = boxOf(child);
      if (inner) visit(inner);
      else if (texts.has(child)) addText(box, child as Text);
    }
    if (isSeen) pieces.push(...generated(box, '::after'));
  };
  visit(root);
  return { pieces: pieces.filter(({ text }) => text), frames, busy };
}

const tidy = (text: string): string => text.replace(UNDRAWN, '').normalize();
const joined = ({ text, touches }: Piece): string => (touches ? '' : GAP) + tidy(text);

/** Where the sign at `offset` of the piece's tidied text is drawn. */
function placeOf({ box, node, text }: Piece, offset: number): () => Rect {
  if (!node) return () => rectOf(box.element);
  let at = offset;
  while (at < text.length - 1 && tidy(text.slice(0, at + 1)).length <= offset) at++;
  const range = document.createRange();
  range.setStart(node, at);
  range.setEnd(node, at + 1);
  return () => rectOf(range);
}

function withEnds({ box, ends }: Piece): Placed {
  return { box, ends: ends ?? [rectOf(box.element), rectOf(box.element)] };
}

/** A task that is struck through is done, but a price or a date is withdrawn. */
function isOldAmount({ box }: Piece, match: string): boolean {
  const isStruck = ({ style }: Box): boolean => style.textDecorationLine.includes('line-through');
  return /\d/.test(match) && !/\p{L}{4}/u.test(match) && chain(box, 'parent').some(isStruck);
}

/** A match can be read if its first and its last sign can. */
function sightingsIn(pieces: Piece[], sought: Sought): (Doubt | null)[] {
  const { pattern, isOneEnough } = sought;
  let length = 0;
  const spans = pieces.map((piece) => {
    const start = length + (piece.touches ? 0 : GAP.length);
    length += joined(piece).length;
    return { piece, start, end: length };
  });
  const sightings: (Doubt | null)[] = [];
  const [text, places] = [
    pieces
      .map(joined)
      .join('')
      .replace(/[\t\n]/g, ' '),
    pieces.map(withEnds),
  ];
  const doubtOfWords = (start: number, end: number): Doubt | undefined => {
    const [from, to] = [spans.findIndex((span) => span.end > start), spans.findLastIndex((span) => span.start < end)];
    const leftOver = text.slice(spans[from]?.start, start) + text.slice(end, spans[to]?.end);
    if (!readsAsOne(places, from, to, !SIGN.test(leftOver))) return APART;
    if (spans.slice(from, to + 1).some(({ piece }) => isOldAmount(piece, text.slice(start, end))))
      return 'it is struck through';
    if (end === spans[to]?.end && pieces[to + 1]?.isCents) return 'only as a part of an amount with cents';
    const longer = compoundAround(text, start, end);
    return longer ? `only as a part of "${longer}"` : undefined;
  };
  for (const { index, 0: match } of text.matchAll(new RegExp(pattern, 'giu'))) {
    const own = spans.filter(({ start, end }) => start < index + match.length && end > index);
    const ends = [index, index + match.length - 1].map((at, side) => {
      const span = own.at(-side);
      return span ? doubtAbout(span.piece.box, placeOf(span.piece, at - span.start), sought) : GONE;
    });
    const known = own.find(({ piece }) => piece.doubt)?.piece.doubt ?? doubtOfWords(index, index + match.length);
    if (ends.every((end) => end === GONE)) continue;
    sightings.push(known ?? (ends.includes(GONE) ? CUT_OFF : (ends.find(Boolean) ?? null)));
    if (isOneEnough && sightings.at(-1) === null) break;
  }
  return sightings;
}

export function read(rootId: number | null, sought: Sought | null): Reading {
  forgetSurvey();
  const root = rootId === null ? boxes()[0] : boxOf(nodeOf(rootId));
  if (!root) return { text: '', sightings: [], frames: [], busy: 'it is being replaced' };
  const { pieces, frames, busy } = walk(root);
  return {
    text: pieces.flatMap((piece) => (piece.isValue || piece.doubt ? [] : joined(piece))).join(''),
    sightings: sought ? sightingsIn(pieces, sought) : [],
    frames: frames.flatMap((box) => {
      const doubt = sought && doubtAbout(box, () => rectOf(box.element), sought);
      const covers = sought ? coversOf(box, sought.covers) : [];
      return { id: idOf(box.element), doubt: doubt === GONE ? CUT_OFF : doubt, covers };
    }),
    busy,
  };
}
