// What git knows about the code under test.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { closeSync, existsSync, lstatSync, openSync, readlinkSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../core/limits.js';
import type { Code } from '../history/history.js';

/** What runs and reviews write in the e2e folder. None of it is code, whether or not git ignores it. */
const OUTPUTS = [
  'reports',
  'screenshots',
  'traces',
  'node_modules',
  '.verdict-*',
  '.verify-progress.jsonl',
  '.env.local',
];

function git(cwd: string, args: string[], maxBuffer = 256 * 1024 * 1024): string | null {
  try {
    return execFileSync('git', ['--no-optional-locks', ...args], {
      cwd,
      encoding: 'utf8',
      maxBuffer,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
  } catch {
    return null;
  }
}

function contentDigest(path: string): string {
  const stat = lstatSync(path, { throwIfNoEntry: false });
  if (!stat) return 'gone';
  if (stat.isSymbolicLink()) return readlinkSync(path);
  // git lists a folder only if it is a repository of its own, or stands where a tracked file was.
  if (stat.isDirectory()) return existsSync(join(path, '.git')) ? JSON.stringify(currentCode(path)) : 'folder';
  if (!stat.isFile()) return 'special';
  const digest = createHash('sha256').update(stat.mode & 0o100 ? 'x' : '-');
  const chunk = Buffer.allocUnsafe(Math.min(stat.size + 1, 1024 * 1024));
  const fd = openSync(path, 'r');
  try {
    for (let size = readSync(fd, chunk); size > 0; size = readSync(fd, chunk)) digest.update(chunk.subarray(0, size));
  } finally {
    closeSync(fd);
  }
  return digest.digest('hex');
}

/** The commit, and a digest of every uncommitted change in the repository. */
export function currentCode(root: string): Code {
  const [top, gitSha] = git(root, ['rev-parse', '--show-toplevel', 'HEAD'])?.trim().split('\n') ?? [];
  if (!top || !gitSha) return { gitSha: 'unknown', tree: '' };
  const excluded = OUTPUTS.map((name) => `:(exclude)${name}`);
  const status = git(root, [
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=all',
    '--',
    ':/',
    ...excluded,
  ]);
  if (status === '') return { gitSha, tree: '' };
  try {
    if (status === null) throw new Error('git status failed');
    const paths = new Set(
      status
        .split('\0')
        .filter(Boolean)
        .map((line) => line.slice(3)),
    );
    const digest = createHash('sha256');
    for (const path of [...paths].sort()) digest.update(`${path}\0${contentDigest(join(top, path))}\0`);
    return { gitSha, tree: digest.digest('hex').slice(0, 16) };
  } catch {
    // Changes that cannot be read must never equal those of another moment.
    return { gitSha, tree: `unreadable-${Date.now()}` };
  }
}

/** A file of the e2e folder as it was at a commit, or null where git does not have it. */
export function fileAtCommit(root: string, gitSha: string, file: string): string | null {
  return /^[0-9a-f]{7,64}$/i.test(gitSha)
    ? git(root, ['cat-file', 'blob', `${gitSha}:./${file}`], LIMITS.sourceBytes)
    : null;
}
