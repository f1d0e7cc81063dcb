// Takes the pictures of one check, and leaves the page as it was.
import { type Locator, type Page, within } from '../browser/playwright.js';
import { VerifyError } from '../core/errors.js';
import type { Happening } from '../core/screen.js';
import type { Values } from '../core/values.js';
import { inLanguages, type TextRules } from '../core/volatile-text.js';
import { Framed, type InPage, StuckPage, wasStuck } from '../driver/frames.js';
import { Network } from '../driver/network.js';
import { conceal, learnSecrets } from '../driver/page-secrets.js';
import { type Calm, restOf } from '../driver/wait-for-rest.js';
import { devtoolsOf } from '../driver/window-shots.js';
import { MASK_ATTRIBUTE, type SweepOptions } from '../page/protocol.js';
import { secrets } from '../secrets/registry.js';
import { LABEL } from './sheet.js';
import { Shot } from './shot.js';
import { type SweepPlan, type Swept, sweepPage, type Target } from './sweep.js';

const AFTER_SCROLLING_MS = { calmPage: 3000, restlessPage: 300 };
const SNAPSHOT_MS = 3000;

export interface CameraOptions {
  settleMs: number;
  /** How long the page may take over one answer. */
  stuckMs: number;
  scroll: boolean;
  volatileText: TextRules;
  /** What the scenario has remembered or made up. */
  values?: Values;
  /** Each selector, with the setting that it stands in. */
  maskSelectors: [selector: string, setting: string][];
  masks: Locator[];
  /** The selectors of what no picture may show. */
  hide: string[];
  within?: Locator;
  /** Is told what each wait was for. */
  debug?: (text: string) => void;
}

/** For each frame, the texts to put in for those of its nodes. */
export type EarlierTexts = Map<Framed, NonNullable<SweepOptions['earlierTexts']>>;

const labels = new Map<string, Buffer>();

function markMasked(elements: Element[], rule: string): void {
  (globalThis as InPage).__cabinetVerify?.mask(elements, rule);
}

export class Camera {
  readonly top: Framed;
  readonly options: CameraOptions;
  state: Calm = { calm: false, restless: [], waitedFor: [] };
  /** What the browser itself drew when the check began. Scrolling takes it away. */
  nativeUi: Happening[] = [];
  /** Those of the page and its frames, once it has been waited for. */
  languages: string[] = [];
  readonly #page: Page;
  #patienceMs = AFTER_SCROLLING_MS.calmPage;

  constructor(page: Page, options: CameraOptions) {
    this.#page = page;
    this.options = options;
    this.top = new Framed(page.mainFrame(), options.stuckMs);
    Network.of(page.context());
    void devtoolsOf(page);
  }

  get rules(): TextRules {
    return inLanguages(this.options.volatileText, this.languages);
  }

  /** One answer from each frame that gives one. */
  async inFrames<T>(ask: (framed: Framed) => Promise<T>): Promise<T[]> {
    const answers = await Promise.allSettled(this.top.all.map(ask));
    return answers.flatMap((answer) => (answer.status === 'fulfilled' ? [answer.value] : []));
  }

  /** The page may have drawn its masked elements anew since. */
  async #markMasks(): Promise<void> {
    const { maskSelectors, masks } = this.options;
    const bySelector = maskSelectors.flatMap(([selector, setting]) =>
      this.top.all.map((framed) =>
        framed
          .inTime(() => framed.frame.locator(selector).evaluateAll(markMasked, selector))
          .catch((error: Error) => {
            if (/parsing|not a valid/i.test(error.message))
              throw new VerifyError(`${setting} is "${selector}", which is not a list of CSS selectors.`);
          }),
      ),
    );
    const own = masks.filter((mask) => mask.page() === this.#page);
    await Promise.all([
      ...bySelector,
      ...own.map((mask) => within(1000, mask.evaluateAll(markMasked, secrets.cover(`${mask}`)), null)),
    ]);
  }

  /** Without the page's own answer there is no picture. */
  async #conceal(): Promise<void> {
    const inEach = this.top.everyFrame.map((framed) => conceal(framed, this.options.hide));
    await Promise.all([inEach[0], Promise.allSettled(inEach)]);
  }

  async waitForRest(): Promise<void> {
    const { settleMs, debug } = this.options;
    const since = performance.now();
    const prepare = (): Promise<void> => this.#markMasks();
    this.state = await restOf(this.top, { limitMs: settleMs, patienceMs: settleMs, isCheck: true, prepare });
    const { calm, waitedFor } = this.state;
    if (!calm) this.#patienceMs = AFTER_SCROLLING_MS.restlessPage;
    if (waitedFor.length > 0)
      debug?.(
        `waited ${Math.round(performance.now() - since)} ms for ${waitedFor.join(', ')}${calm ? '' : '; the page is not calm yet'}`,
      );
    const [native, languages] = await Promise.all([
      this.inFrames((framed) => framed.ask('nativeUi')),
      this.inFrames((framed) => framed.ask('languages')),
      this.inFrames(learnSecrets),
      this.top.all.length > 1 && prepare(),
    ]);
    this.nativeUi = native.flat();
    this.languages = [...new Set(languages.flat())];
  }

  #settle: SweepPlan['settle'] = async (since) => {
    const { settleMs } = this.options;
    const [limitMs, prepare] = [Math.min(settleMs, this.#patienceMs), (): Promise<void> => this.#markMasks()];
    const { calm, restless, waitedFor } = await restOf(this.top, {
      limitMs,
      patienceMs: settleMs,
      since,
      isCheck: true,
      prepare,
    });
    if (!calm) this.#patienceMs = AFTER_SCROLLING_MS.restlessPage;
    if (waitedFor.length > 0) await this.#conceal();
    return { restless, hasChanged: waitedFor.length > 0 };
  };

  async #element(element: Locator): Promise<Target> {
    const box = await element.boundingBox({ timeout: 5000 });
    const handle = box?.width && box.height ? await element.elementHandle({ timeout: 5000 }) : null;
    const frame = await handle?.ownerFrame();
    const framed = this.top.all.find((each) => each.frame === frame);
    const id = await handle?.evaluate((node) => (globalThis as InPage).__cabinetVerify?.idOf(node));
    await handle?.dispose();
    if (!framed || id === undefined) throw new VerifyError(`The element to judge, ${element}, is not visible.`);
    return { framed, surface: { kind: 'element', id, name: 'the element' } };
  }

  /** A page that navigates meanwhile is waited for again. */
  async #sweep(optionsFor: SweepPlan['optionsFor']): Promise<Swept> {
    const { within: element, scroll } = this.options;
    for (let tries = 1; ; tries++) {
      try {
        await this.#conceal();
        const only = element && (await this.#element(element));
        return await sweepPage(this.top, { only, scroll, optionsFor, settle: this.#settle });
      } catch (error) {
        const isOver = /context was destroyed|navigat|Unable to capture|element is gone|not attached/i.test(`${error}`);
        if (tries === 3 || error instanceof StuckPage || !isOver) throw error;
        await this.waitForRest();
      }
    }
  }

  /** With `steady`, volatile text gives way to placeholders or to earlier texts. */
  async take(steady: boolean | EarlierTexts = false): Promise<Shot> {
    const { volatileText, maskSelectors, masks, hide } = this.options;
    await this.#markMasks();
    const swept = await this.#sweep((framed) => ({
      volatileText,
      steady: steady !== false,
      earlierTexts: steady instanceof Map ? (steady.get(framed) ?? []) : undefined,
    }));
    for (const { label } of swept.parts.slice(1).filter(({ label }) => !labels.has(label)))
      labels.set(
        label,
        Buffer.from(await this.top.ask('drawLabel', label, LABEL.height, `rgb(${LABEL.colour})`), 'base64'),
      );
    const rules = [
      MASK_ATTRIBUTE,
      ...maskSelectors.map(([selector]) => selector),
      ...masks.map(String).map(secrets.cover),
      ...hide,
    ];
    return new Shot(swept, rules, labels);
  }

  async end(): Promise<void> {
    await Promise.allSettled(this.top.everyFrame.map((framed) => framed.ask('endCheck')));
  }
}

/** What the page looks like right now, for a failure. Null where the page is dead or stuck. */
export async function snapshot(page: Page | undefined, hide: string[]): Promise<Buffer | null> {
  if (!page || page.isClosed() || wasStuck(page)) return null;
  const plain = { settleMs: 0, stuckMs: SNAPSHOT_MS, volatileText: [], maskSelectors: [], masks: [] };
  const camera = new Camera(page, { ...plain, hide, scroll: true });
  const taken = camera
    .inFrames(learnSecrets)
    .then(() => camera.take())
    .finally(() => camera.end());
  return within(
    SNAPSHOT_MS * 4,
    taken.then((shot) => shot.png()),
    null,
  );
}
