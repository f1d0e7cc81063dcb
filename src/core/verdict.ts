// The verdicts, the rows that the runtime writes in a person's place, and the words for each.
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
export type AnswerKind = 'pass' | 'issue' | 'skip' | 'model-pass' | 'model-skip' | 'taken-back' | StandIn;

interface Given {
  verdict: HumanVerdictChar;
  source: 'human' | 'claude';
}

export function kindOfVerdict({ verdict, source }: Given): AnswerKind {
  if (verdict === 'I') return 'issue';
  if (verdict === 'S') return source === 'human' ? 'skip' : 'model-skip';
  return source === 'human' ? 'pass' : 'model-pass';
}

export function verdictLabel({ verdict, source }: Given): string {
  return source === 'human' ? VERDICT_WORDS[verdict] : `${VERDICT_WORDS[verdict]} (from a model)`;
}

export function importedWords({ by }: { by: string | null }): string {
  return by ? `imported by ${by}` : 'imported';
}

export const LABELS = {
  reused: 'Reused pass',
  carried: 'Reused pass (carried over from another machine)',
  blind: 'Reused pass (picture not compared)',
  smoke: 'Not asked (smoke run)',
  waiting: 'Waiting for review',
} as const;

/** A typed note as it is stored: to a reader of rows alone, a skip must not look like one of the runtime's own. */
export function typedNotes(verdict: HumanVerdictChar, notes: string): string | null {
  const looksOurs = verdict === 'S' && Object.values(STAND_INS).some(({ prefix }) => notes.startsWith(prefix));
  return looksOurs ? `(typed) ${notes}` : notes || null;
}

export const PICTURE_COMPARED = '; picture compared: ';

/** `comparison` says how the pictures matched; null means that only the hash was compared. */
export function reuseNote(pass: { verdict: string; date: string; gitSha: string }, comparison: string | null): string {
  const prior = `prior ${pass.verdict} on ${pass.date.slice(0, 10)} @ ${shortSha(pass.gitSha)}`;
  return `${STAND_INS.reused.prefix} ${prior}${comparison ? PICTURE_COMPARED + comparison : '; by steps alone, with no picture'}`;
}
