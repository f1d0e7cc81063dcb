// When this folder last took in the team's record.
import { mkdirSync } from 'node:fs';
import { readCache, writeCache } from '../cache.js';
import { reportsDir } from '../paths.js';

/** How much a report knows of the team's record. */
export interface Heard {
  /** Null if it is not known. */
  at: string | null;
  /** Whether it was taken in for this very report. */
  isCurrent: boolean;
  /** Why it could not be. */
  problems: string[];
}

type Times = Record<string, string>;

export function noteHeard(root: string, remote: string): void {
  mkdirSync(reportsDir(root), { recursive: true });
  writeCache(root, 'heard', { ...readCache<Times>(root, 'heard'), [remote]: new Date().toISOString() });
}

/** Of several remotes, the one that was heard longest ago counts. Null where there is none. */
export function lastHeard(root: string, remotes?: string[]): Heard | null {
  const times = readCache<Times>(root, 'heard') ?? {};
  const [oldest] = (remotes ?? Object.keys(times)).map((remote) => times[remote] ?? '').sort();
  return oldest === undefined ? null : { at: oldest || null, isCurrent: false, problems: [] };
}
