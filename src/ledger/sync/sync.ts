// Brings this folder and the team's record level. Lines and files only ever add up, so two syncs cannot conflict.
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { VerifyError } from '../../core/errors.js';
import { sha256 } from '../../core/ids.js';
import { acquireLock, type Lock } from '../../files/lock.js';
import { tryGit } from '../../git/git.js';
import { GitRefusal, type RecordRef, type TreeFile } from '../../git/record-ref.js';
import { type Endpoint, type Marks, withoutCredentials } from '../../git/remotes.js';
import type { Redact } from '../../secrets/registry.js';
import { readCache, writeCache } from '../cache.js';
import { PRUNED_FILE, possibleRunIds, RECEIPTS_FILE, syncingPath, syncLockPath } from '../paths.js';
import { isRun } from '../read-run.js';
import { currentSignature } from '../run-entry.js';
import { settle } from '../settle.js';
import { noteHeard } from './heard.js';
import { Moved } from './moved.js';
import { Outgoing } from './outgoing.js';
import { inParts, RemoteRecord } from './remote-record.js';
import { isSharedRun } from './shared-paths.js';
import { Intake } from './take-in.js';
import type { TeamRecord } from './team-record.js';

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
  hasPushed: boolean;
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

/** Null once it is there, `moved` if somebody else was first, and otherwise git's words. */
type Pushed = { refusal: string } | 'moved' | null;

interface Local {
  signatures: Map<string, string>;
  digest: string;
}

function localState(root: string): Local {
  const ids = possibleRunIds(root);
  const signatures = new Map(ids.map((id) => [id, currentSignature(root, id).join()]));
  const others = [RECEIPTS_FILE, PRUNED_FILE, 'screenshots', 'reports/outlines'].map(
    (path) => statSync(join(root, path), { throwIfNoEntry: false })?.ctimeMs,
  );
  return { signatures, digest: sha256([...signatures, ...others, existsSync(syncingPath(root))].join(), 32) };
}

/** With one address of the remote. It adds what it does to `synced`. */
class Sync {
  readonly #root: string;
  readonly #remote: RemoteRecord;
  readonly #endpoint: Endpoint;
  readonly #ref: RecordRef;
  readonly #marks: Marks;
  readonly #options: SyncOptions;
  readonly #synced: Synced;
  readonly #sends: boolean;
  readonly #levelKey: string;
  readonly #intake: Intake;
  #level: Level | undefined;
  #lock: Lock | null = null;

  constructor(root: string, remote: RemoteRecord, options: SyncOptions, synced: Synced) {
    this.#root = root;
    const { endpoint, ref, marks } = remote;
    this.#remote = remote;
    this.#endpoint = endpoint;
    this.#ref = ref;
    this.#marks = marks;
    this.#options = options;
    this.#synced = synced;
    this.#sends = endpoint.role !== 'fetch' && !options.onlyIn;
    this.#levelKey = this.#sends ? endpoint.mark : `${endpoint.mark} in`;
    this.#intake = new Intake(root, options.dryRun, synced.taken, () => {
      if (this.#lock?.lost) throw new VerifyError('Another sync has taken over in this folder. Run this again.');
    });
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

  /** Pushes part after part. Gives the record's new commit, and what stopped it if not all is there. */
  async #send(tip: string | null, files: AsyncIterable<TreeFile>): Promise<[string | null, Pushed]> {
    let head = tip;
    for await (const part of inParts(files)) {
      if (this.#options.dryRun) continue;
      const commit = await this.#remote.commit(head, part);
      const pushed = await this.#push(commit, head);
      if (pushed) return [head, pushed];
      head = commit;
      this.#keep(head);
    }
    return [head, null];
  }

  async #push(commit: string, tip: string | null): Promise<Pushed> {
    for (let tries = 1; ; tries++) {
      try {
        await this.#ref.pushRecord(commit);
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
      folder: this.#remote.folder,
      local: outgoing.problems.length > 0 ? '' : local.digest,
      runs: Object.fromEntries(done.map(([id, signature]) => [id, `${signature} ${record.versionOf(id)}`])),
    };
    writeCache(this.#root, 'synced', { ...readCache<Levels>(this.#root, 'synced'), [this.#levelKey]: level });
  }

  #outgoingFiles(record: TeamRecord, local: Local, outgoing: Outgoing): AsyncIterable<[string, Buffer]> {
    const runs = this.#differing(record, local)
      .filter((id) => local.signatures.has(id))
      .sort();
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
    // The record may have been started anew since it was asked for its commit.
    if (tip && tryGit(root, ['cat-file', '-e', tip]).problem !== null) return false;
    if (tip) await ref.checkIsRecord(tip);
    const record = await this.#remote.at(tip);
    if (!this.#marks.tipAt(this.#endpoint) || tip) this.#keep(tip);
    if (!isTakenIn) await intake.takeFrom(record, this.#differing(record, localState(root)));
    if (!dryRun && synced.taken.runs.size > 0) await settle(root);

    // Taken before the runs are read, so that a verdict which is given meanwhile goes with the next sync.
    const local = localState(root);
    const outgoing = new Outgoing(root, record, redact);
    const [head, pushed] = this.#sends
      ? await this.#send(tip, this.#outgoingFiles(record, local, outgoing))
      : [tip, null];
    if (pushed === 'moved') return false;
    if (!pushed) this.#keep(head);
    if (!dryRun && !pushed) this.#noteLevel(head, head === tip ? record : await this.#remote.at(head), local, outgoing);
    synced.hasPushed ||= head !== tip;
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
    const { folder } = this.#remote;
    const marked = this.#marks.tipAt(this.#endpoint);
    let tip = await asked;
    const known = [levels[this.#endpoint.mark], levels[this.#levelKey]].filter((each) => each?.folder === folder);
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
    hasPushed: false,
    problems: [],
    warnings: [],
  };
  const takenIn = new Set<string>();
  for (const record of RemoteRecord.of(root, remote)) {
    const { endpoint, marks } = record;
    // A push address that no sync has reached may be there to forbid pushes.
    if (onlyIn && endpoint.role === 'push' && marks.tipAt(endpoint) === undefined) continue;
    await new Sync(root, record, options, synced).run(takenIn).catch((error: unknown) => {
      if (onlyIn || endpoint.role !== 'push' || !(error instanceof GitRefusal)) throw error;
      synced.refusal ??= error.message;
    });
  }
  if (!dryRun && !(onlyIn && synced.wasGone)) noteHeard(root, withoutCredentials(remote));
  return synced;
}
