// Gives Cucumber the everyday steps and checks.
import { After, BeforeStep } from '@cucumber/cucumber';
import { registry } from '../checks/registry.js';
import { builtInStep } from '../core/check-id.js';
import { isLoadingSupportCode } from '../internals/cucumber-support-code.js';
import { ACTIONS } from '../steps/actions.js';
import { CHECKS } from '../steps/checks.js';
import { checkAnswersGiven, forgetAlerts, prepareAnswers } from '../steps/dialogs.js';
import { mailUseOf } from '../steps/mail.js';
import { rememberAhead } from '../steps/remember.js';
import { StepContext } from '../steps/step-context.js';
import { step } from './steps.js';
import type { CabinetVerifyWorld } from './world.js';

export async function beforeEverydayStep(world: CabinetVerifyWorld): Promise<void> {
  const context = new StepContext(world);
  forgetAlerts(context);
  prepareAnswers(context);
  if (builtInStep(context.session.current().step?.body ?? '')?.kind === 'human') await rememberAhead(context);
}

export function defineEverydaySteps(): void {
  if (!isLoadingSupportCode()) return;
  for (const { phrase, run } of ACTIONS)
    step(phrase.pattern, (world) => run(world, registry.running.current().step?.body ?? ''));
  registry.everyday = {
    checkFor: (words) => CHECKS.find(({ phrase }) => phrase.fits(words))?.run,
    fillIn: (world, text) => new StepContext(world).fillIn(text),
    mailUseOf,
  };
  BeforeStep(function (this: CabinetVerifyWorld) {
    return beforeEverydayStep(this);
  });
  After(() => {
    const attempt = registry.session?.attempt;
    if (attempt) checkAnswersGiven(attempt);
  });
}
