// `npm run test:firefox`: the example's walkthroughs on conda-forge's Firefox, judged on an exported page in it, accepted
// on the sign-off page, and then reused. Needs micromamba.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { startApp } from '../fixtures/example/app/server.mjs';
import {
  commit,
  homeEnv,
  installProject,
  must,
  npmInstall,
  plainEnv,
  repo,
  run,
  useExample,
  whileAnswering,
} from './lib/project.mjs';

/** Playwright drives an ordinary Firefox through WebDriver BiDi. From 1.66 on it sends a command that Firefox 157 lacks. */
const PLAYWRIGHT = '1.64.1';
const [folder, firefox] = ['firefox-project', 'firefox'].map((name) => join(repo, '.cache', name));
const executablePath = join(firefox, 'bin/firefox');

if (!existsSync(executablePath)) must('micromamba', ['create', '-y', '-p', firefox, '-c', 'conda-forge', 'firefox']);
rmSync(folder, { recursive: true, force: true });
const e2e = installProject(folder);
const manifest = JSON.parse(readFileSync(join(e2e, 'package.json'), 'utf8'));
manifest.dependencies['@playwright/test'] = PLAYWRIGHT;
manifest.overrides = { '@playwright/test': PLAYWRIGHT, playwright: PLAYWRIGHT };
writeFileSync(join(e2e, 'package.json'), JSON.stringify(manifest, null, 2));
for (const stale of ['package-lock.json', 'node_modules']) rmSync(join(e2e, stale), { recursive: true });
npmInstall(e2e, homeEnv(join(folder, 'home')));
useExample(e2e);
writeFileSync(
  join(e2e, 'support/firefox.ts'),
  "import { configureBrowser } from 'cabinet-verify';\n\nconfigureBrowser({ launch: { channel: 'moz-firefox' } });\n",
);
commit(join(e2e, '..'));

const app = await startApp();
const env = plainEnv({
  ...app.env,
  HEADLESS: '1',
  CABINET_VERIFY_BROWSER: 'firefox',
  CABINET_VERIFY_BROWSER_PATH: executablePath,
  CABINET_VERIFY_SKIP_FRESH_PASSES: '1',
  CABINET_VERIFY_AUTOFUND: '1',
});
const npm = (...args) =>
  run('npm', ['run', '--silent', ...args], { cwd: e2e, env, stdio: ['ignore', 'inherit', 'inherit'] });
console.log(must(executablePath, ['--version']).trim());
const review = (...args) =>
  run('npx', ['--no', '--', 'cabinet-verify-review', ...args], {
    cwd: e2e,
    env,
    stdio: ['ignore', 'inherit', 'inherit'],
  });
const status = (...args) => npm('report:status', '--', '--tags', 'not @manual', ...args);

/** Opens a file at a phone's size, lets `answer` work on it, and imports what the button saves. */
async function answerIn(file, button, answer) {
  const browser = await createRequire(join(e2e, 'package.json'))('playwright').firefox.launch({
    executablePath,
    channel: 'moz-firefox',
  });
  try {
    const page = await browser.newPage({ viewport: { width: 390, height: 760 } });
    await page.goto(pathToFileURL(join(e2e, file)).href);
    await page.getByLabel('Your name').fill('A client');
    await answer(page);
    await page.reload();
    await page.getByRole('button', { name: button }).press('Enter');
    writeFileSync(join(e2e, 'reports/answer.txt'), await page.getByLabel('Your answer as text').inputValue());
  } finally {
    await browser.close();
  }
  await review('--import', 'reports/answer.txt');
}

env.CABINET_VERIFY_DEFER_HUMAN = '1';
await npm('verify:full');
delete env.CABINET_VERIFY_DEFER_HUMAN;
await review('--export', 'reports/review.html');
await answerIn('reports/review.html', 'Save my answers', async (page) => {
  await page.getByLabel('Your name').blur();
  for (let presses = 0; presses < 100 && (await page.locator('#done').count()) === 0; presses++) {
    await page.keyboard.press('p');
    await page.waitForTimeout(900);
  }
});
await status('--html', 'reports/release.html');
await answerIn('reports/release.html', 'Accept this release', async (page) => {
  await page
    .getByRole('button', { name: /Object to this screen/ })
    .first()
    .press('Enter');
  await page
    .locator('.pinnable')
    .first()
    .click({ position: { x: 60, y: 40 }, force: true });
  await page.locator('.own .pin').first().waitFor({ state: 'attached' });
  await page.getByRole('button', { name: 'Withdraw the objection' }).press('Enter');
});
const again = await whileAnswering(e2e, npm('verify:full'), () => 'S');
const { code } = await status('--check', '--accepted');
app.close();
console.log(`Asked in the second run: ${again.length} checks.`);
process.exitCode = code === 0 && again.length === 0 ? 0 : 1;
