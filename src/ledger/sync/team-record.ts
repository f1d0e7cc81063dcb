// One project's files in the team's record, as of one commit.
import { LIMITS, sizeLabel } from '../../core/limits.js';
import { decodeText } from '../../files/text-file.js';
import type { Entry, RecordRef } from '../../git/record-ref.js';
import { linesIn } from '../lines.js';
import { PRUNED_FILE, RUN_FILES } from '../paths.js';
import { type Pruned, parsePruned } from '../pruned.js';
import type { RunTexts } from '../read-run.js';
import { textOfLines } from '../thin-run.js';
import { LINE_FILES, placeInTree, sharedAs } from './shared-paths.js';

/** Why the entry is not read, or null. */
export function flawOf({ size }: Entry): string | null {
  if (size === null) return 'is no plain file';
  return size > LIMITS.sharedFileBytes ? `is over the limit of ${sizeLabel(LIMITS.sharedFileBytes)}` : null;
}

export class TeamRecord {
  /** By their paths from the e2e folder. */
  readonly files = new Map<string, Entry>();
  readonly runs = new Set<string>();
  /** Paths in the tree that this release would not have sent. */
  readonly strays: string[] = [];
  pruned: Pruned = parsePruned(null);
  readonly #ref: RecordRef;

  static async of(ref: RecordRef, listed: Map<string, Entry>): Promise<TeamRecord> {
    const record = new TeamRecord(ref, listed);
    if (record.files.has(PRUNED_FILE)) record.pruned = parsePruned((await record.lines(PRUNED_FILE)).join(''));
    return record;
  }

  private constructor(ref: RecordRef, listed: Map<string, Entry>) {
    this.#ref = ref;
    for (const [place, entry] of listed) {
      const path = place.slice(3);
      const shared = placeInTree(path) === place ? sharedAs(path) : null;
      if (shared) this.files.set(path, entry);
      else this.strays.push(place);
      if (shared?.kind === 'lines') this.runs.add(shared.run);
    }
  }

  /** Changes whenever the record has more of the run. */
  versionOf(run: string): string {
    return LINE_FILES.map((file) => this.files.get(RUN_FILES[file](run))?.oid.slice(0, 16)).join();
  }

  bytes(entry: Entry): Promise<Buffer> {
    return this.#ref.read(entry);
  }

  async textsOf(run: string): Promise<RunTexts> {
    const textOf = async (path: string): Promise<string | null> =>
      this.files.has(path) ? textOfLines(await this.lines(path)) : null;
    const { ledger, records, events } = RUN_FILES;
    return {
      ledger: await textOf(ledger(run)),
      records: await textOf(records(run)),
      events: await textOf(events(run)),
    };
  }

  /** A file that is not read may have held an issue. It gives one line, which every reader takes for damage. */
  async lines(path: string): Promise<string[]> {
    const entry = this.files.get(path);
    if (!entry) return [];
    const flaw = flawOf(entry);
    return flaw
      ? [`The team's copy of this file, the git object ${entry.oid}, ${flaw}.`]
      : linesIn(decodeText(await this.bytes(entry)));
  }
}
