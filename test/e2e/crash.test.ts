/** @module-tag slow */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { allGone, descendants, sleep, until } from '../support/process.ts';
import { ask, project, visit } from '../support/project.ts';

const KILLS = Number(process.env.CRASH_KILLS ?? 4);
const scenarios = Object.fromEntries(
  [1, 2].map((n) => [`scenario ${n}`, [visit(), ask(`${n}.01`), 'check "0.01"', ask(`${n}.02`)]]),
);
/** A moment is a delay after the run's nth confirmed verdict. */
const moment = fc.record({ confirmed: fc.nat(4), delay: fc.oneof(fc.nat(30), fc.nat(700)), wholeGroup: fc.boolean() });

test(`${KILLS} runs killed at seeded moments lose no confirmed verdict and need no clean-up`, {
  timeout: KILLS * 60_000,
}, async () => {
  const p = await project({ scenarios, steps: "cv.registerCheck('0.01', () => {});" });
  const confirmedIn = (run) =>
    [...run.output.matchAll(/Recorded (\S+): Issues — (\w+)/g)].map(([, checkId, notes]) => ({ checkId, notes }));
  let total = 0;
  for (const [index, { confirmed, delay, wholeGroup }] of fc
    .sample(moment, { seed: 20, numRuns: KILLS, unbiased: true })
    .entries()) {
    const before = p.runIds().length;
    const run = p.start(index % 2 ? ['--parallel', '2'] : []);
    const responding = p.respond([run], ({ requestId }) => ({ verdict: 'I', notes: requestId, requestId }));
    await until(
      () => p.runIds().length > before && confirmedIn(run).length >= confirmed,
      () => run.output,
    );
    const family = descendants(run.pid);
    await sleep(delay);
    if (wholeGroup) run.killGroup();
    else if (run.code === undefined) await p.spawn('kill', ['-9', String(run.pid)]).done;
    await Promise.all([run.done, responding]);
    await allGone(family);

    const [last, status] = await Promise.all([p.last(), p.status()]);
    for (const verdict of confirmedIn(run)) {
      expect(last.actions).toContainEqual(expect.objectContaining(verdict));
      expect(status.scenarios.flatMap(({ checks }) => checks)).toContainEqual(
        expect.objectContaining({ ...verdict, state: 'issue' }),
      );
      total++;
    }
    expect([last.outcome === 'PASSED', status.counts.clean]).toEqual([false, 0]);
  }
  expect(total).toBeGreaterThan(0);
  expect((await p.run()).banner).toBe('PASSED');
  expect(await p.gate()).toBe(0);
});
