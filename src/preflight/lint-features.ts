// Finds what would make a walkthrough do less than its author thinks.
import { createRequire } from 'node:module';
import { bareId } from '../core/check-id.js';
import { placeOf, type Scenario, scenarioLabel } from '../core/scenario.js';
import { plural } from '../core/text.js';
import { emptyFeatures, type Feature, loadFeatures, readFeatureText } from '../features/load.js';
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

function proseOf(nodes: ({ description: string } | undefined)[]): Set<string> {
  return new Set(nodes.flatMap((node) => node?.description.split('\n') ?? []).map((line) => line.trim()));
}

/** Gherkin takes a misspelt step or heading for prose, if it stands right under a heading. */
function lintDroppedLines(root: string, { file, document: { feature } }: Feature): PreflightFinding[] {
  const { dialects } = createRequire(import.meta.url)('@cucumber/gherkin') as typeof import('@cucumber/gherkin');
  const dialect = dialects[feature?.language ?? 'en'];
  if (!feature || !dialect) return [];
  const steps = [dialect.given, dialect.when, dialect.then, dialect.and, dialect.but].flat();
  const headings = [dialect.scenario, dialect.scenarioOutline, dialect.background, dialect.examples]
    .flat()
    .flatMap((word) => [`${word}:`, `${word} :`]);
  const children = feature.children.flatMap((child) => child.rule?.children ?? [child]);
  const underScenarios = proseOf(children.map(({ background, scenario }) => background ?? scenario));
  const underOthers = proseOf([feature, ...feature.children.map(({ rule }) => rule)]);
  return readFeatureText(root, file)
    .split('\n')
    .flatMap((raw, index) => {
      const line = raw.trim();
      const plain = line.replace(/\s/g, ' ').toLowerCase();
      const keywords = underScenarios.has(line) ? [...steps, ...headings] : underOthers.has(line) ? headings : [];
      const keyword = keywords.find((word) => plain.startsWith(word.toLowerCase()));
      if (!keyword) return [];
      const fix = /[^\S ]/.test(line.slice(0, keyword.length))
        ? 'Use an ordinary space there, not a no-break space or a tab.'
        : `Write its keyword exactly as "${keyword.trim().replace(' :', ':')}".`;
      return warning(`${file}:${index + 1}: "${line.slice(0, 60)}" is read as a description, so it never runs. ${fix}`);
    });
}

export function lintFeatures(root: string): PreflightFinding[] {
  const { features, problems } = loadFeatures(root);
  const scenarios = features.flatMap((feature) => feature.scenarios);
  const findings = [
    ...problems.map(error),
    ...features.flatMap((feature) => lintDroppedLines(root, feature)),
    ...emptyFeatures(features).map(warning),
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
