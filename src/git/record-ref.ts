// The ref on a git remote in which a team's record travels. Nothing here touches the work tree, the index or a branch.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { messageOf, VerifyError } from '../core/errors.js';
import { gitCall, tryGit } from './git.js';
import { ONLY_OBJECTS } from './partial-clone.js';
import { isAddress, withoutCredentials } from './remotes.js';

export const RECORD_REF = 'refs/cabinet-verify/record';
/** fast-import wants a ref to commit to. This one is dropped before it is ever written. */
const SCRATCH_REF = 'refs/cabinet-verify/scratch';
const MESSAGE = 'Add to the record';
const ROOM_FOR_TREES = 16 * 1024 * 1024;
const NOBODY = 'cabinet-verify <cabinet-verify@localhost>';
const ANSWER_WITHIN_MS = 5000;
const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
};

export interface Entry {
  oid: string;
  /** Null for what is no plain file, such as a link. */
  size: number | null;
}

/** What a commit gets: bytes, or a file that git has already. */
export type TreeFile = [path: string, content: Buffer | Entry];

/** Carries git's own words. */
export class GitRefusal extends VerifyError {}

export function holdsBytes({ oid, size }: Entry, bytes: Buffer): boolean {
  const object = (): Buffer => Buffer.concat([Buffer.from(`blob ${size}\0`), bytes]);
  return size === bytes.length && hash(oid.length === 40 ? 'sha1' : 'sha256', object(), 'hex') === oid;
}

/** By the names of the refs. A tag gives the commit that it is of. */
function tipsIn(listed: string): Map<string, string> {
  return new Map([...listed.matchAll(/^(\w+)\t(.*?)(?:\^\{\})?$/gm)].map(([, oid = '', name = '']) => [name, oid]));
}

/** For a remote that nobody has chosen to sync with. It asks for no password, and takes silence for a no. */
export async function hasRecord(cwd: string, remote: string, name: string): Promise<boolean> {
  const { args, env } = gitCall(['ls-remote', '--', remote, name], NO_PROMPTS);
  // With no terminal, ssh cannot ask either. In a group of its own, git is ended together with its helpers.
  const detached = process.platform !== 'win32';
  const child = spawn('git', args, { cwd, env, detached, stdio: ['ignore', 'pipe', 'ignore'] }).on('error', () => {});
  const timer = setTimeout(() => {
    child.stdout.destroy();
    if (child.pid && child.exitCode === null) process.kill(detached ? -child.pid : child.pid, 'SIGKILL');
  }, ANSWER_WITHIN_MS);
  const listed = await text(child.stdout).catch(() => '');
  clearTimeout(timer);
  return tipsIn(listed).has(name);
}

export class RecordRef {
  readonly #cwd: string;
  readonly #address: string;
  readonly #name: string;
  /** Of the files in the last commit. */
  #bytes = 0;
  #reader: { child: ChildProcessWithoutNullStreams; chunks: AsyncIterator<Buffer> } | undefined;

  constructor(cwd: string, address: string, name: string) {
    this.#cwd = cwd;
    this.#address = address;
    this.#name = name;
  }

  #spawn(args: string[]): ChildProcessWithoutNullStreams {
    const call = gitCall(args);
    return spawn('git', call.args, { cwd: this.#cwd, env: call.env });
  }

  async #git(args: string[], input: (string | Buffer)[] = []): Promise<string> {
    const child = this.#spawn(args);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
      pipeline(input, child.stdin).catch(() => {}),
    ]).catch((error: unknown) => {
      throw new VerifyError(`git cannot be run: ${messageOf(error)}. Install git 2.29 or later.`);
    });
    if (status !== 0) throw new GitRefusal(withoutCredentials(stderr.trim()) || `git ended with ${status}`);
    return stdout;
  }

  async tips(pattern: string): Promise<Map<string, string>> {
    return tipsIn(await this.#git(['ls-remote', '--', this.#address, pattern]));
  }

  /** Null while nobody has sent anything. */
  async tip(): Promise<string | null> {
    return (await this.tips(this.#name)).get(this.#name) ?? null;
  }

  /** It writes no ref, so syncs in the worktrees of one repository are not in each other's way. */
  async fetch(name = this.#name): Promise<void> {
    await this.#git(['fetch', ...ONLY_OBJECTS, '--no-filter', '--', this.#address, name]);
  }

  /** The folders of all projects, each with its tree. */
  async folders(tip: string): Promise<[string, string][]> {
    const listed = await this.#git(['ls-tree', '-z', '--full-tree', `${tip}^{commit}`]);
    return [...listed.matchAll(/\d+ tree (\w+)\t([^\0\n]*)\0/g)].map(([, oid = '', name = '']) => [name, oid]);
  }

  /** A branch that people commit to must not be taken for the record, and be written to. */
  async checkIsRecord(tip: string): Promise<void> {
    if (this.#name === RECORD_REF) return;
    const first = await this.#git(['rev-list', '--max-parents=0', '--format=%s', tip, '--']);
    if (!first.endsWith(`\n${MESSAGE}\n`))
      throw new VerifyError(
        `${this.#name} holds something other than the team's record. Set "syncRef" to a ref that nothing else uses.`,
      );
  }

  /** By their paths within the folder. */
  async list(tip: string, folder: string): Promise<Map<string, Entry>> {
    const args = ['--literal-pathspecs', 'ls-tree', '-r', '-l', '-z', '--full-tree', `${tip}^{commit}`, `${folder}/`];
    const entries = (await this.#git(args)).matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]*)\0/g);
    return new Map(
      [...entries].map(([, mode = '', oid = '', size, path = '']) => [
        path.slice(folder.length + 1),
        { oid, size: mode.startsWith('100') ? Number(size) : null },
      ]),
    );
  }

  async read({ oid, size }: Entry): Promise<Buffer> {
    if (!this.#reader) {
      const child = this.#spawn(['cat-file', '--batch']);
      child.stdin.on('error', () => {});
      this.#reader = { child, chunks: child.stdout[Symbol.asyncIterator]() };
    }
    const head = `${oid} blob ${size}\n`;
    const chunks: Buffer[] = [];
    this.#reader.child.stdin.write(`${oid}\n`);
    for (let left = head.length + (size ?? 0) + 1; left > 0; ) {
      const { done, value } = await this.#reader.chunks.next();
      if (done || (chunks.length === 0 && value.toString('latin1', 0, 80).startsWith(`${oid} missing`)))
        throw new VerifyError(`git cannot read the object ${oid} of the record. Check this clone with: git fsck`);
      chunks.push(value);
      left -= value.length;
    }
    return Buffer.concat(chunks).subarray(head.length, -1);
  }

  /** A commit that adds these files and folders to its parent. */
  async commit(parent: string | null, files: TreeFile[], trees: [name: string, oid: string][]): Promise<string> {
    const known = tryGit(this.#cwd, ['var', 'GIT_COMMITTER_IDENT']).stdout.toString().trim();
    const committer = known || `${NOBODY} ${Math.floor(Date.now() / 1000)} +0000`;
    const head = `commit ${SCRATCH_REF}\nmark :1\ncommitter ${committer}\ndata <<END\n${MESSAGE}\nEND\n`;
    const stream = [
      `${head}${parent ? `from ${parent}\n` : ''}`,
      ...trees.map(([name, oid]) => `M 040000 ${oid} ${name}\n`),
      ...files.flatMap(([path, content]) =>
        Buffer.isBuffer(content)
          ? [`M 100644 inline ${path}\ndata ${content.length}\n`, content, '\n']
          : `M 100644 ${content.oid} ${path}\n`,
      ),
      `\nget-mark :1\nreset ${SCRATCH_REF}\n`,
    ];
    this.#bytes = files.reduce(
      (sum, [, content]) => sum + (Buffer.isBuffer(content) ? content.length : (content.size ?? 0)),
      0,
    );
    return (await this.#git(['fast-import', '--quiet', '--date-format=raw'], stream)).trim();
  }

  /** With `instead`, the commit takes the place of that one, unless somebody has added to it. */
  pushRecord(commit: string, instead?: string): Promise<void> {
    return this.push([`${commit}:${this.#name}`], instead ? [`--force-with-lease=${this.#name}:${instead}`] : []);
  }

  /** The project's hooks, signatures and push options are about its code, so they are left out. */
  async push(refspecs: string[], flags: string[] = []): Promise<void> {
    const onlyThat = [...flags, '--no-verify', '--no-signed', '--no-follow-tags', '--recurse-submodules=no'];
    const settings = [
      ...(isAddress(this.#address) ? [] : [`remote.${this.#address}.mirror=false`]),
      'push.pushOption=',
      'advice.pushUpdateRejected=false',
      // What exceeds this is sent in chunks, which some proxies refuse, and curl 8.7 garbles for git before 2.45.
      `http.postBuffer=${Math.min(2 * this.#bytes + ROOM_FOR_TREES, 2 ** 31 - 1)}`,
    ].flatMap((setting) => ['-c', setting]);
    await this.#git([...settings, 'push', '--quiet', ...onlyThat, '--', this.#address, ...refspecs]);
  }

  close(): void {
    this.#reader?.child.kill();
    this.#reader = undefined;
  }
}
