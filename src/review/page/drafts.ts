// Keeps what the reviewer has typed: in this browser at once, and on the server a moment later.
import type { Point } from '../../core/rect.js';
import type { Draft } from '../wire.js';
import { checkKeyOf, draftOf, type Entry, hasNote, isGroup } from './entries.js';
import { keep, recall } from './kept.js';
import { get, post } from './server.js';
import type { Store } from './state.js';

const PAUSE_MS = 250;

export class Drafts {
  readonly #store: Store;
  readonly #timers = new Map<string, ReturnType<typeof setTimeout>>();
  /** Those that the server has not yet confirmed. */
  readonly #unsent: Record<string, Draft | null> = recall('localStorage', 'drafts', {});

  constructor(store: Store) {
    this.#store = store;
  }

  async load(): Promise<void> {
    const all = { ...(await get<Record<string, Draft>>('api/drafts').catch(() => ({}))), ...this.#unsent };
    this.#store.set({
      drafts: Object.fromEntries(Object.entries(all).filter((kept): kept is [string, Draft] => !!kept[1])),
    });
    for (const key of Object.keys(this.#unsent)) void this.#send(key);
  }

  async #send(key: string): Promise<void> {
    const draft = this.#unsent[key] ?? null;
    const isSent = await post('api/drafts', { id: key, draft }).then(
      () => true,
      () => false,
    );
    if (isSent && this.#unsent[key] === draft) delete this.#unsent[key];
    keep('localStorage', 'drafts', this.#unsent);
  }

  of(entry: Entry | undefined): Draft | undefined {
    return entry && draftOf(entry, this.#store.state.drafts);
  }

  write(entry: Entry, changes: Partial<Draft>): void {
    const [item] = entry.items;
    const key = isGroup(entry) ? entry.key : checkKeyOf(item);
    this.#keep(key, { ...this.of(entry), id: item.id, runId: item.runId, ...changes });
    if (key !== entry.key) this.#keep(entry.key, null);
  }

  drop(entry: Entry): void {
    if (!isGroup(entry)) this.#keep(checkKeyOf(entry.items[0]), null);
    this.#keep(entry.key, null);
  }

  /** After a pass or a skip, which may have been a slip: the note stays with this capture, and no later one. */
  putAside(entry: Entry): void {
    const draft = this.of(entry);
    this.drop(entry);
    if (draft && hasNote(draft)) this.#keep(entry.key, { ...draft, verdict: undefined });
  }

  /** Moves the pins that were set on another capture to this one. Of a pin whose thing is gone, the words stay. */
  async carryTo(entry: Entry): Promise<void> {
    const [draft, [{ id, runId }]] = [this.of(entry), entry.items];
    if (!draft?.pins?.length || (draft.id ?? id) === id) return;
    const { pins, text } = draft;
    const request = { from: { id: draft.id, runId: draft.runId }, to: { id, runId }, pins };
    const places = await post<(Point | null)[]>('api/pins', request).catch(() => []);
    if (this.of(entry) !== draft) return;
    this.write(entry, {
      text: [text, ...pins.map((pin, at) => !places[at] && pin.text)].filter(Boolean).join('\n'),
      pins: pins.flatMap((pin, at) => (places[at] ? { ...pin, ...places[at] } : [])),
    });
  }

  /** Null drops it. */
  #keep(key: string, draft: Draft | null): void {
    const { [key]: old, ...others } = this.#store.state.drafts;
    if (!old && !draft) return;
    this.#unsent[key] = draft;
    keep('localStorage', 'drafts', this.#unsent);
    clearTimeout(this.#timers.get(key));
    this.#timers.set(
      key,
      setTimeout(() => this.#send(key), draft ? PAUSE_MS : 0),
    );
    this.#store.set({ drafts: draft ? { ...others, [key]: draft } : others });
  }
}
