/** @module-tag slow */
import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { allGone, descendants, sleep, until } from '../support/process.ts';
import { ask, bannerOf, project, verdicts, visit } from '../support/project.ts';

describe('at a terminal', () => {
  test('only a clear reply is recorded, type-ahead is dropped, and waiting trips no timeout', async () => {
    const p = await project({
      scenarios: {
        one: [
          visit(),
          ask('1.01', 'logo: is it sharp?'),
          ask('1.02'),
          'a quick step asks',
          'walk the manual checklist "list.md"',
        ],
      },
      files: {
        'list.md': '## 2.01 — Print\nDo: print it\nExpect: one page\n',
        'bin/xdg-open': '#!/bin/sh\necho "$1" >> reports/opened\n',
      },
      steps:
        "Given('a quick step asks', { timeout: 200 }, function () { return cv.askHumanVerdict(this.page, '1.03 own', 'mine?'); });",
    });
    chmodSync(p.path('bin/xdg-open'), 0o755);
    const run = p.terminal([], { AUTO_OPEN_SCREENSHOTS: 1, $PATH: `${p.path('bin')}:${process.env.PATH}` });
    run.type('p typed early\rs half a li');
    await run.shows('1.01 logo: is it sharp?');
    await run.shows('[P]ass  [I]ssues  [S]kip  [N]ote');
    for (const unclear of ['no', 'Submit is missing', '']) {
      await run.answer(unclear);
      await run.shows('Not recorded');
    }
    await run.answer('Issue: x\rp pasted too');
    await run.shows('Recorded 1.01: Issues — x');
    await run.answer('pass');
    await run.shows('1.03 mine?');
    await sleep(400);
    await run.answer('n could be warmer');
    await run.shows('Expect: one page');
    await run.answer('s');
    expect([(await run.done).code, bannerOf(run)]).toEqual([0, 'ISSUES']);
    const rows = p.rows();
    expect(verdicts(rows)).toEqual(['1.01 human:I', '1.02 human:P', '1.03 own human:N', '2.01 human:S']);
    expect(rows.map(({ notes }) => notes)).toEqual(['x', null, 'could be warmer', null]);
    expect(run.raw).toContain(`file://${p.path(rows[0].screenshotPath)}`);
    if (process.platform === 'linux') expect(p.read('reports/opened')).toContain(p.path(rows[0].screenshotPath));
  });

  test.each([
    ['Ctrl-C', '\x03', []],
    ['Ctrl-D', '\x04', []],
    ['Ctrl-C in a parallel run', '\x03', ['--parallel', '2']],
  ])('%s ends the run with one press and leaves nothing behind', async (_name, key, args) => {
    const p = await project({ scenarios: { one: [visit(), ask('1.01'), ask('1.02')], two: [visit(), ask('2.01')] } });
    const run = p.terminal(args);
    await run.answer('i kept');
    await run.shows('    > ');
    const family = descendants(run.pid);
    run.type(key);
    expect([(await run.done).code, bannerOf(run)]).toEqual([130, 'INTERRUPTED']);
    expect(p.rows()).toMatchObject([{ verdict: 'human:I', notes: 'kept' }]);
    await allGone(family);
  });

  test.each([
    ['SIGTERM', 143, ['--parallel', '2']],
    ['SIGHUP', 129, []],
  ])('%s ends the run as interrupted, with no worker, browser or question left', async (signal, code, args) => {
    const p = await project({
      scenarios: { one: [visit(), ask('1.01')], two: ['it hangs'] },
      steps: "Given('it hangs', function () { return this.page.waitForSelector('#never', { timeout: 0 }); });",
    });
    const run = p.start(args);
    await p.question();
    const family = descendants(run.pid);
    process.kill(run.pid, signal);
    expect([(await run.done).code, bannerOf(run), p.pending(), p.rows()]).toEqual([code, 'INTERRUPTED', null, []]);
    expect((await p.last()).outcome).toBe('INTERRUPTED');
    await allGone(family);
  });

  test('parallel prompts come one at a time, each answer on its own check, while other workers go on', async () => {
    const asking = Object.fromEntries([1, 2].map((n) => [`asks ${n}`, [visit(), ask(`${n}.01`), ask(`${n}.02`)]]));
    const p = await project({
      scenarios: { ...asking, alone: [visit(), 'check "9.01"'] },
      steps: "cv.registerCheck('9.01', () => {});",
    });
    const run = p.terminal(['--parallel', '3']);
    await until(() => p.runIds().length > 0 && p.rows().length > 0);
    for (let question = 0; question < 4; question++) {
      await run.shows('    > ');
      const shown = [...run.output.matchAll(/\? (\d\.\d\d)/g)];
      expect(shown).toHaveLength(question + 1);
      run.type(`n about ${shown.at(-1)[1]}\r`);
    }
    expect([(await run.done).code, bannerOf(run), p.runIds().length]).toEqual([0, 'PASSED', 1]);
    const answers = p.rows().filter(({ source }) => source === 'human');
    expect(answers.map(({ notes }) => notes)).toEqual(answers.map(({ checkId }) => `about ${checkId}`));
    expect(await p.gate()).toBe(0);
  });
});

describe('pause-on-fail', () => {
  const failing = () =>
    project({
      scenarios: { one: [visit(), 'check "1.01"', 'check "1.02"'], two: [visit(), 'check "1.02"'] },
      steps: "cv.registerCheck('1.01', () => { throw new Error('no logo'); }); cv.registerCheck('1.02', () => {});",
      env: { PAUSE_ON_FAIL: 1 },
    });

  test.each([[[]], [['--parallel', '2']]])('Continue runs the next step, yet the scenario fails %j', async (args) => {
    const p = await failing();
    const run = p.terminal(args);
    for (const text of ['no logo', 'screenshots/', '[C]ontinue / [A]bort']) await run.shows(text);
    await run.answer('c');
    expect([(await run.done).code, bannerOf(run)]).toEqual([1, 'FAILED']);
    expect(verdicts(p.rows().filter(({ scenarioTitle }) => scenarioTitle === 'one'))).toEqual([
      '1.01 auto:fail',
      '1.02 auto:pass',
    ]);
    expect(await p.statuses()).toEqual(['has-issues', 'clean']);
  });

  test('Abort ends the run', async () => {
    const p = await failing();
    const run = p.terminal();
    await run.answer('a');
    expect([(await run.done).code, verdicts(p.rows())]).toEqual([1, ['1.01 auto:fail']]);
    expect(await p.statuses()).toEqual(['has-issues', 'unverdicted']);
  });

  test.each([[[]], [['--parallel', '2']]])(
    'with no terminal it continues, and Cucumber counts the failure %j',
    async (args) => {
      const p = await failing();
      const { code, stdout } = await p.run({ args });
      expect([code, stdout]).toEqual([
        1,
        // Cucumber 13 counts hooks as steps too.
        expect.stringMatching(/^\d+ steps \((1 failed, \d+ passed|\d+ passed, 1 failed)\)/m),
      ]);
      expect(verdicts(p.rows()).sort()).toEqual(['1.01 auto:fail', '1.02 auto:pass', '1.02 auto:pass']);
    },
  );
});
