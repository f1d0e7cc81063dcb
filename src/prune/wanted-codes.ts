// The versions of the code that somebody may still ask about.
import { acceptancesIn } from '../history/acceptances.js';
import type { Project } from '../ledger/project.js';
import { type RunCode, releaseAt } from '../reports/since/release.js';

/** Where a release was never run, `--since` looks into the runs before it. */
const STAND_INS = 5;

export interface Reach {
  /** Commits that were released, and those that branches are at. */
  releases: string[];
  tips: string[];
  /** How many of the latest acceptances and versions of the app count. */
  latest: number;
}

/** `runs` are oldest first. */
export function wantedCodes(project: Project, runs: RunCode[], { releases, tips, latest }: Reach): Set<string> {
  const newestFirst = runs.toReversed();
  const ofRelease = (commit: string): string[] => {
    const { exact = [], earlier = [] } = releaseAt(project, newestFirst, commit) ?? {};
    return (exact.length > 0 ? exact : earlier.slice(0, STAND_INS)).flatMap(({ codes }) => codes);
  };
  const commits = new Set([...releases, ...tips]);
  const versions = new Map(runs.flatMap(({ appVersion, code }) => (appVersion === null ? [] : [[appVersion, code]])));
  return new Set([
    project.code.id,
    ...runs.flatMap(({ commit, uncommitted, entry }) => (!uncommitted && commits.has(commit ?? '') ? entry.codes : [])),
    ...[...new Set(releases)].flatMap(ofRelease),
    ...acceptancesIn(project.history)
      .slice(-latest)
      .map(({ accepts }) => accepts.code),
    ...[...versions.values()].slice(-latest),
  ]);
}
