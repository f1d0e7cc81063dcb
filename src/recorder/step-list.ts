// The steps of a recording. The file has each at once. The terminal is told of one when it can no longer change.
import { messageOf } from '../core/errors.js';
import type { Typed } from '../page/recorder/protocol.js';
import type { ScenarioFile } from './scenario-file.js';

export interface Entry {
  id?: string;
  /** A text of several lines takes several steps. */
  bodies: string[];
  /** It is not needed before a step that names its own thing. */
  isWeak?: boolean;
  mayGoOn?: boolean;
  secret?: Typed;
  selector?: string;
  /** The recorder has put it there, to begin with. */
  isOpening?: boolean;
}

export interface Listener {
  /** `texts` have their keywords. */
  added(entry: Entry, texts: string[]): void;
  removed(texts: string[]): void;
  warn(text: string): void;
}

export class StepList {
  entries: Entry[];
  /** Whether the file lacks any of them. */
  isUnsaved = false;
  /** How many have become somebody's own, who has edited the file. */
  given = 0;
  readonly #file: ScenarioFile;
  readonly #listener: Listener;
  #told: { entry: Entry; texts: string[] }[] = [];

  constructor(file: ScenarioFile, listener: Listener, entries: Entry[]) {
    this.#file = file;
    this.#listener = listener;
    this.entries = entries;
  }

  get bodies(): string[] {
    return this.entries.flatMap(({ bodies }) => bodies);
  }

  get last(): Entry | undefined {
    return this.entries.at(-1);
  }

  save(): void {
    try {
      for (let given = this.#file.write(this.bodies); given > 0 && this.entries.length > 0; this.given++) {
        given -= this.entries.shift()?.bodies.length ?? given;
        this.#told.shift();
      }
      this.isUnsaved = false;
    } catch (error) {
      if (!this.isUnsaved) this.#listener.warn(`The step is not saved yet: ${messageOf(error)}`);
      this.isUnsaved = true;
    }
  }

  /** With `isAll`, also of the last entries while they may still change. */
  tell(isAll = true): void {
    const mayChange = ({ isOpening, mayGoOn }: Entry): boolean => Boolean(isOpening || (mayGoOn && !isAll));
    const settled = this.entries.findLastIndex((entry) => !mayChange(entry)) + 1;
    const texts = this.#file.withKeywords(this.bodies);
    const all = this.entries.map((entry) => ({ entry, texts: texts.splice(0, entry.bodies.length) }));
    const same = this.#told.findIndex((told, at) => told.texts.join() !== all[at]?.texts.join());
    for (const { texts: gone } of this.#told.splice(same < 0 ? this.#told.length : same).reverse())
      this.#listener.removed(gone);
    for (const each of all.slice(
      this.#told.length,
      Math.max(settled, all.length - 2 + Number(!this.last?.isOpening && isAll)),
    )) {
      this.#told.push(each);
      this.#listener.added(each.entry, each.texts);
    }
  }

  /** An entry with the id of an earlier one takes its place, and one with no steps takes that away. */
  put(entry: Entry, replaces: string[] = []): void {
    const [first = ''] = entry.bodies;
    // What a check or a typed step has followed stays as it is.
    const last = this.entries.findLastIndex(({ id }) => id === undefined || id === entry.id);
    const at = this.entries[last]?.id === undefined ? -1 : last;
    const namesItsThing = /^I (fill|click|choose|tick|untick|upload|navigate) /.test(first);
    if (at >= 0) this.entries.splice(at, 1, entry);
    else {
      while (
        this.last &&
        ((namesItsThing && this.last.isWeak) ||
          (this.last.isOpening &&
            (/^I (navigate to|am signed in) /.test(first) || !this.last.bodies[0]?.startsWith('I '))))
      )
        this.entries.pop();
      this.entries.push(entry);
    }
    this.entries = this.entries.filter(({ id, bodies }) => bodies.length > 0 && !replaces.includes(id ?? ''));
    this.save();
  }

  undo(): boolean {
    const last = this.entries.pop();
    this.save();
    return last !== undefined;
  }
}
