// Prunes this folder. What the rules need to know is written first, so a kill at any point leaves only too much.
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as otherWork } from 'node:timers/promises';
import { VerifyError } from '../core/errors.js';
import { isStoredOutline, isStoredPicture } from '../core/screen.js';
import type { Lock } from '../files/lock.js';
import { isTemporary, writeWhole } from '../files/write.js';
import { refTips } from '../git/releases.js';
import { whileLocked } from '../ledger/append.js';
import { isLive } from '../ledger/live-runs.js';
import { possibleRunIds, RUN_FILES, runDir, runFile, summaryPath } from '../ledger/paths.js';
import { loadProject, type Project } from '../ledger/project.js';
import { type Pruned, readPruned, writePruned } from '../ledger/pruned.js';
import { type RunTexts, readRun, textsOf } from '../ledger/read-run.js';
import { lastRunOf, latestRunHere } from '../ledger/run-entry.js';
import { filesNamedIn, type RunLines, textOfLines } from '../ledger/thin-run.js';
import { type RunCode, runsOf } from '../reports/since/release.js';
import { type Plan, planPruning } from './plan.js';
import { type Loss, lossOf, removalOf } from './removal.js';
import { wantedCodes } from './wanted-codes.js';

const DAY_MS = 24 * 3600 * 1000;
const LATEST_VERSIONS = 100;
/** A file's time comes from a coarser clock than ours. */
const CLOCK_SLACK_MS = 50;

export interface PruneOptions {
  keepDays: number;
  dryRun: boolean;
  /** Only this run goes, and with its verdicts. */
  run?: string;
  /** Commits that the remote has tags and branches at. */
  remoteRefs?: { tags: string[]; branches: string[] };
  /** Versions of the code to keep beside those that git names. */
  codes?: string[];
}

export interface Freed {
  runs: number;
  /** Runs that keep their verdicts and what else is needed. */
  thinned: number;
  pictures: number;
  bytes: number;
  /** Old runs that stay whole, as an earlier release wrote them or they are damaged. */
  untouched: number;
  /** The runs that were named for removal, here or by a colleague. */
  losses: Loss[];
}

function filesUnder(folder: string): string[] {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  return entries.flatMap((entry) => (entry.isFile() ? join(entry.parentPath, entry.name) : []));
}

class Pruning {
  readonly freed: Freed = { runs: 0, thinned: 0, pictures: 0, bytes: 0, untouched: 0, losses: [] };
  /** For a dry run: what would be left of each run that loses lines. */
  readonly #left = new Map<string, string[]>();
  readonly #root: string;
  readonly #isDry: boolean;

  constructor(root: string, isDry: boolean) {
    this.#root = root;
    this.#isDry = isDry;
  }

  #delete(path: string): boolean {
    const size = statSync(path, { throwIfNoEntry: false })?.size;
    this.freed.bytes += size ?? 0;
    if (!this.#isDry) rmSync(path, { force: true });
    return size !== undefined;
  }

  /** The ledger goes first: a record that lacks its row is harmless, and a row that lacks its record is not. */
  #cut(id: string, left: RunLines): void {
    const root = this.#root;
    const [text, isGone] = [textOfLines([...left.records, ...left.ledger]), left.records.length === 0];
    for (const file of ['ledger', 'records'] as const) {
      const [path, content] = [runFile(root, id, file), textOfLines(left[file])];
      if (isGone) this.#delete(path);
      else this.freed.bytes += (statSync(path, { throwIfNoEntry: false })?.size ?? 0) - Buffer.byteLength(content);
      if (!isGone && !this.#isDry) writeWhole(path, content, { sync: true });
    }
    this.#delete(summaryPath(root, id));
    for (const path of filesUnder(runDir(root, id))) {
      const name = path.slice(root.length + 1).replaceAll('\\', '/');
      const isNeeded = name.endsWith('/.fetched') || text.includes(JSON.stringify(name));
      if (name !== RUN_FILES.records(id) && (isGone || !isNeeded)) this.#delete(path);
    }
    if (isGone && !this.#isDry) rmSync(runDir(root, id), { recursive: true, force: true });
    this.freed[isGone ? 'runs' : 'thinned']++;
    this.#left.set(id, filesNamedIn(text));
  }

  /** No verdict is added to it meanwhile. */
  async cut(id: string, thinned: (texts: RunTexts) => RunLines | null): Promise<void> {
    const work = (): void => {
      const left = thinned(textsOf(this.#root, id));
      if (left) this.#cut(id, left);
    };
    await (this.#isDry ? work() : whileLocked(this.#root, work));
  }

  /**
   * Deletes the pictures and outlines that no line names, `unwanted`, and what a killed writer has left.
   * A run that is going touches each file that it is about to name.
   */
  async sweep(since: number, unwanted: Set<string>, isAll: boolean): Promise<void> {
    const root = this.#root;
    const named = new Set<string>();
    for (const id of isAll ? possibleRunIds(root) : []) {
      const own = this.#isDry ? this.#left.get(id) : undefined;
      for (const path of own ?? filesNamedIn(Object.values(textsOf(root, id)).join())) named.add(path);
      await otherWork();
    }
    for (const folder of ['screenshots', 'reports/outlines', 'reports'])
      for (const name of existsSync(join(root, folder)) ? readdirSync(join(root, folder)) : []) {
        const path = `${folder}/${name}`;
        const isSpare = (before: number): boolean =>
          isAll &&
          !named.has(path) &&
          (statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? before) < before;
        const goes = isTemporary(path)
          ? isSpare(since - DAY_MS)
          : (isStoredOutline(path) || isStoredPicture(path)) && (unwanted.has(path) || isSpare(since));
        if (goes && this.#delete(join(root, path)) && isStoredPicture(path)) this.freed.pictures++;
      }
  }
}

/** A run that is going, and when it began. */
function liveRuns({ root, runs }: Project): Map<string, number> {
  const isMarked = (id: string): boolean =>
    existsSync(runDir(root, id)) && readdirSync(runDir(root, id)).some((name) => name.startsWith('.pid-'));
  const parts = runs.flatMap(({ id }) => (isMarked(id) ? readRun(root, id).records : []));
  return new Map(
    parts.flatMap((part) => (part.type === 'start' && isLive(root, part) ? [[part.run, Date.parse(part.at)]] : [])),
  );
}

async function planOf(
  project: Project,
  pruned: Pruned,
  live: Map<string, number>,
  options: PruneOptions,
): Promise<Plan & Pick<Freed, 'untouched'>> {
  const { root, repository, code } = project;
  const [runs, own, theirs] = [runsOf(project).reverse(), refTips(repository), options.remoteRefs];
  const latest = [lastRunOf(project.runs), latestRunHere(root, project.runs, code.id)];
  const oldest = Date.now() - options.keepDays * DAY_MS;
  const isWhole = ({ entry }: RunCode): boolean =>
    (options.keepDays > 0 && (entry.lastOrder ?? entry.order) >= oldest) ||
    latest.includes(entry) ||
    live.has(entry.id);
  const codes = wantedCodes(project, runs, {
    releases: [...own.tags, ...(theirs?.tags ?? [])],
    tips: [...own.branches, ...(theirs?.branches ?? [])],
    latest: LATEST_VERSIONS,
  });
  const store = { runs, pruned, read: async (id: string): Promise<RunTexts> => textsOf(root, id) };
  const wanted = { isWhole, codes: new Set([...codes, ...(options.codes ?? [])]) };
  const untouched = runs.filter((run) => !isWhole(run) && (run.entry.legacy || run.entry.warnings)).length;
  return { ...(await planPruning(project, store, wanted, { isOwn: true })), untouched };
}

/** `lock` keeps syncs out of this folder. A dry run needs none. */
export async function pruneFolder(root: string, options: PruneOptions, lock: Lock | null): Promise<Freed> {
  const began = Date.now() - CLOCK_SLACK_MS;
  const [project, before] = [loadProject(root), readPruned(root)];
  if (before.damaged !== undefined)
    throw new VerifyError('reports/pruned.v1.json cannot be read. Restore it, or delete reports/ and sync.');
  const live = liveRuns(project);
  if (options.run !== undefined && live.has(options.run))
    throw new VerifyError(`${options.run} is still going. Stop it first.`);
  const plan = options.run === undefined ? await planOf(project, before, live, options) : null;
  const pruned = plan?.pruned ?? removalOf(project, before, options.run ?? '');
  if (lock?.lost)
    throw new VerifyError('A sync has taken over in this folder, and nothing was removed. Run this again.');
  if (!options.dryRun && pruned.runs.size > 0) writePruned(root, pruned);

  const pruning = new Pruning(root, options.dryRun);
  const here = new Set(possibleRunIds(root));
  const removed = [...pruned.runs].filter(([, run]) => run.removed);
  const losses = removed.flatMap(([id]) => (here.has(id) ? lossOf(root, id) : []));
  for (const { run } of losses) await pruning.cut(run, () => ({ records: [], ledger: [] }));
  for (const { entry } of plan?.old ?? [])
    await pruning.cut(entry.id, (texts) => plan?.thinned(entry.id, texts) ?? null);
  const unwanted = new Set(
    removed.flatMap(([id, run]) => (here.has(id) || id === options.run ? (run.removed?.files ?? []) : [])),
  );
  await pruning.sweep(Math.min(began, ...live.values()), unwanted, plan !== null);
  return { ...pruning.freed, losses, untouched: plan?.untouched ?? 0 };
}
