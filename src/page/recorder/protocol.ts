// What the recorder and its script in the page say to each other.
import type { Query } from '../protocol.js';

export const RECORDER_BINDING = '__cabinetVerifyRecord';

/** One way to name a thing in a step. It finds that thing alone within its frame. */
export interface Wording {
  words: string;
  /** What is looked for first. If another frame has that too, the wording will not do. */
  outermost: Pick<Query, 'name' | 'kind' | 'purpose'>;
  selector?: string;
}

export interface Typed {
  typed: string;
  /** What the field is called, if it takes a secret. */
  secret?: string;
}

export interface Upload {
  file: string;
  /** In base64. Null if it is over the limit. */
  content: string | null;
}

/** A piece of a step: its own words, a thing's wordings with the best first, or what the user has given. */
export type Part = string | Wording[] | Typed | Upload;

export interface Gesture {
  /** A gesture that goes on, such as typing, is sent again under its id. */
  id: string;
  /** None if it has turned out to do nothing. */
  parts: Part[];
  /** The gestures just before it that it stands for. */
  replaces?: string[];
  /** It only moves the cursor, and is not needed before a step that names its thing. */
  isWeak?: boolean;
  /** It may become another step however long the pause, as a click in a field becomes a fill. */
  mayGoOn?: boolean;
}

export type Message =
  | ({ type: 'gesture' } & Gesture)
  /** The first of these that passes is kept. */
  | { type: 'check'; options: Part[][] }
  | { type: 'ask'; question: string }
  | { type: 'point'; isOn: boolean }
  | { type: 'undo' | 'finish' }
  /** The page itself is going to another. */
  | { type: 'leaving' }
  | { type: 'arrived'; how: string }
  /** The user has gone elsewhere in the same document, with the browser's own controls. */
  | { type: 'moved'; address: string; isBack: boolean };

export interface RecorderState {
  /** While a typed step acts on the page, no gesture is heard. */
  mode: 'recording' | 'pointing' | 'paused';
  /** While any step runs, the bar is away, so that it covers nothing. */
  isBusy: boolean;
  /** For the bar. */
  note: string;
  /** The project's own words for things. */
  names: Record<string, string>;
}
