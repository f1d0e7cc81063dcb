// Takes in the team's record before a report that decides a release. Nothing is sent.
import { codeOf, messageOf, VerifyError } from '../core/errors.js';
import { shellQuote } from '../core/text.js';
import { GitRefusal, hasRecord } from '../git/record-ref.js';
import { Marks, markOf } from '../git/remotes.js';
import { loadProject, type Project } from '../ledger/project.js';
import { type Heard, lastHeard } from '../ledger/sync/heard.js';
import { fetchLackingCommits } from '../ledger/sync/lacking-commits.js';
import { recordRefOf, sync } from '../ledger/sync/sync.js';
import { binCommand, fromHere } from '../terminal/commands.js';
import { cannotFetch, recordIsGone } from './remote-words.js';

async function problemWith(root: string, remote: string, warn: (text: string) => void): Promise<string | null> {
  try {
    const { wasGone, warnings } = await sync(root, { remote, dryRun: false, onlyIn: true, redact: String });
    for (const warning of warnings) warn(warning);
    const command = `${binCommand('sync')}${remote === 'origin' ? '' : ` --remote ${shellQuote(remote)}`}`;
    return wasGone ? `${recordIsGone(remote, recordRefOf(root))}.\nPut it back with: ${fromHere(command)}` : null;
  } catch (error) {
    if (error instanceof GitRefusal)
      return `${cannotFetch(root, remote, error.message)}\nIf the team no longer uses it: git update-ref -d ${shellQuote(markOf(remote))}`;
    if (error instanceof VerifyError || codeOf(error)) return `Cannot take in the team's record: ${messageOf(error)}`;
    throw error;
  }
}

/** For a clone that has never synced. It takes nothing in, as filing in a clone that has synced sends its pictures. */
export async function unheardRecord(root: string): Promise<string | null> {
  return (await hasRecord(root, 'origin', recordRefOf(root)))
    ? `origin has the team's record, which this clone has never taken in, so sync first: ${fromHere(binCommand('sync'))}\nTo go by what is in this folder, add --offline.`
    : null;
}

/** `heard` is null in a clone that has never synced. */
export async function catchUp(
  root: string,
  isOffline: boolean,
  warn: (text: string) => void,
): Promise<{ project: Project; heard: Heard | null }> {
  const { remotes } = new Marks(root);
  const problems: string[] = [];
  for (const remote of isOffline ? [] : remotes) {
    const problem = await problemWith(root, remote, warn);
    if (problem) problems.push(`${problem}\nTo go by what is in this folder, add --offline.`);
  }
  const [project, last] = [loadProject(root), lastHeard(root, remotes)];
  const heard = last && { ...last, problems, isCurrent: !isOffline && problems.length === 0 };
  return { project: heard?.isCurrent && fetchLackingCommits(project, remotes) ? loadProject(root) : project, heard };
}
