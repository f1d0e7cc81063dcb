// Passes on the errors of a scenario's pages.
import { withoutTokens } from '../secrets/addresses.js';
import { secrets } from '../secrets/registry.js';
import type { BrowserContext } from './playwright.js';

export function forwardErrors(context: BrowserContext, say: (text: string) => void): void {
  const report = (text: string): void => say(withoutTokens(secrets.redact(text)));
  context.on('weberror', (event) => report(event.error().message));
  context.on('console', (message) => {
    const [text, { url }] = [message.text(), message.location()];
    if (message.type() !== 'error' || url.endsWith('/favicon.ico')) return;
    report(text.startsWith('Failed to load') ? `${text}: ${url}` : text);
  });
}
