// Waits for timers of up to a second, behind which pages debounce and delay what they show.
import { intercept, now } from '../dom.js';
import type { Stabiliser } from './stabiliser.js';
import { isBeingSwept } from './still-page.js';

const [BRIEF_MS, LONGEST_MS] = [1000, 4000];
/** A framework may set its timer only once it has drawn the change. */
const ANSWER_MS = 200;

const ROUNDS = 3;

const rounds = new Map<string, { dueAt: number; count: number }>();
const pending = new Map<unknown, { setAt: number; dueAt: number }>();
/** When a field was changed, if that is the last thing that the user did. */
let editedAt = Number.NaN;

const lastDueIn = (all: { dueAt: number }[]): number => Math.max(0, ...all.map(({ dueAt }) => dueAt - now()));

/** In milliseconds, for the last of those that may still bring content. A picture does not wait so long. */
export function timersDueIn(): number {
  return lastDueIn([...pending.values()]);
}

/** The same for those behind which a page saves or searches once the typing has stopped. */
export function editTimersDueIn(): number {
  return lastDueIn([...pending.values()].filter(({ setAt }) => setAt >= editedAt && setAt - editedAt <= ANSWER_MS));
}

/** Whether a timer has run out and been set again so often, with no doing of the user's, that it repeats by itself. */
function repeats(key: string, dueAt: number): boolean {
  const last = rounds.get(key);
  const count = !last ? 0 : last.dueAt <= now() ? last.count + 1 : last.count;
  if (rounds.size > 500) rounds.clear();
  rounds.set(key, { dueAt, count });
  return count >= ROUNDS;
}

/** A sweep scrolls again and again, so a timer that each scroll sets does not repeat by itself. */
const isAnswerToSweep = (): boolean => isBeingSwept() && window.event?.type === 'scroll';

export const timers: Stabiliser = {
  watch() {
    const note = (event: Event): void => {
      for (const [key, { dueAt, count }] of rounds) if (count < ROUNDS || dueAt < now()) rounds.delete(key);
      if (event.type === 'input') editedAt = now();
      else if (event.type === 'pointerdown' || (event as KeyboardEvent).key === 'Enter') editedAt = Number.NaN;
    };
    for (const type of ['input', 'pointerdown', 'keydown']) addEventListener(type, note, true);
    intercept(globalThis, 'setTimeout', (call, args) => {
      const [id, delay, setAt] = [call(args), args[1], now()];
      if (pending.size > 500) for (const [old, { dueAt }] of pending) if (dueAt < setAt) pending.delete(old);
      if (
        typeof delay === 'number' &&
        delay > 0 &&
        delay <= LONGEST_MS &&
        (isAnswerToSweep() || !repeats(`${delay} ${args[0]}`, setAt + delay))
      )
        pending.set(id, { setAt, dueAt: setAt + delay });
      return id;
    });
    intercept(globalThis, 'clearTimeout', (call, args) => {
      pending.delete(args[0]);
      return call(args);
    });
  },
  waitsFor(_undo, since) {
    const isDue = [...pending.values()].some(
      ({ setAt, dueAt }) => setAt >= since && dueAt - setAt <= BRIEF_MS + 1 && dueAt > now() - 5,
    );
    return isDue ? { what: 'timers', brief: true } : null;
  },
};
