// Looks a step up by its check id, for callers that are not running that step.
import { afterId, bareId, builtInStep, claimOn } from '../core/check-id.js';
import { VerifyError } from '../core/errors.js';
import type { VerdictRow } from '../core/row.js';
import { type Scenario, type Step, scenarioLabel } from '../core/scenario.js';
import { compileScenarios, parseFeature } from './gherkin.js';

/** A scenario's title, the line of a scenario or example row, or both. `example` counts an outline's rows from 0. */
export type ScenarioPick = string | number | { title?: string; line?: number; example?: number };

export function scenariosIn(text: string, file: string): Scenario[] {
  return [...compileScenarios(parseFeature(text, file), file).values()];
}

function picked(scenarios: Scenario[], pick: ScenarioPick = {}): Scenario[] {
  const { title, line, example }: Exclude<ScenarioPick, string | number> =
    typeof pick === 'string' ? { title: pick } : typeof pick === 'number' ? { line: pick } : pick;
  const named = scenarios.filter(({ ref }) => (title ?? ref.title) === ref.title && (line ?? ref.line) === ref.line);
  return example === undefined ? named : named.filter(({ ref }) => ref.example !== null).slice(example, example + 1);
}

export function findStep(scenarios: Scenario[], file: string, checkId: string, pick?: ScenarioPick): Step {
  const id = bareId(checkId);
  const claims = picked(scenarios, pick).flatMap(({ ref, steps }) =>
    steps.map((step) => ({ ref, step, claim: id ? claimOn(step.body, id) : 0 })),
  );
  const best = claims.reduce((most, { claim }) => Math.max(most, claim), 1);
  const [first, ...others] = claims.filter(({ claim }) => claim === best);
  if (!first) throw new VerifyError(`No step in ${file} matches the check id "${id}".`);
  const rival = others.find(({ step }) => step.pathHash !== first.step.pathHash);
  if (!rival) return first.step;
  const places = [first, rival].map(({ ref, step }) => `line ${step.line} of "${scenarioLabel(ref)}"`).join(' and ');
  throw new VerifyError(
    `The check id "${id}" is ambiguous in ${file}: ${places}. Pick a scenario or example row with the third argument.`,
  );
}

/** Older rows hold the step with or without its keyword, or only its question behind a label. */
function isTextOf(step: Step, { stepText, checkId }: VerdictRow): boolean {
  if (stepText === step.text || stepText === step.body) return true;
  const question = /^(?:human|claude)-verdict[^:]*: (.*)$/s.exec(stepText)?.[1];
  const { kind, argument = '' } = builtInStep(step.body) ?? {};
  if (question === undefined || kind !== 'human' || bareId(argument) !== bareId(checkId)) return false;
  const whole = afterId(argument);
  return question === whole || question === whole.replace(/^\S+:\s*/, '');
}

/** The hash of the one step that a row's text still matches; empty if there is none, or several. */
export function hashForRow(scenarios: Scenario[], row: VerdictRow): string {
  const titled = scenarios.filter(({ ref }) => ref.title === row.scenarioTitle);
  const steps = (titled.length > 0 ? titled : scenarios).flatMap((scenario) => scenario.steps);
  const hashes = new Set(steps.filter((step) => isTextOf(step, row)).map(({ pathHash }) => pathHash));
  return hashes.size === 1 ? [...hashes].join('') : '';
}
