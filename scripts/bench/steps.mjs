// The cost of an everyday step, against what Playwright alone needs for the same.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sibling } from '../lib/project.mjs';
import { report, servePage, timeCucumber } from './measure.mjs';

const PAIRS = 9;
const STEPS = `import { When } from '@cucumber/cucumber';
import 'cabinet-verify/steps';
When('a moment passes', function () { return this.page.waitForTimeout(300); });
When('Playwright ships {string}', function (name) {
  return this.page.getByRole('row', { name }).getByRole('button', { name: 'Ship' }).click();
});
When('Playwright takes three screenshots', async function () {
  for (let n = 0; n < 3; n++) await this.page.screenshot();
});`;

const orders = (count) =>
  `<!doctype html><nav><a href=/>Orders</a> <a href=/>Customers</a></nav><h1>Orders</h1><p id=said>Nothing shipped</p><table>${Array.from(
    { length: count },
    (_, n) =>
      `<tr><td>Order-${1000 + n}<td>Customer ${n}<td>${n}.50<td><button onclick="said.textContent = 'Shipped ${n}'">Ship</button>`,
  ).join('')}</table>`;

const CASES = {
  'A click in one row of 2,000, against role locators': [
    2000,
    (n) => [`I click "Ship" in the row "Order-${2900 + n}"`, `Playwright ships "Order-${2950 + n}"`],
  ],
  '"shows" on a page of 50 rows, against three screenshots': [
    50,
    (n) => [`check "1.${n}" the page shows "Customer ${n}"`, 'Playwright takes three screenshots'],
  ],
};

export async function steps(e2e) {
  for (const [name, [rows, pairOf]] of Object.entries(CASES)) {
    const site = await servePage(orders(rows));
    const pairs = Array.from({ length: PAIRS + 1 }, (_, n) => pairOf(n));
    const lines = pairs
      .flatMap((pair, n) => (n % 2 ? pair : pair.toReversed()))
      .flatMap((step) => ['a moment passes', step]);
    const cwd = sibling(e2e, `steps-${rows}`, {
      'features/a.feature': `Feature: Steps\n Scenario: Many\n${['I navigate to "/"', ...lines].map((line) => `  * ${line}\n`).join('')}`,
      'steps/steps.ts': STEPS,
    });
    await timeCucumber(cwd, { CABINET_VERIFY_DEV_URL: site.url }, '--format', 'json:times.json');
    const timed = JSON.parse(readFileSync(join(cwd, 'times.json'), 'utf8'))[0].elements[0].steps.filter(
      (step) => step.name,
    );
    const times = timed.slice(1).flatMap(({ result }, at) => (at % 2 ? result.duration / 1e6 : []));
    const measured = pairs.map((_pair, n) =>
      n % 2 ? times.slice(2 * n, 2 * n + 2) : times.slice(2 * n, 2 * n + 2).reverse(),
    );
    report(name, measured.slice(1));
    site.close();
  }
}
