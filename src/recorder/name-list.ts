// Lists what a step can name on a page.
import type { Page } from '../browser/playwright.js';
import { quote } from '../core/quote.js';
import { groupBy, someOf } from '../core/text.js';
import { inFrames, scopeOf, wholePage } from '../driver/find.js';
import type { Kind, Purpose } from '../page/protocol.js';

const MOST_LISTED = 80;
const LISTS: [title: string, kind: Kind | null, purpose: Purpose][] = [
  ['Buttons and links', null, 'click'],
  ['Fields and lists', null, 'read'],
  ['Boxes to tick', null, 'tick'],
  ['Fields for files', null, 'upload'],
  ['Rows', 'row', 'part'],
  ['Sections', null, 'part'],
];

export async function nameList(page: Page): Promise<string[]> {
  const frames = await inFrames(wholePage(page), (each) => each.framed.ask('read', scopeOf(each), null, false));
  const lines = [`Page: ${quote(await page.title())} at ${page.url()}`];
  for (const [title, kind, purpose] of LISTS) {
    const answers = frames.map(({ framed }) =>
      framed.ask('namesThere', { roots: null }, { name: null, kind, purpose, wants: 'count' }),
    );
    const names = (await Promise.all(answers)).flatMap((answer) => answer.names);
    const listed = [...groupBy(names, (name) => name)].map(
      ([name, { length }]) => quote(name) + (length > 1 ? ` (${length}×)` : ''),
    );
    if (listed.length > 0) lines.push(`${title}: ${someOf(listed, MOST_LISTED)}`);
  }
  return lines;
}
