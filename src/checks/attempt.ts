// One try at one scenario, as its worker sees it.

import type { Locator, Page } from '../browser/playwright.js';
import { bareId, builtInStep } from '../core/check-id.js';
import type { Download } from '../core/question.js';
import type { Scenario, Step } from '../core/scenario.js';
import type { Values } from '../core/values.js';
import type { AttemptRef } from '../run/link.js';
import type { Tolerance } from '../settings/settings.js';

export interface HumanCheckOptions {
  acItemId?: string | null;
  costUsd?: number | null;
  /** Offered as links with the question, beside the page's own downloads. */
  downloads?: Download[];
  /** Left out of the comparison. The person still sees them. */
  mask?: Locator[];
  /** Limits the picture to this element. */
  within?: Locator;
  /** With false, only the window is pictured, and nothing is scrolled. */
  scroll?: boolean;
  /** How many pixels may differ from a passed picture. */
  tolerance?: Tolerance;
  /** A popup or second tab to judge instead. */
  page?: Page;
}

/** What an attempt needs of Cucumber's World. */
export interface Actor {
  page?: Page;
  baseUrl?: string;
  role: string;
}

export type Attach = (data: string | Buffer, mediaType: string) => void;

export class Attempt {
  /** Null for a caller outside Cucumber. */
  readonly id: string | null;
  readonly scenario: Scenario;
  readonly actor: Actor;
  readonly masks: Locator[] = [];
  /** What `${NAME}` stands for in this scenario. */
  readonly remembered = new Map<string, { value: string; isVolatile: boolean }>();
  /** The name of the device that the browser imitates. */
  device: string | undefined;
  /** How many steps have begun. */
  stepCount = 0;
  /** The step that is running; none during a hook. */
  step: Step | undefined;
  closed = false;
  /** The first failure's message. */
  failure: string | null = null;
  /** Errors that have their row already, so that the step around a failed check adds no second one. */
  readonly recorded = new Set<string>();
  /** Options for the next human check. */
  next: HumanCheckOptions = {};
  acItemId: string | null = null;
  costUsd: number | null = null;
  attach: Attach = () => {};
  /** Runs something that must stay out of the trace. */
  privately: (work: () => Promise<void>) => Promise<void> = (work) => work();

  constructor(id: string | null, scenario: Scenario, actor: Actor) {
    this.id = id;
    this.scenario = scenario;
    this.actor = actor;
  }

  /** How the run's host knows it. */
  get ref(): AttemptRef {
    return this.id ?? this.scenario.ref;
  }

  get volatileValues(): Values {
    return Object.fromEntries(
      [...this.remembered].flatMap(([name, { value, isVolatile }]) => (isVolatile ? [[name, value]] : [])),
    );
  }

  /** The id under which a failure of this step is recorded. */
  idOf(step: Step): string {
    const { kind, argument = '' } = builtInStep(step.body) ?? {};
    return (kind !== 'checklist' && bareId(argument)) || `step-${this.scenario.steps.indexOf(step) + 1}`;
  }

  addCost(usd: number | null | undefined): void {
    if (usd !== null && usd !== undefined) this.costUsd = Number(((this.costUsd ?? 0) + usd).toFixed(10));
  }

  /** What steps have set aside for the next row. */
  takeExtras(given: { acItemId?: string | null; costUsd?: number | null } = {}): {
    acItemId: string | null;
    costUsd: number | null;
  } {
    this.addCost(given.costUsd);
    const extras = { acItemId: given.acItemId ?? this.acItemId, costUsd: this.costUsd };
    this.acItemId = null;
    this.costUsd = null;
    return extras;
  }
}
