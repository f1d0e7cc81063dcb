// What a worker may ask of the run. The run's host answers directly, or over a socket when the run is parallel.
import type { PageVisit } from '../core/pages.js';
import type { Attempt, Capture, PageSeen, VerdictRef } from '../core/records.js';
import type { RowDraft, RunFields } from '../core/row.js';
import type { ScenarioRef } from '../core/scenario.js';
import type { HumanVerdictResult } from '../core/verdict.js';
import type { Recall } from '../history/reuse.js';
import type { Envelope } from '../mail/mailbox.js';
import type { Secret } from '../secrets/registry.js';
import type { MailUse } from './test-data.js';

/** An attempt's id, or for a caller outside a Cucumber scenario, the scenario that it named. */
export type AttemptRef = string | ScenarioRef;
export type NewAttempt = Pick<Attempt, 'scenario' | 'steps' | 'stepArguments' | 'stepsHash' | 'unlisted'>;

/** A human check that a step has reached. `planned` says that the step is a built-in one. */
export type Question = Pick<Capture, 'checkId' | 'pathHash' | 'role' | 'question' | 'planned'>;

/** The check's place in its attempt, and what the history allows for it. */
export interface Reached extends Recall {
  attempt: string;
  slot: string;
  planned: boolean;
  /** As the history has it. */
  question: string;
}

/** A question with what the worker saw. */
export interface HumanCheck
  extends Question,
    Pick<
      Capture,
      | 'attempt'
      | 'slot'
      | 'stepText'
      | 'stepCount'
      | 'acItemId'
      | 'page'
      | 'picture'
      | 'facts'
      | 'why'
      | 'downloads'
      | 'matches'
      | 'carried'
      | 'differs'
      | 'shows'
      | 'looksRejected'
    > {
  costUsd: number | null;
  /** Unjudged captures that show the same screen. */
  lookAlikes: string[];
}

export interface CheckResult extends HumanVerdictResult {
  label: string;
  /** False where the answer of an earlier attempt stands, and no new row was written. */
  recorded: boolean;
}

export type Remark = 'narration' | 'page-error' | 'info' | 'warning' | 'debug';

export interface Started extends RunFields {
  /** The number of selected scenarios, where that is known. */
  total: number | null;
  /** Whether any scenario of the project makes up a word. */
  hasUniqueWords: boolean;
  /** Present where nothing is to be kept, and nobody asked: a folder for what has to be saved all the same. */
  scratch?: string;
}

export interface RunLink {
  start(): Promise<Started>;
  /** Waits for the scenario's turn. Gives the attempt's id, or null if no more scenarios may start. */
  beginAttempt(attempt: NewAttempt, mail: MailUse): Promise<string | null>;
  /** Begins to note the attempt's e-mail, and runs `beforeScenario`. */
  prepare(attempt: string): Promise<void>;
  /** Lets the next scenario have its turn, as for a worker that has died. */
  endTurn(attempt: string): Promise<void>;
  mail(attempt: string): Promise<Envelope[]>;
  /** In base64. */
  readMail(id: string): Promise<string>;
  /** Whether a release before 2.0.0 has pictured the scenario. */
  hasOldPictures(scenario: ScenarioRef): Promise<boolean>;
  /** Looks whether the code has changed. It has to be called before an attempt ends. */
  checkCode(): Promise<void>;
  endAttempt(attempt: string, result: 'passed' | 'failed' | 'skipped', pages?: PageVisit[]): Promise<void>;
  /** A row that the project's own code has decided on. `text` says what was checked. */
  record(attempt: AttemptRef, draft: RowDraft, text: string, page?: PageSeen | null): Promise<void>;
  reach(attempt: AttemptRef, question: Question): Promise<Reached>;
  /** `comparison` says how the pictures matched; null means that none were compared. */
  reuse(check: HumanCheck & { matches: VerdictRef }, comparison: string | null): Promise<CheckResult>;
  ask(check: HumanCheck): Promise<CheckResult>;
  pause(attempt: string | null, step: string): Promise<'continue' | 'abort'>;
  say(attempt: string | null, kind: Remark, text: string): Promise<void>;
  progress(event: Record<string, unknown>): Promise<void>;
  /** A secret that only the worker has met. */
  learn(secret: Secret): Promise<void>;
  /** For a failure outside every scenario. */
  failRun(where: string, message: string): Promise<void>;
}

export const LINK_METHODS = [
  'start',
  'beginAttempt',
  'prepare',
  'endTurn',
  'mail',
  'readMail',
  'hasOldPictures',
  'checkCode',
  'endAttempt',
  'record',
  'reach',
  'reuse',
  'ask',
  'pause',
  'say',
  'progress',
  'learn',
  'failRun',
] as const satisfies readonly (keyof RunLink)[];

/** A link whose every method goes through `call`. */
export function linkThrough(call: (method: keyof RunLink, args: unknown[]) => Promise<unknown>): RunLink {
  return Object.fromEntries(
    LINK_METHODS.map((method) => [method, (...args: unknown[]) => call(method, args)]),
  ) as unknown as RunLink;
}

export function invoke(link: RunLink, method: keyof RunLink, args: unknown[]): Promise<unknown> {
  return Reflect.apply(link[method], link, args);
}
