// What a capture shows of small pages, with no tarball and no Cucumber.
import { chromium } from 'playwright';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { chromiumFlags } from '../../src/browser/chromium-flags.ts';
import { Camera } from '../../src/capture/camera.ts';
import { Watcher } from '../../src/driver/watcher.ts';
import { parseConfig } from '../../src/settings/config-file.ts';
import { browserPath } from '../support/browser.ts';

let [browser] = [];
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: browserPath(), args: chromiumFlags() });
}, 60_000);
afterAll(() => browser?.close(), 60_000);

async function cameraOn(html, { volatileText = [], locale } = {}) {
  const context = await browser.newContext({ locale });
  onTestFinished(() => context.close());
  await new Watcher({ ...parseConfig('{}'), selectors: [] }, () => '').watch(context);
  const page = await context.newPage();
  await page.goto(`data:text/html;charset=utf-8,${encodeURIComponent(`<!doctype html>${html}`)}`);
  const options = { settleMs: 2000, stuckMs: 20_000, scroll: true, maskSelectors: [], masks: [], hide: [] };
  const camera = new Camera(page, { ...options, volatileText });
  await camera.waitForRest();
  return camera;
}

describe('on a page that a step has scrolled', () => {
  const shop = (y, more = '') => `<body style="margin:0"><header style="height:90px">Shop</header>
    <div style="display:flex;align-items:start"><nav id=menu style="position:sticky;top:0;width:200px;height:100vh;background:#cde">Menu</nav>
    <main style="height:2500px">Orders</main></div>${more}<script>scrollTo(0, ${y})</script>`;
  const shotOf = async (html) => (await cameraOn(html)).take();
  const partsWith = (shot, words) => shot.outline().flatMap(({ text, part = 0 }) => (text === words ? part : []));

  test.each([120, 900, 9000])('a sticky sidebar is pictured as at the top, from %i px', async (y) => {
    const [scrolled, still] = [await shotOf(shop(y)), await shotOf(shop(0))];
    expect(partsWith(scrolled, 'Menu')).toEqual([0]);
    expect((await scrolled.png()).equals(await still.png())).toBe(true);
    expect(scrolled.swept.staying).toEqual(still.swept.staying);
  });

  test('a sticky header is pictured once, and what lay under it needs no part', async () => {
    const shot = await shotOf(`<body style="margin:0"><h1 style="position:sticky;top:0;background:#cde">Shop</h1>
      ${'<p>Line</p>'.repeat(70)}<script>scrollTo(0, 900)</script>`);
    expect([partsWith(shot, 'Shop'), shot.swept.parts.length]).toEqual([[0], 1]);
  });

  test('what the sidebar says only while it sticks is pictured too', async () => {
    const camera = await cameraOn(
      shop(900, `<script>onscroll = () => { menu.textContent = scrollY > 90 ? 'To the top' : 'Menu' }</script>`),
    );
    const shot = await camera.take();
    expect([partsWith(shot, 'Menu'), partsWith(shot, 'To the top')]).toEqual([[0], [1]]);
    expect(await camera.top.frame.evaluate('[scrollY, menu.getBoundingClientRect().y]')).toEqual([900, 0]);
  });

  test('the sidebar stays in the window where the page is locked', async () => {
    expect(partsWith(await shotOf(shop(900, '<style>html{overflow:hidden}</style>')), 'Menu')).toEqual([0]);
  });
});
