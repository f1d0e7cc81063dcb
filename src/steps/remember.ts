// Remembering a text or a value for the later steps of a scenario.
import { amountsIn } from '../changes/narrowest-rule.js';
import { looksBroken } from '../checks/suggest-rules.js';
import { VerifyError } from '../core/errors.js';
import { someOf } from '../core/text.js';
import { UNIQUE } from '../core/values.js';
import { inFrames, scopeOf, type Thing, wholePage, wordsOf } from '../driver/find.js';
import { NotYet, retry } from '../driver/retry.js';
import { PARTS } from '../page/protocol.js';
import { mentionsSecret } from '../secrets/names.js';
import { HIDDEN, secrets } from '../secrets/registry.js';
import { stateOf } from './forms.js';
import { type Everyday, everyday, onlyLooks, StepContext } from './step-context.js';
import { confirmShown, wanted } from './text-checks.js';

const LONGEST_VALUE = 1000;

interface Read {
  value: string;
  isSecret?: boolean;
}

async function textAfter(context: StepContext, label: string): Promise<Read> {
  const frames = await inFrames(await context.placeOf(), (each) =>
    each.framed.ask('textsAfter', scopeOf(each), wanted(label)),
  );
  const all = frames.flatMap(({ texts }) => texts);
  const best = all.some(({ isWholeLabel }) => isWholeLabel) ? all.filter(({ isWholeLabel }) => isWholeLabel) : all;
  const [first] = best;
  const values = [...new Set(best.map(({ value }) => `"${value}"`))];
  if (!first?.value) {
    await confirmShown(context, { text: label, isPhrase: false });
    throw new NotYet(() => `Nothing comes after "${label}".`);
  }
  if (first.isColumn)
    throw new NotYet(
      () =>
        `"${label}" heads a column with several rows. Name the cell, as in: the text of "css=td:nth-child(2)" in the first row`,
    );
  if (values.length > 1)
    throw new NotYet(
      () =>
        `"${label}" is followed by ${someOf(values, 6)}. Say where, as in: in the row "…", or quote more of the label.`,
    );
  if (!first.isInField) await confirmShown(context, { text: first.value, isPhrase: false });
  return { value: first.value };
}

async function textOf(context: StepContext, thing: Thing): Promise<Read> {
  const { framed, id, roots } = await context.find(thing, thing.kind && thing.kind in PARTS ? 'part' : 'click');
  const value = await framed.ask('textOf', { roots: roots ?? [id] });
  if (!value) throw new NotYet(() => `${wordsOf(thing)} has no text. For a field, write: I remember the value of`);
  return { value };
}

async function fieldValue(context: StepContext, thing: Thing): Promise<Read> {
  const { value, isSecret } = await stateOf(await context.find(thing, 'read'));
  if (!value.trim()) throw new NotYet(() => `${wordsOf(thing)} is empty.`);
  return { value: value.trim(), isSecret };
}

async function remember(context: StepContext, name: string, read: () => Promise<Read>): Promise<void> {
  if (!/^[A-Za-z_]\w*$/.test(name) || name === UNIQUE)
    throw new VerifyError(
      `A value cannot be named "${name}". Take letters, digits and "_", such as "ORDER", and any name but ${UNIQUE}.`,
    );
  await context.settleForGood();
  const { value, isSecret = false } = await retry(context.waitMs, read);
  if (value.length > LONGEST_VALUE)
    throw new VerifyError(`That text has ${value.length} characters, and the limit is ${LONGEST_VALUE}. Name less.`);
  const isHidden = isSecret || mentionsSecret(name);
  if (isHidden) secrets.learn({ name, value, isTyped: true });
  await context.session.learnHiddenTextsIn(value, context.page);
  const isAmount = amountsIn(value, await wholePage(context.page).framed.ask('languages')).length > 0;
  const isVolatile = !isHidden && !isAmount && !looksBroken(value);
  context.session.current().remembered.set(name, { value, isVolatile });
  const remark = isAmount && !isHidden ? ' As it is an amount, pictures that show it are still compared.' : '';
  await context.say(`${name} is "${isHidden ? HIDDEN : value}".${remark}`);
}

export const REMEMBERING: Everyday[] = [
  everyday('I remember the text after {text} as {text}{in}', (context, label, name) =>
    remember(context, name, () => textAfter(context, label)),
  ),
  everyday('I remember the text after {text} (?:in|of) {thing} as {text}', (context, label, part, name) => {
    context.within = [part, ...part.within];
    return remember(context, name, () => textAfter(context, label));
  }),
  everyday('I remember the text (?:of|in) {thing} as {text}', (context, thing, name) =>
    remember(context, name, () => textOf(context, thing)),
  ),
  everyday('I remember the value (?:of|in) {thing} as {text}', (context, thing, name) =>
    remember(context, name, () => fieldValue(context, thing)),
  ),
];

/** For a question: what is remembered right after it is on its screen already. A step that fails says so in its own turn. */
export async function rememberAhead({ world, session }: StepContext): Promise<void> {
  const { scenario, stepCount } = session.current();
  for (const { body } of scenario.steps.slice(stepCount)) {
    const step = REMEMBERING.find(({ phrase }) => phrase.fits(body));
    if (!step && !onlyLooks(body)) return;
    await step
      ?.runIn(Object.assign(new StepContext(world, session), { waitMs: 0, isQuiet: true }), body)
      .catch(() => {});
  }
}
