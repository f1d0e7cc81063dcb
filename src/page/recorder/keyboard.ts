// Turns keys into steps. What only edits a field's text, or scrolls, is no step of its own.
import { stateOf } from '../fields.js';
import { isBox, isControl } from '../roles.js';
import { fillWordingOf, heldBy, sendFill, typedInto } from './fields.js';
import { targetOf } from './hover.js';
import { pressOn, sendClick } from './pointer.js';
import type { Typed } from './protocol.js';
import { afterwards, catchUp, onUser, send, sent } from './session.js';

const NO_KEYS = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Process|Unidentified|F5|F11|F12)$/;
const CLIPBOARD = /^Ctrl\+[CV]$/;

const isPrintable = (event: KeyboardEvent): boolean =>
  [...event.key].length === 1 && (event.getModifierState('AltGraph') || !(event.ctrlKey || event.metaKey));

function nameOf(event: KeyboardEvent): string {
  const key = event.key === ' ' ? 'Space' : event.key;
  if (isPrintable(event) && !event.altKey) return key;
  const held = [(event.ctrlKey || event.metaKey) && 'Ctrl', event.altKey && 'Alt', event.shiftKey && 'Shift'];
  return [...held, key.length === 1 ? key.toUpperCase() : key].filter(Boolean).join('+');
}

function press(key: string, more: { isWeak?: boolean; does?: string } = {}): void {
  send({ does: 'press', parts: ['I press', { typed: key }], ...more });
}

function type(field: Element, text: string): void {
  const last = sent.at(-1);
  const goesOn = last?.does === 'type' && last.element === field;
  const before = goesOn ? (last.parts[1] as Typed).typed : '';
  send({
    id: goesOn ? last.id : undefined,
    does: 'type',
    element: field,
    parts: ['I type', typedInto(field, before + text)],
  });
}

/** Where each key has to be recorded. A slip that is rubbed out at once is left out. */
function inEditor(editor: Element, event: KeyboardEvent): void {
  const last = sent.at(-1);
  const typed = last?.does === 'type' && last.element === editor ? [...(last.parts[1] as Typed).typed] : [];
  if (isPrintable(event)) type(editor, event.key);
  else if (last && nameOf(event) === 'Backspace' && typed.length > 0)
    send({ ...last, parts: typed.length > 1 ? ['I type', typedInto(editor, typed.slice(0, -1).join(''))] : [] });
  else if (!CLIPBOARD.test(nameOf(event))) press(nameOf(event));
}

function inField(field: Element, event: KeyboardEvent): void {
  const [key, before] = [nameOf(event), heldBy(field)];
  if (key === 'Escape' || (event.key === 'Enter' && field.localName === 'input')) press(key);
  else
    afterwards(0, (hasPageChanged) => {
      const isEdit =
        isPrintable(event) ||
        (event.key === 'Enter' && heldBy(field).length > before.length) ||
        /^(Backspace|Delete)$/.test(event.key) ||
        /^Ctrl\+[AVXYZ]$/.test(key);
      const value = heldBy(field);
      // A mask writes the text itself, and a field for tags empties itself at a comma.
      if (event.defaultPrevented && isEdit && value !== before && (value !== '' || !isPrintable(event)))
        sendFill(field);
      else if (
        event.defaultPrevented
          ? !isEdit || value !== before
          : hasPageChanged && /^Arrow(Up|Down)$/.test(key) && value === before
      )
        press(key);
    });
}

function onKey(event: KeyboardEvent): void {
  const target = targetOf(event);
  if (!target || NO_KEYS.test(event.key) || event.isComposing) return;
  catchUp();
  const key = nameOf(event);
  if (event.key === 'Tab') {
    const tab = send({ does: 'press', parts: ['I press', { typed: key }], isWeak: true });
    afterwards(0, () => event.defaultPrevented && send({ ...tab, isWeak: false }));
  } else if (target.matches('select') && !event.ctrlKey && !event.metaKey && !event.altKey) return;
  else if (target.matches(':read-write') || Reflect.get(target, 'editContext'))
    (fillWordingOf(target) ? inField : inEditor)(target, event);
  else if (
    isBox(target)
      ? key === 'Space'
      : isControl(target) && (key === 'Enter' || (key === 'Space' && !target.matches('a')))
  )
    sendClick(pressOn(target, { x: 0, y: 0 }));
  else if (target.matches('[type=radio]') && key.startsWith('Arrow')) press(key, { does: 'arrow' });
  else if (key === 'Enter' || key === 'Escape') press(key);
  else if (!stateOf(target)?.isTyped)
    afterwards(0, (hasPageChanged) => (event.defaultPrevented || hasPageChanged) && press(key));
}

export function watchKeyboard(): void {
  let lastKey: KeyboardEvent | null = null;
  onUser('keydown', (event) => {
    lastKey = event;
    onKey(event);
  });
  onUser('keyup', () => {
    lastKey = null;
  });
  // Text that comes with no key of its own.
  const onText = (event: Event, text: string | null | undefined): void => {
    const target = targetOf(event);
    if (text && target?.matches(':read-write') && !fillWordingOf(target)) type(target, text);
  };
  onUser('paste', (event) => onText(event, event.clipboardData?.getData('text')));
  onUser('compositionend', (event) => onText(event, event.data));
  onUser(
    'beforeinput',
    (event) => event.inputType === 'insertText' && lastKey?.key !== event.data && onText(event, event.data),
  );
}
