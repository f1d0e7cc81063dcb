/** @module-tag slow */
// A pruned folder beside the same folder left whole.
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { possibleRunIds } from '../../src/ledger/paths.ts';
import { readRun } from '../../src/ledger/read-run.ts';
import { holdsAsync } from '../support/property.ts';
import { histories, Team } from './play-history.ts';

/** Most runs of a real history only repeat the one before, on the same code or the next. */
const repeating = fc.tuple(histories, fc.infiniteStream(fc.nat(5))).map(([steps, versions]) =>
  steps.flatMap((step) => {
    const again = { ...step, reuse: true, attempts: step.attempts?.map((each) => ({ ...each, answer: 'deferred' })) };
    const version = versions.next().value;
    const moved = version < 3 ? [{ type: 'checkout', clone: step.clone, version }] : [];
    return step.type === 'run' ? [step, again, again, ...moved, again] : [step];
  }),
);
const later = fc.array(
  fc.record({
    version: fc.nat(4),
    uid: fc.constantFrom(0, 0, 1, 2, 3),
    script: fc.oneof(
      {
        weight: 8,
        arbitrary: fc
          .tuple(fc.constantFrom('P', 'P', 'I', 'deferred'), fc.constantFrom(...'AABC'))
          .map(([word, picture]) => `pass ${word}@${picture}`),
      },
      fc.constant('fail'),
    ),
    prunes: fc.boolean(),
  }),
  { minLength: 2, maxLength: 6 },
);

function standing(clone) {
  const { scenarios, problems, open } = clone.status();
  const checksOf = ({ checks }) =>
    checks.map(({ state, by, at, waiting, issues }) => [state, state === 'passed' && [by, at], waiting, issues.length]);
  return { open, problems, scenarios: scenarios.map((each) => [each.status, checksOf(each)]) };
}

function givenIn({ root }) {
  const records = possibleRunIds(root).flatMap((id) => readRun(root, id).records);
  return records.flatMap(({ type, id }) => (['verdict', 'undo', 'answer'].includes(type) ? id : [])).sort();
}

/** Calls `check` with the two folders. `keeps` are the versions of the code that are wanted beside today's. */
async function compared(steps, keeps, check) {
  const team = new Team([0]);
  try {
    for (const step of [
      ...steps,
      { type: 'checkout', clone: 0, version: 0 },
      { type: 'checkout', clone: 1, version: 0 },
      { type: 'merge', clone: 0 },
    ])
      await team.play(step);
    vi.setSystemTime(Date.UTC(2027, 0, 1));
    const [{ clone: whole }] = team.members;
    const [pruned, codeOf] = [whole.copy(), (version) => team.codeOf({ version })];
    const prune = () => pruned.prune({ codes: keeps.map(codeOf) });
    const { runs, thinned } = await prune();
    expect(givenIn(pruned)).toEqual(givenIn(whole));
    expect(standing(pruned)).toEqual(standing(whole));
    const checkout = (version) => [whole, pruned].map((clone) => clone.checkout(codeOf(version)));
    const run = async ({ uid, script }, id) => {
      const reasons = [];
      for (const clone of [whole, pruned])
        reasons.push((await clone.run({ [team.scenario(uid).label]: script }, { id, reuse: true })).reasons);
      return reasons;
    };
    await check({ whole, pruned, checkout, run, prune });
    pruned.remove();
    return runs + thinned;
  } finally {
    team.remove();
  }
}

test('on the code that was kept, and on new code, no status or reuse changes, then or later', async () => {
  let cut = 0;
  await holdsAsync(35, repeating, later, async (steps, more) => {
    cut += await compared(steps, [0, 1, 2, 3, 4], async ({ whole, pruned, checkout, run, prune }) => {
      for (const [at, step] of more.entries()) {
        checkout(step.version);
        expect(standing(pruned)).toEqual(standing(whole));
        const [expected, found] = await run(step, `later${at}`);
        expect(found).toEqual(expected);
        if (step.prunes) await prune();
        expect(standing(pruned)).toEqual(standing(whole));
      }
    });
  });
  expect(cut).toBeGreaterThan(100);
});

test('where the past is gone, nothing is clean or reused that would not have been', async () => {
  let stale = 0;
  await holdsAsync(35, repeating, later, async (steps, [step]) => {
    await compared(steps, [], async ({ whole, pruned, checkout, run }) => {
      const compare = () => {
        const [expected, found] = [whole, pruned].map((clone) => clone.statuses());
        for (const [at, status] of found.entries()) if (status === 'clean') expect(expected[at]).toBe('clean');
        stale += Number(expected.join() !== found.join());
      };
      for (const version of [1, 2, 3]) {
        checkout(version);
        compare();
        const [expected, found] = await run(step, `later${version}`);
        if (found[0] === 'reused') expect(expected).toEqual(found);
        compare();
      }
    });
  });
  expect(stale).toBeGreaterThan(2);
});
