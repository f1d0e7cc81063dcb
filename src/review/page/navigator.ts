// Decides what is on show. News from the server moves the page only while it shows no check.
import type { Draft, ReviewItem, ReviewState } from '../wire.js';
import type { Drafts } from './drafts.js';
import {
  type Entry,
  entriesOf,
  entryLike,
  hasNote,
  isApart,
  isGroup,
  isShownBy,
  isWaiting,
  lone,
  matching,
  remainsOf,
  type Selection,
  upcoming,
} from './entries.js';
import { keep, recall } from './kept.js';
import { loadPictures } from './pictures.js';
import { get, pathOf, type Refusal, request } from './server.js';
import type { Shown, Store } from './state.js';

const POLL_MS = 500;
const LONGEST_WAIT_FOR_PICTURES_MS = 2000;
const LOADED_AHEAD = 2;

/** The notes box was left open on it. */
function isBegun(draft: Draft | undefined): boolean {
  return draft?.verdict !== undefined && hasNote(draft);
}

export class Navigator {
  readonly #store: Store;
  readonly #drafts: Drafts;
  #etag = '';
  #writes = 0;
  #moves = 0;
  #cached: { from: unknown[]; entries: Entry[]; left: number } = { from: [], entries: [], left: 0 };

  constructor(store: Store, drafts: Drafts) {
    this.#store = store;
    this.#drafts = drafts;
  }

  get entries(): Entry[] {
    return this.#listed().entries;
  }

  /** How many decisions the matches of the search still need. */
  get decisionsLeft(): number {
    return this.#listed().left;
  }

  #listed(): { entries: Entry[]; left: number } {
    const { server, filter, search, drafts } = this.#store.state;
    const from = [
      server,
      filter,
      search,
      Object.keys(drafts)
        .filter((id) => isApart(drafts[id]))
        .join(),
    ];
    if (from.every((part, at) => part === this.#cached.from[at])) return this.#cached;
    const all = entriesOf(matching(this.#store.items, search), drafts);
    this.#cached = {
      from,
      entries: all.filter((entry) => isShownBy(filter, entry)),
      left: all.filter(isWaiting).length,
    };
    return this.#cached;
  }

  /** The check and its picture appear together. With `isUnasked`, keys that were already on their way are ignored. */
  async show(wanted: Entry, { group, isUnasked }: { group?: Entry; isUnasked?: boolean } = {}): Promise<void> {
    const [store, move] = [this.#store, ++this.#moves];
    const entry = remainsOf(wanted, store.state.drafts);
    store.set({ isBusy: true, isNoting: false });
    const loaded = loadPictures(entry);
    await this.#drafts.carryTo(entry);
    await Promise.race([loaded, new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT_FOR_PICTURES_MS))]);
    if (move !== this.#moves) return;
    keep('sessionStorage', 'shown', entry.key);
    this.#put({ kind: 'entry', entry, group, since: isUnasked ? performance.now() : Number.NEGATIVE_INFINITY });
    await loaded;
    store.set({});
    for (const next of upcoming(this.entries, entry.key).slice(0, LOADED_AHEAD)) void loadPictures(next);
  }

  /** The notes box stays shut, as it would take the keys that are meant for something else. */
  #put(shown: Shown): void {
    const fresh = { isBusy: false, error: null, size: null, stop: { at: 0, jumps: 0 }, isListing: false, dialog: null };
    this.#moves++;
    this.#store.set({ shown, isNoting: false, ...fresh });
  }

  /** After a verdict on `judged`, which stood in `before`. */
  async moveOn(judged: Entry, before: Entry[], from: Entry | undefined): Promise<void> {
    const [{ live, runId }] = judged.items;
    if (live) return this.#follow({ kind: 'run', runId }, false);
    const group = from && entryLike(this.entries, from);
    const places = new Map(upcoming(before, judged.key).map(({ key }, at) => [key, at]));
    const turn = (entry: Entry): number =>
      entry.items[0].live ? -1 : (places.get(entry.key) ?? places.size) + (isGroup(entry) ? 1e6 : 0);
    const [next] = upcoming(this.entries, isGroup(judged) ? undefined : judged.key).sort((a, b) => turn(a) - turn(b));
    const stays = judged.items[0].waiting ? undefined : this.#store.items.find(({ id }) => id === judged.key);
    const entry = (next?.items[0].live ? next : group) ?? next ?? (stays && lone(stays));
    return entry ? this.show(entry) : this.#put({ kind: 'end' });
  }

  /** While no check is on show, the next one comes by itself. A run that is being answered is stayed with. */
  async #follow(shown: Shown, isUnasked: boolean): Promise<void> {
    const { server } = this.#store.state;
    const isRunning = shown.kind === 'run' && server?.running.includes(shown.runId);
    const live = this.#store.items.find((item) => item.live);
    const next = isRunning ? live && lone(live) : upcoming(this.entries, undefined)[0];
    if (next) return this.show(next, { isUnasked });
    if (shown !== this.#store.state.shown || (shown.kind === 'run' && !isRunning))
      this.#put(isRunning ? shown : { kind: 'end' });
  }

  showEnd(): void {
    void this.#follow({ kind: 'end' }, false);
  }

  step(by: number): void {
    const { shown, isBusy } = this.#store.state;
    const group = shown.kind === 'entry' ? shown.group : undefined;
    const entries = group?.items.map(lone) ?? this.entries;
    const { entry } = this.#store;
    const holder = entries.find(({ items }) => items.some(({ id }) => id === entry?.key));
    const current = entry && (entryLike(entries, entry) ?? holder);
    const at = current ? entries.indexOf(current) : -1;
    const next = at < 0 ? entries.at(by < 0 ? -1 : 0) : entries[at + by];
    if (next && !isBusy) void this.show(next, { group });
  }

  /** What is on show has to be among the matches, as only those are judged. */
  select(selection: Partial<Selection>, toFirst = false): void {
    this.#store.set(selection);
    const { entries } = this;
    const same = entries.find(({ key }) => key === this.#store.entry?.key);
    const next = (toFirst ? undefined : same) ?? upcoming(entries, undefined)[0] ?? entries[0];
    const { isListing } = this.#store.state;
    if (!next) this.#put({ kind: 'end' });
    else if (next !== same || isGroup(next)) void this.show(next).then(() => toFirst || this.#store.set({ isListing }));
    this.#store.set({ isListing });
  }

  /** Puts what a write has answered in place of what the last state said. */
  accept(items: ReviewItem[]): void {
    const { server } = this.#store.state;
    const answered = new Map(items.map((item) => [item.id, item]));
    this.#writes++;
    this.#etag = '';
    if (server)
      this.#store.set({ server: { ...server, items: server.items.map((item) => answered.get(item.id) ?? item) } });
  }

  async refresh(): Promise<void> {
    const [store, writes] = [this.#store, this.#writes];
    try {
      const response = await request('api/state', { headers: { 'if-none-match': this.#etag } });
      const server: ReviewState | null = response.ok ? await response.json() : null;
      // A state from before a verdict of ours would bring its check back.
      const isNews = server && writes === this.#writes;
      if (isNews) this.#etag = response.headers.get('etag') ?? '';
      if (isNews || store.state.offline) store.set({ offline: null, ...(isNews && { server }) });
    } catch (error) {
      if (store.state.offline !== (error as Refusal).message) store.set({ offline: (error as Refusal).message });
    }
  }

  /** The check with a note that was begun comes first, then the one that this tab showed last. */
  async #resume(): Promise<Entry | undefined> {
    const [{ drafts }, last] = [this.#store.state, recall('sessionStorage', 'shown', '')];
    const begun = Object.entries(drafts).filter(([, draft]) => isBegun(draft));
    const [key, draft] = begun.find(([key, { id }]) => key === last || id === last) ?? begun.at(-1) ?? [];
    const id = draft?.id ?? key;
    const live = this.entries.find(({ items }) => items[0].live);
    if (live && key !== last && id !== last) return live;
    if (!draft || !id) return this.entries.find((entry) => entry.key === last && isWaiting(entry));
    const listed = this.entries.filter((entry) => this.#drafts.of(entry) === draft);
    return (
      listed.find((entry) => entry.key === id) ??
      listed.findLast(({ items }) => items[0].waiting) ??
      get<ReviewItem>(pathOf('item', { id, runId: draft.runId })).then(lone, () => undefined)
    );
  }

  async start(): Promise<never> {
    const store = this.#store;
    await this.refresh();
    const first = await this.#resume();
    await (first ? this.show(first) : this.#follow(store.state.shown, false));
    if (first && store.entry?.key === first.key && isBegun(this.#drafts.of(first))) store.set({ isNoting: true });
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, store.state.shown.kind === 'run' ? POLL_MS / 4 : POLL_MS));
      await this.refresh();
      if (store.state.shown.kind !== 'entry' && !store.state.isBusy) await this.#follow(store.state.shown, true);
    }
  }
}
