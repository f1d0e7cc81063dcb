// Reads a person's reply, typed at the prompt or written to the reply file.

import { sameCheck } from './check-id.js';
import { notesProblem } from './limits.js';
import type { Via } from './records.js';
import { isRecord } from './text.js';
import type { HumanVerdictChar, HumanVerdictResult } from './verdict.js';

export interface Reply extends HumanVerdictResult {
  source: 'human' | 'claude';
  via: Via;
  /** Who answered, if not whoever started the run. */
  reviewer?: string;
  /** A pass that also holds for each later screen of the run with the same set of changes. */
  all?: boolean;
  /** A pass on a retired look, after which the look that replaced it is still right too. */
  both?: boolean;
}

/** The further answers that a question takes. */
export type Offers = Pick<Reply, 'all' | 'both'>;

export interface Refusal {
  problem: string;
}

const REPLY = /^(pass|issues?|skip|note|[pisn])(?:$|\s*[:,]|\s+[-–—](?!\S)|[\s-])/i;
export const REPLY_HELP = 'start with P, I, S or N and a space';

export function parseReply(line: string): Reply | Refusal {
  const text = line.trim();
  const match = REPLY.exec(text);
  if (!match) return { problem: `that is not a verdict: ${REPLY_HELP}` };
  const notes = text.slice(match[0].length).trim();
  const problem = notesProblem(notes);
  return problem
    ? { problem }
    : { verdict: text.charAt(0).toUpperCase() as HumanVerdictChar, notes, source: 'human', via: 'terminal' };
}

/** `A` and `B` take no notes, or "a button is missing" would be a pass. */
export function parseOfferedReply(line: string, { all, both }: Offers): Reply | Refusal {
  const pass = { verdict: 'P', notes: '', source: 'human', via: 'terminal' } as const;
  if (all && /^a(ll)?$/i.test(line.trim())) return { ...pass, all };
  return both && /^b(oth)?$/i.test(line.trim()) ? { ...pass, all, both } : parseReply(line);
}

/** Reads the parsed reply file against the open question. Key case is ignored, so that `Source` cannot pass for absent. */
export function parseReplyFile(value: unknown, question: { requestId: string; checkId: string }): Reply | Refusal {
  if (!isRecord(value)) return { problem: 'it must hold a JSON object such as {"verdict": "P"}' };
  const fields = new Map(Object.entries(value).map(([key, field]) => [key.trim().toLowerCase(), field]));
  const [verdict, notes, source, requestId, checkId] = ['verdict', 'notes', 'source', 'requestid', 'checkid'].map(
    (key) => fields.get(key),
  );
  if (requestId != null && requestId !== question.requestId)
    return { problem: 'its requestId belongs to another question' };
  if (checkId != null && !(typeof checkId === 'string' && sameCheck(checkId, question.checkId))) {
    return { problem: `it answers check ${JSON.stringify(checkId)}, but the question is "${question.checkId}"` };
  }
  if (notes != null && typeof notes !== 'string') return { problem: '"notes" must be text' };
  if (source != null && typeof source !== 'string') return { problem: '"source" must be text' };
  const reply = typeof verdict === 'string' ? parseReply(verdict) : null;
  if (!reply || 'problem' in reply) return { problem: '"verdict" must be "P", "I", "S" or "N"' };
  const allNotes = [reply.notes, notes?.trim()].filter(Boolean).join('\n');
  const problem = notesProblem(allNotes);
  if (problem) return { problem };
  const human = ['', 'human'].includes((source ?? '').trim().toLowerCase());
  const reviewer = fields.get('reviewer') ?? '';
  if (typeof reviewer !== 'string' || reviewer.length > 200)
    return { problem: '"reviewer" must be a name of up to 200 characters' };
  return {
    verdict: reply.verdict,
    notes: allNotes,
    source: human ? 'human' : 'claude',
    via: fields.get('via') === 'page' ? 'page' : 'file',
    reviewer: reviewer.trim() || undefined,
    all: fields.get('all') === true || undefined,
    both: fields.get('both') === true || undefined,
  };
}
