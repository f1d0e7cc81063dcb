// Reads a run's files, and carries on past whatever is damaged.

import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { bareId } from '../core/check-id.js';
import { codeOf, messageOf } from '../core/errors.js';
import { sha256 } from '../core/ids.js';
import { LIMITS, sizeLabel } from '../core/limits.js';
import type { Damage, WrittenRecord } from '../core/records.js';
import { rowDigest, type VerdictRow } from '../core/row.js';
import { plural } from '../core/text.js';
import { decodeText, eachLine, readText } from '../files/text-file.js';
import { assignViews } from './legacy/views.js';
import { type DamageScope, parseLedgerLine, scopeOfDamagedRow, survivor } from './parse-row.js';
import { RUN_FILES, runFile } from './paths.js';
import { parseRecord } from './schemas.js';

const DAMAGE_LISTED = 20;
const MAY_BE_MISSING = { throwIfNoEntry: false };

export interface LedgerLine {
  row: VerdictRow;
  line: number;
  /** An automatic pass has none. */
  digest: string | null;
}

export interface StoredRun {
  id: string;
  lines: LedgerLine[];
  /** By digest: every row but the automatic passes. */
  rows: Map<string, VerdictRow>;
  /** Those that count. */
  records: WrittenRecord[];
  /** A digest of the first `count` of them, as they are written. */
  digestOfRecords(count: number): string;
  /** The digests that records have taken, whether or not their rows were written. */
  takenDigests: Set<string>;
  /** The rows that have no record: those of earlier releases and of other programs. */
  unrecorded: LedgerLine[];
  /** The text of release 1.0.0's sidecar. */
  events: string;
  /** 0.2.3 opened a ledger with a header line. */
  hasHeader: boolean;
  damage: (Damage & { line: number })[];
  warnings: string[];
}

/** `content` gives the damage its id, which so stays the same when lines are added or merged. */
export function addDamage(
  run: StoredRun,
  place: string,
  content: string,
  problem: string,
  scope: DamageScope,
  line = 0,
): void {
  // Past the first few, all damage is one record, which any further line makes a new one.
  const rest = run.damage[DAMAGE_LISTED];
  if (rest) {
    rest.id = sha256(rest.id + content, 16);
    return;
  }
  const isLast = run.damage.length === DAMAGE_LISTED;
  let id = sha256(`${run.id}\n${content}`, 16);
  while (run.damage.some((other) => other.id === id)) id = sha256(id, 16);
  run.damage.push({
    type: 'damage',
    id,
    run: run.id,
    place,
    ...(isLast ? {} : scope),
    line: isLast ? Number.MAX_SAFE_INTEGER : line,
  });
  run.warnings.push(`${place} ${isLast ? 'is one of many lines that cannot be read' : problem}`);
}

/** Null for a file that is not there. */
export type RunTexts = Record<keyof typeof RUN_FILES, string | null>;

type OnError = (file: keyof RunTexts, error: unknown) => void;

/** In this order, a run that is still going shows no row without its record. */
export function textsOf(root: string, id: string, onError?: OnError): RunTexts {
  const textOf = (file: keyof RunTexts): string | null => {
    const path = runFile(root, id, file);
    try {
      return statSync(path, MAY_BE_MISSING) ? readText(path, LIMITS.ledgerBytes) : null;
    } catch (error) {
      // A prune may just have deleted it.
      if (codeOf(error) === 'ENOTDIR' || codeOf(error) === 'ENOENT') return null;
      if (!onError) throw error;
      onError(file, error);
      return null;
    }
  };
  return { ledger: textOf('ledger'), records: textOf('records'), events: textOf('events') };
}

function readRows(run: StoredRun, text: string): void {
  eachLine(text, (content, line) => {
    const tooLong = content.length > LIMITS.lineBytes / 3 && Buffer.byteLength(content) > LIMITS.lineBytes;
    const parsed = tooLong ? { problem: `over the limit of ${sizeLabel(LIMITS.lineBytes)}` } : parseLedgerLine(content);
    if (parsed === 'header') run.hasHeader = true;
    else if (!('problem' in parsed))
      run.lines.push({ row: parsed, line, digest: parsed.verdict === 'auto:pass' ? null : rowDigest(parsed) });
    else {
      const scope = scopeOfDamagedRow(tooLong ? content.slice(0, 4096) : content);
      addDamage(
        run,
        `${RUN_FILES.ledger(run.id)}:${line}`,
        content,
        `cannot be read and is skipped (${parsed.problem})`,
        scope,
        line,
      );
    }
  });
}

function scopeOfDamagedRecord(text: string, records: WrittenRecord[]): DamageScope {
  if (text.split('{"v":').length !== 2) return {};
  const capture = records.find((record) => record.type === 'capture' && record.id === survivor(text, 'capture'));
  const attemptId = capture?.type === 'capture' ? capture.attempt : survivor(text, 'attempt');
  const attempt = records.find(({ id }) => id === attemptId);
  if (attempt?.type !== 'attempt') return {};
  const { file, title } = attempt.scenario;
  return { file, title, checkId: capture?.type === 'capture' ? bareId(capture.slot) : undefined };
}

function readRecords(run: StoredRun, text: string, isChecked: boolean): WrittenRecord[] {
  const records: WrittenRecord[] = [];
  const lines = new Map<WrittenRecord, string>();
  run.digestOfRecords = (count): string =>
    sha256(
      run.records
        .slice(0, count)
        .map((record) => lines.get(record))
        .join(),
      16,
    );
  const byId = new Map<string, WrittenRecord>();
  eachLine(text, (content, line) => {
    const record = parseRecord(content, run.id, isChecked);
    const place = (): string => `${RUN_FILES.records(run.id)}:${line}`;
    if (!record) {
      const scope = run.damage.length < DAMAGE_LISTED ? scopeOfDamagedRecord(content, records) : {};
      return addDamage(run, place(), content, 'cannot be read and is skipped', scope);
    }
    // Each shard writes down the code and the inventory for itself.
    const twin = record.type === 'code' || record.type === 'inventory' ? undefined : byId.get(record.id);
    if (twin && !isDeepStrictEqual(twin, record))
      addDamage(
        run,
        place(),
        record.id,
        'has the id of another record, so one of them was altered',
        scopeOfDamagedRecord(content, records),
      );
    byId.set(record.id, record);
    records.push(record);
    lines.set(record, content);
  });
  assignViews(records);
  return records;
}

/** A record is written before its row. If the row is missing, nobody was told that it was saved: bad news counts, good news does not. */
function pairRows(run: StoredRun, records: WrittenRecord[], hasLedger: boolean): void {
  let missing = 0;
  for (const record of records) if ('row' in record && record.row) run.takenDigests.add(record.row);
  const hasAttempts = records.some(({ type }) => type === 'start');
  for (const line of run.lines) {
    const { digest } = line;
    if (digest) run.rows.set(digest, line.row);
    if (digest ? !run.takenDigests.has(digest) : !hasAttempts) run.unrecorded.push(line);
  }
  run.records = records.filter((record) => {
    if (record.type === 'result')
      return record.result !== 'passed' || (hasLedger && (run.lines.length > 0 || record.passed.length === 0));
    if (!('row' in record) || !record.row) return true;
    const row = run.rows.get(record.row);
    if (row && (record.type !== 'verdict' || row.verdict === `${record.source}:${record.verdict}`)) return true;
    if (row) {
      const scope = { file: row.scenarioFile, title: row.scenarioTitle, checkId: bareId(row.checkId) };
      addDamage(run, RUN_FILES.records(run.id), record.id, 'has a verdict that disagrees with its row', scope);
      return record.type === 'verdict' && record.verdict === 'I';
    }
    missing++;
    return (
      record.type !== 'verdict' || record.verdict === 'I' || (record.verdict === 'S' && record.replaces.length > 0)
    );
  });
  const ledger = RUN_FILES.ledger(run.id);
  if (!hasLedger && records.length > 0)
    run.warnings.push(`${ledger} is missing. Its issues and failures still count, but not its passes`);
  else if (missing > 0)
    run.warnings.push(
      `${ledger} is damaged: it lacks ${plural(missing, 'row')}. Such an issue or failure still counts, but not such a pass`,
    );
}

/** Empty if the file cannot be read. */
export function startOf(path: string, bytes: number): string {
  const head = Buffer.allocUnsafe(bytes);
  try {
    const fd = openSync(path, 'r');
    try {
      return decodeText(head.subarray(0, readSync(fd, head)));
    } finally {
      closeSync(fd);
    }
  } catch {
    return '';
  }
}

/** Other tools write `.jsonl` files and folders under `reports/` too, such as Cucumber's message formatter. */
export function isRun(root: string, id: string): boolean {
  if (existsSync(runFile(root, id, 'records')) || existsSync(runFile(root, id, 'events'))) return true;
  const ledger = runFile(root, id, 'ledger');
  if (/^run-\d{4}-/.test(id)) return existsSync(ledger);
  // A file that is not JSON at all may be a damaged ledger.
  return /^\s*([^\s{[]|\{\s*"runId")|"(runStartedAt|scenarioFile)"\s*:/.test(startOf(ledger, 64 * 1024));
}

function emptyRun(id: string): StoredRun {
  return {
    id,
    lines: [],
    rows: new Map(),
    records: [],
    digestOfRecords: () => '',
    takenDigests: new Set(),
    unrecorded: [],
    events: '',
    hasHeader: false,
    damage: [],
    warnings: [],
  };
}

export function runFromTexts(
  id: string,
  { ledger, records, events }: RunTexts,
  isChecked = false,
  run = emptyRun(id),
): StoredRun {
  readRows(run, ledger ?? '');
  pairRows(run, readRecords(run, records ?? '', isChecked), ledger !== null);
  run.events = events ?? '';
  return run;
}

/** `isChecked` says that the index has just found its files as they were when it read them without damage. */
export function readRun(root: string, id: string, isChecked = false): StoredRun {
  const run = emptyRun(id);
  const texts = textsOf(root, id, (file, error) =>
    addDamage(run, RUN_FILES[file](id), file, `cannot be read (${messageOf(error)})`, {}),
  );
  return runFromTexts(id, texts, isChecked, run);
}

/** A number that changes whenever the file does: every write sets its ctime, which no program can set back. */
export function signatureOf(root: string, id: string, file: keyof typeof RUN_FILES): number {
  try {
    const stat = statSync(runFile(root, id, file), MAY_BE_MISSING);
    return stat ? Math.round((stat.ctimeMs % 1e9) * 1000) + stat.size * 1_000_003 + (stat.ino % 1e9) + 1 : 0;
  } catch {
    return 0;
  }
}
