import { chromium } from 'playwright';
import { expect, onTestFinished, test } from 'vitest';
import { chromiumFlags } from '../../src/browser/chromium-flags.ts';
import { browserPath } from '../support/browser.ts';

test('our --disable-features repeats every feature that Playwright disables', async () => {
  const server = await chromium.launchServer({ host: '127.0.0.1', executablePath: browserPath() });
  onTestFinished(() => server.close());
  const disabled = (args) =>
    args
      .find((arg) => arg.startsWith('--disable-features='))
      .split('=')[1]
      .split(',');
  expect(disabled(chromiumFlags())).toEqual(
    expect.arrayContaining([...disabled(server.process().spawnargs), 'WebUIOmniboxPopup']),
  );
});
