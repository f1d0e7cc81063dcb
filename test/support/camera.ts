// Pictures small pages in one shared browser.
import { chromium } from 'playwright';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { chromiumFlags } from '../../src/browser/chromium-flags.ts';
import { Camera } from '../../src/capture/camera.ts';
import { Watcher } from '../../src/driver/watcher.ts';
import { parseConfig } from '../../src/settings/config-file.ts';
import { browserPath } from './browser.ts';

let [browser] = [];
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: browserPath(), args: chromiumFlags() });
}, 60_000);
afterAll(() => browser?.close(), 60_000);

export async function cameraOn(html, { volatileText = [], locale } = {}) {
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
