// The changes of a capture, and the decisions on changes that speak of it.

import { sha256 } from '../core/ids.js';
import type { Cause } from '../core/question.js';
import { type Capture, type ChangeDecision, UNKNOWN_CODE } from '../core/records.js';
import { scenarioKey } from '../core/scenario.js';
import { byRank, type History } from './history.js';

/** Present if decisions on its changes may settle the screen. A check with an open issue is judged by itself. */
export function changeSetOf({ why, issues }: Capture): string | undefined {
  return issues.length === 0 ? why?.changeSet : undefined;
}

/** Release 1.1.0 stored only a digest of all the changes, which then count as one. */
export function causesOf({ why }: Capture): Cause[] {
  if (why?.causes?.length) return why.causes;
  return why?.changeSet ? [{ key: why.changeSet, kind: 'pixels', text: why.changes?.join('; ') ?? '', change: 0 }] : [];
}

/** The same for every capture of one check. The review page keeps its drafts under it. */
export function checkKeyOf(history: History, capture: Capture): string {
  const ref = history.attemptOf(capture)?.scenario;
  return `${ref && sha256(scenarioKey(ref), 12)} ${capture.slot}`;
}

/** Each of `names` is the key of a check, or the id of one capture. */
export function isAmong(history: History, capture: Capture, names: string[]): boolean {
  return names.length > 0 && (names.includes(capture.id) || names.includes(checkKeyOf(history, capture)));
}

/** A decision holds on its code, and throughout its run, whose code may be unknown or change on the way. */
export function isInScope({ run, code }: ChangeDecision, capture: Capture): boolean {
  return run === capture.run || (code === capture.code && code !== UNKNOWN_CODE);
}

export function speaksOf(history: History, decision: ChangeDecision, capture: Capture): boolean {
  if (decision.screens.includes(capture.id)) return true;
  if (decision.verdict === 'S' || decision.imported) return false;
  return isInScope(decision, capture) && !isAmong(history, capture, decision.except);
}

/** Oldest first. */
export function decisionsOnCause(history: History, capture: Capture, key: string): ChangeDecision[] {
  return history
    .naming(key, 'decision')
    .filter((decision) => speaksOf(history, decision, capture))
    .sort(byRank);
}

/** Each `I` on a change that the capture has. */
export function rejectedChanges(history: History, capture: Capture): ChangeDecision[] {
  const all = causesOf(capture).flatMap(({ key }) => decisionsOnCause(history, capture, key));
  return [...new Set(all)].filter(({ verdict }) => verdict === 'I');
}
