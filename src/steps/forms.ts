// Filling in, choosing, ticking and uploading. Each confirms that it has taken.

import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { within } from '../browser/playwright.js';
import { VerifyError } from '../core/errors.js';
import { someOf } from '../core/text.js';
import { byLikeness, fold, nameMatcher, occurrencesIn } from '../core/text-match.js';
import { findOne, handleOf, type Target, type Thing, wholePage } from '../driver/find.js';
import { NotYet, retry } from '../driver/retry.js';
import type { FieldState } from '../page/protocol.js';
import { secrets } from '../secrets/registry.js';
import type { StepContext } from './step-context.js';

const [TAKES_MS, MOST_TURNS, TURN_PX] = [2000, 200, 150];

/** Null once the page has taken it away, or has been left. */
const stateNow = ({ framed, id }: Target): Promise<FieldState | null> => framed.ask('stateOf', id).catch(() => null);

export async function stateOf({ framed, id }: Target): Promise<FieldState> {
  const state = await framed.ask('stateOf', id);
  if (!state) throw new Error('The element is not attached any more.');
  return state;
}

export const quoted = ({ hasSecret }: StepContext, { isSecret, value }: FieldState): string =>
  hasSecret || isSecret ? 'something else' : `"${secrets.redactShown(value)}"`;

/** What is gone has done its work, as a box in a list of open tasks has. */
function confirm(
  { waitMs }: StepContext,
  target: Target,
  problem: (state: FieldState) => Promise<string | false> | string | false,
  limitMs = Math.min(waitMs, TAKES_MS),
): Promise<void> {
  return retry(limitMs, async () => {
    const state = await stateNow(target);
    const words = state && (await problem(state));
    if (words) throw new NotYet(() => words);
  });
}

async function focus({ framed, id }: Target, { words }: Thing): Promise<void> {
  const why = await framed.ask('focus', id);
  if (why) throw new NotYet(() => `${words} cannot be used, as ${why}.`);
}

/** A field may lay out what is typed in its own way, put a country's code before it, or complete it. */
function holdsTyped({ value, role }: FieldState, typed: string): boolean {
  const bare = (text: string): string => fold(text).replace(/[^\p{L}\p{N}]/gu, '');
  const number = (text: string): number =>
    Number.parseFloat(text.replace(/[^\d.,-]|[.,](?=\d{3}(\D|$))/g, '').replace(',', '.'));
  const isCompleted = role === 'combobox' && typed !== '' && bare(value).includes(bare(typed));
  return (
    bare(value) === bare(typed) ||
    (!/\p{L}/u.test(typed) && number(value) === number(typed)) ||
    isCompleted ||
    (value.startsWith('+') &&
      bare(value)
        .slice(-bare(typed).length - 3)
        .endsWith(bare(typed)) &&
      bare(value).length <= bare(typed).length + 3)
  );
}

export function fill(context: StepContext, thing: Thing, value: string): Promise<void> {
  const { page, waitMs: timeout } = context;
  return context.act(thing, 'fill', async (field) => {
    const [{ options, maxLength, role, isTyped, isProxy }, handle] = await Promise.all([
      stateOf(field),
      handleOf(field),
    ]);
    if (options) return select(context, field, thing, value);
    if (maxLength !== null && value.length > maxLength)
      throw new VerifyError(
        `${thing.words} takes only ${maxLength} characters. To try a longer text, click the field and write: I type "…"`,
      );
    if (!isTyped && role !== 'textbox')
      throw new VerifyError(
        `${thing.words} cannot be typed in. Write "I choose" for a list, or move a slider with: I press "Right" in ${thing.words}`,
      );
    await focus(field, thing);
    if (context.hasSecret) await field.framed.ask('showDotsInFocus');
    await handle.fill(value, { timeout }).catch((error: Error) => {
      throw /Malformed value|Cannot type text/.test(error.message)
        ? new VerifyError(`${thing.words} cannot hold "${value}".`)
        : error;
    });
    // Many a filter waits for a key to go up.
    await page.keyboard.press('Shift');
    // A code editor hands what is typed on to something else.
    const state = isProxy ? null : await stateNow(field);
    if (!state || holdsTyped(state, value)) return;
    // A mask may heed only keys.
    for (const key of ['ControlOrMeta+a', 'Delete']) await handle.press(key, { timeout });
    await page.keyboard.type(value);
    await confirm(
      context,
      field,
      (now) =>
        !holdsTyped(now, value) &&
        `${thing.words} was filled in, but holds ${quoted(context, now)}. To try what a field refuses, click it and write: I type "…"`,
    );
  });
}

export async function type(context: StepContext, text: string): Promise<void> {
  const { page, hasSecret } = context;
  await context.getReadyToAct();
  // The cursor may move on with each key, as it does in a code with a box for each digit.
  for (const keys of hasSecret ? [...text] : [text]) {
    if (hasSecret)
      await Promise.allSettled(wholePage(page).framed.everyFrame.map((framed) => framed.ask('showDotsInFocus')));
    await page.keyboard.type(keys);
  }
}

/** A list may show its choice in a shorter form, or hand it on to another place on the page. */
async function confirmChoice(
  context: StepContext,
  list: Target,
  { words }: Thing,
  option: string,
  before: string,
  placesBefore: number,
): Promise<void> {
  await context.settle();
  await confirm(context, list, async (now) => {
    const hasTaken =
      occurrencesIn(fold(now.value), option).length > 0 || (now.value !== before && now.value !== '' && !now.options);
    return (
      !hasTaken &&
      (await placesOf(list, option)) <= placesBefore &&
      `"${option}" was chosen, but ${words} holds ${quoted(context, now)}.`
    );
  });
}

async function placesOf({ framed }: Target, text: string): Promise<number> {
  return (await framed.ask('read', { roots: null }, { text, isPhrase: false }, false)).doubts.length;
}

async function select(context: StepContext, list: Target, thing: Thing, option: string): Promise<void> {
  await focus(list, thing);
  const [{ options: all, value }, fits] = [await stateOf(list), nameMatcher(option)];
  const options = (all ?? []).map((each, index) => ({ ...each, index, fit: fits(fold(each.label)) }));
  const [found, other] =
    [0, 1].map((fit) => options.filter((each) => each.fit === fit)).find((some) => some.length > 0) ?? [];
  if (found?.isDisabled) throw new NotYet(() => `"${option}" in ${thing.words} is disabled.`);
  if (!found || other) {
    const labels = byLikeness(
      options.map(({ label }) => label),
      option,
    ).map((label) => `"${label}"`);
    throw new NotYet(
      () =>
        `${thing.words} has ${found ? 'several options' : 'no option'} "${option}". It has ${someOf(labels, 12) || 'none'}.`,
    );
  }
  const chosen = options.filter((each) => each.isKept || each === found).map(({ index }) => ({ index }));
  const places = await placesOf(list, option);
  await (await handleOf(list)).selectOption(chosen, { timeout: context.waitMs });
  await confirmChoice(context, list, thing, option, value, places);
}

async function setTicked(context: StepContext, box: Target, isTicked: boolean, words: string): Promise<void> {
  if ((await stateOf(box)).ticked === 'half') await context.point(box).then(() => context.settle());
  if ((await stateOf(box)).ticked === isTicked) return;
  await context.point(box);
  const problem = `${words} was clicked, but is still ${isTicked ? 'not ticked' : 'ticked'}.`;
  await confirm(context, box, ({ ticked }) => ticked !== isTicked && problem, context.waitMs);
}

export function tick(context: StepContext, thing: Thing, isTicked: boolean): Promise<void> {
  return context.act(thing, 'tick', (box) => setTicked(context, box, isTicked, thing.words));
}

/** A long list may draw only the options in view, so it is turned through, to its end and back. */
async function openedOption(context: StepContext, { framed }: Target, option: Thing): Promise<Target> {
  const find = (): Promise<Target> => findOne(wholePage(context.page), option, 'openedOption');
  for (const way of [1, -1])
    for (let [turns, last, still] = [0, '', 0]; turns < MOST_TURNS && still < 2; turns++) {
      const found = await find().catch(() => null);
      const { texts, id } = await framed.ask('openedTexts');
      if (found || id === null) return found ?? retry(context.waitMs, find);
      [last, still] = [texts.join(), texts.join() === last ? still + 1 : 0];
      if (turns === 0) await (await handleOf({ framed, id })).hover({ timeout: context.waitMs, force: true });
      await context.page.mouse.wheel(0, way * TURN_PX);
      await framed.drawn().then(() => framed.drawn());
    }
  return retry(Math.min(context.waitMs, TAKES_MS), find);
}

/** From a plain list, a group of radio buttons, or a list that the page draws itself. */
export function choose(context: StepContext, option: string, thing: Thing): Promise<void> {
  const { page, waitMs } = context;
  const wanted: Thing = { words: `"${option}" in ${thing.words}`, name: option, kind: null, place: null, within: [] };
  return context.act(thing, 'choose', async (list) => {
    const { options, isOpen, isTyped, role, value } = await stateOf(list);
    if (options) return select(context, list, thing, option);
    if (isOpen) {
      const found = await findOne(list, wanted, 'option');
      return /checkbox|radio|switch/.test((await stateOf(found)).role)
        ? setTicked(context, found, true, wanted.words)
        : context.point(found);
    }
    const places = await placesOf(list, option);
    for (const framed of wholePage(page).framed.everyFrame)
      await framed.ask('noteWhatIsShown', framed.frame === list.framed.frame ? list.id : null).catch(() => {});
    await context.point(list);
    await context.settle();
    const isListed = await findOne(wholePage(page), wanted, 'openedOption').catch(() => null);
    // A list may bring a search field of its own, which then has the cursor.
    if (!isListed && (isTyped || (await list.framed.ask('hasNewFocus')))) {
      await page.keyboard.press('ControlOrMeta+a');
      await page.keyboard.type(option);
      await context.settleForGood();
    }
    await retry(waitMs, async () => context.point(await openedOption(context, list, wanted)));
    if (role !== 'button') await confirmChoice(context, list, thing, option, value, places);
  });
}

function fileToUpload({ session: { root, attempt } }: StepContext, path: string): string {
  const places = [resolve(root, path), resolve(root, dirname(attempt?.scenario.ref.file ?? ''), path)];
  const file = places.find((place) => existsSync(place) && statSync(place).isFile());
  if (!file) throw new VerifyError(`There is no file ${path}. Give its path from the e2e folder.`);
  return file;
}

/** With no `thing`, the page has to have one field for files. */
export function upload(context: StepContext, path: string, thing?: Thing): Promise<void> {
  const file = fileToUpload(context, path);
  const only: Thing = { words: 'the field for a file', name: null, kind: null, place: null, within: context.within };
  return context.act(thing ?? only, 'upload', async (target) => {
    if ((await stateOf(target)).role === 'file') return (await handleOf(target)).setInputFiles(file);
    const opened = within(context.waitMs, context.page.waitForEvent('filechooser', { timeout: 0 }), null);
    await context.point(target);
    const chooser = await opened;
    if (!chooser) throw new VerifyError(`${thing?.words} was clicked, but did not ask for a file.`);
    await chooser.setFiles(file);
  });
}
