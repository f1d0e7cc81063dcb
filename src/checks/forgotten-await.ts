// Follows what a step or a check leaves running, so that an assertion with no `await` fails the check that made it.

import { AsyncLocalStorage } from 'node:async_hooks';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { within } from '../browser/playwright.js';
import { messageOf, VerifyError } from '../core/errors.js';

interface Owner {
  /** Playwright assertions that are under way. */
  pending: Set<Promise<unknown>>;
  onRejection(error: Error): void;
}

/** A little over Playwright's own timeout. One that takes longer may be the loser of a `Promise.race`, which is no fault. */
const PATIENCE_MS = 6000;
const LAST_PATIENCE_MS = 30_000;
const ADD_AWAIT = 'Put "await" before the expect or call.';
const owners = new AsyncLocalStorage<Owner>();
/** What the running scenario has under way, and what earlier ones have left behind, each with its owner. */
const ofScenario = new Set<Promise<unknown>>();
const ofRun = new Map<Promise<unknown>, Owner | undefined>();

/** Runs `work`. A promise of its making that is rejected with nobody awaiting it goes to `onRejection`, however late. */
export function owning<T>(onRejection: Owner['onRejection'], work: () => T): T {
  return owners.run({ pending: new Set(), onRejection }, work);
}

/** Notes that an assertion begins, and returns what to call when it ends. */
export function noteAssertion(): () => void {
  const owner = owners.getStore();
  const sets = [ofScenario, owner?.pending];
  let end = (): void => {};
  const ended = new Promise<void>((resolve) => {
    end = resolve;
  });
  for (const set of sets) set?.add(ended);
  ofRun.set(ended, owner);
  return () => {
    for (const set of sets) set?.delete(ended);
    ofRun.delete(ended);
    end();
  };
}

async function allEnded(pending: Set<Promise<unknown>> | typeof ofRun): Promise<void> {
  while (pending.size > 0) {
    await Promise.all(pending.keys());
    await nextTurn();
  }
}

/** Waits for the assertions that the calling check has left running, or outside a check for all. */
export async function assertionsEnded(): Promise<void> {
  const pending = owners.getStore()?.pending ?? ofScenario;
  // Node tells of a rejection only once the promises that are ready have run.
  await nextTurn();
  if (pending.size === 0) return;
  await within(PATIENCE_MS, allEnded(pending), null);
  for (const assertion of [...pending]) ofScenario.delete(assertion);
}

/** What a scenario that has failed anyway leaves running is not waited for. */
export function forgetAssertions(): void {
  for (const assertion of ofScenario) ofRun.delete(assertion);
  ofScenario.clear();
}

/** A parallel worker leaves right after this, and with it any assertion that has yet to fail. */
export async function lastAssertionsEnded(): Promise<void> {
  await within(LAST_PATIENCE_MS, allEnded(ofRun), null);
  for (const owner of new Set(ofRun.values()))
    owner?.onRejection(new VerifyError(`An assertion was still running at the end of the run. ${ADD_AWAIT}`));
}

/** Without this, Cucumber blames whichever step happens to be running. */
export function watchRejections(): void {
  process.on('unhandledRejection', (error) => {
    const owner = owners.getStore();
    const hint = `Nothing waited for this, so it failed after its line had run. ${ADD_AWAIT}`;
    if (owner) owner.onRejection(new VerifyError(`${messageOf(error)}\n${hint}`, { cause: error }));
    else if (process.listenerCount('unhandledRejection') === 1) throw error;
  });
}
