// Brings the runs of another e2e folder, such as a shard's, into this one. Doing it twice changes nothing.
import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { VerifyError } from '../core/errors.js';
import { isStoredPicture } from '../core/question.js';
import type { Run } from '../core/run.js';
import { fileWithin } from '../files/paths.js';
import { eachLine } from '../files/text-file.js';
import { appendLines, writeWhole } from '../files/write.js';
import { ledgerPath, orderedRunIds, reportsDir, runDir, runIds, sidecarPath } from './paths.js';
import { readRun } from './read-run.js';

export interface Merged {
  /** Oldest first. */
  runIds: string[];
  warnings: string[];
}

/** Appends the lines of `from` that `to` lacks. A line that stands n times there is wanted n times here. */
function mergeLines(from: string, to: string): void {
  const held = new Map<string, number>();
  if (existsSync(to)) eachLine(to, (text) => held.set(text, (held.get(text) ?? 0) + 1));
  const missing: string[] = [];
  eachLine(from, (text) => {
    const count = held.get(text) ?? 0;
    if (count > 0) held.set(text, count - 1);
    else missing.push(text);
  });
  if (missing.length > 0 || !existsSync(to)) appendLines(to, missing, { sync: true, create: true });
}

function filesOf(run: Run): Set<string> {
  return new Set(
    run.entries.flatMap(({ row, detail }) => {
      const { why, downloads = [] } = detail?.asked ?? {};
      const paths = [row.screenshotPath, why?.earlierPicture, why?.diffPath, ...downloads.map(({ path }) => path)];
      const isOwn = (path: string): boolean =>
        path.startsWith(`reports/${run.id}/`) && !path.split(/[\\/]/).includes('..');
      return paths.filter((path): path is string => typeof path === 'string' && (isOwn(path) || isStoredPicture(path)));
    }),
  );
}

function copyFiles(source: string, root: string, run: Run): string[] {
  const lost = [...filesOf(run)].filter((path) => {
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
  const found = candidates.find((candidate) => existsSync(reportsDir(candidate)) && runIds(candidate).length > 0);
  if (!found)
    throw new VerifyError(
      `${folder} holds no run to merge. Name a folder that has a shard's reports/ and screenshots/ in it.`,
    );
  return found;
}

export function mergeRuns(root: string, folders: string[]): Merged {
  const sources = folders.map(sourceRoot);
  const seen = new Set<string>();
  const warnings: string[] = [];
  for (const source of sources) {
    for (const id of runIds(source)) {
      seen.add(id);
      if (realpathSync(source) === realpathSync(root)) continue;
      mkdirSync(reportsDir(root), { recursive: true });
      warnings.push(...copyFiles(source, root, readRun(source, id)));
      if (existsSync(sidecarPath(source, id))) {
        mkdirSync(runDir(root, id), { recursive: true });
        mergeLines(sidecarPath(source, id), sidecarPath(root, id));
      }
      mergeLines(ledgerPath(source, id), ledgerPath(root, id));
    }
  }
  return { runIds: orderedRunIds(root).filter((id) => seen.has(id)), warnings };
}
