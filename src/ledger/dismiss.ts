// Sets aside an issue that no run can close, damage that a person has looked into, or what a view that nobody wants has found.

import { bareId } from '../core/check-id.js';
import { VerifyError } from '../core/errors.js';
import { newId } from '../core/ids.js';
import { notesProblem } from '../core/limits.js';
import { keyInAnyView, placeOf, type Scenario, scenarioLabel } from '../core/scenario.js';
import { groupBy, plural } from '../core/text.js';
import { hasParts, parseView, viewId } from '../core/view.js';
import { isOpenFailure } from '../history/failures.js';
import { hasBadNews, stillWaiting } from '../history/gated-views.js';
import { type Issue, openIssues } from '../history/issues.js';
import { gateOf, type ScenarioStatus } from '../history/status.js';
import { CONFIG_FILE } from '../settings/config-file.js';
import { store } from './append.js';
import { reviewerName } from './give-verdict.js';
import type { Project } from './project.js';

interface Target {
  id: string;
  run: string;
  name: string;
}

/** A check that stands in the feature can be asked again, so its issue is for a pass to close. */
export function canDismiss({ checks }: Scenario, { slot, shared }: Issue): boolean {
  return shared || !checks.some((check) => check.kind === 'human' && check.slot === slot);
}

/** The open issues of the one check that `id` names, by an issue's id or by its own. */
function issuesNamed(project: Project, id: string): Target[] {
  const open = [...openIssues(project).byScenario].flatMap(([scenario, issues]) =>
    issues.map((issue) => ({ scenario, issue })),
  );
  const byIssueId = open.filter(({ issue }) => issue.verdict.id === id).slice(0, 1);
  const named =
    byIssueId.length > 0 ? byIssueId : open.filter(({ issue }) => issue.slot === id || bareId(issue.slot) === id);
  const [first] = named;
  if (!first)
    throw new VerifyError(
      `No open issue or damage has the id "${id}". cabinet-verify-report-status lists those that can be dismissed.`,
    );
  const nameOf = ({ scenario, issue }: typeof first): string =>
    `${issue.slot} in "${scenarioLabel(scenario.ref)}" (${placeOf(scenario.ref)})`;
  if (groupBy(named, nameOf).size > 1)
    throw new VerifyError(
      `"${id}" names several issues. Give the id of one:\n${named.map((each) => `  ${each.issue.verdict.id}  ${nameOf(each)}`).join('\n')}`,
    );
  if (!canDismiss(first.scenario, first.issue))
    throw new VerifyError(
      `The check ${nameOf(first)} is still in its feature, so only a pass closes its issue. Run the scenario and judge it, or delete the check.`,
    );
  const same = open.filter(
    (each) => nameOf(each) === nameOf(first) && each.issue.capture.question === first.issue.capture.question,
  );
  return [...new Set([...named, ...same])].map(({ issue }) => ({
    id: issue.verdict.id,
    run: issue.verdict.run,
    name: `the issue on ${nameOf(first)}`,
  }));
}

/** Damage, an acceptance, or the failure or issue of a scenario that no feature has. */
function outsideScenarios(project: Project, id: string): Target[] | undefined {
  const damage = project.history.get('damage', id);
  if (damage) return [{ id, run: damage.run, name: `the damage at ${damage.place}` }];
  const receipt = project.history.get('answer', id);
  if (receipt?.accepts) return [{ id, run: receipt.run, name: `the acceptance of ${receipt.by}` }];
  const { attempt } = gateOf(project).unlisted.find((news) => news.id === id) ?? {};
  return (
    attempt && [
      {
        id,
        run: attempt.run,
        name: `the ${attempt.id === id ? 'failure' : 'issue'} of "${scenarioLabel(attempt.scenario)}"`,
      },
    ]
  );
}

/** Not the view that a project with no `views` is walked in, whatever the variables say just now. */
export function isDismissibleView(project: Project, entry: ScenarioStatus): boolean {
  const { optional, ref } = entry.scenario;
  const isUsual = project.views.named.length === 0 && [undefined, project.views.home].includes(ref.view);
  return Boolean(optional) && !isUsual && hasBadNews(project, entry);
}

/** Every failure, issue and waiting screen of the view that `text` names, or of the unlisted ones with the parts that it spells out. */
function foundInView(project: Project, text: string): Target[] | undefined {
  const { named } = project.views;
  const view = parseView(text, named);
  if (!view) return undefined;
  const listed = named.map(viewId);
  const isMeant = ({ ref: { view: id } }: Scenario): boolean =>
    id === viewId(view) || (!view.name && !listed.includes(id) && hasParts(id, view));
  if (!project.scenarios.some(isMeant)) return undefined;
  const found = gateOf(project).scenarios.filter((entry) => isMeant(entry.scenario) && hasBadNews(project, entry));
  if (found.length === 0) throw new VerifyError(`Nothing is left to dismiss in the view "${text}".`);
  const unwanted = found.filter((entry) => isDismissibleView(project, entry));
  if (unwanted.length === 0)
    throw new VerifyError(
      `The project is verified in the view "${text}", so only a run that passes there puts it right. To drop a view, take it out of "views" in ${CONFIG_FILE}.`,
    );
  const views = [...new Set(unwanted.map(({ scenario }) => `"${scenario.ref.viewName}"`))];
  const { size } = new Set(unwanted.map(({ scenario }) => keyInAnyView(scenario.ref)));
  const name = `what was found in the ${views.length > 1 ? 'views' : 'view'} ${views.join(', ')}, in ${plural(size, 'scenario')}`;
  return unwanted
    .flatMap((entry) => [
      ...entry.attempts.filter((attempt) => isOpenFailure(project, attempt)),
      ...entry.checks.flatMap(({ issues }) => issues.map(({ verdict }) => verdict)),
      ...stillWaiting(project, entry),
    ])
    .map(({ id, run }) => ({ id, run, name }));
}

/** Returns what was dismissed, in words. */
export function dismiss(project: Project, id: string, reason: string): string {
  const problem = notesProblem(reason);
  if (problem) throw new VerifyError(`Not dismissed: ${problem}.`);
  const targets = outsideScenarios(project, id) ?? foundInView(project, id) ?? issuesNamed(project, id);
  const by = reviewerName(project.root);
  for (const { id: target, run } of targets)
    store(project, { type: 'dismissal', id: newId(), run, target, at: new Date().toISOString(), by, reason });
  return targets[0]?.name ?? id;
}
