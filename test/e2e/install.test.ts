/** @module-tag slow */
import { cpSync, existsSync, readdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { ACCOUNT_ENV, startApp } from '../../fixtures/example/app/server.mjs';
import { homeEnv, plainEnv, repo, run, useExample } from '../../scripts/lib/project.mjs';
import { commit, folder, git, writeFiles } from '../support/folder.ts';
import { bannerOf, project, serve, verdicts } from '../support/project.ts';

const { version } = JSON.parse(readFileSync(join(repo, 'package.json'), 'utf8'));
const tarballIn = (home, wanted = version) =>
  join(home, `.claude-cabinet/verify/${wanted}/dist/cabinet-verify-${wanted}.tgz`);
const tool = (name, args, cwd = repo) => run(join(repo, 'node_modules/.bin', name), args, { cwd });
/** The install.sh that the tarball ships. */
const install = (cwd, home, ...args) =>
  run('bash', [join(inject('installed').e2e, 'node_modules/cabinet-verify/install.sh'), ...args], {
    cwd,
    env: homeEnv(home),
  });

function freshClone() {
  const clone = folder();
  for (const file of git(repo, 'ls-files', '--cached', '--others', '--exclude-standard').split('\n'))
    if (existsSync(join(repo, file))) cpSync(join(repo, file), join(clone, file));
  commit(clone);
  return clone;
}

describe('install.sh', () => {
  test('is ShellCheck-clean, and --runtime wrote the tarball and the exact version', async () => {
    const { home } = inject('installed');
    expect(await run('shellcheck', ['install.sh', '.ci/run'], { cwd: repo })).toEqual({ code: 0, output: '' });
    expect([
      existsSync(tarballIn(home)),
      readFileSync(join(home, '.claude-cabinet/verify/current/VERSION'), 'utf8'),
    ]).toEqual([true, version]);
  });

  test("resolves the project's pin first, then the current version, and names what is missing", async () => {
    const [home, cwd] = [folder(), folder()];
    expect(await install(cwd, home)).toEqual({
      code: 1,
      output: 'Cannot resolve cabinet-verify version. Run `npx create-claude-cabinet --modules verify` first.\n',
    });
    writeFiles(home, { '.claude-cabinet/verify/current/VERSION': '2.0.0' });
    writeFiles(cwd, { '.ccrc.json': '{"modules": {"verify": true}}' });
    expect(await install(cwd, home)).toEqual({ code: 1, output: expect.stringContaining(tarballIn(home, '2.0.0')) });
    writeFiles(cwd, { '.ccrc.json': '{"modules": {"verify": {"version": "1/../x"}}}' });
    expect(await install(cwd, home)).toEqual({ code: 1, output: expect.stringContaining('.ccrc.json') });
    writeFiles(cwd, { '.ccrc.json': '\ufeff{"modules": {"verify": {"version": "10.0.0"}}}' });
    writeFiles('/', { [tarballIn(home, '10.0.0')]: '' });
    expect([
      (await install(cwd, home, '--dry-run')).output.includes('would create e2e/package.json'),
      readdirSync(cwd),
    ]).toEqual([true, ['.ccrc.json']]);

    writeFiles(cwd, { 'e2e/.gitignore': 'mine\n' });
    expect((await install(cwd, home)).output).toContain('add this rule to it: traces/');
    expect([
      (await install(cwd, home)).output.includes('created'),
      readFileSync(join(cwd, 'e2e/.gitignore'), 'utf8'),
    ]).toEqual([false, 'mine\n']);
    const { scripts, dependencies } = JSON.parse(readFileSync(join(cwd, 'e2e/package.json'), 'utf8'));
    expect(dependencies['cabinet-verify']).toBe('file:~/.claude-cabinet/verify/10.0.0/dist/cabinet-verify-10.0.0.tgz');
    expect(scripts).toEqual(
      JSON.parse(/```json\n(\{\s*"scripts".*?)```/s.exec(readFileSync(join(repo, 'CONVENTIONS.md'), 'utf8'))[1])
        .scripts,
    );
  });
});

test('install.sh refuses a version that is older than its templates', async () => {
  const home = folder({ '.claude-cabinet/verify/current/VERSION': '0.2.3' });
  writeFiles('/', { [tarballIn(home, '0.2.3')]: '' });
  const cwd = folder({ '.ccrc.json': '{"modules": {"verify": true}}' });
  expect(await install(cwd, home)).toEqual({
    code: 1,
    output: expect.stringMatching(/0\.2\.3.*install\.sh --runtime/),
  });
  expect(readdirSync(cwd)).toEqual(['.ccrc.json']);
});

describe('the scaffolded project', () => {
  test('asks at a terminal with only a .env.local, and its reports and gate follow', async () => {
    const p = await project({ scaffold: true, env: { DEV_URL: undefined } });
    p.write({ '.env.local': p.read('.env.local.example').replace('http://localhost:5173', p.url) });
    const verify = p.npm('verify', [], {}, { terminal: true });
    await verify.answer('p');
    expect([(await verify.done).code, bannerOf(verify), verdicts(p.rows())]).toEqual([
      0,
      'PASSED',
      ['1.01 auto:pass', '1.02 human:P'],
    ]);
    expect((await p.npm('report:last').done).stdout).toContain('PASSED');
    expect((await p.npm('report:status', ['--check']).done).stdout).toMatch(
      /\n1 clean, 0 stale, 0 has-issues, 0 unverdicted\n$/,
    );
    expect(git(p.top, 'status', '--porcelain')).toBe('');
    expect(await p.npm('install:browsers', ['--dry-run']).done).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/chromium/i),
    });
    expect(await tool('tsc', [], p.root)).toEqual({ code: 0, output: '' });
  });

  test("each verify script picks its scenarios from the example's walkthroughs", async () => {
    const app = await startApp();
    onTestFinished(app.close);
    const p = await project({
      scaffold: true,
      env: { DEV_URL: app.url, AUTO_SKIP_HUMAN: 1, AUTOFUND: 1, REUSE_SIGN_IN: 1 },
    });
    useExample(p.root);
    p.write({
      '.env.local': Object.entries(ACCOUNT_ENV)
        .map((pair) => pair.join('='))
        .join('\n'),
      'features/04-large.feature': 'Feature: Large\n @api-large\n Scenario: Large\n  Then ask the human "4.01 fine?"',
    });
    const ran = async (script, ...args) => {
      const { code, output } = await p.npm(script, args).done;
      expect(code, output).toBe(0);
      return [...new Set(p.rows().map(({ checkId }) => checkId[0]))].join('');
    };
    // Line numbers keep the first feature, which every script selects, to one scenario.
    const some = [
      'features/01-list.feature:35',
      'features/02-admin.feature',
      'features/03-paper.feature',
      'features/04-large.feature',
    ];
    expect([
      await ran('verify'),
      await ran('verify:cheap', ...some),
      await ran('verify:full', ...some),
      await ran('verify:manual'),
    ]).toEqual(['1', '12', '124', '3']);
    expect(await ran('verify:scenario', 'features/02-admin.feature')).toBe('2');
    expect(await p.last()).toMatchObject({ costUsd: 0.05, rows: [{ acItemId: 'PANTRY-7', role: 'admin' }, {}, {}] });
    expect(await tool('tsc', [], p.root)).toEqual({ code: 0, output: '' });
  });
});

describe('the tarball', () => {
  test('holds only what users need, and passes publint and attw', async () => {
    const tarball = tarballIn(inject('installed').home);
    const files = (await run('tar', ['-tzf', tarball])).output.trim().split('\n');
    const needed =
      /^package\/(bin\/|dist\/src\/.*\.(c?js|d\.ts|css|html|svg)$|src\/scaffold\/|docs\/\w[\w-]*\.md$|(install\.sh|scripts\/prepare\.mjs|cabinet-verify\.schema\.json|package\.json|(README|CHANGELOG|CONVENTIONS)\.md)$)/;
    expect(files.filter((file) => !needed.test(file))).toEqual([]);
    expect(await tool('publint', ['run', tarball, '--strict'])).toMatchObject({ code: 0 });
    expect(await tool('attw', [tarball, '--profile', 'esm-only'])).toMatchObject({ code: 0 });
  });

  test('is what a plain npm pack gives, in a fresh clone and again once unpacked', async () => {
    const name = `cabinet-verify-${version}.tgz`;
    const contentOf = async (cwd) => {
      const packed = await run('npm', ['pack'], { cwd, env: plainEnv() });
      expect(packed.code, packed.output).toBe(0);
      return gunzipSync(readFileSync(join(cwd, name)));
    };
    const [clone, ours] = [freshClone(), gunzipSync(readFileSync(tarballIn(inject('installed').home)))];
    expect((await contentOf(clone)).equals(ours)).toBe(true);
    await run('tar', ['-xzf', name], { cwd: clone });
    expect((await contentOf(join(clone, 'package'))).equals(ours)).toBe(true);
  });

  test.each([
    ['npm', 'git'],
    ['pnpm', 'tarball'],
    ['pnpm', 'git'],
  ])('installed by %s from a %s, it runs the starter walkthrough', async (manager, from) => {
    const { home } = inject('installed');
    const cwd = join(folder(), 'e2e');
    await install(join(cwd, '..'), home);
    if (from === 'git') {
      const clone = freshClone();
      const manifest = JSON.parse(readFileSync(join(cwd, 'package.json'), 'utf8'));
      manifest.dependencies['cabinet-verify'] = `git+${pathToFileURL(clone)}`;
      writeFiles(cwd, { 'package.json': JSON.stringify(manifest) });
    }
    const env = homeEnv(home);
    const command = manager === 'pnpm' ? join(repo, 'node_modules/.bin/pnpm') : 'npm';
    const flags = manager === 'pnpm' ? ['--no-frozen-lockfile', '--dangerously-allow-all-builds'] : [];
    const installed = await run(command, ['install', '--prefer-offline', ...flags], { cwd, env });
    expect(installed.code, installed.output).toBe(0);
    const settings = {
      HEADLESS: '1',
      CABINET_VERIFY_AUTO_SKIP_HUMAN: '1',
      CABINET_VERIFY_DEV_URL: await serve({ '/': 'Hello' }),
    };
    const verified = await run(command, ['run', 'verify'], { cwd, env: plainEnv(settings) });
    expect(verified).toEqual({ code: 0, output: expect.stringContaining('1 automatic check passed') });
  });
});

describe('the bins', () => {
  test.each(['preflight', 'record', 'report-last', 'report-status', 'review'])(
    '%s has --help and --version, and refuses unknown flags',
    async (name) => {
      const p = await project();
      expect(await p.bin(name, ['--help'])).toMatchObject({
        code: 0,
        stdout: expect.stringContaining(`Usage: cabinet-verify-${name}`),
      });
      expect(await p.bin(name, ['--version'])).toMatchObject({ code: 0, stdout: `${version}\n` });
      expect(await p.bin(name, ['--nope'])).toMatchObject({
        code: 2,
        stdout: '',
        output: expect.stringContaining('--nope'),
      });
    },
  );

  test('preflight says everything in one go, and warnings do not block', async () => {
    const p = await project({ files: { 'features/a.feature': 'Feature: F\n Scenario: Untagged\n  Given x' } });
    expect(await p.bin('preflight')).toMatchObject({ code: 0, stdout: expect.stringContaining('no cost tag') });
    const { code, output } = await p.bin('preflight', ['--health-endpoint', '/none', '--wait', '1'], {
      BROWSER_PATH: '/no/such',
      ADMIN_EMAIL: 'a',
      $SLOW_MO: 'fast',
    });
    expect(code).toBe(1);
    for (const part of [
      'Waiting for',
      'stack unreachable',
      'BROWSER_PATH',
      'ADMIN_PASSWORD',
      'SLOW_MO',
      'no cost tag',
      '4 errors',
    ])
      expect(output).toContain(part);
  });

  test("report-status takes any team's features, selects by tags, and respects NO_COLOR", async () => {
    const p = await project({ scenarios: { '@smoke plain': ['I navigate to "/"'], other: ['no id here'] } });
    await p.run({ args: ['--tags', '@smoke'] });
    expect([
      await p.gate(),
      await p.gate('--tags', '@smoke'),
      await p.gate('--tags', '@none'),
      await p.gate('--tags', '(@a'),
    ]).toEqual([1, 0, 1, 2]);
    const onTerminal = async (settings) =>
      (
        await p.spawn(
          'node_modules/.bin/cabinet-verify-report-status',
          [],
          { $TERM: 'xterm', ...settings },
          { terminal: true },
        ).done
      ).raw.includes('\x1b[');
    expect([await onTerminal({}), await onTerminal({ $NO_COLOR: 1 })]).toEqual([true, false]);
    p.write({ 'features/b.feature': 'Feature: B\n Scenario: S\n  Given x\n  Oops' });
    await p.spawn('rm', ['-rf', '../.git']).done;
    expect(await p.status()).toMatchObject({
      scenarios: [{ line: 3, status: 'stale', checks: [] }, { status: 'unverdicted' }],
      problems: [expect.stringContaining('features/b.feature:4')],
    });
  });

  test('files far over the limits are refused under a memory cap', async () => {
    const p = await project({
      scenarios: { one: ['walk the manual checklist "list.md"'] },
      files: { 'reports/large.jsonl': 'x'.repeat(100 * 2 ** 20), 'reports/noise.jsonl': 'x\n'.repeat(200_000) },
    });
    for (const file of ['features/huge.feature', 'list.md', 'reports/huge.jsonl']) {
      p.write({ [file]: '' });
      truncateSync(p.path(file), 600 * 2 ** 20);
    }
    const { code, output } = await p.bin('report-status', ['--check'], { $NODE_OPTIONS: '--max-old-space-size=48' });
    expect(code).toBe(1);
    for (const part of [
      'huge.feature is over the limit of 10 MB',
      'list.md is over the limit of 10 MB',
      'huge.jsonl is over the limit of 128 MB',
      'large.jsonl:1 cannot be read and is skipped (over the limit of 1 MB)',
    ])
      expect(output).toContain(part);
  });
});
