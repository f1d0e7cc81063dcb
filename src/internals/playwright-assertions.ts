// Each `expect` on a page or a locator goes through one private method of Playwright's Frame. Tested with 1.66.
// https://github.com/microsoft/playwright/blob/main/packages/playwright-core/src/client/frame.ts
import type { Page } from 'playwright';

type Expect = (...args: unknown[]) => Promise<unknown>;

const watched = new WeakSet<object>();

/** Tells of every such assertion in this process as it starts. If the method is gone, it tells of none. */
export function watchAssertions(page: Page, onAssertion: (assertion: Promise<unknown>) => void): void {
  const frames: { _expect?: Expect } = Object.getPrototypeOf(page.mainFrame());
  const { _expect: expect } = frames;
  if (typeof expect !== 'function' || watched.has(frames)) return;
  watched.add(frames);
  frames._expect = function (this: unknown, ...args): Promise<unknown> {
    const assertion = expect.apply(this, args);
    onAssertion(assertion);
    return assertion;
  };
}
