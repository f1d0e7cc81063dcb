// 20 scenarios of one navigation and 10 visibility checks: ours, bare Cucumber's, playwright-bdd's and a plain script's.
import { findBrowser } from '../../dist/src/browser/find.js';
import { resolveOptions } from '../../dist/src/browser/options.js';
import { readSettings } from '../../dist/src/settings/settings.js';
import { sibling } from '../lib/project.mjs';
import { benchEnv, compare, servePage, timeCucumber, timeNode } from './measure.mjs';

const range = (count) => Array.from({ length: count }, (_, index) => index + 1);

function featureText() {
  const steps = ['    When I navigate to "/"', ...range(10).map((n) => `    Then check "1.${n}" item ${n} shows`)];
  return `Feature: Suite\n${range(20)
    .map((n) => `  Scenario: Number ${n}\n${steps.join('\n')}\n`)
    .join('')}`;
}

const OUR_STEPS = `import { expect } from '@playwright/test';
import { registerCheck } from 'cabinet-verify';
for (let n = 1; n <= 10; n++) registerCheck('1.' + n, ({ page }) => expect(page.locator('#item' + n)).toBeVisible());`;

const BDD_STEPS = `import { expect } from '@playwright/test';
import { createBdd } from 'playwright-bdd';
const { When, Then } = createBdd();
When('I navigate to {string}', ({ page }, route) => page.goto(route));
Then('check {string} item {int} shows', ({ page }, _id, n) => expect(page.locator('#item' + n)).toBeVisible());`;

const bareCucumber = (
  launch,
  url,
) => `import { After, AfterAll, Before, BeforeAll, Then, When } from '@cucumber/cucumber';
import { type Browser, chromium, expect, type Page } from '@playwright/test';
let browser: Browser, page: Page;
BeforeAll(async () => { browser = await chromium.launch(${JSON.stringify(launch)}); });
Before(async () => { page = await (await browser.newContext()).newPage(); });
When('I navigate to {string}', (route) => page.goto(new URL(route, '${url}').href));
Then('check {string} item {int} shows', (_id, n) => expect(page.locator('#item' + n)).toBeVisible());
After(() => page.context().close());
AfterAll(() => browser.close());`;

const plainScript = (launch, url) => `import { chromium, expect } from '@playwright/test';
const browser = await chromium.launch(${JSON.stringify(launch)});
for (let scenario = 0; scenario < 20; scenario++) {
  const context = await browser.newContext();
  const page = await context.newPage();
  await page.goto('${url}');
  for (let n = 1; n <= 10; n++) await expect(page.locator('#item' + n)).toBeVisible();
  await context.close();
}
await browser.close();`;

export async function suite(e2e) {
  const site = await servePage(
    `<!doctype html><title>Suite</title>${range(10)
      .map((n) => `<p id="item${n}">Item ${n}</p>`)
      .join('')}`,
  );
  const settings = readSettings(benchEnv());
  const launch = { executablePath: findBrowser(settings, true) };
  const { args } = resolveOptions(settings, [], []).launch;
  const cwd = sibling(e2e, 'suite', {
    'features/suite.feature': featureText(),
    'support/setup.ts': "import 'cabinet-verify/steps';",
    'steps/steps.ts': OUR_STEPS,
    'plain.js': plainScript(launch, site.url),
    'flags.js': plainScript({ ...launch, args }, site.url),
    'bare/steps.ts': bareCucumber({ ...launch, args }, site.url),
    'bare.js': "export default { import: ['bare/*.ts'], format: ['summary'] };",
    'bdd/steps.js': BDD_STEPS,
    'playwright.config.js': `import { defineBddConfig } from 'playwright-bdd';
      export default { testDir: defineBddConfig({ features: 'features/*.feature', steps: 'bdd/*.js', outputDir: 'generated' }), workers: 1, reporter: 'dot',
        use: ${JSON.stringify({ baseURL: site.url, launchOptions: launch })} };`,
  });
  const ours = () => timeCucumber(cwd, { CABINET_VERIFY_DEV_URL: site.url });
  const plain = () => timeNode(['plain.js'], cwd);
  const flagged = () => timeNode(['flags.js'], cwd);
  const bare = () => timeCucumber(cwd, {}, '--config', 'bare.js');
  const bdd = async () =>
    (await timeNode(['node_modules/.bin/bddgen'], cwd)) +
    (await timeNode(['node_modules/.bin/playwright', 'test'], cwd));
  console.log(`Browser: ${launch.executablePath}`);
  await compare('Suite, against a plain script with our launch flags', ours, flagged);
  await compare('Bare Cucumber, against a plain script, both with our launch flags', bare, flagged);
  await compare('Suite, against bare Cucumber with our launch flags', ours, bare);
  await compare('Suite, against a plain script', ours, plain);
  await compare('playwright-bdd, against a plain script', bdd, plain);
  site.close();
}
