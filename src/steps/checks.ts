// The checks that are read from their own words.
import { buffer } from 'node:stream/consumers';
import type { Locator } from '../browser/playwright.js';
import { VerifyError } from '../core/errors.js';
import { decodeText } from '../files/text-file.js';
import { addressOf } from '../settings/address.js';
import { lastDownload } from './downloads.js';
import { findNow, wordsOf } from './find.js';
import type { Thing } from './grammar.js';
import { fieldValue, holdsSecret, isHalfTicked } from './in-fields.js';
import { isControl, looksDisabled } from './in-page.js';
import { Loading } from './loading.js';
import { amongWords, says, wanted } from './names.js';
import { NotYet, patiently } from './retry.js';
import { BOXES, CLICKABLE, either, FIELDS, type Search } from './searches.js';
import { check, type Everyday, type StepContext } from './step-context.js';
import { TEXT_CHECKS } from './text-checks.js';

const CONTROLS = either('buttons and fields', CLICKABLE, FIELDS, BOXES);

/** The page gets a moment first, as it may be about to lead elsewhere or to fill itself in. */
async function holds(context: StepContext, problem: () => Promise<string | false>): Promise<void> {
  await context.settleForGood();
  await patiently(context.waitMs, async () => {
    const words = await problem();
    if (words) throw new NotYet(() => words);
  });
}

/** Where the route names no query or fragment, any will do. */
function isAt(url: string, baseUrl: string, route: string): boolean {
  const [now, there] = [new URL(url), new URL(addressOf(baseUrl, route))];
  const plain = (text: string): string => {
    try {
      return decodeURI(text).replace(/\/$/, '');
    } catch {
      return text;
    }
  };
  const isSame = (part: 'search' | 'hash'): boolean => there[part] === '' || plain(now[part]) === plain(there[part]);
  // An app that routes by the fragment is somewhere else although its path is the same.
  const isRouted = there.hash === '' && /^#!?\/./.test(now.hash);
  return (
    now.origin === there.origin &&
    plain(now.pathname) === plain(there.pathname) &&
    isSame('search') &&
    isSame('hash') &&
    !isRouted
  );
}

const tidy = (text: string): string => text.normalize().replace(/\s+/g, ' ').trim();

async function isDisabled(control: Locator): Promise<boolean> {
  if ((await control.isDisabled()) || (await control.evaluate(looksDisabled))) return true;
  if (await control.evaluate(isControl)) return false;
  throw new NotYet(() => 'Only a plain text has that name, and no button, link or field. Write the whole name.');
}

async function isTicked(box: Locator): Promise<boolean> {
  if (await box.evaluate(isHalfTicked)) throw new NotYet(() => 'The box is half ticked.');
  return box.isChecked();
}

function stateCheck(words: string, search: Search, has: (thing: Locator) => Promise<boolean>): Everyday[] {
  return [true, false].map((expected) =>
    check(`{thing} is ${expected ? '' : 'not '}${words}{in}` as '{thing}', (context, thing) =>
      holds(context, async () => {
        const isSo = await has(await findNow(context.page, thing, search));
        return (
          isSo !== expected && `${wordsOf(thing, thing.within)} is ${isSo ? '' : 'not '}${/\w+/.exec(words)?.[0]}.`
        );
      }),
    ),
  );
}

async function hasValue(context: StepContext, thing: Thing, value: string): Promise<void> {
  const loading = new Loading(context);
  await holds(context, async () => {
    const field = await findNow(context.page, thing, FIELDS);
    const found = await field.evaluate(fieldValue);
    if (found === '' && value === '') await loading.confirm('empty');
    const shown = context.hasSecret || (await field.evaluate(holdsSecret)) ? 'something else' : `"${found}"`;
    return tidy(found) !== tidy(value) && `${wordsOf(thing, thing.within)} holds ${shown}, not "${value}".`;
  });
}

export const CHECKS: Everyday[] = [
  ...TEXT_CHECKS,
  check('the address is {text}', (context, route) =>
    holds(
      context,
      async () =>
        !isAt(context.page.url(), context.world.baseUrl, route) &&
        `The address is ${context.page.url()}, not ${route}.`,
    ),
  ),
  check('the address contains {text}', (context, text) =>
    holds(
      context,
      async () =>
        ![text, encodeURI(text)].some((each) => amongWords(wanted(each), '').test(context.page.url())) &&
        `The address is ${context.page.url()}, which does not contain "${text}".`,
    ),
  ),
  check('the title is {text}', (context, text) =>
    holds(context, async () => {
      const title = await context.page.title();
      return tidy(title) !== tidy(text) && `The title is "${title}", not "${text}".`;
    }),
  ),
  check('the title contains {text}', (context, text) =>
    holds(context, async () => {
      const title = await context.page.title();
      return !says(title, wanted(text)) && `The title is "${title}", which does not contain "${text}".`;
    }),
  ),
  check('{thing} (?:has the value|holds|has|is) {text}{in}', hasValue),
  check('{thing} is empty{in}', (context, thing) => hasValue(context, thing, '')),
  ...stateCheck('(?:ticked|checked)', BOXES, isTicked),
  ...stateCheck('enabled', CONTROLS, async (control) => !(await isDisabled(control))),
  ...stateCheck('disabled', CONTROLS, isDisabled),
  check('the download is named {text}', async (_context, name) => {
    const own = lastDownload().suggestedFilename();
    if (own !== name) throw new VerifyError(`The download is named "${own}", not "${name}".`);
  }),
  check('the download contains {text}', async (_context, text) => {
    const download = lastDownload();
    if (!says(decodeText(await buffer(await download.createReadStream())), wanted(text), '.'))
      throw new VerifyError(
        `The download "${download.suggestedFilename()}" does not contain "${text}". Only plain text can be read.`,
      );
  }),
];
