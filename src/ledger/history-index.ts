// The pruned history of all runs, kept up to date run by run. Whatever is not a plain addition starts it afresh.

import { sha256 } from '../core/ids.js';
import type { AnyRecord } from '../core/records.js';
import { type Scenario, scenarioKey } from '../core/scenario.js';
import { History } from '../history/history.js';
import { prune, restore } from '../history/prune.js';
import { LegacyReader, needsTranslating } from './legacy/read-legacy.js';
import { possibleRunIds } from './paths.js';
import { isRun, readRun, type StoredRun } from './read-run.js';
import { byStart, currentSignature, digestOf, entryOf, isUnchanged, orderOf, type RunEntry } from './run-entry.js';

/** Besides today's, the history stays whole for this many of the latest versions of the code. */
const CODES_KEPT = 6;
const MOST_GROWN_RUNS = 50;
const RECORDS_BETWEEN_PRUNINGS = 4000;

export interface SavedIndex {
  entries: RunEntry[];
  codes: string[];
  wholeRuns: string[];
  /** For each feature file that bare rows were matched with, a digest of its scenarios. */
  features: Record<string, string>;
  records: AnyRecord[];
}

export type ScenariosIn = (file: string) => Scenario[];

export class HistoryIndex {
  history: History;
  /** Whether it differs from the one that was saved. */
  changed = false;
  readonly #root: string;
  readonly #scenariosIn: ScenariosIn;
  #entries: Map<string, RunEntry>;
  /** Every version of the code that a run has had, worked out when first needed. */
  #seen: Set<string> | undefined;
  readonly #features: Record<string, string>;
  readonly #wholeRuns: string[];
  #codes: string[];
  #todaysCodes: string[] = [];

  constructor(root: string, scenariosIn: ScenariosIn, saved: Partial<SavedIndex>) {
    const { entries = [], codes = [], wholeRuns = [], features = {}, records = [] } = saved;
    this.#root = root;
    this.#scenariosIn = scenariosIn;
    this.#entries = new Map(entries.map((entry) => [entry.id, entry]));
    this.#codes = codes;
    this.#wholeRuns = wholeRuns;
    this.#features = features;
    this.history = new History(records);
  }

  /** Oldest first. */
  get entries(): RunEntry[] {
    return [...this.#entries.values()];
  }

  get #seenCodes(): Set<string> {
    this.#seen ??= new Set(this.entries.flatMap(({ codes }) => codes));
    return this.#seen;
  }

  saved(): SavedIndex {
    return {
      entries: this.entries,
      codes: this.#codes,
      wholeRuns: this.#wholeRuns,
      features: this.#features,
      records: [...this.history.records()],
    };
  }

  /** False if records of one of these versions of the code have been dropped already. */
  keepCodes(codes: string[]): boolean {
    this.#todaysCodes = codes;
    return codes.every((code) => this.#codes.includes(code) || !this.#seenCodes.has(code));
  }

  /** A translated reuse gets its meaning from the runs before it, so such a run cannot be read by itself. */
  canShow({ id, legacy }: RunEntry): boolean {
    return !legacy?.hasReuses || this.#wholeRuns.includes(id);
  }

  #shapeOf(file: string): string {
    const shapes = this.#scenariosIn(file).map(({ ref, stepsHash, checks }) => [
      scenarioKey(ref),
      stepsHash,
      checks.map(({ pathHash }) => pathHash),
    ]);
    return sha256(JSON.stringify(shapes), 16);
  }

  #note(entry: RunEntry): void {
    this.changed = true;
    for (const file of entry.legacy?.files ?? []) this.#features[file] ??= this.#shapeOf(file);
    for (const code of entry.codes.filter((other) => !this.#seenCodes.has(other))) {
      this.#seenCodes.add(code);
      this.#codes.push(code);
    }
    this.#entries.set(entry.id, entry);
  }

  recordsOf(run: StoredRun, order: number): AnyRecord[] {
    return new LegacyReader(this.#root, this.#scenariosIn).recordsOf(run, order);
  }

  /** Brings back the dropped records of a run. Returns all that it had when it was indexed. */
  restoreRun(run: StoredRun, { order, count }: RunEntry): AnyRecord[] {
    const known = this.recordsOf({ ...run, records: run.records.slice(0, count) }, order);
    restore(this.history, known);
    return known;
  }

  /** A reuse may rest on a pass that was dropped in favour of a later one. */
  restoreReusedPasses(): void {
    const restored = new Set<string>();
    for (const { matches } of this.history.all('capture')) {
      const entry =
        matches && !this.history.has(matches.verdict) && !restored.has(matches.run) && this.#entries.get(matches.run);
      if (!entry) continue;
      restored.add(entry.id);
      this.restoreRun(readRun(this.#root, entry.id), entry);
    }
  }

  #prune(): void {
    this.restoreReusedPasses();
    const recent = this.#codes.slice(-CODES_KEPT);
    this.#codes = this.#codes.filter((code) => recent.includes(code) || this.#todaysCodes.includes(code));
    this.history = prune(this.history, this.#codes, ({ run }) => this.#wholeRuns.includes(run));
  }

  #addGrowth(entry: RunEntry): boolean {
    const signature = currentSignature(this.#root, entry.id);
    const run = readRun(this.#root, entry.id);
    const added = run.records.slice(entry.count);
    const known = this.restoreRun(run, entry);
    // A further shard may be an earlier try of one that is here.
    if (digestOf(run, entry.count) !== entry.digest || added.some(({ type }) => type === 'start')) return false;
    for (const record of added) this.history.add(record);
    this.#note({ ...entryOf(run, [...known, ...added], entry.order, signature), legacy: entry.legacy });
    return true;
  }

  #addNewRuns(ids: string[]): boolean {
    if (ids.length === 0) return true;
    const last = this.entries.at(-1);
    const runs = ids.map((id) => ({ id, order: orderOf(this.#root, id) })).sort(byStart);
    const reader = new LegacyReader(this.#root, this.#scenariosIn);
    // A colleague's run may have begun before the last ones here. What was dropped of those may be about it.
    const later = this.entries.filter((entry) => runs[0] && byStart(runs[0], entry) < 0);
    if (later.length > 0 && (later.length + runs.length > MOST_GROWN_RUNS || later.some(({ legacy }) => legacy)))
      return false;
    for (const entry of later) this.restoreRun(readRun(this.#root, entry.id), entry);
    let pruned = this.history.size;
    for (const { id, order } of runs) {
      const signature = currentSignature(this.#root, id);
      const run = readRun(this.#root, id);
      // The reader has to have seen every translated run before this one.
      if (last && needsTranslating(run)) return false;
      const records = reader.recordsOf(run, order);
      if (id === runs.at(-1)?.id && needsTranslating(run)) this.#wholeRuns.push(id);
      for (const record of records) this.history.add(record);
      this.#note(entryOf(run, records, order, signature));
      if (later.length > 0 || this.history.size - pruned < Math.max(RECORDS_BETWEEN_PRUNINGS, pruned)) continue;
      this.#prune();
      pruned = this.history.size;
    }
    if (later.length > 0) this.#entries = new Map(this.entries.sort(byStart).map((entry) => [entry.id, entry]));
    return true;
  }

  /**
   * Takes in what is new on disk. False if that cannot be done by adding, which leaves this index unusable.
   * Only so many of the latest runs are also searched for new damage to their records.
   */
  update(thoroughFor = Number.POSITIVE_INFINITY): boolean {
    const ids = possibleRunIds(this.#root);
    if (Object.entries(this.#features).some(([file, shape]) => this.#shapeOf(file) !== shape)) return false;
    const grown = this.entries.filter(
      (entry, at, { length }) => !isUnchanged(this.#root, entry, at < length - thoroughFor),
    );
    // Each is held in memory whole. So many change only when the folder has been copied or restored.
    if (grown.length > MOST_GROWN_RUNS) return false;
    const fresh = ids.filter((id) => !this.#entries.has(id) && isRun(this.#root, id));
    if (!grown.every((entry) => isRun(this.#root, entry.id) && this.#addGrowth(entry)) || !this.#addNewRuns(fresh))
      return false;
    if (this.changed) this.#prune();
    return true;
  }
}
