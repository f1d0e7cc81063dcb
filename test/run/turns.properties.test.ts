import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Turns } from '../../src/run/turns.ts';
import { holdsAsync } from '../support/property.ts';

test('turns start in order, and one that has to be alone is', () =>
  holdsAsync(200, fc.array(fc.boolean(), { maxLength: 8 }), fc.scheduler(), async (wishes, scheduler) => {
    const [turns, running, started] = [new Turns(), new Set(), []];
    const all = wishes.map(async (isAlone, at) => {
      const end = await turns.take(isAlone);
      started.push(at);
      running.add(at);
      expect(running.size === 1 || [...running].every((each) => !wishes[each])).toBe(true);
      await scheduler.schedule(Promise.resolve());
      running.delete(at);
      end();
    });
    await scheduler.waitFor(Promise.all(all));
    expect(started).toEqual(wishes.map((_wish, at) => at));
  }));

test('others run side by side', async () => {
  const turns = new Turns();
  expect(await Promise.all([turns.take(false), turns.take(false)])).toHaveLength(2);
});
