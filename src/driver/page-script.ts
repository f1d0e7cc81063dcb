// Puts the runtime's script into every frame of a browser context.
import { readFileSync } from 'node:fs';
import type { BrowserContext } from '../browser/playwright.js';
import { packageFile } from '../files/package-info.js';

const scripts = new WeakMap<BrowserContext, string>();
let bundle: string | undefined;

function scriptFor(selectors: string[], hide: string[]): string {
  bundle ??= readFileSync(packageFile('dist/src/page-script.js'), 'utf8');
  return `(() => { ${bundle}\nscript.install(${JSON.stringify(selectors)}, ${JSON.stringify(hide)}); })()`;
}

/** `selectors` are those of the project's masks and rules. */
export async function addPageScript(context: BrowserContext, selectors: string[], hide: string[] = []): Promise<void> {
  scripts.set(context, scriptFor(selectors, hide));
  await context.addInitScript(pageScript(context));
}

/** For a document that was there before the context was watched. */
export function pageScript(context: BrowserContext): string {
  return scripts.get(context) ?? scriptFor([], []);
}
