// Keeps what is typed into a secret field out of the outline and the picture.
import { mentionsSecret, namesSecret } from '../secrets/names.js';
import { findAll, idOf, matches, nodeOf, onEachRoot, restyle, type Undo } from './dom.js';
import type { NodeText } from './protocol.js';
import { editors } from './roles.js';
import { tell } from './tell.js';
import type { Box } from './tree.js';

/** A "show password" button turns the field into a plain one. */
const wasPassword = new WeakSet<Element>();

function namesOf(field: Element): string[] {
  const attributes = ['type', 'name', 'id', 'autocomplete', 'aria-label', 'placeholder'];
  const labels = [...((field as HTMLInputElement).labels ?? [])].map((label) => label.textContent);
  return [...attributes.map((name) => field.getAttribute(name)), ...labels].filter((name) => name !== null);
}

function isPassword(field: Element): boolean {
  return matches(field, '[type=password]') || wasPassword.has(field);
}

function takesSecret(field: Element): field is HTMLInputElement {
  const takesText = matches(field, 'textarea, input:not([type=checkbox], [type=radio], [type=submit], [type=button])');
  return takesText && (isPassword(field) || namesOf(field).some(namesSecret));
}

/** What to call the secret, if the field takes one. */
export function secretNameOf(field: Element): string | undefined {
  if (!takesSecret(field)) return undefined;
  const names = namesOf(field).filter((name) => name !== 'password' && namesSecret(name));
  return names.at(-1) ?? 'password';
}

/** What is typed is told at once, as the page may be gone by the time of a check or a failure. */
export function watchSecretFields(): void {
  const onInput = ({ target }: Event): void => {
    if (!(target instanceof Element) || !takesSecret(target)) return;
    if (isPassword(target)) wasPassword.add(target);
    tell({ typing: target.value });
  };
  onEachRoot((root) => root.addEventListener('input', onInput, true));
}

/** Also what the page itself has put into its secret fields. */
export function secretValues(): { value: string; isReadable: boolean }[] {
  return findAll('input, textarea')
    .filter(takesSecret)
    .map((field) => ({ value: field.value, isReadable: !isPassword(field) }))
    .filter(({ value }) => value !== '');
}

/** What each field holds, and each line of a code editor. */
export function editableTexts(): NodeText[] {
  const lines = editors().flatMap((editor) =>
    [editor, ...editor.querySelectorAll('div, pre')].filter((each) => !each.querySelector('div, pre')),
  );
  return [
    ...findAll<HTMLInputElement>('input:not([type=password]), textarea').map(
      (each): NodeText => [idOf(each), each.value],
    ),
    ...lines.map((each): NodeText => [idOf(each), each.textContent ?? '']),
  ];
}

export function showDots(ids: number[], undo: Undo): void {
  for (const node of ids.map(nodeOf))
    if (node instanceof Element) restyle(node, { '-webkit-text-security': 'disc' }, undo);
}

export function hidesItsText({ style }: Pick<Box, 'style'>): boolean {
  return !['', 'none'].includes(style.getPropertyValue('-webkit-text-security'));
}

export function isSecretField(box: Box): boolean {
  return isPassword(box.element) || hidesItsText(box) || namesOf(box.element).some(mentionsSecret);
}

export function fieldText(box: Box): string {
  const { element } = box;
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(', ');
  const { type, checked, value, placeholder } = element as HTMLInputElement;
  if (type === 'checkbox' || type === 'radio') return checked ? 'checked' : '';
  if (value === '') return placeholder ?? '';
  return isSecretField(box) && !['submit', 'button'].includes(type) ? '••••' : String(value);
}
