// Loads the history, with a disposable index so that old runs are read only once.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { sha256 } from '../core/text.js';
import { packageVersion } from '../files/package-info.js';
import { writeWhole } from '../files/write.js';
import { foldRun } from '../history/fold.js';
import { emptyHistory, type History } from '../history/history.js';
import { byStart, type Dated, reportsDir, runIds, startTime } from './paths.js';
import { readRun, runSignature } from './read-run.js';

/** The newest runs stay out of the index: they are the ones that still grow. */
const LIVE_RUNS = 3;
const CHECKSUM = 32;

interface Listed extends Dated {
  signature: string;
}

interface Index {
  version: string;
  runs: Listed[];
  history: History;
}

function indexPath(root: string): string {
  return join(reportsDir(root), '.index');
}

function readIndex(root: string): Index | null {
  try {
    const bytes = readFileSync(indexPath(root));
    const body = bytes.subarray(CHECKSUM);
    if (bytes.toString('latin1', 0, CHECKSUM) !== sha256(body, CHECKSUM)) return null;
    const index: Index = deserialize(body);
    return index.version === packageVersion() ? index : null;
  } catch {
    return null;
  }
}

function writeIndex(root: string, runs: Listed[], history: History): void {
  try {
    const body = serialize({ version: packageVersion(), runs, history } satisfies Index);
    writeWhole(indexPath(root), Buffer.concat([Buffer.from(sha256(body, CHECKSUM)), body]));
  } catch {
    // A folder that cannot be written gives the same answers, only slower.
  }
}

export function loadHistory(root: string): History {
  const index = readIndex(root);
  const indexed = new Map(index?.runs.map((run) => [run.id, run]));
  const runs = runIds(root)
    .map((id): Listed => {
      const signature = runSignature(root, id);
      const known = indexed.get(id);
      return known?.signature === signature ? known : { id, signature, time: startTime(root, id) };
    })
    .sort(byStart);
  const usable = index?.runs.every((run, position) => runs[position] === run) ? index : null;
  const history = usable?.history ?? emptyHistory();
  const from = usable?.runs.length ?? 0;
  const settled = Math.max(from, runs.length - LIVE_RUNS);
  for (const { id } of runs.slice(from, settled)) foldRun(history, readRun(root, id));
  if (settled > from) writeIndex(root, runs.slice(0, settled), history);
  for (const { id } of runs.slice(settled)) foldRun(history, readRun(root, id));
  return history;
}
