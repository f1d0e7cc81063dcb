// Brings this folder and the team's record level. Lines and files only ever add up, so two syncs cannot conflict.
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { VerifyError } from '../../core/errors.js';
import { sha256 } from '../../core/ids.js';
import { acquireLock, type Lock } from '../../files/lock.js';
import { tryGit } from '../../git/git.js';
import { GitRefusal, RecordRef } from '../../git/record-ref.js';
import type { Redact } from '../../secrets/registry.js';
import { readCache, writeCache } from '../cache.js';
import { possibleRunIds, RECEIPTS_FILE, reportsDir, syncingPath, syncLockPath } from '../paths.js';
import { isRun } from '../read-run.js';
import { currentSignature } from '../run-entry.js';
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

class Sync {
  readonly #root: string;
  readonly #ref: RecordRef;
  readonly #folder: string;
  readonly #options: SyncOptions;
  readonly #intake: Intake;

  constructor(root: string, ref: RecordRef, folder: string, options: SyncOptions, lock: Lock | null) {
    this.#root = root;
    this.#ref = ref;
    this.#folder = folder;
    this.#options = options;
    this.#intake = new Intake(root, options.dryRun, () => {
      if (lock?.lost) throw new VerifyError('Another sync has taken over in this folder. Run this again.');
    });
  }

  async #recordAt(tip: string | null): Promise<TeamRecord> {
    return new TeamRecord(this.#ref, tip ? await this.#ref.list(tip, this.#folder) : new Map());
  }

  #differing(record: TeamRecord, { signatures }: Local): string[] {
    const level = new Map(Object.entries(readCache<Level>(this.#root, 'synced')?.runs ?? {}));
    return [...new Set([...record.runs, ...signatures.keys()])]
      .filter((id) => level.get(id) !== `${signatures.get(id)} ${record.versionOf(id)}`)
      .filter((id) => record.runs.has(id) || isRun(this.#root, id));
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
    writeCache(this.#root, 'synced', {
      tip,
      folder: this.#folder,
      local: outgoing.problems.length > 0 ? '' : local.digest,
      runs: Object.fromEntries(done.map(([id, signature]) => [id, `${signature} ${record.versionOf(id)}`])),
    } satisfies Level);
  }

  /** Null if somebody else has pushed meanwhile. */
  async round(tip: string | null): Promise<Synced | null> {
    const [root, ref, intake] = [this.#root, this.#ref, this.#intake];
    const { dryRun, redact } = this.#options;
    if (tip) await ref.fetch();
    const record = await this.#recordAt(tip);
    if (tip && !dryRun) ref.keep(tip);
    await intake.takeFrom(record, this.#differing(record, localState(root)));

    // Taken before the runs are read, so that a verdict which is given meanwhile goes with the next sync.
    const local = localState(root);
    const runs = this.#differing(record, local).filter((id) => local.signatures.has(id));
    const outgoing = new Outgoing(root, record, redact);
    for (const id of runs.filter((each) => !isSharedRun(each))) {
      outgoing.unfinished.add(id);
      outgoing.problems.push(
        `The run ${JSON.stringify(id)} was not sent, as not every system allows its name. Rename its files.`,
      );
    }
    const commit = await this.#commit(tip, outgoing.files(runs.filter(isSharedRun), intake.spoilt));
    const pushed = commit ? await this.#push(commit, tip) : null;
    if (pushed === 'moved') return null;
    if (commit && !pushed) ref.keep(commit);
    if (!dryRun && !pushed)
      this.#noteLevel(commit ?? tip, commit ? await this.#recordAt(commit) : record, local, outgoing);
    return {
      taken: intake.moved,
      sent: outgoing.moved,
      refusal: pushed?.refusal ?? null,
      problems: outgoing.problems,
      warnings: [...intake.warnings, ...outgoing.warnings],
    };
  }
}

/** Throws a `GitRefusal` if the record cannot be fetched. */
export async function sync(root: string, options: SyncOptions): Promise<Synced> {
  const ref = new RecordRef(root, options.remote);
  const asked = ref.tip();
  // It is awaited only once the folder has been looked at.
  asked.catch(() => {});
  const [folder, level, local] = [folderOf(root), readCache<Level>(root, 'synced'), localState(root)];
  let tip = await asked;
  if (level?.tip === tip && level.folder === folder && level.local === local.digest)
    return { taken: new Moved(), sent: new Moved(), refusal: null, problems: [], warnings: [] };

  if (!options.dryRun) mkdirSync(dirname(syncLockPath(root)), { recursive: true });
  const lock = options.dryRun ? null : await acquireLock(syncLockPath(root), options.onWait);
  try {
    const rounds = new Sync(root, ref, folder, options, lock);
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const synced = await rounds.round(tip);
      if (synced) return synced;
      await sleep(Math.random() * 100 * Math.min(round, 10));
      tip = await ref.tip();
    }
    throw new VerifyError(`Others were first to push ${MOST_ROUNDS} times in a row. Nothing is lost: run this again.`);
  } finally {
    ref.close();
    await lock?.release();
  }
}
