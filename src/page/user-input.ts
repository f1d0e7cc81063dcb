// What appeared in answer to the user's last click, key or hover. Such a thing may close when the page scrolls.

import { areaOf } from '../core/rect.js';
import { matches, now, onMutation } from './dom.js';
import { isBeingSwept } from './stabilisers/still-page.js';
import { type Box, boxes, chain, rectOf } from './tree.js';

const ANSWER_MS = 1500;
const POPUP_ROLES = '[role=menu], [role=listbox], [role=tooltip]';
const NO_POPUPS = '[role=status], [role=alert], [aria-live], [role=row], [role=listitem], [role=option], img';

let inputAt = Number.NEGATIVE_INFINITY;
let actedAt = Number.NEGATIVE_INFINITY;
let changed = new WeakSet<Node>();
let unhidden = new WeakSet<Node>();

export function watchInput(): void {
  for (const type of ['pointerdown', 'keydown', 'input']) {
    const forget = (): void => {
      if (now() - actedAt > 50) [changed, unhidden] = [new WeakSet(), new WeakSet()];
      inputAt = actedAt = now();
    };
    addEventListener(type, forget, true);
  }
  for (const type of ['pointerover', 'focusin']) addEventListener(type, () => (inputAt = now()), true);
  onMutation((records) => {
    if (now() - inputAt > ANSWER_MS || isBeingSwept()) return;
    for (const { target, addedNodes, attributeName } of records) {
      for (const node of attributeName ? [target] : addedNodes) changed.add(node);
      if (attributeName === 'hidden') unhidden.add(target);
    }
  });
}

export function hasUserActedSince(time: number): boolean {
  return actedAt >= time;
}

function isPopup(box: Box): boolean {
  const { element, position, parent } = box;
  const floats = position === 'absolute' || position === 'fixed';
  if (box.unseen || !(floats || unhidden.has(element) || matches(element, POPUP_ROLES))) return false;
  if (matches(element, ':popover-open')) return true;
  const length = element.textContent?.trim().length ?? 0;
  const neighbour = element.nextElementSibling ?? element.previousElementSibling;
  const isRow =
    element.className === neighbour?.className &&
    element.localName === neighbour.localName &&
    (parent?.element.children.length ?? 0) > 5;
  if (length === 0 || matches(element, NO_POPUPS) || (isRow && !matches(element, POPUP_ROLES))) return false;
  // It has appeared itself, or in a wrapper that holds little else.
  const wrappers = chain(box, 'parent')
    .slice(0, 4)
    .filter((outer) => outer.parent?.parent && (outer.element.textContent?.trim().length ?? 0) <= length + 40);
  return wrappers.some((outer) => changed.has(outer.element)) && areaOf(rectOf(element)) > 1;
}

export function openPopups(): Element[] {
  return boxes()
    .filter(isPopup)
    .map(({ element }) => element);
}
