// What an audience sees on the page: the caption and the spotlight.
import { setTimeout as sleep } from 'node:timers/promises';
import { showCaption } from './in-page.js';
import { type BrowserContext, type Locator, type Page, within } from './playwright.js';

const SPOTLIGHT_MS = 700;

export async function spotlight(locator: Locator): Promise<void> {
  await within(2000, locator.highlight(), null);
  await sleep(SPOTLIGHT_MS);
  await within(2000, locator.page().hideHighlight(), null);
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
