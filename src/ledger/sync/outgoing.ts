// Gathers what the team's record lacks. Only a run's lines and the files that its captures name ever leave this folder.

import { readFileSync, statSync } from 'node:fs';
import { setImmediate as otherWork } from 'node:timers/promises';
import { LIMITS, sizeLabel } from '../../core/limits.js';
import type { Capture } from '../../core/records.js';
import { rowDigest } from '../../core/row.js';
import { isStoredPicture } from '../../core/screen.js';
import { parseJson } from '../../core/text.js';
import { fileWithin } from '../../files/paths.js';
import { decodeText } from '../../files/text-file.js';
import { mayHoldSecrets } from '../../secrets/names.js';
import { type Redact, secrets } from '../../secrets/registry.js';
import { capturesIn, picturesOf } from '../capture-files.js';
import { needsTranslating } from '../legacy/read-legacy.js';
import { meaningOf } from '../legacy/row-meaning.js';
import { linesIn } from '../lines.js';
import { parseLedgerLine } from '../parse-row.js';
import { PRUNED_FILE, RECEIPTS_FILE, RUN_FILES, uncommittedMark } from '../paths.js';
import { type Pruned, prunedText, readPruned } from '../pruned.js';
import { readRun, runFromTexts, type StoredRun, textsOf } from '../read-run.js';
import { saysUncommitted } from '../summary.js';
import { peoplesLines, textOfLines } from '../thin-run.js';
import { type Compared, compareLines } from './compare-lines.js';
import { Moved } from './moved.js';
import { LINE_FILES, sharedAs } from './shared-paths.js';
import { matchesName } from './take-in.js';
import type { TeamRecord } from './team-record.js';

type File = [path: string, bytes: Buffer];

/** Nobody needs to see a screen that matches a passed one, whose picture can stand in for it. */
function isToBeSeen({ id, matches, carried, handling, hidesMore, facts }: Capture, { records }: StoredRun): boolean {
  const isJudged = (): boolean => records.some((record) => record.type === 'verdict' && record.capture === id);
  return (
    !matches ||
    Boolean(carried?.isFirst || hidesMore || facts?.borrowed) ||
    handling === 'asked' ||
    handling === 'deferred' ||
    isJudged()
  );
}

/** 0.2.3 stored notes as they came. Later releases hide passwords as they write. */
function withoutPasswords(line: string, run: StoredRun, redact: Redact): string {
  const row = redact(line) === line || run.events !== '' ? 'header' : parseLedgerLine(line);
  if (row === 'header') return line;
  if ('problem' in row) return redact(line);
  const isAsWritten = run.takenDigests.has(rowDigest(row)) || (row.source !== 'auto' && 'standIn' in meaningOf(row));
  const notes = row.notes && redact(row.notes);
  return isAsWritten || notes === row.notes ? line : JSON.stringify({ ...(parseJson(line) as object), notes });
}

export class Outgoing {
  readonly moved = new Moved();
  readonly warnings: string[] = [];
  /** What the team should have and cannot be sent. */
  readonly problems: string[] = [];
  /** Runs to look at again next time. */
  readonly unfinished = new Set<string>();
  readonly #root: string;
  readonly #record: TeamRecord;
  readonly #redact: Redact;
  readonly #ours: Pruned;
  readonly #there: Set<string>;

  constructor(root: string, record: TeamRecord, redact: Redact) {
    this.#root = root;
    this.#record = record;
    this.#redact = redact;
    this.#ours = readPruned(root);
    const removed = [this.#ours, record.pruned].flatMap(({ runs }) =>
      [...runs.values()].flatMap((run) => run.removed?.files ?? []),
    );
    this.#there = new Set([...record.files.keys(), ...removed]);
  }

  #withheld(path: string, why: string): File[] {
    this.warnings.push(`${path} stays here, as it ${why}`);
    return [];
  }

  /** Null if it is not here, or not whole. */
  #file(path: string): File[] | null {
    const shared = sharedAs(path);
    const file = shared && fileWithin(this.#root, path.split('/', 1)[0] ?? '', path);
    if (!file) return null;
    const isDownload = shared.kind === 'download';
    const limit = isDownload ? LIMITS.sharedDownloadBytes : LIMITS.sharedFileBytes;
    this.#there.add(path);
    if (statSync(file).size > limit) return this.#withheld(path, `is over the limit of ${sizeLabel(limit)}`);
    const bytes = readFileSync(file);
    const text = isDownload ? decodeText(bytes) : '';
    if (secrets.isIn(text)) return this.#withheld(path, 'holds a password');
    if (isDownload && mayHoldSecrets(path)) return this.#withheld(path, 'may hold secrets');
    if (!matchesName(shared, path, bytes)) return null;
    this.moved.addFile(shared);
    return [[path, bytes]];
  }

  *#filesOf(run: StoredRun): Generator<File> {
    const captures = capturesIn(this.#root, run).filter((each) => isToBeSeen(each, run));
    const downloads = captures.flatMap((capture) => capture.downloads ?? []);
    for (const { path } of downloads.filter(({ holdsPassword }) => holdsPassword))
      this.#withheld(path, 'holds a password');
    const paths = [
      ...captures.flatMap(picturesOf),
      ...run.records.flatMap((record) => (record.type === 'result' && record.pages) || []),
      ...downloads.flatMap(({ path, holdsPassword }) =>
        !holdsPassword && path.startsWith(`reports/${run.id}/downloads/`) ? path : [],
      ),
      ...run.lines.flatMap(({ row }) =>
        row.verdict === 'auto:fail' && isStoredPicture(row.screenshotPath) ? row.screenshotPath : [],
      ),
    ];
    for (const path of paths) {
      const files = this.#there.has(path) || !sharedAs(path) ? [] : this.#file(path);
      if (!files && !this.#ours.runs.has(run.id)) this.unfinished.add(run.id);
      yield* files ?? [];
    }
    const mark = uncommittedMark(run.id);
    if (!this.#there.has(mark) && needsTranslating(run) && saysUncommitted(this.#root, run.id))
      yield [mark, Buffer.alloc(0)];
  }

  /** The lines that are there stay first, so that git stores only the rest. */
  #joined(path: string, { bytes, theirs, outgoing }: Compared): File[] {
    if (!bytes || (outgoing.length === 0 && this.#there.has(path))) return [];
    return [[path, Buffer.from(textOfLines([...theirs, ...outgoing]))]];
  }

  /** A run that the record has pruned gets only what people have added to it. Null if there is nothing such. */
  #onlyPeoples(id: string, compared: Map<string, Compared>): StoredRun | null {
    const { records, ledger } = textsOf(this.#root, id);
    const lines = peoplesLines(id, { records: linesIn(records ?? ''), ledger: linesIn(ledger ?? '') });
    const allowed = new Set([...lines.records, ...lines.ledger]);
    for (const each of compared.values()) each.outgoing = each.outgoing.filter((line) => allowed.has(line));
    if ([...compared.values()].every(({ outgoing }) => outgoing.length === 0)) return null;
    return runFromTexts(id, { records: textOfLines(lines.records), ledger: textOfLines(lines.ledger), events: null });
  }

  /** A run that is not whole here, and of which the record has less than all, must not pass for whole there. */
  #pruned(): File[] {
    const [ours, theirs] = [this.#ours, this.#record.pruned];
    const lacking = [...ours.runs].filter(
      ([id, { bytes, removed }]) =>
        !theirs.runs.has(id) &&
        (removed ? !this.#record.runs.has(id) : (this.#record.files.get(RUN_FILES.records(id))?.size ?? 0) < bytes),
    );
    if (lacking.length === 0) return [];
    const added = lacking.map(([id, run]) => [id, { ...run, isOwn: undefined, restored: undefined }] as const);
    const runs = new Map([...theirs.runs, ...added]);
    return [[PRUNED_FILE, Buffer.from(prunedText({ runs, settled: new Set([...theirs.settled, ...ours.settled]) }))]];
  }

  async *#ofRun(id: string): AsyncGenerator<File> {
    const compared = new Map<string, Compared>();
    // In this order, a run that is still going sends no row without its record, and no record without its picture.
    for (const path of LINE_FILES.toReversed().map((file) => RUN_FILES[file](id)))
      compared.set(path, await compareLines(this.#root, this.#record, path));
    const isPruned = this.#record.pruned.runs.has(id);
    const run = isPruned ? this.#onlyPeoples(id, compared) : readRun(this.#root, id);
    if (!run) return;
    const ledger = compared.get(RUN_FILES.ledger(id));
    if (ledger) ledger.outgoing = ledger.outgoing.map((line) => withoutPasswords(line, run, this.#redact));
    const files = [...compared].flatMap(([path, each]) => this.#joined(path, each));
    const large = files.find(([, bytes]) => bytes.length > LIMITS.sharedFileBytes);
    if (large) {
      this.unfinished.add(id);
      this.problems.push(
        `${id} was not sent, as ${large[0]} is over the limit of ${sizeLabel(LIMITS.sharedFileBytes)}. Run fewer scenarios under one run id.`,
      );
      return;
    }
    yield* this.#filesOf(run);
    yield* files;
    for (const [path] of files) this.moved.addLines(id, compared.get(path)?.outgoing ?? [], !this.#record.runs.has(id));
  }

  /** `runs` are those that may differ, and `spoilt` the files of which the record has a bad copy. */
  async *files(runs: string[], spoilt: Set<string>): AsyncGenerator<File> {
    for (const path of spoilt) yield* this.#file(path) ?? [];
    yield* this.#pruned();
    for (const id of runs.filter(
      (each) => !(this.#ours.runs.get(each) ?? this.#record.pruned.runs.get(each))?.removed,
    )) {
      yield* this.#ofRun(id);
      // The lock has to be kept fresh.
      await otherWork();
    }
    const receipts = await compareLines(this.#root, this.#record, RECEIPTS_FILE);
    this.moved.addReceipts(receipts.outgoing);
    if (receipts.outgoing.length > 0) yield* this.#joined(RECEIPTS_FILE, receipts);
  }
}
