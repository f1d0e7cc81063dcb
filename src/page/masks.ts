// Which elements are masked, and by which rule.
import { ancestry } from './dom.js';
import { coveringRuleOf } from './hidden-elements.js';
import { MASK_ATTRIBUTE } from './protocol.js';

let rules = new WeakMap<Element, string>();

export function forgetMasks(): void {
  rules = new WeakMap();
}

/** Whether any of them was not masked before. */
export function addMasks(elements: Element[], rule: string): boolean {
  const added = elements.filter((element) => !rules.has(element));
  for (const element of added) rules.set(element, rule);
  return added.length > 0;
}

export function maskRuleOf(element: Element): string | undefined {
  return element.hasAttribute('data-verify-mask') ? MASK_ATTRIBUTE : (rules.get(element) ?? coveringRuleOf(element));
}

export function isMasked(node: Node): boolean {
  return ancestry(node).some(maskRuleOf);
}
