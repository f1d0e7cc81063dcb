// Real Chromium, for looking at our own pages.
import { chromium } from 'playwright';
import { onTestFinished } from 'vitest';
import { findBrowser } from '../../src/browser/find.ts';
import { readSettings } from '../../src/settings/settings.ts';

export function browserPath() {
  return findBrowser(readSettings({ CABINET_VERIFY_BROWSER_PATH: process.env.CABINET_VERIFY_BROWSER_PATH }), true);
}

export async function openPage(url) {
  const browser = await chromium.launch({ executablePath: browserPath() });
  onTestFinished(() => browser.close());
  const page = await (await browser.newContext()).newPage();
  await page.goto(url);
  return page;
}
