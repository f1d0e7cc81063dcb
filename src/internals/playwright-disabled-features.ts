// Reads the features that Playwright turns off in Chromium from its code, as it does not export them. Tested with 1.66.
// https://github.com/microsoft/playwright/blob/main/packages/playwright-core/src/server/chromium/chromiumSwitches.ts
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** Empty if the list does not have the form that is known here. */
export function playwrightsDisabledFeatures(): string[] {
  try {
    const core = createRequire(createRequire(import.meta.url).resolve('playwright')).resolve(
      'playwright-core/lib/coreBundle',
    );
    const list = /\bdisabledFeatures = \[(.*?)\n\s*\]/s.exec(readFileSync(core, 'latin1'))?.[1] ?? '';
    const lines = list
      .split('\n')
      .map((line) => line.trim())
      .filter((line) => line && !line.startsWith('//'));
    return lines.every((line) => /^"\w+",?$/.test(line)) ? lines.map((line) => line.replace(/\W/g, '')) : [];
  } catch {
    return [];
  }
}
