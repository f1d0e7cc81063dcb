// Takes full-page pictures of a settled page, and leaves the page as it was.

import { setTimeout as sleep } from 'node:timers/promises';
import { freeze, ignoreChangesIn, type Layout, selectorAround, thaw } from '../browser/in-page.js';
import { type Locator, type Page, within } from '../browser/playwright.js';
import { type Bitmap, compare, decode, sharedMasks } from '../changes/compare-pixels.js';
import { VerifyError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { sizeOfPng } from '../core/png.js';
import type { PictureFacts, Rect } from '../core/question.js';
import { sha256 } from '../core/text.js';
import { withoutFontWait } from '../internals/playwright-font-wait.js';
import { type Calm, waitForCalm } from './wait-for-calm.js';

const FRAME_GAP_MS = 200;
const FRAME_LIMIT_MS = 90_000;

export interface CameraOptions {
  settleMs: number;
  maskSelector?: string;
  masks?: Locator[];
  within?: Locator;
  /** Is told what each wait was for. */
  debug?: (text: string) => void;
}

export interface Shot {
  png: Buffer;
  facts: PictureFacts;
  /** Decoded on first use. */
  bitmap(): Bitmap | null;
}

function onPage(box: Rect, { scrollX, scrollY }: Layout, margin: number): Rect {
  const [x, y] = [Math.floor(box.x + scrollX) - margin, Math.floor(box.y + scrollY) - margin];
  return {
    x,
    y,
    width: Math.ceil(box.x + scrollX + box.width) + margin - x,
    height: Math.ceil(box.y + scrollY + box.height) + margin - y,
  };
}

function sameFrame(a: Shot, b: Shot): boolean {
  if (a.png.equals(b.png)) return true;
  const [first, second] = b.facts.masks.length > 0 ? [a.bitmap(), b.bitmap()] : [];
  return Boolean(first && second && compare(first, second, sharedMasks(b.facts.masks, a.facts.masks)).pixels === 0);
}

export class Camera {
  readonly #page: Page;
  readonly #options: CameraOptions;
  #state: Calm = { calm: false, loading: false, waitedFor: [] };
  #origin = { x: 0, y: 0 };

  constructor(page: Page, options: CameraOptions) {
    this.#page = page;
    this.#options = options;
  }

  async #waitForCalm(limitMs: number): Promise<void> {
    const since = performance.now();
    this.#state = await waitForCalm(this.#page, limitMs, this.#options.settleMs);
    const { calm, waitedFor } = this.#state;
    if (waitedFor.length > 0)
      this.#options.debug?.(
        `waited ${Math.round(performance.now() - since)} ms for ${waitedFor.join(', ')}${calm ? '' : '; the page is not calm yet'}`,
      );
  }

  /** The boxes of all masked elements, in viewport coordinates. */
  async #maskBoxes(): Promise<Rect[]> {
    const { maskSelector, masks = [] } = this.#options;
    const selectors = maskSelector ? ['[data-verify-mask]', maskSelector] : ['[data-verify-mask]'];
    const main = this.#page.mainFrame();
    const inMain = selectors.map((selector) =>
      main
        .locator(selector)
        .elementHandles()
        .catch((error: Error) => {
          if (!/parsing|not a valid/i.test(error.message)) return [];
          throw new VerifyError(`CABINET_VERIFY_MASK is "${selector}", which is not a list of CSS selectors.`);
        }),
    );
    const frames = this.#page.frames().filter((frame) => frame !== main);
    const others = [
      ...frames.flatMap((frame) => selectors.map((selector) => frame.locator(selector))),
      ...masks.filter((mask) => mask.page() === this.#page),
    ];
    const handles = (
      await Promise.all([...inMain, ...others.map((locator) => within(1000, locator.elementHandles(), []))])
    ).flat();
    const boxes = handles.map(async (handle) => {
      const [box] = await within(2000, Promise.all([handle.boundingBox(), handle.evaluate(ignoreChangesIn)]), []);
      handle.dispose().catch(() => {});
      return box ?? [];
    });
    return (await Promise.all(boxes)).flat();
  }

  async #area(layout: Layout): Promise<Rect> {
    const { within: element } = this.#options;
    if (!element) return { x: 0, y: 0, width: layout.width, height: layout.height };
    const box = await element.boundingBox({ timeout: 5000 });
    if (!box?.width || !box.height) throw new VerifyError(`The element to judge, ${element}, is not visible.`);
    return onPage(box, layout, 0);
  }

  async #screenshot(clip: Rect | undefined, engine: string): Promise<Buffer> {
    const style = engine === 'chromium' ? undefined : '* { scrollbar-color: transparent transparent !important }';
    const take = (): Promise<Buffer> =>
      this.#page.screenshot({
        fullPage: true,
        clip,
        animations: 'disabled',
        caret: 'hide',
        scale: 'css',
        style,
        timeout: 60_000,
      });
    return this.#state.loading ? withoutFontWait(take) : take();
  }

  /** One frame of the page as it is now. A page that navigates meanwhile is waited for again. */
  async frame(): Promise<Shot> {
    for (let tries = 1; ; tries++) {
      const taken = await within(
        FRAME_LIMIT_MS,
        this.#takeFrame().catch((error: Error) => error),
        null,
      );
      if (!taken)
        throw new VerifyError(
          `The page did not answer for ${FRAME_LIMIT_MS / 1000} s, so it has no picture. Is a script stuck?`,
        );
      if (!(taken instanceof Error)) return taken;
      if (tries === 3 || !/context was destroyed|navigat|Unable to capture/i.test(taken.message)) throw taken;
      await this.#waitForCalm(this.#options.settleMs);
    }
  }

  async #takeFrame(): Promise<Shot> {
    const page = this.#page;
    const browser = page.context().browser();
    const engine = browser?.browserType().name() ?? 'chromium';
    try {
      const [layout, before] = await Promise.all([page.evaluate(freeze), this.#maskBoxes(), page.hideHighlight()]);
      const area = await this.#area(layout);
      const width = Math.min(area.width, 16_384);
      const height = Math.min(area.height, Math.floor(LIMITS.picturePixels / width));
      const cut = width < area.width || height < area.height;
      const png = await this.#screenshot(cut || this.#options.within ? { ...area, width, height } : undefined, engine);
      const boxes = [...before, ...(before.length > 0 ? await this.#maskBoxes() : [])].map((box) =>
        onPage(box, layout, 1),
      );
      const masks = [
        ...new Map(
          boxes.map((box) => [JSON.stringify(box), { ...box, x: box.x - area.x, y: box.y - area.y }]),
        ).values(),
      ];
      const [viewport, fonts = ''] = layout.rendering.split('|');
      const environment = `${engine} ${browser?.version()}, ${process.platform}, ${viewport}, fonts ${sha256(fonts, 6)}`;
      this.#origin = area;
      let bitmap: Bitmap | null = null;
      const facts = { ...(sizeOfPng(png) ?? { width, height }), masks, settled: this.#state.calm, cut, environment };
      return { png, facts, bitmap: () => (bitmap ??= decode(png)) };
    } finally {
      await within(2000, page.evaluate(thaw), null);
    }
  }

  /** The first frame once the page is calm, or the wait is over. */
  async first(): Promise<Shot> {
    const { settleMs } = this.#options;
    const brief = Math.min(settleMs, 400);
    await this.#waitForCalm(brief);
    if (!this.#state.calm) {
      // Marks the masked elements, whose changes then no longer keep the page from being calm.
      await this.#maskBoxes();
      await this.#waitForCalm(settleMs - brief);
    }
    return this.frame();
  }

  /** Takes frames until two in a row agree. If none do, the last one is marked as not settled. */
  async steady(first: Shot): Promise<Shot> {
    const deadline = performance.now() + this.#options.settleMs / 2;
    for (let previous = first, frames = 1; ; frames++) {
      this.#options.debug?.(`waiting ${FRAME_GAP_MS} ms for a second frame that agrees with the last`);
      await sleep(FRAME_GAP_MS);
      const shot = await this.frame();
      const still = sameFrame(previous, shot);
      if (still || (frames >= 2 && performance.now() >= deadline))
        return { ...shot, facts: { ...shot.facts, settled: still && !this.#state.loading } };
      previous = shot;
    }
  }

  /** A selector for the element under a region of the last picture. */
  selectorAt(region: Rect): Promise<string | null> {
    return within(
      2000,
      this.#page.evaluate(selectorAround, { ...region, x: region.x + this.#origin.x, y: region.y + this.#origin.y }),
      null,
    );
  }
}

/** What the page looks like right now, for a failure. Null where the page is dead or stuck. */
export async function snapshot(page: Page | undefined): Promise<Buffer | null> {
  if (!page || page.isClosed()) return null;
  return (await within(8000, new Camera(page, { settleMs: 0 }).first(), null))?.png ?? null;
}
