// Counts things as a person would, and refuses where the markup cannot tell.
import type { Locator } from '../browser/playwright.js';
import { follow, isAnyEntry, waysFor } from './find.js';
import type { Named } from './grammar.js';
import { entries, whyNotNone } from './in-lists.js';
import { mayBeSelector } from './names.js';
import { NotYet } from './retry.js';
import { PAGE_FURNITURE, type Root, type Search } from './searches.js';
import { innermost, type Sieve } from './sieves.js';

const EMPTY_NOTE = /^(?:no |none\b|nothing\b|empty$|there (?:is|are) no|you have no)[^\t]*$/i;
const CONTENT = 'img, svg, canvas, video, input, select, textarea, button, a';

/** A list with nothing in it often has one row that says so, or blank ones. */
async function refuseStandIns({ kind }: Named, [first, other]: Locator[]): Promise<void> {
  if (!first) return;
  const words = (await first.allInnerTexts()).join('').trim();
  if (!other && EMPTY_NOTE.test(words))
    throw new NotYet(() => `The only ${kind} says "${words}", so it may stand for none. Check for that text instead.`);
  if (!words && (await first.locator(CONTENT).or(first.getByText(/\S/)).count()) === 0)
    throw new NotYet(() => `The first ${kind} is blank, so it may be a placeholder. To count such, give a selector.`);
}

/** To find none proves nothing on a page that builds its lists of plain boxes. */
async function refuseUnmarked([root]: Root[], { kind }: Named): Promise<void> {
  const part = root && ('childFrames' in root ? root.locator('body') : root);
  const why = await part?.evaluateAll(whyNotNone, { isRow: kind === 'row', furniture: PAGE_FURNITURE });
  if (why)
    throw new NotYet(
      () =>
        `Nothing there is marked up as ${kind === 'row' ? 'a row' : 'an item'}, but ${why}. Name a smaller part, or count by a selector, as in: there are 0 "css=.card"`,
    );
}

/** A count takes in every way, as one with an icon is as much a button of that name as one without. */
export async function countIn(roots: Root[], named: Named, search: Search): Promise<number> {
  const every: Sieve = (elements) => [...elements.keys()];
  const isOfEntries = isAnyEntry(named);
  const usual = isOfEntries ? entries : named.name === null || mayBeSelector(named.name) ? every : innermost;
  const counts = roots.map(async (root) => {
    const ways = await Promise.all(waysFor(root, named, search).map((way) => follow(way, named, usual)));
    const found = ways.filter((each) => each.length > 0);
    if (isOfEntries) await refuseStandIns(named, found.flat());
    return found.length > 1
      ? found
          .flat()
          .reduce((a, b) => a.or(b))
          .count()
      : found.flat().length;
  });
  const count = (await Promise.all(counts)).reduce((a, b) => a + b, 0);
  if (isOfEntries && count === 0) await refuseUnmarked(roots, named);
  return count;
}
