// What a step can set for the checks that follow it.
import { type BrowserConfig, browserRule } from '../browser/options.js';
import type { Locator } from '../browser/playwright.js';
import { VerifyError } from '../core/errors.js';
import type { HumanCheckOptions } from './attempt.js';
import { registry } from './registry.js';

/** Puts an outside item id on the scenario's next row: that of the running check, or of the next one. */
export function setAcItemId(id: string): void {
  registry.running.current().acItemId = id;
}

/** Adds to the cost on the scenario's next row. */
export function addCost(usd: number): void {
  if (!Number.isFinite(usd) || usd < 0)
    throw new VerifyError(`addCost needs a number of dollars, 0 or more, but got ${usd}.`);
  registry.running.current().addCost(usd);
}

/** Leaves these elements out of every later comparison in this scenario. */
export function mask(...locators: Locator[]): void {
  registry.running.current().masks.push(...locators);
}

/** Sets options for the scenario's next human check, such as a built-in `ask the human` step. */
export function nextHumanCheck(options: HumanCheckOptions): void {
  Object.assign(registry.running.current().next, options);
}

/** Sets Playwright's options for all scenarios, or for those that match a tag expression. */
export function configureBrowser(config: BrowserConfig): void;
export function configureBrowser(tags: string, config: BrowserConfig): void;
export function configureBrowser(first: string | BrowserConfig, config: BrowserConfig = {}): void {
  registry.browserRules.push(typeof first === 'string' ? browserRule(first, config) : browserRule(null, first));
}

/** The step as an audience hears it: without a leading `check "…"`. */
export function narrateStep(text: string): string {
  return text.replace(/^check (["']).*?\1 +(?=\S)/, '');
}
