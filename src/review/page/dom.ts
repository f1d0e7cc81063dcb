// Builds elements. Text always goes in as text, never as markup.
import type { ReviewItem } from '../wire.js';

export type Child = Node | string | null | undefined | false;

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  fill(element, ...children);
  return element;
}

export function button(className: string, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const element = Object.assign(h('button', className, ...children), { type: 'button' });
  element.addEventListener('click', onClick);
  return element;
}

/** Buttons of which one is pressed. */
export function segments<T extends string>(
  options: [T, string][],
  chosen: T,
  choose: (option: T) => void,
): HTMLButtonElement[] {
  return options.map(([option, label]) => {
    const element = button('', () => choose(option), label);
    element.setAttribute('aria-pressed', String(option === chosen));
    element.dataset.key = option;
    return element;
  });
}

/** Draws again, and gives the focus back to the control that had it. */
export function keepingFocus(draw: () => void): void {
  const key = (document.activeElement as HTMLElement | null)?.dataset.key;
  draw();
  if (key) document.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export function toneOf({ waiting, kind, openIssue }: ReviewItem): { tone: string; sign: string } {
  if (waiting) return { tone: 'waiting', sign: '•' };
  if (openIssue) return { tone: 'bad', sign: '!' };
  return kind === 'pass' || kind === 'reused' ? { tone: 'good', sign: '✓' } : { tone: 'warn', sign: '–' };
}
