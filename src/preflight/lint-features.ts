// Finds what would make a walkthrough do less than its author thinks.
import { createRequire } from 'node:module';
import type { GherkinDocument } from '@cucumber/messages';
import { bareId } from '../core/check-id.js';
import { placeOf, type Scenario, scenarioLabel } from '../core/scenario.js';
import { plural } from '../core/text.js';
import { type Feature, loadFeatures, readFeatureText } from '../features/load.js';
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

/** The lines that Gherkin took for prose under a heading. */
function proseLines({ feature }: GherkinDocument): Set<string> {
  const children = (feature?.children ?? []).flatMap((child) => child.rule?.children ?? [child]);
  const prose = children.flatMap(({ background, scenario }) => (background ?? scenario)?.description.split('\n') ?? []);
  return new Set(prose.map((line) => line.trim()));
}

function lintDroppedSteps(root: string, { file, document }: Feature): PreflightFinding[] {
  const { dialects } = createRequire(import.meta.url)('@cucumber/gherkin') as typeof import('@cucumber/gherkin');
  const { given = [], when = [], then = [], and = [], but = [] } = dialects[document.feature?.language ?? 'en'] ?? {};
  const keywords = [...given, ...when, ...then, ...and, ...but].map((keyword) => keyword.toLowerCase());
  const prose = proseLines(document);
  return readFeatureText(root, file)
    .split('\n')
    .flatMap((raw, index) => {
      const line = raw.trim();
      const plain = line.replace(/\s/g, ' ').toLowerCase();
      const keyword = prose.has(line) && keywords.find((word) => plain.startsWith(word));
      if (!keyword) return [];
      const fix = /[^\S ]/.test(line.slice(0, keyword.length))
        ? 'Put an ordinary space after the keyword, not a no-break space or a tab.'
        : 'Write the keyword with a capital first letter only.';
      return warning(`${file}:${index + 1}: "${line.slice(0, 60)}" is read as a description, so it never runs. ${fix}`);
    });
}

export function lintFeatures(root: string): PreflightFinding[] {
  const { features, problems } = loadFeatures(root);
  const scenarios = features.flatMap((feature) => feature.scenarios);
  const findings = [
    ...problems.map(error),
    ...features.flatMap((feature) => lintDroppedSteps(root, feature)),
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
