// Loads what the rules are given: the records, today's features and today's code.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { VerifyError } from '../core/errors.js';
import { type PartStart, UNKNOWN_CODE } from '../core/records.js';
import { ensure } from '../core/text.js';
import { type Feature, featureFiles, isFeatureFile, loadFeatures } from '../features/load.js';
import { commitOf, type Doubt } from '../git/ancestry.js';
import { type Code, Repository } from '../git/code.js';
import { ONE_LINE, type Today } from '../history/today.js';
import { readConfig } from '../settings/config-file.js';
import { checkSettings, type Settings } from '../settings/settings.js';
import { readViews, type Views } from '../settings/views.js';
import { binCommand, fromHere } from '../terminal/commands.js';
import { readCache, writeCache } from './cache.js';
import { HistoryIndex, type SavedIndex, type ScenariosIn } from './history-index.js';
import { isAtCommit, isLegacyCode, standsFor } from './legacy/code.js';
import { homeView } from './legacy/views.js';
import { reportsDir } from './paths.js';
import { type Pruned, readPruned, recordsOfPruned } from './pruned.js';
import { readRun, type StoredRun } from './read-run.js';
import { isUnchanged, latestRunHere, type RunEntry } from './run-entry.js';

/** Besides HEAD, so many of the commits that earlier releases ran on are compared with today's content. */
const LEGACY_COMMITS_COMPARED = 3;
const RUNS_SEARCHED_WHEN_QUICK = 20;
const WARNINGS_KEPT = 200;

export interface Project extends Today {
  root: string;
  repository: Repository;
  code: Code;
  features: Feature[];
  /** Feature files that cannot be read. */
  problems: string[];
  /** About damaged ledgers. */
  warnings: string[];
  /** Oldest first. */
  runs: RunEntry[];
  pruned: Pruned;
  /** The run that was asked for. The history holds all of its records. */
  run?: StoredRun;
  /** The scenarios of a file as they are written, with no view. */
  scenariosIn: ScenariosIn;
  views: Views;
  /** Why git cannot tell whether this code has that part's commit. */
  doubtAbout(part: PartStart | undefined): Doubt;
  /** Keeps what git has said about ancestry, for the next call. */
  saveAncestry(): void;
}

/** Earlier releases' names for today's content, and the code and commit for which that was worked out. */
interface Saved extends SavedIndex {
  sameContent: { key: string; ids: string[] };
  /** The view that runs of the earliest releases were given. */
  home?: string;
}

type Loaded = ReturnType<typeof loadFeatures>;

function featureLoader(root: string): { load(file: string): Loaded; save(): void } {
  const saved = readCache<Record<string, Feature>>(root, 'features') ?? {};
  const used: Record<string, Feature> = {};
  const loaded = new Map<string, Loaded>();
  const cached = (key: string, compile: () => Feature): Feature => {
    used[key] = saved[key] ?? compile();
    return used[key];
  };
  return {
    load: (file) =>
      ensure(loaded, file, () =>
        isFeatureFile(file) && existsSync(resolve(root, file))
          ? loadFeatures(root, [file], cached)
          : { features: [], problems: [] },
      ),
    save: () => {
      if (Object.keys(used).some((key) => !saved[key])) writeCache(root, 'features', used);
    },
  };
}

function legacyNamesOf(code: Code, repository: Repository, runs: RunEntry[]): string[] {
  const all = [
    ...new Set(
      runs
        .flatMap(({ codes }) => codes)
        .filter(isLegacyCode)
        .reverse(),
    ),
  ];
  const candidates = all.filter((id, age) => age < LEGACY_COMMITS_COMPARED || isAtCommit(id, repository.gitSha));
  return candidates.filter((id) => standsFor(id, repository, code));
}

export function prunedRun(root: string, id: string): VerifyError {
  return new VerifyError(
    readPruned(root).runs.get(id)?.past
      ? `The team's record has set ${id} aside. To bring its past here: ${fromHere(`${binCommand('sync')} --all`)}`
      : `${id} has been pruned.`,
  );
}

/** The latest of the runs, or the one that a person named. Only a name from the folder's own listing is ever used as a path. */
export function runNamed(root: string, named: string | undefined): (runs: RunEntry[], code: Code) => RunEntry {
  const wanted = named?.replace(/^(\.\/)?reports\//, '').replace(/\.(summary\.json|jsonl)$/, '');
  return (runs, code) => {
    const run = wanted === undefined ? latestRunHere(root, runs, code.id) : runs.find(({ id }) => id === wanted);
    if (run) return run;
    if (wanted === undefined)
      throw new VerifyError(`No runs in ${reportsDir(root)} yet. Start one with: npm run verify`);
    if (readPruned(root).runs.has(wanted)) throw prunedRun(root, wanted);
    throw new VerifyError(`No run "${named}" in ${reportsDir(root)}. A run's id is the name of its .jsonl file there.`);
  };
}

export function openRepository(root: string): Repository {
  return new Repository(root, readConfig(root).ignorePaths, checkSettings(process.env).settings.appVersion);
}

export interface ProjectOptions {
  /** Chooses a run to be loaded whole. */
  run?: (runs: RunEntry[], code: Code) => RunEntry | undefined;
  repository?: Repository;
  /** Those of a run that is about to begin. */
  settings?: Settings;
  /** Older runs' records are taken from the index as they were, even if their files have been damaged since. */
  quick?: boolean;
}

export function loadProject(
  root: string,
  { run: choose, quick, settings, repository = openRepository(root) }: ProjectOptions = {},
): Project {
  const code = repository.read();
  const features = featureLoader(root);
  const scenariosIn: ScenariosIn = (file) => features.load(file).features[0]?.scenarios ?? [];
  const views = readViews(root, settings ?? checkSettings(process.env).settings);
  const [home, cached] = [homeView(), readCache<Saved>(root, 'index')];
  const saved = cached?.home !== home && cached?.entries.some(({ legacy }) => legacy) ? null : cached;
  const key = `${code.id} ${repository.gitSha}`;
  const sameContent = { key, ids: saved?.sameContent.key === key ? saved.sameContent.ids : [] };
  const afresh = (wholeRuns: string[]): HistoryIndex => {
    const index = new HistoryIndex(root, scenariosIn, { wholeRuns });
    index.keepCodes([code.id, ...sameContent.ids]);
    index.update();
    return index;
  };

  let index = new HistoryIndex(root, scenariosIn, saved ?? {});
  const isExtended =
    saved !== null &&
    index.keepCodes([code.id, ...sameContent.ids]) &&
    index.update(quick ? RUNS_SEARCHED_WHEN_QUICK : undefined);
  if (!isExtended) index = afresh([]);
  const isStale =
    !isExtended || (saved.sameContent.key !== key && saved.entries.some(({ legacy }) => legacy)) || index.changed;
  if (isStale) sameContent.ids = legacyNamesOf(code, repository, index.entries);
  const chosen = choose?.(index.entries, code);
  if (!index.keepCodes([code.id, ...sameContent.ids]) || (chosen && !index.canShow(chosen)))
    index = afresh(chosen?.legacy ? [chosen.id] : []);
  const runs = index.entries;
  if (index.changed || (isStale && runs.length > 0)) writeCache(root, 'index', { ...index.saved(), sameContent, home });

  const run = chosen && readRun(root, chosen.id, !chosen.warnings && isUnchanged(root, chosen, false));
  if (chosen && run) index.restoreRun(run, chosen);
  if (run) index.restoreReusedPasses();
  const [{ history }, pruned] = [index, readPruned(root)];
  for (const record of recordsOfPruned(pruned)) history.add(record);
  // A feature outside features/ counts from the time that it is first run.
  const files = new Set([
    ...featureFiles(root),
    ...history
      .all('attempt')
      .map(({ scenario }) => scenario.file)
      .sort(),
  ]);
  const loaded = [...files].map(features.load);
  features.save();
  const walked = new Set([
    ...history.all('attempt').map(({ scenario }) => scenario.view),
    ...(settings ? views.walked().map(({ view }) => view) : []),
  ]);
  const doubts = [...pruned.runs.values()].flatMap(({ codes, doubtsUpTo }) =>
    codes.includes(code.id) ? (doubtsUpTo ?? []) : [],
  );
  const recorded = (): string[] => history.all('start').flatMap((part) => commitOf(part) ?? []);
  const ancestry = repository.ancestryOf(code, recorded, () => readCache(root, 'ancestry'));
  return {
    root,
    history,
    scenarios: views.spread(
      loaded.flatMap((each) => each.features[0]?.scenarios ?? []),
      walked,
    ),
    views,
    isThisCode: (id) => id !== UNKNOWN_CODE && (id === code.id || sameContent.ids.includes(id)),
    ancestry: ancestry ?? ONE_LINE,
    pruned,
    prunedUpTo: doubts.length > 0 ? Math.max(...doubts) : undefined,
    doubtAbout: (part) => (part && ancestry?.doubtAbout(part)) ?? 'lacking',
    saveAncestry: () => ancestry?.hasLearnt && writeCache(root, 'ancestry', ancestry.answers),
    repository,
    code,
    features: loaded.flatMap((each) => each.features),
    problems: loaded.flatMap((each) => each.problems),
    warnings: runs
      .filter(({ warnings }) => warnings)
      .flatMap(({ warnings = [] }) => warnings)
      .slice(-WARNINGS_KEPT),
    runs,
    run,
    scenariosIn,
  };
}
