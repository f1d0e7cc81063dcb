// What this machine's fonts do to a page that neither its outline nor its picture can tell.
import { shownBoxes } from './markup.js';
import { fieldText } from './secret-fields.js';
import { type Box, chain, rectOf, windowOverflow } from './tree.js';

const SIZE = 24;
const NO_CHARACTER = '\u{10ffff}';
const ARROW_WIDTH = 16;
/** A page cannot read which characters any other style draws. https://www.w3.org/TR/css-counter-styles-3/#predefined-counters */
const PLAIN_MARKER = /^("|none|disc|circle|square|decimal|(lower|upper)-(alpha|latin|roman))/;

type Pen = OffscreenCanvasRenderingContext2D;

function fontOf({ fontStyle, fontWeight, fontFamily }: CSSStyleDeclaration, size: string): string {
  return `${fontStyle} ${fontWeight} ${size} ${fontFamily}`;
}

function drawn(pen: Pen, character: string): string {
  pen.clearRect(0, 0, SIZE * 2, SIZE * 2);
  pen.fillText(character, 4, SIZE * 1.3);
  return pen.getImageData(0, 0, SIZE * 2, SIZE * 2).data.join();
}

function hasTextField({ element }: Box): boolean {
  return element.matches('select, input:not([type=checkbox], [type=radio], [type=range], [type=color], [type=file])');
}

function missingCharacter(pen: Pen, shown: Box[]): string | undefined {
  const byFont = new Map<string, Set<string>>();
  const note = (style: CSSStyleDeclaration, text: string): void => {
    for (const character of text.match(/[^\0-\x7f\s\p{Cf}\p{M}]/gu) ?? []) {
      const font = fontOf(style, `${SIZE}px`);
      byFont.set(font, (byFont.get(font) ?? new Set()).add(character));
    }
  };
  for (const box of shown) {
    const isField = hasTextField(box) || box.element.localName === 'textarea';
    note(box.style, box.texts.map(({ data }) => data).join('') + (isField ? fieldText(box) : ''));
    for (const pseudo of ['::before', '::after', '::marker'].map((name) => getComputedStyle(box.element, name)))
      note(pseudo, pseudo.content);
    if (box.style.display === 'list-item') note(getComputedStyle(box.element, '::marker'), box.style.listStyleType);
  }
  for (const [font, characters] of byFont) {
    pen.font = font;
    const blank = drawn(pen, NO_CHARACTER);
    const missing = [...characters].find((character) => drawn(pen, character) === blank);
    if (missing) return missing;
  }
  return undefined;
}

function isTooNarrow(pen: Pen, box: Box): boolean {
  const { element, style } = box;
  const arrow = element.localName === 'select' && style.appearance !== 'none' ? ARROW_WIDTH : 0;
  const room = element.clientWidth - Number.parseFloat(style.paddingLeft) - Number.parseFloat(style.paddingRight);
  pen.font = fontOf(style, style.fontSize);
  return element.scrollWidth > element.clientWidth + 1 || pen.measureText(fieldText(box)).width > room - arrow + 1;
}

/** In words, or null. */
export function fontTrouble(): string | null {
  const pen = new OffscreenCanvas(SIZE * 2, SIZE * 2).getContext('2d', { willReadFrequently: true });
  const failed = [...document.fonts].find(({ status }) => status === 'error');
  if (failed || !pen) return `the font ${failed?.family} did not load`;
  const shown = shownBoxes();
  const missing = missingCharacter(pen, shown);
  if (missing) return `no font here has the character ${missing}`;
  if (shown.some(({ style }) => style.display === 'list-item' && !PLAIN_MARKER.test(style.listStyleType)))
    return 'a list is numbered with characters that a font may lack';
  const field = shown.find((box) => hasTextField(box) && box.element.clientWidth > 1 && isTooNarrow(pen, box));
  return field ? 'the text of a field is cut off' : null;
}

/** A user scrolls to what overflows a pane or the page. Letters may be a little taller than their line. */
function spills({ element, style }: Box): boolean[] {
  const scrolls = (overflow: string): boolean => /auto|scroll/.test(overflow);
  if (element === document.documentElement || element === windowOverflow() || style.display === 'inline') return [];
  const [across, down] = [element.scrollWidth - element.clientWidth, element.scrollHeight - element.clientHeight];
  return [
    across > 2 && !scrolls(style.overflowX),
    down > 4 && down > 0.6 * Number.parseFloat(style.fontSize) && !scrolls(style.overflowY),
  ];
}

/** Nobody can scroll to what lies before the start of the page, or to a fixed thing outside the window. */
function leavesWindow(box: Box): boolean[] {
  if (box.position !== 'absolute' && box.position !== 'fixed') return [];
  const { x, y, width, height } = rectOf(box.element);
  const isFixed = chain(box, 'container').at(-1)?.position === 'fixed';
  return isFixed
    ? [x < -2, y < -2, x + width > innerWidth + 2, y + height > innerHeight + 2]
    : box.container?.parent
      ? [x + scrollX < -2]
      : [x + scrollX < -2, y + scrollY < -2];
}

/** Which elements have no room for their content. With fonts that fit as well, it is the same. */
export function crowding(): string {
  return shownBoxes()
    .flatMap((box, at) => {
      const signs = [...spills(box), ...leavesWindow(box)];
      return signs.includes(true) ? `${at} ${signs}` : [];
    })
    .join(';');
}
