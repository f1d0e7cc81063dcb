// Follows a worker's browser contexts, and notes what happens in them between one human check and the next.

import { basename, join } from 'node:path';
import { type BrowserContext, type Dialog, type Page, within } from '../browser/playwright.js';
import { sha256 } from '../core/ids.js';
import type { Happening } from '../core/screen.js';
import { parseJson } from '../core/text.js';
import type { Piece } from '../downloads/content.js';
import { coverSecretsIn } from '../downloads/cover-secrets.js';
import { BINDING, type News, type Notice, type PageSettings } from '../page/protocol.js';
import { secrets } from '../secrets/registry.js';
import { Network } from './network.js';
import { PageLog } from './page-log.js';
import { addPageScript } from './page-script.js';

const MOST_NOTED = 200;
const SAVING_MS = 60_000;

/** A download that failed has no path. */
export interface Saved {
  name: string;
  path: string | null;
  /** What it held before its secrets were taken out, if it had any. */
  bareContent?: Piece[] | null;
}

export type Noted = Happening & Partial<Pick<Notice, 'id' | 'within'>>;

/** Playwright answers a dialog by itself only while nobody listens. */
function answerAlone(context: BrowserContext, dialog: Dialog): void {
  const listeners = (emitter: unknown): number => (emitter as NodeJS.EventEmitter | null)?.listenerCount('dialog') ?? 0;
  if (listeners(context) + listeners(dialog.page()) > 1) return;
  (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()).catch(() => {});
}

export class Watcher {
  readonly pages = new PageLog();
  readonly #settings: PageSettings & { background: string[] };
  readonly #newFolder: () => string;
  /** Whether each is still open. */
  readonly #contexts = new WeakMap<BrowserContext, boolean>();
  #noted: { context: BrowserContext; happening: Noted }[] = [];
  #saving: Promise<Saved>[] = [];
  #alerts: string[] = [];

  /** Each download is saved in a new folder. */
  constructor(settings: PageSettings & { background: string[] }, newFolder: () => string) {
    this.#settings = settings;
    this.#newFolder = newFolder;
  }

  #note(context: BrowserContext, happening: Noted): void {
    const own = this.#noted.filter((other) => other.context === context && other.happening.kind === happening.kind);
    const kept =
      own.length < MOST_NOTED
        ? happening
        : { kind: happening.kind, text: `more than ${MOST_NOTED}, of which the rest are not compared` };
    if (!own.some((other) => other.happening.text === kept.text && other.happening.digest === kept.digest))
      this.#noted.push({ context, happening: kept });
  }

  /** Keeps a file for the next question. */
  save(name: string, saveAs: (path: string) => Promise<void>): void {
    const path = join(this.#newFolder(), basename(secrets.cover(name)).replace(/^\.*$/, 'download'));
    this.#saving.push(
      within(
        SAVING_MS,
        saveAs(path).then(() => ({ name, path, bareContent: coverSecretsIn(path) })),
        { name, path: null },
      ),
    );
  }

  async watch(context: BrowserContext): Promise<void> {
    if (this.#contexts.has(context)) return;
    this.#contexts.set(context, true);
    Network.of(context, this.#settings.background);
    this.pages.watch(context);
    const follow = (page: Page): void =>
      void page.on('download', (download) => this.save(download.suggestedFilename(), (path) => download.saveAs(path)));
    for (const page of context.pages()) follow(page);
    context.on('page', follow).on('close', () => this.#contexts.set(context, false));
    context.on('request', (request) => request.isNavigationRequest() && secrets.addAddress(request.url()));
    context.on('dialog', (dialog) => {
      const filledIn = dialog.defaultValue() && ` [${dialog.defaultValue()}]`;
      this.#note(context, { kind: 'dialog', text: `${dialog.type()}: ${dialog.message()}${filledIn}` });
      if (dialog.type() === 'alert') this.#alerts = [...this.#alerts.slice(-MOST_NOTED), dialog.message()];
      answerAlone(context, dialog);
    });
    context.on('weberror', (event) => {
      const { name, message } = event.error();
      // The address differs between a laptop and CI.
      const text = `${name ? `${name}: ` : ''}${message.split('\n', 1)[0]}`.replace(/\bhttps?:\/\/[^/\s'"]+/g, '');
      this.#note(context, { kind: 'page-error', text });
    });
    await Promise.all([
      addPageScript(context, this.#settings),
      context.exposeBinding(BINDING, (_source, text) => this.#hear(context, (parseJson(`${text}`) ?? {}) as News)),
    ]);
  }

  #hear(context: BrowserContext, news: News): void {
    if ('typing' in news) secrets.addTyping(`${news.typing}`);
    else if ('links' in news) this.pages.add(news.links);
    else if ('notice' in news) {
      const { text, colours, id, within: around = [] } = news.notice;
      this.#note(context, {
        kind: 'notice',
        text: `${text}`,
        digest: sha256(`${colours}`, 8),
        id,
        within: [around].flat(),
      });
    }
  }

  /** What the browser's alerts have said since they were last forgotten. */
  get alerts(): readonly string[] {
    return this.#alerts;
  }

  forgetAlerts(): void {
    this.#alerts = [];
  }

  /** Those since they were last taken. */
  takeDownloads(): Promise<Saved[]> {
    return Promise.all(this.#saving.splice(0));
  }

  /** What was noted in this context, and in those that no check can judge any more. */
  noted(context: BrowserContext): Noted[] {
    return this.#noted
      .filter((each) => each.context === context || !this.#contexts.get(each.context))
      .map(({ happening }) => happening);
  }

  /** These, or else all of it. */
  forget(taken?: Noted[]): void {
    this.#noted = this.#noted.filter(({ happening }) => taken?.includes(happening) === false);
  }
}
