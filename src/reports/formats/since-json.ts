// What differs from an earlier release, as JSON.
import { bareId } from '../../core/check-id.js';
import type { ScenarioRef } from '../../core/scenario.js';
import type { Project } from '../../ledger/project.js';
import type { Place, Since } from '../since/since.js';

function refJson({ file, line, title, example, viewName }: ScenarioRef): object {
  return { file, line, title, example, view: viewName };
}

function placeJson({ scenario, status }: Place): object {
  return { ...refJson(scenario.ref), checkId: status.check.id, state: status.state };
}

export function sinceJson({ history }: Project, since: Since): object {
  const { ref, commit, appVersion, unchanged, unchangedInPart, inexact } = since;
  const checks = (list: Since['checksAdded']): object[] =>
    list.map(({ scenario, checkId, text }) => ({ ...refJson(scenario.ref), checkId, text }));
  return {
    ref,
    commit,
    appVersion,
    changed: since.changed.map((screen) => ({ ...placeJson(screen), changes: screen.words })),
    unchanged,
    unchangedInPart,
    notCompared: since.notCompared.map((place) => ({ ...placeJson(place), reason: place.why })),
    inexact,
    fixed: since.fixed.map(({ issue, pass, wasReleased, looksSame }) => {
      const scenario = history.attemptOf(pass.capture)?.scenario;
      const { by, at } = pass.verdict;
      return {
        ...(scenario && refJson(scenario)),
        checkId: bareId(pass.capture.slot),
        notes: issue.verdict.notes,
        by,
        at,
        wasReleased,
        looksSame,
      };
    }),
    added: since.added.map((scenario) => refJson(scenario.ref)),
    removed: since.removed.map((scenario) => refJson(scenario.ref)),
    renamed: since.renamed.map(({ now, was }) => ({ ...refJson(now.ref), was: was.ref.title })),
    checksAdded: checks(since.checksAdded),
    checksRemoved: checks(since.checksRemoved),
    checksReworded: checks(since.checksReworded),
  };
}
