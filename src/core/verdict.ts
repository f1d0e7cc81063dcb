// What a row means: who spoke, and whether it is a pass, an issue or only a stand-in for a person.
import type { VerdictRow } from './row.js';
import { shortSha } from './text.js';

export type HumanVerdictChar = 'P' | 'I' | 'S' | 'N';

export interface HumanVerdictResult {
  verdict: HumanVerdictChar;
  notes: string;
}

export const VERDICT_WORDS: Record<HumanVerdictChar, string> = {
  P: 'Pass',
  I: 'Issues',
  S: 'Skip',
  N: 'Pass with a note',
};

/** The rows that the runtime writes in a person's place: how their notes start, and what a caller is told. */
export const STAND_INS = {
  smoke: { prefix: 'AUTO_SKIP=1', result: 'AUTO_SKIP' },
  reused: { prefix: 'SKIP_FRESH_PASSES=1;', result: 'SKIP_FRESH_PASS' },
  timeout: { prefix: 'IPC timeout', result: 'IPC_TIMEOUT' },
  deferred: { prefix: 'DEFERRED', result: 'DEFERRED' },
} as const;

export type StandIn = keyof typeof STAND_INS;
export type RowKind = 'auto-pass' | 'auto-fail' | 'pass' | 'issue' | 'skip' | 'model-pass' | 'model-skip' | StandIn;

const STAND_IN_NAMES = Object.keys(STAND_INS) as StandIn[];

function standInOf(notes: string | null): StandIn | undefined {
  return notes ? STAND_IN_NAMES.find((name) => notes.startsWith(STAND_INS[name].prefix)) : undefined;
}

export function kindOf(row: Pick<VerdictRow, 'verdict' | 'notes'>): RowKind {
  switch (row.verdict) {
    case 'auto:pass':
      return 'auto-pass';
    case 'human:P':
    case 'human:N':
      return 'pass';
    case 'human:I':
    case 'claude:I':
      return 'issue';
    case 'human:S':
      return standInOf(row.notes) ?? 'skip';
    case 'claude:P':
    case 'claude:N':
      return 'model-pass';
    case 'claude:S':
      return 'model-skip';
    default:
      return 'auto-fail';
  }
}

export function isWaiting(kind: RowKind): boolean {
  return kind === 'deferred' || kind === 'timeout';
}

/** A typed note as it is stored: a skip must not pass for one of the runtime's own rows. */
export function typedNotes(verdict: HumanVerdictChar, notes: string): string | null {
  return verdict === 'S' && standInOf(notes) ? `(typed) ${notes}` : notes || null;
}

const COMPARED = 'picture compared';

/** `comparison` says how the pictures matched; null means that only the hash was compared. */
export function reuseNote(pass: VerdictRow, comparison: string | null): string {
  const prior = `prior ${pass.verdict} on ${pass.runStartedAt.slice(0, 10)} @ ${shortSha(pass.gitSha)}`;
  return `${STAND_INS.reused.prefix} ${prior}; ${comparison ? `${COMPARED}: ${comparison}` : 'by steps alone, with no picture'}`;
}

export function comparedPictures(row: VerdictRow): boolean {
  return row.screenshotPath !== null && (row.notes ?? '').includes(`; ${COMPARED}: `);
}

/** The row's verdict in words. */
export function verdictLabel(row: VerdictRow): string {
  const kind = kindOf(row);
  if (row.source === 'auto') return kind === 'auto-pass' ? 'Passed' : 'Failed';
  if (kind === 'reused') return comparedPictures(row) ? 'Reused pass' : 'Reused pass (picture not compared)';
  if (kind === 'smoke') return 'Not asked (smoke run)';
  if (isWaiting(kind)) return 'Waiting for review';
  const word = VERDICT_WORDS[row.verdict.slice(-1) as HumanVerdictChar];
  return row.source === 'claude' ? `${word} (from a model)` : word;
}
