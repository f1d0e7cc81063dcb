// Reaches into Cucumber's builder of support code, for which it has no public API. Tested with Cucumber 12.9 and 13.
// https://github.com/cucumber/cucumber-js/blob/main/src/support_code_library_builder/index.ts
import { supportCodeLibraryBuilder, version, World } from '@cucumber/cucumber';
import { VerifyError } from '../core/errors.js';

export type UserCode = (...args: unknown[]) => unknown;

/** A step or a hook of the project. */
export interface Definition {
  code: UserCode;
  unwrappedCode?: unknown;
  options: { timeout?: number };
  uri: string;
  line: number;
}

const CUCUMBER_TIMEOUT_MS = 5000;
const HOOKS = {
  BeforeAll: 'beforeTestRunHookDefinitions',
  Before: 'beforeTestCaseHookDefinitions',
  BeforeStep: 'beforeTestStepHookDefinitions',
  AfterStep: 'afterTestStepHookDefinitions',
  After: 'afterTestCaseHookDefinitions',
  AfterAll: 'afterTestRunHookDefinitions',
} as const;

type Library = Record<(typeof HOOKS)[keyof typeof HOOKS] | 'stepDefinitions', Definition[]> & {
  defaultTimeout: number;
};

interface Builder {
  status: string;
  World: unknown;
  defaultTimeout: number;
  finalize(...args: unknown[]): Library;
}

/** `hook` names the kind of hook; a step has none. */
type Wrap = (definition: Definition, defaultTimeout: number, hook?: string) => void;

const builder = supportCodeLibraryBuilder as unknown as Builder;

export function isLoadingSupportCode(): boolean {
  return builder.status === 'OPEN';
}

/** What the project set in a file that was loaded earlier stays. */
export function setDefaults(world: unknown, timeoutMs: number): void {
  if (builder.World === World) builder.World = world;
  if (builder.defaultTimeout === CUCUMBER_TIMEOUT_MS) builder.defaultTimeout = timeoutMs;
}

/** Our hooks go first, and so run outermost, whichever file was loaded first. Only then do they see every failure. */
function arrange(library: Library, ourHooks: Set<unknown>, wrap: Wrap): Library {
  if (![...Object.values(HOOKS), 'stepDefinitions' as const].every((key) => Array.isArray(library[key])))
    throw new VerifyError(`cabinet-verify does not work with Cucumber ${version}. Install Cucumber 12.9 or 13.`);
  const isOurs = ({ unwrappedCode }: Definition): boolean => ourHooks.has(unwrappedCode);
  for (const [name, key] of Object.entries(HOOKS)) {
    library[key].sort((a, b) => Number(isOurs(b)) - Number(isOurs(a)));
    for (const definition of library[key]) if (!isOurs(definition)) wrap(definition, library.defaultTimeout, name);
  }
  for (const definition of library.stepDefinitions) wrap(definition, library.defaultTimeout);
  return library;
}

/** Once all support code is loaded, passes every step, and every hook but ours, to `wrap`. */
export function wrapSupportCode(ourHooks: Set<unknown>, wrap: Wrap): void {
  const { finalize } = builder;
  builder.finalize = (...args): Library => {
    builder.finalize = finalize;
    return arrange(builder.finalize(...args), ourHooks, wrap);
  };
}
