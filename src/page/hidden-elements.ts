// What the project's `hide` selects: it is covered in pictures, and left out of the texts that are stored.
import { addStyleSheet, ancestry, findAll, matches, oneLine, textsUnder, type Undo } from './dom.js';

let selectors: string[] = [];
let isCovering = false;

export function setHidden(hide: string[]): void {
  selectors = hide;
}

function ruleOf(element: Element): string | undefined {
  return selectors.find((selector) => matches(element, selector));
}

export function isHidden(node: Node): boolean {
  return selectors.length > 0 && ancestry(node).some(ruleOf);
}

/** While it is covered, it is masked too. */
export function coveringRuleOf(element: Element): string | undefined {
  return isCovering ? ruleOf(element) : undefined;
}

/** The first selector that the browser cannot read. */
export function invalidSelector(): string | undefined {
  return selectors.find((selector) => !CSS.supports(`selector(:not(${selector}))`));
}

/**
 * A style sheet also covers what is drawn or moved while the picture is taken. The filter turns all that is painted into the
 * grey of the background. The other rules are for what has no box or background, or lies in the top layer.
 */
export function coverHidden(undo: Undo): void {
  if (selectors.length === 0) return;
  const hidden = `:is(${selectors.join()})`;
  addStyleSheet(
    `@layer {
      ${hidden} {
        background: gray !important;
        filter: contrast(0) !important;
        clip-path: inset(0) !important;
        -webkit-text-fill-color: transparent !important;
        text-shadow: none !important;
        transition: none !important;
      }
      ${hidden} *, svg ${hidden} { opacity: 0 !important; transition: none !important }
    }`,
    undo,
  );
  isCovering = true;
  undo.push(() => {
    isCovering = false;
  });
}

/** The element's text with dots for what is hidden. Null if none of it is. */
export function textWithoutHidden(element: Element): string | null {
  const nodes = selectors.length > 0 ? textsUnder(element).filter((node) => node instanceof Text) : [];
  if (!nodes.some(isHidden)) return null;
  return oneLine(nodes.map((node) => (isHidden(node) ? '••••' : node.data)).join('')).replace(/•+/g, '••••');
}

/** Whatever an error may quote of the hidden elements. */
export function hiddenTexts(): string[] {
  const elements = findAll('*').filter(ruleOf);
  const texts = elements.flatMap(textsUnder).map((node) => (node instanceof Text ? node.data : node.value));
  const names = elements
    .flatMap((element) => [element, ...element.querySelectorAll('[alt], [title], [aria-label]')])
    .flatMap((element) => ['alt', 'title', 'aria-label'].map((name) => element.getAttribute(name)));
  return [...new Set([...texts, ...names].map(oneLine))].filter(Boolean);
}
