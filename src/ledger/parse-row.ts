// Reads one line of a ledger, or whatever is left of it.
import { bareId } from '../core/check-id.js';
import type { Damage } from '../core/records.js';
import { makeRow, rowProblem, type VerdictRow } from '../core/row.js';
import { isRecord, parseJson } from '../core/text.js';

export type DamageScope = Pick<Damage, 'file' | 'title' | 'checkId'>;

/** A field's value, if the line holds it whole and once. Two rows run together tell nothing. */
export function survivor(text: string, field: string): string | undefined {
  const starts = text.split(`"${field}":`).slice(1);
  const quoted =
    starts.length === 1 ? /^\s*("(?:[^"\\]|\\.){0,2000}")\s*(?:[,}]|$)/.exec(starts[0] ?? '')?.[1] : undefined;
  const value = quoted === undefined ? undefined : parseJson(quoted);
  return typeof value === 'string' ? value : undefined;
}

/** What a damaged row may have been about. A missing part could be anything. */
export function scopeOfDamagedRow(text: string): DamageScope {
  if (text.split('"runId"').length > 2) return {};
  const checkId = survivor(text, 'checkId');
  return {
    file: survivor(text, 'scenarioFile')?.replaceAll('\\', '/'),
    title: survivor(text, 'scenarioTitle'),
    checkId: checkId === undefined ? undefined : bareId(checkId),
  };
}

/** A row, 0.2.3's header line, or the reason that it is neither. */
export function parseLedgerLine(text: string): VerdictRow | 'header' | { problem: string } {
  const value = parseJson(text);
  if (value === undefined) return { problem: 'not valid JSON' };
  if (isRecord(value) && value.kind === 'run-start' && value.verdict === undefined) return 'header';
  const problem = rowProblem(value);
  if (problem) return { problem };
  const row = makeRow(value as VerdictRow, value as VerdictRow);
  if (row.scenarioFile.includes('\\')) row.scenarioFile = row.scenarioFile.replaceAll('\\', '/');
  return row;
}
