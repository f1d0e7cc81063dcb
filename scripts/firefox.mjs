// `npm run test:firefox`: the example's walkthroughs on conda-forge's Firefox, asked once and then reused. Needs micromamba.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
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
const first = await whileAnswering(e2e, npm('verify:full'), () => 'P');
const again = await whileAnswering(e2e, npm('verify:full'), () => 'S');
const { code } = await npm('report:status', '--', '--check', '--tags', 'not @manual');
app.close();
console.log(`Asked: ${first.length} checks in the first run, and ${again.length} in the second.`);
process.exitCode = code === 0 && first.length > 0 && again.length === 0 ? 0 : 1;
