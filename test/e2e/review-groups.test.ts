/** @module-tag slow */
// One decision for each change: on the review page, and at the terminal.
import { expect, test } from 'vitest';
import { screen } from '../../fixtures/shop/screens.mjs';
import { ask, project, verdicts, visit } from '../support/project.ts';
import { DEFER, given, reviewing, shows, violations } from '../support/review.ts';

const idOf = (n) => `s${String(n).padStart(2, '0')}`;
const SIDE_BY_SIDE = ['--parallel', '2'];

/** A shop whose screens are passed, and a function that puts its second release on the server. */
async function passedShop(count, perScenario = count) {
  const numbers = Array.from({ length: count }, (_, n) => n);
  const stepsFrom = (start) => numbers.slice(start, start + perScenario).flatMap((n) => [visit(`/${n}`), ask(idOf(n))]);
  const p = await project({
    scenarios: Object.fromEntries(numbers.filter((n) => n % perScenario === 0).map((n) => [`From ${n}`, stepsFrom(n)])),
    pages: Object.fromEntries(numbers.map((n) => [`/${n}`, screen(n)])),
    env: { SKIP_FRESH_PASSES: 1 },
  });
  await p.run({ args: perScenario < count ? SIDE_BY_SIDE : [] });
  const release = (scripts = {}) => {
    for (const n of numbers) p.pages[`/${n}`] = screen(n, { isNew: true, script: scripts[n] });
    p.write({ 'release.txt': JSON.stringify(scripts) });
  };
  return { p, release };
}

test('a banner, recoloured buttons and three regressions on 24 screens take four presses of P', async () => {
  const { p, release } = await passedShop(24, 12);
  release({
    0: 'price.textContent = "$294"',
    9: 'pen.fillRect(40, 10, 30, 100)',
    14: 'document.querySelector("button").style.visibility = "hidden"',
  });
  await p.run({ env: DEFER, args: SIDE_BY_SIDE });
  const { page, url, at, press, says, trouble } = await reviewing(p);
  const { items } = await (await fetch(`${url}api/state`)).json();
  expect(items.find(({ checkId }) => checkId === 's02').changes).toEqual([
    'a banner "Winter sale" was added',
    '3 buttons: background #2563eb became #7c3aed',
  ]);

  for (const [id, words] of [
    ['s00', '"$249" became "$294"'],
    ['s09', 'a canvas has changed'],
    ['s14', 'button "Pay" is gone'],
  ]) {
    await at(id);
    await says('#changes li:first-child', words);
    await press('p');
  }
  await at('21 screens');
  await says('#rest', 'Nothing else has changed');
  await shows(page.locator('.shared:has(.place) h3')).toHaveText([/Winter sale/, /#7c3aed/]);
  const heights = await page.locator('.piece canvas').evaluateAll((all) => all.map(({ height }) => height));
  expect(Math.min(...heights)).toBeGreaterThan(150);
  expect(await violations(page)).toEqual([]);
  await press('p');
  await says('#gate', 'The release gate is open');
  const shared = given(p).slice(-21);
  expect(new Set(shared.map(({ checkId }) => checkId)).size).toBe(21);
  expect([...new Set(shared.map(({ verdict, notes }) => `${verdict} ${notes}`))]).toEqual([
    expect.stringMatching(/^human:P \(decision \w+,/),
  ]);
  expect(await p.gate()).toBe(0);

  await press('u');
  await at('21 screens');
  await says('#count', '3 of 24 judged');
  expect(await p.gate()).toBe(1);
  await press('o');
  await at('s01');
  await press('ArrowRight');
  await at('s02');
  await press('x');
  await at('20 screens');
  await press('o');
  await at('s01');
  await press('i');
  await page.keyboard.type('look again');
  await press('Escape');
  await press('Escape');
  await at('19 screens');
  await press('p');
  await at('s01');
  await says('#unsaved', 'look again');
  expect(await p.gate()).toBe(1);
  expect(trouble).toEqual([]);
});

test('a group holds only what was on show, and never a check that is new or has an open issue', async () => {
  const { p, release } = await passedShop(4, 1);
  await p.run({ args: ['--name', 'From 3'], env: { SKIP_FRESH_PASSES: 0 }, answer: 'I' });
  release();
  await p.run({ args: ['--name', 'From [013]'], env: DEFER });
  const { page, url, at, press, says } = await reviewing(p);
  await at('s03');
  await press('ArrowRight');
  await at('2 screens');
  await p.run({ args: ['--name', 'From 2'], env: DEFER });
  await says('#news', '1 more screen');
  await at('2 screens');

  const { items } = await (await fetch(`${url}api/state`)).json();
  const body = JSON.stringify({ checks: items, verdict: 'P', notes: '' });
  expect(await page.evaluate(async (body) => (await fetch('api/group', { method: 'POST', body })).status, body)).toBe(
    409,
  );
  await press('p');
  await says('#said', 'Saved 2 screens');
  expect(verdicts(given(p).slice(5))).toEqual(['s00 human:P', 's01 human:P']);
});

test('screens with different sets of changes take one decision for each change, and an I is one issue', async () => {
  const { p, release } = await passedShop(4, 1);
  release({ 0: 'banner.remove()', 1: 'banner.remove()' });
  const { output } = await p.run({ env: DEFER });
  expect(output).toContain('4 checks waiting for review, in 2 decisions');
  const { page, at, press, says, trouble } = await reviewing(p);
  await at('4 screens');
  await says('#left', '2 decisions left');
  await says('#rest', '2 of them have other changes still to decide');
  await press('p');
  await at('2 screens');
  await says('#left', '1 decision left');
  await says('#rest', 'Every other change on these screens has been decided');
  expect(await p.statuses()).toEqual(['clean', 'clean', 'stale', 'stale']);

  await press('o');
  await at('s02');
  await says('#changes', 'Winter sale');
  await says('#accepted', '#7c3aed');
  await press('Escape');
  await at('2 screens');
  await press('i');
  await page.keyboard.type('no sale');
  await press('Enter');
  await says('#gate', 'shut');
  expect((await p.last()).actions).toMatchObject([{ screens: ['s02 in From 2', 's03 in From 3'] }]);
  await press('u');
  await at('2 screens');
  await says('#unsaved', 'no sale');
  expect(await p.statuses()).toEqual(['clean', 'clean', 'stale', 'stale']);
  expect(trouble).toEqual([]);
});

test('a changed row of a download is shown old beside new', async () => {
  const link = (total) => {
    const rows = Array.from({ length: 60 }, (_, n) => `${n + 2},Ada,${n === 40 ? total : '10.00'}`);
    return `<a href="data:text/csv,${encodeURIComponent(['id,name,total', ...rows].join('\n'))}" download="orders.csv">Export</a>`;
  };
  const p = await project({
    scenarios: { Export: [visit(), 'I export', ask('1.01')] },
    steps: `Given('I export', async function () {
      const [download] = await Promise.all([this.page.waitForEvent('download'), this.page.click('a')]);
      await download.path();
    });`,
    pages: { '/': link('10.00') },
  });
  await p.run();
  p.pages['/'] = link('12.50');
  await p.run({ env: DEFER });
  const { page, at, says } = await reviewing(p);
  await at('1.01');
  await says('#changes', 'Download "orders.csv", row 42: "42,Ada,10.00" became "42,Ada,12.50"');
  await shows(page.locator('#files tbody tr')).toHaveCount(1);
  await shows(page.locator('#files mark')).toHaveText(['10.00', '12.50']);
  expect(await violations(page)).toEqual([]);
});

test('at the terminal, A accepts each change for the rest of the run, and only what is left is asked', async () => {
  const { p, release } = await passedShop(4);
  release({ 2: 'price.textContent = "$1"' });
  const run = p.terminal();
  await run.shows('a banner "Winter sale" was added');
  await run.answer('a button is missing');
  await run.shows('that is not a verdict');
  await run.answer('a');
  await run.shows('s01 fine?');
  await run.shows('"$269" became "$1"');
  await run.shows('Accepted');
  await run.answer('i wrong price');
  await run.done;
  expect(verdicts(p.rows())).toEqual(['s00 human:P', 's01 human:P', 's02 human:I', 's03 human:P']);
  expect(p.rows()[3].notes).toBe(p.rows()[0].notes);
  expect(run.output).toContain('the same changes as s00');
});

test('the exchange file has the changes in words, and a screen that was pictured in part shares no decision', async () => {
  const { p, release } = await passedShop(1);
  release();
  const [{ why }] = (await p.run({ answer: 'S' })).asked;
  expect(why.changes).toEqual([
    'a banner "Winter sale" was added',
    'button "Add to basket": background #2563eb became #7c3aed',
  ]);
  expect(why.changeSet).toBeDefined();

  p.write({ 'cabinet-verify.json': '{"scroll": false}' });
  await p.run();
  p.pages['/0'] = screen(0, { isNew: true, script: 'banner.remove()' });
  const [partial] = (await p.run()).asked;
  expect(partial.why.changes).toContain('banner "Winter sale" is gone');
  expect(partial.why.changeSet).toBeUndefined();
});
