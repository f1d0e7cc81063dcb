// Runs git on the repository that holds a folder, whatever repository the environment points at.
import { spawnSync } from 'node:child_process';
import { VerifyError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';

/** A git hook sets some of these for its own repository, and the rest change what a path means. */
const REDIRECTING =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|IMPLICIT_WORK_TREE|\w+_PATHSPECS)$/;
/** Without these, a repository's settings may let git overlook an edit. */
const THOROUGH = ['core.fsmonitor=false', 'core.trustctime=true', 'core.checkStat=default'].flatMap((setting) => [
  '-c',
  setting,
]);

/** More would make a command line too long. */
export const MOST_PATHS_NAMED = 200;

export interface GitResult {
  /** Null if it succeeded; otherwise git's own words. */
  problem: string | null;
  stdout: Buffer;
}

/** The arguments and the environment for any call of git. */
export function gitCall(args: string[], more: NodeJS.ProcessEnv = {}): { args: string[]; env: NodeJS.ProcessEnv } {
  const kept = Object.entries(process.env).filter(([name]) => !REDIRECTING.test(name));
  return { args: ['--no-optional-locks', ...THOROUGH, ...args], env: { ...Object.fromEntries(kept), ...more } };
}

export function tryGit(cwd: string, args: string[], input?: Buffer, maxBuffer: number = 2 ** 29): GitResult {
  // A partial clone would go to the network for each commit that it lacks.
  const call = gitCall(args, args.includes('--batch-check') ? { GIT_NO_LAZY_FETCH: '1' } : {});
  const { status, stdout, stderr, error } = spawnSync('git', call.args, { cwd, env: call.env, input, maxBuffer });
  const problem = error ? `git cannot be run: ${error.message}` : status === 0 ? null : stderr.toString().trim();
  return { problem, stdout: stdout ?? Buffer.alloc(0) };
}

export function git(cwd: string, args: string[], input?: Buffer): Buffer {
  const { problem, stdout } = tryGit(cwd, args, input);
  if (problem !== null) throw new VerifyError(problem || `git ${args[0]} failed`);
  return stdout;
}

export function isCommitHash(text: string): boolean {
  return /^[0-9a-f]{7,64}$/i.test(text);
}

/** A file of the e2e folder as it was at a commit, or null where git does not have it. */
export function fileAtCommit(root: string, gitSha: string, file: string): string | null {
  if (!isCommitHash(gitSha)) return null;
  const { problem, stdout } = tryGit(root, ['cat-file', 'blob', `${gitSha}:./${file}`], undefined, LIMITS.sourceBytes);
  return problem === null ? stdout.toString() : null;
}

export function gitUserName(root: string): string | null {
  return tryGit(root, ['config', 'user.name']).stdout.toString().trim() || null;
}
