import { expect } from '@playwright/test';
import { registerCheck } from 'cabinet-verify';

// A check fails by throwing. Replace this one with something that only your app shows.
registerCheck('1.01 page-has-content', async ({ page }) => {
  await expect(page.locator('body:not(:empty)')).toBeAttached();
});
