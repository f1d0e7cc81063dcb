// All that the package keeps between calls: what the project has registered, and the run that is under way.

import type { BrowserRule } from '../browser/options.js';
import type { BrowserContext, Page } from '../browser/playwright.js';
import { VerifyError } from '../core/errors.js';
import type { Step } from '../core/scenario.js';
import type { RunHost } from '../run/host.js';
import type { RunLink } from '../run/link.js';
import type { MailUse } from '../run/test-data.js';
import type { Attempt } from './attempt.js';
import type { Session } from './session.js';

export interface DemoTally {
  active: boolean;
  screenshots: string[];
  stepsNarrated: number;
  failuresPaused: number;
}

/** A handler gets the project's World, whose type only the project knows. */
type Handler<Rest extends unknown[]> = (world: never, ...rest: Rest) => unknown;

/** The step that a check handler runs for, with an outline's values filled in. */
export interface CheckStep {
  /** With its keyword. */
  text: string;
  checkId: string;
  /** The quoted argument: id and slug. */
  name: string;
  /** The words after the quoted argument. */
  trailing: string;
  table?: string[][];
  docString?: string;
}

/** A phrase that a project has defined for its checks. */
export interface CheckPhrase {
  expression: string | RegExp;
  /** Gives the values in the words, or null if they are not this phrase. */
  read(words: string): ((world: unknown) => Promise<unknown[]>) | null;
  handler: Handler<never[]>;
}

/** What `cabinet-verify/steps` adds. */
interface EverydayWords {
  checkFor(words: string): Handler<[words: string]> | undefined;
  /** Puts in the values of variables. */
  fillIn(world: { page: Page; baseUrl: string }, text: string): string;
  mailUseOf(steps: Step[]): MailUse;
}

/** What the recorder puts in the place of a run. */
export interface Rehearsal {
  link: RunLink;
  watch(context: BrowserContext): Promise<void>;
  afterSteps?(world: unknown, status: string, message: string | undefined): Promise<void>;
}

class Registry {
  readonly checks = new Map<string, Handler<[CheckStep]>>();
  readonly phrases: CheckPhrase[] = [];
  everyday: EverydayWords | null = null;
  readonly browserRules: BrowserRule[] = [];
  signIn: Handler<[string]> | null = null;
  autofund: Handler<[string]> | null = null;
  session: Session | null = null;
  rehearsal: Rehearsal | null = null;
  /** Only for a run that a script began with `startRun`. */
  scriptHost: RunHost | null = null;
  /** A scenario that a script named before it started its run. */
  earlyContext: Attempt | null = null;
  /** Where `initProgress` pointed the progress file. */
  progressRoot: string | null = null;
  demo: DemoTally = { active: false, screenshots: [], stepsNarrated: 0, failuresPaused: 0 };

  get running(): Session {
    if (!this.session)
      throw new VerifyError('No run has started. Call startRun() first, or run this through Cucumber.');
    return this.session;
  }
}

export const registry: Registry = new Registry();
