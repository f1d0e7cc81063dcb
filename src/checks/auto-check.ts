// Automatic checks: run an assertion, and record how it went.

import type { Page } from '../browser/playwright.js';
import { afterId, bareId } from '../core/check-id.js';
import { VerifyError } from '../core/errors.js';
import { assertionsEnded, noteAssertion, owning } from './forgotten-await.js';
import { handlerFor, missingHandler } from './handlers.js';
import { type CheckStep, registry } from './registry.js';

/** Records `auto:pass` or `auto:fail` under the leading token, and rethrows. An assertion fails by throwing or by returning `false`. */
export async function autoCheck(
  world: { page?: Page } | null | undefined,
  idAndDescription: string,
  assertion: () => unknown,
): Promise<void> {
  const session = registry.running;
  const attempt = session.current();
  const checkId = bareId(idAndDescription);
  const text = afterId(idAndDescription);
  const stepText = attempt.step?.text ?? idAndDescription;
  const since = performance.now();
  const elapsed = (): number => Math.round(performance.now() - since);
  // The call itself may lack its `await`.
  const ended = noteAssertion();
  let unawaited: Error[] | null = [];
  const onRejection = (error: Error): void => {
    if (unawaited) unawaited.push(error);
    else session.failUnawaited(attempt, { checkId, stepText }, error);
  };
  try {
    const result = await owning(onRejection, async () => {
      const returned = await assertion();
      await assertionsEnded();
      return returned;
    });
    if (unawaited[0]) throw unawaited[0];
    if (result === false) throw new VerifyError(`Check ${checkId} failed: its handler returned false.`);
  } catch (error) {
    if (!session.isLate)
      await session.fail(attempt, { checkId, stepText, text, durationMs: elapsed() }, error, world?.page);
    throw error;
  } finally {
    unawaited = null;
    ended();
  }
  await session.record(
    session.current(),
    { checkId, stepText, verdict: 'auto:pass', source: 'auto', durationMs: elapsed() },
    text,
    world?.page,
  );
}

/** The built-in `check` step. */
export function runRegisteredCheck(world: { page?: Page }, name: string, trailing: string): Promise<void> {
  const { text = '', table, docString } = registry.running.current().step ?? {};
  const step: CheckStep = { text, checkId: bareId(name), name, trailing, table, docString };
  return autoCheck(world, `${step.checkId} ${trailing || afterId(name)}`, () => {
    const handler = handlerFor(name, trailing);
    if (!handler) throw missingHandler(step);
    return handler(world, step);
  });
}
