// Adds what the team's record has to this folder. Nothing in it is trusted, and nothing here is overwritten but a damaged picture.
import { appendFileSync, existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { VerifyError } from '../../core/errors.js';
import { sha256 } from '../../core/ids.js';
import { sizeOfPng } from '../../core/png.js';
import { shellQuote } from '../../core/text.js';
import { appendLines, writeWhole } from '../../files/write.js';
import { tryGit } from '../../git/git.js';
import type { Entry } from '../../git/record-ref.js';
import { binCommand, fromHere } from '../../terminal/commands.js';
import { fetchedMark, PRUNED_FILE, RECEIPTS_FILE, RUN_FILES, runFile, syncingPath } from '../paths.js';
import { picturePath } from '../pictures.js';
import { hasWhole, joinPruned, type Pruned, prunedText, readPruned, writePruned } from '../pruned.js';
import { filesNamedIn, peoplesLines, textOfLines } from '../thin-run.js';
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
      if (!bytes && !existsSync(file)) return writeWhole(file, textOfLines(incoming));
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

  /** `only` are the lines that may be taken, where that is not all. */
  async #takeRun(record: TeamRecord, run: string, only?: Set<string>): Promise<void> {
    const paths = LINE_FILES.map((file) => RUN_FILES[file](run));
    const isNew = !paths.some((path) => existsSync(join(this.#root, path)));
    if (only?.size === 0) return;
    if (isNew) this.#write(fetchedMark(run), (file) => writeWhole(file, ''));
    for (const path of paths.filter((each) => record.files.has(each))) {
      const compared = await compareLines(this.#root, record, path);
      if (only) compared.incoming = compared.incoming.filter((line) => only.has(line));
      if (compared.bytes && compared.incoming.length === 0) continue;
      this.#addLines(path, compared);
      if (!this.#isDry) touchLedger(this.#root, run);
      this.#moved.addLines(run, compared.incoming, isNew);
    }
  }

  /** `named` is a text that has the path of each file to take, where that is not all. */
  async #takeFiles(record: TeamRecord, pruned: Pruned, named?: string[]): Promise<void> {
    const stored = new Set(named?.flatMap(filesNamedIn));
    const removed = new Set([...pruned.runs.values()].flatMap((run) => run.removed?.files ?? []));
    for (const [path, entry] of record.files) {
      const shared = sharedAs(path);
      if (!shared || ['lines', 'receipts', 'pruned'].includes(shared.kind) || removed.has(path)) continue;
      const isOfRun = 'run' in shared;
      if (isOfRun && pruned.runs.get(shared.run)?.removed) continue;
      const isNamed = (): boolean =>
        isOfRun ? Boolean(named?.some((text) => text.includes(JSON.stringify(path)))) : stored.has(path);
      if (!named || shared.kind === 'mark' || isNamed()) await this.#takeFile(record, shared, path, entry);
    }
  }

  #end(before: Pruned, after: Pruned): void {
    if (prunedText(before) !== prunedText(after)) this.#write(PRUNED_FILE, () => writePruned(this.#root, after));
    if (!this.#isDry) rmSync(syncingPath(this.#root), { force: true });
    this.#tracked = undefined;
  }

  /** The folder's own list, with each run that the record has only in part and that is not whole here. */
  #withLacking(ours: Pruned, record: TeamRecord): Pruned {
    const theirs = record.pruned;
    const runs = new Map(ours.runs);
    for (const [id, run] of theirs.runs) {
      const own = runs.get(id);
      if (run.removed && existsSync(runFile(this.#root, id, 'ledger')))
        this.warnings.add(
          `${id} was removed from the team's record. To remove it here: ${fromHere(`${binCommand('prune')} --run ${shellQuote(id)}`)}`,
        );
      if (own?.restored && own.restored === run.past) continue;
      if (own || run.removed || !hasWhole(this.#root, id, run)) runs.set(id, joinPruned(own, run));
    }
    for (const [id, run] of runs)
      if (!run.isOwn && !run.removed && !theirs.runs.has(id) && record.runs.has(id) && hasWhole(this.#root, id, run))
        runs.delete(id);
    return { runs, settled: new Set([...ours.settled, ...theirs.settled]) };
  }

  /** `runs` are those that may differ. Pictures come first, so that no record names one that is still to come. */
  async takeFrom(record: TeamRecord, runs: string[]): Promise<void> {
    for (const stray of record.strays)
      this.warnings.add(
        `the team's record holds ${JSON.stringify(stray)}, which is no file of ours and was not taken in`,
      );
    const ours = readPruned(this.#root);
    if ((ours.damaged ?? record.pruned.damaged) !== undefined)
      throw new VerifyError(
        `${ours.damaged === undefined ? "The team's copy of " : ''}${PRUNED_FILE} cannot be read, so it is not known which runs are whole. Restore that file.`,
      );
    const wanted = runs.filter((run) => record.runs.has(run) && !ours.runs.get(run)?.removed);
    const isPrunedOnlyHere = (id: string): boolean => ours.runs.get(id)?.isOwn === true && !record.pruned.runs.has(id);
    const only = new Map<string, Set<string>>();
    const named: string[] | undefined = [...record.runs].some(isPrunedOnlyHere) ? [] : undefined;
    for (const run of named ? wanted : []) {
      const all = {
        records: await record.lines(RUN_FILES.records(run)),
        ledger: await record.lines(RUN_FILES.ledger(run)),
      };
      const lines = Object.values(isPrunedOnlyHere(run) ? peoplesLines(run, all) : all).flat();
      if (isPrunedOnlyHere(run)) only.set(run, new Set(lines));
      named?.push(lines.join());
    }
    await this.#takeFiles(record, ours, named);
    for (const run of wanted) await this.#takeRun(record, run, only.get(run));
    const receipts = await compareLines(this.#root, record, RECEIPTS_FILE);
    if (receipts.incoming.length > 0) this.#addLines(RECEIPTS_FILE, receipts);
    this.#moved.addReceipts(receipts.incoming);
    this.#end(ours, this.#withLacking(ours, record));
  }

  /** Takes all that an earlier state of the record has of these runs, with the pictures that they and their passes name. */
  async restore(record: TeamRecord, ids: string[], withAllFiles: boolean): Promise<void> {
    const ours = readPruned(this.#root);
    const named = new Map<string, string>();
    const read = async (id: string): Promise<unknown> =>
      named.has(id) || named.set(id, Object.values(await record.textsOf(id)).join());
    for (const id of withAllFiles ? [] : ids) {
      await read(id);
      for (const [, passedIn = ''] of named.get(id)?.matchAll(/"matches":\{"run":"([^"]+)"/g) ?? [])
        await read(passedIn);
    }
    await this.#takeFiles(record, ours, withAllFiles ? undefined : [...named.values()]);
    const runs = new Map(ours.runs);
    for (const id of ids.filter((each) => record.runs.has(each) || record.pruned.runs.has(each))) {
      if (record.runs.has(id)) await this.#takeRun(record, id);
      const [own, there] = [runs.get(id), record.pruned.runs.get(id)];
      if (there) runs.set(id, { ...there, restored: own?.past });
      else runs.delete(id);
    }
    this.#end(ours, { ...ours, runs });
  }
}
