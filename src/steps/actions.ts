// The everyday steps: what a person does on a page.

import { messageOf, VerifyError } from '../core/errors.js';
import { isoTime, parseMoment } from '../core/moment.js';
import { handleOf, locatorOf, type Thing, wholePage } from '../driver/find.js';
import { CLOCK_VARIABLE } from '../settings/clock.js';
import { DIALOG_STEPS } from './dialogs.js';
import { download } from './downloads.js';
import { choose, fill, tick, type, upload } from './forms.js';
import { GESTURES } from './gestures.js';
import { MAIL_STEPS } from './mail.js';
import { REMEMBERING } from './remember.js';
import { click, type Everyday, everyday, LONG_WAIT, type Pointing, type StepContext } from './step-context.js';
import { goBack, switchTo, switchToNewTab } from './tabs.js';
import { doesNotShow, waitFor } from './text-checks.js';

const KEYS = 'Enter Escape Tab Space Backspace Delete Home End PageUp PageDown Shift Alt Control Meta'.split(' ');
const OTHER_KEY_NAMES: Partial<Record<string, string>> = {
  ...Object.fromEntries(KEYS.map((key) => [key.toLowerCase(), key])),
  ...Object.fromEntries(
    ['Up', 'Down', 'Left', 'Right'].flatMap((way) =>
      [way, `arrow${way}`].map((name) => [name.toLowerCase(), `Arrow${way}`]),
    ),
  ),
  esc: 'Escape',
  return: 'Enter',
  del: 'Delete',
  ctrl: 'ControlOrMeta',
  cmd: 'ControlOrMeta',
};

function pointing(how: Pointing): (context: StepContext, thing: Thing) => Promise<void> {
  return (context, thing) => context.act(thing, 'click', (target) => context.point(target, how));
}

function judgeOnly(context: StepContext, part: Thing): Promise<void> {
  return context.act(part, 'part', async (target) => {
    if ((target.roots?.length ?? 0) > 1 && part.kind !== 'row')
      throw new VerifyError(
        `No element holds just ${part.words}, so it has no picture of its own. Name it with a selector.`,
      );
    context.session.current().next.within = await locatorOf(target);
  });
}

async function press(context: StepContext, keys: string): Promise<void> {
  const [field, ...within] = context.within;
  const names = keys
    .split(/\s*\+\s*(?=.)/)
    .map(
      (key, _at, all) =>
        OTHER_KEY_NAMES[key.toLowerCase().replace(/ (?=.)/g, '')] ??
        (all.length > 1 && key.length === 1 ? key.toLowerCase() : key),
    );
  const target = field ? await context.act({ ...field, within }, 'press', handleOf) : await context.getReadyToAct();
  await (target ?? context.page.keyboard).press(names.join('+')).catch((error: Error) => {
    if (!error.message.includes('Unknown key')) throw error;
    throw new VerifyError(
      `"${keys}" is no key. Write one such as "Enter", "Escape" or "Ctrl+A". For a button, write: I click "${keys}"`,
    );
  });
}

async function setTime({ page, session }: StepContext, text: string): Promise<void> {
  const timeZone = await wholePage(page).framed.ask('timeZone');
  let moment: number;
  try {
    moment = parseMoment(text, timeZone);
  } catch (error) {
    throw new VerifyError(`"${text}" ${messageOf(error)}.`);
  }
  process.env[CLOCK_VARIABLE] = isoTime(moment, timeZone);
  await session.clock.set(moment, [page.context()]);
}

export const ACTIONS: Everyday[] = [
  everyday('I click (?:on )?{thing}', pointing(click)),
  everyday(
    'I double-click (?:on )?{thing}',
    pointing((target, options) => target.dblclick(options)),
  ),
  everyday(
    'I right-click (?:on )?{thing}',
    pointing((target, options) => target.click({ ...options, button: 'right' })),
  ),
  everyday(
    'I hover (?:over )?{thing}',
    pointing((target, options) => target.hover(options)),
  ),
  everyday('I fill (?:in )?{thing} with {text}{in}', fill),
  everyday('I fill (?:in )?{thing} with:', (context, thing) => {
    const text = context.session.current().step?.docString;
    if (text === undefined) throw new VerifyError('Put the text under this step, between two lines of """.');
    return context.session.current().privately(() => fill(context, thing, context.fillIn(text)));
  }),
  everyday('I choose {text} from {thing}', choose),
  everyday('I tick {thing}', (context, thing) => tick(context, thing, true)),
  everyday('I untick {thing}', (context, thing) => tick(context, thing, false)),
  everyday('I press (?:the key )?{text}{in}', press),
  everyday('I type {text}', type),
  everyday('I upload {text} (?:to|into|as|with) {thing}', upload),
  everyday('I upload {text}{in}', (context, path) => upload(context, path)),
  everyday('I download {thing}', (context, thing) => download(context, thing, LONG_WAIT * context.answerMs)),
  everyday('I wait for (?:the text )?{text}{in}', (context, text) =>
    waitFor(context, text, LONG_WAIT * context.answerMs),
  ),
  everyday('I wait until {text} is gone{in}(?:,? as it stands)?', (context, text) =>
    doesNotShow(context, text, true, LONG_WAIT * context.answerMs),
  ),
  everyday('I switch to the new tab', switchToNewTab),
  everyday('I switch (?:back )?to the first tab', (context) =>
    switchTo(context, context.page.context().pages()[0] ?? context.page),
  ),
  everyday('I reload the page', ({ page }) => page.reload()),
  everyday('I go back', goBack),
  everyday('I judge only {thing}', judgeOnly),
  everyday('the (?:time|date) is {text}', setTime),
  ...DIALOG_STEPS,
  ...GESTURES,
  ...REMEMBERING,
  ...MAIL_STEPS,
];
