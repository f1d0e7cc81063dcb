// What a worker may ask of the run. The run's host answers directly, or over a socket when the run is parallel.
import type { Asked } from '../core/question.js';
import type { RowDraft } from '../core/row.js';
import type { AttemptEnd, AttemptStart } from '../core/run.js';
import type { ScenarioRef } from '../core/scenario.js';
import type { HumanVerdictResult } from '../core/verdict.js';
import type { CheckKey, Recall } from '../history/reuse.js';

export interface RunInfo {
  runId: string;
  runStartedAt: string;
  gitSha: string;
}

/** A human check at its place in a run. `attempt` is null outside Cucumber. */
export interface HumanCheck extends CheckKey {
  attempt: string | null;
  scenario: ScenarioRef;
  checkId: string;
  stepText: string;
  acItemId: string | null;
  costUsd: number | null;
  asked: Asked;
  screenshotPath: string | null;
}

export interface Decision extends HumanVerdictResult {
  label: string;
  /** False where the answer of an earlier attempt stands, and no new row was written. */
  recorded: boolean;
}

export type Remark = 'narration' | 'page-error' | 'info' | 'warning';

export interface RunLink {
  start(): Promise<RunInfo>;
  /** The attempt's id, or null if no more scenarios may start. */
  beginAttempt(attempt: Pick<AttemptStart, 'scenario' | 'steps' | 'stepsHash'>): Promise<string | null>;
  endAttempt(attempt: string, result: AttemptEnd['result']): Promise<void>;
  record(attempt: string | null, draft: RowDraft, about: { text: string; slot?: string }): Promise<void>;
  recall(scenario: ScenarioRef, key: CheckKey): Promise<Recall>;
  /** Records that `check.screenshotPath`, or with no `comparison` the hash alone, carries an earlier pass. */
  reuse(check: HumanCheck, pass: NonNullable<Recall['pass']>, comparison: string | null): Promise<Decision>;
  /** `reusable` allows a pass that is given on the same picture while this question waits its turn. */
  ask(check: HumanCheck, reusable: boolean): Promise<Decision>;
  pause(attempt: string | null, step: string): Promise<'continue' | 'abort'>;
  say(attempt: string | null, kind: Remark, text: string): Promise<void>;
  progress(event: Record<string, unknown>): Promise<void>;
  /** For a failure outside every scenario. */
  failRun(where: string, message: string): Promise<void>;
}

export const LINK_METHODS = [
  'start',
  'beginAttempt',
  'endAttempt',
  'record',
  'recall',
  'reuse',
  'ask',
  'pause',
  'say',
  'progress',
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
