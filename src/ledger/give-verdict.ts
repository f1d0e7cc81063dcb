// The record and the row of a verdict, for the run that asks and for the review page alike.

import { newId } from '../core/ids.js';
import type { Capture, Verdict } from '../core/records.js';
import { makeRow, type RowDraft, type VerdictRow } from '../core/row.js';
import { importedWords, kindOfVerdict } from '../core/verdict.js';
import { gitUserName } from '../git/git.js';
import type { Given } from '../history/decisions.js';
import type { History } from '../history/history.js';
import type { Issue } from '../history/issues.js';
import { verdictLinks } from '../history/knowledge.js';
import type { Today } from '../history/today.js';
import { checkSettings } from '../settings/settings.js';

export function reviewerName(root: string): string | null {
  return checkSettings(process.env).settings.reviewer ?? gitUserName(root);
}

/** A row about a capture, in the name of the run that took it. */
export function rowOn(
  history: History,
  capture: Capture,
  fields: Pick<RowDraft, 'verdict' | 'source' | 'notes'> & Partial<RowDraft>,
): VerdictRow {
  const { run, stepText, checkId, pathHash, acItemId, picture, role } = capture;
  const { at = '', gitSha = 'unknown' } = history.partOf(capture) ?? {};
  const { file = '', title = '' } = history.attemptOf(capture)?.scenario ?? {};
  const draft = {
    scenarioFile: file,
    scenarioTitle: title,
    stepText,
    checkId,
    pathHash,
    acItemId,
    screenshotPath: picture,
    role,
    durationMs: 0,
  };
  return makeRow({ runId: run, runStartedAt: at, gitSha }, { ...draft, ...fields });
}

export function rowFields({
  verdict,
  source,
  notes,
  decision,
  restsOn = decision ? [decision] : [],
  by,
  imported,
}: Omit<Given, 'by' | 'via'> & Partial<Given>): Pick<RowDraft, 'verdict' | 'source' | 'notes'> {
  const named =
    restsOn[0] && `(${restsOn[1] ? 'decisions' : 'decision'} ${restsOn.join(', ')}, shared with other checks)`;
  const from = imported && `(an answer of ${by}, ${importedWords(imported)})`;
  return {
    verdict: `${source}:${verdict}`,
    source,
    notes: named || from ? [notes, named, from].filter(Boolean).join('\n') : notes,
  };
}

/** `shown` are the open issues that were shown with the question, and `row` is the digest of the verdict's row. */
export function verdictRecord(
  today: Today,
  capture: Capture,
  { knew, ...given }: Given,
  shown: Issue[],
  row: string,
): Verdict {
  const { replaces, closes, closesHere, overrules } = verdictLinks(today, capture, given, shown);
  const known = (ids: string[]): string[] => ids.filter((id) => knew?.includes(id) ?? true);
  return {
    type: 'verdict',
    id: newId(),
    run: capture.run,
    capture: capture.id,
    rank: Math.max(today.history.rank, capture.rank) + 1,
    at: new Date().toISOString(),
    replaces: known(replaces),
    closes: known(closes),
    closesHere: known(closesHere),
    overrules: known(overrules),
    ...given,
    both: (given.both && kindOfVerdict(given) === 'pass' && capture.why?.retired !== undefined) || undefined,
    row,
  };
}
