// All that the page knows. What the server says is kept apart from what is on show, which only the reviewer changes.
import type { Draft, ReviewItem, ReviewState, RulePreview } from '../wire.js';
import type { Entry, Selection } from './entries.js';
import { keep, recall } from './kept.js';

export type Mode = 'side' | 'slider' | 'changes';

/** An entry as it was when it was opened. */
export interface ShownEntry {
  kind: 'entry';
  entry: Entry;
  group?: Entry;
  since: number;
}

/** An entry, a run whose next question is awaited, or the end. */
export type Shown = ShownEntry | { kind: 'run'; runId: string } | { kind: 'end' };

export interface Decision {
  check: Pick<ReviewItem, 'id' | 'runId' | 'verdictId'>;
  /** For a decision on changes, their keys. */
  keys?: string[];
  words: string;
}

export interface State extends Selection {
  server: ReviewState | null;
  /** Why the server cannot be asked. */
  offline: string | null;
  shown: Shown;
  /** See `draftOf`. */
  drafts: Record<string, Draft>;
  /** The notes box is open. */
  isNoting: boolean;
  /** A verdict or a move is under way, and no other is taken. */
  isBusy: boolean;
  said: string;
  error: string | null;
  /** Oldest first. */
  decisions: Decision[];
  mode: Mode;
  /** Null leaves it to the viewer. */
  size: 'fit' | 'full' | null;
  /** The number of the patch that the viewer is at, or of a group's cutting, and how often it was asked to go there. */
  stop: { at: number; jumps: number };
  isListing: boolean;
  dialog: 'keys' | 'titles' | RulePreview | null;
}

export class Store {
  state: State = {
    server: null,
    offline: null,
    shown: { kind: 'end' },
    filter: 'all',
    search: '',
    drafts: {},
    isNoting: false,
    isBusy: false,
    said: '',
    error: null,
    decisions: recall('sessionStorage', 'decisions', []),
    mode: 'side',
    size: null,
    stop: { at: 0, jumps: 0 },
    isListing: false,
    dialog: null,
  };
  readonly #draw: () => void;

  constructor(draw: () => void) {
    this.#draw = draw;
  }

  /** Draws at once, so that the next key meets the page as it now is. */
  set(changes: Partial<State>): void {
    this.state = { ...this.state, ...changes };
    if (changes.decisions) keep('sessionStorage', 'decisions', changes.decisions);
    this.#draw();
  }

  get items(): ReviewItem[] {
    return this.state.server?.items ?? [];
  }

  get entry(): Entry | undefined {
    return this.state.shown.kind === 'entry' ? this.state.shown.entry : undefined;
  }
}
