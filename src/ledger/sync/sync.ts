// Brings this folder and the team's record level. Lines and files only ever add up, so two syncs cannot conflict.
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { VerifyError } from '../../core/errors.js';
import { sha256 } from '../../core/ids.js';
import { acquireLock, type Lock } from '../../files/lock.js';
import { tryGit } from '../../git/git.js';
import { GitRefusal, RECORD_REF, RecordRef } from '../../git/record-ref.js';
import { type Endpoint, endpointsOf, Marks, withoutCredentials } from '../../git/remotes.js';
import type { Redact } from '../../secrets/registry.js';
import { readConfig } from '../../settings/config-file.js';
import { readCache, writeCache } from '../cache.js';
import { possibleRunIds, RECEIPTS_FILE, reportsDir, syncingPath, syncLockPath } from '../paths.js';
import { isRun } from '../read-run.js';
import { currentSignature } from '../run-entry.js';
import { settle } from '../settle.js';
import { noteHeard } from './heard.js';
import { Moved } from './moved.js';
import { Outgoing } from './outgoing.js';
import { isSharedRun, placeInTree, projectFolder } from './shared-paths.js';
import { Intake } from './take-in.js';
import { TeamRecord } from './team-record.js';

/** Of each round of syncs that push at once, one gets through. */
const MOST_ROUNDS = 60;
const TRIES_AT_A_LOCK = 4;

export interface SyncOptions {
  remote: string;
  dryRun: boolean;
  /** Nothing is sent. */
  onlyIn?: boolean;
  redact: Redact;
  /** Another sync is going in this folder. */
  onWait?(): void;
}

export interface Synced {
  taken: Moved;
  /** If `refusal` is set, this is what could not be sent. */
  sent: Moved;
  /** Git's words. */
  refusal: string | null;
  /** The remote had a record when this clone last asked, and had none now. */
  wasGone: boolean;
  problems: string[];
  warnings: string[];
}

/** How things stood after the last sync that left nothing to do. */
interface Level {
  tip: string | null;
  folder: string;
  /** A digest of everything here that a sync looks at. */
  local: string;
  /** For each run, its signature here and its version there. */
  runs: Record<string, string>;
}

/** By address, and apart for syncs that only take in. */
type Levels = Record<string, Level>;

interface Local {
  signatures: Map<string, string>;
  digest: string;
}

function localState(root: string): Local {
  const ids = possibleRunIds(root).filter((id) => `reports/${id}` !== RECEIPTS_FILE);
  const signatures = new Map(ids.map((id) => [id, currentSignature(root, id).join()]));
  const others = [RECEIPTS_FILE, 'screenshots', 'reports/outlines'].map(
    (path) => statSync(join(root, path), { throwIfNoEntry: false })?.ctimeMs,
  );
  return { signatures, digest: sha256([...signatures, ...others, existsSync(syncingPath(root))].join(), 32) };
}

function folderOf(root: string): string {
  const { problem, stdout } = tryGit(root, ['rev-parse', '--show-prefix']);
  if (problem !== null)
    throw new VerifyError(`${problem}\nThe record travels through git, so run this in a clone of the project.`);
  if (!existsSync(join(root, 'features')) && !existsSync(reportsDir(root)))
    throw new VerifyError(`There is no features/ in ${root}. Run this in the project's e2e folder.`);
  return projectFolder(stdout.toString().replace(/\n$/, ''));
}

export function recordRefOf(root: string): string {
  return readConfig(root).syncRef ?? RECORD_REF;
}

/** With one address of the remote. It adds what it does to `synced`. */
class Sync {
  readonly #root: string;
  readonly #endpoint: Endpoint;
  readonly #ref: RecordRef;
  readonly #marks: Marks;
  readonly #options: SyncOptions;
  readonly #synced: Synced;
  readonly #sends: boolean;
  readonly #levelKey: string;
  readonly #intake: Intake;
  #folder = '';
  #level: Level | undefined;
  #lock: Lock | null = null;

  constructor(root: string, endpoint: Endpoint, marks: Marks, options: SyncOptions, synced: Synced) {
    this.#root = root;
    this.#endpoint = endpoint;
    this.#ref = new RecordRef(root, endpoint.address, recordRefOf(root));
    this.#marks = marks;
    this.#options = options;
    this.#synced = synced;
    this.#sends = endpoint.role !== 'fetch' && !options.onlyIn;
    this.#levelKey = this.#sends ? endpoint.mark : `${endpoint.mark} in`;
    this.#intake = new Intake(root, options.dryRun, synced.taken, () => {
      if (this.#lock?.lost) throw new VerifyError('Another sync has taken over in this folder. Run this again.');
    });
  }

  async #recordAt(tip: string | null): Promise<TeamRecord> {
    return new TeamRecord(this.#ref, tip ? await this.#ref.list(tip, this.#folder) : new Map());
  }

  #differing(record: TeamRecord, { signatures }: Local): string[] {
    const level = new Map(Object.entries(this.#level?.runs ?? {}));
    return [...new Set([...record.runs, ...signatures.keys()])]
      .filter((id) => level.get(id) !== `${signatures.get(id)} ${record.versionOf(id)}`)
      .filter((id) => record.runs.has(id) || isRun(this.#root, id));
  }

  /** That the record is gone is forgotten only by a sync that could have put it back. */
  #keep(tip: string | null): void {
    const { dryRun, onlyIn } = this.#options;
    if (!dryRun && (tip || !onlyIn)) this.#marks.keep(this.#endpoint, tip);
  }

  async #commit(tip: string | null, files: AsyncIterable<[string, Buffer]>): Promise<string | null> {
    const folder = this.#folder;
    async function* placed(): AsyncGenerator<[string, Buffer]> {
      for await (const [path, bytes] of files) yield [`${folder}/${placeInTree(path)}`, bytes];
    }
    if (!this.#options.dryRun) return this.#ref.commit(tip, placed());
    for await (const _counted of files);
    return null;
  }

  /** Null once it is there, `moved` if somebody else was first, and otherwise git's words. */
  async #push(commit: string, tip: string | null): Promise<{ refusal: string } | 'moved' | null> {
    for (let tries = 1; ; tries++) {
      try {
        await this.#ref.push(commit);
        return null;
      } catch (error) {
        if (!(error instanceof GitRefusal)) throw error;
        if ((await this.#ref.tip().catch(() => tip)) !== tip) return 'moved';
        if (tries === TRIES_AT_A_LOCK || !/cannot lock ref|failed to (lock|update ref)/.test(error.message))
          return { refusal: error.message };
        await sleep(tries * 200);
      }
    }
  }

  #noteLevel(tip: string | null, record: TeamRecord, local: Local, outgoing: Outgoing): void {
    const done = [...local.signatures].filter(([id]) => !outgoing.unfinished.has(id));
    const level: Level = {
      tip,
      folder: this.#folder,
      local: outgoing.problems.length > 0 ? '' : local.digest,
      runs: Object.fromEntries(done.map(([id, signature]) => [id, `${signature} ${record.versionOf(id)}`])),
    };
    writeCache(this.#root, 'synced', { ...readCache<Levels>(this.#root, 'synced'), [this.#levelKey]: level });
  }

  #outgoingFiles(record: TeamRecord, local: Local, outgoing: Outgoing): AsyncIterable<[string, Buffer]> {
    const runs = this.#differing(record, local).filter((id) => local.signatures.has(id));
    for (const id of runs.filter((each) => !isSharedRun(each))) {
      outgoing.unfinished.add(id);
      outgoing.problems.push(
        `The run ${JSON.stringify(id)} was not sent, as not every system allows its name. Rename its files.`,
      );
    }
    return outgoing.files(runs.filter(isSharedRun), this.#intake.spoilt);
  }

  /** False if somebody else has pushed meanwhile. */
  async #round(tip: string | null, isTakenIn: boolean): Promise<boolean> {
    const [root, ref, intake, synced] = [this.#root, this.#ref, this.#intake, this.#synced];
    const { dryRun, redact } = this.#options;
    if (tip && tip !== this.#marks.tipAt(this.#endpoint)) await ref.fetch();
    if (tip) await ref.checkIsRecord(tip);
    const record = await this.#recordAt(tip);
    if (!this.#marks.tipAt(this.#endpoint) || tip) this.#keep(tip);
    if (!isTakenIn) await intake.takeFrom(record, this.#differing(record, localState(root)));
    if (!dryRun && synced.taken.runs.size > 0) await settle(root);

    // Taken before the runs are read, so that a verdict which is given meanwhile goes with the next sync.
    const local = localState(root);
    const outgoing = new Outgoing(root, record, redact);
    const commit = this.#sends ? await this.#commit(tip, this.#outgoingFiles(record, local, outgoing)) : null;
    const pushed = commit ? await this.#push(commit, tip) : null;
    if (pushed === 'moved') return false;
    if (!pushed) this.#keep(commit ?? tip);
    if (!dryRun && !pushed)
      this.#noteLevel(commit ?? tip, commit ? await this.#recordAt(commit) : record, local, outgoing);
    if (pushed || !synced.sent.words) synced.sent = outgoing.moved;
    synced.refusal ??= pushed?.refusal ?? null;
    synced.problems = [...new Set([...synced.problems, ...outgoing.problems])];
    synced.warnings = [...new Set([...synced.warnings, ...intake.warnings, ...outgoing.warnings])];
    return true;
  }

  /** `takenIn` are the commits that the remote's other addresses have given. */
  async run(takenIn: Set<string>): Promise<void> {
    const [root, ref, { dryRun, onWait }] = [this.#root, this.#ref, this.#options];
    const asked = ref.tip();
    // It is awaited only once the folder has been looked at.
    asked.catch(() => {});
    const [levels, local] = [readCache<Levels>(root, 'synced') ?? {}, localState(root)];
    this.#folder = folderOf(root);
    const marked = this.#marks.tipAt(this.#endpoint);
    let tip = await asked;
    const known = [levels[this.#endpoint.mark], levels[this.#levelKey]].filter((each) => each?.folder === this.#folder);
    this.#level = known.find((each) => each?.tip === tip) ?? known.at(-1);
    this.#synced.wasGone ||= Boolean(marked) && tip === null;
    if (marked === tip && this.#level?.tip === tip && this.#level.local === local.digest) return;

    if (!dryRun) mkdirSync(dirname(syncLockPath(root)), { recursive: true });
    this.#lock = dryRun ? null : await acquireLock(syncLockPath(root), onWait);
    try {
      for (let round = 0; !(await this.#round(tip, takenIn.has(tip ?? ''))); round++) {
        if (round === MOST_ROUNDS)
          throw new VerifyError(
            `Others were first to push ${MOST_ROUNDS} times in a row. Nothing is lost: run this again.`,
          );
        await sleep(Math.random() * 100 * Math.min(round, 10));
        tip = await ref.tip();
      }
      if (tip) takenIn.add(tip);
    } finally {
      ref.close();
      await this.#lock?.release();
    }
  }
}

/** Throws a `GitRefusal` if the record cannot be fetched. */
export async function sync(root: string, options: SyncOptions): Promise<Synced> {
  const { remote, dryRun, onlyIn } = options;
  const synced: Synced = {
    taken: new Moved(),
    sent: new Moved(),
    refusal: null,
    wasGone: false,
    problems: [],
    warnings: [],
  };
  const [marks, takenIn] = [new Marks(root), new Set<string>()];
  for (const endpoint of endpointsOf(root, remote)) {
    // A push address that no sync has reached may be there to forbid pushes.
    if (onlyIn && endpoint.role === 'push' && marks.tipAt(endpoint) === undefined) continue;
    await new Sync(root, endpoint, marks, options, synced).run(takenIn).catch((error: unknown) => {
      if (onlyIn || endpoint.role !== 'push' || !(error instanceof GitRefusal)) throw error;
      synced.refusal ??= error.message;
    });
  }
  if (!dryRun && !(onlyIn && synced.wasGone)) noteHeard(root, withoutCredentials(remote));
  return synced;
}
