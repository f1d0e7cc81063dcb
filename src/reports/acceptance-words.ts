// Says who has accepted which version.
import { scenarioLabel } from '../core/scenario.js';
import { plural, shortSha, someOf } from '../core/text.js';
import { commitWithCode, tagOf } from '../git/releases.js';
import type { Acceptance, Accepted } from '../history/acceptances.js';
import type { Project } from '../ledger/project.js';
import { signedWords } from './sign-off/plain-words.js';

/** `v1.4 (commit 1a2b3c4d)`. A release is often committed or tagged only once it is accepted. */
export function versionWords({ repository }: Project, { code, commit, appVersion }: Acceptance['accepts']): string {
  const exact = commitWithCode(repository, commit, code, appVersion);
  const names = [...new Set([exact && tagOf(repository, exact), appVersion].filter(Boolean))].join(', app version ');
  const place = exact
    ? `commit ${shortSha(exact)}`
    : commit
      ? `commit ${shortSha(commit)} with changes`
      : 'a version with no commit';
  return names ? `${names} (${place})` : place;
}

export function acceptanceWords(project: Project, { accepts, by, at, importedBy }: Acceptance): string {
  return `${versionWords(project, accepts)}, ${signedWords({ by, at, imported: { by: importedBy } })}`;
}

/** Nothing in a project that has never had an acceptance. */
export function acceptanceLines(project: Project, { own, earlier, unseen, objections }: Accepted): string[] {
  const names = someOf(
    unseen.map(({ scenario }) => scenarioLabel(scenario.ref)),
    3,
  );
  const objectors = someOf([...new Set(objections.map(({ verdict }) => verdict.by ?? ''))]);
  return [
    ...own.map((each) => `Accepted: ${acceptanceWords(project, each)}.`),
    ...(unseen.length > 0
      ? [
          `That does not cover ${plural(unseen.length, 'walkthrough')}, left out then or looking different now: ${names}.`,
        ]
      : []),
    ...(objections.length > 0 ? [`${plural(objections.length, 'objection')} by ${objectors} still open.`] : []),
    ...(earlier
      ? [
          `${own.length > 0 ? 'Accepted before' : 'This version is not accepted yet. Last accepted'}: ${acceptanceWords(project, earlier)}.`,
        ]
      : []),
  ];
}
