// Whether today's code has the work that an earlier run had: through a merge, a rebase, a squash or a commit.
import type { Origin, PartStart } from '../core/records.js';
import { ensure } from '../core/text.js';
import { type Arrival, arrivalOf } from './arrival.js';
import type { FileList } from './file-lists.js';
import { isCommitHash, tryGit } from './git.js';
import { type KnownFixes, Reverts, type Version } from './reverts.js';

type Presence = 'sure' | 'likely' | 'absent' | 'unknown';
export type Doubt = 'shallow' | 'lacking' | 'unreadable' | 'alike';
type Edits = NonNullable<Origin['edits']>;

/** What git has said, and the commit for which it holds. */
export interface Answers {
  head: string;
  known: Record<string, Arrival | boolean | string>;
  fixes?: KnownFixes;
}

/** HEAD and its ancestors. A commit's `place` is before those of its parents. */
interface Line {
  commits: Map<string, { place: number; parents: string[] }>;
  /** For each tree, the latest commit that has it. */
  trees: Map<string, string>;
}

/** These hold for every descendant too. */
const LASTING: unknown[] = ['ancestor', 'whole', 'sure', true];

export function commitOf({ origin, gitSha }: PartStart): string | null {
  const commit = origin ? origin.commit : gitSha;
  return commit !== null && isCommitHash(commit) ? commit : null;
}

export class GitAncestry {
  #hasLearnt = false;
  readonly #reverts: Reverts;
  #fixes: KnownFixes = {};
  readonly #top: string;
  readonly #head: string;
  readonly #files: FileList;
  readonly #isCode: (path: string) => boolean;
  readonly #recorded: () => string[];
  readonly #saved: () => Answers | null;
  #known: Answers['known'] | undefined;
  #line: Line | undefined;
  readonly #present = new Map<string, string | null>();
  #isShallow: boolean | undefined;

  /** `recorded` gives the commits that may be asked about, so that git is asked once which of them it has. */
  constructor(
    here: { top: string; head: string; files: FileList; isCode(path: string): boolean },
    recorded: () => string[],
    saved: () => Answers | null,
  ) {
    this.#top = here.top;
    this.#head = here.head;
    this.#files = here.files;
    this.#isCode = here.isCode;
    this.#recorded = recorded;
    this.#saved = saved;
    this.#reverts = new Reverts(here, () => this.answers.fixes);
  }

  /** Whether there are answers to save. */
  get hasLearnt(): boolean {
    return this.#hasLearnt || this.#reverts.hasLearnt;
  }

  #lines(args: string[], input?: string): string[] {
    return tryGit(this.#top, args, input === undefined ? undefined : Buffer.from(input))
      .stdout.toString()
      .split('\n')
      .filter(Boolean);
  }

  get isShallow(): boolean {
    this.#isShallow ??= this.#lines(['rev-parse', '--is-shallow-repository'])[0] === 'true';
    return this.#isShallow;
  }

  get #ancestors(): Line {
    if (!this.#line) {
      const all = this.#lines(['rev-list', '--date-order', '--format=%T %H %P', this.#head, '--'])
        .filter((line) => !line.startsWith('commit '))
        .map((line) => line.trim().split(' ') as [tree: string, commit: string, ...parents: string[]]);
      const commits = new Map(all.map(([, commit, ...parents], place) => [commit, { place, parents }]));
      this.#line = { commits, trees: new Map(all.reverse().map(([tree, commit]) => [tree, commit])) };
    }
    return this.#line;
  }

  /** Among HEAD's ancestors only. A long history has hundreds of such questions, and each would cost a call of git. */
  #descends(commit: string, from: string): boolean {
    const { commits } = this.#ancestors;
    const last = commits.get(from)?.place ?? -1;
    const reached = new Set([commit]);
    for (const each of reached) {
      const { place = last, parents = [] } = commits.get(each) ?? {};
      if (place < last) for (const parent of parents) reached.add(parent);
    }
    return last >= 0 && reached.has(from);
  }

  get answers(): Required<Answers> {
    if (!this.#known) {
      const saved = this.#saved();
      this.#fixes = saved?.fixes ?? {};
      const lasting = (): Answers['known'] =>
        Object.fromEntries(Object.entries(saved?.known ?? {}).filter(([, answer]) => LASTING.includes(answer)));
      if (saved?.head === this.#head) this.#known = saved.known;
      else this.#known = saved && this.#ancestors.commits.has(saved.head) ? lasting() : {};
    }
    return { head: this.#head, known: this.#known, fixes: this.#fixes };
  }

  /** What git cannot tell is asked again next time, as a fetch may have mended that. */
  #remember<T extends Answers['known'][string]>(key: string, ask: () => T | null): T | null {
    const { known } = this.answers;
    const answer = (known[key] as T | undefined) ?? ask();
    if (answer !== null && known[key] === undefined) {
      known[key] = answer;
      this.#hasLearnt = true;
    }
    return answer;
  }

  /** Its whole hash, or null if git does not have it. */
  #find(commit: string): string | null {
    if (!this.#present.has(commit)) {
      const all = [...new Set([commit, ...this.#recorded()])].filter((each) => !this.#present.has(each));
      const found = this.#lines(['cat-file', '--batch-check'], all.map((each) => `${each}\n`).join(''));
      for (const [at, each] of all.entries())
        this.#present.set(each, /^(\w+) commit /.exec(found[at] ?? '')?.[1] ?? null);
    }
    return this.#present.get(commit) ?? null;
  }

  readonly #doubted = new Map<string, Arrival | 'unknown'>();

  #arrival(commit: string): Arrival | 'unknown' {
    if (commit === this.#head) return 'ancestor';
    const ask = (): Arrival | null => {
      const whole = this.#find(commit);
      if (!whole) return null;
      if (this.#ancestors.commits.has(whole)) return 'ancestor';
      return arrivalOf(this.#top, whole, this.#head, this.#isCode, this.isShallow);
    };
    return ensure(this.#doubted, commit, () => this.#remember(commit, ask) ?? 'unknown');
  }

  hasCommit(part: PartStart): boolean | null {
    const commit = commitOf(part);
    const arrival = commit === null ? 'ancestor' : this.#arrival(commit);
    return arrival === 'unknown' ? null : arrival !== 'none';
  }

  doubtAbout(part: PartStart): Doubt {
    const commit = commitOf(part) ?? '';
    if (this.isShallow) return 'shallow';
    return this.#find(commit) === null ? 'lacking' : 'alike';
  }

  /** The ancestor with the very content of a commit that git does not have, as after a squash. */
  #twinOf({ origin }: PartStart): string | null {
    const tree = origin?.tree;
    return (tree && this.#remember(`tree ${tree}`, () => this.#ancestors.trees.get(tree) ?? '')) || null;
  }

  /** Where uncommitted edits went: into this history, or onto another branch. */
  #whereCommitted(commit: string, edits: Edits): Presence {
    const paths = Object.keys(edits);
    const committedIn = (...tips: string[]): Set<string> => {
      const flags = ['--literal-pathspecs', 'log', '--raw', '-z', '--no-abbrev', '--no-renames', '--format='];
      const raw = this.#lines([...flags, ...tips, `^${commit}`, '--', ...paths]).join('\n');
      return new Set(
        [...raw.matchAll(/:\d+ (\d+) \w+ (\w+) (\w)\0([^\0]*)/g)].map(([, mode, hash, how, path]) =>
          JSON.stringify([path, how === 'D' ? null : `${mode} ${hash}`]),
        ),
      );
    };
    const wanted = Object.entries(edits).map(([path, [, after]]) => JSON.stringify([path, after]));
    const here = committedIn(this.#head);
    if (wanted.every((edit) => here.has(edit))) return 'sure';
    const elsewhere = committedIn('--branches', '--remotes', `^${this.#head}`);
    return wanted.some((edit) => !here.has(edit) && elsewhere.has(edit)) ? 'absent' : 'likely';
  }

  #hasEdits({ id, origin }: PartStart, commit: string, quick: boolean): Presence {
    if (!origin?.edits) return origin ? 'likely' : 'sure';
    const { edits } = origin;
    const all = Object.entries(edits).map(([path, [before, after]]) => ({
      before,
      after,
      now: this.#files.get(path) ?? null,
    }));
    if (all.every(({ now, after }) => now === after)) return 'sure';
    // A stray new file stays in the folder whichever branch is checked out.
    const tracked = all.filter(({ before }) => before !== null);
    const isTouched = (tracked.length > 0 ? tracked : all).some(({ now, before }) => now !== before);
    const isThere = commit !== this.#head && this.#find(commit) !== null;
    if (!isThere || (quick && isTouched)) return isTouched ? 'likely' : 'absent';
    const committed = this.#remember(`edits ${id}`, () => this.#whereCommitted(commit, edits)) ?? 'likely';
    return committed === 'likely' && !isTouched ? 'absent' : committed;
  }

  hasWork(part: PartStart, quick = false): Presence {
    const commit = commitOf(part);
    if (commit === null) return 'sure';
    const arrival = this.#arrival(commit);
    // Earlier releases knew no branches, and their commits may be long gone.
    if (arrival === 'unknown' && !part.origin) return 'sure';
    if (arrival === 'unknown' && !this.#twinOf(part)) return 'unknown';
    if (arrival === 'none') return 'absent';
    const edits = this.#hasEdits(part, commit, quick);
    return arrival === 'most' && edits === 'sure' ? 'likely' : edits;
  }

  changedBack(raised: PartStart, fixed: PartStart): Map<string, number> {
    const versionOf = (part: PartStart): Version | null => {
      const own = commitOf(part);
      const commit = own && (this.#arrival(own) === 'unknown' ? this.#twinOf(part) : own);
      // Without its edits, a version is not known.
      return commit && part.origin?.edits ? { commit, edits: part.origin.edits } : null;
    };
    const [from, to] = [versionOf(raised), versionOf(fixed)];
    return from && to ? this.#reverts.sharesOf(from, to) : new Map();
  }

  isWithout(other: PartStart, raised: PartStart): boolean {
    const [own, theirs] = [commitOf(raised), commitOf(other)];
    if (!own || !theirs || own === theirs || this.hasCommit(raised) !== true) return false;
    const commit = this.#arrival(theirs) === 'unknown' ? this.#twinOf(other) : theirs;
    const ask = (): boolean | null => {
      if (this.#descends(commit ?? '', own)) return true;
      const arrival = arrivalOf(this.#top, this.#find(own) ?? own, commit ?? '', this.#isCode, this.isShallow);
      return arrival && arrival !== 'none';
    };
    return commit !== null && this.#remember(`${own} in ${commit}`, ask) === false;
  }
}
