// What git knows of a release: its commit, its name, and the files that it had.
import { codeId, type Repository } from './code.js';
import { tryGit } from './git.js';

const COMMITS_TRIED = 10;

function answer(cwd: string | null, args: string[]): string | null {
  const { problem, stdout } = cwd === null ? { problem: '', stdout: '' } : tryGit(cwd, args);
  return problem === null ? stdout.toString().trim() : null;
}

/** The commit of a tag, a branch or anything else that git can name one by. */
export function commitNamed({ top }: Repository, ref: string): string | null {
  return ref.startsWith('-') ? null : answer(top, ['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]);
}

export function tagOf({ top }: Repository, commit: string): string | null {
  return answer(top, ['describe', '--tags', '--exact-match', commit]);
}

/** The tags that today's commit has in its past, the latest first. */
export function tagsSoFar({ top }: Repository): string[] {
  const log = answer(top, [
    'log',
    '--simplify-by-decoration',
    '--decorate-refs=refs/tags/',
    '--format=%D',
    'HEAD',
    '--',
  ]);
  return [...(log ?? '').matchAll(/tag: ([^,\s]+)/g)].map(([, tag = '']) => tag);
}

/** The commits of all tags, the latest first, and of the branches. With `days`, only branches with a commit since. */
export function refTips({ top }: Repository, days = Number.POSITIVE_INFINITY): { tags: string[]; branches: string[] } {
  const listed = (...refs: string[]): string[][] => {
    const format = '--format=%(creatordate:unix) %(objectname) %(*objectname)';
    const lines = answer(top, ['for-each-ref', '--sort=-creatordate', format, ...refs])?.split('\n') ?? [];
    return lines.filter(Boolean).map((line) => line.trim().split(' '));
  };
  const recent = listed('refs/heads', 'refs/remotes').filter(
    ([time]) => Date.now() / 1000 - Number(time) < days * 86_400,
  );
  return {
    tags: listed('refs/tags').map((words) => words.at(-1) ?? ''),
    branches: recent.map(([, commit = '']) => commit),
  };
}

/** The commit that has this code: `near`, or one of the next that follow it here, as edits are committed later. */
export function commitWithCode(
  repository: Repository,
  near: string | null,
  code: string,
  appVersion: string | null,
): string | null {
  const base = near && /^[0-9a-f]{40,64}$/.test(near) ? commitNamed(repository, near) : null;
  const hasCode = (commit: string): boolean => codeId(repository.filesAt(commit) ?? new Map(), appVersion) === code;
  if (!base || hasCode(base)) return base;
  const later = answer(repository.top, ['rev-list', '--reverse', '--ancestry-path', `${base}..HEAD`, '--']);
  return later?.split('\n').filter(Boolean).slice(0, COMMITS_TRIED).find(hasCode) ?? null;
}

/** The commit itself too. */
export function ancestorsOf({ top }: Repository, commit: string): Set<string> {
  return new Set(answer(top, ['rev-list', commit, '--'])?.split('\n'));
}

/** What the repository that holds the e2e folder was at. It differs only for a submodule. */
export function innerCommit({ top, submodule }: Repository, commit: string): string | null {
  return submodule ? answer(top, ['rev-parse', '--verify', '--quiet', `${commit}:${submodule.slice(0, -1)}`]) : commit;
}

/** The files of the e2e folder under these paths. Null where git does not have the commit. */
export function namesAtCommit(root: string, commit: string, paths: string[]): string[] | null {
  const listed = answer(root, ['--literal-pathspecs', 'ls-tree', '-r', '-z', '--name-only', commit, '--', ...paths]);
  return listed?.split('\0').filter(Boolean) ?? null;
}
