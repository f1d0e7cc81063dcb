// What an everyday step or check has at hand, and how it is run.

import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import type { ElementHandle, Locator, Page } from '../browser/playwright.js';
import { registry } from '../checks/registry.js';
import type { Session } from '../checks/session.js';
import { messageOf, VerifyError } from '../core/errors.js';
import type { Point } from '../core/rect.js';
import { someOf } from '../core/text.js';
import { UNIQUE, uniqueWord } from '../core/values.js';
import {
  findOne,
  handleOf,
  locatorOf,
  type Named,
  type Place,
  type Target,
  type Thing,
  wholePage,
} from '../driver/find.js';
import { globFor, Network, type Trouble, wordsFor } from '../driver/network.js';
import { retry } from '../driver/retry.js';
import { waitForAnswers } from '../driver/wait-for-rest.js';
import type { Purpose } from '../page/protocol.js';
import { mentionsSecret } from '../secrets/names.js';
import { secrets } from '../secrets/registry.js';
import { CONFIG_FILE } from '../settings/config-file.js';
import { Phrase, type ValuesOf } from './grammar.js';

const VARIABLE = /(\$?)\$\{([A-Za-z_]\w*)\}/g;
/** A person's click takes so long. A page may need that to take in the field which the click leaves. */
const PRESS_MS = 100;
/** A step that is there to wait is given so many times as long. */
export const LONG_WAIT = 6;

export interface EverydayWorld {
  page: Page;
  baseUrl: string;
  spotlight?(locator: Locator): Promise<void>;
}

export type Pointing = (
  element: ElementHandle,
  options: { timeout: number; force: boolean; position?: Point; trial?: boolean; delay?: number },
) => Promise<void>;
export const click: Pointing = (element, options) => element.click(options);

export class StepContext {
  readonly world: EverydayWorld;
  readonly session: Session;
  /** How long it looks for a thing. */
  waitMs: number;
  /** How long the app may take to answer. */
  readonly answerMs: number;
  /** The step as it is written. */
  words = '';
  /** It is run ahead of its turn, and says nothing. */
  isQuiet = false;
  within: Named[] = [];
  /** The step says that the page counts as loaded, whatever it looks like. */
  isAsItStands = false;
  /** The variables that the step has used. */
  readonly variables = new Set<string>();

  constructor(world: EverydayWorld, session: Session = registry.running) {
    this.world = world;
    this.session = session;
    this.answerMs = session.settings.waitMs;
    this.waitMs = session.hurryMs ?? this.answerMs;
  }

  get page(): Page {
    return this.world.page;
  }

  get network(): Network {
    return Network.of(this.page.context());
  }

  fillIn = (text: string): string =>
    text.replace(VARIABLE, (written, doubled: string, name: string) => {
      if (doubled) return written.slice(1);
      const remembered = this.session.attempt?.remembered;
      if (name === UNIQUE && !process.env[name] && !remembered?.has(name))
        remembered?.set(name, { value: uniqueWord(), isVolatile: true });
      const own = remembered?.get(name)?.value;
      if (own !== undefined && !mentionsSecret(name)) return own;
      const value = own ?? process.env[name];
      const others = [...(remembered?.keys() ?? [])];
      if (!value)
        throw new VerifyError(
          `The variable ${name} is not set, and this scenario has remembered ${others.length > 0 ? `only ${someOf(others, 8)}` : 'nothing'}. Put it in .env.local, remember it in an earlier step, or write $${written} to mean these very characters.`,
        );
      this.variables.add(name);
      secrets.addVariable(name, value);
      return value;
    });

  /** Whether a variable that the step has used is a secret by its name. */
  get hasSecret(): boolean {
    return [...this.variables].some(mentionsSecret);
  }

  async say(text: string): Promise<void> {
    if (!this.isQuiet) await this.session.link.say(this.session.current().id, 'info', text);
  }

  /** A person lets a page come to rest before acting on it. */
  settle(): Promise<void> {
    return waitForAnswers(this.page, this.answerMs);
  }

  /** A page that is leaving has none. */
  timersDueIn(which: 'timersDueIn' | 'editTimersDueIn'): Promise<number> {
    return wholePage(this.page)
      .framed.ask(which)
      .catch(() => 0);
  }

  /** For a check. A page may save only a while after an edit, and try a failed save again before it owns up. */
  async settleForGood(): Promise<void> {
    for (const deadline = performance.now() + this.answerMs; ; ) {
      await this.settle();
      const dueIn = await this.timersDueIn(this.network.takeFailedSave() ? 'timersDueIn' : 'editTimersDueIn');
      if (dueIn === 0 || performance.now() + dueIn > deadline) return;
      await sleep(dueIn + 20);
    }
  }

  async getReadyToAct(): Promise<void> {
    await this.settle();
    this.network.noteAction();
  }

  /** With the selector in place of a name that the project has defined. */
  named<T extends Named>(thing: T): T {
    const own = Object.entries(this.session.config.names).find(
      ([name]) => name.toLowerCase() === thing.name?.trim().toLowerCase(),
    );
    return own ? { ...thing, name: own[1] } : thing;
  }

  /** Throws `NotYet` if the part is not there. */
  async placeOf([part, ...outer]: Named[] = this.within): Promise<Place> {
    return part ? this.find({ ...part, within: outer }, 'part') : wholePage(this.page);
  }

  /** One look. Throws `NotYet` unless just one thing matches. */
  async find(thing: Thing, purpose: Purpose): Promise<Target> {
    return findOne(await this.placeOf(thing.within), this.named(thing), purpose);
  }

  /** `work` is done anew if the page replaces the element before it is through. */
  async act<T>(thing: Thing, purpose: Purpose, work: (target: Target) => Promise<T>): Promise<T> {
    await this.getReadyToAct();
    return retry(this.waitMs, async () => {
      const target = await this.find(thing, purpose);
      if (this.session.settings.demo.any) await this.world.spotlight?.(await locatorOf(target));
      return work(target);
    });
  }

  async point({ framed, id: own }: Pick<Target, 'framed' | 'id'>, how: Pointing = click): Promise<void> {
    const { id, ...options } = await framed.ask('clickTarget', own);
    const [handle, isInField] = await Promise.all([handleOf({ framed, id }), framed.ask('isInField')]);
    if (this.waitMs < this.answerMs) await how(handle, { ...options, timeout: this.waitMs, trial: true });
    await how(handle, { ...options, timeout: this.answerMs, ...(isInField && how === click && { delay: PRESS_MS }) });
  }
}

export interface Everyday {
  phrase: Phrase;
  run(world: EverydayWorld, words: string, session?: Session): Promise<void>;
  runIn(context: StepContext, words: string): Promise<void>;
}

/** Such a step does nothing to the page. */
export function onlyLooks(words: string): boolean {
  return /^(check|ask the human|I wait|I remember|I judge only)\s/.test(words);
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

/** An error page is the likeliest reason why a thing is not there. */
function withStatus({ network, page }: StepContext, error: unknown): unknown {
  const status = network.documentOf(page)?.status() ?? 0;
  const isUntold = error instanceof VerifyError && status >= 400 && !error.message.includes(`HTTP ${status}`);
  return isUntold ? new VerifyError(`${error.message}\nThe server has answered HTTP ${status} for this page.`) : error;
}

export function everyday<Template extends string>(
  template: Template,
  work: (context: StepContext, ...values: ValuesOf<Template>) => Promise<unknown>,
): Everyday {
  const phrase = new Phrase(template);
  const runIn: Everyday['runIn'] = async (context, words) => {
    const { values = [], within = [] } = phrase.read(words, context.fillIn) ?? {};
    context.within = within;
    context.words = words;
    context.isAsItStands = /as\s+it\s+stands$/.test(words);
    const act = (): Promise<void> =>
      work(context, ...(values as ValuesOf<Template>)).then(
        () => {},
        (error: unknown) => Promise.reject(withStatus(context, inPlainWords(error))),
      );
    return context.variables.size === 0 ? act() : context.session.current().privately(act);
  };
  return { phrase, runIn, run: (world, words, session) => runIn(new StepContext(world, session), words) };
}

/** What to write if the trouble is as it should be. */
export function wayOut({ request }: Trouble): string {
  const once = request
    ? `add this to ${CONFIG_FILE}, once for the project: "background": ["${globFor(request)}"]. Or `
    : '';
  return `If that is as it should be, ${once}end the step with the words: as it stands`;
}

/** No check passes on an error page, or while the answer to a request is still to come. */
export function check<Template extends string>(
  template: Template,
  work: (context: StepContext, ...values: ValuesOf<Template>) => Promise<unknown>,
): Everyday {
  return everyday(`${template}(?:,? as it stands)?` as Template, async (context, ...values) => {
    await work(context, ...values);
    const { network, page, answerMs: waitMs, isAsItStands } = context;
    const [{ overdue }, document] = [network.owed(page, waitMs), network.documentOf(page)];
    if (isAsItStands) return network.takeForLongPolls(overdue);
    // A form that comes back with a 4xx status is no error page.
    const isError = document && document.status() >= (document.request().method() === 'GET' ? 400 : 500);
    const [request] = overdue;
    const trouble = isError
      ? { words: `That is so, but on an error page: the server answered HTTP ${document.status()}` }
      : request && {
          request,
          words: `That is so for now, but ${wordsFor(request)} has had no answer within ${waitMs / 1000} s, which may change it`,
        };
    if (trouble) throw new VerifyError(`${trouble.words}. ${wayOut(trouble)}`);
  });
}
