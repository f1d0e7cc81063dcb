// What has to be remembered of a run that is removed with all that it holds, as for a secret.
import { bareId } from '../core/check-id.js';
import { VerifyError } from '../core/errors.js';
import { rowDigest } from '../core/row.js';
import { meaningOf } from '../ledger/legacy/row-meaning.js';
import type { Project } from '../ledger/project.js';
import type { Pruned } from '../ledger/pruned.js';
import { readRun, textsOf } from '../ledger/read-run.js';
import { lastOrderOf, lastRunOf } from '../ledger/run-entry.js';
import { filesNamedIn } from '../ledger/thin-run.js';

/** A run that goes whole, with what people have said in it. */
export interface Loss {
  run: string;
  verdicts: number;
  issues: number;
  /** The names of those whose acceptance goes. */
  acceptedBy: string[];
}

export function lossOf(root: string, run: string): Loss {
  const { records } = readRun(root, run);
  const given = records.flatMap((record) => (record.type === 'verdict' ? record.verdict : []));
  const names = records.flatMap((record) => (record.type === 'answer' && record.accepts ? record.by : []));
  const issues = given.filter((verdict) => verdict === 'I').length;
  return { run, verdicts: given.length, issues, acceptedBy: [...new Set(names)] };
}

/** The files that came with it go too, also where a later run has met them again. */
export function removalOf({ root, runs }: Project, pruned: Pruned, id: string): Pruned {
  const before = pruned.runs.get(id);
  if (before?.removed) return pruned;
  const at = runs.findIndex((run) => run.id === id);
  if (at < 0 && !before)
    throw new VerifyError(`No run "${id}" in reports/. A run's id is the name of its .jsonl file there.`);
  const namedBy = (run: string): string[] => filesNamedIn(Object.values(textsOf(root, run)).join());
  const files = new Set(namedBy(id));
  for (const earlier of runs.slice(0, Math.max(0, at))) for (const path of namedBy(earlier.id)) files.delete(path);

  const run = readRun(root, id);
  const undos = new Set(run.records.flatMap((record) => (record.type === 'undo' && record.row) || []));
  const bad = run.lines.filter(({ row }) => {
    const meaning = row.source === 'auto' ? null : meaningOf(row);
    return (
      row.verdict === 'auto:fail' ||
      undos.has(rowDigest(row)) ||
      (meaning && 'verdict' in meaning && 'IS'.includes(meaning.verdict))
    );
  });
  const checks = [
    ...bad.map(({ row }) => ({
      file: row.scenarioFile || undefined,
      title: row.scenarioTitle || undefined,
      checkId: bareId(row.checkId),
    })),
    ...run.damage.map(({ file, title, checkId }) => ({ file, title, checkId })),
  ];
  const removed = {
    checks: [...new Map(checks.map((each) => [JSON.stringify(each), each])).values()],
    files: [...files],
  };
  const codes = runs[at]?.codes ?? before?.codes ?? [];
  const entry = { bytes: 0, codes, commit: null, doubtsUpTo: lastOrderOf(lastRunOf(runs)), removed };
  return { ...pruned, runs: new Map([...pruned.runs, [id, entry]]) };
}
