/** @module-tag slow */
// Today's tarball on the shop that 1.1.0 walked through. Its passes have to be reused, whatever becomes of captures.
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright';
import { PNG } from 'pngjs';
import { describe, expect, inject, test } from 'vitest';
import { browserPath } from '../support/browser.ts';
import { folder, writeFiles } from '../support/folder.ts';
import { until } from '../support/process.ts';
import { project } from '../support/project.ts';
import { fixture, restore110 } from '../support/released.ts';

/** How the pictures were taken. The product's own flags are not used, as a change in those is to be caught. */
const BUILD = '156.0.8078.159';
const FLAGS = [
  '--disable-lcd-text',
  '--font-render-hinting=none',
  '--disable-skia-runtime-opts',
  '--disable-gpu',
  '--force-color-profile=srgb',
];
/** The Help page as each machine drew it. */
const REVIEWER_A = { help: '30fb7a273c3b02c71726d099e71ee90e' };
const REVIEWER_B = { help: '8d2cb6085d03bdd0e3cfa450d655b0a9', families: ['DejaVu Serif'] };
const NEWCOMER = { families: ['DejaVu Sans Mono', 'Liberation Mono'] };
const OTHER_DRAWING = 'This machine does not draw text as the one that took the pictures did';

const OTHER_DATA = { $SHOP_AGO: '3 hours ago', $SHOP_TIME: '16:20', $SHOP_ORDER: '20417', $SHOP_LOAD: '55' };
const ISSUE = '10.01 open-issue';
const only = (...titles) => ['--name', `^(${titles.join('|')})$`];

function fontsOf({ families }) {
  if (!families) return undefined;
  const names = families.map((family) => `<string>${family}</string>`).join('');
  const settings = `<fontconfig><include>/etc/fonts/fonts.conf</include><match target="pattern">
<edit name="family" mode="assign" binding="strong">${names}</edit></match></fontconfig>`;
  return join(folder({ 'fonts.conf': settings }), 'fonts.conf');
}

/** On later code nothing is carried over, so a reuse there has matched the pixels. */
async function shop(machine, { isLaterCode = false } = {}) {
  const fonts = fontsOf(machine) ?? process.env.FONTCONFIG_FILE;
  const p = await project({ env: { SKIP_FRESH_PASSES: 1, $FONTCONFIG_FILE: fonts } });
  for (const name of ['.git', 'e2e']) rmSync(join(p.top, name), { recursive: true });
  restore110({ top: p.top });
  symlinkSync(join(inject('installed').e2e, 'node_modules'), p.path('node_modules'));
  if (isLaterCode) {
    writeFiles(p.top, { 'later.js': '' });
    p.commit();
  }
  const serve = (data = {}) => {
    const app = p.spawn(process.execPath, ['../serve.mjs'], { $PORT: 0, ...data });
    return until(() => /http:\S+/.exec(app.output)?.[0]);
  };
  return {
    ...p,
    edit: (path, from, to) => p.write({ [path]: p.read(path).replace(from, to) }),
    /** Whether this is the frozen build, and whether it draws the very pixels. Bare Playwright decides. */
    async likeness() {
      const browser = await chromium.launch({
        executablePath: browserPath(),
        args: FLAGS,
        env: { ...process.env, FONTCONFIG_FILE: fonts },
      });
      try {
        const page = await browser.newPage();
        await page.goto(`${await serve()}/help`);
        const isBuild = browser.version() === BUILD;
        const stored = machine.help && readFileSync(fixture(`released-1.1.0/screenshots/${machine.help}.png`));
        return {
          isBuild,
          drawsAlike:
            isBuild && stored && PNG.sync.read(await page.screenshot()).data.equals(PNG.sync.read(stored).data),
        };
      } finally {
        await browser.close();
      }
    },
    /** Skips whatever is asked. `reuses` has the note of each reuse. */
    async walk(args, env = {}) {
      const before = p.runIds();
      const { asked, code, output } = await p.run({ args, env: { ...env, DEV_URL: await serve(env) }, answer: 'S' });
      expect(code, output).toBe(0);
      const rows = p.rows(p.runIds().find((runId) => !before.includes(runId)));
      return {
        asked,
        questions: asked.map(({ checkId, why }) => `${checkId} ${why.reason}`),
        words: asked.map(({ checkId, why }) => `${checkId}: ${why.text}`).join('\n'),
        reuses: rows.filter(({ notes }) => notes?.startsWith('SKIP_FRESH_PASSES=1;')).map(({ checkId }) => checkId),
      };
    },
  };
}

const PICTURED = [
  '1.02',
  '2.01',
  '3.01',
  '4.01',
  '5.01',
  '6.01',
  '7.01',
  '8.01',
  '9.01',
  '9.03',
  'mug',
  '12.01',
  '13.01',
  '14.01',
  '16.01',
  '16.01',
  '16.01',
  '17.01',
];

describe('on any machine', () => {
  test('a screen with no text is reused on later code, at both window sizes', async () => {
    const s = await shop(NEWCOMER, { isLaterCode: true });
    for (const WINDOW_SIZE of [undefined, '800,600'])
      expect(await s.walk(only('Swatches'), { WINDOW_SIZE })).toMatchObject({ questions: [], reuses: ['13.01'] });
  });

  test('the passes are carried over to other fonts, and only the open issue is asked', async () => {
    const s = await shop(NEWCOMER);
    // Another build may give the form's own controls other styles, which is rightly asked about.
    const isCompared = (await s.likeness()).isBuild ? () => true : (text) => !text.startsWith('9.');
    const { questions, words, reuses } = await s.walk(['--tags', '@free'], OTHER_DATA);
    expect(questions.filter(isCompared), words).toEqual([ISSUE]);
    expect(reuses.filter(isCompared)).toEqual(PICTURED.filter(isCompared));
    const { scenarios } = await s.status();
    const prices = scenarios.find(({ title }) => title === 'Prices');
    expect(prices).toMatchObject({ status: 'clean', checks: [{ carriedOver: expect.stringContaining(BUILD) }] });
  });

  test('other data is not carried over, and a new price is told against the last pass', async () => {
    const s = await shop(NEWCOMER);
    expect((await s.walk(only('Offer'), { $SHOP_OFFER: 'Nothing' })).questions).toEqual([
      expect.stringMatching(/^3\.01 /),
    ]);
    s.edit('../site/prices.html', '294', '299');
    const [{ why }] = (await s.walk(only('Prices'))).asked;
    expect(why.changes).toContainEqual(expect.stringMatching(/\$294.*\$299/));
  });
});

describe('where text is drawn as it was then', () => {
  async function laterShop(machine, skip) {
    const s = await shop(machine, { isLaterCode: true });
    skip(!(await s.likeness()).drawsAlike, OTHER_DRAWING);
    return s;
  }

  test('every pass is reused on later code, with other volatile text and other content under the masks', async ({
    skip,
  }) => {
    const s = await laterShop(REVIEWER_A, skip);
    const { questions, words, reuses } = await s.walk(['--tags', '@free'], OTHER_DATA);
    expect(questions, words).toEqual([ISSUE]);
    expect(reuses).toEqual(PICTURED);
    const { scenarios } = await s.status('--tags', '@free');
    expect(scenarios.filter(({ status }) => status !== 'clean')).toMatchObject([
      { title: 'Contact', status: 'has-issues' },
    ]);
  });

  test("so are a page's second look, the pass at another window size, and a checklist's", async ({ skip }) => {
    const s = await laterShop(REVIEWER_A, skip);
    expect(await s.walk(only('Offer', 'Parcel'), { $SHOP_OFFER: 'A free spoon' })).toMatchObject({
      questions: ['15.02 not-passed'],
      reuses: ['3.01', '15.01'],
    });
    expect(await s.walk(only('Help'), { WINDOW_SIZE: '800,600' })).toMatchObject({ questions: [], reuses: ['14.01'] });
  });

  test('so are the pictures that were carried over to a second machine, and the pass that was given there', async ({
    skip,
  }) => {
    const s = await laterShop(REVIEWER_B, skip);
    expect(await s.walk(only('Home', 'Orders', 'Phone', 'Help'), OTHER_DATA)).toMatchObject({
      questions: [],
      reuses: ['1.02', '4.01', '7.01', '14.01'],
    });
  });

  test('a change is asked about, and nothing else is told with it', async ({ skip }) => {
    const s = await laterShop(REVIEWER_A, skip);
    s.edit('../site/home.html', 'every day', 'on Monday');
    s.edit('../site/orders.csv', '18', '81');
    s.edit('../site/terms.html', 'Clause 6', 'Clause 7');
    s.edit('../site/account.html', 'Save the changes?', 'Lose the changes?');
    const { asked, questions } = await s.walk(only('Home', 'Export', 'Terms', 'Account'));
    expect(questions).toEqual(['1.02 screen-changed', '6.01 download', '8.01 screen-changed', '9.03 dialog']);
    expect(asked[0].why.changes).toEqual([expect.stringMatching(/every day.*on Monday/)]);
  });

  test('the price that a later pass has retired is asked about', async ({ skip }) => {
    const s = await laterShop(REVIEWER_A, skip);
    s.edit('../site/prices.html', '294', '249');
    expect((await s.walk(only('Prices'))).questions).toEqual([expect.stringMatching(/^2\.01 /)]);
  });
});
