// Turns what 0.2.3 and 1.0.0 stored, and any row with no record, into records. It changes no file.

import { statSync } from 'node:fs';
import { bareId } from '../../core/check-id.js';
import { firstLine } from '../../core/errors.js';
import type { AnyRecord } from '../../core/records.js';
import type { Scenario } from '../../core/scenario.js';
import { History } from '../../history/history.js';
import { inventoryId } from '../../history/inventory.js';
import { RUN_FILES, runFile } from '../paths.js';
import { addDamage, type StoredRun } from '../read-run.js';
import { saysUncommitted } from '../summary.js';
import { RowAttributor } from './attribute-rows.js';
import { FeaturesThen } from './features-then.js';
import { OldOrder } from './old-order.js';
import { RunTranslation } from './translate-run.js';
import { assignViews } from './views.js';

export function needsTranslating(run: StoredRun): boolean {
  return run.unrecorded.length > 0 || run.events !== '' || !run.records.some(({ type }) => type === 'start');
}

/** From its first row. Only a ledger with no readable row falls back on its sidecar, its name and then its file time. */
export function legacyStartTime(
  root: string,
  runId: string,
  startOfLedger: string,
  startOfEvents: () => string,
): number {
  return (
    Date.parse(/"runStartedAt"\s*:\s*"([^"]+)"/.exec(startOfLedger)?.[1] ?? '') ||
    Date.parse(/"at":"([^"]+)"/.exec(startOfEvents())?.[1] ?? '') ||
    Date.parse(runId.replace(/^run-(.+T\d\d)-(\d\d)-(\d\d)-(\d{3})Z$|^.*$/, '$1:$2:$3.$4Z')) ||
    Math.floor(statSync(runFile(root, runId, 'ledger'), { throwIfNoEntry: false })?.mtimeMs ?? 0)
  );
}

/** Bad news whose capture or attempt is lost belongs to no check. Its row still says what it was about. */
function noteOrphans(run: StoredRun, records: AnyRecord[]): void {
  const bad = run.records
    .filter((record) => record.type === 'failure' || record.type === 'verdict')
    .filter((record) => record.type === 'failure' || record.verdict === 'I');
  const attempts = new Set(records.flatMap((record) => (record.type === 'attempt' ? record.id : [])));
  for (const { id, attempt, slot } of run.records.filter((record) => record.type === 'capture')) {
    if (!attempts.has(attempt))
      addDamage(
        run,
        RUN_FILES.records(run.id),
        id,
        `is damaged: it no longer says where a capture of ${slot} belongs`,
        { checkId: bareId(slot) },
      );
  }
  const history = bad.length > 0 ? new History(records) : null;
  for (const record of bad) {
    const attempt = record.type === 'failure' ? record.attempt : history?.get('capture', record.capture)?.attempt;
    if (attempt === null || history?.get('attempt', attempt)) continue;
    const row = run.rows.get(record.row);
    const scope = {
      file: row?.scenarioFile,
      title: row?.scenarioTitle,
      checkId: row && record.type === 'verdict' ? bareId(row.checkId) : undefined,
    };
    const what = `${record.type === 'failure' ? 'a failure' : 'an issue'}${record.notes ? ` ("${firstLine(record.notes)}")` : ''}`;
    addDamage(run, RUN_FILES.records(run.id), record.id, `is damaged: it no longer says where ${what} belongs`, scope);
  }
}

/** Runs have to be given to one reader in the order of their start. */
export class LegacyReader {
  readonly #root: string;
  readonly #order = new OldOrder();
  readonly #attributor: RowAttributor;
  readonly #then: FeaturesThen;
  #inventory = { id: inventoryId([]), entries: [] as string[] };

  constructor(root: string, scenariosIn: (file: string) => Scenario[]) {
    this.#root = root;
    this.#then = new FeaturesThen(root);
    this.#attributor = new RowAttributor(scenariosIn, this.#then);
  }

  /** All of the run's records: those that it has, and those that its other rows stand for. Adds what damage it finds to `run`. */
  recordsOf(run: StoredRun, startTime: number): AnyRecord[] {
    const records = [...(needsTranslating(run) ? this.#translate(run, startTime) : []), ...run.records];
    noteOrphans(run, records);
    return [...records, ...run.damage];
  }

  #translate(run: StoredRun, startTime: number): AnyRecord[] {
    const order = this.#order;
    order.beginRun(startTime);
    const records = new RunTranslation(
      run,
      { time: startTime, wasUncommitted: () => saysUncommitted(this.#root, run.id) },
      order,
      this.#attributor,
      this.#then,
    ).translate();
    order.endRun();
    assignViews(records);
    if (order.inventory.size !== this.#inventory.entries.length) {
      const entries = [...order.inventory.keys()];
      this.#inventory = { id: inventoryId(entries), entries };
    }
    for (const record of records) if (record.type === 'start') record.inventory = this.#inventory.id;
    return [{ type: 'inventory', run: run.id, ...this.#inventory }, ...records];
  }
}
