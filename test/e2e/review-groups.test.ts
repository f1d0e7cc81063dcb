/** @module-tag slow */
// One decision for screens with the same changes: on the review page, and at the terminal.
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
  await shows(page.locator('.shared').first().locator('.patch')).toHaveCount(1);
  expect(await page.locator('.shared').last().locator('.patch').count()).toBeGreaterThanOrEqual(6);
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

test('at the terminal, A passes the same changes for the rest of the run, and no others', async () => {
  const { p, release } = await passedShop(4);
  release({ 2: 'price.textContent = "$1"' });
  const run = p.terminal();
  await run.shows('a banner "Winter sale" was added');
  await run.answer('a button is missing');
  await run.shows('that is not a verdict');
  await run.answer('a');
  await run.shows('s01 fine?');
  await run.shows('"$269" became "$1"');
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
