// 30 unchanged human checks, beside Playwright Test's `toHaveScreenshot` with `fullPage` on the same pages.
import { findBrowser } from '../../dist/src/browser/find.js';
import { resolveOptions } from '../../dist/src/browser/options.js';
import { readSettings } from '../../dist/src/settings/settings.js';
import { sibling, whileAnswering } from '../lib/project.mjs';
import { benchEnv, compare, servePage, timeCucumber, timeNode } from './measure.mjs';

const [SCENARIOS, CHECKS_EACH] = [10, 3];
const range = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** The query says how many rows the table has: 10, 40 or 90, for one, two or four windows. */
function pageAt(url) {
  const { scenario, check } = Object.fromEntries(new URL(url, 'http://site').searchParams);
  const rows = range([10, 40, 90][check - 1] ?? 0).map(
    (n) => `<tr><td>Order ${scenario}-${n}<td>${n * 7}.50<td><button>Open</button>`,
  );
  return `<!doctype html><style>body { margin: 0; font: 15px sans-serif } header { padding: 16px; color: #fff; background: #234 }
table { width: 100%; border-collapse: collapse } td { padding: 4px 16px; border-bottom: 1px solid #ddd }</style>
<header>Orders of customer ${scenario}</header><table>${rows.join('')}</table>`;
}

const SPEC = `import { expect, test } from '@playwright/test';
for (let scenario = 1; scenario <= ${SCENARIOS}; scenario++)
  test('Number ' + scenario, async ({ page }) => {
    for (let check = 1; check <= ${CHECKS_EACH}; check++) {
      await page.goto('/?scenario=' + scenario + '&check=' + check);
      await expect(page).toHaveScreenshot({ fullPage: true });
    }
  });`;

export async function screens(e2e) {
  const site = await servePage(pageAt);
  const settings = readSettings(benchEnv());
  const launchOptions = {
    executablePath: findBrowser(settings, true),
    args: resolveOptions(settings, [], []).launch.args,
  };
  const steps = (s) =>
    range(CHECKS_EACH).map(
      (n) => `    * I navigate to "/?scenario=${s}&check=${n}"\n    * ask the human "${s}.${n} is it right?"\n`,
    );
  const cwd = sibling(e2e, 'screens', {
    'features/a.feature': `Feature: Screens\n${range(SCENARIOS)
      .map((s) => `  Scenario: Number ${s}\n${steps(s).join('')}`)
      .join('')}`,
    'support/setup.ts': "import 'cabinet-verify/steps';",
    'specs/a.spec.ts': SPEC,
    'playwright.config.js': `export default ${JSON.stringify({ testDir: 'specs', workers: 1, reporter: 'dot', outputDir: 'traces', use: { baseURL: site.url, launchOptions } })};`,
  });
  const theirs = (...args) => timeNode(['node_modules/.bin/playwright', 'test', ...args], cwd);
  const env = { CABINET_VERIFY_DEV_URL: site.url, CABINET_VERIFY_SKIP_FRESH_PASSES: '1' };
  await theirs('--update-snapshots');
  await whileAnswering(cwd, timeCucumber(cwd, env), () => 'P');
  // A check that is not reused fails the run.
  const ours = () => timeCucumber(cwd, { ...env, CABINET_VERIFY_DEFER_HUMAN: '1', CABINET_VERIFY_STRICT: '1' });
  await compare('30 unchanged human checks, against toHaveScreenshot', ours, theirs);
  site.close();
}
