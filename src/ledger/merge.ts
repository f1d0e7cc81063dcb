// Brings the runs of another e2e folder, such as a shard's, into this one. Doing it twice changes nothing.

import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { VerifyError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { isStoredOutline, isStoredPicture } from '../core/screen.js';
import { fileWithin } from '../files/paths.js';
import { readText } from '../files/text-file.js';
import { appendLines, writeWhole } from '../files/write.js';
import { capturesIn, picturesOf } from './capture-files.js';
import { linesIn, missingFrom } from './lines.js';
import { PRUNED_FILE, possibleRunIds, reportsDir, runFile } from './paths.js';
import { hasWhole, joinPruned, readPruned, writePruned } from './pruned.js';
import { isRun, readRun, type StoredRun } from './read-run.js';
import { touchLedger } from './write-run.js';

export interface Merged {
  runIds: string[];
  warnings: string[];
}

/** False if no line is new. */
function mergeLines(from: string, to: string): boolean {
  const linesOf = (path: string): string[] => (existsSync(path) ? linesIn(readText(path, LIMITS.ledgerBytes)) : []);
  const missing = missingFrom(linesOf(to), linesOf(from));
  mkdirSync(dirname(to), { recursive: true });
  if (missing.length > 0 || !existsSync(to)) appendLines(to, missing, { sync: true, create: true });
  return missing.length > 0;
}

function filesOf(source: string, run: StoredRun): Set<string> {
  const paths = [
    ...run.lines.map(({ row }) => row.screenshotPath),
    ...capturesIn(source, run).flatMap((capture) => [
      ...picturesOf(capture),
      capture.why?.diffPath,
      ...(capture.downloads ?? []).map(({ path }) => path),
    ]),
  ];
  const isOwn = (path: string): boolean => path.startsWith(`reports/${run.id}/`) && !path.split(/[\\/]/).includes('..');
  return new Set(
    paths.filter(
      (path): path is string =>
        typeof path === 'string' && (isOwn(path) || isStoredPicture(path) || isStoredOutline(path)),
    ),
  );
}

function runsIn(folder: string): string[] {
  return existsSync(reportsDir(folder)) ? possibleRunIds(folder).filter((id) => isRun(folder, id)) : [];
}

function copyFiles(source: string, root: string, run: StoredRun): string[] {
  const lost = [...filesOf(source, run)].filter((path) => {
    if (existsSync(join(root, path))) return false;
    const file = fileWithin(source, path.split('/', 1)[0] ?? '', path);
    if (file) writeWhole(join(root, path), readFileSync(file));
    return !file;
  });
  return lost.length > 0
    ? [
        `${source} lacks ${lost.length} of the files of ${run.id}, such as ${lost[0]}; copy screenshots/ along with reports/`,
      ]
    : [];
}

function sourceRoot(folder: string): string {
  const path = resolve(folder);
  const candidates = [path, join(path, 'e2e'), ...(basename(path) === 'reports' ? [dirname(path)] : [])];
  const found = candidates.find((candidate) => runsIn(candidate).length > 0);
  if (!found)
    throw new VerifyError(
      `${folder} holds no run to merge. Name a folder that has a shard's reports/ and screenshots/ in it.`,
    );
  return found;
}

/** A run that is not whole there must not pass for whole here. */
function mergePruned(root: string, source: string): void {
  const [ours, theirs] = [readPruned(root), readPruned(source)];
  if ((ours.damaged ?? theirs.damaged) !== undefined)
    throw new VerifyError(
      `${join(ours.damaged === undefined ? source : root, PRUNED_FILE)} cannot be read. Restore it.`,
    );
  for (const [id, run] of theirs.runs)
    if (ours.runs.has(id) || run.removed || !hasWhole(root, id, run))
      ours.runs.set(id, joinPruned(ours.runs.get(id), run));
  for (const name of theirs.settled) ours.settled.add(name);
  if (theirs.runs.size > 0) writePruned(root, ours);
}

export function mergeRuns(root: string, folders: string[]): Merged {
  const sources = folders.map(sourceRoot);
  const seen = new Set<string>();
  const warnings: string[] = [];
  for (const source of sources) {
    if (realpathSync(source) !== realpathSync(root)) mergePruned(root, source);
    const { runs } = readPruned(root);
    for (const id of runsIn(source).filter((each) => !runs.get(each)?.removed)) {
      seen.add(id);
      if (realpathSync(source) === realpathSync(root)) continue;
      warnings.push(...copyFiles(source, root, readRun(source, id)));
      for (const file of ['events', 'records', 'ledger'] as const) {
        const from = runFile(source, id, file);
        if (existsSync(from) && mergeLines(from, runFile(root, id, file))) touchLedger(root, id);
      }
    }
  }
  return { runIds: [...seen], warnings };
}
