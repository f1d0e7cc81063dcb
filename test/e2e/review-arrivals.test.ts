/** @module-tag slow */
// What is on show changes only when the reviewer asks, whatever runs and other tabs do meanwhile.
import { expect, test } from 'vitest';
import { ask, bannerOf, feature, project, verdicts, visit } from '../support/project.ts';
import { DEFER, given, openReview, review, reviewing, shows } from '../support/review.ts';

const TWO = { one: [visit(), ask('1.01')], two: [visit('/b'), ask('2.01')] };
const site = () => ({ '/': '<h1>Home</h1>', '/b': '<h1>Basket</h1>' });

async function waiting(scenarios = TWO, more = {}) {
  const p = await project({ scenarios, pages: site(), ...more });
  await p.run({ env: DEFER });
  return { p, ...(await reviewing(p)) };
}

test.each([
  ['captures it again', '<h1>Third</h1>', 'captured this check again'],
  ['reuses its pass', '<h1>Home</h1>', 'reused a pass'],
])('a note goes whole on the capture that was seen, although a run %s meanwhile', async (_what, html, news) => {
  const p = await project({ scenarios: TWO, pages: site() });
  await p.run();
  p.pages['/'] = '<h1>Second</h1>';
  await p.run({ env: DEFER });
  const { at, press, type, says } = await reviewing(p);
  await at('1.01');
  await press('i');
  await type('the title ');
  p.pages['/'] = html;
  p.write({ 'app.txt': 'changed' });
  await p.run({ env: DEFER });
  await says('#news', news);
  await type('is wrong');
  await press('Enter');
  await says('#said', 'Saved 1.01: Issues');
  const seen = p.rows(p.runIds()[1]);
  expect(seen.at(-1)).toMatchObject({
    verdict: 'human:I',
    notes: 'the title is wrong',
    screenshotPath: seen[0].screenshotPath,
  });
  expect(await p.statuses()).toEqual(['has-issues', 'clean']);
});

test('a note is saved although the run that asked is stopped meanwhile', async () => {
  const p = await project({ scenarios: TWO, pages: site() });
  const run = p.start();
  await p.question();
  const { at, press, type, says } = await reviewing(p);
  await at('1.01');
  await press('i');
  await type('half ');
  run.killGroup('SIGINT');
  await run.done;
  await says('#news', 'The run has stopped');
  await says('#about .badge', 'Waiting for review');
  await type('and half');
  await press('Enter');
  await says('#said', 'Saved 1.01: Issues');
  expect(given(p)).toMatchObject([{ checkId: '1.01', verdict: 'human:I', notes: 'half and half' }]);
});

test('P goes to the picture on show, and the capture that has replaced it still waits', async () => {
  const { p, page, at, press, says } = await waiting({ one: TWO.one });
  await at('1.01');
  const seen = await page.locator('#stage img').getAttribute('src');
  p.pages['/'] = '<h1>Broken</h1>';
  await p.run({ env: DEFER });
  await says('#news', 'captured this check again');
  await shows(page.locator('#stage img')).toHaveAttribute('src', seen);
  await press('p');
  await says('#said', 'Saved 1.01');
  expect(given(p)).toMatchObject([{ verdict: 'human:P', screenshotPath: seen }]);
  await shows(page.locator('#stage .now img')).not.toHaveAttribute('src', seen);
  expect(await p.gate()).toBe(1);
});

test('a live question is marked as blocking, and the page stays with its run until that ends', async () => {
  const { p, page, at, arrives, press, says } = await waiting(
    { old: [visit(), ask('0.01')], live: [visit(), ask('1.01'), 'it takes a while', ask('1.02')] },
    { steps: "Given('it takes a while', () => sleep(1500));" },
  );
  await at('0.01');
  const run = p.start(['--name', 'live']);
  await says('#live', 'A run is blocked until you answer 1.01');
  await at('0.01');
  await press('l');
  await says('#about', /Blocking.*1\.01/);
  await press('p');
  await says('#done', 'The run is going on');
  await arrives('1.02');
  await says('#about', 'Blocking');
  await press('p');
  await run.done;
  expect(verdicts(p.rows())).toEqual(['1.01 human:P', '1.02 human:P']);
  await at('0.01');
  await shows(page.locator('#live')).toHaveCount(0);
});

test('after a click on a filter, I opens a box that takes the text; a double click or a Space gives one verdict', async () => {
  const { p, page, at, press, type, says } = await waiting({
    one: [visit(), ...['1', '2', '3', '4'].map((id) => ask(id))],
  });
  await at('1');
  await page.getByRole('button', { name: 'Waiting 4', exact: true }).click();
  await page.getByRole('button', { name: 'Full size' }).click();
  await press('i');
  await type('pins and skips');
  await shows(page.locator('#notes')).toHaveValue('pins and skips');
  await press('Escape');
  await page.getByRole('button', { name: /^Pass/ }).dblclick({ delay: 120 });
  await at('2');
  await page.waitForTimeout(500);
  await page.getByRole('button', { name: /^Pass/ }).click();
  await at('3');
  await press(' ');
  await page.waitForTimeout(500);
  await says('#count', '2 of 4 judged');
  expect(verdicts(given(p))).toEqual(['1 human:P', '2 human:P']);
});

test('a pass from a tab that has not shown the issue is refused, and the tab is shown the issue', async () => {
  const { p, url, at, press, type, says } = await waiting();
  const other = await openReview(url);
  await Promise.all([at('1.01'), other.at('1.01')]);
  await press('i');
  await type('no logo');
  await press('Enter');
  await other.says('#news', 'no logo');
  await other.press('p');
  await other.says('#error', 'Pass was not saved');
  await other.says('#about', /Issues.*no logo/);
  await says('#count', '1 of 2');
  expect(verdicts(given(p))).toEqual(['1.01 human:I']);
});

test('only matches are listed, counted and judged, and file names match too', async () => {
  const { p, page, at, press, type, says } = await waiting(TWO, {
    files: { 'features/payments.feature': feature({ pay: [visit(), ask('3.01')] }) },
  });
  await at('1.01');
  await press('/');
  await type('zebra');
  await says('#done', 'Nothing matches');
  await says('#count', 'No matches');
  await page.fill('#search', 'payments');
  await press('Enter');
  await at('3.01');
  await shows(page.locator('#list button')).toHaveCount(1);
  await says('#count', '0 of 1 judged');
  await press('p');
  await says('#done', 'That was the last match2 other checks still wait');
  await press('p');
  expect(verdicts(given(p))).toEqual(['3.01 human:P']);
});

test('the last screen shows the gate, a failure and a scenario that was all skipped', async () => {
  const { page, at, press, says } = await waiting(
    { ...TWO, broken: ['check "3.01"'] },
    { steps: "cv.registerCheck('3.01', () => { throw new Error('no total'); });" },
  );
  await at('1.01');
  await press('p');
  await at('2.01');
  await press('s');
  await says('#gate', /gate is shut.*broken.*no total.*all of its human checks were skipped/s);
  await shows(page.locator('#done .sign')).toHaveText('!');
});

test('a check whose step is edited while it waits says that a new run is needed', async () => {
  const { p, page, at, says } = await waiting({ one: TWO.one });
  await at('1.01');
  p.write({ 'features/a.feature': feature({ one: [visit('/b'), ask('1.01')] }) });
  await says('#news', 'a new run is needed');
  await page.reload();
  await says('#done', 'A new run is needed for 1 check');
});

test('a typed note and the progress outlast a reload and a restart of the server', async () => {
  const { p, page, server, at, press, type, says } = await waiting();
  await at('1.01');
  await press('p');
  await at('2.01');
  await press('i');
  await type('the total');
  await page.reload();
  await shows(page.locator('#notes')).toHaveValue('the total');
  await expect
    .poll(() => p.has('reports/.review-drafts.json') && p.read('reports/.review-drafts.json'))
    .toContain('the total');
  server.killGroup('SIGINT');
  await says('#offline', 'Start cabinet-verify-review again');
  await page.goto((await review(p)).url);
  await shows(page.locator('#notes')).toHaveValue('the total');
  await says('#count', '1 of 2 judged');
});

test('U undoes an issue and a pass, and the checks wait again', async () => {
  const { p, at, press, type, says } = await waiting();
  await at('1.01');
  await press('p');
  await at('2.01');
  await press('i');
  await type('slip');
  await press('Enter');
  await says('#gate', 'slip');
  const reusing = await p.run({ args: ['--name', 'one'], env: DEFER });
  expect(reusing.banner).toBe('PASSED');
  await press('u');
  await says('#said', 'Undone 2.01: Issues');
  await press('u');
  await says('#said', 'Undone 1.01: Pass');
  expect(await p.statuses()).toEqual(['unverdicted', 'unverdicted']);
  expect((await p.last()).outcome).toBe('UNJUDGED');
  expect((await p.run({ env: { SKIP_FRESH_PASSES: 1 } })).asked.map(({ why }) => why.reason)).toEqual(['new', 'new']);
});

test('a note that is begun while the last verdict is saved goes into the box, and stray words give no verdict', async () => {
  const { p, page, at, press, type, says } = await waiting();
  await at('1.01');
  const routed = new Promise((resolve) => page.route('**/api/verdict', resolve));
  await page.getByRole('button', { name: /^Pass/ }).click();
  const route = await routed;
  await type('ipale text');
  await route.continue();
  await at('2.01');
  await shows(page.locator('#notes')).toHaveValue('pale text');
  await press('Escape');
  await says('#unsaved', 'pale text');
  await type('wrong purple');
  await says('#said', 'looked like text');
  expect(verdicts(given(p))).toEqual(['1.01 human:P']);
});

test('the banner of a run does not count a pass that was undone while it went on', async () => {
  const p = await project({ scenarios: TWO, pages: site() });
  const run = p.start();
  await p.question();
  const { at, arrives, press, says } = await reviewing(p);
  await at('1.01');
  await press('p');
  await arrives('2.01');
  await press('u');
  await says('#said', 'Undone 1.01');
  await press('l');
  await at('2.01');
  await press('p');
  expect(bannerOf(await run.done)).toBe('UNJUDGED');
});
