import { readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findBrowser } from '../../src/browser/find.ts';
import { resolveOptions } from '../../src/browser/options.ts';
import { addressOf, normalizeUrl } from '../../src/settings/address.ts';
import { credentialsFor } from '../../src/settings/credentials.ts';
import { loadEnvFile } from '../../src/settings/env-file.ts';
import { misnamedVariables } from '../../src/settings/misnamed.ts';
import { checkSettings, readSettings } from '../../src/settings/settings.ts';
import { openCommand } from '../../src/terminal/open.ts';
import { folder, SAVED_FORMS } from '../support/folder.ts';

describe('.env.local', () => {
  const TEXT = 'FIRST=1\n# comment\nexport QUOTED = "a b" # why\nSINGLE=\'it"s\'\nMY_PASSWORD=ab#cd\nREAL=file\n';
  const load = (text) => {
    const env = { REAL: 'shell' };
    return { env, warnings: loadEnvFile(folder({ '.env.local': text }), env) };
  };

  test.each(Object.keys(SAVED_FORMS))('saved with %s is read as typed, and the real environment wins', (form) => {
    expect(load(SAVED_FORMS[form](TEXT))).toEqual({
      env: { FIRST: '1', QUOTED: 'a b', SINGLE: 'it"s', MY_PASSWORD: 'ab#cd', REAL: 'shell' },
      warnings: [],
    });
  });

  test.each([
    ['MY_PASSWORD=ab #cd', 'MY_PASSWORD ends at'],
    ['A="open', 'quote in A'],
    ['A=“curly”', 'A starts with a curly quote'],
    [Buffer.from('A=café', 'latin1'), 'A is not valid UTF-8'],
    ['A: 1', '.env.local:1 is ignored'],
  ])('what is doubtful gets a warning (%#)', (text, warning) => {
    expect(load(text).warnings).toEqual([expect.stringContaining(warning)]);
  });
});

test('flags take words, and every bad value is named', () => {
  expect(['true', 'FALSE', '1', undefined].map((HEADLESS) => readSettings({ HEADLESS }).launch.headless)).toEqual([
    true,
    false,
    true,
    false,
  ]);
  const bad = {
    SLOW_MO: 'fast',
    CABINET_VERIFY_STRICT: 'maybe',
    CABINET_VERIFY_BROWSER: 'lynx',
    CABINET_VERIFY_RUN_ID: '../x',
    CABINET_VERIFY_TOLERANCE: '0.5',
    CABINET_VERIFY_DEV_URL: 'ftp://x',
    CABINET_VERIFY_WINDOW_SIZE: '0,0',
  };
  expect(
    checkSettings(bad)
      .problems.map((problem) => problem.split(' ')[0])
      .sort(),
  ).toEqual(Object.keys(bad).sort());
  expect(misnamedVariables({ DESICIFY_E2E_USER_EMAIL: 'a', headless: '1' }).join()).toMatch(
    /CABINET_VERIFY_USER_EMAIL.*HEADLESS/,
  );
});

test.each(['PAUSE_ON_FAIL', 'NARRATE', 'TRACE'])('%s alone turns on only itself', (name) => {
  const { demo, launch } = readSettings({ [`CABINET_VERIFY_${name}`]: '1', HEADLESS: '1' });
  expect([demo.pauseOnFail, demo.narrate, demo.trace].filter(Boolean)).toHaveLength(1);
  expect(launch).toMatchObject({ headless: true, slowMo: 0 });
});

test('a misspelt variable gets a warning, and no documented one does', () => {
  const table = readFileSync(new URL('../../docs/reference.md', import.meta.url), 'utf8').split(
    /All others start|## Commands/,
  )[1];
  const documented = [...table.matchAll(/^\| (.*?) \|/gm)].flatMap(
    ([, cell]) => cell.match(/(?<=`)[A-Z_]+(?=`)/g) ?? [],
  );
  expect(documented.length).toBeGreaterThan(25);
  const env = Object.fromEntries(
    [...documented, 'X_EMAIL', 'DEFER_HUMANS'].map((name) => [`CABINET_VERIFY_${name}`, '1']),
  );
  expect(misnamedVariables(env)).toEqual([expect.stringMatching(/^CABINET_VERIFY_DEFER_HUMANS is not/)]);
});

test('half of a pair of credentials names the missing half', () => {
  expect(() => credentialsFor('billing-manager', { CABINET_VERIFY_BILLING_MANAGER_PASSWORD: 'x' })).toThrow(
    /^CABINET_VERIFY_BILLING_MANAGER_EMAIL is missing/,
  );
});

test.each([
  ['http://app.test/', '/inbox', 'http://app.test/inbox'],
  ['localhost:5173', 'inbox', 'http://localhost:5173/inbox'],
  ['staging.example.com', '/', 'https://staging.example.com/'],
  ['http://app.test/base/', '/inbox?a=1', 'http://app.test/base/inbox?a=1'],
  ['http://app.test/base', '#inbox', 'http://app.test/base/#inbox'],
  ['http://app.test/index.html', '#inbox', 'http://app.test/index.html#inbox'],
  ['http://app.test/base', 'http://other.test/x', 'http://other.test/x'],
  ['127.0.0.1:8080', '/wiki:page', 'http://127.0.0.1:8080/wiki:page'],
])('%s and %s mean %s', (base, route, address) => {
  expect(addressOf(normalizeUrl(base, 'URL'), route)).toBe(address);
});

test('another engine gets no Chromium flags, and is never replaced by Chromium', () => {
  const settings = readSettings({ CABINET_VERIFY_BROWSER: 'Firefox', HEADLESS: '1' });
  const { launch, context } = resolveOptions(settings, [{ applies: null, config: { device: 'Pixel 7' } }], []);
  expect([launch.args, context.isMobile, context.viewport.width]).toEqual([[], undefined, 412]);
  expect(() => findBrowser({ ...settings, browserPath: '/no/such' }, true, { PATH: delimiter })).toThrow(
    'CABINET_VERIFY_BROWSER_PATH',
  );
});

test('a picture is opened with no shell on each platform', () => {
  const file = 'a & b.png';
  expect(['darwin', 'linux', 'win32'].map((platform) => openCommand(platform, file))).toEqual([
    ['open', [file]],
    ['xdg-open', [file]],
    ['rundll32', ['url.dll,FileProtocolHandler', file]],
  ]);
});
