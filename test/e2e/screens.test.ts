/** @module-tag slow */
import { describe, expect, onTestFinished, test } from 'vitest';
import { pages as appPages } from '../../fixtures/screens/app-pages.mjs';
import { pages as basicPages } from '../../fixtures/screens/basic-pages.mjs';
import { servePages } from '../../fixtures/screens/serve.mjs';
import { ask, project, visit } from '../support/project.ts';

const STEPS = `import { readFileSync } from 'node:fs';
const pages = JSON.parse(readFileSync('pages.json', 'utf8'));
cv.configureBrowser('@phone', { device: 'Pixel 7' });
Given('a user is at {word}', async function (name) {
  const { before = [], within } = pages[name];
  for (const [action, ...args] of before) await this.page[action](...args);
  if (within) cv.nextHumanCheck({ within: this.page.locator(within) });
});
cv.registerCheck('afterwards', async ({ page }, { trailing }) => {
  await sleep(150);
  return page.evaluate(pages[trailing].afterwards);
});`;

/** Much of a capture is waiting. */
const SIDE_BY_SIDE = ['--parallel', '2'];

function scenarioFor([name, { device, afterwards }]) {
  const steps = [
    visit(`/${name}`),
    `a user is at ${name}`,
    ask(name),
    ...(afterwards ? [`check "afterwards" ${name}`] : []),
  ];
  return [`${device ? '@phone ' : ''}${name}`, steps];
}

describe.each([
  ['basic pages', basicPages, []],
  ['pages modelled on real apps', appPages, ['slow']],
])('%s', (_title, pages, tags) => {
  test('each is reused, each twin is asked about, and each page is left as it was', {
    timeout: 600_000,
    tags,
  }, async () => {
    const site = await servePages(pages);
    onTestFinished(site.close);
    const p = await project({
      env: { DEV_URL: site.url, SKIP_FRESH_PASSES: 1, SETTLE_MS: 3000 },
      scenarios: Object.fromEntries(Object.entries(pages).map(scenarioFor)),
      steps: STEPS,
      files: { 'pages.json': JSON.stringify(pages) },
    });
    const disturbed = () =>
      p.rows().flatMap((row) => (row.verdict === 'auto:fail' ? `${row.scenarioTitle}: ${row.notes}` : []));

    await p.run({ args: SIDE_BY_SIDE });
    expect.soft(disturbed()).toEqual([]);
    expect
      .soft((await p.run({ args: SIDE_BY_SIDE })).asked.map(({ checkId, why }) => `${checkId}: ${why.text}`))
      .toEqual([]);
    expect.soft(disturbed()).toEqual([]);

    site.broken = true;
    const { asked } = await p.run({ args: SIDE_BY_SIDE });
    expect(Object.fromEntries(asked.map(({ checkId, why }) => [checkId, why.reason]))).toEqual(
      Object.fromEntries(Object.entries(pages).map(([name, { reason = 'screen-changed' }]) => [name, reason])),
    );
  });
});
