// Fetches commits by their hashes. Hosts keep those of closed pull requests, also after every ref to them is gone.
import { tryGit } from './git.js';
import { ONLY_OBJECTS } from './partial-clone.js';

/** Whether any came. One that the host lacks fails the whole fetch, and is named in the refusal. */
export function fetchCommits(cwd: string, remote: string, commits: string[]): boolean {
  if (commits.length === 0) return false;
  const { problem } = tryGit(
    cwd,
    ['fetch', ...ONLY_OBJECTS, '--stdin', '--', remote],
    Buffer.from(`${commits.join('\n')}\n`),
  );
  if (problem === null) return true;
  const others = commits.filter((commit) => !problem.includes(commit));
  return others.length < commits.length && fetchCommits(cwd, remote, others);
}
