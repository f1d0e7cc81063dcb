// Follows a step's code through its awaits, so that it can be timed, and disowned once it has timed out.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { Attempt } from './attempt.js';

export class StepTimer {
  readonly attempt: Attempt | null;
  timedOut = false;
  #left: number;
  #since = 0;
  #pauses = 0;
  #timer: NodeJS.Timeout | undefined;
  #onTimeout: (() => void) | null = null;

  /** A negative `limitMs` means no limit. */
  constructor(attempt: Attempt | null, limitMs: number) {
    this.attempt = attempt;
    this.#left = limitMs;
  }

  /** How long the step may still take. It is up to date while the clock is stopped. */
  get leftMs(): number {
    return this.#left < 0 ? Number.POSITIVE_INFINITY : this.#left;
  }

  #tick(): void {
    if (this.#left < 0 || this.#pauses > 0 || !this.#onTimeout) return;
    this.#since = performance.now();
    this.#timer = setTimeout(this.#onTimeout, Math.min(this.#left, 2 ** 31 - 1));
  }

  async run<T>(code: () => T | Promise<T>): Promise<T> {
    const message = `function timed out, ensure the promise resolves within ${this.#left} milliseconds`;
    const late = new Promise<never>((_resolve, reject) => {
      this.#onTimeout = (): void => {
        this.timedOut = true;
        reject(new Error(message));
      };
    });
    this.#tick();
    try {
      return await Promise.race([scopes.run(this, code), late]);
    } finally {
      this.#onTimeout = null;
      clearTimeout(this.#timer);
    }
  }

  /** Stops the step's clock while `work` waits for a person. */
  async untimed<T>(work: () => Promise<T>): Promise<T> {
    clearTimeout(this.#timer);
    if (this.#pauses++ === 0 && this.#left >= 0)
      this.#left = Math.max(0, this.#left - (performance.now() - this.#since));
    try {
      return await work();
    } finally {
      this.#pauses--;
      this.#tick();
    }
  }
}

const scopes = new AsyncLocalStorage<StepTimer>();

export function currentStep(): StepTimer | undefined {
  return scopes.getStore();
}
