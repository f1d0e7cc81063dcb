// A screenshot waits for fonts without end, and a variable of Playwright's own tests is its only switch. Tested with 1.66.
// https://github.com/microsoft/playwright/blob/main/packages/playwright-core/src/server/screenshotter.ts

/** If this stops working, the screenshot times out and its step fails. */
export async function withoutFontWait<T>(screenshot: () => Promise<T>): Promise<T> {
  process.env.PW_TEST_SCREENSHOT_NO_FONTS_READY = '1';
  try {
    return await screenshot();
  } finally {
    delete process.env.PW_TEST_SCREENSHOT_NO_FONTS_READY;
  }
}
