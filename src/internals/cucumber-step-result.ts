// Cucumber has no way to go on after a failed step. It hands AfterStep the very result that it reports, and asks its
// runner's `isSkippingSteps` before each step. Tested with 12.9 and 13.
// https://github.com/cucumber/cucumber-js/blob/main/src/runtime/test_case_runner.ts
import { createRequire } from 'node:module';
import { type ITestStepHookParameter, Status } from '@cucumber/cucumber';

type Result = ITestStepHookParameter['result'];

interface Runner {
  testStepResults?: Result[];
  isSkippingSteps(): boolean;
}

let continued: WeakSet<Result> | undefined;

function overlook(results: WeakSet<Result>): WeakSet<Result> {
  const path = '@cucumber/cucumber/lib/runtime/test_case_runner';
  const runner: Runner = createRequire(import.meta.url)(path).default.prototype;
  const { isSkippingSteps } = runner;
  runner.isSkippingSteps = function (this: Runner): boolean {
    const goesOn = this.testStepResults?.every((result) => result.status === Status.PASSED || results.has(result));
    return isSkippingSteps.call(this) && !(goesOn && this.testStepResults?.length);
  };
  return results;
}

/** Cucumber reports the step as failed, and runs the next one. If this stops working, it skips the rest. */
export function failAndContinue(result: Result, message: string): void {
  result.status = Status.FAILED;
  result.message ??= message;
  result.exception ??= { type: 'Error', message };
  continued ??= overlook(new WeakSet());
  continued.add(result);
}
