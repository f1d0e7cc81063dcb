// Names elements for the rules that are suggested.
import { areaOf } from '../core/rect.js';
import { ancestry, findAll, idOf, matches, nodeOf, oneLine } from './dom.js';
import { textWithoutHidden } from './hidden-elements.js';
import type { Named } from './protocol.js';
import { boxOf, rectOf, windowRect } from './tree.js';

const CONTAINERS =
  'html, body, main, nav, header, footer, form, table, dialog, [role=main], [role=dialog], [role=alert]';

/** Generated names change with each build or each visit. They jumble digits, capitals or consonants as no word does. */
const isLasting = (name: string): boolean =>
  /^[a-z][\w-]*$/i.test(name) &&
  !/\d{3}|[a-z\d]\d[a-z]|[-_]\d[a-z\d]{3}|[^\W\d_aeiouy]{6}/i.test(name) &&
  !/[a-z][A-Z][a-z]?[A-Z][a-z]/.test(name);

export function stepFor(element: Element): string {
  const testId = element.getAttribute('data-testid');
  if (testId && isLasting(testId)) return `[data-testid="${testId}"]`;
  if (isLasting(element.id)) return `#${element.id}`;
  const classes = [...element.classList].filter(isLasting).slice(0, 2);
  return element.localName + classes.map((name) => `.${name}`).join('');
}

function numbered(element: Element): string {
  const [step, siblings] = [stepFor(element), [...(element.parentNode?.children ?? [])]];
  const hasTwin = siblings.some((sibling) => sibling !== element && matches(sibling, step));
  return hasTwin ? `${step}:nth-child(${siblings.indexOf(element) + 1})` : step;
}

/** The shortest selector that matches the element, and nothing but `restless` ones. */
export function selectorFor(element: Element, restless: Set<Element>): string {
  const root = element.getRootNode() as Document | ShadowRoot;
  const path = ancestry(element).filter((outer) => outer.getRootNode() === root);
  const candidates = [stepFor, numbered].flatMap((step) =>
    path.map((_outer, at) =>
      path
        .slice(0, at + 1)
        .map(step)
        .reverse()
        .join(' > '),
    ),
  );
  // A bare tag would match far more on other screens.
  const fits = (selector: string): boolean =>
    /[#.[]|^body/.test(selector) && [...root.querySelectorAll(selector)].every((other) => restless.has(other));
  return candidates.find(fits) ?? candidates.at(-1) ?? element.localName;
}

/** For each node, the element that it is or whose text it is. */
export function nameElements(ids: number[]): (Named | null)[] {
  const elements = ids.map(nodeOf).map((node) => node && ancestry(node)[0]);
  const restless = new Set(elements.filter((element) => element !== undefined));
  return elements.map((element) => {
    if (!element) return null;
    const isLeaf =
      element.matches('svg, video, select') || (element.childElementCount === 0 && !element.matches(CONTAINERS));
    return { selector: selectorFor(element, restless), isLeaf };
  });
}

/** The small element, such as a tip of the day, whose text these nodes are. Null if it would hide more that matters. */
export function nameWidget(ids: number[]): { selector: string; holds: number[] } | null {
  const nodes = ids.flatMap((id) => nodeOf(id) ?? []);
  const lengthOf = (node: Node): number => oneLine(node.textContent).length;
  const around = (nodes[0] ? ancestry(nodes[0]) : []).filter((outer) =>
    nodes.every((node) => ancestry(node).includes(outer)),
  );
  const isWidget = (element: Element): boolean =>
    !element.matches(CONTAINERS) &&
    areaOf(rectOf(element)) < areaOf(windowRect()) / 8 &&
    lengthOf(element) <= 2 * nodes.reduce((sum, node) => sum + lengthOf(node), 0) &&
    ![...element.querySelectorAll('button, input, select, textarea')].some(
      (control) => !control.matches('button') || lengthOf(control) > 0,
    );
  const [inner] = around;
  if (!inner || !isWidget(inner)) return null;
  // The box that it lies in keeps its size, whatever the text.
  const frame = around
    .slice(1, 3)
    .find(
      (outer) =>
        isWidget(outer) && lengthOf(outer) === lengthOf(inner) && getComputedStyle(outer).overflowY !== 'visible',
    );
  const widget = frame ?? inner;
  const texts = document.createTreeWalker(widget, NodeFilter.SHOW_TEXT);
  const holds: number[] = [];
  while (texts.nextNode()) holds.push(idOf(texts.currentNode));
  return { selector: selectorFor(widget, new Set([widget])), holds };
}

/** The element that sticks out furthest at the right of a page that is wider than `width`. */
export function widestElement(width: number): string | null {
  let widest: { element: Element; end: number } | null = null;
  for (const element of document.body?.querySelectorAll('*') ?? []) {
    const end = element.getBoundingClientRect().right + scrollX;
    if (end > (widest?.end ?? width) && end <= document.documentElement.scrollWidth + 1) widest = { element, end };
  }
  return widest && selectorFor(widest.element, new Set([widest.element]));
}

/** The text of each element on show that a selector matches, or else its tag and size. */
export function contentOfEach(selector: string): string[] {
  return findAll(selector)
    .filter((element) => boxOf(element)?.unseen === false)
    .map((element) => {
      const { width, height } = rectOf(element);
      const text = textWithoutHidden(element) ?? oneLine(element.textContent);
      return text || `<${element.localName}> of ${Math.round(width)}×${Math.round(height)} px`;
    });
}

/** A selector that leads to just this element, for as long as the page stays as it is. */
export function pathOf(element: Element): string {
  return ancestry(element)
    .reverse()
    .map(
      (each) => `${CSS.escape(each.localName)}:nth-child(${[...(each.parentNode?.children ?? [])].indexOf(each) + 1})`,
    )
    .join(' > ');
}
