import { cpSync, renameSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { folder } from '../support/folder.ts';
import { ask, bannerOf, project, verdicts, visit } from '../support/project.ts';
import { DEFER, MARKUP, openReview, review, shows, violations } from '../support/review.ts';

test('from a deferred run, through the keys, to an open gate and a sign-off page', async () => {
  const p = await project({
    scenarios: {
      [`@as-admin ${MARKUP}`]: [visit(), ask('1.01', MARKUP), ask('1.02'), ask('1.03')],
      paper: ['walk the manual checklist "list.md"'],
    },
    files: { 'list.md': '## 2.01 — Print\nDo: print it\n' },
  });
  await p.run({ env: DEFER });
  const deferred = await p.run({ env: DEFER });
  expect([deferred.code, deferred.banner, deferred.ids]).toEqual([0, 'UNJUDGED', []]);
  expect(deferred.output).toContain('4 checks waiting for review: npx --no -- cabinet-verify-review');

  const { url } = await review(p);
  const { page, trouble, at, press } = await openReview(url);
  await at('1.01');
  await shows(page.locator('#count')).toHaveText('0 of 4 judged');
  await shows(page.locator('#about')).toContainText(`${MARKUP}as admin`);
  await shows(page.locator('#context')).toContainText(/New: .*I navigate/);
  expect(await violations(page)).toEqual([]);
  await press('?');
  await shows(page.getByRole('dialog')).toBeVisible();
  await press('Escape');
  await press('p');
  await at('1.02');
  await press('i');
  await page.keyboard.type(`pins ${MARKUP}`);
  expect(await violations(page)).toEqual([]);
  await press('Enter');
  await at('1.03');
  await press('s');
  await at('2.01');
  await page.getByRole('button', { name: /^Pass P$/ }).click();
  await shows(page.locator('#done')).toContainText('All checks are judged2 passed, 1 with issues, 1 skipped.');
  expect(await violations(page)).toEqual([]);
  expect(verdicts(p.rows().slice(4))).toEqual(['1.01 human:P', '1.02 human:I', '1.03 human:S', '2.01 human:P']);
  expect([await p.gate(), p.rows(p.runIds()[0]).length, (await p.last()).outcome]).toEqual([1, 4, 'ISSUES']);

  await p.bin('report-last', ['--html', 'reports/page.html', '--junit', 'reports/junit.xml']);
  const sheet = await page.context().newPage();
  await sheet.goto(pathToFileURL(p.path('reports/page.html')).href);
  await shows(sheet.locator('.check').first()).toContainText(`pins ${MARKUP}`);
  expect(
    await sheet.evaluate(() =>
      [...document.images].map(({ src, naturalWidth }) => src.startsWith('data:') && naturalWidth),
    ),
  ).toEqual([1280, 1280, 1280]);
  expect(await violations(sheet)).toEqual([]);
  const failure = (xml) =>
    [...new DOMParser().parseFromString(xml, 'text/xml').querySelectorAll('failure, parsererror')].map(
      ({ textContent }) => textContent,
    );
  expect(await page.evaluate(failure, p.read('reports/junit.xml'))).toEqual([
    expect.stringContaining(`pins ${MARKUP}`),
  ]);
  await sheet.close();

  await page.getByRole('button', { name: 'Show the issues' }).click();
  await at('1.02');
  await shows(page.locator('#list button')).toHaveCount(1);
  await press('s');
  await shows(page.locator('#said')).toContainText('Its issue stays open');
  await press('p');
  await shows(page.locator('#said')).toContainText('Saved 1.02: Pass');
  await shows(page.locator('#context')).toContainText(`pins ${MARKUP}`);
  expect([await p.gate(), (await p.last()).outcome, trouble]).toEqual([0, 'PASSED', []]);

  const sha = p.rows()[0].gitSha;
  p.pages['/'] = '<h1>Hone</h1><p style="margin-top:1500px">New</p>';
  await p.run({ env: DEFER });
  p.commit();
  await page.getByRole('button', { name: /^Waiting\s+3$/ }).click();
  await page.getByRole('button', { name: '2 screens' }).click();
  await at('2 screens');
  await press('o');
  await at('1.01');
  await shows(page.locator('#stage img')).toHaveCount(2);
  await shows(page.locator('#context')).toContainText('Screen changed');
  await page.getByRole('button', { name: 'Next change' }).click();
  await shows(page.locator('.now .region.current')).toBeInViewport();
  await press('v');
  await shows(page.getByRole('slider')).toBeVisible();
  expect(await violations(page)).toEqual([]);
  await press('ArrowRight');
  await at('1.02');
  await press('p');
  await expect.poll(() => p.rows().at(-1)).toMatchObject({ checkId: '1.02', verdict: 'human:P', gitSha: sha });
  expect((await p.run({ env: { SKIP_FRESH_PASSES: 1 } })).ids).toEqual(['1.01', '1.03']);
});

test('it answers a run in progress, a second tab cannot answer twice, and a failed write keeps the notes', async () => {
  const p = await project({ scenarios: { one: [visit(), ask('1.01'), ask('1.02')] } });
  const run = p.start();
  await p.question();
  const { url } = await review(p);
  const { page, at, arrives, press } = await openReview(url);
  await at('1.01');
  const { items } = await (await fetch(`${url}api/state`)).json();
  const secondTab = ({ id, revision }) =>
    page.evaluate(
      async (body) => (await fetch('api/verdict', { method: 'POST', body })).status,
      JSON.stringify({ id, revision, verdict: 'I', notes: '' }),
    );
  await press('p');
  await arrives('1.02');
  expect(await secondTab(items[0])).toBe(409);
  await press('p');
  expect([bannerOf(await run.done), verdicts(p.rows())]).toEqual(['PASSED', ['1.01 human:P', '1.02 human:P']]);

  await shows(page.locator('#done')).toContainText('All checks are judged');
  await page.reload();
  await page.locator('#list button').first().click();
  await at('1.01');
  const [stale] = (await (await fetch(`${url}api/state`)).json()).items;
  await page.route('**/api/state', (route) => route.fulfill({ status: 304 }));
  await press('i');
  await page.keyboard.type('took a while to write');
  renameSync(p.path('reports'), p.path('away'));
  await press('Enter');
  await shows(page.locator('#error')).toContainText('Issues was not saved');
  await shows(page.locator('#notes')).toHaveValue('took a while to write');
  renameSync(p.path('away'), p.path('reports'));
  await arrives('1.01');
  await press('Enter');
  await shows(page.locator('#said')).toContainText('Saved 1.01: Issues');
  await shows(page.locator('#notes')).toHaveCount(0);
  expect([await secondTab(stale), p.rows().length, p.rows()[2].notes]).toEqual([409, 3, 'took a while to write']);
});

test('the server needs its token, its Host and its Origin, and serves only its page and the pictures', async () => {
  const p = await project({ scenarios: { one: [visit(), ask('1.01')] }, files: { '.env.local': 'A=1' } });
  await p.run({ env: DEFER });
  const { url, server } = await review(p, p.runIds()[0]);
  const { hostname, port, pathname, origin } = new URL(url);
  const status = (path, options) =>
    new Promise((resolve, reject) =>
      request({ hostname, port, path, ...options }, (response) => resolve(response.resume().statusCode))
        .on('error', reject)
        .end(),
    );
  const picture = p.rows()[0].screenshotPath;
  expect([hostname, await status(pathname), await status(pathname + picture)]).toEqual(['127.0.0.1', 200, 200]);
  for (const path of ['/', `/${picture}`, '/api/state', `/${'0'.repeat(32)}/`]) expect(await status(path)).toBe(403);
  for (const headers of [{ host: `other.test:${port}` }, { origin: 'http://other.test' }])
    expect(await status(pathname, { headers })).toBe(403);
  expect([
    await status(`${pathname}api/verdict`, { method: 'POST' }),
    await status(`${pathname}api/verdict`, { method: 'POST', headers: { origin } }),
  ]).toEqual([403, 400]);
  for (const path of ['.env.local', 'screenshots/../.env.local', '../server.js', `reports/${p.runIds()[0]}.jsonl`])
    expect(await status(pathname + path)).toBe(404);
  expect((await p.bin('review', ['--no-open', '--port', port])).output).toContain('is in use');

  rmSync(p.path(picture));
  const { page, press } = await openReview(url);
  await shows(page.locator('#stage')).toContainText('is missing');
  await press('p');
  await shows(page.locator('#said')).toContainText('cannot pass');
  server.killGroup('SIGINT');
  expect([(await server.done).code, p.rows().length]).toEqual([0, 1]);
  await shows(page.locator('#offline')).toBeVisible();
});

test('shards merge into one run that one person reviews; a missing shard keeps the gate shut', {
  tags: 'slow',
}, async () => {
  const p = await project({
    scenarios: { a: [visit(), ask('1.01')], b: [visit('/b'), ask('2.01')] },
    pages: { '/': 'A', '/b': 'B' },
  });
  const shards = [];
  for (const shard of ['1/3', '2/3', '3/3']) {
    await p.run({ args: ['--shard', shard], env: { ...DEFER, RUN_ID: 'ci-7' } });
    shards.push(folder());
    for (const name of ['reports', 'screenshots'].filter(p.has)) {
      cpSync(p.path(name), `${shards.at(-1)}/${name}`, { recursive: true });
      rmSync(p.path(name), { recursive: true });
    }
  }
  const partial = await p.bin('report-last', ['--merge', shards[0], shards[1]]);
  expect([partial.code, partial.stdout]).toEqual([1, expect.stringContaining('Missing shard 3/3')]);

  const { page, at, press } = await openReview((await review(p)).url);
  for (const checkId of ['1.01', '2.01']) {
    await at(checkId);
    await press('p');
  }
  await shows(page.locator('#done')).toContainText('All checks are judged');
  expect([await p.statuses(), await p.gate()]).toEqual([['clean', 'clean'], 1]);

  const stored = () => [p.runIds(), p.read('reports/ci-7.jsonl'), p.read('reports/ci-7/records.v2.ndjson')];
  expect((await p.last('--merge', ...shards)).outcome).toBe('PASSED');
  const once = stored();
  await p.last('--merge', ...shards);
  expect([stored(), await p.gate()]).toEqual([once, 0]);
});
