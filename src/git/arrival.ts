// How much of a commit's work has reached a history that does not descend from it, as after a rebase or a squash.
import { MOST_PATHS_NAMED, tryGit } from './git.js';
import { folded } from './lines.js';
import { prefetch } from './partial-clone.js';

/** `most` is also for a commit that was amended. */
export type Arrival = 'ancestor' | 'whole' | 'most' | 'none';

const MOST_PATCH_BYTES = 64 * 1024 * 1024;
const LATER_COMMITS_TRIED = 12;
const REFS = ['--branches', '--remotes', '--tags'];
const PATCH = ['-p', '-U0', '--full-index', '--no-renames', '--no-color', '--no-ext-diff', '--no-textconv'];
/** A rebase or an amendment keeps these. */
const AUTHORSHIP = '--format=authored %at %ae %s';

/** Less each line that was only indented, spaced or moved. */
function withoutSpacing(lines: string[]): string[] {
  const balance = new Map<string, number>();
  for (const line of lines) {
    const text = folded(line.slice(1));
    if (text !== '') balance.set(text, (balance.get(text) ?? 0) + (line.startsWith('+') ? 1 : -1));
  }
  return [...balance].flatMap(([text, count]) => Array<string>(Math.abs(count)).fill((count > 0 ? '+' : '-') + text));
}

/** For each file of a patch, the lines that it adds or removes, after the file's name. A binary file is its hash. */
function filesIn(patch: string): { exact: string[]; plain: string[] }[] {
  return patch
    .split(/^diff --git /m)
    .slice(1)
    .map((file) => {
      const [name] = file.split('\n', 1);
      const body = file.indexOf('\n@@');
      const hash = /^index \w+\.\.(\w+)|^new mode (\d+)/m.exec(file)?.slice(1).join('');
      const lines = (body === -1 ? [`+${hash}`] : file.slice(body).split('\n')).filter((line) => /^[+-]/.test(line));
      const named = (some: string[]): string[] => some.map((line) => `${name}\0${line}`);
      return { exact: named(lines), plain: named(withoutSpacing(lines)) };
    });
}

/** White space counts only in a file where nothing else has changed: there it is the work. */
function changesIn(patch: string): string[] {
  return filesIn(patch).flatMap(({ exact, plain }) => (plain.length > 0 ? plain : exact));
}

/** By length, as a lone brace says little. Two branches remove the same line when each edits it in its own way. */
function shareOf(changes: string[], arrived: Set<string>): number {
  const added = changes.filter((change) => change.includes('\0+'));
  const counted = added.length > 0 ? added : changes;
  const weight = (some: string[]): number => some.reduce((sum, each) => sum + each.length - each.indexOf('\0'), 0);
  return counted.length === 0 ? 1 : weight(counted.filter((change) => arrived.has(change))) / weight(counted);
}

/** Whether two patches go against each other, or say much the same in other lines. */
function overlap(changes: string[], arrived: Set<string>): boolean {
  const wordsOf = (some: Iterable<string>): string[] =>
    [...some].flatMap((change) => {
      const [name, line = ''] = change.split('\0');
      return line.startsWith('+') ? (line.match(/\w+/g) ?? []).map((word) => `${name}\0+${word}`) : [];
    });
  const words = wordsOf(changes);
  return (
    changes.some((change) => /\0-.*\w/.test(change) && arrived.has(change)) ||
    (words.length > 0 && shareOf(words, new Set(wordsOf(arrived))) > 0.5)
  );
}

class Comparison {
  hasFailed = false;
  readonly #top: string;
  readonly #head: string;

  constructor(top: string, head: string) {
    this.#top = top;
    this.#head = head;
  }

  ask(...args: string[]): string {
    const { problem, stdout } = tryGit(this.#top, ['--literal-pathspecs', ...args], undefined, MOST_PATCH_BYTES);
    this.hasFailed ||= problem !== null;
    return stdout.toString();
  }

  baseOf(commit: string): string {
    return this.ask('merge-base', commit, this.#head).trim();
  }

  /** For a partial clone: the trees, or the versions of these files, that any branch has had since `base`. */
  prefetch(kind: 'blobs' | 'trees', base: string, commit: string, only: string[] = ['--']): void {
    const log = (...flags: string[]): string =>
      this.ask('log', ...flags, ...REFS, commit, this.#head, `^${base}`, ...only);
    prefetch(this.#top, kind, () => {
      if (kind === 'trees') return log('--boundary', '--format=%T').match(/\w+/g) ?? [];
      const raw = log('--full-history', '-m', '--raw', '--no-abbrev', '--no-renames', '--format=');
      return [...raw.matchAll(/^:(\d+) (\d+) (\w+) (\w+)/gm)].flatMap(
        ([, oldMode, newMode, before = '', after = '']) => [
          ...(/^1[02]/.test(oldMode ?? '') ? [before] : []),
          ...(/^1[02]/.test(newMode ?? '') ? [after] : []),
        ],
      );
    });
  }

  /** What both sides have done since they parted. `only` names the files. */
  patches(base: string, commit: string, only: string[]): { since: string; all: string[]; arrived: Set<string> } {
    const prefixes = ['--src-prefix=a/', '--dst-prefix=b/'];
    const since = this.ask(
      'log',
      '--full-history',
      ...prefixes,
      ...PATCH,
      AUTHORSHIP,
      `${base}..${this.#head}`,
      ...only,
    );
    const all = since === '' ? [] : changesIn(this.ask('diff-tree', ...PATCH, base, commit, ...only));
    return { since, all, arrived: new Set(filesIn(since).flatMap(({ exact, plain }) => [...exact, ...plain])) };
  }

  /** A squash has only the last form of a line, so the commit's own may never have arrived. */
  hasLaterFormOf(commit: string, only: string[]): boolean {
    const later = this.ask('rev-list', '--ancestry-path', '--no-merges', ...REFS, `^${commit}`, ...only).split('\n');
    return later
      .filter(Boolean)
      .slice(0, LATER_COMMITS_TRIED)
      .some((other) => {
        const { all, arrived } = this.patches(this.baseOf(other), other, only);
        return all.length > 0 && shareOf(all, arrived) > 0.5;
      });
  }
}

/** Null where git cannot tell. */
export function arrivalOf(
  top: string,
  commit: string,
  head: string,
  isCode: (path: string) => boolean,
  isShallow: boolean,
): Arrival | null {
  const git = new Comparison(top, head);
  const sure = (arrival: Arrival | null): Arrival | null => (git.hasFailed ? null : arrival);
  const base = git.baseOf(commit);
  if (base === commit) return 'ancestor';
  if (git.hasFailed || (isShallow && git.ask('rev-list', '--max-parents=0', `${base}..${head}`, '--') !== ''))
    return null;
  git.prefetch('trees', base, commit);
  const paths = git
    .ask('diff-tree', '-r', '--name-only', '-z', '--no-renames', base, commit)
    .split('\0')
    .filter((path) => path !== '' && isCode(path));
  if (paths.length === 0 || base === head) return sure(paths.length === 0 ? 'whole' : 'none');

  const only = ['--', ...(paths.length > MOST_PATHS_NAMED ? [] : paths)];
  git.prefetch('blobs', base, commit, only);
  const { since, all, arrived } = git.patches(base, commit, only);
  if (since === '') return sure('none');
  if (all.every((change) => arrived.has(change))) return sure('whole');
  const last = git.ask('diff-tree', '--always', ...PATCH, AUTHORSHIP, commit, ...only);
  const isRewritten = since.split('\n').includes(last.split('\n', 1)[0] ?? '');
  // A branch may be stacked on another, which arrives first.
  if (isRewritten || Math.min(shareOf(all, arrived), shareOf(changesIn(last), arrived)) > 0.5) return sure('most');
  if (git.hasLaterFormOf(commit, only)) return sure('most');
  // With its branch deleted, nothing tells a later form of its lines from somebody else's edit of them.
  const isLeft = git.ask('for-each-ref', '--count=1', '--contains', commit) === '';
  return isLeft && overlap(changesIn(last), arrived) ? null : sure('none');
}
