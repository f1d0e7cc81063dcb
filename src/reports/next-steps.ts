// What can open the gate: for each scenario that is not clean, a command or an action.

import { firstLine } from '../core/errors.js';
import { type Scenario, sameScenario } from '../core/scenario.js';
import { groupBy, shellQuote } from '../core/text.js';
import type { CheckStatus } from '../history/check-status.js';
import { confirms, ranOn } from '../history/failures.js';
import { isAbout } from '../history/issues.js';
import type { ScenarioStatus } from '../history/status.js';
import { verdictOn } from '../history/verdicts.js';
import { canDismiss, isDismissibleView } from '../ledger/dismiss.js';
import type { Project } from '../ledger/project.js';
import { CONFIG_FILE } from '../settings/config-file.js';
import { VIEW_VARIABLE } from '../settings/views.js';
import { binCommand, fromHere } from '../terminal/commands.js';

const REUSE_OFF = 'CABINET_VERIFY_SKIP_FRESH_PASSES=0 ';

/** A command has to tell the code as the report does. */
function withVersion({ repository: { appVersion } }: Project, command: string): string {
  return appVersion === null ? command : `CABINET_VERIFY_APP_VERSION=${shellQuote(appVersion)} ${command}`;
}

export function reviewCommand(project: Project): string {
  return fromHere(withVersion(project, binCommand('review')));
}

/** Cucumber reads a path as a glob, with no way to escape a character, and a glob takes no lines. */
function pathWithLines(file: string, scenarios: Scenario[]): string {
  const glob = file.replace(/[[\]{}()*?]/g, '?');
  return glob === file ? [file, ...new Set(scenarios.map(({ ref }) => ref.line))].join(':') : glob;
}

/** Empty where a plain run walks nothing but what is among `todo`, and that includes this. */
function viewPrefix({ views }: Project, { ref, tags }: Scenario, todo: Scenario[]): string {
  const plain = views.plainFor(tags).map(({ view }) => view);
  const isToDo = (view: string | undefined): boolean => todo.some((other) => sameScenario(other.ref, { ...ref, view }));
  const isPlain = plain.includes(ref.view) && (plain.length === 1 || plain.every(isToDo));
  return isPlain ? '' : `${VIEW_VARIABLE}=${shellQuote(views.toPick(ref.view, tags))} `;
}

function commandsFor(project: Project, scenarios: Scenario[], prefix: string): string[] {
  return [...groupBy(scenarios, (scenario) => viewPrefix(project, scenario, scenarios))].map(([view, inView]) => {
    const places = [...groupBy(inView, ({ ref }) => ref.file)].map(([file, own]) =>
      shellQuote(pathWithLines(file, own)),
    );
    return withVersion(project, `${view}${prefix}npm run verify:scenario -- ${places.join(' ')}`);
  });
}

/** A rerun would reuse the pass by its hash alone, which confirms nothing. */
function mustBeAsked({ checks, cause: whole }: ScenarioStatus): boolean {
  const isBlind = ({ captures }: CheckStatus): boolean => captures.at(-1)?.handling === 'blind';
  if (whole === 'all-skipped' && checks.some(isBlind)) return true;
  return checks.some(
    ({ cause, decision, captures }) =>
      cause === 'other-code' &&
      decision?.verdict.verdict !== 'S' &&
      (!decision?.source.picture || captures.at(-1)?.handling === 'blind'),
  );
}

/** Reuse is turned off only for the scenarios that it could not make clean. */
export function rerunCommand(project: Project, todo: ScenarioStatus[]): string | null {
  const those = (asked: boolean): Scenario[] =>
    todo.filter((entry) => mustBeAsked(entry) === asked).map(({ scenario }) => scenario);
  const commands = [...commandsFor(project, those(false), ''), ...commandsFor(project, those(true), REUSE_OFF)];
  return commands.length > 0 ? fromHere(commands.join(' && ')) : null;
}

export function dismissCommand(id: string): string {
  return fromHere(`npm run report:status -- --dismiss ${shellQuote(id)} --reason "…"`);
}

/** The issues that the scenario's last good attempt, a later one than theirs, did not ask about. */
function noLongerAsked({ history }: Project, { scenario, passed }: ScenarioStatus, { issues }: CheckStatus): string[] {
  const asked = (history.resultOf(passed?.id ?? '')?.asked ?? []).flatMap((id) => history.get('capture', id) ?? []);
  const isGone = (issue: CheckStatus['issues'][number]): boolean =>
    canDismiss(scenario, issue) &&
    !issue.capture.planned &&
    passed !== undefined &&
    passed.id !== issue.capture.attempt &&
    !asked.some((capture) => isAbout(history, issue, capture));
  return [...new Map(issues.filter(isGone).map(({ capture, verdict }) => [capture.question, verdict.id])).values()];
}

/** Whether neither the review page nor a dismissal can settle the check. */
function needsAnotherRun({ history, isThisCode }: Project, check: CheckStatus, dismissible: string[]): boolean {
  const { state, cause, waiting, issues, captures } = check;
  if (state === 'passed' || state === 'skipped' || cause === 'unjudged-screen') return false;
  if (issues.length > 0 && dismissible.includes(issues.at(-1)?.verdict.id ?? '')) return false;
  const judged = [
    ...issues.map(({ capture }) => capture),
    ...captures.filter((capture) => verdictOn(history, capture)),
  ];
  return !waiting.some(
    (capture) => confirms(history, capture, isThisCode) && judged.every(({ rank }) => rank < capture.rank),
  );
}

export function nextSteps(project: Project, entry: ScenarioStatus): string[] {
  const { history, isThisCode, code } = project;
  const { status, cause, scenario, checks, passed } = entry;
  if (status === 'clean') return [];
  const rerun = rerunCommand(project, [entry]);
  const dismissible = checks.flatMap((check) => noLongerAsked(project, entry, check));
  const damage = new Set([entry.damage, ...checks.map((check) => check.damage)].flatMap((each) => each?.id ?? []));
  const hasRun = passed !== undefined && ranOn(history, passed, isThisCode) && passed.stepsHash === scenario.stepsHash;
  const needsRun =
    cause !== undefined ||
    damage.size > 0 ||
    !hasRun ||
    checks.some((check) => needsAnotherRun(project, check, dismissible));
  const before =
    {
      failed: 'fix the failure, then run',
      unplannable: 'correct the checklist, then run',
      'no-steps': 'give it a step, then run',
      'all-skipped': 'pass at least one check in',
    }[cause as string] ??
    (status === 'has-issues' && dismissible.length === 0 ? 'fix the issue, then pass it in' : 'run');
  return [
    ...(code.problem === null
      ? []
      : [
          `let git read the project, or run "git init" in the folder that holds both the app and e2e/ (${firstLine(code.problem)})`,
        ]),
    ...(history.resultOf(passed?.id ?? '')?.changedFiles?.length
      ? [`if the app or a step writes those files, list them under "ignorePaths" in ${CONFIG_FILE}`]
      : []),
    ...(checks.some(({ waiting }) => waiting.length > 0) ? [`judge what waits: ${reviewCommand(project)}`] : []),
    ...(needsRun ? [`${before}: ${rerun}`] : []),
    ...dismissible.map((id) => `no step asks that any more; if that is right, dismiss it: ${dismissCommand(id)}`),
    ...(isDismissibleView(project, entry)
      ? [
          `or, if that view does not matter, dismiss what was found there: ${dismissCommand(project.views.toPick(scenario.ref.view, scenario.tags))}`,
        ]
      : []),
    ...[...damage].map((id) => `or, if no verdict was lost, dismiss the damage: ${dismissCommand(id)}`),
  ];
}
