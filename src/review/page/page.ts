// The store, and what acts on it.

import type { Patch } from '../../core/question.js';
import type { ReviewItem } from '../wire.js';
import { changesOf, type ListedChange } from './changes.js';
import { Drafts } from './drafts.js';
import { type Entry, isGroup, lone } from './entries.js';
import { Judging } from './judging.js';
import { cuttingsOf, sharedChanges } from './looks.js';
import { Navigator } from './navigator.js';
import { type News, newsOf } from './news.js';
import { post } from './server.js';
import { type Shown, Store } from './state.js';
import { Typing } from './typing.js';

interface TitledChange {
  text: string;
  title: string;
  keys: string[];
  item: ReviewItem;
}

export class Page {
  readonly store: Store;
  readonly navigator: Navigator;
  readonly drafts: Drafts;
  readonly judging: Judging;
  readonly typing: Typing;
  readonly #changes = new WeakMap<Shown, ListedChange[]>();

  constructor(draw: () => void) {
    this.store = new Store(() => {
      draw();
      this.typing.catchUp();
    });
    this.drafts = new Drafts(this.store);
    this.navigator = new Navigator(this.store, this.drafts);
    this.judging = new Judging(this.store, this.navigator, this.drafts);
    this.typing = new Typing(this.store, this.judging, this.drafts);
  }

  /** Those of the lone check on show, in an order that holds for as long as it is. */
  get changes(): ListedChange[] {
    const { entry, state, items } = this.store;
    if (!this.#changes.has(state.shown))
      this.#changes.set(
        state.shown,
        entry && !isGroup(entry)
          ? changesOf(entry.items[0], items, state.shown.kind === 'entry' ? state.shown.group?.keys : [])
          : [],
      );
    return this.#changes.get(state.shown) ?? [];
  }

  /** The changes on show, as their titles are now. */
  get titled(): TitledChange[] {
    const { entry, items } = this.store;
    const [item] = entry?.items ?? [];
    if (!entry || !item) return [];
    const keysOf = (line: number): string[] => item.causes.flatMap(({ key, change }) => (change === line ? key : []));
    const changes = isGroup(entry)
      ? sharedChanges(entry).map(({ text, keys, items: [first = item] }) => ({ text, keys, item: first }))
      : item.changes.map((text, line) => ({ text, keys: keysOf(line), item }));
    return changes.flatMap((change) => {
      const { causes } = items.find(({ id }) => id === change.item.id) ?? change.item;
      const title = causes.find(({ key, title }) => title && change.keys.includes(key))?.title ?? '';
      return change.keys.length > 0 ? { ...change, title } : [];
    });
  }

  askTitles(): void {
    if (this.titled.length > 0) this.store.set({ dialog: 'titles' });
  }

  async saveTitles(changes: TitledChange[]): Promise<void> {
    this.store.set({ dialog: null });
    for (const { item, keys, title } of changes)
      await post('api/title', { id: item.id, runId: item.runId, causes: keys, text: title }).catch(
        ({ message }: Error) => this.store.set({ error: `The title "${title}" was not saved. ${message}` }),
      );
    await this.navigator.refresh();
  }

  get news(): News | null {
    const { state, items } = this.store;
    const { shown, isBusy } = state;
    return shown.kind === 'entry' && !isBusy ? newsOf(shown.entry, this.navigator.entries, items, !!shown.group) : null;
  }

  /** A run still stands at the check on show. */
  get isBlocking(): boolean {
    return this.store.items.some(({ id, live }) => live && id === this.store.entry?.key);
  }

  /** The places that the viewer steps through. A capture of an earlier release has only regions. */
  get stops(): ListedChange['patches'] {
    const patches = this.changes.flatMap((change) => (change.isAccepted ? [] : change.patches));
    const regions = this.store.entry?.items[0].regions ?? [];
    return patches.length > 0 ? patches : regions.map((rect) => ({ change: -1, now: rect, was: rect, look: '' }));
  }

  /** One screen of a group, at the place that was on show. */
  async open(group: Entry, item: ReviewItem, patch?: Patch): Promise<void> {
    await this.navigator.show(lone(item), { group });
    const at = patch ? this.stops.indexOf(patch) : 0;
    if (at > 0) this.jumpTo(at);
  }

  jumpTo(at: number): void {
    const {
      entry,
      state: { stop },
    } = this.store;
    const count = (entry && isGroup(entry) ? cuttingsOf(entry) : this.stops).length;
    if (count > 0) this.store.set({ stop: { at: (at + count) % count, jumps: stop.jumps + 1 } });
  }
}
