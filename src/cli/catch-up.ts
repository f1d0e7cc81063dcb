// Takes in the team's record before a report that decides a release. Nothing is sent.
import { codeOf, messageOf, VerifyError } from '../core/errors.js';
import { shellQuote } from '../core/text.js';
import { GitRefusal, hasRecord } from '../git/record-ref.js';
import { Marks, markOf } from '../git/remotes.js';
import { loadProject, openRepository, type Project } from '../ledger/project.js';
import { type Heard, lastHeard } from '../ledger/sync/heard.js';
import { fetchLackingCommits } from '../ledger/sync/lacking-commits.js';
import { bringBack, type Choice } from '../ledger/sync/past.js';
import { recordRefOf } from '../ledger/sync/remote-record.js';
import { sync } from '../ledger/sync/sync.js';
import { binCommand, fromHere } from '../terminal/commands.js';
import { cannotFetch, recordIsGone } from './remote-words.js';

export function runsOfThisCode(root: string): Choice {
  return (lacking) => {
    const { id: code } = openRepository(root).read();
    return lacking.flatMap(([id, { codes, doubtsUpTo }]) =>
      codes.includes(code) && doubtsUpTo !== undefined ? id : [],
    );
  };
}

/** From the past of each remote that this clone has synced with. False if nothing came. */
export async function bringRuns(root: string, choice: Choice, warn: (text: string) => void): Promise<boolean> {
  try {
    return (await bringBack(root, new Marks(root).remotes, choice)).words !== null;
  } catch (error) {
    if (!(error instanceof GitRefusal)) throw error;
    warn(`old runs that the team's record has set aside are needed, and cannot be fetched: ${error.message}`);
    return false;
  }
}

async function problemWith(root: string, remote: string, warn: (text: string) => void): Promise<string | null> {
  try {
    const { wasGone, warnings } = await sync(root, { remote, dryRun: false, onlyIn: true, redact: String });
    for (const warning of warnings) warn(warning);
    await bringBack(root, [remote], runsOfThisCode(root));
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
