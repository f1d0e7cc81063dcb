// Follows what reviewers decide and take back while a run is going.
import { existsSync } from 'node:fs';
import { LIMITS } from '../core/limits.js';
import type { WrittenRecord } from '../core/records.js';
import { readText } from '../files/text-file.js';
import { runFile } from './paths.js';
import { signatureOf } from './read-run.js';
import type { RunEntry } from './run-entry.js';
import { parseRecord } from './schemas.js';

const NEWS = /^\{"v":2,"type":"(?:decision"|undo"|verdict"(?=.*"verdict":"[IS]")(?=.*"replaces":\[")).*/gm;

export class DecisionNews {
  readonly #root: string;
  readonly #signatures: Map<string, number | undefined>;

  /** `runs` are those that a decision may be added to, as they were when the history was read. */
  constructor(root: string, own: string, runs: RunEntry[]) {
    this.#root = root;
    this.#signatures = new Map([...runs.map(({ id, signature }) => [id, signature[1]] as const), [own, undefined]]);
  }

  /** The decisions, undos and amendments to bad news in the runs that have grown since the last call. */
  read(): WrittenRecord[] {
    return [...this.#signatures].flatMap(([id, before]) => {
      const [path, signature] = [runFile(this.#root, id, 'records'), signatureOf(this.#root, id, 'records')];
      if (signature === before || !existsSync(path)) return [];
      this.#signatures.set(id, signature);
      return (readText(path, LIMITS.ledgerBytes).match(NEWS) ?? []).flatMap((line) => parseRecord(line, id) ?? []);
    });
  }
}
