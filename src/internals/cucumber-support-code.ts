// Reaches into Cucumber's builder of support code, for which it has no public API. Tested with Cucumber 12.9 and 13.
// https://github.com/cucumber/cucumber-js/blob/main/src/support_code_library_builder/index.ts
import { existsSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { supportCodeLibraryBuilder, version, World } from '@cucumber/cucumber';
import { VerifyError } from '../core/errors.js';

export type UserCode = (...args: unknown[]) => unknown;

/** A step or a hook of the project. */
export interface Definition {
  code: UserCode;
  unwrappedCode?: unknown;
  expression?: Expression;
  pattern?: unknown;
  options: { timeout?: number };
  matchesStepName(text: string): boolean;
  uri: string;
  line: number;
}

export interface Expression {
  match(text: string): { getValue(world: unknown): unknown }[] | null;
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
  parameterTypeRegistry: unknown;
};

interface Builder {
  status: string;
  World: unknown;
  defaultTimeout: number;
  originalCoordinates?: { importPaths: string[]; requirePaths: string[] };
  finalize(...args: unknown[]): Library;
}

/** `hook` names the kind of hook; a step has none. */
type Wrap = (definition: Definition, defaultTimeout: number, hook?: string) => void;

const builder = supportCodeLibraryBuilder as unknown as Builder;

let finalized: Library | undefined;

export function isLoadingSupportCode(): boolean {
  return builder.status === 'OPEN';
}

/** Setting Cucumber's own default leaves no trace in the builder, so only the project's files can tell of it. */
function hasSetCucumbersTimeout(): boolean {
  const { importPaths = [], requirePaths = [] } = builder.originalCoordinates ?? {};
  const call = /^\s*(?:cucumber\.)?setDefaultTimeout\(\s*(?:5_?000|5e3|5\s*\*\s*1_?000|1_?000\s*\*\s*5)\s*\)/m;
  return [...importPaths, ...requirePaths].some((path) => existsSync(path) && call.test(readFileSync(path, 'utf8')));
}

/** What the project set in a file that was loaded earlier stays. */
export function setDefaults(world: unknown, timeoutMs: number): void {
  if (builder.World === World) builder.World = world;
  if (builder.defaultTimeout === CUCUMBER_TIMEOUT_MS && !hasSetCucumbersTimeout()) builder.defaultTimeout = timeoutMs;
}

/** A project's own step wins over an everyday one, so that a new everyday step makes none ambiguous. */
function giveWay(steps: Definition[]): void {
  const everyday = steps.filter(({ uri, pattern }) => uri === 'built-in' && typeof pattern !== 'string');
  const own = steps.filter(({ uri }) => uri !== 'built-in');
  for (const step of everyday) {
    const matches = step.matchesStepName.bind(step);
    step.matchesStepName = (text): boolean => matches(text) && !own.some((other) => other.matchesStepName(text));
  }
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
  // Cucumber prints where each step of a failed scenario is defined, and a place in our bundle helps nobody.
  for (const definition of [...Object.values(HOOKS), 'stepDefinitions' as const].flatMap((key) => library[key]))
    if (/cabinet-verify[\\/]dist[\\/]/.test(definition.uri)) Object.assign(definition, { uri: 'built-in', line: 1 });
  giveWay(library.stepDefinitions);
  return library;
}

/** Once all support code is loaded, calls `last`, and passes every step, and every hook but ours, to `wrap`. */
export function wrapSupportCode(ourHooks: Set<unknown>, wrap: Wrap, last?: () => void): void {
  const { finalize } = builder;
  builder.finalize = (...args): Library => {
    builder.finalize = finalize;
    last?.();
    finalized = arrange(builder.finalize(...args), ourHooks, wrap);
    return finalized;
  };
}

/** With the class and the parameter types that Cucumber has used for the steps, which may be the project's own. */
export function compileExpression(source: string): Expression {
  const sample = finalized?.stepDefinitions.find(({ pattern }) => typeof pattern === 'string')?.expression;
  if (!sample) throw new VerifyError('A phrase of defineCheck can be used only in a Cucumber run.');
  return Reflect.construct(sample.constructor, [source, finalized?.parameterTypeRegistry]);
}

export function definitionsOf(step: string): Definition[] {
  return finalized?.stepDefinitions.filter((definition) => definition.matchesStepName(step)) ?? [];
}

/** Runs a step that is in no feature. As in Cucumber, a function with one parameter to spare takes a callback. */
export async function runDefinition({ code, expression }: Definition, world: unknown, step: string): Promise<void> {
  const values = await Promise.all(expression?.match(step)?.map((argument) => argument.getValue(world)) ?? []);
  const result = await (code.length === values.length + 1 ? promisify(code) : code).apply(world, values as []);
  if (result === 'pending' || result === 'skipped')
    throw new VerifyError(`This step's definition says that it is ${result}.`);
}
