// Dragging, scrolling, and a click on what may not be there.
import { setTimeout as sleep } from 'node:timers/promises';
import { VerifyError } from '../core/errors.js';
import type { Point } from '../core/rect.js';
import { someOf } from '../core/text.js';
import { findAll, handleOf, inFrames, type Target, type Thing, wholePage, wordsOf } from '../driver/find.js';
import { NotYet, retry } from '../driver/retry.js';
import { type Everyday, everyday, type StepContext } from './step-context.js';

/** Libraries begin a drag only after a hold or a few pixels, and look where it is a few times a second. */
const HOLD_MS = 250;
const MOST_LOADS = 30;

/** What a timer of the page is still to bring is there by then. */
async function letItCome(context: StepContext): Promise<void> {
  await context.settle();
  const dueIn = await context.timersDueIn('timersDueIn');
  if (dueIn === 0) return;
  await sleep(dueIn + 20);
  await context.settle();
}

async function isThere(context: StepContext, thing: Thing): Promise<boolean> {
  const [part, ...within] = thing.within;
  const isFound = async (each: Thing, purpose: 'click' | 'part'): Promise<boolean> =>
    (await findAll(await context.placeOf(each.within), context.named(each), purpose, 'one')).found.length > 0;
  for (let at = within.length; part && at >= 0; at--)
    if (!(await isFound({ ...(thing.within[at] ?? part), within: thing.within.slice(at + 1) }, 'part'))) return false;
  return isFound(thing, 'click');
}

async function clickIfThere(context: StepContext, thing: Thing): Promise<void> {
  const look = (): Promise<boolean> => retry(context.waitMs, () => isThere(context, thing));
  await context.settle();
  if ((await look()) || (await letItCome(context).then(look)))
    return context.act(thing, 'click', (target) => context.point(target));
  await context.say(`${wordsOf(thing)} is not there, so it was not clicked.`);
}

/** By a part of its address, for a link that has no name. Several that lead to one place are one. */
async function clickLinkTo(context: StepContext, part: string): Promise<void> {
  if (!part.trim()) throw new VerifyError('There is no text between the quotes. Write a part of the address.');
  await context.getReadyToAct();
  await retry(context.waitMs, async () => {
    const links = { words: 'the link', name: null, kind: 'link', place: null } as const;
    const { found } = await findAll(await context.placeOf(), links, 'click', 'count');
    const addresses = await Promise.all(found.map(({ framed, id }) => framed.ask('addressOf', id)));
    const fitting = [...new Set(addresses.filter((address) => address.includes(part)))];
    const link = fitting.length === 1 && found[addresses.indexOf(fitting[0] ?? '')];
    if (link) return context.point(link);
    const others =
      addresses.length > 0 ? `The links lead to ${someOf([...new Set(addresses)], 8)}` : 'There is no link';
    throw new NotYet(() =>
      fitting.length > 0
        ? `Links to ${fitting.length} addresses have "${part}": ${someOf(fitting, 8)}. Write more of the address.`
        : `No link has "${part}" in its address. ${others}.`,
    );
  });
}

/** A name that is a part's title means that part. */
function partOrThing(context: StepContext, thing: Thing): Promise<Target> {
  return context.find(thing, 'part').catch((error: unknown) => {
    if (error instanceof NotYet && error.patienceMs === Number.POSITIVE_INFINITY) return context.find(thing, 'click');
    throw error;
  });
}

async function dropSpot(context: StepContext, to: Thing, dragged: Target): Promise<() => Promise<Point>> {
  const { framed, id, roots } = await retry(context.waitMs, () => partOrThing(context, to));
  const zone = await framed.ask('dropZone', roots ?? [id], framed.frame === dragged.framed.frame ? dragged.id : null);
  const handle = await handleOf({ framed, id: zone[0] ?? id });
  return async () => {
    await handle.evaluate((element: Element) => element.scrollIntoView({ block: 'nearest', inline: 'nearest' }));
    const [corner, spot] = [await handle.boundingBox(), await framed.ask('spotIn', zone)];
    return { x: (corner?.x ?? 0) + spot.x, y: (corner?.y ?? 0) + spot.y };
  };
}

/** What is gone, copied or still in its place has been taken as the page saw fit. A page may draw the thing anew. */
async function hasGoneAstray(
  context: StepContext,
  thing: Thing,
  dragged: Target,
  holders: number[],
  to: Thing,
): Promise<boolean> {
  const [anew, target] = await Promise.all(
    [context.find(thing, 'click'), partOrThing(context, to)].map((each) => each.catch(() => null)),
  );
  if (target?.framed.frame !== dragged.framed.frame) return false;
  const ask = ({ id }: Target): Promise<boolean> =>
    target.framed.ask('hasGoneAstray', id, holders, target.roots ?? [target.id]);
  return ask(dragged).catch(() => (anew && thing.place === null && thing.within.length === 0 ? ask(anew) : false));
}

async function drag(context: StepContext, thing: Thing, to: Thing): Promise<void> {
  const { page } = context;
  const arrangement = async (): Promise<string> =>
    (await inFrames(wholePage(page), (each) => each.framed.ask('arrangement'))).map(({ text }) => text).join();
  const { spot, start, dragged, holders } = await context.act(thing, 'click', async (target) => {
    const spotNow = await dropSpot(context, to, target);
    await context.point(target, (element, options) => element.hover(options));
    const { x = 0, y = 0, width = 0, height = 0 } = (await (await handleOf(target)).boundingBox()) ?? {};
    const held = await target.framed.ask('holdersOf', target.id);
    return { spot: spotNow, start: { x: x + width / 2, y: y + height / 2 }, dragged: target, holders: held };
  });
  const before = await arrangement();
  await page.mouse.down();
  try {
    await sleep(HOLD_MS);
    await page.mouse.move(start.x + 12, start.y + 4, { steps: 4 });
    await sleep(HOLD_MS / 2);
    // A list makes room for what is over it, so the place is looked up once more.
    for (const steps of [12, 3]) {
      const { x, y } = await spot();
      await page.mouse.move(x + (steps % 2), y, { steps });
      await sleep(HOLD_MS);
    }
  } finally {
    await page.mouse.up();
  }
  await context.settle();
  await retry(context.waitMs / 4, async () => {
    if ((await arrangement()) === before)
      throw new NotYet(
        () =>
          `${wordsOf(thing)} was dragged to ${wordsOf(to)}, but nothing on the page has moved. If it is dragged by a handle, name that, as in: I drag ".handle" in the row "…" to "…"`,
      );
    if (await hasGoneAstray(context, thing, dragged, holders, to))
      throw new NotYet(() => `${wordsOf(thing)} was dragged to ${wordsOf(to)}, but has ended up somewhere else.`);
  });
}

/** Goes on for as long as the end brings more. */
async function scrollToEnd(context: StepContext, part: Thing | null, isOnce: boolean): Promise<void> {
  const scroll = (): Promise<number> =>
    retry(context.waitMs, async () => {
      const target = part && (await partOrThing(context, part));
      const { framed } = target ?? wholePage(context.page);
      const length = await framed.ask('scrollToEnd', { roots: target && (target.roots ?? [target.id]) });
      await framed.drawn();
      return length;
    });
  await context.getReadyToAct();
  for (let [loads, last] = [0, -1]; loads <= MOST_LOADS; loads++) {
    context.network.noteAction();
    const length = await scroll();
    if (length === last) return;
    await context.settle();
    if (isOnce) return;
    last = length;
  }
  throw new VerifyError(
    `It has loaded more ${MOST_LOADS} times, and still has no end. To load more a single time, end the step with the word: once`,
  );
}

export const GESTURES: Everyday[] = [
  everyday('I click (?:on )?{thing},? if it is there', clickIfThere),
  everyday('I click (?:on )?the link (?:to|containing) {text}{in}', clickLinkTo),
  everyday('I drag {thing} (?:to|onto|into) {thing}', drag),
  ...(['', ' once'] as const).flatMap((once) => [
    everyday(`I scroll to the (?:end|bottom)(?: of the page)?${once}`, (context) =>
      scrollToEnd(context, null, once !== ''),
    ),
    everyday(`I scroll to the (?:end|bottom) (?:of|in) {thing}${once}`, (context, part) =>
      scrollToEnd(context, part, once !== ''),
    ),
  ]),
];
