// Puts the runtime's script into every frame of a browser context.

import { readFileSync } from 'node:fs';
import type { BrowserContext } from '../browser/playwright.js';
import { packageFile } from '../files/package-info.js';
import type { PageSettings } from '../page/protocol.js';

const scripts = new WeakMap<BrowserContext, string>();
let bundle: string | undefined;

/** For the contexts that are opened from now on. */
export function usePageScript(name: 'page-script' | 'recorder-script'): void {
  bundle = readFileSync(packageFile(`dist/src/${name}.js`), 'utf8');
}

function scriptFor(settings: Partial<PageSettings>): string {
  if (bundle === undefined) usePageScript('page-script');
  return `(() => { ${bundle}\nscript.install(${JSON.stringify({ selectors: [], hide: [], loading: [], ...settings })}); })()`;
}

export async function addPageScript(context: BrowserContext, settings: Partial<PageSettings> = {}): Promise<void> {
  scripts.set(context, scriptFor(settings));
  await context.addInitScript(pageScript(context));
}

/** For a document that was there before the context was watched. */
export function pageScript(context: BrowserContext): string {
  return scripts.get(context) ?? scriptFor({});
}
