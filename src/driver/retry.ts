// Tries something again until it works or its time is up.
import { setTimeout as sleep } from 'node:timers/promises';
import { VerifyError } from '../core/errors.js';

const PAUSES_MS = [20, 50, 100, 100, 200];

/** What is wrong for now. Its words are worked out only if it stays so. */
export class NotYet extends Error {
  readonly words: () => string | Promise<string>;
  /** How long it is worth waiting for this to pass. */
  readonly patienceMs: number;

  constructor(words: NotYet['words'], patienceMs = Number.POSITIVE_INFINITY) {
    super();
    this.words = words;
    this.patienceMs = patienceMs;
  }
}

function isNavigating(error: unknown): boolean {
  return /context was destroyed|frame was detached|has navigated|not attached|Frame has been detached/i.test(
    `${error}`,
  );
}

export async function retry<T>(limitMs: number, attempt: () => Promise<T>): Promise<T> {
  const since = performance.now();
  for (let tries = 0; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      const patience = Math.min(limitMs, error instanceof NotYet ? error.patienceMs : limitMs);
      const isOver = performance.now() - since >= patience;
      if (error instanceof NotYet && isOver) throw new VerifyError(await error.words());
      if (!(error instanceof NotYet) && (isOver || !isNavigating(error))) throw error;
      await sleep(PAUSES_MS[tries] ?? 250);
    }
  }
}
