// Puts the runtime's script into every frame of a browser context.

import { readFileSync } from 'node:fs';
import type { BrowserContext } from '../browser/playwright.js';
import { packageFile } from '../files/package-info.js';
import type { PageSettings } from '../page/protocol.js';

const scripts = new WeakMap<BrowserContext, string>();
let bundle: string | undefined;

function scriptFor(settings: Partial<PageSettings>): string {
  bundle ??= readFileSync(packageFile('dist/src/page-script.js'), 'utf8');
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
