// Puts the runtime's script into every frame of a browser context.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { BrowserContext } from '../browser/playwright.js';

const scripts = new WeakMap<BrowserContext, string>();
let bundle: string | undefined;

function scriptFor(selectors: string[]): string {
  const folder = dirname(createRequire(import.meta.url).resolve('cabinet-verify/package.json'));
  bundle ??= readFileSync(join(folder, 'dist/src/page-script.js'), 'utf8');
  return `(() => { ${bundle}\nscript.install(${JSON.stringify(selectors)}); })()`;
}

/** `selectors` are those of the project's masks and rules. */
export async function addPageScript(context: BrowserContext, selectors: string[]): Promise<void> {
  scripts.set(context, scriptFor(selectors));
  await context.addInitScript(pageScript(context));
}

/** For a document that was there before the context was watched. */
export function pageScript(context: BrowserContext): string {
  return scripts.get(context) ?? scriptFor([]);
}
