// Going from tab to tab, and back.
import type { Page } from '../browser/playwright.js';
import { MessageTab } from '../driver/message-tab.js';
import { NotYet, retry } from '../driver/retry.js';
import type { StepContext } from './step-context.js';

/** The tabs that steps have been on. */
const visited = new WeakSet<Page>();

export async function switchTo({ world }: StepContext, tab: Page): Promise<void> {
  visited.add(world.page).add(tab);
  world.page = tab;
  await tab.bringToFront();
  await tab.waitForLoadState();
}

export async function switchToNewTab(context: StepContext): Promise<void> {
  const { page, waitMs } = context;
  const tab = await retry(waitMs, async () => {
    const fresh = page
      .context()
      .pages()
      .filter((each) => each !== page && !visited.has(each));
    const [only] = fresh;
    if (only && fresh.length === 1) return only;
    throw new NotYet(() =>
      only
        ? `${fresh.length} new tabs are open: ${fresh.map((each) => each.url()).join(', ')}.`
        : 'No new tab has opened.',
    );
  });
  await switchTo(context, tab);
}

/** From a message, that is to the tab which opened it. */
export async function goBack(context: StepContext): Promise<void> {
  const tab = MessageTab.of(context.page);
  if (tab?.isShown) return switchTo(context, tab.opener);
  await tab?.serve();
  await context.page.goBack();
}
