// Refuses a feature that is too large to hold in memory, before it is parsed and before its outlines are filled in.
import type { GherkinDocument, Step } from '@cucumber/messages';
import { VerifyError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { childrenOf } from './gherkin.js';

function refuse(file: string): never {
  throw new VerifyError(
    `${file} is over the limit of ${LIMITS.featureSteps.toLocaleString('en')} steps, tags and table cells, with each example row's steps counted. Split it into several files.`,
  );
}

export function checkTextSize(file: string, text: string): void {
  let count = 0;
  if (text.length <= LIMITS.featureSteps) return;
  for (const _part of text.matchAll(/\n[ \t]*[^\s#|@]|[|@]/g)) if (++count > LIMITS.featureSteps) refuse(file);
}

function sizeOf(steps: readonly Step[] = []): number {
  return (
    steps.length +
    steps.flatMap(({ dataTable }) => dataTable?.rows ?? []).reduce((sum, { cells }) => sum + cells.length, 0)
  );
}

export function checkCompiledSize(file: string, document: GherkinDocument): void {
  const backgrounds = new Map<string, number>();
  let count = 0;
  for (const { background, scenario, rule } of childrenOf(document)) {
    if (background) backgrounds.set(rule, sizeOf(background.steps));
    const inherited = (backgrounds.get('') ?? 0) + (rule ? (backgrounds.get(rule) ?? 0) : 0);
    const rows = scenario?.examples.reduce((sum, { tableBody }) => sum + tableBody.length, 0) || 1;
    if (scenario) count += rows * (inherited + sizeOf(scenario.steps));
  }
  if (count > LIMITS.featureSteps) refuse(file);
}
