// The small bar over the page. The app hears none of its events, and loses neither its focus nor an open menu to it.
import { contains } from '../../core/rect.js';
import { focused, later, unnoticed } from '../dom.js';
import { rectOf } from '../tree.js';
import { checksFor } from './checks.js';
import { targetOf } from './hover.js';
import { isPressing } from './pointer.js';
import { catchUp, sent, state, tell } from './session.js';

const { attachShadow } = Element.prototype;
const MOUSE = ['down', 'up', 'move', 'over', 'out', 'enter', 'leave'].flatMap((name) => [
  `pointer${name}`,
  `mouse${name}`,
]);
const CLICKS = ['click', 'dblclick', 'auxclick', 'contextmenu'];
const KEYS = [
  'keydown',
  'keyup',
  'keypress',
  'beforeinput',
  'input',
  'change',
  'paste',
  'focus',
  'blur',
  'focusin',
  'focusout',
];
const STYLE = `
dialog { display: contents; padding: 0; border: 0; outline: none }
div, mark { position: fixed; margin: 0; box-sizing: border-box }
div { inset: auto 0 12px; margin: 0 auto; width: min(680px, 100vw - 16px); max-width: none; padding: 6px 6px 6px 14px; border: 1px solid #4b5563; border-radius: 12px;
  display: flex; flex-wrap: wrap; align-items: center; gap: 6px; background: #111827; color: #f9fafb; font: 14px/1.3 system-ui, sans-serif; direction: ltr; box-shadow: 0 6px 24px #0006 }
div.top { inset: 12px 0 auto }
::backdrop { background: none }
i { width: 10px; height: 10px; border-radius: 50%; background: #ef4444 }
p, input { flex: 1 1 180px; min-width: 0; margin: 0 4px; overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
input, button { padding: 6px 11px; border: 0; border-radius: 8px; font: inherit }
input { background: #fff; color: #111827; outline: none }
button { background: #374151; color: inherit; cursor: pointer }
button:hover, button[aria-pressed=true] { background: #4f46e5 }
mark { inset: auto; padding: 0; border: 2px solid #4f46e5; border-radius: 4px; background: #4f46e522; pointer-events: none }`;

function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
): HTMLElementTagNameMap[Tag] {
  return Object.assign(
    document.createElementNS('http://www.w3.org/1999/xhtml', tag) as HTMLElementTagNameMap[Tag],
    properties,
  );
}

export class Bar {
  readonly #host = make('cabinet-verify-bar' as 'div');
  /** Opened only to ask over the app's own modal dialog, which makes all else inert. A dialog takes the focus. */
  readonly #dialog = make('dialog');
  readonly #panel = make('div', { popover: 'manual', role: 'toolbar', ariaLabel: 'Recorder' });
  readonly #outline = make('mark', { popover: 'manual' });
  readonly #note = make('p', { role: 'status' });
  readonly #question = make('input', {
    ariaLabel: 'Question',
    placeholder: 'Does this screen look right?',
    hidden: true,
  });
  readonly #actions = new Map<HTMLButtonElement, () => void>();
  readonly #check = this.#button('Check', 'Point at something, to check that it is there', () =>
    tell({ type: 'point', isOn: state.mode !== 'pointing' }),
  );
  readonly #ask = this.#button('Ask', 'Have a person judge this screen', () =>
    this.#isAsking ? this.#endAsking(true) : this.#beginAsking(),
  );
  #isAsking = false;
  #hadFocus: Element | null = null;
  /** The rest of a click that began on the bar, or that pointed at something. */
  #ownsClick = false;
  #modal: Element | undefined;

  constructor() {
    const [root, sheet] = [attachShadow.call(this.#host, { mode: 'open' }), new CSSStyleSheet()];
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    this.#host.style.cssText = 'all:initial!important;display:contents!important';
    this.#button('Undo', 'Take the last step out of the file', () => tell({ type: 'undo' }));
    this.#button('Finish', 'End the recording', () => tell({ type: 'finish' }));
    this.#button('↕', 'Move this bar out of the way', () => this.#panel.classList.toggle('top'));
    this.#panel.append(make('i'), this.#note, this.#question, ...this.#actions.keys());
    this.#dialog.append(this.#panel);
    root.append(this.#outline, ...(parent === window ? [this.#dialog] : []));
    for (const type of [...MOUSE, ...CLICKS])
      addEventListener(type, (event) => this.#onMouse(event as MouseEvent), true);
    for (const type of KEYS) addEventListener(type, (event) => this.#onKey(event as KeyboardEvent), true);
    // Not sooner, as a framework may first compare the document with what its server has sent.
    addEventListener('load', () => this.#keepOnTop());
  }

  #button(textContent: string, title: string, action: () => void): HTMLButtonElement {
    const button = make('button', { textContent, title, tabIndex: -1 });
    this.#actions.set(button, action);
    return button;
  }

  #keepOnTop(): void {
    const modal = [...document.querySelectorAll(':modal')].at(-1);
    if (modal !== this.#modal && !this.#isAsking) unnoticed(() => this.#host.remove());
    this.#modal = modal;
    this.draw();
    later(() => this.#keepOnTop(), 250);
  }

  draw(): void {
    const isPointing = state.mode === 'pointing';
    if (state.mode === 'paused' || state.isBusy || document.readyState !== 'complete') {
      if (this.#isAsking) this.#endAsking(false);
      unnoticed(() => this.#host.remove());
      return;
    }
    if (!this.#host.isConnected) unnoticed(() => document.documentElement.append(this.#host));
    if (this.#panel.isConnected && !this.#panel.matches(':popover-open')) this.#panel.showPopover();
    if (!isPointing && this.#outline.matches(':popover-open')) this.#outline.hidePopover();
    this.#note.textContent = this.#note.title = isPointing ? 'Click what has to be there. Esc cancels.' : state.note;
    [this.#note.hidden, this.#question.hidden] = [this.#isAsking, !this.#isAsking];
    [this.#check.ariaPressed, this.#ask.ariaPressed] = [`${isPointing}`, `${this.#isAsking}`];
  }

  #beginAsking(): void {
    [this.#isAsking, this.#hadFocus] = [true, focused()];
    if (this.#modal) {
      this.#panel.hidePopover();
      this.#dialog.showModal();
    }
    this.draw();
    this.#question.focus();
  }

  #endAsking(isSent: boolean): void {
    if (isSent) tell({ type: 'ask', question: this.#question.value });
    this.#question.value = '';
    this.#question.blur();
    if (this.#dialog.open) this.#dialog.close();
    (this.#hadFocus as HTMLElement | null)?.focus({ preventScroll: true });
    this.#isAsking = false;
    this.draw();
  }

  #onKey(event: KeyboardEvent): void {
    const isKey = (key: string): boolean => event.type === 'keydown' && event.key === key && !event.isComposing;
    if (!this.#isAsking && !(state.mode === 'pointing' && isKey('Escape'))) return;
    event.stopImmediatePropagation();
    if (!['Enter', 'Escape', 'Tab'].some(isKey)) return;
    event.preventDefault();
    if (!this.#isAsking) tell({ type: 'point', isOn: false });
    else if (!isKey('Tab')) this.#endAsking(isKey('Enter'));
  }

  #pointAt(event: MouseEvent, target: Element): void {
    const { x, y, width, height } = rectOf(target);
    Object.assign(this.#outline.style, {
      left: `${x - 2}px`,
      top: `${y - 2}px`,
      width: `${width + 4}px`,
      height: `${height + 4}px`,
    });
    if (this.#host.isConnected && !this.#outline.matches(':popover-open')) this.#outline.showPopover();
    if (event.type === 'pointerdown')
      tell({ type: 'check', options: checksFor(target, { x: event.clientX, y: event.clientY }) });
  }

  /** It goes by where the pointer is, as an inert element is never an event's target. */
  #onMouse(event: MouseEvent): void {
    if (!event.isTrusted || isPressing()) return;
    const { type, clientX: x, clientY: y } = event;
    const isAt = (element: Element): boolean =>
      element.isConnected && contains(rectOf(element), { x, y, width: 0, height: 0 });
    const [isOnBar, target] = [isAt(this.#panel) && !(type === 'click' && event.detail === 0), targetOf(event)];
    const isPointing = state.mode === 'pointing' && !isOnBar;
    if (type === 'pointerdown') {
      if (this.#isAsking && !isOnBar) this.#endAsking(false);
      this.#ownsClick = isOnBar || isPointing;
    }
    if (isPointing && target && /^pointer(move|down)$/.test(type)) this.#pointAt(event, target);
    const isOwn = this.#ownsClick && (/(down|up)$/.test(type) || (CLICKS.includes(type) && event.detail > 0));
    if (!isOnBar && !isOwn) return;
    event.stopImmediatePropagation();
    if (isOwn && !isAt(this.#question)) event.preventDefault();
    if (type !== 'pointerup' || !isOnBar || !isOwn) return;
    catchUp();
    sent.length = 0;
    for (const [button, action] of this.#actions) if (isAt(button)) action();
  }
}
