// Follows what a scenario's pages do on their own: errors and downloads.
import { basename, join } from 'node:path';
import type { Download } from '../core/question.js';
import { type BrowserContext, type Page, within } from './playwright.js';

export function forwardErrors(context: BrowserContext, report: (text: string) => void): void {
  context.on('weberror', (event) => report(event.error().message));
  context.on('console', (message) => {
    const [text, { url }] = [message.text(), message.location()];
    if (message.type() !== 'error' || url.endsWith('/favicon.ico')) return;
    report(text.startsWith('Failed to load') ? `${text}: ${url}` : text);
  });
}

/** Saves each download in a folder of its own. The returned function gives those since it was last called. */
export function keepDownloads(context: BrowserContext, folder: string): () => Promise<Download[]> {
  let saving: Promise<Download | null>[] = [];
  let count = 0;
  const follow = (page: Page): void => {
    page.on('download', (download) => {
      const name = download.suggestedFilename();
      const path = join(`${folder}-${++count}`, basename(name).replace(/^\.*$/, 'download'));
      saving.push(
        download.saveAs(path).then(
          () => ({ name, path }),
          () => null,
        ),
      );
    });
  };
  for (const page of context.pages()) follow(page);
  context.on('page', follow);
  return async () => {
    const started = saving;
    saving = [];
    return (await Promise.all(started.map((save) => within(60_000, save, null)))).flatMap((saved) => saved ?? []);
  };
}
