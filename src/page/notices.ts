// Notices that come and go. They are reported as they appear, as the page may be gone by the time of the check.

import { ancestry, findAll, later, matches, onEachRoot, oneLine, onMutation } from './dom.js';
import { textWithoutHidden } from './hidden-elements.js';
import { maskRuleOf } from './masks.js';
import { coloursOf, DECLARED, isNoticeSized, isProgress, shownText } from './notice-text.js';
import { noteChanged, watchNoticeTimers } from './notice-timers.js';
import type { Notice } from './protocol.js';
import { holdsPlaceholder } from './stabilisers/volatile-text.js';
import { tell } from './tell.js';

/** For one element between two checks, so that a ticker crowds nothing out. */
const MOST_NOTICES = 40;

const documentId = Math.random().toString(36).slice(2);
const reported = new Map<string, Element[]>();
const lastText = new WeakMap<Element, string>();
let selectors: string[] = [];
let counts = new WeakMap<Element, number>();

function report(element: Element, text: string, around: Element[] = ancestry(element), colours?: string): void {
  if (!text || isProgress(text) || around.some(maskRuleOf) || (counts.get(element) ?? 0) >= MOST_NOTICES) return;
  counts.set(element, (counts.get(element) ?? 0) + 1);
  const notice: Notice = {
    id: `${documentId}-${reported.size}`,
    text,
    colours: colours ?? coloursOf(element),
    within: selectors.filter((selector) => around.some((outer) => matches(outer, selector))),
  };
  reported.set(notice.id, around);
  tell({ notice });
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
  for (const element of elements.filter((each) => !holdsPlaceholder(each))) {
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
  noteChanged([...declared, ...others]);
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
    report(target, textWithoutHidden(target) ?? oneLine(target.textContent));
}

export function watchNotices(projectSelectors: string[]): void {
  selectors = projectSelectors;
  onMutation(onChange);
  onEachRoot((root) => root.addEventListener('animationend', onAnimationEnd, true));
  addEventListener('readystatechange', () => appeared(declaredAmong(findAll(DECLARED)), []), true);
  watchNoticeTimers(report);
}

export function restartNoticeCount(): void {
  counts = new WeakMap();
}

/** The texts that are still on show, and the ids of the notices that a locator has masked since. */
export function noticesNow(): { shown: string[]; masked: string[] } {
  const elements = [...reported.values()].flatMap((around) => around[0] ?? []);
  return {
    shown: [...new Set([...elements, ...declaredAmong(findAll(DECLARED))])].map(shownText).filter(Boolean),
    masked: [...reported].flatMap(([id, around]) => (around.some(maskRuleOf) ? id : [])),
  };
}
