// Writes one part of a run to disk, and keeps the run's view of the history in step with it.
import { messageOf } from '../core/errors.js';
import type { WrittenRecord } from '../core/records.js';
import type { VerdictRow } from '../core/row.js';
import type { History } from '../history/history.js';
import type { LedgerLine } from '../ledger/read-run.js';
import { appendRecords, appendRows, distinctRow, LedgerError, syncLedger } from '../ledger/write-run.js';

export class RunFiles {
  readonly id: string;
  /** This process's rows, and by digest those that have a record. */
  readonly lines: LedgerLine[] = [];
  readonly rows = new Map<string, VerdictRow>();
  /** Set once the disk has refused a write. */
  broken: string | null = null;
  readonly #root: string;
  readonly #history: History;
  readonly #takenDigests = new Set<string>();

  constructor(root: string, id: string, history: History) {
    this.id = id;
    this.#root = root;
    this.#history = history;
  }

  /** A record that ends something, or that a person is about to be asked about, is flushed with the rows before it. */
  add(...records: WrittenRecord[]): void {
    const flush = records.some(({ type }) => type === 'result' || type === 'end');
    for (const record of records) this.#history.add(record);
    try {
      if (flush) syncLedger(this.#root, this.id);
      appendRecords(
        this.#root,
        this.id,
        records,
        records.some(({ type }) => type === 'end' || type === 'capture' || type === 'decision'),
      );
    } catch (error) {
      this.broken ??= `Cannot write to reports/${this.id}: ${messageOf(error)}. Make reports/ writable, with free space.`;
    }
  }

  /** `recordFor` gets the row's digest. An `auto:pass` has no record. */
  addRow(draft: VerdictRow, recordFor?: (digest: string) => WrittenRecord): VerdictRow {
    const { row, digest } = recordFor
      ? distinctRow(draft, (other) => this.#takenDigests.has(other))
      : { row: draft, digest: '' };
    const record = recordFor?.(digest) ?? null;
    this.#takenDigests.add(digest);
    try {
      appendRows(this.#root, this.id, [row], record ? [record] : []);
    } catch (error) {
      if (error instanceof LedgerError) this.broken ??= error.message;
      throw error;
    }
    if (record) {
      this.#history.add(record);
      this.rows.set(digest, row);
    }
    this.lines.push({ row, line: this.lines.length + 1, digest: record && digest });
    return row;
  }
}
