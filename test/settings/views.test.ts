import fc from 'fast-check';
import { expect, test } from 'vitest';
import { resolveOptions } from '../../src/browser/options.ts';
import { playwright } from '../../src/browser/playwright.ts';
import { parseView, viewId } from '../../src/core/view.ts';
import { checkConfig } from '../../src/preflight/installation.ts';
import { parseConfig } from '../../src/settings/config-file.ts';
import { readSettings } from '../../src/settings/settings.ts';
import { Views } from '../../src/settings/views.ts';
import { folder } from '../support/folder.ts';
import { holds } from '../support/property.ts';

const read = (views) => parseConfig(JSON.stringify({ views })).views;
const settings = (env) =>
  readSettings(Object.fromEntries(Object.entries(env).map(([name, value]) => [`CABINET_VERIFY_${name}`, value])));
const THREE = { desktop: {}, phone: { device: 'iPhone 13', tags: 'not @wide' }, dark: { colorScheme: 'dark' } };
const walked = (env, tags = []) =>
  new Views(read(THREE), settings(env)).walkedFor(tags).map(({ viewName }) => viewName);

test('a view is the same however it is spelt', () => {
  const spellings = [
    { viewport: '375x667', colorScheme: 'dark', locale: 'de-DE' },
    { viewport: ' 375 × 667', colorScheme: 'Dark', locale: 'de_de', browser: 'Chromium' },
    { locale: 'DE-de', viewport: { width: 375, height: 667 }, colorScheme: 'dark' },
  ];
  expect(spellings.map((view) => viewId(read({ view })[0]))).toEqual(Array(3).fill('375x667, dark, de-DE'));
});

test.each([
  [['phone'], '"views" must give each view a name'],
  [{ phone: 'iPhone 13' }, '"views.phone" must be an object'],
  [{ phone: { width: 375 } }, '"views.phone.width" is not a part of a view. A view has: device, viewport'],
  [{ phone: { viewport: '375' } }, '"views.phone.viewport" must be a width and a height'],
  [{ phone: { device: 'iPhone' } }, '"views.phone.device" must be a name from Playwright\'s list'],
  [{ night: { colorScheme: 'black' } }, 'must be one of light, dark'],
  [{ german: { locale: 'German' } }, 'must be a language tag'],
  [{ safari: { browser: 'safari' } }, 'must be one of chromium, firefox, webkit'],
  [{ phone: { tags: '@a and' } }, '"views.phone.tags" cannot be read'],
  [{ 'a\u001b[31m': {} }, 'must be a name of up to 40'],
  [{ a: {}, b: { viewport: '1280x720' } }, '"a" and "b", which are the same view'],
  [{ a: {}, A: { locale: 'de' } }, 'differ by more than case'],
])('%j is refused with the fix', (views, message) => {
  expect(() => read(views)).toThrow(message);
});

test.each([
  [{}, [], ['desktop', 'phone', 'dark']],
  [{}, ['@wide'], ['desktop', 'dark']],
  [{ VIEW: 'Phone' }, [], ['phone']],
  [{ VIEW: 'phone' }, ['@wide'], []],
  [{ VIEW: 'iPhone 13' }, ['@wide'], ['phone']],
  [{ VIEW: '375,667, dark' }, [], ['375x667, dark']],
  [{ DEMO: '1', WINDOW_SIZE: '900,700' }, [], ['desktop']],
  [{ WINDOW_SIZE: '900,700' }, [], ['900x700', 'phone', '900x700, dark']],
])('with %j, a scenario tagged %j is walked in %j', (env, tags, names) => {
  expect(walked(env, tags)).toEqual(names);
});

test('a variable that changes a named view is warned of, and an unknown name is refused', () => {
  expect(new Views(read(THREE), settings({ BROWSER: 'firefox', VIEW: 'dark' })).warnings()).toEqual([
    expect.stringContaining('turns the view "dark" into "dark, firefox"'),
  ]);
  expect(() => walked({ VIEW: 'tablet' })).toThrow('must be one of desktop, phone, dark, or a view spelt out');
});

test('preflight leaves that warning to the run', () => {
  const root = folder({ 'cabinet-verify.json': JSON.stringify({ views: THREE }) });
  expect(JSON.stringify(checkConfig(root, settings({ WINDOW_SIZE: '800,600' })))).toMatch(
    /^(?!.*turns).*Views: desktop/,
  );
});

test('the value that a report gives for a view walks that very view, whatever the other variables say', () => {
  const parts = fc.record(
    {
      device: fc.constantFrom(...Object.keys(playwright().devices)),
      viewport: fc.constantFrom([375, 667], [1280, 720], [900, 700]),
      colorScheme: fc.constantFrom('dark', 'light'),
      locale: fc.constantFrom('de', 'pt-BR', 'zh-Hant-TW'),
      browser: fc.constantFrom('chromium', 'firefox'),
    },
    { requiredKeys: [] },
  );
  const env = fc.record({ WINDOW_SIZE: fc.constant('900,700'), BROWSER: fc.constant('webkit') }, { requiredKeys: [] });
  const LIKE_PARTS = {
    Dark: { colorScheme: 'dark', tags: 'not @wide' },
    firefox: { browser: 'firefox', tags: '@wide' },
    de: { locale: 'de-AT' },
    '375x667': { viewport: '375x667', tags: 'not @wide' },
    '1280x720': { tags: '@wide' },
    'iPhone 13': { device: 'iPhone 13', tags: '@wide' },
  };
  const likeNames = fc.constantFrom(...Object.keys(LIKE_PARTS).map((name) => parseView(name, [])));
  const cases = fc.tuple(
    fc.oneof(parts, likeNames),
    env,
    fc.constantFrom([], ['@wide']),
    fc.constantFrom(THREE, LIKE_PARTS),
  );
  holds(cases, ([view, more, tags, listed]) => {
    const VIEW = new Views(read(listed), settings(more)).toPick(viewId(view), tags);
    expect(new Views(read(listed), settings({ ...more, VIEW })).walkedFor(tags).map((each) => each.view)).toEqual([
      viewId(view),
    ]);
  });
});

test('a view outranks the options for all scenarios, and those for tags outrank it', () => {
  const rules = [
    { applies: (tags) => tags.includes('@french'), config: { context: { locale: 'fr' } } },
    { applies: null, config: { context: { locale: 'en', timezoneId: 'UTC' } } },
  ];
  const contextFor = (tags) => resolveOptions(settings({}), rules, tags, { locale: 'de' }).context;
  expect([contextFor([]), contextFor(['@french'])]).toMatchObject([
    { locale: 'de', timezoneId: 'UTC' },
    { locale: 'fr' },
  ]);
});
