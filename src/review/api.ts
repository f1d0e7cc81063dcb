// The routes of the review server, beyond its own page.
import type { Capture } from '../core/records.js';
import { isStoredPicture } from '../core/screen.js';
import { keptApart } from '../ledger/apart.js';
import { append, whileLocked } from '../ledger/append.js';
import { giveTitle } from '../ledger/decide.js';
import { reviewerName } from '../ledger/give-verdict.js';
import { loadPicture } from '../ledger/pictures.js';
import { dueEntries } from '../ledger/settle.js';
import { followPins } from '../reports/follow-pins.js';
import { answer } from './answer.js';
import { answerGroup } from './decide.js';
import { downloadChanges } from './download-changes.js';
import { downloadReply } from './downloads.js';
import { keepDraft, readDrafts } from './drafts.js';
import { partNames } from './part-names.js';
import type { ReviewQueue } from './queue.js';
import { json, type Reply, RequestError } from './reply.js';
import {
  draftRequest,
  groupRequest,
  pinsRequest,
  ruleRequest,
  titleRequest,
  undoRequest,
  verdictRequest,
} from './requests.js';
import { addRules, previewRules } from './rules.js';
import { undo } from './undo.js';

const ABOUT_A_CHECK = /^api\/(item|rule|parts|download)\/([^/]+)\/([^/]+)(?:\/(\d+)(\/text|\/changes)?)?$/;

export class ReviewApi {
  readonly #root: string;
  readonly #queue: ReviewQueue;
  #writing: Promise<unknown> = Promise.resolve();
  /** The state of the files and drafts for which nothing was due. */
  #settled = '';

  constructor(root: string, queue: ReviewQueue) {
    this.#root = root;
    this.#queue = queue;
  }

  #capture(check: { id: string; runId?: string }): Capture {
    const capture = this.#queue.find(check)?.queued.capture;
    if (!capture) throw new RequestError(404, 'This check is not in reports/ any more.');
    return capture;
  }

  #aboutCheck([, what, runId = '', id = '', file, form]: string[]): Reply {
    const check = { id: decodeURIComponent(id), runId: decodeURIComponent(runId) };
    const capture = this.#capture(check);
    if (what === 'item') return json(this.#queue.itemsFor([check])[0]);
    if (what === 'parts') return json(partNames(this.#root, capture));
    const found = form === '/changes' && this.#queue.find(check);
    if (found) return json(downloadChanges(found, Number(file), this.#queue.redact));
    if (what === 'download') return downloadReply(this.#root, capture, Number(file), Boolean(form));
    const listed = this.#queue.current().queued.map((each) => each.capture);
    return json(previewRules(this.#root, capture, listed));
  }

  /** A run may have taken a screen whose changes are decided, or a note that held one back may be gone. */
  async #settle(): Promise<void> {
    const state = [this.#queue.current().version, ...keptApart(this.#root)].join();
    if (state === this.#settled) return;
    this.#settled = state;
    const due = (): ReturnType<typeof dueEntries> => dueEntries(this.#queue.current().project);
    // If it cannot be written, the screen goes on waiting, and a verdict on it tells why.
    if (due().length > 0) await append(this.#root, due).catch(() => {});
  }

  async get(path: string, etag: string | undefined): Promise<Reply | undefined> {
    if (path === 'api/state') {
      await this.#settle();
      const { version, ...state } = this.#queue.state();
      return etag === `"${version}"` ? { status: 304 } : json(state, { etag: `"${version}"` });
    }
    if (path === 'api/drafts') return json(readDrafts(this.#root));
    const aboutCheck = ABOUT_A_CHECK.exec(path);
    if (aboutCheck) return this.#aboutCheck(aboutCheck);
    const png = isStoredPicture(path) ? loadPicture(this.#root, path) : null;
    const headers = { 'content-type': 'image/png', 'cache-control': 'private, max-age=86400, immutable' };
    return png ? { headers, body: png } : undefined;
  }

  async #write(path: string, body: unknown): Promise<unknown> {
    const [root, queue] = [this.#root, this.#queue];
    switch (path) {
      case 'api/verdict':
        return answer(root, queue, verdictRequest(body));
      case 'api/group':
        return answerGroup(root, queue, groupRequest(body));
      case 'api/undo':
        return undo(root, queue, undoRequest(body));
      case 'api/title': {
        const { causes, text, ...check } = titleRequest(body);
        const [capture, signed] = [this.#capture(check), { by: reviewerName(root), at: new Date().toISOString() }];
        return whileLocked(root, () => giveTitle(queue.current().project, capture, causes, text, signed));
      }
      case 'api/rule':
        return addRules(root, this.#capture(ruleRequest(body)));
      case 'api/pins': {
        const { from, to, pins } = pinsRequest(body);
        return followPins(root, queue.find(from)?.queued.capture, this.#capture(to), pins);
      }
      case 'api/drafts': {
        const { id, draft } = draftRequest(body);
        return keepDraft(root, id, draft);
      }
      default:
        throw new RequestError(405, 'Method not allowed.');
    }
  }

  /** One at a time. */
  async post(path: string, body: unknown): Promise<Reply> {
    const written = this.#writing.then(() => this.#write(path, body));
    this.#writing = written.catch(() => {});
    return json((await written) ?? null);
  }
}
