// The page's state, and its talk with the server.
import type { ReviewItem, ReviewState, VerdictRequest } from '../wire.js';

export type Filter = 'all' | 'waiting' | 'changed' | 'issues';
export type Verdict = VerdictRequest['verdict'];

export const FILTERS: Record<Filter, (item: ReviewItem) => boolean> = {
  all: () => true,
  waiting: (item) => item.waiting,
  changed: (item) => item.regions.length > 0,
  issues: (item) => item.openIssue,
};
const SHOWN_AS = {
  P: { kind: 'pass', label: 'Pass' },
  N: { kind: 'pass', label: 'Pass with a note' },
  I: { kind: 'issue', label: 'Issues' },
  S: { kind: 'skip', label: 'Skip' },
} as const;

export class Store {
  project = '';
  items: ReviewItem[] = [];
  /** Null shows the finished state. */
  currentId: string | null = null;
  filter: Filter = 'all';
  search = '';
  offline = false;
  /** What was last saved, for the status line. */
  said = '';
  /** The verdict whose notes are being written. */
  noting: Verdict | null = null;
  /** By item, kept until they are saved. */
  readonly drafts = new Map<string, string>();
  readonly errors = new Map<string, string>();
  /** The items that have been waiting since the page opened: what the progress bar counts. */
  readonly toJudge = new Set<string>();
  readonly saving = new Set<string>();
  readonly #draw: () => void;
  #etag = '';
  #writes = 0;
  #sending: Promise<unknown> = Promise.resolve();

  constructor(draw: () => void) {
    this.#draw = draw;
  }

  get current(): ReviewItem | undefined {
    return this.items.find(({ id }) => id === this.currentId);
  }

  get visible(): ReviewItem[] {
    const words = this.search.toLowerCase().split(/\s+/);
    const found = (item: ReviewItem): boolean =>
      words.every((word) =>
        `${item.checkId} ${item.question} ${item.scenario} ${item.role}`.toLowerCase().includes(word),
      );
    return this.items.filter((item) => item.id === this.currentId || (FILTERS[this.filter](item) && found(item)));
  }

  /** The waiting items in the order that they will come, those in the filter first. */
  get upcoming(): ReviewItem[] {
    const { visible } = this;
    const at = visible.findIndex(({ id }) => id === this.currentId) + 1;
    const ordered = new Set([
      ...this.items.filter(({ live }) => live),
      ...visible.slice(at),
      ...visible.slice(0, at),
      ...this.items,
    ]);
    return [...ordered].filter(({ id, waiting }) => waiting && id !== this.currentId);
  }

  change(changes: Partial<Pick<Store, 'currentId' | 'filter' | 'search' | 'noting'>>): void {
    Object.assign(this, 'currentId' in changes ? { noting: null } : {}, changes);
    this.#draw();
  }

  step(by: number): void {
    const { visible } = this;
    const at = visible.findIndex(({ id }) => id === this.currentId);
    const next = at < 0 ? visible.at(by < 0 ? -1 : 0) : visible[at + by];
    if (next) this.change({ currentId: next.id });
  }

  /** The item on show is never swapped for another under the person's hand: if it has gone, answering it says so. */
  #accept({ project, runId, items }: ReviewState): void {
    const { current } = this;
    const isGone = current && !items.some(({ id }) => id === current.id);
    this.project = runId ? `${project} · ${runId}` : project;
    this.items =
      isGone && current.waiting
        ? [{ ...current, waiting: false, live: false, label: 'No longer waiting' }, ...items]
        : items;
    for (const { id, waiting } of items) if (waiting) this.toJudge.add(id);
    if (!this.current) this.currentId = this.upcoming[0]?.id ?? null;
  }

  async refresh(): Promise<void> {
    const [writes, wasOffline] = [this.#writes, this.offline];
    const response = await fetch('api/state', { headers: { 'if-none-match': this.#etag } }).catch(() => null);
    const state: ReviewState | null = response?.ok ? await response.json().catch(() => null) : null;
    this.offline = !state && response?.status !== 304;
    // A state from before a verdict of ours would bring its check back.
    const isNews = state && writes === this.#writes && this.saving.size === 0;
    if (isNews) {
      this.#etag = response?.headers.get('etag') ?? '';
      this.#accept(state);
    }
    if (isNews || wasOffline !== this.offline) this.#draw();
  }

  #replace(item: ReviewItem): void {
    this.items = this.items.map((other) => (other.id === item.id ? item : other));
  }

  async #send(item: ReviewItem, verdict: Verdict, notes: string): Promise<void> {
    try {
      const body = JSON.stringify({ id: item.id, revision: item.revision, verdict, notes } satisfies VerdictRequest);
      const response = await fetch('api/verdict', {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body,
      }).catch(() => null);
      if (!response?.ok) throw new Error((await response?.text()) ?? 'The review server does not answer.');
      this.#replace(await response.json());
      this.drafts.delete(item.id);
      const staysOpen = verdict === 'S' && item.openIssue;
      this.said = `Saved ${item.checkId}: ${SHOWN_AS[verdict].label}${staysOpen ? '. Its issue stays open until a pass.' : ''}`;
    } catch (error) {
      this.#replace(item);
      this.errors.set(item.id, `${SHOWN_AS[verdict].label} was not saved. ${(error as Error).message}`);
      this.currentId = item.id;
      this.noting = verdict === 'I' || verdict === 'N' ? verdict : null;
    }
    this.saving.delete(item.id);
    this.#writes++;
    this.#etag = '';
    this.#draw();
  }

  /** Moves on at once, and comes back with the notes if the write fails. */
  judge(verdict: Verdict, notes: string): void {
    const item = this.current;
    if (!item || this.saving.has(item.id)) return;
    const next = this.upcoming[0]?.id ?? (item.waiting ? null : item.id);
    this.saving.add(item.id);
    this.errors.delete(item.id);
    const openIssue = verdict === 'I' || (verdict === 'S' && item.openIssue);
    this.#replace({ ...item, ...SHOWN_AS[verdict], notes, openIssue, waiting: false, live: false });
    this.#sending = this.#sending.then(() => this.#send(item, verdict, notes));
    this.change({ currentId: next });
  }
}
