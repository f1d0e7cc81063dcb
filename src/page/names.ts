// What an element is called in its markup. A small part of https://www.w3.org/TR/accname-1.2/
import { fold, hasWords } from '../core/text-match.js';
import { childrenOf, oneLine } from './dom.js';
import { isBox, isField } from './roles.js';
import { boxOf } from './tree.js';

const FIELD = 'input:not([type=hidden]), textarea, select';

/** Also what only a screen reader is told. With `isBare`, less the icons that are drawn from a word, and the counts. */
export function contentOf(node: Node, isBare = false, outer?: Element): string {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
  if (outer) {
    const [box, around] = [boxOf(node), boxOf(outer)];
    const isLeftOut = node.ariaHidden === 'true' || node.matches('style, script, rt') || isField(node) || isBox(node);
    if (isLeftOut || (around && !box && !node.matches('title'))) return ' ';
    const isIcon = node.localName === 'i' || box?.style.fontFamily !== around?.style.fontFamily;
    if (isBare && (isIcon || !/\p{L}/u.test(node.textContent ?? ''))) return ' ';
    const own = node.getAttribute('aria-label') ?? node.getAttribute('alt');
    if (own) return ` ${own} `;
  }
  const inner = [...childrenOf(node)].map((child) => contentOf(child, isBare, node)).join('');
  return boxOf(node)?.style.display === 'inline' ? inner : ` ${inner} `;
}

/** The browser gives a label with a copied `for` or id to the first field. A user goes by what stands where. */
export function fieldOfLabel(label: HTMLLabelElement): Element | null {
  const { control } = label;
  const labels = [...((control as HTMLInputElement | null)?.labels ?? [])];
  if (!control || labels.length < 2) return control;
  const all = [...(label.getRootNode() as Document).querySelectorAll<HTMLInputElement>(`label, ${FIELD}`)];
  const namesakes = all.filter(({ id }) => id === control.id);
  if (namesakes.length === labels.length) return namesakes[labels.indexOf(label)] ?? control;
  const at = all.findIndex((each: Element) => each === label);
  const near = all[at + (isBox(control) && !label.querySelector(FIELD) ? -1 : 1)];
  return near?.matches(`:is(${FIELD}):not([aria-label], [aria-labelledby])`) && !near.labels?.length ? near : control;
}

export function labelledBy(element: Element): Element[] {
  const ids = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  return ids.flatMap((id) => (element.getRootNode() as Document).getElementById(id) ?? []);
}

/** The names that the markup gives it outright, `labels` apart. */
export function declaredNames(element: Element): string[] {
  const parts = labelledBy(element).filter((each) => !isField(element) || !element.contains(each));
  const title = element.matches('fieldset, table, figure')
    ? element.querySelector(':scope > :is(legend, caption, figcaption)')
    : null;
  return [
    parts.map((each) => contentOf(each)).join(' '),
    element.getAttribute('aria-label') ?? '',
    element.getAttribute('alt') ?? '',
    title ? contentOf(title) : '',
    ...parts.slice(0, parts.length > 1 ? 1 : 0).map((each) => contentOf(each)),
  ].filter(hasWords);
}

/** A tooltip or a placeholder, which name it only for want of better. */
export function hintsOf(element: Element): string[] {
  return ['placeholder', 'aria-placeholder', 'title'].flatMap((name) => element.getAttribute(name) || []);
}

export type Fits = (folded: string) => number | null;

/** The best fit among texts that are not folded yet, or infinity. */
export function bestFit(fits: Fits, texts: string[]): number {
  return Math.min(
    ...texts.map((text) => fits(fold(oneLine(text), document.documentElement.lang)) ?? Number.POSITIVE_INFINITY),
  );
}
