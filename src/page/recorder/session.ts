// The recorder's state in one frame, and its line to the runtime.
import { later, now, onMutation } from '../dom.js';
import { type Gesture, type Message, RECORDER_BINDING, type RecorderState } from './protocol.js';

export const state: RecorderState = { mode: 'paused', isBusy: false, note: '', names: {} };

export interface Sent extends Gesture {
  /** What it was done to. */
  element?: Element;
  does: string;
}

const FRAME = Math.random().toString(36).slice(2);
let count = 0;
let pending: (() => void) | null = null;
let changes = 0;
/** Since the last typed step, oldest first. */
export const sent: Sent[] = [];
export const timing = { actedAt: now() };

export function tell(message: Message): void {
  Reflect.get(globalThis, RECORDER_BINDING)?.(JSON.stringify(message))?.catch?.(() => {});
}

export function send(gesture: Omit<Sent, 'id'> & { id?: string }): Sent {
  const own = { ...gesture, id: gesture.id ?? `${FRAME}${count++}` };
  const { element: _element, does: _does, ...told } = own;
  const kept = sent.filter(({ id }) => id !== own.id && !own.replaces?.includes(id)).slice(-10);
  sent.splice(0, sent.length, ...kept, ...(own.parts.length > 0 ? [own] : []));
  timing.actedAt = now();
  tell({ type: 'gesture', mayGoOn: own.isWeak || /^(fill|type)$/.test(own.does), ...told });
  return own;
}

/** Runs what `afterwards` has put off. */
export function catchUp(): void {
  const work = pending;
  pending = null;
  work?.();
}

/** Runs once the page has had time to answer, or else before the next gesture. */
export function afterwards(ms: number, work: (hasPageChanged: boolean) => void): void {
  catchUp();
  const before = changes;
  const own = (): void => work(changes > before);
  pending = own;
  later(() => pending === own && catchUp(), ms);
}

export const changeCount = (): number => changes;

export function countChanges(): void {
  onMutation(() => changes++);
}

/** Hears of an event before the page does, and only while the user is being recorded. */
export function onUser<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
): void {
  addEventListener(type, (event) => event.isTrusted && state.mode === 'recording' && listener(event), true);
}
