// What an everyday step or check has at hand, and how it is run.

import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import type { Locator, Page } from '../browser/playwright.js';
import { registry } from '../checks/registry.js';
import { messageOf, VerifyError } from '../core/errors.js';
import { Framed } from '../driver/frames.js';
import { errorStatus } from '../driver/network.js';
import { waitForCalm } from '../driver/wait-for-rest.js';
import { mentionsSecret } from '../secrets/names.js';
import { secrets } from '../secrets/registry.js';
import { Answers } from './answers.js';
import { findNow } from './find.js';
import { type Named, Phrase, type Thing, type ValuesOf } from './grammar.js';
import { patiently } from './retry.js';
import type { Search } from './searches.js';

const VARIABLE = /(\$?)\$\{([A-Za-z_]\w*)\}/g;
const CALM_MS = 1500;
/** One answer may lead to another request, and on a page that polls it always does. */
const MOST_ROUNDS = 3;

export interface EverydayWorld {
  page: Page;
  baseUrl: string;
  spotlight?(locator: Locator): Promise<void>;
}

export class StepContext {
  readonly world: EverydayWorld;
  readonly waitMs: number = registry.running.settings.waitMs;
  within: Named[] = [];
  /** The step says that the page counts as loaded, whatever it looks like. */
  isAsItStands = false;
  /** The variables that the step has used. */
  readonly variables = new Set<string>();

  constructor(world: EverydayWorld) {
    this.world = world;
  }

  get page(): Page {
    return this.world.page;
  }

  fillIn = (text: string): string =>
    text.replace(VARIABLE, (written, doubled: string, name: string) => {
      if (doubled) return written.slice(1);
      const value = process.env[name];
      if (!value)
        throw new VerifyError(
          `The variable ${name} is not set. Put it in .env.local, or write $${written} to mean these very signs.`,
        );
      this.variables.add(name);
      secrets.addVariable(name, value);
      return value;
    });

  /** Whether a variable that the step has used is a secret by its name. */
  get hasSecret(): boolean {
    return [...this.variables].some(mentionsSecret);
  }

  /** A person lets a page come to rest before acting on it. One that never does is still given time for its answers. */
  async settle(): Promise<void> {
    const { page, waitMs } = this;
    const answers = Answers.of(page);
    const deadline = performance.now() + waitMs;
    for (let round = 0; round < MOST_ROUNDS; round++) {
      await waitForCalm(page, Math.min(CALM_MS, waitMs));
      const { due } = answers;
      if (due.length === 0) return;
      while (answers.due.some((request) => due.includes(request)) && !page.isClosed()) {
        if (performance.now() >= deadline) return answers.giveUp();
        await sleep(20);
      }
    }
  }

  /** A page that is leaving has none. */
  timersDueIn(which: 'timersDueIn' | 'editTimersDueIn'): Promise<number> {
    return new Framed(this.page.mainFrame(), this.waitMs).ask(which).catch(() => 0);
  }

  /** For a check. A page may save only a while after an edit, and try a failed save again before it owns up. */
  async settleForGood(): Promise<void> {
    const deadline = performance.now() + this.waitMs;
    await this.settle();
    for (;;) {
      const hasFailed = Answers.of(this.page).takeFailedSave();
      const dueIn = await this.timersDueIn(hasFailed ? 'timersDueIn' : 'editTimersDueIn');
      if (dueIn === 0 || performance.now() + dueIn > deadline) return;
      await sleep(dueIn + 20);
      await this.settle();
    }
  }

  async getReadyToAct(): Promise<void> {
    await this.settle();
    Answers.of(this.page).noteAction();
  }

  async find(thing: Thing, search: Search, isArea?: boolean): Promise<Locator> {
    await this.getReadyToAct();
    const found = await patiently(this.waitMs, () => findNow(this.page, thing, search, isArea));
    await this.world.spotlight?.(found);
    return found;
  }
}

export interface Everyday {
  phrase: Phrase;
  run(world: EverydayWorld, words: string): Promise<void>;
}

/** Playwright's log of its tries is for programmers. Its last complaint says what was in the way. */
function inPlainWords(error: unknown): unknown {
  const log = stripVTControlCharacters(messageOf(error));
  const seconds = Number(/^\w+\.\w+: Timeout (\d+)ms/.exec(log)?.[1]) / 1000;
  const complaint = log.match(/element is (?:not \w+|outside of the viewport)|<.* intercepts pointer events/g)?.at(-1);
  if (!seconds || !complaint) return error;
  const why = complaint.startsWith('<')
    ? `something else lies over it: ${/^<[^>]*>/.exec(complaint)?.[0]}`
    : complaint.replace('element', 'it');
  return new VerifyError(
    `It was found, but could not be used within ${seconds} s, as ${why.replace('not stable', 'always moving')}.`,
  );
}

export function everyday<Template extends string>(
  template: Template,
  work: (context: StepContext, ...values: ValuesOf<Template>) => Promise<unknown>,
): Everyday {
  const phrase = new Phrase(template);
  const run = async (world: EverydayWorld, words: string): Promise<void> => {
    const context = new StepContext(world);
    const { values = [], within = [] } = phrase.read(words, context.fillIn) ?? {};
    context.within = within;
    context.isAsItStands = /as\s+it\s+stands$/.test(words);
    const act = (): Promise<void> =>
      work(context, ...(values as ValuesOf<Template>)).then(
        () => {},
        (error: unknown) => Promise.reject(inPlainWords(error)),
      );
    return context.variables.size === 0 ? act() : registry.running.current().privately(act);
  };
  return { phrase, run };
}

/** No check passes on an error page, or while the answer to a request is still to come. */
export function check<Template extends string>(
  template: Template,
  work: (context: StepContext, ...values: ValuesOf<Template>) => Promise<unknown>,
): Everyday {
  return everyday(`${template}(?:,? as it stands)?` as Template, async (context, ...values) => {
    await work(context, ...values);
    const answers = Answers.of(context.page);
    if (context.isAsItStands) answers.takeOverdueForLongPolls();
    const status = !context.isAsItStands && errorStatus(context.page);
    const doubt = status
      ? `That is so, but on an error page: the server answered HTTP ${status}`
      : answers.overdue &&
        `That is so for now, but ${answers.overdue} has had no answer within ${context.waitMs / 1000} s, which may change it`;
    if (doubt) throw new VerifyError(`${doubt}. If that is as it should be, end the step with the words: as it stands`);
  });
}
