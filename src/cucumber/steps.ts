// The built-in steps.

import { defineStep } from '@cucumber/cucumber';
import { runRegisteredCheck } from '../checks/auto-check.js';
import { askHumanVerdict, walkManualChecklist } from '../checks/human-check.js';
import { registry } from '../checks/registry.js';
import { SignIns } from '../checks/sign-in.js';
import { bareId } from '../core/check-id.js';
import { questionOf } from '../core/scenario.js';
import { addressOf } from '../settings/address.js';
import type { CabinetVerifyWorld } from './world.js';

type Body = (world: CabinetVerifyWorld, first: string, second: string) => Promise<unknown>;

/** Our own steps, which always return a promise. See `wrapUserCode`. */
export const builtInSteps: Set<unknown> = new Set();

/** Defines a step that may or may not have a table or DocString. Cucumber allows both if it has one parameter to spare. */
export function step(pattern: string | RegExp, body: Body): void {
  const parameters = typeof pattern === 'string' ? pattern.split('{').length - 1 : 0;
  async function code(this: CabinetVerifyWorld, ...args: unknown[]): Promise<void> {
    const [first = '', second = ''] = args.slice(0, parameters) as string[];
    await body(this, first, second);
  }
  builtInSteps.add(code);
  defineStep(pattern, Object.defineProperty(code, 'length', { value: parameters + 1 }));
}

function ask(world: CabinetVerifyWorld, text: string): Promise<unknown> {
  return askHumanVerdict(world.page, bareId(text), questionOf(text, registry.running.current().step ?? {}));
}

/** An error page may be just what is to be judged, so its status only gets a warning. */
async function navigate(world: CabinetVerifyWorld, route: string): Promise<void> {
  const address = addressOf(world.baseUrl, registry.everyday?.fillIn(world, route) ?? route);
  const status = (await world.page.goto(address))?.status() ?? 0;
  const session = registry.running;
  if (status >= 400) await session.link.say(session.current().id, 'warning', `${route} answered HTTP ${status}`);
}

export function defineSteps(): void {
  const signIns = new SignIns();
  // Preflight is the gate; this step only lets a walkthrough say what it assumes.
  step('the local dev stack is up', async () => {});
  step('I am signed in as the {string} role', (world, role) => signIns.as(world, role));
  step('I navigate to {string}', navigate);
  step('check {string} {}', async (world, name, trailing) => runRegisteredCheck(world, name, trailing));
  step('check {string}', async (world, name) => runRegisteredCheck(world, name, ''));
  step('ask the human {string}', async (world, text) => ask(world, text));
  step('walk the manual checklist {string}', (_world, path) => walkManualChecklist(path));
}
