// Gives Cucumber the everyday steps and checks.
import { After, BeforeStep } from '@cucumber/cucumber';
import { registry } from '../checks/registry.js';
import { isLoadingSupportCode } from '../internals/cucumber-support-code.js';
import { ACTIONS } from '../steps/actions.js';
import { CHECKS } from '../steps/checks.js';
import { checkAnswersGiven, forgetAlerts, prepareAnswers } from '../steps/dialogs.js';
import { StepContext } from '../steps/step-context.js';
import { step } from './steps.js';
import type { CabinetVerifyWorld } from './world.js';

export function defineEverydaySteps(): void {
  if (!isLoadingSupportCode()) return;
  for (const { phrase, run } of ACTIONS)
    step(phrase.pattern, (world) => run(world, registry.running.current().step?.body ?? ''));
  registry.everyday = {
    checkFor: (words) => CHECKS.find(({ phrase }) => phrase.fits(words))?.run,
    fillIn: (world, text) => new StepContext(world).fillIn(text),
  };
  BeforeStep(function (this: CabinetVerifyWorld) {
    forgetAlerts(new StepContext(this));
    prepareAnswers(new StepContext(this));
  });
  After(() => {
    const attempt = registry.session?.attempt;
    if (attempt) checkAnswersGiven(attempt);
  });
}
