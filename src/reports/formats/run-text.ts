// A run's report as text and as JSON.
import { resolve } from 'node:path';
import { placeOf, scenarioLabel } from '../../core/scenario.js';
import { plural } from '../../core/text.js';
import { fileWithin } from '../../files/paths.js';
import { type Colors, fileLink, indent, inert, inertLine } from '../../terminal/style.js';
import { bannerLines, codeLabel } from '../banner.js';
import { type Finding, isAction, type RunReport, type ScenarioReport } from '../run-report.js';

function actionLines(
  c: Colors,
  root: string,
  { checkId, label, text, notes, scenario, row, flaky }: Finding,
): string[] {
  const picture = row.screenshotPath && fileWithin(root, 'screenshots', row.screenshotPath) ? row.screenshotPath : null;
  return [
    `  ${c.red.bold(`✗ ${inertLine(checkId)} ${label}${flaky ? ', then passed on retry (flaky)' : ''}`)}  ${inertLine(text)}`,
    ...(notes ? [indent(inert(notes), 6)] : []),
    ...(scenario.file ? [c.dim(`      ${inertLine(`${scenarioLabel(scenario)}  ${placeOf(scenario)}`)}`)] : []),
    ...(picture ? [`      ${fileLink(c, resolve(root, picture), picture)}`] : []),
  ];
}

function scenarioLines(c: Colors, { ref, outcome, flaky, findings, autoPassed }: ScenarioReport): string[] {
  const sign =
    outcome === 'PASSED' ? c.green('✓') : outcome === 'FAILED' || outcome === 'ISSUES' ? c.red('✗') : c.yellow('○');
  const extra = flaky ? c.yellow(' (flaky)') : outcome === 'INTERRUPTED' ? c.yellow(' (unfinished)') : '';
  const lines = [`  ${sign} ${inertLine(scenarioLabel(ref))}${extra}  ${c.dim(inertLine(placeOf(ref)))}`];
  if (autoPassed.length > 0) lines.push(c.dim(`      ${plural(autoPassed.length, 'automatic check')} passed`));
  for (const finding of findings) {
    const { checkId, label, text, notes, kind } = finding;
    if (isAction(finding)) lines.push(`      ${inertLine(checkId)} ${c.red(label)}`);
    else lines.push(`      ${inertLine(checkId)} ${label}  ${c.dim(inertLine(text.split('\n', 1)[0] ?? ''))}`);
    if (notes && ['pass', 'skip', 'model-pass', 'model-skip'].includes(kind))
      lines.push(c.dim(indent(inert(notes), 8)));
  }
  return lines;
}

export function runText(c: Colors, root: string, report: RunReport): string {
  const { actions } = report;
  const scenarios = report.scenarios.filter(({ ref }) => ref.file || ref.title);
  return [
    `${c.bold(inertLine(report.runId))}  ${c.dim(inertLine(codeLabel(report)))}`,
    ...(actions.length > 0
      ? ['', c.bold(`Needs action (${actions.length})`), ...actions.flatMap((action) => actionLines(c, root, action))]
      : []),
    ...(scenarios.length > 0
      ? ['', c.bold('Scenarios'), ...scenarios.flatMap((scenario) => scenarioLines(c, scenario))]
      : []),
    '',
    ...bannerLines(c, report, true),
  ].join('\n');
}

/** An action is its row, with what the sidecar adds. */
export function actionJson({ row, scenario, text, flaky }: Finding): object {
  return { ...row, line: scenario.line || null, example: scenario.example, question: text, flaky };
}

export function runJson(report: RunReport): object {
  const {
    runId,
    runStartedAt,
    gitSha,
    uncommitted,
    outcome,
    finished,
    missingShards,
    remarks,
    tally,
    costUsd,
    rows,
    warnings,
  } = report;
  return {
    run: { runId, runStartedAt, gitSha, uncommitted, finished, missingShards },
    runId,
    outcome,
    remarks,
    counts: tally,
    costUsd,
    scenarios: report.scenarios.map(({ ref, outcome, flaky }) => ({
      file: ref.file,
      line: ref.line || null,
      title: ref.title,
      example: ref.example,
      outcome,
      flaky,
    })),
    rows,
    actions: report.actions.map(actionJson),
    warnings,
  };
}
