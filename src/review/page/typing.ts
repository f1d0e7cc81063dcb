// Keeps words that are typed outside the notes box from running as commands, and from being lost.
import type { Drafts } from './drafts.js';
import type { Entry } from './entries.js';
import type { Judging } from './judging.js';
import type { Store } from './state.js';

/** A key that writes is in doubt for this long. Nobody has judged the next screen by then. */
const DOUBT_MS = 400;
/** Two commands do not follow each other more closely than this. */
const AT_ONCE_MS = 250;
/** Prose goes on until a pause as long as this. */
const PAUSE_MS = 700;

/** What a key would do as a command: change the view, open the notes box, or write something down. */
export type Effect = 'view' | 'note' | 'write';

/** The characters that have come in quick succession, with the entry on show and its note when they began. */
interface Burst {
  text: string;
  at: number;
  isProse: boolean;
  entry?: Entry;
  note?: string;
}

export class Typing {
  readonly #store: Store;
  readonly #judging: Judging;
  readonly #drafts: Drafts;
  /** A note that was begun while the page was on its way to the next check. */
  #early: { verdict: 'I' | 'N'; text: string } | null = null;
  #burst: Burst = { text: '', at: Number.NEGATIVE_INFINITY, isProse: false };
  #endDoubt: ((isMeant: boolean) => void) | null = null;

  constructor(store: Store, judging: Judging, drafts: Drafts) {
    this.#store = store;
    this.#judging = judging;
    this.#drafts = drafts;
  }

  /** For the key that was just pressed: true once no text has followed it. */
  isMeant(): Promise<boolean> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.#endDoubt?.(true), DOUBT_MS);
      this.#endDoubt = (isMeant): void => {
        clearTimeout(timer);
        this.#endDoubt = null;
        resolve(isMeant);
      };
    });
  }

  /** True if the key is text or the second of a double press, and so no command. */
  takes({ key, timeStamp }: Pick<KeyboardEvent, 'key' | 'timeStamp'>, effect: Effect | undefined): boolean {
    const typed = (text: string): string => (key === 'Backspace' ? text.slice(0, -1) : text + key);
    const isText = key.length === 1 || key === 'Backspace';
    if (this.#early && isText) this.#early.text = typed(this.#early.text);
    if (this.#early) return true;
    if (!isText) return false;

    const [last, { entry, state }] = [this.#burst, this.#store];
    // A busy page may hear of a key before its timer.
    if (timeStamp - last.at >= DOUBT_MS) this.#endDoubt?.(true);
    const isRepeat = key.toLowerCase() === last.text.at(-1)?.toLowerCase();
    if (this.#endDoubt && isRepeat) return true;
    const goesOn = this.#endDoubt !== null || timeStamp - last.at < (last.isProse ? PAUSE_MS : AT_ONCE_MS);
    const burst = goesOn ? last : { text: '', isProse: false, entry, note: this.#drafts.of(entry)?.text };
    const followsLetter = !isRepeat && /\p{L}$/u.test(burst.text);
    const isProse =
      burst.isProse ||
      this.#endDoubt !== null ||
      (effect ? (effect !== 'view' && followsLetter) || (effect === 'note' && !entry) : /^\p{L}$/u.test(key));
    // The key that opens the notes box ends a burst, as what follows goes into the box.
    this.#burst = { ...burst, text: effect === 'note' && !isProse ? '' : typed(burst.text), at: timeStamp, isProse };
    if (isProse) this.#keepProse();
    else if (effect === 'note' && state.isBusy) this.#early = { verdict: /n/i.test(key) ? 'N' : 'I', text: '' };
    return isProse || this.#early !== null;
  }

  /** One stray letter is no note. */
  #keepProse(): void {
    const { text, entry, note } = this.#burst;
    this.#endDoubt?.(false);
    if (entry && text.length > 1) this.#drafts.write(entry, { text: [note, text.trim()].filter(Boolean).join(' ') });
    this.#store.set({ said: 'That looked like text, so no verdict was given. Press I or N to write a note.' });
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
      this.#burst = { text: early.text, at: performance.now(), isProse: true };
      this.#store.set({ error: `No check is on show, so no note was begun${early.text && `: ${early.text}`}` });
    }
  }
}
