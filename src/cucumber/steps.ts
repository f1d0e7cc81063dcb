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

/** Defines a step that may or may not have a table or DocString. With none, Cucumber puts a callback in its place. */
function step(pattern: string, body: Body): void {
  const parameters = pattern.split('{').length - 1;
  function code(this: CabinetVerifyWorld, ...args: unknown[]): Promise<void> | undefined {
    const [first = '', second = ''] = args.slice(0, parameters) as string[];
    const done = body(this, first, second).then(() => {});
    const callback = args[parameters];
    if (typeof callback !== 'function') return done;
    done.then(
      () => callback(),
      (error: unknown) => callback(error || 'Failed with no reason'),
    );
    return undefined;
  }
  defineStep(pattern, Object.defineProperty(code, 'length', { value: parameters + 1 }));
}

function ask(world: CabinetVerifyWorld, text: string): Promise<unknown> {
  return askHumanVerdict(world.page, bareId(text), questionOf(text, registry.running.current().step ?? {}));
}

/** An error page may be just what is to be judged, so its status only gets a warning. */
async function navigate({ page, baseUrl }: CabinetVerifyWorld, route: string): Promise<void> {
  const status = (await page.goto(addressOf(baseUrl, route)))?.status() ?? 0;
  const session = registry.running;
  if (status >= 400)
    await session.link.say(session.current().id, 'warning', session.redact(`${route} answered HTTP ${status}`));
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
