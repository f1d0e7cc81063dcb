// Makes the team's record smaller: by moving old runs to a ref of their own, or by pruning it for good.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { VerifyError } from '../core/errors.js';
import { groupBy } from '../core/text.js';
import { acquireLock } from '../files/lock.js';
import type { Entry } from '../git/record-ref.js';
import { refTips } from '../git/releases.js';
import { checkKeyOf } from '../history/causes.js';
import { isUnjudged } from '../history/check-status.js';
import { byRank, type History } from '../history/history.js';
import { isPass, matchOf } from '../history/verdicts.js';
import { picturesOf } from '../ledger/capture-files.js';
import { PRUNED_FILE, RUN_FILES, syncLockPath } from '../ledger/paths.js';
import { loadProject } from '../ledger/project.js';
import { type Pruned, prunedText, readPruned, writePruned } from '../ledger/pruned.js';
import { textsOf } from '../ledger/read-run.js';
import { takePast } from '../ledger/sync/past.js';
import { RemoteRecord } from '../ledger/sync/remote-record.js';
import { sharedAs } from '../ledger/sync/shared-paths.js';
import { sync } from '../ledger/sync/sync.js';
import type { TeamRecord } from '../ledger/sync/team-record.js';
import { filesNamedIn, textOfLines } from '../ledger/thin-run.js';
import { type RunCode, runsOf } from '../reports/since/release.js';
import type { Redact } from '../secrets/registry.js';
import { type Freed, type PruneOptions, pruneFolder } from './folder.js';
import { planPruning } from './plan.js';
import { wantedCodes } from './wanted-codes.js';

/** The record is set aside once it has this many whole runs, of this many bytes. The latest stay whole. */
export const ARCHIVING = { runs: 200, bytes: 20 * 1024 * 1024, latest: 50 };
const RELEASES_KEPT = 2;
const LOOKS_KEPT = 2;
const BRANCH_DAYS = 30;
const MOST_ROUNDS = 5;

type Files = Map<string, Entry | Buffer>;

/** Those that a run or a report on today's code may open: of issues, of what waits, and of the looks that are in use. */
function picturesInUse(history: History, isWanted: (code: string) => boolean): string[] {
  const captures = history.all('capture').toSorted(byRank);
  const passed = captures.filter(({ id }) => history.under(id, 'verdict').some(isPass));
  const latest = [...groupBy(passed, (capture) => checkKeyOf(history, capture)).values()].flatMap((same) =>
    same.slice(-LOOKS_KEPT),
  );
  const shown = captures.filter(
    (capture) =>
      isWanted(capture.code) ||
      capture.carried?.isFirst ||
      isUnjudged(history, capture) ||
      history.under(capture.id, 'verdict').some(({ verdict }) => verdict === 'I'),
  );
  return [...latest, ...shown, ...shown.flatMap((capture) => matchOf(history, capture)?.source ?? [])].flatMap(
    picturesOf,
  );
}

export function isDueForArchiving(record: TeamRecord): boolean {
  const whole = [...record.runs].filter((id) => !record.pruned.runs.has(id) && record.files.has(RUN_FILES.records(id)));
  const bytes = whole.reduce((sum, id) => sum + (record.files.get(RUN_FILES.records(id))?.size ?? 0), 0);
  return whole.length >= ARCHIVING.runs && bytes >= ARCHIVING.bytes;
}

async function archive(root: string, remote: RemoteRecord, tip: string, record: TeamRecord): Promise<number> {
  const project = loadProject(root);
  const runs = runsOf(project)
    .reverse()
    .filter(({ entry }) => record.runs.has(entry.id));
  if (runs.length < record.runs.size || record.pruned.damaged !== undefined) return 0;
  const latest = new Set(runs.slice(-ARCHIVING.latest));
  const { tags, branches } = refTips(project.repository, BRANCH_DAYS);
  const codes = wantedCodes(project, runs, {
    releases: tags.slice(0, RELEASES_KEPT),
    tips: branches,
    latest: RELEASES_KEPT,
  });
  const past = remote.pastRefOf(tip);
  const store = { runs, pruned: record.pruned, read: (id: string) => record.textsOf(id) };
  const plan = await planPruning(project, store, { isWhole: (run: RunCode) => latest.has(run), codes }, { past });
  const fresh = plan.old.filter(({ entry }) => !record.pruned.runs.has(entry.id));
  if (fresh.length < ARCHIVING.latest) return 0;

  const files: Files = new Map(record.files);
  const old = new Set(plan.old.map(({ entry }) => entry.id));
  const recent = new Set([...latest].flatMap(({ entry }) => entry.codes));
  const named = new Set(picturesInUse(plan.history, (code) => codes.has(code) || recent.has(code)));
  for (const { entry } of runs) {
    const texts = await record.textsOf(entry.id);
    const left = old.has(entry.id) ? plan.thinned(entry.id, texts) : null;
    for (const file of left ? (['records', 'ledger'] as const) : [])
      if (left?.records.length) files.set(RUN_FILES[file](entry.id), Buffer.from(textOfLines(left[file])));
      else files.delete(RUN_FILES[file](entry.id));
    const text = left ? textOfLines(left.records) : Object.values(texts).join();
    const isInUse = !plan.pruned.runs.has(entry.id) || plan.pruned.runs.get(entry.id)?.doubtsUpTo === undefined;
    for (const path of isInUse ? filesNamedIn(text) : []) named.add(path);
  }
  for (const path of record.files.keys()) {
    const shared = sharedAs(path);
    const isLeft = shared?.kind === 'download' && !files.has(RUN_FILES.ledger(shared.run));
    if (isLeft || ((shared?.kind === 'picture' || shared?.kind === 'outline') && !named.has(path))) files.delete(path);
  }
  files.set(PRUNED_FILE, Buffer.from(prunedText(plan.pruned)));
  await remote.keepAs(past, tip);
  const isDone = await remote.replace(tip, files).catch(async (error: unknown) => {
    await remote.drop([past]);
    throw error;
  });
  return isDone ? fresh.length : 0;
}

/** For a folder that has just synced. Gives how many runs were set aside. Nothing is lost: the old record keeps a ref. */
export async function archiveRecord(root: string, name: string): Promise<number> {
  const remote = RemoteRecord.of(root, name)[0];
  if (remote?.endpoint.role !== 'both') return 0;
  const lock = await acquireLock(syncLockPath(root));
  try {
    const tip = remote.lastTip;
    const record = await remote.at(tip);
    return tip && isDueForArchiving(record) ? await archive(root, remote, tip, record) : 0;
  } finally {
    remote.close();
    await lock.release();
  }
}

/** The record's own files, as far as this folder still has them. A run that is thinner here is taken from here. */
function filesLeft(root: string, records: TeamRecord[], pruned: Pruned): Files {
  const files: Files = new Map();
  for (const record of records)
    for (const [path, entry] of record.files)
      if (!files.has(path) && existsSync(join(root, path))) files.set(path, entry);
  const archived = new Set(records.flatMap((record) => [...record.pruned.runs.keys()]));
  for (const id of new Set([...pruned.runs.keys(), ...archived])) {
    const texts = textsOf(root, id);
    for (const file of ['records', 'ledger'] as const)
      if (texts[file] !== null) files.set(RUN_FILES[file](id), Buffer.from(texts[file]));
  }
  return files.set(PRUNED_FILE, Buffer.from(prunedText(pruned)));
}

export interface TeamFreed extends Freed {
  /** Refs that hold the past of other e2e folders, and may still have what was removed. */
  others: string[];
}

/** Takes in all that the team has, prunes this folder, and then starts the record anew with what is left. */
export async function pruneTeam(root: string, name: string, options: PruneOptions, redact: Redact): Promise<TeamFreed> {
  const remotes = RemoteRecord.of(root, name);
  const freed: TeamFreed = { runs: 0, thinned: 0, pictures: 0, bytes: 0, untouched: 0, losses: [], others: [] };
  for (const remote of remotes.filter(({ endpoint }) => endpoint.role !== 'fetch'))
    for (let round = 1, isDone = false; !isDone; round++) {
      if (round > MOST_ROUNDS)
        throw new VerifyError("Others keep adding to the team's record. Nothing is lost: run this again.");
      const { refusal, problems } = await sync(root, { remote: name, dryRun: false, redact });
      if (refusal || problems.length > 0)
        throw new VerifyError(
          `Nothing was removed from the team's record, as the sync failed: ${refusal ?? problems[0]}`,
        );
      const lock = await acquireLock(syncLockPath(root));
      try {
        const [tip, pasts] = [remote.lastTip, await remote.pastRefs()];
        const records = await takePast(root, remote, 'all');
        const here = await pruneFolder(root, { ...options, remoteRefs: await remote.codeRefs() }, lock);
        // Each round begins by bringing back what the last one has pruned.
        for (const key of ['runs', 'thinned', 'pictures', 'bytes'] as const)
          freed[key] = Math.max(freed[key], here[key]);
        freed.losses.push(...here.losses);
        const { runs, settled } = readPruned(root);
        const pruned = {
          runs: new Map(
            [...runs].map(([id, run]) => [id, { ...run, isOwn: undefined, past: undefined, restored: undefined }]),
          ),
          settled,
        };
        isDone = !tip || (await remote.replace(tip, filesLeft(root, records, pruned)));
        if (!isDone) continue;
        if (runs.size > 0) writePruned(root, pruned);
        await remote.drop(pasts.own);
        Object.assign(freed, { untouched: here.untouched, others: pasts.others });
      } finally {
        remote.close();
        await lock.release();
      }
    }
  return freed;
}
