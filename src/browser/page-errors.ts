// Passes on the errors of a scenario's pages.
import type { BrowserContext } from './playwright.js';

export function forwardErrors(context: BrowserContext, report: (text: string) => void): void {
  context.on('weberror', (event) => report(event.error().message));
  context.on('console', (message) => {
    const [text, { url }] = [message.text(), message.location()];
    if (message.type() !== 'error' || url.endsWith('/favicon.ico')) return;
    report(text.startsWith('Failed to load') ? `${text}: ${url}` : text);
  });
}
