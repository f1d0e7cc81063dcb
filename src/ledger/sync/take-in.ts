// Adds what the team's record has to this folder. Nothing in it is trusted, and nothing here is overwritten but a damaged picture.
import { appendFileSync, existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { VerifyError } from '../../core/errors.js';
import { sha256 } from '../../core/ids.js';
import { sizeOfPng } from '../../core/png.js';
import { appendLines, writeWhole } from '../../files/write.js';
import { tryGit } from '../../git/git.js';
import type { Entry } from '../../git/record-ref.js';
import { fetchedMark, RECEIPTS_FILE, RUN_FILES, syncingPath } from '../paths.js';
import { picturePath } from '../pictures.js';
import { touchLedger } from '../write-run.js';
import { type Compared, compareLines, tailOf } from './compare-lines.js';
import type { Moved } from './moved.js';
import { LINE_FILES, type Shared, sharedAs } from './shared-paths.js';
import { flawOf, type TeamRecord } from './team-record.js';

/** A picture and an outline are named after their content. */
export function matchesName({ kind }: Shared, path: string, bytes: Buffer): boolean {
  if (kind === 'picture') return picturePath(bytes) === path && sizeOfPng(bytes) !== null;
  return kind !== 'outline' || path.endsWith(`/${sha256(bytes, 32)}.json`);
}

export class Intake {
  readonly warnings = new Set<string>();
  /** Files of which the record has a bad copy. */
  readonly spoilt = new Set<string>();
  readonly #moved: Moved;
  readonly #root: string;
  readonly #isDry: boolean;
  readonly #checkLock: () => void;
  #tracked: Set<string> | undefined;

  constructor(root: string, isDry: boolean, moved: Moved, checkLock: () => void) {
    this.#root = root;
    this.#isDry = isDry;
    this.#moved = moved;
    this.#checkLock = checkLock;
  }

  /** From the first write until the last, a mark keeps the gate shut: an issue may be among what is still to come. */
  #write(path: string, write: (file: string) => void): void {
    if (this.#isDry) return;
    this.#checkLock();
    if (!this.#tracked) {
      const listed = tryGit(this.#root, ['ls-files', '-z', '--', 'reports', 'screenshots']).stdout.toString();
      this.#tracked = new Set(listed.split('\0'));
      writeWhole(syncingPath(this.#root), '');
    }
    if (this.#tracked.has(path))
      throw new VerifyError(
        `The team has more for ${path}, but git tracks that file, and a sync changes no tracked file. Add reports/ and screenshots/ to .gitignore, run "git rm -r --cached --ignore-unmatch reports screenshots", and sync again.`,
      );
    write(join(this.#root, path));
  }

  async #takeFile(record: TeamRecord, shared: Shared, path: string, entry: Entry): Promise<void> {
    const size = statSync(join(this.#root, path), { throwIfNoEntry: false })?.size;
    const isNamedByContent = shared.kind === 'picture' || shared.kind === 'outline';
    if (size !== undefined && (size === entry.size || !isNamedByContent)) return;
    const flaw = flawOf(entry);
    const bytes = flaw ? null : await record.bytes(entry);
    if (bytes && matchesName(shared, path, bytes)) {
      this.#write(path, (file) => writeWhole(file, bytes));
      this.#moved.addFile(shared);
    } else {
      this.spoilt.add(path);
      this.warnings.add(`the team's copy of ${path} ${flaw ?? 'is damaged'}, and was not taken in`);
    }
  }

  #addLines(path: string, { bytes, incoming }: Compared): void {
    this.#write(path, (file) => {
      if (!bytes && !existsSync(file)) return writeWhole(file, incoming.map((line) => `${line}\n`).join(''));
      // A sync that was killed may have written the start of a line.
      const tail = tailOf(bytes ?? Buffer.alloc(0));
      const torn = incoming.findIndex(
        (line) => tail.length > 0 && tail.equals(Buffer.from(line).subarray(0, tail.length)),
      );
      if (torn !== -1) appendFileSync(file, Buffer.from(`${incoming[torn]}\n`).subarray(tail.length));
      appendLines(
        file,
        incoming.filter((_line, at) => at !== torn),
        { sync: true },
      );
    });
  }

  async #takeRun(record: TeamRecord, run: string): Promise<void> {
    const paths = LINE_FILES.map((file) => RUN_FILES[file](run));
    const isNew = !paths.some((path) => existsSync(join(this.#root, path)));
    if (isNew) this.#write(fetchedMark(run), (file) => writeWhole(file, ''));
    for (const path of paths.filter((each) => record.files.has(each))) {
      const compared = await compareLines(this.#root, record, path);
      if (compared.bytes && compared.incoming.length === 0) continue;
      this.#addLines(path, compared);
      if (!this.#isDry) touchLedger(this.#root, run);
      this.#moved.addLines(run, compared.incoming, isNew);
    }
  }

  /** `runs` are those that may differ. Pictures come first, so that no record names one that is still to come. */
  async takeFrom(record: TeamRecord, runs: string[]): Promise<void> {
    for (const stray of record.strays)
      this.warnings.add(
        `the team's record holds ${JSON.stringify(stray)}, which is no file of ours and was not taken in`,
      );
    for (const [path, entry] of record.files) {
      const shared = sharedAs(path);
      if (shared && shared.kind !== 'lines' && shared.kind !== 'receipts')
        await this.#takeFile(record, shared, path, entry);
    }
    for (const run of runs) if (record.runs.has(run)) await this.#takeRun(record, run);
    const receipts = await compareLines(this.#root, record, RECEIPTS_FILE);
    if (receipts.incoming.length > 0) this.#addLines(RECEIPTS_FILE, receipts);
    this.#moved.addReceipts(receipts.incoming);
    if (!this.#isDry) rmSync(syncingPath(this.#root), { force: true });
    this.#tracked = undefined;
  }
}
