// Which scenarios an earlier release had, and which of today's they have become.
import { VerifyError } from '../../core/errors.js';
import { inView, keyInAnyView, type Scenario, scenarioKey, withoutView } from '../../core/scenario.js';
import { groupBy } from '../../core/text.js';
import { scenariosIn } from '../../features/find-step.js';
import { isFeatureFile } from '../../features/load.js';
import { fileAtCommit } from '../../git/git.js';
import { innerCommit, namesAtCommit } from '../../git/releases.js';
import type { Project } from '../../ledger/project.js';
import type { Release } from './release.js';

export interface ScenarioPairs {
  /** For each of today's scenarios that the release had too, its form then. */
  earlier: Map<Scenario, Scenario>;
  removed: Scenario[];
  /** Feature files of the release that do not parse. */
  unreadable: string[];
}

/** From the surest likeness to the least sure. */
const LIKENESSES: ((scenario: Scenario) => string)[] = [
  ({ ref, stepsHash }) => `${scenarioKey(ref)} ${stepsHash}`,
  ({ ref, stepsHash }) => JSON.stringify([ref.title, ref.example, ref.role, stepsHash]),
  ({ ref }) => scenarioKey(ref),
  ({ ref, stepsHash }) => JSON.stringify([ref.role, stepsHash]),
  ({ ref }) => JSON.stringify([ref.title, ref.example, ref.role]),
];

function scenariosAt({ root, repository, features }: Project, { commit, ref }: Release): [Scenario[], string[]] {
  const inner = innerCommit(repository, commit);
  const outside = features.map(({ file }) => file).filter((file) => !/^(features|\.\.)\//.test(file));
  const names = inner && namesAtCommit(root, inner, ['features', ...outside]);
  if (!names) throw new VerifyError(`git lacks the features of ${ref}. "git fetch" in the e2e folder may bring them.`);
  const unreadable: string[] = [];
  const scenarios = names.filter(isFeatureFile).flatMap((file) => {
    try {
      return scenariosIn(fileAtCommit(root, inner, file)?.replace(/^\ufeff/, '') ?? '?', file);
    } catch {
      unreadable.push(file);
      return [];
    }
  });
  return [scenarios, unreadable];
}

export function pairScenarios(project: Project, release: Release): ScenarioPairs {
  const [then, unreadable] = scenariosAt(project, release);
  const [left, paired] = [new Set(then), new Map<string, Scenario>()];
  const now = new Map(project.scenarios.map((each) => [keyInAnyView(each.ref), withoutView(each)]));
  for (const keyOf of LIKENESSES) {
    const byKey = groupBy(left, keyOf);
    for (const [key, scenario] of now) {
      const old = paired.has(key) ? undefined : byKey.get(keyOf(scenario))?.shift();
      if (old && left.delete(old)) paired.set(key, old);
    }
  }
  const earlier = new Map<Scenario, Scenario>();
  for (const scenario of project.scenarios) {
    const old = paired.get(keyInAnyView(scenario.ref));
    if (old) earlier.set(scenario, inView(old, scenario.ref));
  }
  return { earlier, removed: [...left], unreadable };
}
