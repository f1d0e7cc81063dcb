// An attempt that is under way, as the run's host sees it.
import { bareId } from '../core/check-id.js';
import type { Attempt } from '../core/records.js';
import type { Scenario } from '../core/scenario.js';
import type { Question } from './link.js';

export class OpenAttempt {
  readonly record: Attempt;
  /** Absent if no feature file that can be read has it. */
  readonly scenario: Scenario | undefined;
  readonly passed: string[] = [];
  readonly asked: string[] = [];
  /** Set once the code has changed under it. */
  changedFiles: string[] | undefined;
  readonly #slots = new Map<string, Question>();

  constructor(record: Attempt, scenario: Scenario | undefined) {
    this.record = record;
    this.scenario = scenario;
  }

  /** A check of the feature keeps the slot that it was planned with. Any other gets the first free one for its id. */
  slotFor(question: Question): { slot: string; planned: boolean } {
    const id = bareId(question.checkId);
    const checks = this.scenario?.checks.filter((check) => check.kind === 'human' && check.id === id) ?? [];
    const fitting = checks.filter(({ pathHash }) => pathHash === question.pathHash);
    // A script has no steps, and may well ask the very same question again.
    const isScript = this.record.steps.length === 0;
    const isAgain = (other: Question | undefined): boolean =>
      isScript && other?.pathHash === question.pathHash && other.question === question.question;
    const isFree = (slot: string): boolean => !this.#slots.has(slot) || isAgain(this.#slots.get(slot));
    const planned = fitting.find(({ slot }) => isFree(slot)) ?? (isScript ? fitting[0] : undefined);
    let slot = planned?.slot ?? id;
    const isReserved = (): boolean => !question.planned && checks.some((check) => check.slot === slot);
    for (let use = 2; !planned && (!isFree(slot) || isReserved()); use++) slot = `${id} #${use}`;
    this.#slots.set(slot, question);
    return { slot, planned: question.planned || planned !== undefined };
  }
}
