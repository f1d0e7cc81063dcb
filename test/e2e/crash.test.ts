/** @module-tag slow */
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readRun } from '../../src/ledger/read-run.ts';
import { Client, importInto } from '../support/answers.ts';
import { folder, git } from '../support/folder.ts';
import { allGone, descendants, sleep, until } from '../support/process.ts';
import { ask, project, visit } from '../support/project.ts';

/** Of each of the two kinds. */
const KILLS = Number(process.env.CRASH_KILLS ?? 8) / 2;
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

/** Kills its process just before the nth step that changes a file or starts git. */
const KILLER = `const fs = require('node:fs'), cp = require('node:child_process');
let steps = 0;
for (const [from, names] of [[fs, ['renameSync', 'rmSync', 'writeFileSync', 'appendFileSync']], [cp, ['spawn']]])
  for (const name of names) {
    const real = from[name];
    from[name] = (...args) => (++steps === Number(process.env.KILL_AT) ? process.kill(process.pid, 'SIGKILL') : real(...args));
  }
require('node:module').syncBuiltinESMExports();
process.on('exit', () => console.error('steps', steps));`;

test(`${KILLS} syncs, imports and prunes killed at seeded steps lose no verdict, and can be repeated`, {
  timeout: 120_000 + KILLS * 30_000,
}, async () => {
  const p = await project({
    scenarios: {
      One: [visit(), ask('1.01')],
      Two: [visit('/two'), ask('2.01')],
      Three: [visit('/three'), ask('3.01')],
    },
    pages: { '/': 'Home', '/two': 'Two', '/three': 'Three' },
    env: { SKIP_FRESH_PASSES: 1 },
  });
  p.write({ '.gitignore': 'reports\nscreenshots\n' });
  p.commit();
  const other = p.clone();
  await p.run({ answer: ({ checkId }) => (checkId === '2.01' ? 'I wrong' : 'P') });
  for (const version of [1, 2, 3]) {
    p.pages['/three'] = `Version ${version}`;
    p.write({ '../app.txt': `${version}` });
    p.commit();
    await p.run({ env: { DEFER_HUMAN: 1 } });
    await p.sync();
  }
  await other.sync();
  await importInto(other, Client.ofReview(p).give('I', '3.01').save());
  await other.sync();
  await p.run({ env: { DEFER_HUMAN: 1 } });
  const [answer, killer, saved, remote] = [
    join(folder(), 'answer.txt'),
    join(folder(), 'kill.cjs'),
    folder(),
    git(p.top, 'remote', 'get-url', 'origin'),
  ];
  writeFileSync(answer, Client.ofReview(p).give('P', '3.01').give('I', '2.01').save({ name: 'Grace' }));
  writeFileSync(killer, KILLER);
  const places = { top: p.top, remote };
  for (const [name, path] of Object.entries(places))
    cpSync(path, join(saved, name), { recursive: true, verbatimSymlinks: true });
  const restore = () => {
    for (const [name, path] of Object.entries(places)) {
      rmSync(path, { recursive: true });
      cpSync(join(saved, name), path, { recursive: true, verbatimSymlinks: true });
    }
  };
  const verdictsIn = (clone) =>
    clone
      .runIds()
      .flatMap((id) => readRun(clone.root, id).records)
      .flatMap(({ type, by, verdict, capture }) => (type === 'verdict' ? `${capture} ${verdict} ${by}` : []))
      .sort();
  const outcome = async () => {
    await p.sync();
    const fresh = p.clone();
    await fresh.sync();
    return { here: verdictsIn(p), team: verdictsIn(fresh), statuses: await p.statuses() };
  };
  const commands = [
    ['sync', []],
    ['review', ['--import', answer]],
    ['prune', ['--keep-days', '0']],
    ['prune', ['--keep-days', '0', '--team']],
  ];
  const [before, whole] = [verdictsIn(p), []];
  const killed = ([name, args], at) => p.bin(name, args, { $NODE_OPTIONS: `--require ${killer}`, $KILL_AT: at });
  for (const command of commands) {
    const { output } = await killed(command, 0);
    whole.push({ steps: Number(/steps (\d+)/.exec(output)[1]), outcome: await outcome() });
    restore();
  }
  expect(whole[0].outcome.team).toHaveLength(before.length + 1);
  for (const [index, share] of fc.sample(fc.nat(999), { seed: 20, numRuns: KILLS, unbiased: true }).entries()) {
    const [command, { steps, outcome: expected }] = [commands[index % 4], whole[index % 4]];
    const at = 1 + Math.floor((share * steps) / 1000);
    expect((await killed(command, at)).output, `${command} at ${at}`).not.toContain('steps ');
    expect(verdictsIn(p), `${command} at ${at}`).toEqual(expect.arrayContaining(before));
    expect((await p.statuses()).slice(0, 2), `${command} at ${at}`).toEqual(['clean', 'has-issues']);
    // As if the five seconds had passed after which a lock frees itself.
    for (const lock of ['.sync.lock', '.review.lock'])
      rmSync(p.path(`reports/${lock}`), { recursive: true, force: true });
    const again = await p.bin(...command);
    expect(again.code, `${command} at ${at}: ${again.output}`).toBe(0);
    expect(await outcome(), `${command} at ${at}`).toEqual(expected);
    restore();
  }
});
