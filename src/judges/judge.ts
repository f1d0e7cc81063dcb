// Whoever answers a question: the terminal, the file exchange, or nobody.
import type { Asked } from '../core/question.js';
import type { Reply } from '../core/reply.js';
import type { ScenarioRef } from '../core/scenario.js';
import type { StandIn } from '../core/verdict.js';

export interface Question {
  requestId: string;
  runId: string;
  checkId: string;
  pathHash: string;
  acItemId: string | null;
  role: string;
  scenario: ScenarioRef;
  /** The steps that led here. */
  steps: string[];
  /** Relative to the e2e folder. */
  screenshotPath: string | null;
  asked: Asked;
}

export type Answer = Reply | { standIn: Exclude<StandIn, 'reused'>; notes: string };

export interface Judge {
  /** Whether somebody is there to look, so that questions are shown and come one at a time. */
  readonly attended: boolean;
  /** Passes the answer to `record`, and cleans up only once that has returned. Records nothing if the person ends the run. */
  ask(question: Question, record: (answer: Answer) => void): Promise<void>;
  /** Takes back the open question at once. */
  stop(): void;
}
