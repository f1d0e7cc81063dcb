// Loads Playwright on first use, and passes on its types.
import { createRequire } from 'node:module';
import type * as Playwright from 'playwright';

export type {
  APIResponse,
  Browser,
  BrowserContext,
  BrowserContextOptions,
  CDPSession,
  Dialog,
  Download as BrowserDownload,
  ElementHandle,
  Frame,
  LaunchOptions as BrowserLaunchOptions,
  Locator,
  Page,
  Request,
  Response,
  Route,
} from 'playwright';

/** Through `require`, which skips the module hooks of tsx and takes about half the time of `import`. */
export function playwright(): typeof Playwright {
  return createRequire(import.meta.url)('playwright');
}

/** The promise's value, or `fallback` if it rejects or takes longer than `ms`. */
export async function within<T, F>(ms: number, promise: Promise<T>, fallback: F): Promise<T | F> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<F>((resolve) => {
    timer = setTimeout(resolve, ms, fallback);
  });
  try {
    return await Promise.race([promise.catch(() => fallback), late]);
  } finally {
    clearTimeout(timer);
  }
}
