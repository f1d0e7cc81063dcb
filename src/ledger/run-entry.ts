// What the index remembers of each run: enough to tell that its files are unchanged, or have only grown.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../core/ids.js';
import type { AnyRecord } from '../core/records.js';
import { legacyStartTime, needsTranslating } from './legacy/read-legacy.js';
import { fetchedMark, runFile } from './paths.js';
import { type StoredRun, signatureOf, startOf } from './read-run.js';

export interface RunEntry {
  id: string;
  /** Of its ledger and its records, and of the sidecar of 1.0.0. */
  signature: number[];
  /** When it began, which is never before a run that it knew of, and when its last part did if that was later. */
  order: number;
  lastOrder?: number;
  /** The versions of the code that it saw. */
  codes: string[];
  /** How many records it had, and a digest of those and of all else in its files that status rests on. */
  count: number;
  digest: string;
  /** Present if some of it had to be translated: the feature files that its bare rows were matched with. */
  legacy?: { files: string[]; hasReuses: boolean };
  warnings?: string[];
}

export function currentSignature(root: string, id: string): number[] {
  return [signatureOf(root, id, 'ledger'), signatureOf(root, id, 'records'), signatureOf(root, id, 'events')];
}

/** Whoever adds to a run's records also touches its ledger. So the other files need looking at only to notice damage. */
export function isUnchanged(root: string, { id, signature }: RunEntry, ledgerOnly: boolean): boolean {
  if (signatureOf(root, id, 'ledger') !== signature[0]) return false;
  return (
    ledgerOnly ||
    (signatureOf(root, id, 'records') === signature[1] && signatureOf(root, id, 'events') === signature[2])
  );
}

export function orderOf(root: string, id: string): number {
  const start = (file: 'ledger' | 'records' | 'events'): string => startOf(runFile(root, id, file), 2048);
  const recorded = /^\{"v":2,"type":"start",.*?"order":(\d+)/.exec(start('records'))?.[1];
  return recorded ? Number(recorded) : legacyStartTime(root, id, start('ledger'), () => start('events'));
}

/** Of the first `count` records, and all the rest. */
export function digestOf(run: StoredRun, count: number): string {
  const rows = run.unrecorded.map(({ row, digest }) => digest ?? row.checkId);
  const [first] = run.unrecorded;
  return sha256(
    `${run.digestOfRecords(count)}${run.damage.map(({ id }) => id)}${rows}${first?.row.gitSha}${first?.row.runStartedAt}${run.events}`,
    16,
  );
}

/** `signature` has to be taken before the run is read. */
export function entryOf(run: StoredRun, records: AnyRecord[], order: number, signature: number[]): RunEntry {
  const isLegacy = needsTranslating(run);
  const codes = new Set(records.filter((record) => 'code' in record).map(({ code }) => code));
  const lastOrder = Math.max(...records.filter((record) => record.type === 'start').map((part) => part.order));
  const bare = records
    .filter((record) => record.type === 'attempt')
    .filter(({ steps }) => steps.length === 0)
    .map(({ scenario }) => scenario.file);
  const hasReuses = records.some((record) => record.type === 'capture' && record.row && record.handling !== 'smoke');
  return {
    id: run.id,
    signature,
    order,
    lastOrder: lastOrder > order ? lastOrder : undefined,
    codes: [...codes],
    count: run.records.length,
    digest: digestOf(run, run.records.length),
    legacy: isLegacy ? { files: [...new Set(bare)], hasReuses } : undefined,
    warnings: run.warnings.length > 0 ? run.warnings : undefined,
  };
}

export function byStart(a: Pick<RunEntry, 'id' | 'order'>, b: Pick<RunEntry, 'id' | 'order'>): number {
  return a.order - b.order || (a.id < b.id ? -1 : 1);
}

export function lastOrderOf(entry: RunEntry | undefined): number {
  return entry?.lastOrder ?? entry?.order ?? 0;
}

export function lastRunOf(entries: RunEntry[]): RunEntry | undefined {
  let [last] = entries;
  for (const entry of entries) if (lastOrderOf(entry) >= lastOrderOf(last)) last = entry;
  return last;
}

/** What others ran on other code comes into it only if there is nothing else. */
export function latestRunHere(root: string, entries: RunEntry[], code: string): RunEntry | undefined {
  const isHere = ({ id, codes }: RunEntry): boolean => codes.includes(code) || !existsSync(join(root, fetchedMark(id)));
  const last = lastRunOf(entries);
  return !last || isHere(last)
    ? last
    : (entries.toSorted((a, b) => lastOrderOf(a) - lastOrderOf(b)).findLast(isHere) ?? last);
}
