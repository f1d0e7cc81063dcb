// The cost of a reused human check, and how soon a reply reaches the ledger.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sibling, whileAnswering } from '../lib/project.mjs';
import { median, report, servePage, timeCucumber } from './measure.mjs';

const CHECKS = 31;
const STEPS = `import { writeFileSync } from 'node:fs';
import { Then } from '@cucumber/cucumber';
import { askHumanVerdict } from 'cabinet-verify';
Then('it is judged again and again', async function () {
  const time = async (work) => { const since = performance.now(); await work(); return performance.now() - since; };
  const pairs = [];
  await this.page.waitForTimeout(500);
  for (let n = 0; n < ${CHECKS}; n++) {
    const ours = () => time(() => askHumanVerdict(this.page, '1.' + n, 'fine?'));
    const plain = () => time(() => this.page.screenshot({ fullPage: true }));
    pairs.push(n % 2 ? [await ours(), await plain()] : [await plain(), await ours()].reverse());
  }
  writeFileSync('pairs.json', JSON.stringify(pairs));
});`;

export async function checks(e2e) {
  const site = await servePage(
    `<!doctype html><h1>A quiet page</h1>${'<p>A paragraph of ordinary length, on a page that scrolls.</p>'.repeat(40)}`,
  );
  const cwd = sibling(e2e, 'checks', {
    'features/a.feature':
      'Feature: Checks\n  Scenario: Many\n    When I navigate to "/"\n    Then it is judged again and again\n',
    'steps/steps.ts': STEPS,
  });
  const verify = () => timeCucumber(cwd, { CABINET_VERIFY_DEV_URL: site.url, CABINET_VERIFY_SKIP_FRESH_PASSES: '1' });
  const delays = [];
  await whileAnswering(cwd, verify(), async ({ runId }) => {
    const ledger = join(cwd, 'reports', `${runId}.jsonl`);
    const { size } = statSync(ledger);
    await sleep(delays.length);
    const since = performance.now();
    writeFileSync(join(cwd, '.verdict-response.json'), '{"verdict":"P"}');
    while (statSync(ledger).size === size) await sleep(1);
    delays.push(performance.now() - since);
  });
  console.log(
    `Reply file to ledger row: ${median(delays).toFixed(0)} ms (slowest of ${delays.length}: ${Math.max(...delays).toFixed(0)} ms)`,
  );
  await whileAnswering(cwd, verify(), () => {
    throw new Error('A check was asked again');
  });
  report('Reused check, against a plain screenshot', JSON.parse(readFileSync(join(cwd, 'pairs.json'), 'utf8')));
  site.close();
}
