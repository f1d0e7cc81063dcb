// Filling in, choosing, ticking and uploading.

import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type Locator, within } from '../browser/playwright.js';
import { registry } from '../checks/registry.js';
import { VerifyError } from '../core/errors.js';
import { someOf } from '../core/text.js';
import { findNow } from './find.js';
import type { Thing } from './grammar.js';
import { levelsToFrame, mostSigns, showDots, whyNotFocused } from './in-fields.js';
import { byLikeness, wholeName } from './names.js';
import { NotYet, patiently } from './retry.js';
import { BOXES, CLICKABLE, either, FIELDS, FILE_FIELDS, RADIO_GROUPS, roleSearch, type Search } from './searches.js';
import { forgetOwnOptions, newlyShown, noteWhatIsShown } from './sieves.js';
import type { StepContext } from './step-context.js';

const CHOOSERS = either(
  'lists and fields',
  FIELDS,
  roleSearch('groups', ['radiogroup', 'group', 'listbox']),
  roleSearch('buttons', ['button']),
  RADIO_GROUPS,
);
const OPTIONS = either('options', roleSearch('options', ['option', 'menuitem', 'menuitemradio']), CLICKABLE);
const OPENED_OPTIONS: Search = {
  ...roleSearch('options', ['option', 'menuitem', 'menuitemradio']),
  isChoosy: true,
  ways: (root, name) =>
    OPTIONS.ways(root, name).flatMap((way) => ('among' in way ? [] : { among: way, keep: newlyShown })),
};
const COVERED_MS = 1000;

function focus({ waitMs }: StepContext, field: Locator, { words }: Thing): Promise<void> {
  return patiently(waitMs, async () => {
    const why = await field.evaluate(whyNotFocused);
    if (why) throw new NotYet(() => `${words} cannot be used, as ${why}.`);
  });
}

export async function fill(context: StepContext, thing: Thing, value: string): Promise<void> {
  const field = await context.find(thing, FIELDS);
  if (await field.evaluate((element) => element.localName === 'select')) return select(context, field, thing, value);
  const most = await field.evaluate(mostSigns);
  if (most !== null && value.length > most)
    throw new VerifyError(
      `${thing.words} takes only ${most} signs. To try a longer text, click the field and write: I type "…"`,
    );
  await focus(context, field, thing);
  if (context.hasSecret) await field.evaluateAll(showDots);
  // An ordinary Firefox does not replace what a number field holds.
  if (context.page.context().browser()?.browserType().name() === 'firefox')
    for (const key of ['ControlOrMeta+a', 'Delete']) await field.press(key, { timeout: context.waitMs });
  await field.fill(value, { timeout: context.waitMs });
  // Many a filter waits for a key to go up.
  await context.page.keyboard.press('Shift');
}

export async function type(context: StepContext, text: string): Promise<void> {
  const { page, hasSecret } = context;
  await context.getReadyToAct();
  // The cursor may move on with each key, as it does in a code with a box for each digit.
  for (const keys of hasSecret ? [...text] : [text]) {
    if (hasSecret) await Promise.all(page.frames().map((frame) => frame.locator(':focus').evaluateAll(showDots)));
    await page.keyboard.type(keys);
  }
}

async function select(context: StepContext, list: Locator, thing: Thing, option: string): Promise<void> {
  const { waitMs } = context;
  await focus(context, list, thing);
  const index = await patiently(waitMs, async () => {
    const options = await list.evaluate((element: HTMLSelectElement) =>
      [...element.options].map((each) => ({ label: each.label, isDisabled: each.matches(':disabled') })),
    );
    const labels = options.map(({ label }) => label);
    const found = labels.flatMap((label, at) => (wholeName(option).test(label) ? at : []));
    const [first] = found;
    if (options[first ?? -1]?.isDisabled) throw new NotYet(() => `"${option}" in ${thing.words} is disabled.`);
    if (first !== undefined && found.length === 1) return first;
    const all = byLikeness(labels, option).map((label) => `"${label}"`);
    throw new NotYet(
      () =>
        `${thing.words} has ${first === undefined ? 'no option' : 'several options'} "${option}". It has ${someOf(all, 12) || 'none'}.`,
    );
  });
  const kept = await list.evaluate((element: HTMLSelectElement) =>
    element.multiple ? [...element.selectedOptions].map((each) => each.index) : [],
  );
  await list.selectOption(
    [...kept, index].map((each) => ({ index: each })),
    { timeout: waitMs },
  );
}

/** A box that the page hides or covers is ticked by its label, as a user would. */
async function setTicked({ waitMs }: StepContext, box: Locator, isTicked: boolean, words: string): Promise<void> {
  if ((await box.isChecked()) === isTicked) return;
  const isReachable =
    (await box.isVisible()) &&
    (await box.click({ trial: true, timeout: COVERED_MS }).then(
      () => true,
      () => false,
    ));
  const label = isReachable
    ? null
    : (await box.evaluateHandle((element: HTMLInputElement) => element.labels?.[0] ?? null)).asElement();
  // The middle of a label may be a link.
  await (label ? label.click({ timeout: waitMs, position: { x: 4, y: 4 } }) : box.click({ timeout: waitMs }));
  await patiently(waitMs, async () => {
    // A box that is gone has done its work, as in a list of open tasks.
    const states = await box.evaluateAll((all) =>
      all.map((each) => (each as HTMLInputElement).checked ?? each.ariaChecked === 'true'),
    );
    if (states.includes(!isTicked))
      throw new NotYet(() => `${words} was clicked, but is still ${isTicked ? 'not ticked' : 'ticked'}.`);
  });
}

export async function tick(context: StepContext, thing: Thing, isTicked: boolean): Promise<void> {
  await setTicked(context, await context.find(thing, BOXES), isTicked, thing.words);
}

/** From a plain list, a group of radio buttons, or a list that the page draws itself. */
export async function choose(context: StepContext, option: string, thing: Thing): Promise<void> {
  const { page, waitMs } = context;
  const chooser = await context.find(thing, CHOOSERS);
  const { isSelect, isTyped, isOpen } = await chooser.evaluate((element) => ({
    isSelect: element.localName === 'select',
    isTyped: element.matches('input:read-write'),
    isOpen:
      element.matches('fieldset, [role$=group], [role=listbox]:has([role=option])') &&
      !element.ariaHasPopup &&
      !element.ariaExpanded,
  }));
  if (isSelect) return select(context, chooser, thing, option);
  const wanted: Thing = { words: `"${option}" in ${thing.words}`, name: option, kind: null, place: null, within: [] };
  if ((await BOXES.all(chooser).count()) > 0) {
    const box = await patiently(waitMs, () => findNow(page, wanted, BOXES, false, [chooser]));
    return setTicked(context, box, true, wanted.words);
  }
  if (isOpen)
    return (await patiently(waitMs, () => findNow(page, wanted, OPTIONS, false, [chooser]))).click({ timeout: waitMs });
  // What was on the page before the list opened is none of its options.
  await Promise.all(page.frames().map((frame) => frame.evaluate(noteWhatIsShown)));
  await chooser.evaluate(forgetOwnOptions);
  const levels = await chooser.evaluate(levelsToFrame);
  await (levels > 0 ? chooser.locator(`xpath=ancestor::*[${levels}]`) : chooser).click({ timeout: waitMs });
  await context.settle();
  if (isTyped && (await page.getByRole('option', { name: wholeName(option) }).count()) === 0)
    await chooser.fill(option);
  await (await context.find(wanted, OPENED_OPTIONS)).click({ timeout: waitMs });
}

function fileToUpload(path: string): string {
  const { root, attempt } = registry.running;
  const places = [resolve(root, path), resolve(root, dirname(attempt?.scenario.ref.file ?? ''), path)];
  const file = places.find((place) => existsSync(place) && statSync(place).isFile());
  if (!file) throw new VerifyError(`There is no file ${path}. Give its path from the e2e folder.`);
  return file;
}

/** With no `thing`, the page has to have one field for files. */
export async function upload(context: StepContext, path: string, thing?: Thing): Promise<void> {
  const { page, waitMs } = context;
  const file = fileToUpload(path);
  const only: Thing = { words: 'the field for a file', name: null, kind: null, place: null, within: context.within };
  const target = await context.find(
    thing ?? only,
    thing ? either('fields for files, and buttons', FILE_FIELDS, CLICKABLE) : FILE_FIELDS,
  );
  if (await target.evaluate((element) => element.matches('input[type=file]'))) return target.setInputFiles(file);
  const opened = within(waitMs, page.waitForEvent('filechooser', { timeout: 0 }), null);
  await target.click({ timeout: waitMs });
  const chooser = await opened;
  if (!chooser) throw new VerifyError(`${thing?.words} was clicked, but did not ask for a file.`);
  await chooser.setFiles(file);
}
