// The checks that are read from their own words.
import { VerifyError } from '../core/errors.js';
import { fold, occurrencesIn, says } from '../core/text-match.js';
import { type Thing, wordsOf } from '../driver/find.js';
import { NotYet, retry } from '../driver/retry.js';
import { decodeText } from '../files/text-file.js';
import type { FieldState, Purpose } from '../page/protocol.js';
import { addressOf } from '../settings/address.js';
import { whenLoaded } from './absence.js';
import { lastDownloads } from './downloads.js';
import { quoted, stateOf } from './forms.js';
import { MAIL_CHECKS } from './mail.js';
import { check, type Everyday, type StepContext } from './step-context.js';
import { TEXT_CHECKS, wanted } from './text-checks.js';

/** The page gets a moment first, as it may be about to lead elsewhere or to fill itself in. */
async function holds(context: StepContext, problem: () => Promise<string | false>): Promise<void> {
  await context.settleForGood();
  await retry(context.waitMs, async () => {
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

/** A value keeps its case. */
const tidy = (text: string): string =>
  text
    .replace(/\p{Cf}/gu, '')
    .normalize()
    .replace(/\s+/g, ' ')
    .trim();

function isDisabled({ isDisabled: is }: FieldState): boolean {
  if (is !== null) return is;
  throw new NotYet(() => 'Only a plain text has that name, and no button, link or field. Write the whole name.');
}

function isTicked({ ticked }: FieldState): boolean {
  if (ticked !== 'half') return ticked;
  throw new NotYet(() => 'The box is half ticked.');
}

function stateCheck(words: string, purpose: Purpose, has: (state: FieldState) => boolean): Everyday[] {
  return [true, false].map((expected) =>
    check(`{thing} is ${expected ? '' : 'not '}${words}{in}` as '{thing}', (context, thing) =>
      holds(context, async () => {
        const isSo = has(await stateOf(await context.find(thing, purpose)));
        return isSo !== expected && `${wordsOf(thing)} is ${isSo ? '' : 'not '}${/\w+/.exec(words)?.[0]}.`;
      }),
    ),
  );
}

async function hasValue(context: StepContext, thing: Thing, value: string): Promise<void> {
  const look = async (): Promise<void> => {
    const state = await stateOf(await context.find(thing, 'read'));
    const isSame =
      tidy(state.value) === tidy(value) ||
      (state.role === 'slider' && Number(state.value) === Number.parseFloat(value));
    if (!isSame) throw new NotYet(() => `${wordsOf(thing)} holds ${quoted(context, state)}, not "${value}".`);
  };
  await context.settleForGood();
  await (value === '' ? whenLoaded(context, look) : retry(context.waitMs, look));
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
        ![text, encodeURI(text)].some((each) => occurrencesIn(fold(context.page.url()), wanted(each), '').length > 0) &&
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
  ...stateCheck('(?:ticked|checked)', 'tick', isTicked),
  ...stateCheck('enabled', 'operate', (state) => !isDisabled(state)),
  ...stateCheck('disabled', 'operate', isDisabled),
  check('the (?:download|attachment) is named {text}', async (context, name) => {
    const names = lastDownloads(context).map((file) => file.name);
    if (!names.includes(name))
      throw new VerifyError(`The download is named "${names.join('" and "')}", not "${name}".`);
  }),
  check('the (?:download|attachment) contains {text}', async (context, text) => {
    const files = lastDownloads(context);
    const contents = await Promise.all(files.map(async ({ read }) => decodeText(await read())));
    if (contents.some((content) => says(content, wanted(text), '.'))) return;
    const hint = contents.some((content) => content.includes('\0')) ? ' Only plain text can be read.' : '';
    const names = files.map(({ name }) => name).join('" and "');
    throw new VerifyError(`The download "${names}" does not contain "${text}".${hint}`);
  }),
  ...MAIL_CHECKS,
];
