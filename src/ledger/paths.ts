// Where things lie under `reports/`, and which runs there are.
import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { codeOf, VerifyError } from '../core/errors.js';
import { decodeText } from '../files/text-file.js';

export function reportsDir(root: string): string {
  return join(root, 'reports');
}

// These two are built for every run of a long history, where `join` would show.
export function ledgerPath(root: string, runId: string): string {
  return `${root}${sep}reports${sep}${runId}.jsonl`;
}

export function runDir(root: string, runId: string): string {
  return join(root, 'reports', runId);
}

export function sidecarPath(root: string, runId: string): string {
  return `${root}${sep}reports${sep}${runId}${sep}events.v1.ndjson`;
}

export function summaryPath(root: string, runId: string): string {
  return join(root, 'reports', `${runId}.summary.json`);
}

export function runIdAt(time: Date): string {
  return `run-${time.toISOString().replace(/[:.]/g, '-')}`;
}

export function runIds(root: string): string[] {
  try {
    const entries = readdirSync(reportsDir(root), { withFileTypes: true });
    return entries.flatMap((entry) =>
      /^[^.].*\.jsonl$/.test(entry.name) && !entry.isDirectory() ? entry.name.slice(0, -6) : [],
    );
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return [];
    throw error;
  }
}

const head = Buffer.allocUnsafe(1024);

function firstTime(path: string, pattern: RegExp): number {
  try {
    const fd = openSync(path, 'r');
    try {
      const bytes = head.subarray(0, readSync(fd, head));
      return Date.parse(pattern.exec(bytes[0] === 0x7b ? bytes.toString('latin1') : decodeText(bytes))?.[1] ?? '');
    } finally {
      closeSync(fd);
    }
  } catch {
    return Number.NaN;
  }
}

/** From the ledger's first row. Only a ledger with no readable row falls back on its sidecar, its name and then its file time. */
export function startTime(root: string, runId: string): number {
  return (
    firstTime(ledgerPath(root, runId), /"runStartedAt"\s*:\s*"([^"]+)"/) ||
    firstTime(sidecarPath(root, runId), /"at":"([^"]+)"/) ||
    Date.parse(runId.replace(/^run-(.+T\d\d)-(\d\d)-(\d\d)-(\d{3})Z$|^.*$/, '$1:$2:$3.$4Z')) ||
    Math.floor(statSync(ledgerPath(root, runId), { throwIfNoEntry: false })?.mtimeMs ?? 0)
  );
}

export interface Dated {
  id: string;
  time: number;
}

export function byStart(a: Dated, b: Dated): number {
  return a.time - b.time || (a.id < b.id ? -1 : 1);
}

/** Oldest first. */
export function orderedRunIds(root: string): string[] {
  return runIds(root)
    .map((id) => ({ id, time: startTime(root, id) }))
    .sort(byStart)
    .map(({ id }) => id);
}

/** The run that a person named, or the latest. Only a name from the folder's own listing is ever used as a path. */
export function pickRun(root: string, named: string | undefined): string {
  const wanted = named?.replace(/^(\.\/)?reports\//, '').replace(/\.(summary\.json|jsonl)$/, '');
  const id = wanted === undefined ? orderedRunIds(root).at(-1) : runIds(root).find((candidate) => candidate === wanted);
  if (id !== undefined) return id;
  if (wanted === undefined) throw new VerifyError(`No runs in ${reportsDir(root)} yet. Start one with: npm run verify`);
  throw new VerifyError(`No run "${named}" in ${reportsDir(root)}. A run's id is the name of its .jsonl file there.`);
}
