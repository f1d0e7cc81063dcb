// What an audience sees on the page: the caption and the spotlight.
import { setTimeout as sleep } from 'node:timers/promises';
import { type BrowserContext, type Locator, type Page, within } from './playwright.js';

const SPOTLIGHT_MS = 700;

export async function spotlight(locator: Locator): Promise<void> {
  await within(2000, locator.highlight(), null);
  await sleep(SPOTLIGHT_MS);
  await within(2000, locator.page().hideHighlight(), null);
}

/** Runs in the page. */
function showCaption(text: string): void {
  document.querySelector('cabinet-verify-caption')?.remove();
  const host = document.createElement('cabinet-verify-caption');
  const box = host.attachShadow({ mode: 'closed' }).appendChild(document.createElement('div'));
  host.ariaHidden = 'true';
  host.style.cssText =
    'all:initial;position:fixed;inset:auto 0 28px;z-index:2147483647;display:flex;justify-content:center;pointer-events:none';
  box.style.cssText =
    'max-width:80%;padding:12px 22px;border-radius:12px;background:#111827eb;color:#fff;font:600 20px/1.35 system-ui,sans-serif;box-shadow:0 6px 24px #0005';
  box.textContent = text;
  document.documentElement.append(host);
}

/** Returns a function that sets the caption on all of the context's pages, where it outlasts navigation. */
export function captioner(context: BrowserContext): (text: string) => Promise<void> {
  let current = '';
  const show = (page: Page): Promise<unknown> =>
    current ? within(1000, page.evaluate(showCaption, current), null) : Promise.resolve();
  const follow = (page: Page): void => void page.on('domcontentloaded', show);
  for (const page of context.pages()) follow(page);
  context.on('page', follow);
  return async (text) => {
    current = text;
    await Promise.all(context.pages().map(show));
  };
}
