// Tells when a page has loaded, for a check that a page with nothing on it would pass too.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '../browser/playwright.js';
import { Framed } from '../driver/frames.js';
import { awaitedAnswer, missingAnswer } from '../driver/network.js';
import { waitForCalm } from '../driver/wait-for-rest.js';
import { ANSWER_MS, readPage } from './page-text.js';
import { NotYet } from './retry.js';
import type { StepContext } from './step-context.js';

const QUIET_MS = 300;

async function doubtAbout(page: Page): Promise<string | undefined> {
  if (!/^(https?|file|data|blob):/.test(page.url())) return 'no page is open';
  const all = await readPage(page, null);
  const isBlank = !all.some(({ text }) => /\p{L}|\p{N}/u.test(text));
  return missingAnswer(page) ?? all.find(({ busy }) => busy)?.busy ?? (isBlank ? 'it shows no text at all' : undefined);
}

export class Loading {
  readonly #context: StepContext;
  readonly #since = performance.now();
  #quiet: { state: string; since: number } | undefined;

  constructor(context: StepContext) {
    this.#context = context;
  }

  /** Throws `NotYet` until the page has loaded and `state`, which is what the check has found, has held for a moment. */
  async confirm(state: string): Promise<void> {
    const { page, waitMs, isAsItStands } = this.#context;
    const isEarly = performance.now() - this.#since < 0.5 * waitMs;
    const doubt = isAsItStands ? isEarly && awaitedAnswer(page) : await doubtAbout(page);
    // A page may set one timer after another for good.
    const dueIn = doubt ? 0 : await new Framed(page.mainFrame(), ANSWER_MS).ask('timersDueIn');
    const isDue = dueIn > 0 && performance.now() - this.#since + dueIn < 0.5 * waitMs;
    if (doubt || isDue || this.#quiet?.state !== state) this.#quiet = { state, since: performance.now() };
    if (doubt)
      throw new NotYet(
        () =>
          `The page has not loaded: ${doubt}. If that is as it should be, end the step with the words: as it stands`,
      );
    if (performance.now() - this.#quiet.since >= Math.min(QUIET_MS, waitMs / 4)) return;
    await Promise.all([waitForCalm(page, QUIET_MS), sleep(20)]);
    throw new NotYet(() => 'The page has not loaded: it keeps changing.');
  }
}
