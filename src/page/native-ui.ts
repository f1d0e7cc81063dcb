// What the browser draws outside the page: a select's open list, a field's suggestions, a form's complaint.
import type { Happening } from '../core/screen.js';
import { findAll, focused, matches, onEachRoot, oneLine } from './dom.js';
import { isHidden } from './hidden-elements.js';
import { isMasked } from './masks.js';

const refused = new WeakSet<EventTarget>();
let openSelect: HTMLSelectElement | undefined;

export function watchForms(): void {
  onEachRoot((root) => {
    root.addEventListener('invalid', ({ target }) => target && refused.add(target), true);
    root.addEventListener('input', ({ target }) => target && refused.delete(target), true);
  });
}

function listOf(options: Iterable<HTMLOptionElement>): string {
  return [...options]
    .filter((option) => !option.hidden && !isHidden(option))
    .map((option) => {
      const group = option.closest('optgroup')?.label;
      return `${group ? `${group}: ` : ''}${oneLine(option.label || option.value)}${option.disabled ? ' (disabled)' : ''}`;
    })
    .join(' | ');
}

/** What the browser says beside a field with which it would not send a form. */
export function complaintAbout(field: Element): string {
  return refused.has(field) && field === focused() ? (field as HTMLInputElement).validationMessage : '';
}

export function nativeUi(): Happening[] {
  openSelect = findAll<HTMLSelectElement>('select').find((select) => matches(select, ':open'));
  const field = (openSelect ?? focused()) as HTMLInputElement | null;
  if (!field || isMasked(field) || isHidden(field)) return [];
  const options = openSelect?.options ?? field.list?.options;
  const complaint = complaintAbout(field);
  return [
    ...(options ? [{ kind: 'options', text: listOf(options) } as const] : []),
    ...(complaint ? [{ kind: 'dialog', text: `validation: ${complaint}` } as const] : []),
  ];
}

/** Scrolling closes a select's list. */
export function reopenSelect(): void {
  try {
    if (openSelect?.isConnected && !matches(openSelect, ':open')) openSelect.showPicker();
  } catch {
    // A frame of another site may not open it.
  }
  openSelect = undefined;
}
