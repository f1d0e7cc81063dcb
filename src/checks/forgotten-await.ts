// Follows what a step or a check leaves running, so that an assertion with no `await` fails the check that made it.
import { AsyncLocalStorage } from 'node:async_hooks';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf, VerifyError } from '../core/errors.js';

interface Owner {
  /** Playwright assertions that are under way. */
  pending: Set<Promise<unknown>>;
  onRejection(error: Error): void;
}

const owners = new AsyncLocalStorage<Owner>();
const allPending = new Set<Promise<unknown>>();

/** Runs `work`. A promise of its making that is rejected with nobody awaiting it goes to `onRejection`, however late. */
export function owning<T>(onRejection: Owner['onRejection'], work: () => T): T {
  return owners.run({ pending: new Set(), onRejection }, work);
}

export function noteAssertion(assertion: Promise<unknown>): void {
  const sets = [allPending, owners.getStore()?.pending];
  const forget = (): void => {
    for (const set of sets) set?.delete(assertion);
  };
  for (const set of sets) set?.add(assertion);
  assertion.then(forget, forget);
}

/** Waits for the assertions that the calling check has left running, or outside a check for all. */
export async function assertionsEnded(): Promise<void> {
  const pending = owners.getStore()?.pending ?? allPending;
  // Node tells of a rejection only once the promises that are ready have run.
  await nextTurn();
  while (pending.size > 0) {
    await Promise.allSettled(pending);
    await nextTurn();
  }
}

/** Without this, Cucumber blames whichever step happens to be running. */
export function watchRejections(): void {
  process.on('unhandledRejection', (error) => {
    const owner = owners.getStore();
    const hint = 'Nothing waited for this, so it failed after its line had run. Put "await" before the expect or call.';
    if (owner) owner.onRejection(new VerifyError(`${messageOf(error)}\n${hint}`, { cause: error }));
    else if (process.listenerCount('unhandledRejection') === 1) throw error;
  });
}
