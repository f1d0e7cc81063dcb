// Writes what waits as one file: the review page, with all that its server would have given it.
import { readFileSync } from 'node:fs';
import { VerifyError } from '../core/errors.js';
import { sha256 } from '../core/ids.js';
import { LIMITS, sizeLabel } from '../core/limits.js';
import { hidesAll } from '../core/screen.js';
import { plural, someOf } from '../core/text.js';
import { decodeText } from '../files/text-file.js';
import { loadPicture, pictureBytes } from '../ledger/pictures.js';
import { shownScreen } from '../ledger/shown-screen.js';
import { Markup, markup } from '../reports/formats/escape.js';
import { PAGE_BYTES } from '../reports/formats/figures.js';
import { dataScript, headOf, inlineScript, stylesheet } from '../reports/formats/page.js';
import { lossless } from '../reports/formats/shrink.js';
import { withoutSelectors } from '../reports/sign-off/plain-words.js';
import { downloadChanges } from '../review/download-changes.js';
import { downloadReply } from '../review/downloads.js';
import type { Queued } from '../review/items.js';
import { partNames } from '../review/part-names.js';
import type { Found, ReviewQueue } from '../review/queue.js';
import type { ExportedReview, ReviewFile, ReviewItem } from '../review/wire.js';
import { mayHoldSecrets } from '../secrets/names.js';
import { secrets } from '../secrets/registry.js';
import { readConfig } from '../settings/config-file.js';

const PAGE = new URL('../review/page/', import.meta.url);
const STYLES = ['theme.css', 'layout.css', 'check.css', 'viewer.css'];

interface File {
  path: string;
  type: string;
  bytes: Buffer;
}

export class ReviewExport {
  readonly warnings: string[] = [];
  readonly items: ReviewItem[];
  readonly #root: string;
  readonly #queue: ReviewQueue;
  readonly #hide: string[];
  readonly #screens: ExportedReview['screens'] = {};
  readonly #replies: ExportedReview['replies'] = {};
  readonly #files: File[] = [];
  readonly #pictures: string[];
  readonly #bytes: number;

  constructor(root: string, queue: ReviewQueue) {
    [this.#root, this.#queue, this.#hide] = [root, queue, readConfig(root).hide];
    const waiting = queue.state().items.filter(({ toDecide, live }) => toDecide && !live);
    const left = new Map<string, string[]>();
    this.items = waiting.flatMap((item) => {
      const found = queue.find(item);
      const why = found && this.#whyNot(item, found.queued);
      if (why) left.set(why, [...(left.get(why) ?? []), item.checkId]);
      return found && !why ? this.#exported(item, found) : [];
    });
    for (const [why, ids] of left) this.warnings.push(`${someOf(ids)} left out, as ${why}. Run again to include that`);
    const pictures = this.items.flatMap((item) => [
      item.picture,
      item.earlierPicture,
      ...item.earlier.map((each) => each.picture),
    ]);
    this.#pictures = [...new Set(pictures.filter((path) => path !== null))];
    this.#bytes = [
      ...this.#pictures.map((path) => pictureBytes(root, path)),
      ...this.#files.map(({ bytes }) => bytes.length),
    ].reduce((a, b) => a + b, 0);
    if (this.#bytes > LIMITS.exportedBytes)
      throw new VerifyError(
        `The pictures of ${plural(this.items.length, 'waiting check')} are over the limit of ${sizeLabel(LIMITS.exportedBytes)} for one file. Judge some of them here first, or name one run.`,
      );
  }

  #whyNot({ picture }: ReviewItem, { capture, isEdited }: Queued): string | null {
    if (isEdited) return 'the steps were edited since';
    if (picture !== null && !hidesAll(capture, this.#hide)) return 'the picture is older than a "hide" rule';
    return picture !== null && !loadPicture(this.#root, picture) ? 'the picture is missing' : null;
  }

  /** What stays in the folder in a sync stays here too. A screen is judged with its downloads, so it says what is missing. */
  #download(found: Found, file: ReviewFile, at: number): ReviewFile | string {
    const { capture } = found.queued;
    try {
      const { headers = {}, body = '' } = downloadReply(this.#root, capture, at, false, LIMITS.sharedDownloadBytes);
      const bytes = Buffer.from(body);
      if (capture.downloads?.[at]?.holdsPassword || mayHoldSecrets(file.name) || secrets.isIn(decodeText(bytes)))
        return `"${file.name}" is left out of this file, as it may hold secrets.`;
      this.#files.push({ path: file.url, type: headers['content-type'] ?? '', bytes });
    } catch (error) {
      if (!(error instanceof VerifyError)) throw error;
      return `"${file.name}" is left out of this file, as it is too large or missing.`;
    }
    if (file.shownAs === 'text' || file.shownAs === 'table') {
      const { headers, body } = downloadReply(this.#root, capture, at, true);
      this.#replies[`${file.url}/text`] = { headers, body: `${body}` };
    }
    if (file.isChanged)
      this.#replies[`${file.url}/changes`] = { body: JSON.stringify(downloadChanges(found, at, this.#queue.redact)) };
    return file;
  }

  #exported(item: ReviewItem, found: Found): ReviewItem {
    const { capture, captures, issues } = found.queued;
    const all = [...captures, ...issues.map((issue) => issue.capture)];
    const shown = (path: string | null): string | null => {
      const takers = this.#hide.length > 0 ? [...all, ...found.project.history.all('capture')] : [];
      const isSafe =
        this.#hide.length === 0 || takers.some((each) => each.picture === path && hidesAll(each, this.#hide));
      return isSafe ? path : null;
    };
    const files = item.files.map((file, at) => this.#download(found, file, at));
    const missing = files.filter((file) => typeof file === 'string');
    this.warnings.push(...missing.map((why) => `${item.checkId}: ${why}`));
    this.#screens[item.id] = shownScreen(found.project, capture, issues);
    const parts = `api/parts/${encodeURIComponent(item.runId)}/${encodeURIComponent(item.id)}`;
    if (item.parts.length > 1) this.#replies[parts] = { body: JSON.stringify(partNames(this.#root, capture)) };
    return {
      ...item,
      counted: true,
      place: '',
      steps: item.steps.map(withoutSelectors),
      outdated: null,
      suggestion: null,
      maskSuggestion: null,
      downloads: [],
      files: files.filter((file) => typeof file !== 'string'),
      happenings: [...item.happenings, ...missing.map((text) => ({ kind: 'download' as const, text }))],
      earlierPicture: shown(item.earlierPicture),
      earlier: item.earlier.map((each) => ({ ...each, picture: each.isOpen ? shown(each.picture) : null })),
    };
  }

  /** No picture loses a pixel, as a person is to judge it. */
  async *#embedded(): AsyncGenerator<File> {
    yield* this.#files;
    for (const path of this.#pictures) {
      const png = loadPicture(this.#root, path);
      const webp = png && this.#bytes > 0.7 * PAGE_BYTES ? await lossless(png) : null;
      if (png) yield webp ? { path, type: 'image/webp', bytes: webp } : { path, type: 'image/png', bytes: png };
    }
  }

  async *page(): AsyncGenerator<string> {
    const { items } = this;
    const project = readConfig(this.#root).name ?? this.#queue.state().project;
    const gate = { open: false, summary: '', problems: [], scenarios: [] };
    const review: ExportedReview = {
      state: { project, runId: null, items, running: [], gate },
      run: items[0]?.runId ?? '',
      screens: this.#screens,
      replies: this.#replies,
    };
    const id = sha256(JSON.stringify([this.#screens, items.map(({ revision }) => revision)]), 16);
    const script = inlineScript(new URL('main.js', PAGE));
    const icon = { path: 'icon.svg', type: 'image/svg+xml', bytes: readFileSync(new URL('icon.svg', PAGE)) };
    const style = stylesheet([...STYLES.map((name) => new URL(name, PAGE)), 'answer.css']);
    const tag = ({ path, type, bytes }: File): string =>
      markup`<script type="application/octet-stream" data-path="${path}" data-type="${type}">${new Markup(bytes.toString('base64'))}</script>\n`
        .text;
    yield markup`<!doctype html>
<html lang="en" data-page="${id}"><head>${headOf(`Review · ${project}`, style, script)}
${dataScript('review', review)}\n`.text;
    yield tag(icon);
    for await (const file of this.#embedded()) yield tag(file);
    yield markup`${script.tag}</head><body><p id="no-script">To judge these screens, save this file and open it in a web browser. A preview cannot show them.</p></body></html>\n`
      .text;
  }
}
