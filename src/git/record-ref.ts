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

/** Carries git's own words. */
export class GitRefusal extends VerifyError {}

export function holdsBytes({ oid, size }: Entry, bytes: Buffer): boolean {
  const object = (): Buffer => Buffer.concat([Buffer.from(`blob ${size}\0`), bytes]);
  return size === bytes.length && hash(oid.length === 40 ? 'sha1' : 'sha256', object(), 'hex') === oid;
}

function tipIn(listed: string, name: string): string | null {
  return (
    listed
      .split('\n')
      .map((line) => line.split('\t'))
      .find(([, each]) => each === name)?.[0] ?? null
  );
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
  return tipIn(listed, name) !== null;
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

  async #git(args: string[], input: AsyncIterable<string | Buffer> | string[] = []): Promise<string> {
    const child = this.#spawn(args);
    const [stdout, stderr, [status], unwritten] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
      pipeline(input, child.stdin).catch((error: unknown) => error),
    ]).catch((error: unknown) => {
      throw new VerifyError(`git cannot be run: ${messageOf(error)}. Install git 2.29 or later.`);
    });
    if (unwritten instanceof VerifyError) throw unwritten;
    if (status !== 0) throw new GitRefusal(withoutCredentials(stderr.trim()) || `git ended with ${status}`);
    return stdout;
  }

  /** Null while nobody has sent anything. */
  async tip(): Promise<string | null> {
    return tipIn(await this.#git(['ls-remote', '--', this.#address, this.#name]), this.#name);
  }

  /** It writes no ref, so syncs in the worktrees of one repository are not in each other's way. */
  async fetch(): Promise<void> {
    await this.#git(['fetch', ...ONLY_OBJECTS, '--no-filter', '--', this.#address, this.#name]);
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

  /** A commit that adds these files to its parent, or null if there are none. */
  async commit(parent: string | null, files: AsyncIterable<[path: string, bytes: Buffer]>): Promise<string | null> {
    const known = tryGit(this.#cwd, ['var', 'GIT_COMMITTER_IDENT']).stdout.toString().trim();
    const committer = known || `${NOBODY} ${Math.floor(Date.now() / 1000)} +0000`;
    let size = 0;
    async function* stream(): AsyncGenerator<string | Buffer> {
      const changes: string[] = [];
      for await (const [path, bytes] of files) {
        const mark = changes.push(`M 100644 :${changes.length + 1} ${path}\n`);
        size += bytes.length;
        yield* [`blob\nmark :${mark}\ndata ${bytes.length}\n`, bytes];
      }
      if (changes.length === 0) return;
      const mark = `:${changes.length + 1}`;
      const head = `commit ${SCRATCH_REF}\nmark ${mark}\ncommitter ${committer}\ndata <<END\n${MESSAGE}\nEND\n`;
      yield `${head}${parent ? `from ${parent}\n` : ''}${changes.join('')}\nget-mark ${mark}\nreset ${SCRATCH_REF}\n`;
    }
    const commit = await this.#git(['fast-import', '--quiet', '--date-format=raw'], stream());
    this.#bytes = size;
    return commit.trim() || null;
  }

  /** The project's hooks, signatures and push options are about its code, so they are left out. */
  async push(commit: string): Promise<void> {
    const onlyThat = ['--no-verify', '--no-signed', '--no-follow-tags', '--recurse-submodules=no'];
    const settings = [
      ...(isAddress(this.#address) ? [] : [`remote.${this.#address}.mirror=false`]),
      'push.pushOption=',
      'advice.pushUpdateRejected=false',
      // What exceeds this is sent in chunks, which some proxies refuse, and curl 8.7 garbles for git before 2.45.
      `http.postBuffer=${Math.min(2 * this.#bytes + ROOM_FOR_TREES, 2 ** 31 - 1)}`,
    ].flatMap((setting) => ['-c', setting]);
    await this.#git([...settings, 'push', '--quiet', ...onlyThat, '--', this.#address, `${commit}:${this.#name}`]);
  }

  close(): void {
    this.#reader?.child.kill();
    this.#reader = undefined;
  }
}
