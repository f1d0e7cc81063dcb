// Playwright's `expect` reports each assertion to the running test, as a step. Here that test is ours. Tested with 1.66.
// https://github.com/microsoft/playwright/blob/main/packages/playwright/src/matchers/expect.ts
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Expect } from '@playwright/test';
import { VerifyError } from '../core/errors.js';

interface ExpectModule {
  expect: Expect;
  expectConfig(): { testInfo?: unknown };
  setExpectConfig(config: object): void;
}

/** Is told that an assertion begins, and returns what to call when it ends. */
type OnAssertion = () => () => void;

function configFor(plain: object, onAssertion: OnAssertion): object {
  const testInfo = {
    _deadline: () => ({ deadline: performance.now() + 2 ** 30, timeout: 2 ** 30 }),
    _addStep: () => {
      const ended = onAssertion();
      return {
        complete: ({ softError }: { softError?: Error }): void => {
          ended();
          // A soft assertion leaves its error to the test. With no test it throws, and so it does here.
          if (softError) throw softError;
        },
      };
    },
  };
  return {
    ...plain,
    testInfo,
    // Each snapshot matcher reads this first, once it has a test. With none it refuses, and so it does here.
    get ignoreSnapshots(): never {
      throw new VerifyError("Playwright's snapshot matchers work only in its own test runner. Ask the human instead.");
    },
  };
}

/** Whether assertions still pass and fail as they should, and each is seen to begin and to end. */
async function worksWith({ expect, setExpectConfig }: ExpectModule, plain: object): Promise<boolean> {
  let [begun, ended] = [0, 0];
  setExpectConfig(
    configFor(plain, () => {
      begun++;
      return () => void ended++;
    }),
  );
  const probes = [
    () => expect.poll(() => 1).toBe(1),
    () => expect(() => {}).toPass(),
    async () => expect.soft(1).toBe(2),
  ];
  const results = await Promise.allSettled(probes.map((probe) => probe()));
  return (
    results.map(({ status }) => status).join() === 'fulfilled,fulfilled,rejected' &&
    begun >= probes.length &&
    ended >= begun
  );
}

/** Tells of every assertion from now on, if the project has loaded `expect`. If that no longer works, it changes nothing. */
export async function watchAssertions(onAssertion: OnAssertion): Promise<void> {
  const require = createRequire(import.meta.url);
  const file = join(dirname(require.resolve('playwright/package.json')), 'lib/matchers/expect.js');
  const loaded: Partial<ExpectModule> | undefined = require.cache[file]?.exports;
  if (!loaded?.expect || !loaded.expectConfig || !loaded.setExpectConfig || loaded.expectConfig().testInfo) return;
  const plain = loaded.expectConfig();
  const works = await worksWith(loaded as ExpectModule, plain).catch(() => false);
  loaded.setExpectConfig(works ? configFor(plain, onAssertion) : plain);
}
