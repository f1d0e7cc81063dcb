// Finds what would make a walkthrough do less than its author thinks.
import { bareId } from '../core/check-id.js';
import { placeOf, type Scenario, scenarioLabel } from '../core/scenario.js';
import { plural } from '../core/text.js';
import { loadFeatures } from '../features/load.js';
import { at, type PreflightFinding } from './finding.js';

const [warning, error] = [at('warning'), at('error')];

function lintTags({ ref, tags }: Scenario): PreflightFinding[] {
  const costs = [...new Set(tags.filter((tag) => tag === '@free' || tag.startsWith('@api-')))];
  const name = `${placeOf(ref)}: "${scenarioLabel(ref)}"`;
  if (costs.length > 1)
    return [warning(`${name} has two cost tags (${costs.join(', ')}), so the cheaper script runs it. Keep one.`)];
  if (costs.length > 0 || tags.includes('@manual')) return [];
  return [warning(`${name} has no cost tag, so "npm run verify" never runs it. Add @free, @api-small or @api-large.`)];
}

function lintIds({ ref, steps, checks }: Scenario): PreflightFinding[] {
  const bare = steps
    .filter(({ body }) => /^\d+(\.\d+)+:?\s/.test(body))
    .map(({ body, line }) => ({ id: bareId(body), line }));
  const lines = new Map<string, number>();
  return [...checks, ...bare]
    .sort((a, b) => a.line - b.line)
    .flatMap(({ id, line }) => {
      const first = lines.get(id);
      lines.set(id, first ?? line);
      return first === undefined
        ? []
        : error(
            `${ref.file}:${line}: the check id ${id} is used twice in one scenario, first on line ${first}. Give each check its own.`,
          );
    });
}

export function lintFeatures(root: string): PreflightFinding[] {
  const { features, problems } = loadFeatures(root);
  const scenarios = features.flatMap((feature) => feature.scenarios);
  const findings = [
    ...problems.map(error),
    ...features.flatMap(({ warnings }) => warnings).map(warning),
    ...scenarios.flatMap((scenario) => [
      ...lintTags(scenario),
      ...lintIds(scenario),
      ...(scenario.problem ? [warning(`${placeOf(scenario.ref)}: ${scenario.problem}`)] : []),
    ]),
  ];
  const summary =
    scenarios.length > 0
      ? at('ok')(`${plural(scenarios.length, 'scenario')} in ${plural(features.length, 'feature file')}`)
      : warning('There are no scenarios under features/.');
  return [summary, ...new Map(findings.map((finding) => [finding.text, finding])).values()];
}
