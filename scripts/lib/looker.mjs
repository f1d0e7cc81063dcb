// Captures pages and compares them in this process, with the modules of an installed package.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright';

async function load(e2e, ...names) {
  const urlOf = (name) => pathToFileURL(join(e2e, `node_modules/cabinet-verify/dist/src/${name}.js`)).href;
  return Object.assign({}, ...(await Promise.all(names.map((name) => import(urlOf(name))))));
}

/** The browser that a run would use. */
export async function launch(e2e) {
  const { findBrowser, chromiumFlags, readSettings } = await load(
    e2e,
    'browser/find',
    'browser/chromium-flags',
    'settings/settings',
  );
  const settings = readSettings({ CABINET_VERIFY_BROWSER_PATH: process.env.CABINET_VERIFY_BROWSER_PATH });
  return chromium.launch({ executablePath: findBrowser(settings, true), args: chromiumFlags() });
}

export async function openLooker(e2e) {
  const { Camera, addPageScript, Bitmap, findChanges } = await load(
    e2e,
    'capture/camera',
    'driver/page-script',
    'changes/bitmap',
    'changes/find-changes',
  );
  const browser = await launch(e2e);
  const context = await browser.newContext();
  await addPageScript(context);
  const page = await context.newPage();
  const options = {
    settleMs: 3000,
    stuckMs: 30_000,
    scroll: true,
    volatileText: [],
    maskSelectors: [],
    masks: [],
    hide: [],
  };
  const sightOf = async ({ png, ...rest }) => ({ ...rest, bitmap: await Bitmap.of(png) });
  return {
    async look(html) {
      await page.goto(`data:text/html;base64,${Buffer.from(html).toString('base64')}`);
      const since = performance.now();
      const camera = new Camera(page, options);
      await camera.waitForRest();
      const shot = await camera.take();
      await camera.end();
      const sight = { png: await shot.png(), outline: shot.outline(), parts: shot.swept.parts, masks: shot.masks };
      return { ...sight, captureMs: performance.now() - since };
    },
    compare: async (now, was) => findChanges(await sightOf(now), await sightOf(was)),
    close: () => browser.close(),
  };
}
