// Keeps what the reviewer has typed: in this browser at once, and on the server a moment later.
import type { Draft } from '../wire.js';
import { get, post } from './server.js';
import type { Store } from './state.js';

const PAUSE_MS = 250;

export class Drafts {
  readonly #store: Store;
  readonly #timers = new Map<string, ReturnType<typeof setTimeout>>();
  /** Those that the server has not yet confirmed. */
  readonly #unsent: Record<string, Draft | null> = JSON.parse(localStorage.getItem('drafts') ?? '{}');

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
    localStorage.setItem('drafts', JSON.stringify(this.#unsent));
  }

  /** Null drops it. */
  keep(key: string, draft: Draft | null): void {
    const { [key]: old, ...others } = this.#store.state.drafts;
    if (!old && !draft) return;
    this.#unsent[key] = draft;
    localStorage.setItem('drafts', JSON.stringify(this.#unsent));
    clearTimeout(this.#timers.get(key));
    this.#timers.set(
      key,
      setTimeout(() => this.#send(key), draft ? PAUSE_MS : 0),
    );
    this.#store.set({ drafts: draft ? { ...others, [key]: draft } : others });
  }
}
