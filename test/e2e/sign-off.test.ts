/** @module-tag slow */
import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { ledgerOfPictures, peakMemory } from '../../scripts/lib/many-pictures.mjs';
import { openPage } from '../support/browser.ts';
import { git } from '../support/folder.ts';
import { ask, project, visit } from '../support/project.ts';
import { violations } from '../support/review.ts';

const REUSE = { SKIP_FRESH_PASSES: 1, REVIEWER: 'reviewer' };
const PAGE = 'reports/release.html';
const tall = (total) =>
  `<body style="margin:0;height:5000px"><h1 style="margin:0">Orders</h1><p style="position:absolute;top:4340px;left:900px">Total ${total}</p>`;

/** The part of a picture that its window shows, in the picture's pixels. */
function shownPart(window) {
  const [outer, sheet] = [window, window.firstElementChild].map((element) => element.getBoundingClientRect());
  const scale = sheet.width / Number(getComputedStyle(window).getPropertyValue('--w'));
  const [left, top] = [(outer.left - sheet.left) / scale, (outer.top - sheet.top) / scale];
  return { left, top, right: left + outer.width / scale, bottom: top + outer.height / scale, scale };
}

test('from an issue and its ticket, through the fix, to a page that is signed', async () => {
  const p = await project({
    scenarios: {
      '@as-admin @phone Basket': [visit('/basket?id=7'), 'I order\n      | Mug | 2 |', ask('1.01'), visit()],
      Orders: [visit('/orders'), ask('2.01', 'is the total right?')],
    },
    steps: "Given('I order', (_table) => {}); cv.configureBrowser('@phone', { device: 'Pixel 7' });",
    pages: { '/': 'Home', '/basket': '<p>Pay 12</p>', '/orders': tall(41) },
    files: { 'cabinet-verify.json': '{"name": "Corner Shop"}' },
    env: { ...REUSE, FILE_COMMAND: 'cat > reports/ticket.json; echo SHOP-7' },
  });
  const change = (name, pages) => {
    Object.assign(p.pages, pages);
    p.write({ '../app.txt': name });
    p.commit();
  };
  await p.run();
  git(p.top, 'tag', 'v1');
  change('two', { '/basket': '<p>Pay 21</p>', '/orders': tall(42) });
  await p.run({ answer: ({ checkId }) => (checkId === '1.01' ? 'I wrong sum' : 'P') });
  await p.bin('report-last', ['--file-actions']);
  const { body } = JSON.parse(p.read('reports/ticket.json'));
  expect(body).toContain(`- Address: \`${p.url}/basket?id=7\`\n- Role: \`admin\`\n- Device: \`Pixel 7, 412×`);
  expect(body).toContain('by reviewer');
  expect(body).toMatch(/Picture: `screenshots\/\w{32}\.png`/);
  expect(body).toMatch(/## What changed\n\n {4}.*12.*21/);
  expect(body).toContain('    * I order\n      | Mug | 2 |\n    * ask the human "1.01 fine?"\n\n');

  change('three', { '/basket': '<p>Pay 12</p>', '/orders': tall(43) });
  expect((await p.run()).output).toMatch(/A ticket can be closed.*SHOP-7/);
  const made = await p.bin('report-status', [
    '--check',
    '--since',
    'v1',
    '--html',
    PAGE,
    '--junit',
    'reports/release.xml',
  ]);
  expect(made).toMatchObject({ code: 0, output: expect.stringMatching(/Wrote .*release\.html \(\d+ KB\)/) });
  expect(made.stdout).toContain('Since v1: 1 screen changed, 1 screen unchanged, 1 issue fixed.');

  const page = await openPage(pathToFileURL(p.path(PAGE)).href);
  // Nobody was ever shown these two screens side by side.
  expect(await page.locator('.new h3').innerText()).toMatch(/41.*43/);
  // The basket was wrong in between, and is as it was in the release.
  expect(await page.locator('#walkthrough-1 .mark').count()).toBe(0);
  expect(await page.locator('main').innerText()).toMatch(/Corner Shop.*Ready for sign-off.*Chromium \d+.*Your name/s);
  expect(await violations(page)).toEqual([]);
  const figure = page.locator('figure').last();
  const isReadable = ({ left, right, top, bottom, scale }) =>
    left < 900 && right > 960 && top < 4340 && bottom > 4380 && scale > 0.5;
  for (const [media, width] of [
    ['print', 673],
    ['screen', 390],
    ['screen', 1200],
  ]) {
    await page.emulateMedia({ media });
    await page.setViewportSize({ width, height: 800 });
    const shown = media === 'print' ? page.locator('.new .now') : figure;
    expect(await shown.locator('.window').evaluate(shownPart), `${media} ${width}`).toSatisfy(isReadable);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    expect(await page.getByText('Signature').first().isVisible()).toBe(media === 'print');
  }
  await figure.getByText('Show the whole screen').click();
  expect((await figure.locator('.window').evaluate(shownPart)).bottom).toBeCloseTo(5000, -1);

  const stray = await p.bin('report-status', ['--markdown', 'release.md']);
  expect(stray.output).toContain('e2e/release.md now counts as code');
  expect(await p.bin('report-status', ['--html', 'reports'])).toMatchObject({
    code: 2,
    output: expect.stringContaining('name of a file'),
  });
});

test('a wrong download that is put right is called fixed, although the picture stays', async () => {
  const offer = (total) => `<a download="orders.csv" href="data:text/csv,total%0A${total}">Export</a>`;
  const p = await project({
    scenarios: { Export: [visit(), 'I click the link', ask('1.01')] },
    steps:
      "Given('I click the link', async function () { await Promise.all([this.page.waitForEvent('download'), this.page.click('a')]); });",
    pages: { '/': offer(21) },
    env: REUSE,
  });
  await p.run({ answer: 'I wrong total' });
  p.pages['/'] = offer(12);
  p.write({ '../app.txt': 'fix' });
  await p.run();
  await p.bin('report-status', ['--markdown', 'reports/release.md']);
  expect(p.read('reports/release.md')).toMatch(/\*\*Fixed\*\* in Export.*wrong total/s);
});

test('205 pictures of 2 MB make a page of under 25 MB, in under 400 MB of memory', async () => {
  const ids = Array.from({ length: 205 }, (_, index) => `1.${index}`);
  const p = await project({ scenarios: { Many: ids.map((id) => ask(id)) } });
  const noise = PNG.sync.write({ width: 720, height: 720, data: randomBytes(720 * 720 * 4) });
  ledgerOfPictures(p.root, 'Many', ids, [noise]);
  const { megabytes, output } = await peakMemory(p.root, 'report-last', '--html', PAGE);
  expect(output).toMatch(/Wrote .* \(\d+\.\d MB\)/);
  expect(p.read(PAGE).match(/<figure>/g)).toHaveLength(205);
  expect(statSync(p.path(PAGE)).size).toBeLessThan(25e6);
  expect(megabytes).toBeLessThan(400);
});
