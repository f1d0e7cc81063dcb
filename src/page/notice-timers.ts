// Follows the timers that take messages away again. A message with no role is known by nothing else.

import { isBesideLoader } from './activity.js';
import { ancestry, intercept, later, now, restyle, type Undo } from './dom.js';
import { isMasked } from './masks.js';
import { coloursOf, DECLARED, isNoticeSized, isProgress, shownText } from './notice-text.js';
import { holdsPlaceholder } from './stabilisers/volatile-text.js';
import { hasUserActedSince } from './user-input.js';

/** A timer that is set this close to a change may be the one that takes it back. */
const TOGETHER_MS = 100;
const TOAST = `${DECLARED}, [class*=notif i]`;

type Report = (element: Element, text: string, around: Element[], colours: string) => void;

interface Message {
  element: Element;
  text: string;
  around: Element[];
  colours: string;
}

interface Timer {
  setAt: number;
  delay: number;
  elements: Element[];
  /** The toasts among them that a check has shown. */
  pictured: Message[];
}

const pending = new Map<unknown, Timer>();
let fresh: { element: Element; at: number }[] = [];
let recent: Timer[] = [];
/** During a check: the timers that would have removed a toast. */
let held: Map<unknown, () => void> | null = null;

export function noteChanged(elements: Element[]): void {
  const at = now();
  fresh = [
    ...fresh.filter((each) => at - each.at < TOGETHER_MS),
    ...elements.map((element) => ({ element, at })),
  ].slice(-50);
  recent = recent.filter(({ setAt }) => at - setAt < TOGETHER_MS);
  for (const timer of recent) if (timer.elements.length < 50) timer.elements.push(...elements);
}

function messagesOf({ elements }: Timer): Message[] {
  return [...new Set(elements)]
    .filter((element) => element.isConnected && isNoticeSized(element))
    .map((element) => ({ element, text: shownText(element), around: ancestry(element), colours: coloursOf(element) }))
    .filter(({ element, text }) => text && !isProgress(text) && !isBesideLoader(element) && !isMasked(element));
}

function floats({ around }: Message): boolean {
  return around.slice(0, 3).some((outer) => /fixed|absolute/.test(getComputedStyle(outer).position));
}

function wasPictured({ pictured }: Timer, { element, text }: Message): boolean {
  return pictured.some((each) => ancestry(element).includes(each.element) && each.text.includes(text));
}

function fire(timer: Timer, id: unknown, callback: () => void, report: Report): void {
  const shown = messagesOf(timer).filter((message) => !wasPictured(timer, message));
  if (held && timer.delay > 1000 && shown.some((message) => message.element.matches(DECLARED) || floats(message)))
    return void held.set(id, () => fire(timer, id, callback, report));
  pending.delete(id);
  const firedAt = now();
  let left = shown.filter(
    ({ element }) => !holdsPlaceholder(element) && !element.closest(DECLARED) && !element.querySelector(DECLARED),
  );
  const reportGone = (): void => {
    const gone = left.filter(({ element, text }) => !holdsPlaceholder(element) && !shownText(element).includes(text));
    left = left.filter((each) => !gone.includes(each));
    if (!hasUserActedSince(firedAt))
      for (const { element, text, around, colours } of gone) report(element, text, around, colours);
  };
  // The last of these is for one that fades out.
  if (left.length > 0) for (const ms of [0, 50, 500]) later(reportGone, ms);
  callback();
}

export function watchNoticeTimers(report: Report): void {
  intercept(globalThis, 'setTimeout', (call, args) => {
    const [callback, delay, ...rest] = args;
    if (typeof callback !== 'function' || typeof delay !== 'number' || delay < 500 || delay > 60_000) return call(args);
    const elements = fresh.filter(({ at }) => now() - at < TOGETHER_MS).map(({ element }) => element);
    const timer = { setAt: now(), delay, elements, pictured: [] };
    const id = call([() => fire(timer, id, () => callback.apply(globalThis, rest), report), delay]);
    recent = [...recent.slice(-20), timer];
    pending.set(id, timer);
    return id;
  });
  intercept(globalThis, 'clearTimeout', (call, args) => {
    held?.delete(args[0]);
    pending.delete(args[0]);
    return call(args);
  });
}

/** A toast that is on show when a check begins stays until its picture is taken. */
export function holdToasts(): void {
  held ??= new Map();
}

export function releaseToasts(): void {
  const isToast = (message: Message): boolean => message.element.matches(TOAST) && floats(message);
  for (const timer of pending.values()) if (timer.delay <= 15_000) timer.pictured = messagesOf(timer).filter(isToast);
  for (const run of held?.values() ?? []) later(run, 0);
  held = null;
}

/** Whether the next check still met it would depend on how long the last one took. True if there is any. */
export function hidePicturedToasts(undo: Undo): boolean {
  const toasts = [...pending.values()]
    .flatMap(({ pictured }) => pictured)
    .filter(({ element, text }) => shownText(element) === text);
  for (const { element } of toasts) restyle(element, { display: 'none' }, undo);
  return toasts.length > 0;
}
