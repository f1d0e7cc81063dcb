// The addresses behind a remote, and the refs in which a clone notes what it has had from each.
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { tryGit } from './git.js';

const FETCHED = 'refs/cabinet-verify/fetched/';
const PUSHED = 'refs/cabinet-verify/pushed/';

/** One address of a remote. */
export interface Endpoint {
  /** What git is given: the remote's name, or an address, which may hold a token. */
  address: string;
  /** The local ref that keeps the last commit of the record. It is an empty blob while there is no record. */
  mark: string;
  role: 'fetch' | 'push' | 'both';
}

function linesOf(cwd: string, ...args: string[]): string[] {
  return tryGit(cwd, args).stdout.toString().split('\n').filter(Boolean);
}

/** Over HTTP a token may stand as the user's name. Over SSH that name is needed, and is no secret. */
export function withoutCredentials(text: string): string {
  return text.replace(/(https?:\/\/)[^\s/]*@/gi, '$1').replace(/(:\/\/[^\s/:@]*):[^\s/]*@/g, '$1@');
}

/** git allows no `..`, `~` or `*` in a ref, and no dot at either end. */
function refName(remote: string): string {
  const encoded = encodeURIComponent(withoutCredentials(remote));
  return encoded.replace(/[~*]|^\.|\.(?=\.|$|lock$)/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);
}

function remoteOf(mark: string): string {
  return withoutCredentials(decodeURIComponent(mark.slice(FETCHED.length)));
}

/** As against the name of a remote. */
export function isAddress(remote: string): boolean {
  return /[/:]/.test(remote);
}

export function remoteNames(cwd: string): string[] {
  return linesOf(cwd, 'remote');
}

export function markOf(remote: string): string {
  return FETCHED + refName(remote);
}

/** A remote that pushes elsewhere than it fetches may have a record at each address, as a mirror or a fork does. */
export function endpointsOf(cwd: string, remote: string): Endpoint[] {
  const urls = (kind: string): string[] =>
    listed.flatMap((line) => {
      const [, name, url = '', each] = /^(.*?)\t(.*) \((fetch|push)\)/.exec(line) ?? [];
      return name === remote && each === kind ? url : [];
    });
  const listed = linesOf(cwd, 'remote', '--verbose');
  const [[fetchUrl], pushUrls] = [urls('fetch'), urls('push')];
  const mark = markOf(remote);
  if (pushUrls.every((url) => url === fetchUrl)) return [{ address: remote, mark, role: 'both' }];
  return [
    { address: remote, mark, role: 'fetch' },
    ...pushUrls.map((address, at): Endpoint => ({ address, mark: `${PUSHED}${refName(remote)}-${at}`, role: 'push' })),
  ];
}

export class Marks {
  readonly #cwd: string;
  #read: Map<string, string | null> | undefined;

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  /** Null where there was no record. */
  get #tips(): Map<string, string | null> {
    const format = '--format=%(refname) %(objecttype) %(objectname)';
    this.#read ??= new Map(
      linesOf(this.#cwd, 'for-each-ref', format, FETCHED, PUSHED).map((line) => {
        const [mark = '', type, oid = ''] = line.split(' ');
        return [mark, type === 'commit' ? oid : null];
      }),
    );
    return this.#read;
  }

  /** Those that this repository has synced with. */
  get remotes(): string[] {
    return [...new Set([...this.#tips.keys()].filter((mark) => mark.startsWith(FETCHED)).map(remoteOf))];
  }

  /** Undefined if no sync has reached that address. */
  tipAt({ mark }: Endpoint): string | null | undefined {
    return this.#tips.get(mark);
  }

  /** It also spares the next fetch what this one has brought. */
  keep({ mark }: Endpoint, tip: string | null): void {
    if (this.#tips.get(mark) === tip) return;
    const [oid = ''] = tip ? [tip] : linesOf(this.#cwd, 'hash-object', '-w', '--stdin');
    const update = (): string | null => tryGit(this.#cwd, ['update-ref', mark, oid]).problem;
    if (update() !== null) {
      // A sync that was killed leaves its lock behind.
      for (const lock of linesOf(this.#cwd, 'rev-parse', '--git-path', `${mark}.lock`))
        rmSync(resolve(this.#cwd, lock), { force: true });
      update();
    }
    this.#tips.set(mark, tip);
    // Release 1.1.0 left an address's token in the name.
    for (const old of this.#tips.keys())
      if (old !== mark && old.startsWith(FETCHED) && markOf(remoteOf(old)) === mark && this.#tips.delete(old))
        tryGit(this.#cwd, ['update-ref', '-d', old]);
  }
}
