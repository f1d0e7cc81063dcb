/** @module-tag slow */
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { descendants, until } from '../support/process.ts';
import { ask, bannerOf, project, verdicts, visit } from '../support/project.ts';

describe('whatever breaks is recorded', () => {
  test('steps, checks and hooks that fail each give one auto:fail row', async () => {
    const cases = {
      throws: [['it throws'], /boom/],
      undefined: [['nobody defined this'], /undefined/],
      ambiguous: [['it is twice'], /ambiguous/],
      pending: [['it is pending'], /pending/],
      '@before before hook': [[], /before broke/],
      '@after after hook': [[], /after broke/],
      '@step after-step hook': [[], /step hook broke/],
      '@early hook of a file loaded before ours': [[], /early broke/],
      'times out': [['it takes too long'], /timed out/],
      'fails by callback': [['it calls back'], /called back/],
      'returns false': [['check "1.01 no"'], /returned false/],
      'no handler': [
        ['check "1.02 it\'s-new" the logo shows'],
        /No handler is registered[\s\S]*registerCheck\('1.02 it\\'s-new', async/,
      ],
      'swallows a failed check': [['it swallows a failure'], /soft/],
    };
    const p = await project({
      scenarios: Object.fromEntries(Object.entries(cases).map(([title, [steps]]) => [title, [visit(), ...steps]])),
      files: {
        'steps/0-early.js':
          "import { After } from '@cucumber/cucumber'; After('@early', () => { throw new Error('early broke'); });",
      },
      steps: `
        Given('it throws', () => { throw new Error('boom'); });
        Given('it is twice', () => {}); Given(/^it is twice$/, () => {});
        Given('it is pending', () => 'pending');
        Before('@before', () => { throw new Error('before broke'); });
        After('@after', () => { throw new Error('after broke'); });
        AfterStep('@step', () => { throw new Error('step hook broke'); });
        Given('it takes too long', { timeout: 50 }, () => sleep(5000));
        Given('it calls back', (done) => { setTimeout(() => done(new Error('called back')), 1); });
        Given('it swallows a failure', function () { return cv.autoCheck(this, '1.03 x', () => { throw new Error('soft'); }).catch(() => {}); });
        cv.registerCheck('1.01 no', () => false);`,
    });
    const run = await p.run();
    expect([run.code, run.banner]).toEqual([1, 'FAILED']);
    const rows = p.rows();
    expect(rows.map(({ notes }) => notes)).toEqual(Object.values(cases).map(([, note]) => expect.stringMatching(note)));
    expect(
      rows.every(({ verdict, screenshotPath }) => verdict === 'auto:fail' && existsSync(p.path(screenshotPath))),
    ).toBe(true);
    expect(rows[1].stepText).toBe('* nobody defined this');
    expect(await p.statuses()).toEqual(rows.map(() => 'has-issues'));
    expect((await p.last()).actions).toHaveLength(rows.length);
  });

  test.each(['BeforeAll', 'AfterAll'])('a failed %s hook fails the run and shuts the gate', async (hook) => {
    const p = await project({
      scenarios: { one: [visit()] },
      steps: `${hook}(() => { throw new Error('no database'); });`,
    });
    const run = await p.run();
    expect([run.code, run.banner]).toEqual([1, 'FAILED']);
    expect(p.rows()).toMatchObject([{ verdict: 'auto:fail', notes: 'no database' }]);
    expect(await p.gate()).toBe(1);
  });

  test('when the browser dies, that scenario fails and the next gets a new one', async () => {
    const p = await project({
      scenarios: { dies: [visit(), 'it waits for the end'], lives: [visit(), 'check "1.01"'] },
      steps: `Given('it waits for the end', function () { console.error('kill it now'); return this.page.waitForSelector('#never', { timeout: 0 }); });
        cv.registerCheck('1.01', ({ page }) => page.locator('h1').isVisible());`,
    });
    const run = p.start();
    await run.shows('kill it now');
    process.kill(
      descendants(run.pid).find(({ args }) => args.includes('--remote-debugging-pipe') && !args.includes('--type='))
        .pid,
      'SIGKILL',
    );
    expect(bannerOf(await run.done)).toBe('FAILED');
    expect(await p.statuses(), run.output).toEqual(['has-issues', 'clean']);
  });

  test('a step that ends the process fails its scenario, whatever its exit code', async () => {
    const p = await project({ scenarios: { exits: ['it exits'] }, steps: "Given('it exits', () => process.exit(0));" });
    const run = await p.run();
    expect([run.code, run.banner, await p.statuses()]).toEqual([1, 'FAILED', ['has-issues']]);
  });

  test('a timed-out check that resolves during the next scenario records nothing there', async () => {
    const p = await project({
      scenarios: { slow: ['check "1.01 slow"'], next: ['the slow check resolves'] },
      files: {
        'steps/0-timeout.js': "import { setDefaultTimeout } from '@cucumber/cucumber'; setDefaultTimeout(100);",
      },
      steps: `let release;
        cv.registerCheck('1.01 slow', () => new Promise((resolve) => { release = resolve; }));
        Given('the slow check resolves', { timeout: -1 }, () => { release(); return sleep(200); });`,
    });
    await p.run();
    expect(p.rows()).toMatchObject([{ scenarioTitle: 'slow', checkId: '1.01', verdict: 'auto:fail' }]);
    expect(await p.statuses()).toEqual(['has-issues', 'clean']);
  });

  test('a configured password is masked wherever an error is kept or shown', async () => {
    const p = await project({
      scenarios: { leaks: [visit(), ask('1.01'), 'it leaks'] },
      pages: { '/': '<script>console.error("sent hunter2&x")</script>' },
      env: { USER_EMAIL: 'a@example.test', USER_PASSWORD: 'hunter2&x' },
      steps: "Given('it leaks', () => { throw new Error('bad login hunter2&x at /?pw=hunter2%26x'); });",
    });
    const run = await p.run({ answer: 'I shows hunter2&x' });
    const everything = await p.spawn('grep', ['-r', 'hunter2', 'reports', '.verify-progress.jsonl']).done;
    expect(everything.output).toBe('');
    expect(run.output + (await p.bin('report-last')).output).not.toContain('hunter2');
    expect(run.output).toContain('page error: sent ••••');
    expect(p.rows().map(({ notes }) => notes)).toEqual(['shows ••••', 'bad login •••• at /?pw=••••']);
  });
});

describe("Cucumber's own flags", () => {
  test('--retry: the last attempt counts, is marked flaky, and an identical picture is not asked again', async () => {
    const p = await project({
      scenarios: { flaky: [visit(), ask('1.01'), 'check "1.02"'] },
      steps: "let tries = 0; cv.registerCheck('1.02', () => ++tries > 1);",
    });
    const run = await p.run({ args: ['--retry', '1'] });
    expect([run.code, run.banner, run.ids]).toEqual([0, 'PASSED', ['1.01']]);
    expect(verdicts(p.rows())).toEqual(['1.01 human:P', '1.02 auto:fail', '1.02 auto:pass']);
    expect((await p.status()).scenarios).toMatchObject([{ status: 'clean', flaky: true }]);
    expect((await p.last()).actions).toMatchObject([{ checkId: '1.02', flaky: true }]);
  });

  test('--fail-fast leaves the rest unverdicted, and rerunning another scenario leaves the failure', async () => {
    const p = await project({
      scenarios: { bad: ['check "1.01"'], good: [visit()] },
      steps: "cv.registerCheck('1.01', () => false);",
    });
    expect((await p.run({ args: ['--fail-fast'] })).output).toContain('1 selected scenario did not start');
    expect(await p.statuses()).toEqual(['has-issues', 'unverdicted']);
    expect((await p.run({ args: ['--name', 'good'] })).banner).toBe('PASSED');
    expect(await p.statuses()).toEqual(['has-issues', 'clean']);
  });

  test('--dry-run opens no browser and writes nothing', async () => {
    const p = await project({ scenarios: { one: [visit(), ask('1.01')] } });
    const run = await p.run({ args: ['--dry-run'], env: { BROWSER_PATH: '/no/browser' } });
    expect([run.code, run.banner, p.has('reports'), p.has('.verify-progress.jsonl')]).toEqual([0, '', false, false]);
  });

  test('with no scenario selected it says that nothing ran', async () => {
    const p = await project({ scenarios: { one: [visit()] } });
    const run = await p.run({ args: ['--tags', '@nothing'], env: { STRICT: 1 } });
    expect([run.code, run.banner]).toEqual([1, 'UNJUDGED']);
    expect(run.output).toContain('Nothing ran');
  });

  test('a step that skips the rest is not a pass', async () => {
    const p = await project({
      scenarios: { one: [visit('/gone'), 'it skips', ask('1.01')] },
      steps: "Given('it skips', () => 'skipped');",
    });
    const { banner, output } = await p.run();
    expect([banner, await p.statuses()]).toEqual(['UNJUDGED', ['unverdicted']]);
    expect(output).toContain('/gone answered HTTP 404');
  });
});

describe('the end of a run', () => {
  test('stdout never ends on "passed" over a failure or an issue', async () => {
    const p = await project({
      scenarios: {
        '@caught a': ['it catches a failure', 'check "1.02"'],
        '@issue b': [visit(), ask('2.01')],
        '@late c': ['it forgets to wait'],
      },
      steps: `let fail;
        cv.registerCheck('1.02', () => {});
        Given('it catches a failure', function () { return cv.autoCheck(this, '1.01', () => false).catch(() => {}); });
        Given('it forgets to wait', () => { new Promise((_resolve, reject) => { fail = reject; }); });
        AfterAll(() => { fail?.(new Error('late')); return sleep(50); });`,
    });
    const stdoutOf = async (...args) =>
      (await p.run({ args: ['--tags', ...args], answer: { verdict: 'I', notes: 'wrong' } })).stdout;
    expect(await stdoutOf('@caught')).toMatch(/^\d+ steps \((1 failed, \d+ passed|\d+ passed, 1 failed)\)/m);
    expect(await stdoutOf('@issue')).toMatch(/Not passed: the run has an issue.*\n$/);
    expect(await stdoutOf('@late')).toMatch(/Not passed: the run has a failure.*\n$/);
    expect(JSON.parse(await stdoutOf('@late', '--format', 'json'))).toHaveLength(1);
  });

  test('an I leaves the exit code alone unless STRICT is on, and a smoke run neither closes nor passes it', async () => {
    const p = await project({ scenarios: { one: [visit(), ask('1.01'), ask('1.02')] } });
    const answer = ({ checkId }) => (checkId === '1.01' ? 'I clipped' : 'P');
    expect(await p.run({ answer })).toMatchObject({ code: 0, banner: 'ISSUES', ids: ['1.01', '1.02'] });
    expect(await p.run({ env: { AUTO_SKIP_HUMAN: 1, STRICT: 1 } })).toMatchObject({
      code: 1,
      banner: 'UNJUDGED',
      ids: [],
    });
    expect(await p.run({ env: { STRICT: 1, SKIP_FRESH_PASSES: 1 }, answer: 'S' })).toMatchObject({
      code: 1,
      banner: 'ISSUES',
      ids: ['1.01'],
    });
    expect(await p.statuses()).toEqual(['has-issues']);
    expect(await p.run({ env: { STRICT: 1, SKIP_FRESH_PASSES: 1 } })).toMatchObject({
      code: 0,
      banner: 'PASSED',
      ids: ['1.01'],
    });
    expect(await p.gate()).toBe(0);
  });

  test('MAX_COST_USD starts no new scenario, and the run is not passed', async () => {
    const p = await project({
      scenarios: { a: ['it costs'], b: ['it costs'], c: ['it costs'] },
      steps: "Given('it costs', () => cv.addCost(0.6));",
    });
    const run = await p.run({ env: { MAX_COST_USD: 1 } });
    expect([run.code, run.banner]).toEqual([1, 'INTERRUPTED']);
    expect(run.output).toContain('$1.20 passed CABINET_VERIFY_MAX_COST_USD');
    expect(await p.statuses()).toEqual(['clean', 'clean', 'unverdicted']);
  });

  test('a bad value stops the run before it starts, by name', async () => {
    const p = await project({ scenarios: { one: [visit()] } });
    const run = await p.run({ env: { $SLOW_MO: 'fast' } });
    expect([run.code, p.has('reports')]).toEqual([1, false]);
    expect(run.output).toContain('SLOW_MO is "fast"');
  });

  test('kill -9 right after an I: both reports show it, and the run as unfinished', async () => {
    const p = await project({ scenarios: { one: [visit(), ask('1.01'), ask('1.02')] } });
    const run = p.start();
    await p.question();
    p.reply({ verdict: 'I', notes: 'heading is clipped' });
    await until(() => run.output.includes('Recorded 1.01'));
    run.killGroup();
    await run.done;
    for (const report of ['report-last', 'report-status']) {
      expect((await p.bin(report)).output).toMatch(/(?=[\s\S]*heading is clipped)(?=[\s\S]*unfinished)/);
    }
    expect(await p.last()).toMatchObject({ outcome: 'INTERRUPTED', run: { finished: false } });
  });
});
