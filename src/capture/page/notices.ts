// Notices that come and go. They are reported as they appear, as the page may be gone by the time of the check.
import { areaOf } from '../../core/rect.js';
import { ancestry, findAll, intercept, later, matches, now, onEachRoot, oneLine, onMutation } from './dom.js';
import { isMasked, maskRuleOf } from './masked.js';
import { rectOf, windowRect } from './survey.js';
import { hasUserActedSince } from './user-input.js';
import { NOTICE_BINDING, type Notice } from './wire.js';

const DECLARED = `[role=alert], [role=status], [aria-live=polite]:not([role]), [aria-live=assertive]:not([role]), ${[
  'toast',
  'snackbar',
  'flash',
  'alert',
].map((name) => `[class*=${name} i]:not(html, body, a, button)`)}`;
const PROGRESS =
  /^(?:(?:loading|saving|sending|processing|uploading|connecting|searching|updating|fetching|signing in|please wait)(?:\b[^.…]{0,40}(?:\.{3}|…))?)?[\s\d%/.…]*$/i;
const MOST_NOTICES = 40;
const LONGEST_TEXT = 600;
/** A timer that is set this close to a change may be the one that takes it back. */
const TOGETHER_MS = 100;

const documentId = Math.random().toString(36).slice(2);
const reported = new Map<string, Element[]>();
const lastText = new WeakMap<Element, string>();
let selectors: string[] = [];
let fresh: { element: Element; at: number }[] = [];
let recentTimers: { at: number; elements: Element[] }[] = [];
/** During a check: the timers that would have removed a notice. */
let held: Map<unknown, () => void> | null = null;
let sinceCheck = 0;

export function isProgress(text: string): boolean {
  return PROGRESS.test(text) && !/fail|error/i.test(text);
}

/** Its text, if a user can read it now. */
function shownText(element: Element): string {
  if (element.checkVisibility?.({ opacityProperty: true, visibilityProperty: true }) === false) return '';
  const { x, y, width, height } = rectOf(element);
  const isOffScreen =
    getComputedStyle(element).position === 'fixed' && (x >= innerWidth || y >= innerHeight || y + height <= 0);
  if (width <= 1 || height <= 1 || x + width <= 0 || isOffScreen) return '';
  // biome-ignore lint/performance/useDomNodeTextContent: only the text that is on show counts
  const text = (element as HTMLElement).innerText || (element.shadowRoot ?? element).textContent;
  return oneLine(text).slice(0, LONGEST_TEXT);
}

export function isNoticeSized(element: Element): boolean {
  const { length } = oneLine(element.textContent);
  return length > 0 && length <= LONGEST_TEXT && areaOf(rectOf(element)) < areaOf(windowRect()) / 3;
}

function report(element: Element, text: string, around: Element[] = ancestry(element)): void {
  if (!text || isProgress(text) || around.some(maskRuleOf) || sinceCheck++ >= MOST_NOTICES) return;
  const notice: Notice = {
    id: `${documentId}-${reported.size}`,
    text,
    within: selectors.filter((selector) => around.some((outer) => matches(outer, selector))),
  };
  reported.set(notice.id, around);
  Reflect.get(globalThis, NOTICE_BINDING)?.(notice)?.catch?.(() => {});
}

/** The outermost of nested ones, unless that only holds several notices. */
function declaredAmong(elements: Iterable<Element>): Element[] {
  const isStack = (element: Element): boolean => element.querySelector('[role=alert], [role=status]') !== null;
  const isPart = (element: Element): boolean => {
    const outer = element.parentElement?.closest(DECLARED);
    return outer ? !isStack(outer) : false;
  };
  return [...elements].filter((element) => !isStack(element) && !isPart(element));
}

function sample(elements: Element[]): void {
  for (const element of elements) {
    const text = shownText(element);
    if (text !== lastText.get(element) && (!text || isNoticeSized(element) || element.shadowRoot))
      report(element, text);
    lastText.set(element, text);
  }
}

function onChange(records: MutationRecord[]): void {
  if (document.readyState === 'loading') return;
  const elements = new Set<Element>();
  for (const { target, addedNodes } of records) {
    for (const node of addedNodes.length > 0 ? addedNodes : [target]) {
      const element = node instanceof Element ? node : node.parentElement;
      if (element) elements.add(element);
    }
  }
  const declared = new Set<Element>();
  for (const element of elements) {
    for (let at = element.closest(DECLARED); at; at = at.parentElement?.closest(DECLARED) ?? null) declared.add(at);
    for (const inner of element.querySelectorAll(DECLARED)) declared.add(inner);
  }
  appeared(declaredAmong(declared), elements.size <= 20 ? [...elements] : []);
}

function appeared(declared: Element[], others: Element[]): void {
  if (declared.length > 0) {
    sample(declared);
    // It may be fading or sliding in.
    later(() => sample(declared), 250);
  }
  const at = now();
  const elements = [...declared, ...others];
  fresh = [
    ...fresh.filter((each) => at - each.at < TOGETHER_MS),
    ...elements.map((element) => ({ element, at })),
  ].slice(-50);
  recentTimers = recentTimers.filter((timer) => at - timer.at < TOGETHER_MS);
  for (const timer of recentTimers) if (timer.elements.length < 50) timer.elements.push(...elements);
}

/** A message with no role is known by the timer that takes it away again. */
function fire(elements: Element[], delay: number, id: unknown, callback: () => void): void {
  const shown = [...new Set(elements)]
    .filter((element) => element.isConnected && isNoticeSized(element))
    .map((element) => ({ element, text: shownText(element), around: ancestry(element) }))
    .filter(({ element, text }) => text && !isProgress(text) && !isMasked(element));
  const isToast = ({ element, around }: (typeof shown)[number]): boolean =>
    element.matches(DECLARED) || around.slice(0, 3).some((outer) => getComputedStyle(outer).position === 'fixed');
  if (held && delay > 1000 && shown.some(isToast)) return void held.set(id, () => fire(elements, delay, id, callback));
  const firedAt = now();
  let left = shown.filter(({ element }) => !element.closest(DECLARED) && !element.querySelector(DECLARED));
  const reportGone = (): void => {
    const gone = left.filter(({ element, text }) => !shownText(element).includes(text));
    left = left.filter((each) => !gone.includes(each));
    if (!hasUserActedSince(firedAt)) for (const { element, text, around } of gone) report(element, text, around);
  };
  // The last of these is for one that fades out.
  if (left.length > 0) for (const ms of [0, 50, 500]) later(reportGone, ms);
  callback();
}

function onAnimationEnd(event: Event): void {
  const { target, elapsedTime } = event as AnimationEvent;
  if (
    target instanceof Element &&
    elapsedTime >= 0.5 &&
    !target.closest(DECLARED) &&
    isNoticeSized(target) &&
    !shownText(target)
  )
    report(target, oneLine(target.textContent));
}

export function watchNotices(projectSelectors: string[]): void {
  selectors = projectSelectors;
  onMutation(onChange);
  onEachRoot((root) => root.addEventListener('animationend', onAnimationEnd, true));
  addEventListener('readystatechange', () => appeared(declaredAmong(findAll(DECLARED)), []), true);
  intercept(globalThis, 'setTimeout', (call, args) => {
    const [callback, delay, ...rest] = args;
    if (typeof callback !== 'function' || typeof delay !== 'number' || delay < 500 || delay > 60_000) return call(args);
    const elements = fresh.filter(({ at }) => now() - at < TOGETHER_MS).map(({ element }) => element);
    recentTimers = [...recentTimers.slice(-20), { at: now(), elements }];
    const id = call([() => fire(elements, delay, id, () => callback.apply(globalThis, rest)), delay]);
    return id;
  });
  intercept(globalThis, 'clearTimeout', (call, args) => {
    held?.delete(args[0]);
    return call(args);
  });
}

/** A toast that is on show when a check begins stays until its picture is taken. */
export function holdNotices(): void {
  held ??= new Map();
}

export function releaseNotices(): void {
  for (const run of held?.values() ?? []) later(run, 0);
  held = null;
  sinceCheck = 0;
}

/** The texts that are still on show, and the ids of the notices that a locator has masked since. */
export function noticesNow(): { shown: string[]; masked: string[] } {
  const elements = [...reported.values()].flatMap((around) => around[0] ?? []);
  return {
    shown: [...new Set([...elements, ...declaredAmong(findAll(DECLARED))])].map(shownText).filter(Boolean),
    masked: [...reported].flatMap(([id, around]) => (around.some(maskRuleOf) ? id : [])),
  };
}
