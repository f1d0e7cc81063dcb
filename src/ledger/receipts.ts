// What has been filed in a tracker, and what a clone is just filing. The file travels with a sync.
import { existsSync } from 'node:fs';
import { LIMITS } from '../core/limits.js';
import { isRecord, parseJson } from '../core/text.js';
import { eachLine, readText } from '../files/text-file.js';
import { appendLines } from '../files/write.js';
import { receiptsPath } from './paths.js';

/** Stands for the scenario in the key of a decision on a change, whose id stands for the check. */
export const CHANGE_KEY = 'change';

export interface Receipt {
  /** Names the scenario, the check and the kind of action. */
  key: string;
  runId: string;
  /** What the tracker answered. */
  receipt: string;
  /** The id of the verdict or the decision, or of the attempt that failed. Release 1.0.0 kept neither this nor the title. */
  about?: string;
  title?: string;
  /** For a failure, the step as it was written. */
  step?: string;
}

/** It has no `key`, so that release 1.0.0 passes over it. */
export interface Claim {
  claim: string;
  keys: string[];
  at: string;
}

type Line = (Receipt & { at: string }) | Claim | { released: string };

function linesIn(root: string): Record<string, unknown>[] {
  const [path, lines] = [receiptsPath(root), [] as Record<string, unknown>[]];
  if (existsSync(path))
    eachLine(readText(path, LIMITS.ledgerBytes), (line) => {
      const value = parseJson(line);
      if (isRecord(value)) lines.push(value);
    });
  return lines;
}

export function readReceipts(root: string): Receipt[] {
  const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
  return linesIn(root).flatMap(({ key, runId, receipt, about, title, step }) =>
    typeof key === 'string'
      ? {
          key,
          runId: String(runId),
          receipt: String(receipt),
          about: text(about),
          title: text(title),
          step: text(step),
        }
      : [],
  );
}

/** Those that have not been released. */
export function readClaims(root: string): Claim[] {
  const lines = linesIn(root);
  const released = new Set(lines.map((line) => line.released));
  return lines.flatMap(({ claim, keys, at }) =>
    typeof claim === 'string' && Array.isArray(keys) && !released.has(claim)
      ? { claim, keys: keys.map(String), at: String(at) }
      : [],
  );
}

export function addToReceipts(root: string, ...lines: Line[]): void {
  appendLines(
    receiptsPath(root),
    lines.map((line) => JSON.stringify(line)),
    { create: true, sync: true },
  );
}
