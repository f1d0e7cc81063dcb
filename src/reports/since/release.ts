// The earlier release that `--since` names, and the runs that were made on it.
import { VerifyError } from '../../core/errors.js';
import { type CodeVersion, UNKNOWN_CODE } from '../../core/records.js';
import { ensure, shellQuote } from '../../core/text.js';
import { commitOf } from '../../git/ancestry.js';
import { codeId } from '../../git/code.js';
import { ancestorsOf, commitNamed, commitWithCode, innerCommit, tagOf, tagsSoFar } from '../../git/releases.js';
import type { Acceptance } from '../../history/acceptances.js';
import { ONE_LINE, type Today } from '../../history/today.js';
import { isLegacyCode, partsOfLegacyCode } from '../../ledger/legacy/code.js';
import { runFile } from '../../ledger/paths.js';
import type { Project } from '../../ledger/project.js';
import type { PrunedRun } from '../../ledger/pruned.js';
import { startOf } from '../../ledger/read-run.js';
import type { RunEntry } from '../../ledger/run-entry.js';
import { parseRecord } from '../../ledger/schemas.js';
import { binCommand, fromHere } from '../../terminal/commands.js';
import type { StatusReport } from '../status-report.js';

const OPENING_BYTES = 512 * 1024;
const TAGS_TRIED = 5;

export interface RunCode extends Pick<CodeVersion, 'commit' | 'appVersion'> {
  entry: RunEntry;
  code: string;
  uncommitted: boolean;
}

export interface Release {
  ref: string;
  commit: string;
  appVersion: string | null;
  /** The runs on its very code, and those on the commits before it. Newest first. */
  exact: RunEntry[];
  earlier: RunEntry[];
  /** The whole history, as the rules see it from that release. */
  asOfThen: Today;
  /** Of an accepted release, the digests of the screens that were accepted. */
  covers?: string[];
}

/** From the first records of the run alone. */
function codeOfRun(root: string, entry: RunEntry): RunCode {
  const [start, version] = startOf(runFile(root, entry.id, 'records'), OPENING_BYTES)
    .split('\n', 2)
    .map((line) => parseRecord(line, entry.id));
  if (start?.type === 'start') {
    const appVersion = version?.type === 'code' ? version.appVersion : null;
    return { entry, code: start.code, commit: commitOf(start), uncommitted: start.uncommitted, appVersion };
  }
  const [code = UNKNOWN_CODE] = entry.codes;
  const { commit = null, uncommitted = '' } = isLegacyCode(code) ? partsOfLegacyCode(code) : {};
  return { entry, code, commit, uncommitted: uncommitted !== '', appVersion: null };
}

function unknownRelease({ code }: Project, ref: string): VerifyError {
  return new VerifyError(
    code.problem === null
      ? `--since ${shellQuote(ref)} names no tag, branch or commit here, and no app version that has been run. "git fetch --tags" may bring it.`
      : `--since needs git, which says: ${code.problem}`,
  );
}

/** One commit may have been run against several versions of the app. Today's is the release only if there is no other. */
function versionAmong(runs: RunCode[], todays: string | null): string | null {
  return (runs.find(({ appVersion }) => appVersion !== null && appVersion !== todays) ?? runs[0])?.appVersion ?? null;
}

/** `ref` is git's name for a commit, or else a value that CABINET_VERIFY_APP_VERSION has had. `code` is that of an acceptance. */
export function releaseAt(project: Project, runs: RunCode[], ref: string, code?: string): Release | null {
  const { repository, history } = project;
  const named = commitNamed(repository, ref);
  const ofVersion = runs.filter(({ appVersion }) => appVersion === ref);
  const commit = named ?? commitNamed(repository, ofVersion[0]?.commit ?? '-');
  const files = commit && repository.filesAt(commit);
  if (!files) return null;

  const inner = innerCommit(repository, commit);
  const isAtCommit = (run: RunCode): boolean => run.commit === (isLegacyCode(run.code) ? inner : commit);
  const ids = new Map<string | null, string>();
  const hasContent = (run: RunCode): boolean =>
    (isAtCommit(run) && !run.uncommitted) ||
    run.code === ensure(ids, run.appVersion, () => codeId(files, run.appVersion));
  const ofCode = runs.filter((run) => run.code === code);
  const ofRef = named ? runs.filter(hasContent) : ofVersion.filter((run) => run.code === ofVersion[0]?.code);
  const same = ofCode.length > 0 ? ofCode : ofRef;
  const appVersion = same.some((run) => run.appVersion === ref) ? ref : versionAmong(same, repository.appVersion);
  const exact = same.filter((run) => run.appVersion === appVersion);
  const ancestors = ancestorsOf(repository, commit);
  // Edits on top of the release's own commit came after it.
  const isEarlier = (run: RunCode): boolean =>
    ancestors.has(run.commit ?? '') && !isAtCommit(run) && !same.includes(run) && !project.isThisCode(run.code);
  const codes = new Set(exact.map((run) => run.code));
  const recorded = (): string[] => runs.flatMap((run) => run.commit ?? []);
  return {
    ref,
    commit,
    appVersion,
    exact: exact.map(({ entry }) => entry),
    earlier: runs.filter(isEarlier).map(({ entry }) => entry),
    asOfThen: {
      history,
      scenarios: [],
      isThisCode: (id) => codes.has(id),
      ancestry: repository.ancestryOf({ files }, recorded, () => null, commit) ?? ONE_LINE,
    },
  };
}

function acceptedRelease(project: Project, runs: RunCode[], { accepts }: Acceptance): Release | null {
  const { repository } = project;
  const exact = commitWithCode(repository, accepts.commit, accepts.code, accepts.appVersion);
  const release = releaseAt(project, runs, exact ?? accepts.commit ?? '-', accepts.code);
  return release && { ...release, covers: accepts.covers, ref: (exact && tagOf(repository, exact)) || release.ref };
}

/** Newest first. */
export function runsOf({ root, runs }: Project): RunCode[] {
  return runs.map((entry) => codeOfRun(root, entry)).reverse();
}

export function findRelease({ project, accepted: { own, earlier } }: StatusReport, ref: string): Release {
  const [runs, acceptance] = [runsOf(project), ref === 'accepted' ? (own.at(-1) ?? earlier) : undefined];
  const release = acceptance ? acceptedRelease(project, runs, acceptance) : releaseAt(project, runs, ref);
  if (release) return release;
  if (ref !== 'accepted' || project.code.problem !== null) throw unknownRelease(project, ref);
  throw new VerifyError(
    acceptance
      ? `--since accepted needs the commit ${acceptance.accepts.commit ?? 'that was accepted'}, which this clone lacks. "git fetch" may bring it.`
      : `--since accepted finds no accepted release. Import an acceptance, or bring in the team's: ${fromHere(binCommand('sync'))}`,
  );
}

/** For a sign-off that names none: the last one that was accepted, or else the last tag that was run. Never this code. */
export function usualRelease({ project, accepted: { earlier } }: StatusReport): Release | null {
  const tags = tagsSoFar(project.repository).slice(0, TAGS_TRIED);
  const runs = earlier || tags.length > 0 ? runsOf(project) : [];
  const accepted = earlier && acceptedRelease(project, runs, earlier);
  if (accepted) return accepted;
  for (const tag of tags) {
    const release = releaseAt(project, runs, tag);
    if (release?.exact.length && !release.asOfThen.isThisCode(project.code.id)) return release;
  }
  return null;
}

/** Of the runs that the team's record has set aside, those that `--since` would read for `ref`. */
export function runsSetAside(
  { project, accepted }: StatusReport,
  ref: string | undefined,
  lacking: [string, PrunedRun][],
): string[] {
  const { repository } = project;
  const acceptance =
    ref === 'accepted' ? (accepted.own.at(-1) ?? accepted.earlier) : ref ? undefined : accepted.earlier;
  const names = acceptance ? [] : ref ? [ref] : tagsSoFar(repository).slice(0, 2);
  const ofName = (name: string): [string, PrunedRun][] => {
    const commit = commitNamed(repository, name);
    const files = commit && repository.filesAt(commit);
    if (!files) return lacking.filter(([, { appVersion }]) => appVersion === name);
    const ids = new Map<string | undefined, string>();
    const exact = lacking.filter(
      ([, run]) =>
        run.commit === commit ||
        run.codes.includes(ensure(ids, run.appVersion, () => codeId(files, run.appVersion ?? null))),
    );
    if (exact.length > 0 || releaseAt(project, runsOf(project), name)?.exact.length) return exact;
    const ancestors = ancestorsOf(repository, commit);
    return lacking.filter(([, run]) => ancestors.has(run.commit ?? '')).slice(-1);
  };
  const runs = [
    ...lacking.filter(([, { codes }]) => acceptance && codes.includes(acceptance.accepts.code)),
    ...names.flatMap(ofName),
  ];
  return runs.flatMap(([id, { doubtsUpTo }]) => (doubtsUpTo === undefined ? [] : id));
}
