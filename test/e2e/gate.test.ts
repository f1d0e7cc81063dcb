/** @module-tag slow */
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { git, writeFiles } from '../support/folder.ts';
import { ask, feature, project, verdicts, visit } from '../support/project.ts';
import { fixtureJson, restoreReleased } from '../support/released.ts';

const REUSE = { SKIP_FRESH_PASSES: 1 };
const ONE = { one: [visit(), ask('1.01')] };
const statusText = async (p) => (await p.bin('report-status')).output;

describe('the code is told by its content', () => {
  test('committing what passed keeps the gate open, and a stale scenario names what differs', async () => {
    const p = await project({ scenarios: ONE });
    writeFiles(p.top, { 'app.js': '1' });
    expect((await p.run()).output).toContain('The release gate is open');
    p.commit();
    p.write({ '.last-verify-run': 'today' });
    expect(await p.gate()).toBe(0);
    expect((await p.bin('report-status', [], { APP_VERSION: '2.0' })).output).toContain(
      'CABINET_VERIFY_APP_VERSION was not set',
    );
    writeFiles(p.top, { 'app.js': '2' });
    expect(await statusText(p)).toMatch(
      /stale +one.*\n.*last ran on other code: app.js differs\n.*→ run: npm run verify:scenario -- features\/a.feature:3/,
    );
  });

  test('a fix that is saved while a question is open confirms neither version', async () => {
    const p = await project({ scenarios: ONE, files: { '../app.js': 'broken' } });
    const answer = () => writeFiles(p.top, { 'app.js': 'fixed' }) ?? 'P';
    expect((await p.run({ answer })).output).toContain('The code changed during the run (app.js)');
    expect(await p.statuses()).toEqual(['stale']);
    git(p.top, 'stash');
    expect(await p.statuses()).toEqual(['stale']);
  });

  test('a file that the app rewrites in every run is named, with ignorePaths as the fix', async () => {
    const p = await project({ scenarios: { one: [visit()] }, files: { '../db.json': '0' } });
    p.pages['/'] = (_request, response) => response.end(writeFiles(p.top, { 'db.json': String(Date.now()) }));
    await p.run();
    expect(await statusText(p)).toMatch(/while the code was changing: db.json\n.*"ignorePaths"/);
    p.write({ 'cabinet-verify.json': '{"ignorePaths": ["db.json"]}' });
    await p.run({ args: ['--format', 'message:reports/messages.jsonl'] });
    expect(await p.status()).toMatchObject({ open: true, warnings: [] });
    expect((await p.last()).outcome).toBe('PASSED');
  });

  test('a pass with uncommitted changes does not speak for its commit once its records are lost', async () => {
    const p = await project({ scenarios: ONE, files: { '../app.js': 'broken' } });
    writeFiles(p.top, { 'app.js': 'fixed' });
    await p.run();
    git(p.top, 'stash');
    rmSync(p.path(`reports/${p.runIds()[0]}`), { recursive: true });
    expect(await p.statuses()).toEqual(['stale']);
  });

  test("git's refusal is shown by the run and by the report", async () => {
    const env = { $GIT_TEST_ASSUME_DIFFERENT_OWNER: 1, $GIT_CONFIG_GLOBAL: '/dev/null', $GIT_CONFIG_NOSYSTEM: 1 };
    const p = await project({ scenarios: { one: [visit()] }, env });
    expect((await p.run()).output).toContain('safe.directory');
    expect(await p.bin('report-status', ['--check'])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('safe.directory'),
    });
  });
});

describe('custom steps', () => {
  const CARDS = `Given('each card looks right', async function () {
    for (const id of await this.page.locator('li').allTextContents()) await cv.askHumanVerdict(this.page, id, process.env.QUESTION ?? 'fine?');
  });`;

  test('an I on a step whose text holds its id shuts the gate', async () => {
    const steps =
      "Given('the checkout page looks right', function () { return cv.askHumanVerdict(this.page, 'checkout', 'fine?'); });";
    const p = await project({ scenarios: { one: [visit(), 'the checkout page looks right'] }, steps });
    await p.run({ answer: 'I cut off' });
    expect(await p.statuses()).toEqual(['has-issues']);
  });

  test('a reworded question is asked again, and an issue that is no longer asked stays until it is dismissed', async () => {
    const p = await project({
      scenarios: { one: [visit(), 'each card looks right'] },
      steps: CARDS,
      pages: { '/': '<li>mug<li>pot' },
      env: REUSE,
    });
    await p.run();
    const reworded = await p.run({
      env: { $QUESTION: 'price right?' },
      answer: ({ checkId }) => (checkId === 'pot' ? 'I no price' : 'P'),
    });
    expect(reworded.ids).toEqual(['mug', 'pot']);
    p.pages['/'] = 'Error';
    expect((await p.run({ env: { AUTO_SKIP_HUMAN: 1 } })).banner).toBe('ISSUES');
    expect(await statusText(p)).toContain('--dismiss');
    expect((await p.bin('report-status', ['--dismiss', 'pot'])).code).toBe(2);
    const dismissed = await p.bin('report-status', ['--check', '--dismiss', 'pot', '--reason', 'sold out'], {
      REVIEWER: 'qa',
    });
    expect(dismissed).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/pot had an issue \(no price\), dismissed by qa, .*: sold out/),
    });
  });

  test('a role that a step sets does not keep a check from being passed', async () => {
    const p = await project({
      scenarios: { one: ['I become an editor', visit(), ask('1.01')] },
      steps: "Given('I become an editor', function () { this.role = 'editor'; });",
    });
    await p.run();
    expect(await p.gate()).toBe(0);
  });
});

describe('a changed screen with no verdict', () => {
  test('that never settles keeps the same code from being clean', async () => {
    const p = await project({ scenarios: ONE, env: { ...REUSE, SETTLE_MS: 300 } });
    await p.run();
    p.pages['/'] = '<p id="n"></p><script>setInterval(() => { n.textContent = performance.now() }, 10)</script>';
    await p.run({ env: { DEFER_HUMAN: 1 } });
    expect(await p.statuses()).toEqual(['stale']);
  });

  test('counts after Ctrl-C at its prompt', async () => {
    const p = await project({ scenarios: ONE, env: REUSE });
    await p.run();
    p.pages['/'] = 'Broken';
    const run = p.terminal();
    await run.shows('    > ');
    run.type('\x03');
    await run.done;
    expect((await p.status()).scenarios).toMatchObject([{ status: 'stale', checks: [{ waiting: true }] }]);
  });

  test('needs none once a capture that differs only under its masks is passed', async () => {
    const page = (title, clock) => `<h1>${title}</h1><p data-verify-mask>${clock}</p>`;
    const p = await project({ scenarios: ONE, pages: { '/': page('Old', 1) }, env: REUSE });
    await p.run();
    p.pages['/'] = page('New', 2);
    await p.run({ env: { AUTO_SKIP_HUMAN: 1 } });
    p.pages['/'] = page('New', 3);
    await p.run();
    expect(await p.gate()).toBe(0);
  });
});

describe('a forgotten await', () => {
  const steps = `import { expect } from '@playwright/test';
    const missing = (page) => expect(page.locator('#missing'));
    cv.registerCheck('1.01', ({ page }) => { missing(page).toBeVisible({ timeout: 300 }); });
    cv.registerCheck('1.02', ({ page }) => { missing(page).toBeHidden(); });
    cv.registerCheck('1.03', () => { expect.poll(() => 1, { timeout: 1500 }).toBe(2); });
    cv.registerCheck('1.04', () => { expect(() => expect(1).toBe(2)).toPass({ timeout: 500 }); });
    cv.registerCheck('1.05', async ({ page }) => { await Promise.any([missing(page).toBeVisible({ timeout: 300 }), missing(page).toBeHidden()]); });
    cv.registerCheck('1.06', () => expect.soft(1).toBe(2));
    cv.registerCheck('1.07', () => { expect.poll(() => 1, { timeout: 8000 }).toBe(2); });
    Given('it forgets a check', function () { cv.autoCheck(this, '1.08', () => sleep(1500).then(() => false)); });
    Given('it forgets', function () { missing(this.page).toBeVisible({ timeout: 300 }); });
    Given('it takes a while', () => sleep(2000));`;

  test.each([[[]], [['--parallel', '2']]])(
    'fails its own check or step, with a hint, and no other scenario %j',
    async (args) => {
      const p = await project({
        steps,
        scenarios: {
          check: ['check "1.01"'],
          fine: ['check "1.02"'],
          step: ['it forgets'],
          poll: ['check "1.03"'],
          next: ['it takes a while'],
        },
      });
      expect(await p.run({ args })).toMatchObject({ code: 1, banner: 'FAILED' });
      expect(await p.statuses()).toEqual(['has-issues', 'clean', 'has-issues', 'has-issues', 'clean']);
      expect(p.rows().filter(({ checkId }) => checkId === '1.01')).toMatchObject([
        { verdict: 'auto:fail', notes: expect.stringContaining('Put "await"') },
      ]);
    },
  );

  test('is not lost when a parallel worker leaves', async () => {
    const p = await project({ steps, scenarios: { slow: ['check "1.07"'], check: ['it forgets a check'] } });
    await p.run({ args: ['--parallel', '2'] });
    expect(await p.statuses()).toEqual(['has-issues', 'has-issues']);
  });

  test('is told from a race that was awaited, and a soft assertion still fails', async () => {
    const p = await project({
      steps,
      scenarios: Object.fromEntries(['1.03', '1.04', '1.05', '1.06'].map((id) => [id, [`check "${id}"`]])),
    });
    await p.run();
    expect(verdicts(p.rows())).toEqual(['1.03 auto:fail', '1.04 auto:fail', '1.05 auto:pass', '1.06 auto:fail']);
  });
});

test('a failure in AfterAll outlasts a run whose tags match nothing', async () => {
  const p = await project({
    scenarios: { one: [visit()] },
    steps: "AfterAll(() => { if (process.env.BREAK) throw new Error('no database'); });",
  });
  await p.run({ env: { $BREAK: 1 } });
  await p.run({ args: ['--tags', '@nothing'] });
  expect(await p.gate()).toBe(1);
  await p.run();
  expect(await p.gate()).toBe(0);
});

test('a failing feature in Markdown, or outside features/, is listed', async () => {
  const p = await project({
    files: {
      'features/b.feature.md': '# Feature: B\n\n## Scenario: In Markdown\n\n* Given check "1.01"\n',
      'more/c.feature': 'Feature: C\n Scenario: Elsewhere\n  Given check "1.01"\n',
    },
    steps: "cv.registerCheck('1.01', () => false);",
  });
  await p.run({ args: ['features/b.feature.md', 'more/c.feature'] });
  expect((await p.status()).scenarios).toMatchObject([
    { title: 'In Markdown', status: 'has-issues' },
    { title: 'Elsewhere', status: 'has-issues' },
  ]);
});

test('the rerun command works for a file whose name looks like a glob', async () => {
  const p = await project({ files: { 'features/(shop)/[id].feature': feature({ one: [visit()] }) } });
  await p.run({ args: [/'(.*)'/.exec((await p.status()).rerun)[1]] });
  expect(await p.gate()).toBe(0);
});

describe('a script', () => {
  const script = (file, title, body) => `import * as cv from 'cabinet-verify';
    await cv.startRun(); cv.setScenarioContext('${file}', '${title}', 'user'); ${body}; await cv.endRun();`;
  const runScript = (p, text) => p.spawn(process.execPath, ['--input-type=module', '-e', text]).done;

  test('shuts the gate with a failure in a scenario of its own making, until that passes', async () => {
    const p = await project({ scenarios: { one: [visit()] } });
    await p.run();
    await runScript(p, script('api', 'Health', "await cv.autoCheck(null, '9.01', () => false).catch(() => {})"));
    expect(await p.status()).toMatchObject({
      open: false,
      problems: [expect.stringContaining('"Health", which no feature file has')],
    });
    await runScript(p, script('api', 'Health', "await cv.autoCheck(null, '9.01', () => true)"));
    expect(await p.gate()).toBe(0);
  });

  test('cannot make good the failure of a step that it does not run', async () => {
    const p = await project({
      scenarios: { one: ['check "1.01"', 'nobody defined this'] },
      steps: "cv.registerCheck('1.01', () => {});",
    });
    await p.run();
    await runScript(p, script('features/a.feature', 'one', "await cv.autoCheck(null, '1.01', () => true)"));
    expect(await p.statuses()).toEqual(['has-issues']);
  });
});

test('a mistyped path is named', async () => {
  const p = await project({ scenarios: ONE });
  expect((await p.run({ args: ['feature/a.feature:3'] })).output).toContain(
    'there is no file or folder feature/a.feature:3',
  );
});

test("a Before hook's failure on a scenario with no steps leaves the next one untouched", async () => {
  const p = await project({
    scenarios: { '@bad empty': [], next: [visit()] },
    steps: "Before('@bad', () => { throw new Error('no'); });",
  });
  await p.run();
  expect(await p.statuses()).toEqual(['has-issues', 'clean']);
});

test('a verdict says who gave it and where, and an issue where it was raised', async () => {
  const p = await project({ scenarios: { one: [visit(), ask('1.01')], two: [visit(), ask('2.01')] } });
  git(p.top, 'config', 'user.name', 'from git');
  await p.run({ args: ['--name', 'one'], answer: 'I' });
  const run = p.terminal(['--name', 'two'], { REVIEWER: 'from the variable' });
  await run.answer('p');
  await run.done;
  expect((await p.status()).scenarios.flatMap(({ checks }) => checks)).toMatchObject([
    { by: 'from git', via: 'file', issues: [{ where: `${p.url}, chromium, 1280×720` }] },
    { by: 'from the variable', via: 'terminal' },
  ]);
});

test('DEBUG says why each check was reused or asked and what each wait was for, with no secret', async () => {
  const env = { ...REUSE, DEBUG: 1, USER_EMAIL: 'a', USER_PASSWORD: 'hunter2' };
  const slow = (_request, response) => setTimeout(() => response.end(), 300);
  const p = await project({
    scenarios: ONE,
    pages: { '/': "<script>fetch('/slow?token=hunter2')</script>", '/slow': slow },
    env,
  });
  const { output } = await p.run();
  expect(output).toMatch(/debug: 1.01: waited \d+ ms for .*a request \(fetch\)/);
  expect(output).toContain('debug: 1.01: not reused (new)');
  expect(output).not.toContain('hunter2');
  expect((await p.run()).output).toMatch(/debug: 1.01: reused the pass from run-\S+: identical/);
  expect((await p.run({ env: { DEBUG: 0 } })).output).not.toContain('debug:');
});

test('a feature that is too large for a small heap is refused', async () => {
  const scenario = (n) => ` Scenario: s${n}\n${`  Then ask the human "${n} is it fine?"\n`.repeat(4)}`;
  const large = (count) => `Feature: F\n${Array.from({ length: count }, (_, n) => scenario(n)).join('')}`;
  const p = await project({
    files: { 'features/large.feature': large(19_000), 'features/larger.feature': large(48_000) },
  });
  const { code, stdout } = await p.bin('report-status', ['--check'], { $NODE_OPTIONS: '--max-old-space-size=256' });
  expect(code).toBe(1);
  expect(stdout.slice(-200)).toContain('19000 unverdicted');
  expect(stdout).toContain('features/larger.feature is over the limit of 100,000 steps');
});

test('the passes that 1.0.0 stored are reused', async () => {
  const p = await project({ pages: fixtureJson('released-1.0.0/pages.json'), env: REUSE });
  for (const name of ['.git', 'e2e']) rmSync(join(p.top, name), { recursive: true });
  restoreReleased(p.top);
  symlinkSync(join(inject('installed').e2e, 'node_modules'), p.path('node_modules'));
  const { asked } = await p.run({ answer: 'S' });
  const named = ({ title, example, checkId }) => `${example ?? title} ${checkId}`;
  // 1.0.0 let the I on the dark row's identical picture undo the light row's pass.
  const expected = fixtureJson('released-1.0.0/expected/asked.json')
    .map(named)
    .filter((name) => name !== 'theme=light 5.01');
  const namesOf = (questions) => questions.map(({ scenario, checkId }) => named({ ...scenario, checkId }));
  const seenInPart = asked.filter(({ why }) => why.reason === 'seen-in-part');
  expect(namesOf(asked.filter((question) => !seenInPart.includes(question)))).toEqual(expected);
  // It has a download, whose content 1.0.0 did not compare.
  expect(namesOf(seenInPart)).toEqual(['Receipt 7.01']);
});
