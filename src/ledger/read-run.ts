// Reads a run's ledger and sidecar, and carries on past whatever is damaged.
import { statSync } from 'node:fs';
import { codeOf, messageOf } from '../core/errors.js';
import { LIMITS, sizeLabel } from '../core/limits.js';
import { rowDigest } from '../core/row.js';
import type { Damage, RowDetail, Run } from '../core/run.js';
import { ensure } from '../core/text.js';
import { eachLine } from '../files/text-file.js';
import { damageOf, parseEvent, parseLedgerLine } from './parse-line.js';
import { ledgerPath, sidecarPath, startTime } from './paths.js';

const DAMAGE_LISTED = 20;

function readSidecar(root: string, run: Run): void {
  const path = sidecarPath(root, run.id);
  const warn = (text: string): number =>
    run.warnings.length < DAMAGE_LISTED ? run.warnings.push(`reports/${run.id}/events.v1.ndjson${text}`) : 0;
  try {
    if (!statSync(path, { throwIfNoEntry: false })) return;
    eachLine(path, (text, line, tooLong) => {
      const event = tooLong ? null : parseEvent(text);
      if (event) run.events.push(event);
      else warn(`:${line} cannot be read and is skipped`);
    });
  } catch (error) {
    if (codeOf(error) !== 'ENOTDIR') warn(` cannot be read: ${messageOf(error)}`);
  }
}

function pairDetails(run: Run): void {
  const details = new Map<string, RowDetail[]>();
  for (const event of run.events) if (event.type === 'row') ensure(details, event.digest, () => []).push(event);
  if (details.size === 0) return;
  for (const entry of run.entries) {
    if (entry.row.verdict !== 'auto:pass') entry.detail = details.get(rowDigest(entry.row))?.shift();
  }
}

function addDamage(run: Run, damage: Damage): void {
  // Past the first few, damage is kept as one entry that may concern anything.
  run.damage[Math.min(run.damage.length, DAMAGE_LISTED)] =
    run.damage.length < DAMAGE_LISTED ? damage : { line: damage.line, problem: 'the last of many unreadable lines' };
}

export function readRun(root: string, id: string): Run {
  const run: Run = { id, startedAt: '', entries: [], events: [], damage: [], warnings: [], legacy: false };
  try {
    eachLine(ledgerPath(root, id), (text, line, tooLong) => {
      const parsed = tooLong ? { problem: `over the limit of ${sizeLabel(LIMITS.lineBytes)}` } : parseLedgerLine(text);
      if (parsed === 'header') run.legacy = true;
      else if ('problem' in parsed) addDamage(run, damageOf(text, line, parsed.problem));
      else run.entries.push({ row: parsed, line });
    });
  } catch (error) {
    addDamage(run, { line: (run.entries.at(-1)?.line ?? 0) + 1, problem: messageOf(error) });
  }
  for (const { line, problem } of run.damage)
    run.warnings.push(`reports/${id}.jsonl:${line} cannot be read and is skipped (${problem})`);
  // A detail is written before its row, so reading in this order leaves no row without one.
  readSidecar(root, run);
  pairDetails(run);
  run.startedAt = run.entries[0]?.row.runStartedAt ?? new Date(startTime(root, id)).toISOString();
  return run;
}

/** Changes whenever either of the run's files does. */
export function runSignature(root: string, id: string): string {
  const signature = (path: string): string => {
    try {
      const stat = statSync(path, { throwIfNoEntry: false });
      return stat ? `${stat.ino}:${stat.size}:${stat.mtimeMs}:${stat.ctimeMs}` : '';
    } catch {
      return '';
    }
  };
  return `${signature(ledgerPath(root, id))}/${signature(sidecarPath(root, id))}`;
}
