// How quick the review page is with a long queue.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { launch } from '../lib/looker.mjs';
import { sibling } from '../lib/project.mjs';
import { benchEnv, median, servePage, timeCucumber } from './measure.mjs';

const [SCENARIOS, CHECKS, PRESSES] = [20, 25, 21];

function feature() {
  const checks = (n) => Array.from({ length: CHECKS }, (_, at) => `    Then ask the human "${n}.${at} fine?"\n`);
  const scenario = (_, n) => `  Scenario: S${n}\n    When I navigate to "/"\n${checks(n).join('')}`;
  return `Feature: Many\n${Array.from({ length: SCENARIOS }, scenario).join('')}`;
}

export async function review(e2e) {
  const site = await servePage('<!doctype html><h1>A quiet page</h1>');
  const cwd = sibling(e2e, 'queue', { 'features/a.feature': feature(), 'steps/steps.ts': "import 'cabinet-verify';" });
  await timeCucumber(cwd, { CABINET_VERIFY_DEV_URL: site.url, CABINET_VERIFY_DEFER_HUMAN: '1' }, '--parallel', '2');
  site.close();
  const server = spawn(process.execPath, ['node_modules/.bin/cabinet-verify-review', '--no-open'], {
    cwd,
    env: benchEnv(),
  });
  const [line] = await once(createInterface(server.stdout), 'line');
  const browser = await launch(e2e);
  const page = await browser.newPage();
  const until = async (act, checkId) => {
    const since = performance.now();
    await act();
    await page.waitForFunction((id) => document.querySelector('#about h2 b')?.textContent === id, checkId);
    return performance.now() - since;
  };
  const opening = await until(() => page.goto(/http:\S+/.exec(line)[0]), '0.0');
  const presses = [];
  for (let at = 1; at <= PRESSES; at++) {
    // Two presses in quick succession are one.
    await page.waitForTimeout(500);
    presses.push(await until(() => page.keyboard.press('p'), `0.${at}`));
  }
  console.log(
    `The review page with ${SCENARIOS * CHECKS} waiting checks: ${opening.toFixed(0)} ms to open, ${median(presses).toFixed(0)} ms from P to the next check (slowest of ${PRESSES}: ${Math.max(...presses).toFixed(0)} ms)`,
  );
  await browser.close();
  server.kill();
}
