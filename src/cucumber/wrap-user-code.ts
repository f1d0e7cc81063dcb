// Wraps the project's steps and hooks: it times them without counting a person's time, masks their errors and records failed hooks.

import { promisify } from 'node:util';
import { owning } from '../checks/forgotten-await.js';
import { registry } from '../checks/registry.js';
import { StepTimer } from '../checks/step-timer.js';
import { VerifyError } from '../core/errors.js';
import type { Definition, UserCode } from '../internals/cucumber-support-code.js';
import { secrets } from '../secrets/registry.js';
import { builtInSteps } from './steps.js';

/** Cucumber prints the error itself, so secrets have to go from the error too. */
function redacted(error: unknown): unknown {
  const { redact } = secrets.readEnv(process.env);
  if (typeof error === 'string') return redact(error);
  for (let link = error, depth = 0; link instanceof Error && depth < 5; link = link.cause, depth++) {
    for (const key of ['message', 'stack', 'actual', 'expected']) {
      const value: unknown = Reflect.get(link, key);
      if (typeof value === 'string' && redact(value) !== value)
        Reflect.defineProperty(link, key, { value: redact(value), configurable: true, writable: true });
    }
  }
  return error;
}

async function recordFailedHook(name: string, error: unknown): Promise<void> {
  const { session } = registry;
  if (session?.attempt) await session.fail(session.attempt, { checkId: 'hook', stepText: name }, error);
  else await session?.link.failRun(name, session.describe(error));
}

/** `hook` names the kind of hook; a step has none, as `AfterStep` sees its failure. */
export function wrapUserCode(definition: Definition, defaultTimeout: number, hook?: string): void {
  const timeout = definition.options.timeout ?? defaultTimeout;
  const run = async (code: () => unknown): Promise<unknown> => {
    const { session } = registry;
    const attempt = session?.attempt ?? null;
    const name = `${hook} hook at ${definition.uri}:${definition.line}`;
    const step = hook ? undefined : attempt?.step;
    const onRejection = (error: Error): void => {
      if (attempt)
        session?.failUnawaited(
          attempt,
          { checkId: step ? attempt.idOf(step) : 'hook', stepText: step?.text ?? name },
          error,
        );
      else void session?.link.failRun(name, session.describe(error));
    };
    try {
      return await new StepTimer(attempt, timeout).run(() => owning(onRejection, code));
    } catch (error) {
      await session?.learnHiddenTextsIn(error);
      if (hook) await recordFailedHook(name, error).catch(() => {});
      // Where in our own code a built-in step failed would only bury what it says.
      if (error instanceof VerifyError && builtInSteps.has(definition.unwrappedCode)) error.stack = error.message;
      throw redacted(error);
    }
  };
  definition.options = { ...definition.options, timeout: -1 };
  // A proxy keeps the function's length, from which Cucumber tells whether it takes a callback.
  definition.code = new Proxy(definition.code, {
    apply(code, world, args): unknown {
      if (code.length !== args.length) return run(() => code.apply(world, args));
      const callback = args.at(-1) as UserCode;
      const viaCallback = promisify((done: UserCode) => {
        const returned = code.apply(world, [...args.slice(0, -1), done]);
        if (returned instanceof Promise)
          returned.then(
            () => done(new Error('This function takes a callback and returns a promise: remove its last argument.')),
            done,
          );
      });
      // A built-in step is given a callback only in place of the table that it may have.
      run(builtInSteps.has(definition.unwrappedCode) ? () => code.apply(world, args.slice(0, -1)) : viaCallback).then(
        (result) => callback(null, result),
        (error: unknown) => callback(error ?? 'Failed with no reason'),
      );
      return undefined;
    },
  });
}
