// Parses a feature file and compiles its scenarios, with the hash of every step.
import { createRequire } from 'node:module';
import type * as Gherkin from '@cucumber/gherkin';
import type { GherkinDocument, Step as GherkinStep, Pickle, PickleStep, RuleChild } from '@cucumber/messages';
import { firstLine, messageOf, VerifyError } from '../core/errors.js';
import { hashedText, pathHashOf, prefixHashes } from '../core/path-hash.js';
import { roleFromTags, type Scenario, type ScenarioRef, type Step, scenarioKey } from '../core/scenario.js';

// The CommonJS build: Cucumber has it loaded already, and a report that parses nothing does not pay for it.
export const gherkin = (): typeof Gherkin => createRequire(import.meta.url)('@cucumber/gherkin');

export class GherkinParseError extends VerifyError {
  override name = 'GherkinParseError';
}

function counter(): () => string {
  let next = 0;
  return () => String(next++);
}

export function parseFeature(text: string, file: string): GherkinDocument {
  const { AstBuilder, GherkinClassicTokenMatcher, GherkinInMarkdownTokenMatcher, Parser } = gherkin();
  const matcher = file.endsWith('.md') ? new GherkinInMarkdownTokenMatcher() : new GherkinClassicTokenMatcher();
  try {
    return new Parser(new AstBuilder(counter()), matcher).parse(text);
  } catch (error) {
    const first = messageOf((error as { errors?: Error[] }).errors?.[0] ?? error);
    const [, line = '1', reason = first] = /^\((\d+):\d+\): (.*)/s.exec(first) ?? [];
    const hint = reason.includes('\u00a0') ? '. That line holds a no-break space: type an ordinary one.' : '';
    throw new GherkinParseError(`${file}:${line} does not parse: ${firstLine(reason).slice(0, 300)}${hint}`);
  }
}

interface Nodes {
  /** `owner` is the id of the Background or scenario that holds the step. */
  steps: Map<string, { step: GherkinStep; owner: string; background: boolean }>;
  places: Map<string, { line: number; example: string | null; rule: string }>;
}

/** Each Background and scenario, with the name of its Rule. */
export function childrenOf({ feature }: GherkinDocument): (RuleChild & { rule: string })[] {
  return (feature?.children ?? []).flatMap(({ rule, ...child }) =>
    (rule?.children ?? [child]).map((inner) => ({ ...inner, rule: rule?.name ?? '' })),
  );
}

function indexNodes(document: GherkinDocument): Nodes {
  const nodes: Nodes = { steps: new Map(), places: new Map() };
  for (const { background, scenario, rule } of childrenOf(document)) {
    const owner = background ?? scenario;
    if (!owner) continue;
    for (const step of owner.steps) nodes.steps.set(step.id, { step, owner: owner.id, background: !scenario });
    nodes.places.set(owner.id, { line: owner.location.line, example: null, rule });
    for (const { tableHeader, tableBody } of scenario?.examples ?? []) {
      for (const { id, location, cells } of tableBody) {
        const example = cells.map(({ value }, column) => `${tableHeader?.cells[column]?.value}=${value}`).join(', ');
        nodes.places.set(id, { line: location.line, example, rule });
      }
    }
  }
  return nodes;
}

function compileSteps(pickleSteps: readonly PickleStep[], nodes: Nodes): Step[] {
  const paths = new Map<string, Step[]>();
  for (const { astNodeIds, text: body, argument } of pickleSteps) {
    const { step, owner = '', background = false } = nodes.steps.get(astNodeIds[0] ?? '') ?? {};
    const table = argument?.dataTable?.rows.map(({ cells }) => cells.map(({ value }) => value));
    const text = `${step?.keyword.trim()} ${body}`;
    const path = paths.get(owner) ?? [];
    path.push({
      text,
      body,
      line: step?.location.line ?? 0,
      pathHash: '',
      background,
      docString: argument?.docString?.content,
      table,
    });
    paths.set(owner, path);
  }
  return [...paths.values()].flatMap((path) => {
    const hashes = prefixHashes(path.map((step) => hashedText(step.text, step)));
    return path.map((step, index) => ({ ...step, pathHash: hashes[index] ?? '' }));
  });
}

export function pickleKey(pickle: Pick<Pickle, 'astNodeIds'>): string {
  return pickle.astNodeIds.join(' ');
}

/** The document's scenarios by `pickleKey`, in file order. Their checks are not planned yet. */
export function compileScenarios(document: GherkinDocument, file: string): Map<string, Scenario> {
  const nodes = indexNodes(document);
  const twins = new Map<string, number>();
  const entries = gherkin()
    .compile(document, file, counter())
    .map((pickle): [string, Scenario] => {
      const tags = pickle.tags.map(({ name }) => name);
      const { line = 0, example = null, rule = '' } = nodes.places.get(pickle.astNodeIds.at(-1) ?? '') ?? {};
      const first: ScenarioRef = { file, line, title: pickle.name, example, role: roleFromTags(tags), twin: 0, rule };
      const key = scenarioKey(first);
      const ref = { ...first, twin: twins.get(key) ?? 0 };
      twins.set(key, ref.twin + 1);
      const steps = compileSteps(pickle.steps, nodes);
      return [
        pickleKey(pickle),
        { ref, tags, steps, stepsHash: pathHashOf(steps.map(({ pathHash }) => pathHash)), checks: [] },
      ];
    });
  return new Map(entries);
}
