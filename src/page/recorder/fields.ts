// Turns what is put into a field into steps: texts, choices from the browser's own lists, and files.
import { LIMITS } from '../../core/limits.js';
import { intercept, onEachRoot } from '../dom.js';
import { stateOf } from '../fields.js';
import { labelsOf } from '../find/fields.js';
import { declaredNames, hintsOf } from '../names.js';
import { isBox, isField, roleOf } from '../roles.js';
import { hidesItsText, secretNameOf } from '../secret-fields.js';
import { hasComeAlone, targetOf } from './hover.js';
import { presses } from './pointer.js';
import type { Typed, Upload, Wording } from './protocol.js';
import { catchUp, send, sent, state } from './session.js';
import { needsSelector, wordingsFor } from './wording.js';

const selections = new WeakMap<Element, Set<HTMLOptionElement>>();
const heard = new WeakSet<Event>();
let named: { field: Element; thing: Wording[] | null } | null = null;

export function heldBy(field: Element): string {
  // biome-ignore lint/performance/useDomNodeTextContent: only the text that is drawn is wanted
  const drawn = (field as HTMLElement).isContentEditable && (field as HTMLElement).innerText.replace(/\n+$/, '');
  return drawn === false
    ? ((field as HTMLInputElement).value ?? '')
    : drawn.replace(/\n{2,}/g, '\n').replaceAll('\u00a0', ' ');
}

export function typedInto(field: Element, typed: string): Typed {
  return {
    typed,
    secret: secretNameOf(field) ?? (hidesItsText({ style: getComputedStyle(field) }) ? 'secret' : undefined),
  };
}

/** Null where only the keys can be recorded: in a code editor, or in a field with no name that the page has put the cursor in. */
export function fillWordingOf(field: Element): Wording[] | null {
  const last = sent.at(-1);
  const isLast = last?.element === field;
  if (named?.field !== field || (named.thing && (!isLast || last.does === 'click'))) {
    const thing = (isLast && presses.get(last)?.asField) || wordingsFor(field, 'fill');
    const isClicked = isLast || last?.element?.contains(field);
    // What stands before an editor in a cell is no caption, but another cell.
    const isInCell =
      !isLast &&
      hasComeAlone(field) &&
      labelsOf(field).length + declaredNames(field).length + hintsOf(field).length === 0;
    const isOpened = isInCell || Boolean(last && (presses.get(last)?.list || needsSelector(thing)) && !isClicked);
    named = { field, thing: !isField(field) || stateOf(field)?.isProxy || isOpened ? null : thing };
  }
  return named.thing;
}

/** A click may name a field that has been typed into without a name. */
function forgetField(): void {
  named = null;
}

export function sendFill(field: Element): void {
  const [thing, last] = [fillWordingOf(field), sent.at(-1)];
  const id = last?.element === field && /^(click|fill)$/.test(last.does) ? last.id : undefined;
  if (thing)
    send({ id, does: 'fill', element: field, parts: ['I fill', thing, 'with', typedInto(field, heldBy(field))] });
}

function sendChoice(list: HTMLSelectElement): void {
  const last = sent.at(-1);
  if (
    last?.element instanceof HTMLOptionElement &&
    list.contains(last.element) &&
    last.element.selected &&
    list.selectedOptions.length === 1
  )
    return;
  const [thing, before] = [wordingsFor(list, 'choose'), selections.get(list)];
  for (const option of [...list.selectedOptions].filter((each) => !list.multiple || !before?.has(each))) {
    const id = !list.multiple && last?.element === list && last.does === 'choose' ? last.id : undefined;
    send({ id, does: 'choose', element: list, parts: ['I choose', { typed: option.label }, 'from', thing] });
  }
  selections.set(list, new Set(list.selectedOptions));
}

const reading: Promise<unknown>[] = [];

/** Until each chosen file has been told of. */
export async function filesRead(): Promise<void> {
  await Promise.allSettled(reading.splice(0));
}

async function uploadOf(file: File): Promise<Upload> {
  if (file.size > LIMITS.sharedDownloadBytes) return { file: file.name, content: null };
  const bytes = new Uint8Array(await file.arrayBuffer());
  return { file: file.name, content: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join('')) };
}

/** The step takes the place of the click that has asked for the file. */
function sendFiles(field: HTMLInputElement): void {
  const last = sent.at(-1);
  const click = last?.does === 'click' ? presses.get(last) : undefined;
  const isOwn = field.isConnected && (!click || click.element === field || isField(click.element));
  const thing = isOwn ? wordingsFor(field, 'upload') : click && wordingsFor(click.element, 'upload');
  const replaces = click && last && (click.element === field || !isOwn) ? [last.id] : [];
  for (const file of thing ? [...(field.files ?? [])] : []) {
    // The step has its place in the order at once, and its file once that is read.
    const step = send({
      does: 'upload',
      replaces,
      parts: ['I upload', { file: file.name, content: null }, 'to', thing ?? []],
    });
    reading.push(uploadOf(file).then((upload) => send({ ...step, parts: step.parts.with(1, upload) })));
  }
}

function onInput(event: Event): void {
  const field = targetOf(event);
  if (!field || state.mode !== 'recording' || heard.has(event)) return;
  heard.add(event);
  // A program that drives the browser has no other way to use these two.
  if (field instanceof HTMLSelectElement) sendChoice(field);
  else if (roleOf(field) === 'file') sendFiles(field as HTMLInputElement);
  else if (!event.isTrusted) return;
  else if (!isBox(field)) {
    if (sent.at(-1)?.element !== field) catchUp();
    sendFill(field);
  } else if (sent.at(-1)?.does === 'arrow' && (field as HTMLInputElement).checked)
    send({ id: sent.at(-1)?.id, does: 'tick', element: field, parts: ['I tick', wordingsFor(field, 'tick')] });
}

export function watchFields(): void {
  addEventListener('input', onInput, true);
  addEventListener('pointerdown', forgetField, true);
  onEachRoot((root) => root.addEventListener('input', onInput, true));
  // A page may ask for a file with a field that is not in the document.
  for (const name of ['click', 'showPicker'] as const)
    intercept(HTMLInputElement.prototype, name, (call, args, field) => {
      (field as HTMLInputElement).addEventListener('input', onInput);
      return call(args);
    });
}
