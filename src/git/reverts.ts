// Whether today's files have changed back what was changed between two earlier versions of the code.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../core/ids.js';
import type { Origin } from '../core/records.js';
import { ensure } from '../core/text.js';
import type { FileList } from './file-lists.js';
import { tryGit } from './git.js';
import { shareChangedBack } from './hunks.js';
import { prefetch } from './partial-clone.js';

const MOST_BYTES = 64 * 1024 * 1024;

/** As in a `FileList`, and null for no file. */
type Content = string | null;

export interface Version {
  commit: string;
  edits: NonNullable<Origin['edits']>;
}

interface FileFix {
  path: string;
  before: Content;
  after: Content;
  /** The last other content that it was compared with, and the share of the fix that this had changed back. */
  last?: [Content, number];
}

/** By pair of versions. They hold whatever is checked out. */
export type KnownFixes = Record<string, FileFix[]>;

const oidOf = (content: string): string => content.slice(content.indexOf(' ') + 1);

export class Reverts {
  hasLearnt = false;
  readonly #top: string;
  readonly #head: string;
  readonly #files: FileList;
  readonly #isCode: (path: string) => boolean;
  readonly #known: () => KnownFixes;
  readonly #onDisk = new Map<string, string | null>();

  constructor(
    here: { top: string; head: string; files: FileList; isCode(path: string): boolean },
    known: () => KnownFixes,
  ) {
    this.#top = here.top;
    this.#head = here.head;
    this.#files = here.files;
    this.#isCode = here.isCode;
    this.#known = known;
  }

  /** Null where git cannot tell. Submodules are left out. */
  #raw(...args: string[]): FileFix[] | null {
    const { problem, stdout } = tryGit(this.#top, ['--literal-pathspecs', ...args]);
    if (problem !== null) return null;
    const contentOf = (mode = '', oid = ''): Content => (/^1[02]/.test(mode) ? `${mode} ${oid}` : null);
    return [...stdout.toString().matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]*)/g)].map(
      ([, oldMode, newMode, oldOid, newOid, path = '']) => ({
        path,
        before: contentOf(oldMode, oldOid),
        after: contentOf(newMode, newOid),
      }),
    );
  }

  #changedBetween(from: Version, to: Version): FileFix[] | null {
    const committed = this.#raw('diff-tree', '-r', '-z', '--no-renames', from.commit, to.commit);
    if (!committed) return null;
    const files = new Map(committed.map((file) => [file.path, file]));
    for (const [side, { edits }] of [
      ['before', from],
      ['after', to],
    ] as const)
      for (const [path, [inCommit, onDisk]] of Object.entries(edits))
        ensure(files, path, () => ({ path, before: inCommit, after: inCommit }))[side] = onDisk;
    return [...files.values()].filter(({ before, after }) => before !== after);
  }

  /** By their contents. Those that git lacks, and binary ones, are left out. */
  #textsOf(contents: Content[]): Map<Content, string> {
    const asked = [...new Set(contents)].filter((content) => content !== null);
    const input = Buffer.from(asked.map((content) => `${oidOf(content)}\n`).join(''));
    const { stdout } = tryGit(this.#top, ['cat-file', '--batch'], input, MOST_BYTES);
    const texts = new Map<Content, string>([[null, '']]);
    let at = 0;
    for (const content of asked) {
      const start = stdout.indexOf('\n', at) + 1;
      if (start === 0) break;
      const size = /^\w+ blob (\d+)/.exec(stdout.toString('latin1', at, start))?.[1];
      const bytes = stdout.subarray(start, start + Number(size));
      if (bytes.length === Number(size) && !bytes.includes(0)) texts.set(content, bytes.toString());
      at = size ? start + Number(size) + 1 : start;
    }
    return texts;
  }

  /** Git never has a text that was edited again before it was committed. What was committed next is most like it. */
  #nextCommitted(path: string, { commit }: Version): string | undefined {
    const flags = ['--raw', '-z', '--no-abbrev', '--no-renames', '--format='];
    const next = this.#raw('log', ...flags, `${commit}..${this.#head}`, '--', path)?.at(-1)?.after;
    return next ? this.#textsOf([next]).get(next) : undefined;
  }

  #textNow(path: string): string | null {
    return ensure(this.#onDisk, path, () => {
      try {
        return readFileSync(join(this.#top, path), 'utf8');
      } catch {
        return null;
      }
    });
  }

  #compare(files: FileFix[], from: Version, to: Version): void {
    const contents = files.flatMap(({ before, after }) => [before, after]);
    prefetch(this.#top, 'blobs', () => contents.flatMap((content) => (content ? oidOf(content) : [])));
    const texts = this.#textsOf(contents);
    for (const file of files) {
      const textIn = (version: Version, content: Content): string | undefined =>
        texts.get(content) ?? (file.path in version.edits ? this.#nextCommitted(file.path, version) : undefined);
      const [before, after, now] = [textIn(from, file.before), textIn(to, file.after), this.#textNow(file.path)];
      const share =
        before === undefined || after === undefined || now === null ? 0 : shareChangedBack(before, after, now);
      file.last = [this.#files.get(file.path) ?? null, share];
    }
    this.hasLearnt = true;
  }

  /** For each file that differs between the two, the share of its edits that is changed back. */
  sharesOf(from: Version, to: Version): Map<string, number> {
    const [known, key] = [this.#known(), sha256(JSON.stringify([from, to]), 24)];
    const changed = known[key] ?? this.#changedBetween(from, to);
    if (!changed) return new Map();
    this.hasLearnt ||= !known[key];
    known[key] = changed;
    const files = changed.filter(({ path }) => this.#isCode(path));
    const shareOf = ({ path, before, after, last }: FileFix): number | undefined => {
      const now = this.#files.get(path) ?? null;
      if (now === after) return 0;
      // A new file that is gone may only have been moved.
      if (now === before) return now === null && [...this.#files.values()].includes(after ?? '') ? 0 : 1;
      return now === null ? 0 : last?.[0] === now ? last[1] : undefined;
    };
    const edited = files.filter((file) => shareOf(file) === undefined);
    if (edited.length > 0) this.#compare(edited, from, to);
    return new Map(files.map((file) => [file.path, shareOf(file) ?? 0]));
  }
}
