// One project's record at one address of a remote, with the refs that hold its past.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { VerifyError } from '../../core/errors.js';
import { sha256 } from '../../core/ids.js';
import { tryGit } from '../../git/git.js';
import { type Entry, GitRefusal, RECORD_REF, RecordRef, type TreeFile } from '../../git/record-ref.js';
import { type Endpoint, endpointsOf, Marks } from '../../git/remotes.js';
import { readConfig } from '../../settings/config-file.js';
import { reportsDir } from '../paths.js';
import { placeInTree, projectFolder, sharedAs } from './shared-paths.js';
import { TeamRecord } from './team-record.js';

/** Hosts and their proxies commonly refuse a request of more than 100 MB. */
export const PUSHES = { bytes: 48 * 1024 * 1024 };

export function recordRefOf(root: string): string {
  return readConfig(root).syncRef ?? RECORD_REF;
}

function folderOf(root: string): string {
  const { problem, stdout } = tryGit(root, ['rev-parse', '--show-prefix']);
  if (problem !== null)
    throw new VerifyError(`${problem}\nThe record travels through git, so run this in a clone of the project.`);
  if (!existsSync(join(root, 'features')) && !existsSync(reportsDir(root)))
    throw new VerifyError(`There is no features/ in ${root}. Run this in the project's e2e folder.`);
  return projectFolder(stdout.toString().replace(/\n$/, ''));
}

/** Each is small enough for one push. The files of one run's lines stay together. */
export async function* inParts(files: AsyncIterable<TreeFile> | TreeFile[]): AsyncGenerator<TreeFile[]> {
  const runOf = (file: TreeFile | undefined): unknown => {
    const shared = file && sharedAs(file[0]);
    return shared?.kind === 'lines' ? shared.run : file;
  };
  let [part, bytes]: [TreeFile[], number] = [[], 0];
  for await (const file of files) {
    const size = Buffer.isBuffer(file[1]) ? file[1].length : (file[1].size ?? 0);
    if (part.length > 0 && bytes + size > PUSHES.bytes && runOf(file) !== runOf(part.at(-1))) {
      yield part;
      [part, bytes] = [[], 0];
    }
    part.push(file);
    bytes += size;
  }
  if (part.length > 0) yield part;
}

export class RemoteRecord {
  readonly endpoint: Endpoint;
  readonly ref: RecordRef;
  readonly marks: Marks;
  readonly #root: string;
  #folder: string | undefined;

  constructor(root: string, endpoint: Endpoint, marks: Marks) {
    this.#root = root;
    this.endpoint = endpoint;
    this.marks = marks;
    this.ref = new RecordRef(root, endpoint.address, recordRefOf(root));
  }

  static of(root: string, remote: string): RemoteRecord[] {
    const marks = new Marks(root);
    return endpointsOf(root, remote).map((endpoint) => new RemoteRecord(root, endpoint, marks));
  }

  get folder(): string {
    this.#folder ??= folderOf(this.#root);
    return this.#folder;
  }

  /** The commit that the last sync left. */
  get lastTip(): string | null {
    return new Marks(this.#root).tipAt(this.endpoint) ?? null;
  }

  async at(tip: string | null): Promise<TeamRecord> {
    return TeamRecord.of(this.ref, tip ? await this.ref.list(tip, this.folder) : new Map());
  }

  /** `files` have their paths from the e2e folder. */
  commit(parent: string | null, files: TreeFile[], trees: [string, string][] = []): Promise<string> {
    return this.ref.commit(
      parent,
      files.map(([path, content]) => [`${this.folder}/${placeInTree(path)}`, content]),
      trees,
    );
  }

  get #pasts(): string {
    return `${recordRefOf(this.#root)}-past/`;
  }

  pastRefOf(commit: string): string {
    return `${this.#pasts}${sha256(this.folder, 8)}-${commit.slice(0, 16)}`;
  }

  async pastRefs(): Promise<{ own: string[]; others: string[] }> {
    const names = [...(await this.ref.tips(`${this.#pasts}*`)).keys()];
    const own = names.filter((name) => name.startsWith(this.pastRefOf('')));
    return { own, others: names.filter((name) => !own.includes(name)) };
  }

  /** Null if the remote no longer has it. The name comes from the record, which anybody who can push may have written. */
  async past(name: string): Promise<TeamRecord | null> {
    const isOurs = name.startsWith(this.#pasts) && /^[0-9a-f-]+$/.test(name.slice(this.#pasts.length));
    const tip = isOurs ? (await this.ref.tips(name)).get(name) : undefined;
    if (tip) await this.ref.fetch(name);
    return tip ? this.at(tip) : null;
  }

  /** The commits of the project's own tags and branches there. */
  async codeRefs(): Promise<{ tags: string[]; branches: string[] }> {
    const commitsOf = async (pattern: string): Promise<string[]> => [...(await this.ref.tips(pattern)).values()];
    return { tags: await commitsOf('refs/tags/*'), branches: await commitsOf('refs/heads/*') };
  }

  keepAs(name: string, commit: string): Promise<void> {
    return this.ref.push([`${commit}:${name}`]);
  }

  async drop(names: string[]): Promise<void> {
    if (names.length > 0) await this.ref.push(names.map((name) => `:${name}`));
  }

  /** Starts the record anew with these files, and those of other projects. False if somebody has added to it since `tip`. */
  async replace(tip: string, files: Map<string, Entry | Buffer>): Promise<boolean> {
    const others = (await this.ref.folders(tip)).filter(([name]) => name !== this.folder);
    let [commit, staging]: [string | null, string[]] = [null, []];
    try {
      for await (const part of inParts([...files])) {
        // A host that limits a push gets all but the last part under another name first.
        if (commit) {
          staging = [staging[0] ?? this.pastRefOf(commit)];
          await this.keepAs(staging[0] ?? '', commit);
        }
        commit = await this.commit(commit, part, commit ? [] : others);
      }
      if (commit) await this.ref.pushRecord(commit, tip);
      this.marks.keep(this.endpoint, commit);
      return true;
    } catch (error) {
      if (error instanceof GitRefusal && (await this.ref.tip().catch(() => tip)) !== tip) return false;
      throw error;
    } finally {
      await this.drop(staging).catch(() => {});
    }
  }

  close(): void {
    this.ref.close();
  }
}
