// Waits for timers of up to a second, behind which pages debounce and delay what they show.
import { intercept, now } from '../dom.js';
import type { Stabiliser } from './stabiliser.js';

const pending = new Map<unknown, { setAt: number; dueAt: number }>();

export const timers: Stabiliser = {
  watch() {
    intercept(globalThis, 'setTimeout', (call, args) => {
      const [id, delay, setAt] = [call(args), args[1], now()];
      if (pending.size > 500) for (const [old, { dueAt }] of pending) if (dueAt < setAt) pending.delete(old);
      if (typeof delay === 'number' && delay > 0 && delay <= 1000) pending.set(id, { setAt, dueAt: setAt + delay });
      return id;
    });
    intercept(globalThis, 'clearTimeout', (call, args) => {
      pending.delete(args[0]);
      return call(args);
    });
  },
  waitsFor(_undo, since) {
    const isDue = [...pending.values()].some(({ setAt, dueAt }) => setAt >= since && dueAt > now() - 5);
    return isDue ? { what: 'timers', brief: true } : null;
  },
};
