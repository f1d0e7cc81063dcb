import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { openPage } from '../support/browser.ts';
import { git } from '../support/folder.ts';
import { ask, project, visit } from '../support/project.ts';
import { DEFER, MARKUP, openReview, shows, violations } from '../support/review.ts';

const REUSE = { SKIP_FRESH_PASSES: 1, REVIEWER: 'Sam' };
const basket = (button, price) =>
  `<h1>Basket</h1><table><tr><td>Mug<td>${price}<tr><td>Plate<td>$3.00</table><button>${button}</button>`;
const plain = (title, button) => `<h1>${title}</h1><p>Welcome</p><button>${button}</button>`;

/** Presses the button with the keyboard, and gives the text of the file that it saves. */
async function save(page, label) {
  await page.getByLabel('Your name').fill('Ada <Client>');
  await page.getByLabel('Your name').press('Enter');
  await shows(page.getByRole('button', { name: label })).toBeFocused();
  const [download] = await Promise.all([page.waitForEvent('download'), page.keyboard.press('Enter')]);
  const text = readFileSync(await download.path(), 'utf8');
  expect(await page.getByLabel('Your answer as text').inputValue()).toBe(text.replaceAll('\r', ''));
  expect(await violations(page)).toEqual([]);
  await page.keyboard.press('Escape');
  return text;
}

test('a client with no network judges and objects, and accepts the fix, which another clone then sees', async () => {
  const p = await project({
    scenarios: {
      Basket: [visit('/basket'), ask('1.01')],
      Home: [visit(), ask('2.01'), visit('/help'), ask('2.02')],
    },
    pages: { '/': plain('Home', 'Go'), '/help': plain('Help', 'Go'), '/basket': basket('Go', '$4.50') },
    files: { 'cabinet-verify.json': '{"name": "Corner Shop"}', '.gitignore': 'reports\nscreenshots\n.verif*\n.verd*' },
    env: REUSE,
  });
  const release = async (name, pages) => {
    Object.assign(p.pages, pages);
    p.write({ '../app.txt': name });
    p.commit();
    await p.run({ env: DEFER });
  };
  const takeIn = async (text) => {
    p.write({ 'reports/answer.txt': text });
    const { code, output } = await p.bin('review', ['--import', 'reports/answer.txt']);
    expect(code, output).toBe(0);
    return output;
  };
  const exported = async () => {
    await p.bin('review', ['--export', 'reports/review.html']);
    return openReview(pathToFileURL(p.path('reports/review.html')).href);
  };
  const signOff = async () => {
    await p.bin('report-status', ['--html', 'reports/release.html']);
    const page = await openPage(pathToFileURL(p.path('reports/release.html')).href);
    await page.context().setOffline(true);
    return page;
  };
  await p.run();
  git(p.top, 'tag', 'v1');

  await release('two', {
    '/': plain('Home', 'Run'),
    '/help': plain('Help', 'Run'),
    '/basket': basket('Run', '$45.00'),
  });
  const first = await exported();
  await first.page.context().setOffline(true);
  await first.at('1.01');
  expect(await violations(first.page)).toEqual([]);
  await first.page.getByAltText('The screen now').click({ position: { x: 70, y: 90 } });
  await first.type(MARKUP);
  await first.press('Enter');
  await first.at('2 screens');
  await first.page.reload();
  await first.says('#count', '1 of 3 judged');
  await first.press('t');
  await first.page.getByLabel(/Title for/).fill('A clearer button');
  await first.press('Enter');
  await first.says('.own-title', 'A clearer button');
  await first.press('p');
  await first.says('main', 'The team does not have your answers yet');
  const answer = (await save(first.page, 'Save my answers')).replace(/^/gm, '> ');
  expect(first.trouble).toEqual([]);
  expect(await takeIn(answer)).toMatch(
    /An answer of Ada <Client>.*Issues: 1\.01 in Basket.*Pin 1 at \d+,\d+: <img.*Imported\./s,
  );
  expect(await takeIn(answer)).toContain('nothing has changed');
  expect(await p.statuses()).toEqual(['has-issues', 'clean']);
  expect((await p.bin('review', ['--import', 'reports/review.html'])).output).toContain('the page that was sent out');

  await release('three', { '/basket': `<p style="background:gold">Free delivery</p>${basket('Run', '$5.40')}` });
  const second = await exported();
  await second.says('#open', MARKUP);
  await second.press('p');
  await second.says('main', 'All checks are judged');
  await takeIn(await save(second.page, 'Save my answers'));
  expect([await p.gate(), await p.gate('--accepted')]).toEqual([0, 1]);

  const page = await signOff();
  expect(await page.locator('.new h3').allTextContents()).toEqual([
    expect.stringContaining('A clearer button'),
    expect.stringMatching(/"\$4\.50" became "\$5\.40" in the row "Mug"/),
    expect.stringMatching(/"Free delivery" was added/),
  ]);
  await shows(page.locator('.check:has(.badge:text-is("Fixed")) .pin')).toHaveCount(1);
  await page
    .getByRole('button', { name: /Object to this screen: Home/ })
    .last()
    .press('Enter');
  await page.keyboard.type('the help is too short');
  await page.getByRole('button', { name: 'Add a pin' }).press('Enter');
  await page.keyboard.press('ArrowRight');
  await page.reload();
  await shows(page.locator('.own .pin')).toHaveCount(1);
  await shows(page.getByRole('button', { name: 'Accept this release' })).toHaveCount(0);
  expect(await violations(page)).toEqual([]);
  expect(await takeIn(await save(page, 'Save my objections'))).toMatch(
    /Issues: 2\.02 in Home\s+the help is too short\s+Pin 1 at/,
  );
  expect(await p.gate()).toBe(1);

  await page.getByRole('button', { name: 'Withdraw the objection' }).press('Enter');
  await takeIn(await save(page, 'Accept this release'));
  git(p.top, 'tag', 'v2');
  const other = p.clone();
  await p.sync();
  await other.sync();
  const checked = await other.bin('report-status', ['--check', '--accepted']);
  expect(checked.output).toMatch(/Accepted: v2 \(commit \w+\), by Ada <Client> on .* \(imported by Sam\)/);
  expect(checked.code).toBe(0);

  await release('four', {});
  expect(await p.gate('--accepted')).toBe(1);
  expect((await p.status('--since', 'accepted')).since).toMatchObject({ ref: 'v2', changed: [], unchanged: 3 });
});
