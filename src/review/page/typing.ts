// Keeps words that are typed outside the notes box from running as commands, and from being lost.
import type { Judging } from './judging.js';
import type { Store } from './state.js';

/** Letters that follow each other more closely than this are one text. */
const PAUSE_MS = 700;

export class Typing {
  readonly #store: Store;
  readonly #judging: Judging;
  /** A note that was begun while the page was on its way to the next check. */
  #early: { verdict: 'I' | 'N'; text: string } | null = null;
  #proseUntil = 0;

  constructor(store: Store, judging: Judging) {
    this.#store = store;
    this.#judging = judging;
  }

  /** True if the key is text. `isCommand` says that it would do something otherwise. */
  takes({ key, timeStamp }: KeyboardEvent, isCommand: boolean): boolean {
    const [early, verdict] = [this.#early, key.toUpperCase()];
    if (early && key === 'Backspace') early.text = early.text.slice(0, -1);
    else if (early && key.length === 1) early.text += key;
    if (early) return true;
    if (key.length > 1) return false;
    const isProse = timeStamp < this.#proseUntil || (!isCommand && /\p{L}/u.test(key));
    const isNote = verdict === 'I' || verdict === 'N';
    if (isProse || (isNote && !this.#store.entry)) this.#proseUntil = timeStamp + PAUSE_MS;
    else if (isNote && this.#store.state.isBusy) this.#early = { verdict, text: '' };
    if (isProse)
      this.#store.set({ said: 'That looked like text, so it did nothing. Press I or N first to write a note.' });
    return isProse || this.#early !== null;
  }

  /** Opens the notes box with an early note, once the page has arrived. */
  catchUp(): void {
    const [early, { entry, state }] = [this.#early, this.#store];
    if (!early || state.isBusy) return;
    this.#early = null;
    if (entry) {
      this.#judging.write({ text: (this.#judging.draft.text ?? '') + early.text });
      this.#judging.choose(early.verdict);
    } else {
      this.#proseUntil = performance.now() + PAUSE_MS;
      this.#store.set({ error: `No check is on show, so no note was begun${early.text && `: ${early.text}`}` });
    }
  }
}
