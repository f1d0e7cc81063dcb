// Talks to the runtime's script in a page and in the frames within it. A frame that is stuck holds nothing up for long.
import { type Frame, type Page, within } from '../browser/playwright.js';
import { VerifyError } from '../core/errors.js';
import { ensure } from '../core/text.js';
import type { PageApi } from '../page/api.js';
import { pageScript } from './page-script.js';

const FRAME_LIMIT_MS = 3000;

type Answer<Name extends keyof PageApi> = Awaited<ReturnType<PageApi[Name]>>;

/** What the script puts on `globalThis`. */
export interface InPage {
  __cabinetVerify?: { idOf(node: Node): number; mask: PageApi['mask'] };
}

/** Runs in the page, on what one of Playwright's selectors has found. */
export function idsOf(elements: Node[]): number[] {
  return elements.flatMap((element) => (globalThis as InPage).__cabinetVerify?.idOf(element) ?? []);
}

export class StuckPage extends VerifyError {}

const stuck = new WeakSet<Page>();
const hostIds = new WeakMap<Frame, number>();

export function wasStuck(page: Page): boolean {
  return stuck.has(page);
}

async function hostIdOf(frame: Frame): Promise<number | undefined> {
  if (hostIds.has(frame)) return hostIds.get(frame);
  const host = await frame.frameElement();
  const id = await host.evaluate((element) => (globalThis as InPage).__cabinetVerify?.idOf(element));
  host.dispose().catch(() => {});
  if (id !== undefined) hostIds.set(frame, id);
  return id;
}

export class Framed {
  readonly frame: Frame;
  /** The frame around it, and the id of its element there. */
  readonly host: { parent: Framed; id: number } | null;
  readonly #limitMs: number;
  readonly #children = new Map<Frame, Framed>();
  readonly #others = new Map<Frame, Framed>();
  #silence: Error | null = null;

  constructor(frame: Frame, limitMs: number, host: Framed['host'] = null) {
    this.frame = frame;
    this.#limitMs = limitMs;
    this.host = host;
  }

  /** Itself, and each frame within it that has been spoken to. */
  get all(): Framed[] {
    return [this, ...[...this.#children.values()].flatMap((child) => child.all)];
  }

  /** `all`, and the page's other frames that have a document, such as masked ones. */
  get everyFrame(): Framed[] {
    const { all } = this;
    const others = this.frame
      .page()
      .frames()
      .filter((frame) => frame.url() && !all.some((each) => each.frame === frame));
    return [...all, ...others.map((frame) => ensure(this.#others, frame, () => new Framed(frame, FRAME_LIMIT_MS)))];
  }

  /** Once it has failed to answer in time, it is not waited for again. */
  async inTime<T>(work: () => Promise<T>): Promise<T> {
    if (this.#silence) throw this.#silence;
    const answer = work();
    const ended = (): boolean => true;
    if (await within(this.#limitMs, answer.then(ended, ended), false)) return answer;
    const seconds = Math.round(this.#limitMs / 100) / 10;
    const isInner = this.frame.parentFrame() !== null;
    if (!isInner) stuck.add(this.frame.page());
    this.#silence = isInner
      ? new Error('A frame did not answer.')
      : new StuckPage(
          `The page did not answer for ${seconds} s, so it has no picture. Is a script stuck, or a dialog open?`,
        );
    throw this.#silence;
  }

  ask<Name extends keyof PageApi>(name: Name, ...args: Parameters<PageApi[Name]>): Promise<Answer<Name>> {
    const call = `globalThis.__cabinetVerify?.answer('${name}', ${JSON.stringify(args)})`;
    return this.inTime(async () => {
      const text =
        (await this.frame.evaluate<string | undefined>(call)) ??
        (await this.frame.evaluate<string>(`${pageScript(this.frame.page().context())}; ${call}`));
      return JSON.parse(text);
    });
  }

  /** Waits until it has drawn once more. A frame that may run no scripts never says so. */
  async drawn(): Promise<void> {
    await within(300, this.frame.evaluate(`globalThis.__cabinetVerify?.answer('nextFrame', [])`), null);
  }

  /** The frame in the element with this id. An `<object>` may hold none. */
  async child(id: number): Promise<Framed | null> {
    for (const frame of this.frame.childFrames()) {
      if ((await within(FRAME_LIMIT_MS, hostIdOf(frame), undefined)) !== id) continue;
      const child = this.#children.get(frame) ?? new Framed(frame, FRAME_LIMIT_MS, { parent: this, id });
      this.#children.set(frame, child);
      return child;
    }
    return null;
  }
}
