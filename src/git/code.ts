// "This code": the content of the repository, less our outputs and `ignorePaths`, plus the app's version.

import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative, sep } from 'node:path';
import type picomatch from 'picomatch';
import { messageOf } from '../core/errors.js';
import { sha256 } from '../core/ids.js';
import { type CodeVersion, type Origin, UNKNOWN_CODE } from '../core/records.js';
import { isLitter } from '../files/litter.js';
import { type Answers, GitAncestry } from './ancestry.js';
import { differingFiles, type FileList, type Scope, WorkTree } from './file-lists.js';
import { tryGit } from './git.js';

/** What runs, reviews and other tools write in the e2e folder. None of it is code, whether or not git ignores it. */
const OUTPUTS = [
  'reports',
  'screenshots',
  'traces',
  'node_modules',
  '.verify-progress.jsonl',
  '.last-verify-run',
  '.env.local',
];
const EXCHANGE_FILES = '.verdict-';
const MOST_EDITS = 2000;
const MOST_EDITS_FOLLOWED = 100;

export interface Code {
  id: string;
  files: FileList;
  /** Why the code cannot be told, in git's words. */
  problem: string | null;
}

interface Place {
  top: string;
  /** The folder's path within its repository, with a final slash. */
  prefix: string;
  objectFormat: string;
  head: string | null;
  superproject: string | null;
}

/** Asking git for a superproject starts a second process, which a project with no submodules around it is spared. */
function mayHaveSuperproject(folder: string): boolean {
  const parent = dirname(folder);
  return parent !== folder && (existsSync(join(parent, '.gitmodules')) || mayHaveSuperproject(parent));
}

function locate(folder: string): Place | { problem: string } {
  const flags = ['--show-object-format', '--show-toplevel', '--show-prefix'];
  if (mayHaveSuperproject(realpathSync.native(folder))) flags.push('--show-superproject-working-tree');
  const { problem, stdout } = tryGit(folder, ['rev-parse', ...flags, '--verify', '--quiet', 'HEAD']);
  const [objectFormat = '', top, prefix = '', ...rest] = stdout.toString().replace(/\n$/, '').split('\n');
  if (!top) return { problem: problem || 'git finds no work tree here' };
  // With no commit yet, git fails without a word.
  const head = problem === null ? (rest.pop() ?? null) : null;
  return { top, prefix, objectFormat, head, superproject: rest[0] ?? null };
}

function globMatcher(globs: string[]): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const patterns = globs.map((glob) => glob.replace(/^\.?\/|\/$/g, '') || '**');
  const compile = createRequire(import.meta.url)('picomatch') as typeof picomatch;
  return compile(
    patterns.flatMap((pattern) => [pattern, `${pattern}/**`]),
    { dot: true },
  );
}

/** `own` is the way from the outermost repository to the one that holds the e2e folder. A glob may start at either. */
function scopeOf(own: string, e2e: string, ignorePaths: string[]): Scope {
  const isIgnored = globMatcher(ignorePaths);
  const isOutput = (name: string): boolean =>
    name.startsWith(EXCHANGE_FILES) || OUTPUTS.includes(name.split('/', 1)[0] ?? '');
  return {
    skipped: OUTPUTS.map((name) => e2e + name),
    isCode: (path) =>
      !(path.startsWith(e2e) && isOutput(path.slice(e2e.length))) &&
      !isLitter(path) &&
      !isIgnored(path) &&
      !(own !== '' && path.startsWith(own) && isIgnored(path.slice(own.length))),
  };
}

export function codeId(files: FileList, appVersion: string | null): string {
  const lines = [...files].map(([path, content]) => `${path}\0${content}\0`).sort();
  return sha256(`${appVersion ?? ''}\0${lines.join('')}`, 20);
}

export class Repository {
  /** The commit of the repository that holds the e2e folder. */
  readonly gitSha: string = 'unknown';
  readonly top: string | null = null;
  /** Of the outermost repository, as is `top`. */
  readonly head: string | null = null;
  /** The way from there to the submodule that holds the e2e folder, with a final slash. Empty if none does. */
  readonly submodule: string = '';
  readonly appVersion: string | null;
  readonly #workTree: WorkTree | null = null;
  readonly #problem: string | null = null;
  readonly #scope: Scope | null = null;
  readonly #atCommit = new Map<string, FileList | null>();

  constructor(root: string, ignorePaths: string[], appVersion: string | undefined) {
    this.appVersion = appVersion ?? null;
    const inner = locate(root);
    let outer = inner;
    while ('superproject' in outer && outer.superproject) outer = locate(outer.superproject);
    if ('problem' in outer) this.#problem = outer.problem;
    if ('problem' in inner || 'problem' in outer) return;
    const own = inner === outer ? '' : `${relative(outer.top, inner.top).split(sep).join('/')}/`;
    this.gitSha = inner.head ?? 'unknown';
    this.top = outer.top;
    this.head = outer.head;
    this.submodule = own;
    this.#scope = scopeOf(own, own + inner.prefix, ignorePaths);
    this.#workTree = new WorkTree(outer.top, this.#scope, outer.objectFormat);
  }

  /** The code as it is on disk now. */
  read(): Code {
    const unknown = (problem: string | null): Code => ({ id: UNKNOWN_CODE, files: new Map(), problem });
    try {
      const files = this.#workTree?.files();
      if (!files) return unknown(this.#problem);
      return { id: codeId(files, this.appVersion), files, problem: null };
    } catch (error) {
      return unknown(messageOf(error));
    }
  }

  /** Null where git does not have the commit. */
  filesAt(commit: string): FileList | null {
    if (!this.#atCommit.has(commit)) this.#atCommit.set(commit, this.#workTree?.filesAt(commit) ?? null);
    return this.#atCommit.get(commit) ?? null;
  }

  /** The code as a commit and the edits made on top of it. */
  describe({ files }: Code): Pick<CodeVersion, 'commit' | 'edits' | 'appVersion'> {
    const commit =
      (this.top && tryGit(this.top, ['rev-parse', '--verify', '--quiet', 'HEAD']).stdout.toString().trim()) || null;
    const edited = differingFiles((commit && this.filesAt(commit)) || new Map(), files);
    const edits =
      edited.length > MOST_EDITS ? null : Object.fromEntries(edited.map((path) => [path, files.get(path) ?? null]));
    return { commit, edits, appVersion: this.appVersion };
  }

  /** `version` is what `describe` has just said. A CI service checks out no branch, and names it in a variable. */
  originOf({ commit, edits }: Pick<CodeVersion, 'commit' | 'edits'>): Origin {
    const asked = this.top && commit && tryGit(this.top, ['rev-parse', `${commit}^{tree}`, '--abbrev-ref', 'HEAD']);
    const [tree = null, name = 'HEAD'] = asked && asked.problem === null ? asked.stdout.toString().split('\n') : [];
    const { GITHUB_HEAD_REF, GITHUB_REF_NAME, CI_COMMIT_REF_NAME } = process.env;
    const before = (commit && this.filesAt(commit)) || new Map();
    const edited = Object.entries(edits ?? {}).map(([path, after]) => [path, [before.get(path) ?? null, after]]);
    return {
      commit,
      tree,
      branch: name === 'HEAD' ? GITHUB_HEAD_REF || GITHUB_REF_NAME || CI_COMMIT_REF_NAME || null : name,
      edits: edits && edited.length <= MOST_EDITS_FOLLOWED ? Object.fromEntries(edited) : null,
    };
  }

  /** Null where there is no commit yet, and so no branch. */
  ancestryOf(
    { files }: Pick<Code, 'files'>,
    recorded: () => string[],
    saved: () => Answers | null,
    head: string | null = this.head,
  ): GitAncestry | null {
    const [top, scope] = [this.top, this.#scope];
    return top && head && scope ? new GitAncestry({ top, head, files, isCode: scope.isCode }, recorded, saved) : null;
  }

  /** The files in which a recorded version differs from `code`. Null where git no longer has that version. */
  filesDiffering({ commit, edits }: Pick<CodeVersion, 'commit' | 'edits'>, code: Code): string[] | null {
    const base = commit === null ? new Map() : this.filesAt(commit);
    if (!base || !edits) return null;
    const then: FileList = new Map(base);
    for (const [path, content] of Object.entries(edits)) {
      if (content === null) then.delete(path);
      else then.set(path, content);
    }
    return differingFiles(then, code.files);
  }
}

export function isUncommitted({ edits }: Pick<CodeVersion, 'edits'>): boolean {
  return edits === null || Object.keys(edits).length > 0;
}
