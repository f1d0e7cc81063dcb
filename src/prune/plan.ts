// Works out which records of which runs no rule can need. It changes nothing.
import { setImmediate as otherWork } from 'node:timers/promises';
import type { AnyRecord } from '../core/records.js';
import { ensure } from '../core/text.js';
import { isUnjudged } from '../history/check-status.js';
import { History } from '../history/history.js';
import { isByPerson, madeGoodIn, prune } from '../history/prune.js';
import { problemsOf } from '../history/run-problems.js';
import { LegacyReader, needsTranslating } from '../ledger/legacy/read-legacy.js';
import { linesIn } from '../ledger/lines.js';
import type { Project } from '../ledger/project.js';
import type { Pruned, PrunedRun } from '../ledger/pruned.js';
import { type RunTexts, runFromTexts } from '../ledger/read-run.js';
import { type RunLines, thinRun } from '../ledger/thin-run.js';
import type { RunCode } from '../reports/since/release.js';

const RECORDS_BETWEEN_PRUNINGS = 20_000;
/** After this long, nothing more is expected of a run that has not ended or that lacks a shard. */
const GOING_MS = 2 * 24 * 3600 * 1000;

/** A folder, or the team's record. */
export interface Store {
  /** Oldest first. */
  runs: RunCode[];
  pruned: Pruned;
  read(id: string): Promise<RunTexts>;
}

export interface Wanted {
  /** The runs that stay whole. */
  isWhole(run: RunCode): boolean;
  /** The versions of the code for which every answer stays as it is, beside those of the whole runs. */
  codes: Set<string>;
}

export interface Plan {
  /** The runs that may lose lines. */
  old: RunCode[];
  /** The records that the rules need. */
  history: History;
  /** What is left of one of `old`. Null if that is all of it. */
  thinned(id: string, texts: RunTexts): RunLines | null;
  /** The store's own, with all that this plan adds. */
  pruned: Pruned;
}

function mayGoOn(records: AnyRecord[], run: string): boolean {
  const history = new History(records);
  const parts = history.under(run, 'start');
  const isOpen =
    parts.some(({ id }) => !history.endOf(id)) || problemsOf(history, run).some((each) => each.isAboutShard);
  return isOpen && parts.some(({ at }) => Date.now() - Date.parse(at) < GOING_MS);
}

/** What is missing of a run may bear on all runs of its code so far, unless the plan was made for that code. */
function noteDoubts(pruned: Pruned, runs: RunCode[], codes: Set<string>): void {
  const latest = new Map(
    runs.flatMap(({ entry }) => entry.codes.map((code) => [code, entry.lastOrder ?? entry.order])),
  );
  for (const [id, run] of pruned.runs)
    if (run.doubtsUpTo === undefined && !run.codes.every((code) => codes.has(code)))
      pruned.runs.set(id, { ...run, doubtsUpTo: Math.max(0, ...run.codes.map((code) => latest.get(code) ?? 0)) });
}

/** `more` goes into the entry of each run that loses lines. */
export async function planPruning(
  { root, scenariosIn }: Project,
  store: Store,
  wanted: Wanted,
  more: Pick<PrunedRun, 'isOwn' | 'past'>,
): Promise<Plan> {
  const runs = store.runs.filter(({ entry }) => !store.pruned.runs.get(entry.id)?.removed);
  const codesOf = (some: RunCode[]): string[] => some.flatMap(({ entry }) => entry.codes);
  const codes = new Set([...wanted.codes, ...codesOf(runs.filter(wanted.isWhole))]);
  // The others are all there, or all gone.
  const atStake = [...new Set(codesOf(runs.filter((run) => !wanted.isWhole(run))))].filter((code) => codes.has(code));
  const reader = new LegacyReader(root, scenariosIn);
  const pruned: Pruned = { runs: new Map(store.pruned.runs), settled: new Set(store.pruned.settled) };
  const candidates = new Map<RunCode, { bytes: number; ids: number }>();
  const badNews = new Map<string, string[]>();
  let history = new History([{ type: 'settled', id: '', run: '', ids: [...pruned.settled] }]);
  let size = 0;
  // No later run explains a waiting screen away, so its code could come out clean without it. What is only set aside comes back.
  const isWaiting = (record: AnyRecord): boolean =>
    !more.past && record.type === 'capture' && !record.matches && isUnjudged(history, record);
  const needed = (): History => prune(history, atStake, (record) => isByPerson(record) || isWaiting(record));
  for (const each of runs) {
    const texts = await store.read(each.entry.id);
    const run = runFromTexts(each.entry.id, texts);
    const records = reader.recordsOf(run, each.entry.order);
    for (const record of records) history.add(record);
    // The rows of earlier releases get their meaning from all those before them, and damage from its place.
    if (!wanted.isWhole(each) && !needsTranslating(run) && run.damage.length === 0 && !mayGoOn(records, run.id)) {
      const ids = new Set(records.flatMap(({ type, id }) => (type === 'code' || type === 'inventory' ? [] : id))).size;
      candidates.set(each, { bytes: Buffer.byteLength(texts.records ?? ''), ids });
    }
    if (!wanted.isWhole(each))
      for (const [id, name] of madeGoodIn(records, (code) => codes.has(code))) ensure(badNews, id, () => []).push(name);
    if (history.size - size > Math.max(RECORDS_BETWEEN_PRUNINGS, size)) {
      history = needed();
      size = history.size;
    }
    // A lock has to be kept fresh.
    await otherWork();
  }
  history = needed();

  const kept = new Map<string, number>();
  for (const record of history.records())
    if (record.type === 'settled') for (const name of record.ids) pruned.settled.add(name);
    else if (record.type !== 'code' && record.type !== 'inventory')
      kept.set(record.run, (kept.get(record.run) ?? 0) + 1);
  for (const [id, names] of badNews) for (const name of history.has(id) ? [] : names) pruned.settled.add(name);
  const old = [...candidates].flatMap(([run, { bytes, ids }]) => {
    const { entry, commit, appVersion } = run;
    if (kept.get(entry.id) === ids) return [];
    const before = pruned.runs.get(entry.id);
    const first = { bytes, codes: entry.codes, commit, appVersion: appVersion ?? undefined };
    pruned.runs.set(entry.id, { ...first, ...more, ...before });
    return run;
  });
  noteDoubts(pruned, runs, codes);
  const thinned = (id: string, texts: RunTexts): RunLines | null => {
    const lines = { records: linesIn(texts.records ?? ''), ledger: linesIn(texts.ledger ?? '') };
    const left = thinRun(id, lines, (records) =>
      records.filter((record) => history.has(record.id) || isByPerson(record)),
    );
    return left.records.length < lines.records.length ? left : null;
  };
  return { old, history, thinned, pruned };
}
