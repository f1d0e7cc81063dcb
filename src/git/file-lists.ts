// Lists a repository's files with the mode and hash that git gives them, so that a commit changes no entry.
import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../core/errors.js';
import { git, isCommitHash, MOST_PATHS_NAMED, tryGit } from './git.js';

/** From a path under the outermost repository to `mode hash`. The files of submodules are listed like any others. */
export type FileList = Map<string, string>;

export interface Scope {
  isCode(path: string): boolean;
  /** Paths that git need not even look into. */
  skipped: string[];
}

const [SUBMODULE, LINK, PLAIN, EXECUTABLE] = ['160000', '120000', '100644', '100755'];

/** git's output is read as Latin-1, which keeps every byte of a name. */
function entriesOf(output: Buffer): string[] {
  return output.toString('latin1').split('\0').slice(0, -1);
}

function nameOf(raw: string): string {
  return /[\x80-\xff]/.test(raw) ? Buffer.from(raw, 'latin1').toString() : raw;
}

function quoted(raw: string): string {
  return `"${raw.replace(/[^ -~]|["\\]/g, (char) => `\\${char.charCodeAt(0).toString(8).padStart(3, '0')}`)}"`;
}

function lstat(path: Buffer): ReturnType<typeof lstatSync> {
  try {
    return lstatSync(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** git does the hashing, as it applies the filters that a commit would, such as line endings. */
function hashesOf(folder: string, raws: string[], ...flags: string[]): Map<string, string> {
  if (raws.length === 0) return new Map();
  const names = Buffer.from(raws.map((raw) => `${quoted(raw)}\n`).join(''));
  const hashes = git(folder, ['hash-object', ...flags, '--stdin-paths'], names)
    .toString()
    .split('\n');
  return new Map(raws.map((raw, at) => [raw, hashes[at] ?? '']));
}

/** Where git guesses what is text, a commit leaves alone a file that has CRLF in the index. `hash-object` reads no index. */
function keepingCrlf(folder: string, raws: string[]): string[] {
  if (raws.length === 0) return [];
  const only = raws.length > MOST_PATHS_NAMED ? [] : raws.map(nameOf);
  const asked = new Set(raws);
  return entriesOf(git(folder, ['--literal-pathspecs', 'ls-files', '-z', '--eol', '--', ...only]))
    .flatMap((entry) => /^i\/(?:crlf|mixed) +w\/\S* +attr\/(?:text=auto[^\t]*| *)\t(.*)/s.exec(entry)?.[1] ?? [])
    .filter((raw) => asked.has(raw));
}

/** A file whose content the index cannot vouch for. */
interface Unsure {
  raw: string;
  indexMode?: string;
  /** A sparse checkout leaves it out on purpose. */
  mayBeAbsent: boolean;
}

export class WorkTree {
  readonly #top: string;
  readonly #scope: Scope;
  readonly #objectFormat: string;
  /** By path: the hash of a file that has not been written to since. */
  readonly #hashes = new Map<string, { stamp: string; hash: string }>();
  #trustsModes: boolean | undefined;

  constructor(top: string, scope: Scope, objectFormat: string) {
    this.#top = top;
    this.#scope = scope;
    this.#objectFormat = objectFormat;
  }

  #modeOf(folder: string, executable: boolean, indexMode: string = PLAIN): string {
    const mode = executable ? EXECUTABLE : PLAIN;
    if (mode === indexMode) return mode;
    this.#trustsModes ??= tryGit(folder, ['config', '--bool', 'core.fileMode']).stdout.toString().trim() !== 'false';
    return this.#trustsModes ? mode : indexMode;
  }

  #readFromDisk(prefix: string, unsure: Map<string, Unsure>, files: FileList): void {
    const folder = join(this.#top, prefix);
    const toHash: { path: string; raw: string; mode: string; stamp: string }[] = [];
    for (const [path, { raw, indexMode, mayBeAbsent }] of unsure) {
      const onDisk = Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(raw, 'latin1')]);
      const stat = lstat(onDisk);
      const isRepository = stat?.isDirectory() && existsSync(join(this.#top, path, '.git'));
      if (stat ? stat.isDirectory() && !isRepository && indexMode === SUBMODULE : mayBeAbsent) continue;
      files.delete(path);
      if (isRepository) this.#list(`${path}/`, files);
      else if (stat?.isSymbolicLink()) {
        const target = readlinkSync(onDisk, 'buffer');
        files.set(
          path,
          `${LINK} ${createHash(this.#objectFormat).update(`blob ${target.length}\0`).update(target).digest('hex')}`,
        );
      } else if (stat?.isFile()) {
        const mode = this.#modeOf(folder, Boolean(Number(stat.mode) & 0o100), indexMode);
        const [stamp, known] = [`${stat.ino} ${stat.size} ${stat.mtimeMs} ${stat.ctimeMs}`, this.#hashes.get(path)];
        if (known?.stamp === stamp) files.set(path, `${mode} ${known.hash}`);
        else toHash.push({ path, raw, mode, stamp });
      }
    }
    const hashes = hashesOf(
      folder,
      toHash.map(({ raw }) => raw),
    );
    const asTheyAre = keepingCrlf(
      folder,
      toHash.flatMap(({ raw }) => (unsure.get(prefix + nameOf(raw))?.indexMode ? raw : [])),
    );
    for (const [raw, hash] of hashesOf(folder, asTheyAre, '--no-filters')) hashes.set(raw, hash);
    for (const { path, raw, mode, stamp } of toHash) {
      this.#hashes.set(path, { stamp, hash: hashes.get(raw) ?? '' });
      files.set(path, `${mode} ${hashes.get(raw)}`);
    }
  }

  #list(prefix: string, files: FileList): void {
    const excludes = this.#scope.skipped
      .filter((path) => path.startsWith(prefix))
      .map((path) => `--exclude=/${path.slice(prefix.length).replace(/[*?[\\]/g, '\\$&')}`);
    const args = ['ls-files', '-z', '-v', '--stage', '--modified', '--others', '--exclude-standard', ...excludes];
    const unsure = new Map<string, Unsure>();
    for (const entry of entriesOf(git(join(this.#top, prefix), args))) {
      // `? path` for an untracked file, and otherwise `tag mode hash stage<tab>path`. Only `H` vouches for the content.
      const [tag, tab] = [entry.charAt(0), entry.startsWith('?') ? 1 : entry.indexOf('\t')];
      const raw = entry.slice(tab + 1).replace(/\/$/, '');
      const path = prefix + nameOf(raw);
      if (!this.#scope.isCode(path)) continue;
      const indexMode = tag === '?' ? undefined : entry.slice(2, 8);
      if (indexMode) files.set(path, entry.slice(2, tab - 2));
      if (tag !== 'H' || indexMode === SUBMODULE)
        unsure.set(path, { raw, indexMode, mayBeAbsent: tag.toUpperCase() === 'S' });
    }
    this.#readFromDisk(prefix, unsure, files);
  }

  /** Tracked and untracked files as they are on disk now. */
  files(): FileList {
    const files: FileList = new Map();
    this.#list('', files);
    return files;
  }

  /** Null where git does not have the commit. */
  filesAt(commit: string, prefix = ''): FileList | null {
    const listed = isCommitHash(commit) ? tryGit(join(this.#top, prefix), ['ls-tree', '-r', '-z', commit]) : null;
    if (!listed || listed.problem !== null) return null;
    const files: FileList = new Map();
    for (const entry of entriesOf(listed.stdout)) {
      const tab = entry.indexOf('\t');
      const [mode, , hash = ''] = entry.slice(0, tab).split(' ');
      const path = prefix + nameOf(entry.slice(tab + 1));
      if (!this.#scope.isCode(path)) continue;
      const inner =
        mode === SUBMODULE && existsSync(join(this.#top, path, '.git')) ? this.filesAt(hash, `${path}/`) : null;
      for (const [name, content] of inner ?? [[path, `${mode} ${hash}`] as const]) files.set(name, content);
    }
    return files;
  }
}

export function differingFiles(a: FileList, b: FileList): string[] {
  return [...new Set([...a.keys(), ...b.keys()])].filter((path) => a.get(path) !== b.get(path)).sort();
}
