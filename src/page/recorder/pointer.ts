// Turns what the mouse does into steps. A thing is worded as the button goes down, before the page can answer.
import type { Point } from '../../core/rect.js';
import { fold, says } from '../../core/text-match.js';
import { ancestry, focused, later, now, oneLine } from '../dom.js';
import { stateOf } from '../fields.js';
import { controlAround, isPointedAt } from '../find/controls.js';
import { frameOf } from '../find/fields.js';
import { contentOf, fieldOfLabel } from '../names.js';
import { isBox, isControl, isField, roleOf } from '../roles.js';
import { boxOf, chain, rectOf } from '../tree.js';
import { beginDrag, type Drag } from './drag.js';
import { openersOf, targetOf } from './hover.js';
import { phrasesIn } from './names.js';
import type { Wording } from './protocol.js';
import { afterwards, catchUp, changeCount, onUser, type Sent, send, sent, state } from './session.js';
import { needsSelector, operated, wordingsFor } from './wording.js';

const [DRAG_PX, ANSWER_MS, REST_MS, FRESH_MS] = [12, 400, 80, 3000];

export interface Press {
  element: Element;
  thing: Wording[];
  at: Point;
  hovers: Wording[][];
  wasTicked: boolean | null;
  hadFocus: Element | null;
  /** How it is named in a later step that fills it or gives it a file. */
  asField?: Wording[];
  list?: { element: Element; thing: Wording[] };
  option?: string;
  drag?: Drag;
  isDouble?: boolean;
}

let press: Press | null = null;
/** It may have been taken back as doing nothing, and still be the first half of a double click. */
let lastClick: Sent | null = null;
/** The click that each gesture was. */
export const presses = new WeakMap<Sent, Press>();

/** A label stands for its field. */
export function meantBy(target: Element): Element {
  const own = target.matches('option') ? target : operated(target);
  const label = ancestry(target).find((each) => each instanceof HTMLLabelElement);
  const isOwn = label?.contains(own) && (isControl(own) || isField(own));
  return (label && !isOwn && fieldOfLabel(label)) || own;
}

/** A list that the page draws itself, if the click is in its frame. */
function listAt(target: Element): Element | undefined {
  const isFor = (list: Element): boolean =>
    list.contains(target) || [boxOf(list) ?? []].flat().some((box) => frameOf(box).element.contains(target));
  const near = ancestry(target).slice(0, 5).at(-1);
  return [...ancestry(target), ...(near?.querySelectorAll('[role=combobox]') ?? [])].find(
    (each) => each.matches(':is([role=combobox], [aria-haspopup=listbox]):not(select)') && isFor(each),
  );
}

export function pressOn(target: Element, at: Point): Press {
  const element = meantBy(target);
  const [isTickable, list, box] = [isBox(element), listAt(target), boxOf(element)];
  const fieldPurpose = roleOf(element) === 'file' ? 'upload' : isField(element) ? 'fill' : null;
  const option = target.closest('[role=option]');
  const thing = wordingsFor(element, isTickable ? 'tick' : 'click');
  return {
    element,
    at,
    thing,
    hovers: openersOf(box ? element : target).map((opener) => wordingsFor(operated(opener), 'click')),
    wasTicked: isTickable ? stateOf(element)?.ticked === true : null,
    hadFocus: focused(),
    asField: fieldPurpose ? wordingsFor(element, fieldPurpose) : undefined,
    list: list && !option ? { element: list, thing: wordingsFor(list, 'choose') } : undefined,
    option: option ? (phrasesIn(boxOf(option) ?? (box as never))[0] ?? oneLine(contentOf(option))) : undefined,
  };
}

/** Opening a list, searching in it and clicking an option are one choice, if the list then shows it. */
function mergeChoice(click: Sent, option: string): void {
  const from = sent.findLastIndex((each) => presses.get(each)?.list);
  const [opening, ...between] = sent.slice(from, -1);
  const list = from >= 0 && opening && presses.get(opening)?.list;
  const isSearch = ({ parts, does }: Sent): boolean =>
    /^(fill|type)$/.test(does) &&
    parts.every((part) => typeof part === 'string' || !('typed' in part) || fold(option).includes(fold(part.typed)));
  if (!list || needsSelector(list.thing) || !between.every(isSearch)) return;
  if (!says(stateOf(list.element)?.value ?? '', option)) return;
  const parts = ['I choose', { typed: option }, 'from', list.thing];
  send({ id: click.id, does: 'choose', parts, replaces: [opening, ...between].map(({ id }) => id) });
}

function looksClickable(element: Element): boolean {
  const box = boxOf(element);
  return (
    !box ||
    isField(element) ||
    Boolean(controlAround(box)) ||
    chain(box, 'parent').some(isPointedAt) ||
    element.matches('canvas, video')
  );
}

export function sendHovers({ hovers }: Press): void {
  for (const thing of hovers) send({ does: 'hover', parts: ['I hover over', thing] });
}

/** A box that stays as it was has only been clicked. */
function sendTick({ element, thing, wasTicked }: Press): void {
  const isTicked = !wasTicked || roleOf(element) === 'radio';
  const tick = send({ does: 'tick', element, parts: [isTicked ? 'I tick' : 'I untick', thing] });
  afterwards(ANSWER_MS, () => {
    if (stateOf(element)?.ticked === !isTicked) send({ ...tick, parts: ['I click', wordingsFor(element, 'click')] });
  });
}

/** One that does nothing, on what has no name, is taken back. It may still have taken the cursor out of a field. */
function sendPlainClick(own: Press, does: string): void {
  const { element, thing, option, hadFocus } = own;
  const isIdle =
    !looksClickable(element) &&
    (needsSelector(thing) || boxOf(element)?.texts.length === 0 || getSelection()?.type === 'Range');
  const click = send({ does, element, parts: [`I ${does}`, thing], mayGoOn: Boolean(own.asField ?? own.list) });
  presses.set(click, own);
  lastClick = click;
  afterwards(ANSWER_MS, (hasPageChanged) => {
    if (option) mergeChoice(click, option);
    else if (isIdle && !hasPageChanged)
      send({ ...click, isWeak: true, parts: hadFocus && isField(hadFocus) ? ['I press "Tab"'] : [] });
  });
}

export function sendClick(own: Press, does = 'click'): void {
  const last = lastClick;
  const first = own.isDouble && last?.does === 'click' ? presses.get(last) : undefined;
  lastClick = null;
  if (first && last) send({ ...last, mayGoOn: false, does: 'double-click', parts: ['I double-click', first.thing] });
  else {
    sendHovers(own);
    if (own.wasTicked !== null && does === 'click') sendTick(own);
    else sendPlainClick(own, does);
  }
}

/** The browser's own list tells of its choice by an `input` event. A plain click in one that holds a choice lets that go. */
function isChoosing(target: Element, { ctrlKey, metaKey, shiftKey }: PointerEvent): boolean {
  const list = target.closest('select');
  return (
    list !== null && (target === list || !list.multiple || list.selectedIndex < 0 || ctrlKey || metaKey || shiftKey)
  );
}

const pointOf = ({ clientX, clientY }: MouseEvent): Point => ({ x: clientX, y: clientY });

function drop(event: MouseEvent): void {
  const own = press;
  press = null;
  if (own?.drag) own.drag.end(pointOf(event), () => sendHovers(own));
}

/** Words what the pointer rests on, so that the page gets the click with no delay. It holds until anything happens. */
function wordAhead(): (target: Element, at: Point) => Press {
  let ahead: { target: Element; press: Press; changes: number; at: number } | null = null;
  let moves = 0;
  onUser('pointermove', (event) => {
    const [target, move] = [targetOf(event), ++moves];
    later(() => {
      const isKnown = ahead?.target === target && ahead?.changes === changeCount();
      if (target?.isConnected && move === moves && event.buttons === 0 && !isKnown && state.mode === 'recording')
        ahead = { target, press: pressOn(target, pointOf(event)), changes: changeCount(), at: now() };
    }, REST_MS);
  });
  for (const type of ['keydown', 'input', 'scroll', 'pointerup'] as const)
    addEventListener(
      type,
      () => {
        moves++;
        ahead = null;
      },
      true,
    );
  return (target, at) => {
    moves++;
    const isFresh = ahead?.target === target && ahead.changes === changeCount() && now() - ahead.at < FRESH_MS;
    return isFresh && ahead ? { ...ahead.press, at } : pressOn(target, at);
  };
}

export function watchPointer(): void {
  const pressAt = wordAhead();
  onUser('pointerdown', (event) => {
    catchUp();
    const target = targetOf(event);
    const opensTab = target?.closest('a[href]') && (event.button === 1 || event.ctrlKey || event.metaKey);
    const isOnScrollbar = target && target.clientWidth > 0 && event.offsetX > target.clientWidth + 2;
    const isLeftOut =
      !target || opensTab || isOnScrollbar || isChoosing(target, event) || target.matches(':disabled, [type=range]');
    press = isLeftOut || ![0, 2].includes(event.button) ? null : pressAt(target, pointOf(event));
    if (!press || event.button !== 2) return;
    sendClick(press, 'right-click');
    press = null;
  });
  onUser('mousedown', ({ detail }) => {
    if (press) press.isDouble = detail === 2 && !isField(press.element);
  });
  onUser('dblclick', (event) => {
    const [last, [option] = []] = [sent.at(-1), targetOf(event)?.closest('select')?.selectedOptions];
    if (option && last?.does === 'choose')
      send({ id: last.id, does: 'double-click', parts: ['I double-click', wordingsFor(option, 'click')] });
  });
  const startDrag = (own: Press): void => {
    own.drag ??= beginDrag(own.element, own.thing);
  };
  onUser('pointermove', (event) => {
    const isFar = press && Math.hypot(event.clientX - press.at.x, event.clientY - press.at.y) > 3;
    if (press && isFar && event.buttons === 1 && !isField(press.element)) startDrag(press);
  });
  onUser('dragstart', () => press && startDrag(press));
  onUser('drop', drop);
  onUser('pointerup', (event) => {
    if (!press) return;
    const { x, y, width, height } = rectOf(press.element);
    const isOnIt =
      event.clientX >= x && event.clientX <= x + width && event.clientY >= y && event.clientY <= y + height;
    const isNear = Math.hypot(event.clientX - press.at.x, event.clientY - press.at.y) <= DRAG_PX;
    if (press.drag && !isNear && !(isOnIt && isControl(press.element) && press.drag.isInPlace())) return drop(event);
    sendClick(press);
    press = null;
  });
}

export const isPressing = (): boolean => press !== null;
