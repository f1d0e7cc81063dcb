// What is worth saying about the runs that a sync has just taken in.
import type { PartStart } from '../core/records.js';
import { isUnjudged } from '../history/check-status.js';
import { byOrder } from '../history/failures.js';
import { History } from '../history/history.js';
import { LegacyReader } from '../ledger/legacy/read-legacy.js';
import { RUN_FILES } from '../ledger/paths.js';
import { readPruned } from '../ledger/pruned.js';
import { isRun, readRun } from '../ledger/read-run.js';
import { commitText } from './status-words.js';

const BRANCHES_NAMED = 5;

export interface Arrivals {
  /** About what cannot be read. */
  warnings: string[];
  /** For the latest run of each branch, oldest first. */
  waiting: { run: string; where: string; waiting: number }[];
}

/** What is left of runs that were set aside is no news. */
export function arrivalsIn(root: string, runIds: string[]): Arrivals {
  const warnings: string[] = [];
  const parts: { part: PartStart; waiting: number }[] = [];
  const old = readPruned(root).runs;
  for (const id of runIds.filter((each) => !old.get(each)?.past)) {
    const run = readRun(root, id);
    const history = new History(new LegacyReader(root, () => []).recordsOf(run, 0));
    warnings.push(...(isRun(root, id) ? run.warnings : [`${RUN_FILES.ledger(id)} is no ledger, and is ignored`]));
    const part = history.all('start').toSorted(byOrder).at(-1);
    const open = history.all('capture').filter((each) => each.handling !== 'smoke' && isUnjudged(history, each));
    if (part?.origin) parts.push({ part, waiting: open.length });
  }
  const latest = new Map(parts.sort((a, b) => byOrder(a.part, b.part)).map((each) => [each.part.origin?.branch, each]));
  const waiting = [...latest.values()]
    .filter((each) => each.waiting > 0)
    .sort((a, b) => byOrder(a.part, b.part))
    .slice(-BRANCHES_NAMED);
  return {
    warnings,
    waiting: waiting.map(({ part, waiting }) => ({ run: part.run, where: commitText(part) ?? part.run, waiting })),
  };
}
