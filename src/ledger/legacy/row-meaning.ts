// What a row with no record means. Earlier releases said it only in the row's notes and in labels before its text.
import { afterId, bareId } from '../../core/check-id.js';
import type { Capture, Verdict } from '../../core/records.js';
import type { VerdictRow } from '../../core/row.js';
import { type HumanVerdictChar, PICTURE_COMPARED, STAND_INS, type StandIn } from '../../core/verdict.js';

type Meaning = Pick<Verdict, 'verdict' | 'source'> | { standIn: StandIn };

/** For a row that is not automatic. */
export function meaningOf({ verdict, source, notes }: Pick<VerdictRow, 'verdict' | 'source' | 'notes'>): Meaning {
  const standIn =
    verdict === 'human:S' && notes && Object.entries(STAND_INS).find(([, { prefix }]) => notes.startsWith(prefix));
  return standIn
    ? { standIn: standIn[0] as StandIn }
    : { verdict: verdict.slice(-1) as HumanVerdictChar, source: source === 'human' ? 'human' : 'claude' };
}

export function handlingOf(row: VerdictRow): Capture['handling'] {
  const meaning = meaningOf(row);
  if (!('standIn' in meaning) || meaning.standIn === 'timeout') return 'asked';
  if (meaning.standIn !== 'reused') return meaning.standIn;
  return row.screenshotPath !== null && row.notes?.includes(PICTURE_COMPARED) ? 'reused' : 'blind';
}

/** 0.2.3 put a label in place of the step, whichever step it was. */
export function isLabelled({ stepText }: VerdictRow): boolean {
  return /^(human|claude)-verdict/.test(stepText);
}

export function questionIn({ stepText, checkId }: VerdictRow): string {
  return stepText.startsWith(`${bareId(checkId)} `)
    ? afterId(stepText)
    : stepText.replace(/^(human|claude)-verdict[^:]*: /, '');
}

export function isFromBuiltInStep({ stepText }: VerdictRow): boolean {
  return /^\S+( \S+){0,2}? (ask the human|walk the manual checklist) ["']/.test(stepText);
}
