/** @module-tag slow */
// What the review page shows of a check: its pictures, pins, downloads, instructions and suggested rules.
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { screen } from '../../fixtures/shop/screens.mjs';
import { ask, project, visit } from '../support/project.ts';
import { DEFER, given, MARKUP, reviewing, shows, violations } from '../support/review.ts';

const tall = (digit, height = 5000) =>
  `<body style="margin:0;height:${height}px"><p style="position:absolute;top:4354px;left:900px;margin:0">Total 12${digit}</p>`;

async function changed(before, after) {
  const p = await project({ scenarios: { one: [visit(), ask('1.01')] }, pages: { '/': before } });
  await p.run();
  p.pages['/'] = after;
  p.write({ 'app.txt': 'changed' });
  await p.run({ env: DEFER });
  return p;
}

const scrolls = (page) =>
  page.locator('.pane').evaluateAll((panes) => panes.map((pane) => [pane.scrollLeft, pane.scrollTop]));

test('one digit far down opens readable, old beside new, and both pan together', async () => {
  const { page, at, press, says } = await reviewing(await changed(tall(3), tall(8)));
  await at('1.01');
  await says('#changes', '"123" became "128"');
  await shows(page.locator('figcaption')).toHaveText([/^Before: Pass /, 'Now']);
  for (const side of ['before', 'now']) {
    await shows(page.locator(`.frame.${side} .region.current`)).toBeInViewport({ ratio: 1 });
    expect((await page.locator(`.frame.${side} img`).boundingBox()).width).toBe(1280);
  }
  expect(await page.locator('.now .region').evaluate((marker) => getComputedStyle(marker).outlineOffset)).toBe('5px');
  const [[, top]] = await scrolls(page);
  await press('PageUp');
  await expect.poll(async () => (await scrolls(page))[0][1]).toBeLessThan(top);
  const [before, now] = await scrolls(page);
  expect(before).toEqual(now);

  await press('v');
  await page.getByRole('slider').fill('100');
  await shows(page.locator('.frame.before')).toHaveCSS('clip-path', 'inset(0px 100% 0px 0px)');
  await shows(page.locator('.frame.now')).toHaveCSS('clip-path', 'none');
});

test('a page that is shorter is said to be, at one scale, and so is an earlier picture that is missing', async () => {
  const p = await changed(tall(3), tall(3, 4500));
  const { page, at, press, says } = await reviewing(p);
  await at('1.01');
  await says('#context', 'the page is 500 px shorter');
  await press('f');
  const widths = await page.locator('#stage img').evaluateAll((images) => images.map(({ width }) => width));
  expect(widths[0]).toBe(widths[1]);

  rmSync(p.path(p.rows(p.runIds()[0])[0].screenshotPath));
  const fresh = await reviewing(p);
  await fresh.says('#context', 'The earlier picture is missing');
  await shows(fresh.page.locator('#stage img')).toHaveCount(1);
});

test.each([
  [1024, 768],
  [380, 700],
])(
  'at %d×%d the buttons cover nothing, PageDown scrolls, and the next check starts at its top',
  async (width, height) => {
    const p = await project({ scenarios: { one: [visit(), ask('1.01'), ask('1.02')] }, pages: { '/': tall(1) } });
    await p.run({ env: DEFER });
    const { page, at, press } = await reviewing(p);
    await page.setViewportSize({ width, height });
    await at('1.01');
    const [stage, actions] = await Promise.all(['#stage', '.actions'].map((part) => page.locator(part).boundingBox()));
    expect(stage.y + stage.height).toBeLessThanOrEqual(actions.y + 0.5);
    expect(stage.height).toBeGreaterThan(height / 3);
    await shows(page.locator('.actions')).toBeInViewport({ ratio: 1 });
    await press('PageDown');
    await expect.poll(async () => (await scrolls(page))[0][1]).toBeGreaterThan(100);
    await press('p');
    await at('1.02');
    expect(await scrolls(page)).toEqual([[0, 0]]);
  },
);

test('a pin shows with the issue next time and in its ticket, and earlier pictures open', async () => {
  const p = await project({ scenarios: { one: [visit(), ask('1.01')] } });
  await p.run({ env: DEFER });
  const { page, url, at, press, type, says } = await reviewing(p);
  await at('1.01');
  await press('f');
  await page.locator('#stage img').click({ position: { x: 60, y: 30 } });
  await type('too large');
  await press('Enter');
  await says('#gate', 'too large');
  expect(given(p)).toMatchObject([{ verdict: 'human:I', notes: 'Pin 1 at 60,30: too large' }]);
  await page.locator('#list button').click();
  await says('#context', 'It was new');
  await p.bin('report-last', ['--file-actions'], { FILE_COMMAND: 'cat > reports/ticket.txt' });
  expect(JSON.parse(p.read('reports/ticket.txt')).body).toContain('Pin 1 at 60,30: too large');

  p.pages['/'] = '<h2>Home</h2>';
  await p.run({ env: DEFER });
  await page.reload();
  await says('#context', /Open issue.*too large/);
  await shows(page.locator('.frame.before .pin')).toHaveAttribute('title', 'too large');
  const earlier = await page.getByRole('link', { name: 'Its picture' }).getAttribute('href');
  expect((await fetch(url + earlier)).headers.get('content-type')).toBe('image/png');
});

test('downloads, dialogs and errors are shown with the picture, and nothing in them runs', async () => {
  const files = {
    'orders.csv': `item;note\nMug;"one; ${MARKUP}"`,
    'page.html': '<script>alert(1)</script>',
    'logo.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20" onload="alert(2)"/>',
    'all.bin': 'x',
  };
  const links = Object.entries(files).map(
    ([name, content]) =>
      `<a download="${name}" href="data:application/octet-stream,${encodeURIComponent(content)}">Get</a>`,
  );
  const p = await project({
    scenarios: { one: [visit(), 'all is downloaded', ask('1.01')] },
    pages: { '/': `${links.join(' ')}<script>alert('Saved'); throw new Error('no stock')</script>` },
    steps: `Given('all is downloaded', async function () {
      for (const link of await this.page.locator('a').all()) await Promise.all([this.page.waitForEvent('download'), link.click()]); });`,
  });
  await p.run({ env: DEFER });
  const { page, url, says, trouble } = await reviewing(p);
  await says('#happenings', /Saved.*no stock/);
  await shows(page.locator('#downloads td')).toHaveText(['Mug', `one; ${MARKUP}`]);
  await shows(page.locator('#downloads pre')).toHaveText(files['page.html']);
  await shows(page.locator('#downloads img')).toHaveJSProperty('naturalWidth', 30);
  expect(await violations(page)).toEqual([]);
  const saved = await page.locator('#downloads a').evaluateAll((all) => all.map((link) => link.getAttribute('href')));
  expect(saved).toHaveLength(4);
  for (const path of saved) {
    const { headers } = await fetch(url + path);
    expect(headers.get('content-disposition')).toBe('attachment');
    expect(headers.get('content-security-policy')).toContain('sandbox');
  }
  expect(trouble).toEqual([]);
});

test("a checklist's lines stay in order under their labels, as Markdown with nothing dropped", async () => {
  const lines = [
    '## 2.01 — Print &amp; **fold**',
    'Do: open the **invoice**\nand then:\n- [x] print it\n- [ ] fold it\n',
    '```sh\nlp a&amp;b.pdf\nDo: nothing\n```',
    `Expect: ${MARKUP} &lt;b&gt; &amp; more\n`,
    '| Sheet | Copies |\n|---|--:|\n| A4 | 2 |\n\nThat is all.',
  ];
  const p = await project({
    scenarios: { paper: ['walk the manual checklist "list.md"'] },
    files: { 'list.md': lines.join('\n') },
  });
  await p.run({ env: DEFER });
  const { page, trouble, says } = await reviewing(p);
  await says('#about h2', '2.01 Print & fold');
  await shows(page.locator('.instructions .label')).toHaveText(['Do', 'Expect']);
  await shows(page.locator('.instructions :is(b, li)')).toHaveText(['invoice', '☑ print it', '☐ fold it']);
  await shows(page.locator('.instructions pre')).toHaveText('lp a&amp;b.pdf\nDo: nothing');
  await shows(page.locator('.instructions :is(th, td)')).toHaveText(['Sheet', 'Copies', 'A4', '2']);
  await says('.instructions', `${MARKUP} <b> & more`);
  await says('.instructions > div > p:last-child', 'That is all.');
  expect(trouble).toEqual([]);
});

test('every line of changes shows on a laptop, and a phone has room for both pictures', async () => {
  const script =
    'price.textContent = "$294"; pen.fillRect(40, 10, 30, 100); document.querySelector("footer").remove(); document.querySelector("h1").style.color = "#b00"; photo.remove()';
  const { page, at } = await reviewing(await changed(screen(0), screen(0, { isNew: true, script })));
  await page.setViewportSize({ width: 1366, height: 800 });
  await at('1.01');
  expect(await page.locator('#changes li').count()).toBeGreaterThan(5);
  await shows(page.locator('#changes li').last()).toBeInViewport({ ratio: 1 });
  await page.setViewportSize({ width: 375, height: 667 });
  for (const pane of await page.locator('.pane').all()) expect((await pane.boundingBox()).height).toBeGreaterThan(200);
  await shows(page.locator('.actions')).toBeInViewport({ ratio: 1 });
});

test('the list of parts tells three panes apart', async () => {
  const pane = (name) => `<div style="height:100px;overflow:auto"><h2>${name}</h2><p style="height:300px">Text</div>`;
  const pages = { '/': ['Inbox', 'Drafts', 'Sent'].map(pane).join('') };
  const p = await project({ scenarios: { one: [visit(), ask('1.01')] }, pages });
  await p.run({ env: DEFER });
  const { page } = await reviewing(p);
  await shows(page.locator('#tools option')).toHaveText(['4 parts…', 'The page', /^Inbox/, /^Drafts/, /^Sent/]);
});

test('a suggested rule is added after showing what it would hide, and steadies the screen', async () => {
  const posted = (minutes) => `<p>Posted ${minutes} minutes ago</p><p>Due tomorrow</p>`;
  const p = await project({
    scenarios: { one: [visit(), ask('1.01')] },
    pages: { '/': posted(2) },
    files: { 'cabinet-verify.json': '{\n\t"ignorePaths": ["docs/**"],\n\t"clock": "2026-03-02 09:00"\n}\n' },
  });
  await p.run();
  p.pages['/'] = posted(7);
  await p.run({ env: DEFER });
  const { page, at, press, says } = await reviewing(p);
  await at('1.01');
  await press('h');
  await shows(page.locator('dialog li')).toHaveText(['7 minutes ago', 'tomorrow']);
  expect(await violations(page)).toEqual([]);
  await page.getByRole('button', { name: 'Add the rule' }).click();
  await says('#said', 'Added to cabinet-verify.json');
  expect(JSON.parse(p.read('cabinet-verify.json'))).toEqual({
    ignorePaths: ['docs/**'],
    clock: '2026-03-02 09:00',
    volatileText: ['relative-time'],
  });
  p.pages['/'] = posted(9);
  expect((await p.run({ env: { SKIP_FRESH_PASSES: 1 } })).ids).toEqual([]);
});
