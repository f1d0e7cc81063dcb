/** @module-tag slow */
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { homeEnv, repo, run } from '../../scripts/lib/project.mjs';
import { bannerOf, project } from '../support/project.ts';

const KILLED = 'run-2026-12-25T11-31-20-536Z';
const NODE = 'node --env-file-if-exists=.env.local';

test('a project in the shape of 0.2.3 runs unchanged, with its history', async () => {
  const { home } = inject('installed');
  const { version } = JSON.parse(readFileSync(join(repo, 'package.json'), 'utf8'));
  const p = await project({
    pages: { '/': '<h1>Home</h1>', '/app': '<h1>App</h1>', '/admin': '<h1>Admin</h1>' },
    env: { DEV_URL: undefined, SKIP_FRESH_PASSES: 1 },
  });
  for (const name of ['node_modules', 'steps']) rmSync(p.path(name), { recursive: true });
  cpSync(join(repo, 'fixtures/compat/history'), p.root, { recursive: true });
  rmSync(p.path('steps/steps.mjs'));
  const scripts = {
    preflight: `${NODE} node_modules/cabinet-verify/dist/src/cli/preflight.js`,
    verify: `npm run preflight && ${NODE} --import tsx/esm node_modules/@cucumber/cucumber/bin/cucumber.js --import 'steps/**/*.ts' --import 'support/**/*.ts'`,
  };
  p.write({
    'package.json': JSON.stringify({
      type: 'module',
      scripts,
      dependencies: {
        'cabinet-verify': `file:~/.claude-cabinet/verify/${version}/dist/cabinet-verify-${version}.tgz`,
        tsx: '^4',
      },
    }),
    'cucumber.js': "export default { default: { import: ['cabinet-verify'] } };",
    '.env.local': `CABINET_VERIFY_DEV_URL=${p.url}\nCABINET_VERIFY_USER_EMAIL=a\nCABINET_VERIFY_USER_PASSWORD=ab#cd\n`,
    'steps/steps.ts': readFileSync(join(repo, 'fixtures/compat/history/steps/steps.mjs')),
    'support/world.ts': `import { setWorldConstructor } from '@cucumber/cucumber';
      import { expect } from '@playwright/test';
      import { CabinetVerifyWorld, type IWorldOptions, setSignInHandler } from 'cabinet-verify';
      class Own extends CabinetVerifyWorld { mine = 1; constructor(options: IWorldOptions) { super(options); } }
      setWorldConstructor(Own);
      setSignInHandler(async (world, role) => {
        const named = await world.page.evaluate(() => { const inner = () => 2; return inner(); });
        expect([(world as Own).mine, named, role, process.env.CABINET_VERIFY_USER_PASSWORD]).toEqual([1, 2, 'user', 'ab#cd']);
      });`,
  });
  const installed = await run('npm', ['install', '--prefer-offline'], { cwd: p.root, env: homeEnv(home) });
  expect(installed.code, installed.output).toBe(0);

  for (const report of ['report-last', 'report-status'])
    expect((await p.bin(report)).output).toContain('heading is clipped');
  expect(await p.last(`${KILLED}.summary.json`)).toMatchObject({ outcome: 'INTERRUPTED', warnings: [] });
  const outcomes = await Promise.all(p.runIds().map(async (id) => (await p.last(id)).outcome));
  expect(outcomes).toEqual(['UNJUDGED', 'FAILED', 'ISSUES', 'PASSED', 'ISSUES', 'INTERRUPTED', 'INTERRUPTED']);
  expect(await p.statuses()).toEqual(['has-issues', 'has-issues', 'has-issues']);

  const verify = p.npm('verify');
  const asked = await p.respond([verify], 'P');
  expect([verify.code, bannerOf(verify)], verify.output).toEqual([0, 'PASSED']);
  expect(asked.map(({ checkId, why }) => `${checkId} ${why.reason}`)).toEqual([
    '1.02 open-issue',
    '1.04 not-passed',
    '2.03 open-issue',
    '3.01 not-passed',
    '3.02 open-issue',
  ]);
  expect(
    (await p.last()).rows.filter(({ notes }) => notes?.includes('no picture')).map(({ checkId }) => checkId),
  ).toEqual(['1.03', '1.05', '2.01']);
  expect(await p.statuses()).toEqual(['stale', 'stale', 'clean']);
});
