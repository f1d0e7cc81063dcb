// The browser's side of a recording: what its pages tell, and which tab the user is on.
import type { BrowserContext, BrowserDownload, Dialog, Frame, Page } from '../browser/playwright.js';
import { within } from '../browser/playwright.js';
import { parseJson } from '../core/text.js';
import { type Message, RECORDER_BINDING, type RecorderState, type Typed } from '../page/recorder/protocol.js';

const ANSWER_MS = 3000;

export interface Hearer {
  message(message: Message, frame: Frame): void;
  /** The user has gone there with the address bar. */
  opened(page: Page, address: string, how: string): void;
  newTab(page: Page): void;
  download(file: BrowserDownload): void;
  dialog(dialog: Dialog): void;
  closed(): void;
}

export class LivePage {
  readonly state: RecorderState = { mode: 'paused', isBusy: false, note: '', names: {} };
  hearer: Hearer | null = null;
  readonly #contexts: BrowserContext[] = [];
  /** Where each tab is going, before any redirect, and whether its own page has sent it there. */
  readonly #going = new WeakMap<Page, { address?: string; isOwn?: boolean }>();

  /** For each new context. */
  async watch(context: BrowserContext): Promise<void> {
    this.#contexts.push(context);
    context.on('page', (page) => this.#follow(page));
    context.on('request', (request) => {
      if (!request.isNavigationRequest() || request.redirectedFrom() || request.serviceWorker()) return;
      try {
        const frame = request.frame();
        if (!frame.parentFrame())
          this.#going.set(frame.page(), { ...this.#going.get(frame.page()), address: request.url() });
      } catch {
        // A new tab's first request comes before its frame.
      }
    });
    await context.exposeBinding(RECORDER_BINDING, ({ frame }, text) => {
      const message = parseJson(`${text}`) as Message | null;
      if (message) this.#hear(message, frame);
      return this.state;
    });
  }

  #follow(page: Page): void {
    this.#going.set(page, { isOwn: true });
    this.hearer?.newTab(page);
    page.on('download', (file) => {
      this.#going.delete(page);
      this.hearer?.download(file);
    });
    page.on('close', () => page.context().pages().length === 0 && this.hearer?.closed());
  }

  #hear(message: Message, frame: Frame): void {
    const page = frame.page();
    const { address, isOwn } = this.#going.get(page) ?? {};
    if (message.type === 'leaving') this.#going.set(page, { address, isOwn: true });
    else if (message.type !== 'arrived') this.hearer?.message(message, frame);
    else if (frame.url() !== 'about:blank') {
      this.#going.delete(page);
      if (!isOwn && address && message.how !== 'unknown' && this.state.mode !== 'paused')
        this.hearer?.opened(page, address, message.how);
    }
  }

  listen(context: BrowserContext, hearer: Hearer): void {
    this.hearer = hearer;
    for (const page of context.pages()) this.#going.delete(page);
    context.on('dialog', (dialog) => this.hearer?.dialog(dialog)).on('close', () => this.hearer?.closed());
  }

  #inEachFrame<T>(call: string): Promise<(T | undefined)[]> {
    const frames = this.#contexts.flatMap((context) => context.pages()).flatMap((page) => page.frames());
    return Promise.all(
      frames.map((frame) =>
        within(ANSWER_MS, frame.evaluate<T>(`globalThis.__cabinetVerifyRecorder?.${call}`), undefined),
      ),
    );
  }

  async show(change: Partial<RecorderState>): Promise<void> {
    Object.assign(this.state, change);
    await this.#inEachFrame(`show(${JSON.stringify(this.state)})`);
  }

  async takeSecrets(): Promise<Typed[]> {
    return (await this.#inEachFrame<Typed[]>('takeSecrets()')).flatMap((each) => each ?? []);
  }
}
