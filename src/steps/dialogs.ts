// Answers the browser's own dialogs. One blocks the step that opens it, so the answer has to be ready before that step.
import type { BrowserContext, Dialog } from '../browser/playwright.js';
import type { Attempt } from '../checks/attempt.js';
import { VerifyError } from '../core/errors.js';
import type { Step } from '../core/scenario.js';
import { ensure } from '../core/text.js';
import { NotYet, retry } from '../driver/retry.js';
import { type FillIn, Phrase } from './grammar.js';
import { type Everyday, everyday, onlyLooks, type StepContext } from './step-context.js';

const ANSWERS = [
  ['I accept the (?:next )?dialog', true],
  ['I dismiss the (?:next )?dialog', false],
  ['I answer the (?:next )?dialog with {text}', true],
] as const;
const PHRASES = ANSWERS.map(([template, accepts]) => ({ phrase: new Phrase(template), accepts }));

interface Answer {
  step: Step;
  give(dialog: Dialog): Promise<void>;
  isGiven: boolean;
}

const answers = new WeakMap<Attempt, Answer[]>();

const isForNext = ({ body }: Step): boolean => /^I\s+\w+\s+the\s+next\s/.test(body);

/** Null if the step is no answer. */
export function answerIn(words: string, fillIn: FillIn): Answer['give'] | null {
  const { phrase, accepts } = PHRASES.find((each) => each.phrase.fits(words)) ?? {};
  const [text] = (phrase?.read(words, fillIn)?.values ?? []) as string[];
  return phrase ? (dialog) => (accepts ? dialog.accept(text ?? dialog.defaultValue()) : dialog.dismiss()) : null;
}

export const isAnswerWaiting = (attempt: Attempt): boolean =>
  answers.get(attempt)?.some(({ isGiven }) => !isGiven) ?? false;

/** Listens only while an answer waits, so that any other dialog is dismissed as usual. */
function prepare(attempt: Attempt, { page, fillIn }: StepContext, step: Step): boolean {
  const all = ensure(answers, attempt, () => []);
  const give = answerIn(step.body, fillIn);
  if (!give || all.some((answer) => answer.step === step)) return Boolean(give);
  const context: BrowserContext = page.context();
  const onDialog = (dialog: Dialog): void => {
    const [answer, next] = all.filter(({ isGiven }) => !isGiven);
    if (!next) context.off('dialog', onDialog);
    if (answer) answer.isGiven = true;
    answer?.give(dialog).catch(() => {});
  };
  if (all.every(({ isGiven }) => isGiven)) context.on('dialog', onDialog);
  all.push({ step, isGiven: false, give });
  return true;
}

/** An alert counts as shown until the next thing is done. */
export function forgetAlerts({ session }: StepContext): void {
  const { step, stepCount } = session.current();
  const words = step?.body ?? '';
  const isPassive = onlyLooks(words) || PHRASES.some(({ phrase }) => phrase.fits(words));
  if (stepCount === 1 || !isPassive) session.watcher.forgetAlerts();
}

/** For the start of each step: makes ready the answers that directly follow it. */
export function prepareAnswers(context: StepContext): void {
  const attempt = context.session.current();
  for (const step of attempt.scenario.steps.slice(attempt.stepCount))
    if (isForNext(step) || !prepare(attempt, context, step)) break;
}

/** For the end of a scenario. */
export function checkAnswersGiven(attempt: Attempt): void {
  const left = !attempt.failure && answers.get(attempt)?.find(({ isGiven, step }) => !isGiven && isForNext(step));
  if (left) throw new VerifyError(`No dialog came after "${left.step.body}".`);
}

async function answerStep(context: StepContext): Promise<void> {
  const attempt = context.session.current();
  const { step } = attempt;
  if (!step) return;
  prepare(attempt, context, step);
  if (isForNext(step)) return;
  await retry(context.waitMs, async () => {
    if (!answers.get(attempt)?.find((answer) => answer.step === step)?.isGiven)
      throw new NotYet(
        () =>
          'The browser showed no dialog. Put this step right after the one that opens it, or before that one as "the next dialog". If the page draws the dialog itself, click its button instead.',
      );
  });
}

export const DIALOG_STEPS: Everyday[] = ANSWERS.map(([template]) => everyday(template as string, answerStep));
