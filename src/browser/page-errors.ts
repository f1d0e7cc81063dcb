// Passes on the errors of a scenario's pages, each once.
import { withoutTokens } from '../secrets/addresses.js';
import { secrets } from '../secrets/registry.js';
import type { BrowserContext } from './playwright.js';

export function forwardErrors(context: BrowserContext, say: (text: string) => void): void {
  const said = new Set<string>();
  const report = (text: string): void => {
    if (!said.has(text)) say(withoutTokens(secrets.redact(text)));
    said.add(text);
  };
  context.on('weberror', (event) => report(event.error().message));
  context.on('console', (message) => {
    const [text, { url }] = [message.text(), message.location()];
    if (message.type() !== 'error' || url.endsWith('/favicon.ico')) return;
    // A frame that allows no scripts refuses ours too.
    if (text.startsWith('Blocked script execution')) return;
    report(text.startsWith('Failed to load') ? `${text}: ${url}` : text);
  });
}
