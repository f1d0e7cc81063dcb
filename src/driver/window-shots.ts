// Pictures the window as it stands, at one pixel for each CSS pixel. The view is never resized.
import { type CDPSession, type Page, within } from '../browser/playwright.js';
import { sha256 } from '../core/ids.js';
import { sizeOfPng } from '../core/png.js';
import { areaOf, intersection, type Rect, rounded, without } from '../core/rect.js';
import { withoutFontWait } from '../internals/playwright-font-wait.js';
import type { Opened } from '../page/protocol.js';
import type { Framed } from './frames.js';

export interface WindowShot {
  png: Buffer;
  /** The part of the window that it shows. */
  rect: Rect;
}

const sessions = new WeakMap<Page, Promise<CDPSession | null>>();

/** Only Chromium has one. */
export function devtoolsOf(page: Page): Promise<CDPSession | null> {
  const session = sessions.get(page) ?? within(5000, page.context().newCDPSession(page), null);
  sessions.set(page, session);
  return session;
}

export function windowPng(top: Framed, devtools: CDPSession | null): Promise<Buffer> {
  return top.inTime(async () => {
    // With a clip, Chromium emulates another view for a moment, which a page may notice.
    const shot = await devtools?.send('Page.captureScreenshot', { optimizeForSpeed: true });
    if (shot) return Buffer.from(shot.data, 'base64');
    const style = '* { scrollbar-color: transparent transparent !important }';
    return withoutFontWait(() => top.frame.page().screenshot({ scale: 'css', caret: 'initial', style, timeout: 0 }));
  });
}

export class WindowShots {
  readonly #top: Framed;
  readonly #page: Page;
  readonly #opened: Opened;
  #hasZoomed = false;
  /** How many pixels wide Chromium has drawn the window. */
  #drawnWidth: number | undefined;

  constructor(top: Framed, opened: Opened) {
    this.#top = top;
    this.#page = top.frame.page();
    this.#opened = opened;
  }

  async #png(devtools: CDPSession | null): Promise<Buffer> {
    const png = await windowPng(this.#top, devtools);
    if (devtools) this.#drawnWidth ??= sizeOfPng(png)?.width;
    return png;
  }

  /** What decides the pixels besides the page. A browser that we did not start may draw for a denser display. */
  get environment(): string {
    const { window, pixelRatio, fonts } = this.#opened;
    const [browser, viewport] = [this.#page.context().browser(), this.#page.viewportSize()];
    const { width, height } = viewport ?? window;
    const build = `${browser?.browserType().name() ?? 'chromium'} ${browser?.version()}`;
    const scale = viewport ? Number(((this.#drawnWidth ?? width) / width).toFixed(2)) : 1;
    const display = scale > 1 ? `, display scale ${scale}` : '';
    return `${build}, ${process.platform}, ${width}x${height}@${pixelRatio}, fonts ${sha256(fonts, 6)}${display}`;
  }

  /** Whether the screen shows only a part of the page's window. */
  get isWider(): boolean {
    const { window, visual } = this.#opened;
    return window.width > (this.#page.viewportSize() ?? window).width + 1 || visual.scale !== 1;
  }

  /** One picture, or several where a phone shows a page that is wider than it. */
  async take(wanted: Rect): Promise<WindowShot[]> {
    const devtools = await devtoolsOf(this.#page);
    const { window, visual } = this.#opened;
    const screen = { x: 0, y: 0, ...(this.#page.viewportSize() ?? window) };
    const { isWider } = this;
    if (!devtools || !isWider) return [{ png: await this.#png(devtools), rect: isWider ? rounded(visual) : screen }];
    if (!this.#hasZoomed) await devtools.send('Emulation.setPageScaleFactor', { pageScaleFactor: 1 });
    this.#hasZoomed = true;
    const shots: WindowShot[] = [];
    for (let left = [wanted]; left[0]; ) {
      const [x, y] = [
        Math.min(left[0].x, window.width - screen.width),
        Math.min(left[0].y, window.height - screen.height),
      ];
      const rect = rounded({ ...screen, ...(await this.#top.ask('pan', { ...screen, x, y })) });
      shots.push({ png: await this.#png(devtools), rect });
      // The last pixel of the window may be out of reach.
      left = without(left, [areaOf(intersection(rect, left[0])) > 0 ? rect : left[0]]);
    }
    return shots;
  }

  async putBack(): Promise<void> {
    if (!this.#hasZoomed) return;
    const { visual } = this.#opened;
    await (await devtoolsOf(this.#page))?.send('Emulation.setPageScaleFactor', { pageScaleFactor: visual.scale });
    await this.#top.ask('pan', visual);
  }
}
