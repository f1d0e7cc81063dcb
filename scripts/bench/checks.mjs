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

const paragraphs = (count) =>
  `<!doctype html><h1>A quiet page</h1>${'<p>A paragraph of ordinary length, on a page that may scroll.</p>'.repeat(count)}`;
const PAGES = { 'one window': paragraphs(15), 'five windows': paragraphs(102) };
const TALL = `${paragraphs(880)}<p data-verify-mask id="n"></p><script>n.textContent = Math.random()</script>`;
const MEMORY_STEPS = `import { writeFileSync } from 'node:fs';
import 'cabinet-verify';
process.on('exit', () => writeFileSync('memory.json', JSON.stringify(process.resourceUsage().maxRSS / 1024)));`;

const neverAsked = () => {
  throw new Error('A check was asked again');
};

async function projectOn(e2e, name, html, step, steps) {
  const site = await servePage(html);
  const cwd = sibling(e2e, name, {
    'features/a.feature': `Feature: Checks\n  Scenario: Many\n    When I navigate to "/"\n    Then ${step}\n`,
    'steps/steps.ts': steps,
  });
  const verify = () => timeCucumber(cwd, { CABINET_VERIFY_DEV_URL: site.url, CABINET_VERIFY_SKIP_FRESH_PASSES: '1' });
  return { site, cwd, verify };
}

async function tallPage(e2e) {
  const { site, cwd, verify } = await projectOn(e2e, 'tall', TALL, 'ask the human "1.01 fine?"', MEMORY_STEPS);
  const memory = () => Number(readFileSync(join(cwd, 'memory.json'), 'utf8')).toFixed(0);
  const [{ picture }] = await whileAnswering(cwd, verify(), () => 'P');
  const [asked, since] = [memory(), performance.now()];
  await whileAnswering(cwd, verify(), neverAsked);
  const seconds = ((performance.now() - since) / 1000).toFixed(1);
  console.log(
    `A page of ${picture.height} px with a mask: ${asked} MB to ask, ${memory()} MB and ${seconds} s to reuse`,
  );
  site.close();
}

export async function changedTable(e2e) {
  let price = '4.50';
  const row = (n) => `<tr><td>Order ${n}<td>Customer ${n % 97}<td>$${n === 1500 ? price : (n * 7) % 500}<td>Paid`;
  const html = () =>
    `<!doctype html><table border=1 width=900 style="border-collapse:collapse;font:13px/16px sans-serif">${Array.from({ length: 2000 }, (_, n) => row(n)).join('')}</table>`;
  const { site, cwd, verify } = await projectOn(e2e, 'table', html, 'ask the human "1.01 fine?"', MEMORY_STEPS);
  const timed = async (answer) => {
    const since = performance.now();
    await whileAnswering(cwd, verify(), answer);
    return performance.now() - since;
  };
  await timed(() => 'P');
  const reused = await timed(neverAsked);
  price = '5.40';
  const changed = await timed(() => 'P');
  const memory = Number(readFileSync(join(cwd, 'memory.json'), 'utf8')).toFixed(0);
  report(`One changed price in 2,000 rows (${memory} MB), against its reuse`, [[changed, reused]]);
  site.close();
}

async function reusedCheck(e2e, name, html) {
  const { site, cwd, verify } = await projectOn(
    e2e,
    name.replace(' ', '-'),
    html,
    'it is judged again and again',
    STEPS,
  );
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
  await whileAnswering(cwd, verify(), neverAsked);
  const pairs = JSON.parse(readFileSync(join(cwd, 'pairs.json'), 'utf8'));
  report(`Reused check on ${name}, against a plain screenshot`, pairs);
  site.close();
}

export async function checks(e2e) {
  for (const [name, html] of Object.entries(PAGES)) await reusedCheck(e2e, name, html);
  await tallPage(e2e);
  await changedTable(e2e);
}
