// A compiled scenario (each example row is one), and how it is told apart from the others.
import { afterId } from './check-id.js';
import type { StepArgument } from './path-hash.js';
import { ensure } from './text.js';

export interface ScenarioRef {
  readonly file: string;
  readonly line: number;
  readonly title: string;
  /** The example row as `name=value, …`, or null outside an outline. */
  readonly example: string | null;
  readonly role: string;
  /** Counts earlier scenarios of the file that agree in title, example and role. Negative if rows alone cannot tell. */
  readonly twin: number;
  /** The name of the Rule that holds it: empty for none, and absent where an earlier release did not record it. */
  readonly rule?: string;
  /** The id of the view that it is walked in. Absent for the default view. */
  readonly view?: string;
  /** What people call that view. Absent where the project has only the one. */
  readonly viewName?: string;
}

export interface Step extends StepArgument {
  /** With its keyword. */
  text: string;
  /** Without its keyword. */
  body: string;
  line: number;
  pathHash: string;
  background: boolean;
}

/** A check that can be seen without running anything. */
export interface PlannedCheck {
  id: string;
  slot: string;
  kind: 'auto' | 'human';
  /** The question, or what an automatic check says of itself. */
  text: string;
  pathHash: string;
  role: string;
  line: number;
}

export interface Scenario {
  ref: ScenarioRef;
  tags: string[];
  steps: Step[];
  /** Covers every step, those of a Background too. */
  stepsHash: string;
  checks: PlannedCheck[];
  /** Why the list of checks is incomplete, if it is. */
  problem?: string;
  /** The project does not ask for its view. Only bad news from there has to be put right. */
  optional?: boolean;
}

export const NO_ROLE = 'unknown';

/** What twins and views have in common. */
export function scenarioName(ref: ScenarioRef): string {
  return `${ref.file}\0${ref.title}\0${ref.example ?? ''}\0${ref.role}`;
}

/** Every lookup in the history starts from a key, and a string that has been looked up once is quick the next time. */
const keys = new WeakMap<ScenarioRef, string>();

/** Leaves out the line, so that a scenario keeps its history when it moves within its file. */
export function scenarioKey(ref: ScenarioRef): string {
  return ensure(keys, ref, () => `${scenarioName(ref)}\0${ref.twin}${ref.view ? `\0${ref.view}` : ''}`);
}

export function viewInKey(key: string): string | undefined {
  return key.split('\0')[5];
}

/** What a scenario has in common with itself in other views. */
export function keyInAnyView(ref: ScenarioRef): string {
  return scenarioKey({ ...ref, view: undefined });
}

/** A scenario in another view is another scenario: nothing that happens in one decides anything in the other. */
export function sameScenario(a: ScenarioRef, b: ScenarioRef): boolean {
  const isNamesake = a.title === b.title && a.file === b.file && a.example === b.example && a.role === b.role;
  return isNamesake && a.twin === b.twin && a.view === b.view;
}

export function inView<T extends Pick<Scenario, 'ref'>>(
  scenario: T,
  { view, viewName }: Pick<ScenarioRef, 'view' | 'viewName'>,
): T {
  return { ...scenario, ref: { ...scenario.ref, ...(view && { view }), ...(viewName && { viewName }) } };
}

export function withoutView(scenario: Scenario): Scenario {
  return { ...scenario, ref: { ...scenario.ref, view: undefined, viewName: undefined } };
}

/** A scenario known only from a row, or from a caller outside Cucumber. */
export function bareRef(file: string, title: string, role: string): ScenarioRef {
  return { file, line: 0, title, example: null, role, twin: 0 };
}

/** The question of a built-in `ask the human` step. */
export function questionOf(argument: string, { docString, table = [] }: StepArgument): string {
  const lines = [afterId(argument) || 'Does this look right?', docString, ...table.map((row) => row.join(' | '))];
  return lines.filter(Boolean).join('\n');
}

/** A step's DocString or table as it stands in a feature. Empty for none. */
export function argumentText({ docString, table = [] }: StepArgument): string {
  const cell = (text: string): string => text.replace(/[\\|]/g, '\\$&').replaceAll('\n', '\\n');
  return docString === undefined
    ? table.map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n')
    : `"""\n${docString.replaceAll('"""', '\\"\\"\\"')}\n"""`;
}

export function scenarioLabel({
  title,
  example,
  viewName,
}: Pick<ScenarioRef, 'title' | 'example' | 'viewName'>): string {
  return [title || '(no title)', example && `(${example})`, viewName && `[${viewName}]`].filter(Boolean).join(' ');
}

export function placeOf(ref: Pick<ScenarioRef, 'file' | 'line'>): string {
  return ref.line ? `${ref.file}:${ref.line}` : ref.file;
}

/** Tags run from the feature's to the example's, so the last role tag is the nearest. */
export function roleFromTags(tags: readonly string[]): string {
  return tags.findLast((tag) => /^@as-./.test(tag))?.slice('@as-'.length) ?? NO_ROLE;
}
