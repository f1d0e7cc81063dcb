// Keeps what is typed into a secret field out of the outline and the picture.
import { findAll, idOf, matches, nodeOf, onEachRoot, restyle, type Undo } from './dom.js';
import type { Box } from './survey.js';

const SECRET_NAME =
  /pass(?:word|wd|code|phrase)|pwd|secret|token|api.?key|private.?key|one-time-code|cc-(?:number|csc)|card.?number|\b(?:pass|pin|otp|cv[cv])\b/i;

/** A "show password" button turns the field into a plain one. */
const wasPassword = new WeakSet<EventTarget>();

export function watchPasswords(): void {
  onEachRoot((root) =>
    root.addEventListener(
      'input',
      ({ target }) => target instanceof Element && matches(target, '[type=password]') && wasPassword.add(target),
      true,
    ),
  );
}

/** What each field holds, and each line of a code editor. */
export function editableTexts(): [id: number, text: string][] {
  const LINES = '.view-line, .ace_line, .cm-line, .CodeMirror-line, [contenteditable]:not(:has(.cm-line))';
  return [
    ...findAll<HTMLInputElement>('input:not([type=password]), textarea').map((each): [number, string] => [
      idOf(each),
      each.value,
    ]),
    ...findAll(LINES).map((each): [number, string] => [idOf(each), each.textContent ?? '']),
  ];
}

export function showDots(ids: number[], undo: Undo): void {
  for (const node of ids.map(nodeOf))
    if (node instanceof Element) restyle(node, { '-webkit-text-security': 'disc' }, undo);
}

export function hidesItsText({ style }: Box): boolean {
  return !['', 'none'].includes(style.getPropertyValue('-webkit-text-security'));
}

export function isSecretField(box: Box): boolean {
  const field = box.element as HTMLInputElement;
  const names = ['type', 'name', 'id', 'autocomplete', 'aria-label', 'placeholder'].map((name) =>
    field.getAttribute(name),
  );
  const labels = [...(field.labels ?? [])].map((label) => label.textContent);
  return wasPassword.has(field) || hidesItsText(box) || SECRET_NAME.test([...names, ...labels].join(' '));
}

export function fieldText(box: Box): string {
  const { element } = box;
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(', ');
  const { type, checked, value, placeholder } = element as HTMLInputElement;
  if (type === 'checkbox' || type === 'radio') return checked ? 'checked' : '';
  if (value === '') return placeholder ?? '';
  return isSecretField(box) && !['submit', 'button'].includes(type) ? '••••' : String(value);
}
