// Writes one run's rows and events, and keeps what the run knows of itself and of history in step with them.

import { messageOf } from '../core/errors.js';
import { makeRow, type RowDraft, type VerdictRow } from '../core/row.js';
import type { Run, RunEvent } from '../core/run.js';
import { type Scenario, type ScenarioRef, sameScenario } from '../core/scenario.js';
import { ensure } from '../core/text.js';
import { loadFeatures } from '../features/load.js';
import { currentCode } from '../git/code.js';
import type { LateHash } from '../history/check-status.js';
import { foldEntry } from '../history/fold.js';
import type { Code, History } from '../history/history.js';
import { type CheckKey, type Recall, recall } from '../history/reuse.js';
import { lateHasher } from '../ledger/legacy/late-hash.js';
import { loadHistory } from '../ledger/load-history.js';
import {
  appendEvent,
  appendRow,
  createRun,
  type DetailDraft,
  LedgerError,
  newId,
  syncLedger,
} from '../ledger/write-run.js';
import type { RunInfo } from './link.js';

type Untimed<T> = T extends unknown ? Omit<T, 'at'> : never;

export class Recorder {
  readonly info: RunInfo;
  readonly code: Code;
  readonly part: string = newId();
  /** This process's share of the run. */
  readonly run: Run;
  /** Set once the disk has refused a write. */
  broken: string | null = null;
  readonly #root: string;
  readonly #lateHash: LateHash;
  readonly #features = new Map<string, Scenario[]>();
  /** Loaded by the first human check, so that a long history does not slow the start. */
  #history: History | null = null;

  constructor(root: string, runId: string | undefined, shard: string | null) {
    this.#root = root;
    this.#lateHash = lateHasher(root);
    this.code = currentCode(root);
    this.info = { ...createRun(root, runId, shard !== null), gitSha: this.code.gitSha };
    this.run = {
      id: this.info.runId,
      startedAt: this.info.runStartedAt,
      entries: [],
      events: [],
      damage: [],
      warnings: [],
      legacy: false,
    };
    this.event({ type: 'start', part: this.part, ...this.code, shard }, this.info.runStartedAt);
  }

  /** An event that ends something first makes sure that the rows before it are on disk. */
  event(untimed: Untimed<RunEvent>, at: string = new Date().toISOString()): void {
    const event = { at, ...untimed } as RunEvent;
    this.run.events.push(event);
    try {
      if (event.type === 'attempt-end' || event.type === 'end') syncLedger(this.#root, this.run.id);
      appendEvent(this.#root, this.run.id, event, event.type === 'end');
    } catch (error) {
      this.broken ??= `Cannot write to reports/${this.run.id}: ${messageOf(error)}. Make reports/ writable, with free space.`;
    }
  }

  row(draft: RowDraft, detail: Omit<DetailDraft, 'part'>, ref: ScenarioRef | undefined): VerdictRow {
    try {
      const written = appendRow(this.#root, this.run.id, makeRow(this.info, draft), { ...detail, part: this.part });
      const entry = { ...written, line: this.run.entries.length + 1 };
      this.run.entries.push(entry);
      if (this.#history) foldEntry(this.#history, entry, { runId: this.run.id, code: this.code, ref, nth: 0, of: 1 });
      return entry.row;
    } catch (error) {
      if (error instanceof LedgerError) this.broken ??= error.message;
      throw error;
    }
  }

  recall(ref: ScenarioRef, key: CheckKey): Recall {
    this.#history ??= loadHistory(this.#root);
    const siblings = ensure(
      this.#features,
      ref.file,
      () => loadFeatures(this.#root, [ref.file]).features[0]?.scenarios ?? [],
    );
    const known = siblings.find((scenario) => sameScenario(scenario.ref, ref));
    const scenario = known ?? { ref, tags: [], steps: [], stepsHash: '', checks: [] };
    const others = siblings.filter((sibling) => sibling.ref.title !== ref.title);
    return recall(this.#history, this.#lateHash, scenario, known ? siblings : [scenario, ...others], key);
  }

  /** Warnings about damaged ledgers, where history has been read. */
  get warnings(): string[] {
    return this.#history?.warnings ?? [];
  }
}
