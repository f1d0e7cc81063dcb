// What a folder, or the team's record, no longer has in full, and what the rules still have to know of that.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { sha256 } from '../core/ids.js';
import { LIMITS } from '../core/limits.js';
import type { AnyRecord } from '../core/records.js';
import { parseJson } from '../core/text.js';
import { readText } from '../files/text-file.js';
import { writeWhole } from '../files/write.js';
import { PRUNED_FILE, runFile } from './paths.js';

const texts = v.array(v.string());
const Scope = v.object({
  file: v.optional(v.string()),
  title: v.optional(v.string()),
  checkId: v.optional(v.string()),
});
const PrunedRunSchema = v.object({
  /** The size of its records when they were whole. */
  bytes: v.number(),
  codes: texts,
  commit: v.nullable(v.string()),
  appVersion: v.optional(v.string()),
  /** What is missing may bear on its codes, so their runs up to this order make nothing clean. Absent if it cannot. */
  doubtsUpTo: v.optional(v.number()),
  /** The ref on the remote that has more of it. */
  past: v.optional(v.string()),
  /** The ref from which this folder has had all that was there. */
  restored: v.optional(v.string()),
  /** It was pruned in this folder, and a sync is not to bring it back. */
  isOwn: v.optional(v.literal(true)),
  /** It was removed with its verdicts: the checks on which it had bad news, and the files that went with it. */
  removed: v.optional(v.object({ checks: v.array(Scope), files: texts })),
});
const PrunedSchema = v.object({
  runs: v.record(v.pipe(v.string(), v.regex(/^[^./\\][^/\\]*$/)), PrunedRunSchema),
  /** Failures, captures and problems that something missing has made good. */
  settled: texts,
});

export type PrunedRun = v.InferOutput<typeof PrunedRunSchema>;

export interface Pruned {
  runs: Map<string, PrunedRun>;
  settled: Set<string>;
  /** Its text, if that cannot be read. */
  damaged?: string;
}

export function parsePruned(text: string | null): Pruned {
  const value = text === null ? { runs: {}, settled: [] } : parseJson(text);
  return v.is(PrunedSchema, value)
    ? { runs: new Map(Object.entries(value.runs)), settled: new Set(value.settled) }
    : { runs: new Map(), settled: new Set(), damaged: text ?? '' };
}

export function prunedText({ runs, settled }: Pruned): string {
  const lines = [...runs].sort().map(([id, run]) => `${JSON.stringify(id)}:${JSON.stringify(run)}`);
  return `{"runs":{\n${lines.join(',\n')}\n},"settled":${JSON.stringify([...settled].sort())}}\n`;
}

export function readPruned(root: string): Pruned {
  const path = join(root, PRUNED_FILE);
  return parsePruned(existsSync(path) ? readText(path, LIMITS.ledgerBytes) : null);
}

export function writePruned(root: string, pruned: Pruned): void {
  writeWhole(join(root, PRUNED_FILE), prunedText(pruned), { sync: true });
}

export function hasWhole(root: string, id: string, { bytes }: PrunedRun): boolean {
  return (statSync(runFile(root, id, 'records'), { throwIfNoEntry: false })?.size ?? -1) >= bytes;
}

/** For a copy of a run that has come from two places. In doubt, it vouches for nothing. */
export function joinPruned(own: PrunedRun | undefined, other: PrunedRun): PrunedRun {
  const doubts = [own?.doubtsUpTo, other.doubtsUpTo].filter((order) => order !== undefined);
  return {
    ...other,
    doubtsUpTo: doubts.length > 0 ? Math.max(...doubts) : undefined,
    isOwn: own?.isOwn,
    removed: own?.removed ?? other.removed,
  };
}

/** A removed run may have held an `I`, as a line that cannot be read may have, so it counts as such a line does. */
export function recordsOfPruned({ runs, settled, damaged }: Pruned): AnyRecord[] {
  const damage = (run: string, place: string, name: string): AnyRecord & { type: 'damage' } => ({
    type: 'damage',
    id: sha256(`${run}\n${name}`, 16),
    run,
    place,
  });
  return [
    ...(settled.size > 0 ? [{ type: 'settled' as const, id: PRUNED_FILE, run: '', ids: [...settled] }] : []),
    ...(damaged === undefined ? [] : [damage('pruned', PRUNED_FILE, damaged)]),
    ...[...runs].flatMap(([id, { removed }]) =>
      (removed?.checks ?? []).map((scope) => ({
        ...damage(id, `the removed run ${id}`, JSON.stringify(scope)),
        ...scope,
      })),
    ),
  ];
}
