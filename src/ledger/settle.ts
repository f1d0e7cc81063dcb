// Gives each screen the verdict that the decisions on its changes have made due.

import type { Capture } from '../core/records.js';
import { checkKeyOf, isAmong } from '../history/causes.js';
import { dueVerdicts, type Given } from '../history/decisions.js';
import { byRank } from '../history/history.js';
import { type Issue, unclosedIssues } from '../history/issues.js';
import { keptApart } from './apart.js';
import { append, type Entry } from './append.js';
import { rowFields, rowOn, verdictRecord } from './give-verdict.js';
import { isBeingAsked } from './live-runs.js';
import { loadProject, type Project } from './project.js';

/** `shown` are the open issues that were shown with the question. */
export function verdictEntry(project: Project, capture: Capture, given: Given, shown: Issue[] = []): Entry {
  return {
    capture: capture.id,
    row: rowOn(project.history, capture, rowFields(given)),
    record: (row) => verdictRecord(project, capture, given, shown, row),
  };
}

export function dueEntries(project: Project): Entry[] {
  const { root, history } = project;
  const captures = history.all('decision').length > 0 ? history.all('capture').toSorted(byRank) : [];
  const due = captures.flatMap((capture) => dueVerdicts(history, capture).map((given) => ({ capture, given })));
  if (due.length === 0) return [];
  const apart = keptApart(root);
  const troubled = unclosedIssues(project).map(({ capture }) => checkKeyOf(history, capture));
  return due.flatMap(({ capture, given }) => {
    const staysOut =
      isAmong(history, capture, apart) ||
      (isAmong(history, capture, troubled) && given.verdict !== 'I') ||
      isBeingAsked(root, history, capture);
    return staysOut ? [] : verdictEntry(project, capture, given);
  });
}

/** For records that have come from elsewhere: they may complete a screen, or bring one that is decided already. */
export async function settle(root: string): Promise<void> {
  const entries = (): Entry[] => dueEntries(loadProject(root, { quick: true }));
  if (entries().length > 0) await append(root, entries);
}
