// The checks of what a page shows, and of how often.

import { registry } from '../checks/registry.js';
import { VerifyError } from '../core/errors.js';
import { plural } from '../core/text.js';
import { Framed } from '../driver/frames.js';
import { Answers } from './answers.js';
import { countIn } from './counts.js';
import { rootsOf } from './find.js';
import type { Thing } from './grammar.js';
import { Loading } from './loading.js';
import { mayBeSelector, says, timesIn, wanted } from './names.js';
import { sightingsOf, whatIsThere } from './page-text.js';
import { NotYet, patiently } from './retry.js';
import { CLICKABLE, searchFor } from './searches.js';
import { check, type Everyday, type StepContext } from './step-context.js';

const UNDER_WAY = /(…|\.\.\.)$|^loading/i;
const NARROW_IT = 'To leave that place out, name a part, as in: in the table';

function placeOf({ within }: StepContext): string {
  return within.length > 0
    ? within
        .map(({ words }) => words)
        .join(' in ')
        .replace(/^t/, 'T')
    : 'The page';
}

function alertWith({ within }: StepContext, isIn: (alert: string) => boolean): string | undefined {
  return within.length === 0 ? registry.running.watcher.alerts.find(isIn) : undefined;
}

/** A message that leaves by itself has still been shown. */
async function noticesWith({ page, waitMs }: StepContext, text: string): Promise<string[]> {
  const { shown } = await new Framed(page.mainFrame(), waitMs).ask('noticesNow');
  return shown.filter((notice) => timesIn(notice, text) > 0);
}

async function confirmShown(context: StepContext, text: string, more = ''): Promise<void> {
  if (alertWith(context, (alert) => says(alert, text))) return;
  const seen = await sightingsOf(context, wanted(text), true);
  if (seen.sure === 0)
    throw new NotYet(() => `${placeOf(context)} does not show "${text}". ${whatIsThere(seen, text)}${more}`);
}

export function waitFor(context: StepContext, text: string, limitMs: number): Promise<void> {
  return patiently(limitMs, () => confirmShown(context, text));
}

/** The text may be left over from before the last step, so it has to be there still once the page has come to rest. */
function shows(context: StepContext, text: string): Promise<void> {
  let more = '';
  return patiently(context.waitMs, async () => {
    await confirmShown(context, text, more);
    if (more) return;
    const isOwed = Answers.of(context.page).due.length > 0 || (await context.timersDueIn('editTimersDueIn')) > 0;
    if (!isOwed && (await noticesWith(context, text)).length > 0) return;
    more = ` It was there for a moment, until the page came to rest. For a text that is meant to pass by, write: I wait for "${text}"`;
    await context.settleForGood();
    await confirmShown(context, text, more);
  });
}

/** A text may be on its way out when the check begins. One that comes while it waits fails it, unless `mayCome`. */
export async function doesNotShow(
  context: StepContext,
  text: string,
  mayCome = false,
  limitMs = context.waitMs,
): Promise<void> {
  const loading = new Loading(context);
  let [looks, wasGone] = [0, false];
  await patiently(limitMs, async () => {
    const alert = !mayCome && alertWith(context, (each) => timesIn(each, text) > 0);
    if (alert) throw new VerifyError(`The page has shown an alert that says "${alert}".`);
    const { sure, doubts } = await sightingsOf(context, wanted(text), true);
    if (sure + doubts.length === 0) {
      wasGone = true;
      return loading.confirm('gone');
    }
    const words = sure > 0 ? `shows "${text}".` : `has "${text}", although ${doubts[0]}. ${NARROW_IT}`;
    if (looks++ === 0 && !wasGone) await context.settle();
    if (!mayCome && (wasGone || (await noticesWith(context, text)).some((notice) => !UNDER_WAY.test(notice))))
      throw new VerifyError(`${placeOf(context)} ${words}`);
    throw new NotYet(() => `${placeOf(context)} ${words}`);
  });
}

/** A list that is still filling passes through every smaller count. */
function hasCount(
  context: StepContext,
  expected: number,
  what: (found: number) => string,
  count: () => Promise<number>,
): Promise<void> {
  const loading = new Loading(context);
  return patiently(context.waitMs, async () => {
    const found = await count();
    if (found !== expected) throw new NotYet(() => `${placeOf(context)} has ${what(found)}, not ${expected}.`);
    await loading.confirm(`${found}`);
  });
}

function showsTimes(context: StepContext, text: string, times: number): Promise<void> {
  return hasCount(
    context,
    times,
    (found) => `"${text}" ${plural(found, 'time')}`,
    async () => {
      const { sure, doubts } = await sightingsOf(context, wanted(text), false);
      if (doubts.length === 0) return sure;
      throw new NotYet(
        () =>
          `${placeOf(context)} shows "${text}" ${plural(sure, 'time')}, and has it elsewhere too, although ${doubts[0]}. ${NARROW_IT}`,
      );
    },
  );
}

function hasThings(context: StepContext, times: number, things: Thing): Promise<void> {
  const { name, kind, within } = things;
  if (kind === null && name !== null && !mayBeSelector(name)) return showsTimes(context, name, times);
  const what = (found: number): string =>
    `${found} ${things.words.replace(/(?<=x)es$|s$/, '')}${found === 1 || !kind ? '' : kind === 'checkbox' ? 'es' : 's'}`;
  return hasCount(context, times, what, async () =>
    countIn(await rootsOf(context.page, within), things, searchFor(things, CLICKABLE)),
  );
}

function inside(context: StepContext, part: Thing): StepContext {
  return Object.assign(context, { within: [part, ...part.within] });
}

export const TEXT_CHECKS: Everyday[] = [
  check('the page shows {text}{in}', shows),
  check('the page does not show {text}{in}', (context, text) => doesNotShow(context, text)),
  check('{thing} shows {text}{in}', (context, part, text) => shows(inside(context, part), text)),
  check('{thing} does not show {text}{in}', (context, part, text) => doesNotShow(inside(context, part), text)),
  check('the page shows {text} {number} times?{in}', showsTimes),
  check('(?:there is|there are|the page has|the page shows) {number} {things}{in}', hasThings),
];
