// The World that steps get as `this`, and the handlers that a project registers for it.

import { World } from '@cucumber/cucumber';
import { spotlight } from '../browser/demo-overlays.js';
import type { BrowserContext, Locator, Page } from '../browser/playwright.js';
import { type CheckStep, registry } from '../checks/registry.js';
import { VerifyError } from '../core/errors.js';
import { NO_ROLE } from '../core/scenario.js';
import { demoFlags } from '../settings/demo.js';
import { checkSettings } from '../settings/settings.js';
import { readerOf } from './check-phrase.js';

export type { IWorldOptions } from '@cucumber/cucumber';

export class CabinetVerifyWorld extends World {
  /** New for each scenario. */
  declare context: BrowserContext;
  /** The page that the built-in steps drive and judge. A step may point it at a popup. */
  declare page: Page;
  role: string = NO_ROLE;
  /** The name of the view that the scenario is walked in, if the project has views. */
  declare view?: string;
  baseUrl: string = (registry.session ?? checkSettings(process.env)).settings.baseUrl;
  tracing: boolean = false;

  /** Briefly outlines an element for an audience. Does nothing unless a demo flag is on. */
  async spotlight(locator: Locator): Promise<void> {
    if (demoFlags(process.env).any) await spotlight(locator);
  }
}

export type CheckHandler<W = CabinetVerifyWorld> = (world: W, step: CheckStep) => unknown;
export type SignInHandler<W = CabinetVerifyWorld> = (world: W, role: string) => unknown;
export type AutofundHandler<W = CabinetVerifyWorld> = SignInHandler<W>;

/** The handler fails the check by throwing or by returning `false`. */
export function registerCheck<W = CabinetVerifyWorld>(idAndSlug: string, handler: CheckHandler<W>): void {
  const name = idAndSlug.trim();
  if (typeof handler !== 'function')
    throw new VerifyError(`registerCheck("${name}") needs a function as its second argument.`);
  if (registry.checks.has(name))
    throw new VerifyError(`The check "${name}" is already registered. Give each check a name of its own.`);
  registry.checks.set(name, handler);
}

/**
 * Adds a phrase for any check that has no handler of its own, as a Cucumber expression or a regular one.
 * The handler gets the World, the phrase's values, and last the step. It fails as that of `registerCheck` does.
 */
export function defineCheck<W = CabinetVerifyWorld>(
  expression: string | RegExp,
  // biome-ignore lint/suspicious/noExplicitAny: only the expression says what its values are
  handler: (this: W, world: W, ...values: any[]) => unknown,
): void {
  if (typeof handler !== 'function' || !(typeof expression === 'string' || expression instanceof RegExp))
    throw new VerifyError('defineCheck needs a phrase, such as "the basket holds {int} items", and a function.');
  if (registry.phrases.some((other) => `${other.expression}` === `${expression}`))
    throw new VerifyError(`The phrase ${expression} is already defined. Define each once.`);
  registry.phrases.push({ expression, handler, read: readerOf(expression) });
}

export function setSignInHandler<W = CabinetVerifyWorld>(handler: SignInHandler<W>): void {
  registry.signIn = handler;
}

/** Called after each sign-in when CABINET_VERIFY_AUTOFUND is on. */
export function setAutofundHandler<W = CabinetVerifyWorld>(handler: AutofundHandler<W>): void {
  registry.autofund = handler;
}
