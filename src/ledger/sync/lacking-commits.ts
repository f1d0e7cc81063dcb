// Bad news counts wherever git lacks its commit, such as that of a deleted branch. So a sync asks the remote for it.
import type { Attempt, Capture } from '../../core/records.js';
import { commitOf } from '../../git/ancestry.js';
import { fetchCommits } from '../../git/fetch-commits.js';
import { remoteNames } from '../../git/remotes.js';
import { isOpenFailure, successorsOf } from '../../history/failures.js';
import { closingPasses, unclosedIssues } from '../../history/issues.js';
import type { Project } from '../project.js';

/** Those of open issues and failures, and of what would close them. */
function lackingCommits(project: Project): string[] {
  const { history, ancestry } = project;
  const records: (Capture | Attempt)[] = [
    ...unclosedIssues(project)
      .flatMap((issue) => [issue, ...closingPasses(history, issue, 'closes')])
      .map(({ capture }) => capture),
    ...history
      .all('attempt')
      .flatMap((attempt) => (isOpenFailure(project, attempt) ? [attempt, ...successorsOf(history, attempt)] : [])),
  ];
  const lacking = records
    .flatMap((record) => (record.type === 'capture' ? history.partOf(record) : history.get('start', record.part)) ?? [])
    .filter((part) => part.origin && ancestry.hasCommit(part) === null && project.doubtAbout(part) === 'lacking');
  return [...new Set(lacking.flatMap((part) => commitOf(part) ?? []))];
}

/** Whether any came, so that the project has to be loaded again. The record may lie on another remote than the code. */
export function fetchLackingCommits(project: Project, remotes: string[]): boolean {
  const [{ top }, commits] = [project.repository, lackingCommits(project)];
  if (!top || commits.length === 0) return false;
  const sources = new Set([...remoteNames(top).filter((name) => name === 'origin'), ...remotes]);
  return [...sources].filter((remote) => fetchCommits(top, remote, commits)).length > 0;
}
