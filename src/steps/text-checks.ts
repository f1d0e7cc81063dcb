// The checks of what a page shows, and of how often.
import { VerifyError } from '../core/errors.js';
import { plural, someOf } from '../core/text.js';
import { byLikeness, fold, isPhrase, occurrencesIn, trailsOff } from '../core/text-match.js';
import { findAll, inFrames, mayBeSelector, scopeOf, type Thing, wholePage } from '../driver/find.js';
import type { Framed } from '../driver/frames.js';
import { countShown, PageMoved } from '../driver/ink.js';
import { NotYet, retry } from '../driver/retry.js';
import type { Doubt, Reading, Sought } from '../page/protocol.js';
import { whenLoaded } from './absence.js';
import { check, type Everyday, type StepContext } from './step-context.js';

const NO_INK: Doubt =
  'it cannot be read: it is covered, cut off, blurred, too small, or in the colour of its background';
const NARROW_IT = 'To leave that place out, name a part, as in: in the table';

export function wanted(text: string): string {
  if (!fold(text).trim()) throw new VerifyError('There is no text between the quotes, so this check could never fail.');
  return text;
}

function nameOfPlace({ within }: StepContext): string {
  return (
    within
      .map(({ words }) => words)
      .join(' in ')
      .replace(/^t/, 'T') || 'The page'
  );
}

async function read(context: StepContext, sought: Sought): Promise<(Reading & { framed: Framed })[]> {
  return inFrames(await context.placeOf(), (each) => each.framed.ask('read', scopeOf(each), sought, false));
}

/** A check that wants the text goes by `shown`. One that does not want it has to go by the doubts too. */
async function sightingsOf(
  context: StepContext,
  sought: Sought,
  isOneEnough: boolean,
): Promise<{ shown: number; doubts: Doubt[] }> {
  const seen = { shown: 0, doubts: [] as Doubt[] };
  for (const { framed, doubts } of await read(context, sought)) {
    const matches = doubts.flatMap((doubt, at) => (doubt === null ? at : []));
    const shown =
      isOneEnough && seen.shown > 0
        ? 0
        : await countShown(framed, matches, isOneEnough).catch((error: unknown) => {
            throw error instanceof PageMoved
              ? new NotYet(() => `"${sought.text}" is there, but it keeps moving.`)
              : error;
          });
    seen.shown += shown;
    seen.doubts.push(...(shown < matches.length ? [NO_INK] : []), ...doubts.filter((doubt) => doubt !== null));
  }
  return seen;
}

function alertWith({ within, session }: StepContext, { text, isPhrase: asPhrase }: Sought): string | undefined {
  const says = (alert: string): boolean =>
    occurrencesIn(alert, text).some((each) => !asPhrase || (!each.partOf && isPhrase(alert, each)));
  return within.length === 0 ? session.watcher.alerts.find((alert) => says(fold(alert))) : undefined;
}

/** A message that leaves by itself has still been shown. */
async function noticesWith({ page }: StepContext, text: string): Promise<string[]> {
  const { shown } = await wholePage(page).framed.ask('noticesNow');
  return shown.filter((notice) => occurrencesIn(fold(notice), text).length > 0);
}

async function whatIsThere(context: StepContext, text: string): Promise<string> {
  const place = await context.placeOf();
  const quoted = byLikeness(await place.framed.ask('phrases', scopeOf(place)), text).map(
    (each) => `"${each.replace(/(?<=^.{80}).+/, '…')}"`,
  );
  return quoted.length > 0 ? `It shows ${someOf(quoted, 6)}.` : 'It shows no text at all.';
}

export async function confirmShown(context: StepContext, sought: Sought): Promise<void> {
  if (alertWith(context, sought)) return;
  const { shown, doubts } = await sightingsOf(context, sought, true);
  if (shown > 0) return;
  throw new NotYet(async () => {
    const why = doubts[0] ? `It is there, but ${doubts[0]}.` : await whatIsThere(context, sought.text);
    return `${nameOfPlace(context)} does not show "${sought.text}". ${why}`;
  });
}

export function waitFor(context: StepContext, text: string, limitMs: number): Promise<void> {
  return retry(limitMs, () => confirmShown(context, { text: wanted(text), isPhrase: false }));
}

/** The text may be left over from before the last step, so it has to be there once the page has come to rest. */
async function shows(context: StepContext, text: string, asPhrase: boolean): Promise<void> {
  const sought = { text: wanted(text), isPhrase: asPhrase };
  const isThere = async (): Promise<boolean> =>
    (await read(context, sought)).some(({ doubts }) => doubts.includes(null));
  let [hasRested, more] = [false, ''];
  return retry(context.waitMs, async () => {
    if (alertWith(context, sought)) return;
    if (!hasRested) {
      if (!(await isThere()))
        throw new NotYet(() =>
          confirmShown(context, sought).then(
            () => `"${text}" came too late.`,
            (error: NotYet) => error.words(),
          ),
        );
      const isOwed =
        context.network.owed(context.page, context.answerMs).due.length > 0 ||
        (await context.timersDueIn('editTimersDueIn')) > 0;
      hasRested = isOwed || (await noticesWith(context, text)).length === 0;
      if (hasRested) await context.settleForGood();
    }
    await confirmShown(context, sought).catch(async (error: unknown) => {
      if (!more && !(await isThere()))
        more = ` It was there for a moment, until the page came to rest. For a text that is meant to pass by, write: I wait for "${text}"`;
      throw error instanceof NotYet ? new NotYet(async () => `${await error.words()}${more}`) : error;
    });
  });
}

/** A text may be on its way out when the check begins. One that comes while it waits fails it, unless `mayCome`. */
export function doesNotShow(
  context: StepContext,
  text: string,
  mayCome = false,
  limitMs = context.waitMs,
): Promise<void> {
  const sought = { text: wanted(text), isPhrase: false };
  let [looks, wasGone] = [0, false];
  const look = async (): Promise<void> => {
    const alert = !mayCome && alertWith(context, sought);
    if (alert) throw new VerifyError(`The page has shown an alert that says "${alert}".`);
    if ((await read(context, sought)).every(({ doubts }) => doubts.length === 0)) {
      wasGone = true;
      return;
    }
    const words = async (): Promise<string> => {
      const { shown, doubts } = await sightingsOf(context, sought, true).catch(() => ({ shown: 1, doubts: [] }));
      return `${nameOfPlace(context)} ${shown > 0 || !doubts[0] ? `shows "${text}".` : `has "${text}", although ${doubts[0]}. ${NARROW_IT}`}`;
    };
    if (looks++ === 0 && !wasGone) await context.settle();
    if (!mayCome && (wasGone || (await noticesWith(context, text)).some((notice) => !trailsOff(notice))))
      throw new VerifyError(await words());
    throw new NotYet(words);
  };
  return whenLoaded(context, look, limitMs);
}

/** A list that is still filling passes through every smaller count. */
function showsTimes(context: StepContext, text: string, times: number, asPhrase = true): Promise<void> {
  return whenLoaded(context, async () => {
    const { shown, doubts } = await sightingsOf(context, { text: wanted(text), isPhrase: asPhrase }, false);
    const start = `${nameOfPlace(context)} shows "${text}" ${plural(shown, 'time')}`;
    if (doubts.length > 0)
      throw new NotYet(() => `${start}, and has it elsewhere too, although ${doubts[0]}. ${NARROW_IT}`);
    if (shown !== times) throw new NotYet(() => `${start}, not ${times}.`);
  });
}

function hasThings(context: StepContext, times: number, written: Thing): Promise<void> {
  const things = context.named(written);
  const { name, kind, within, words } = things;
  if (kind === null && name !== null && !mayBeSelector(name)) return showsTimes(context, name, times, false);
  return whenLoaded(context, async () => {
    const { found, doubt } = await findAll(await context.placeOf(within), things, 'click', 'count');
    const ending = found.length === 1 || !kind ? '' : kind === 'checkbox' ? 'es' : 's';
    const wrong = `${nameOfPlace(context)} has ${found.length} ${words.replace(/(?<=x)es$|s$/, '')}${ending}, not ${times}.`;
    const first = async (): Promise<string> =>
      found[0] && name === null ? ` The first is ${await found[0].framed.ask('wordsFor', found[0].id)}.` : '';
    if (doubt || found.length !== times) throw new NotYet(async () => doubt ?? wrong + (await first()));
  });
}

function inside(context: StepContext, part: Thing): StepContext {
  return Object.assign(context, { within: [part, ...part.within] });
}

export const TEXT_CHECKS: Everyday[] = [
  ...(['shows', 'contains'] as const).flatMap((verb) => [
    check(`the page ${verb} {text}{in}`, (context, text) => shows(context, text, verb === 'shows')),
    check(`{thing} ${verb} {text}{in}`, (context, part, text) => shows(inside(context, part), text, verb === 'shows')),
    check(`the page ${verb} {text} {number} times?{in}`, (context, text, times) =>
      showsTimes(context, text, times, verb === 'shows'),
    ),
  ]),
  check('the page does not (?:show|contain) {text}{in}', (context, text) => doesNotShow(context, text)),
  check('{thing} does not (?:show|contain) {text}{in}', (context, part, text) =>
    doesNotShow(inside(context, part), text),
  ),
  check('(?:there is|there are|the page has|the page shows) {number} {things}{in}', hasThings),
];
