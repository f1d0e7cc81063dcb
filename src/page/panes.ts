// Which elements a user can scroll.
import { ancestry, findAll, idOf, intercept, matches, nodeOf, oneLine } from './dom.js';
import { textWithoutHidden } from './hidden-elements.js';
import { labelledBy } from './names.js';
import type { Surface } from './protocol.js';
import { isSecretField } from './secret-fields.js';
import { type Box, boxOf, rectOf, windowOverflow } from './tree.js';

/** Rounding and line heights make many an element overflow by this much, with nothing to see. */
const SLACK = 2;
const SCROLLS = /auto|scroll|overlay/;
const SCRIPTED_THUMB = ':scope > .scrollbar > .slider, :scope > [role=scrollbar] > *';

const hearsWheel = new WeakSet<object>();
/** Those whose listener may keep the browser from scrolling. */
const takesWheel = new WeakSet<object>();
const hearsScroll = new WeakSet<object>();
const realHeight = Object.getOwnPropertyDescriptor(Element.prototype, 'scrollHeight')?.get;

export function watchListeners(): void {
  intercept(EventTarget.prototype, 'addEventListener', (call, args, target) => {
    if (args[0] === 'scroll' || args[0] === 'scrollend') hearsScroll.add(target ?? globalThis);
    else if (args[0] === 'wheel' || args[0] === 'mousewheel') hearsWheel.add(target ?? globalThis);
    if (args[0] === 'wheel' && (args[2] as AddEventListenerOptions | undefined)?.passive === false)
      takesWheel.add(target ?? globalThis);
    return call(args);
  });
}

/** Whether any script listens for this element's scrolling. */
export function isListenedTo(element: Element): boolean {
  return [globalThis, document, element.getRootNode(), ...ancestry(element)].some(
    (target) => hearsScroll.has(target) || (target as HTMLElement).onscroll,
  );
}

export function scrollHeightOf(element: Element): number {
  return realHeight?.call(element);
}

export function pageElement(): Element {
  return document.scrollingElement ?? document.documentElement;
}

/** Whether a user may scroll the page sideways and downwards. A smooth-scrolling library follows the wheel itself. */
export function pageScrollsAlong(): [boolean, boolean] {
  const { overflowX, overflowY } = getComputedStyle(windowOverflow());
  const byScript = [globalThis, document, document.documentElement, document.body].some((target) =>
    takesWheel.has(target),
  );
  return [!/hidden|clip/.test(overflowX), byScript || !/hidden|clip/.test(overflowY)];
}

export function pageScrolls(): boolean {
  const [page, [sideways, downwards]] = [pageElement(), pageScrollsAlong()];
  return (
    (sideways && page.scrollWidth > innerWidth + SLACK) || (downwards && scrollHeightOf(page) > innerHeight + SLACK)
  );
}

/** An editor such as Monaco draws its own scrollbar, and only the lines that are in view. */
function scriptedThumbs({ element }: Box): Element[] {
  return [...element.querySelectorAll(SCRIPTED_THUMB)];
}

function isOutOfReach({ element }: Box): boolean {
  const around = ancestry(element);
  const modals = findAll('dialog[open]').filter((dialog) => matches(dialog, ':modal'));
  const isSlotted = (dialog: Element): boolean => around.includes((dialog.getRootNode() as ShadowRoot).host);
  return (
    around.some((each) => each.hasAttribute('inert')) ||
    (modals.length > 0 && !modals.some((dialog) => around.includes(dialog) || isSlotted(dialog)))
  );
}

/** Whether a user can scroll it sideways and downwards. A scrollbar library hides the overflow and follows the wheel. */
export function scrollsAlong(box: Box): [boolean, boolean] {
  const { element, style, clips } = box;
  if (!(element instanceof HTMLElement) || !(clips[0] || clips[1])) return [false, false];
  const byScript = (hearsWheel.has(element) || Boolean(element.onwheel)) && scriptedThumbs(box).length === 0;
  const allows = (overflow: string): boolean =>
    SCROLLS.test(overflow) ||
    (byScript && overflow === 'hidden') ||
    (element.localName === 'input' && !isSecretField(box));
  return [
    allows(style.overflowX) && element.scrollWidth > element.clientWidth + SLACK,
    allows(style.overflowY) && scrollHeightOf(element) > element.clientHeight + SLACK,
  ];
}

export function isPane(box: Box): boolean {
  return scrollsAlong(box).includes(true) && !isOutOfReach(box);
}

function nameOf(element: Element): string {
  if (element.matches('input, textarea')) return 'a text field';
  if (element.closest('dialog, [role=dialog]')) return 'a dialog';
  const role = element.getAttribute('role') ?? '';
  return ['grid', 'listbox', 'menu', 'tree', 'table', 'log'].includes(role) ? `a ${role}` : 'a pane';
}

export function paneSurface({ element }: Box): Surface {
  const [label] = labelledBy(element);
  const title = oneLine(label ? (textWithoutHidden(label) ?? label.textContent) : element.ariaLabel).slice(0, 200);
  return { kind: 'pane', id: idOf(element), name: nameOf(element), title: title || undefined };
}

export function cannotBeScrolled(box: Box): string[] {
  const isShorter = (thumb: Element): boolean => {
    const [own, track] = [rectOf(thumb), rectOf(thumb.parentElement ?? thumb)];
    return track.height > track.width ? own.height < track.height - SLACK : own.width < track.width - SLACK;
  };
  if (box.element.getAttribute('type') === 'application/pdf') return ['a PDF, of which only the part on show is seen'];
  return hearsWheel.has(box.element) && scriptedThumbs(box).some(isShorter) && !isOutOfReach(box)
    ? ['the rest of an editor or list that scrolls by a script of its own']
    : [];
}

export function surfaceBox({ kind, id }: Surface): Box {
  const box = boxOf(kind === 'page' ? document.documentElement : nodeOf(id));
  if (!box) throw new Error('The element is gone.');
  return box;
}
