// Whoever answers a question while the run waits: the terminal, or the file exchange.
import type { Attempt, Capture } from '../core/records.js';
import type { Reply } from '../core/reply.js';

/** A capture that is put to somebody. Its id is the question's `requestId`. */
export interface Asking {
  capture: Capture;
  attempt: Attempt;
  /** The lines of `why.changes` that are not asked about, as their changes have been accepted. */
  accepted: number[];
}

/** `timeout` holds the notes for the row. */
export type Response = Reply | { timeout: string };

export interface Judge {
  /** Passes the response to `record`, and cleans up only once that has returned. Records nothing if the person ends the run. */
  ask(asking: Asking, record: (response: Response) => void): Promise<void>;
  /** Takes back the open question at once. */
  stop(): void;
}
