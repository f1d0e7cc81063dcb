import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Typing } from '../../src/review/page/typing.ts';

const EFFECTS = {
  p: 'write',
  s: 'write',
  u: 'write',
  i: 'note',
  n: 'note',
  j: 'view',
  k: 'view',
  l: 'view',
  o: 'view',
};

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** Types on a clock of its own, and gives the commands that ran and the note that was kept. */
async function typed(text, gap) {
  const result = { ran: '', note: undefined };
  const store = { entry: {}, state: {}, set() {} };
  const drafts = { of() {}, write: (_entry, draft) => Object.assign(result, { note: draft.text }) };
  const typing = new Typing(store, {}, drafts);
  const run = (key) => Object.assign(result, { ran: result.ran + key });
  for (const key of text) {
    const isCommand = !typing.takes({ key, timeStamp: Date.now() }, EFFECTS[key]);
    if (isCommand && EFFECTS[key] === 'write') typing.isMeant().then((isMeant) => isMeant && run(key));
    else if (isCommand && EFFECTS[key]) run(key);
    await vi.advanceTimersByTimeAsync(gap);
  }
  await vi.runAllTimersAsync();
  return result;
}

test.each([
  ['price is wrong', 80, ''],
  ['price is wrong', 350, ''],
  ['spins', 150, ''],
  ['ugly', 150, ''],
  ['wrong purple', 500, ''],
  ['looks', 150, 'look'],
  ['one', 150, 'o'],
])('"%s" at %d ms a key writes nothing, and is kept as a note', async (text, gap, ran) => {
  expect(await typed(text, gap)).toEqual({ ran, note: text });
});

test.each([
  ['a double press is one', 'pp', 200, 'p'],
  ['a brisk reviewer loses no key', 'ppsjpi', 450, 'ppsjpi'],
  ['keys that only look around may be quick', 'jkjk', 80, 'jkjk'],
  ['one stray letter is no note', 'q', 80, ''],
])('%s', async (_name, text, gap, ran) => {
  expect(await typed(text, gap)).toEqual({ ran, note: undefined });
});
