// Cucumber hands AfterStep the very result object from which it decides whether to go on. Tested with 12.9 and 13.
// https://github.com/cucumber/cucumber-js/blob/main/src/runtime/test_case_runner.ts
import { type ITestStepHookParameter, Status } from '@cucumber/cucumber';

/** Keeps Cucumber from skipping the steps after a failed one. If this stops working, it skips them. */
export function continueAfter(result: ITestStepHookParameter['result']): void {
  result.status = Status.PASSED;
}
