// A run's report as text.

import { resolve } from 'node:path';
import { placeOf, scenarioLabel } from '../../core/scenario.js';
import { plural } from '../../core/text.js';
import { fileWithin } from '../../files/paths.js';
import { type Colors, fileLink, indent, inert, inertLine } from '../../terminal/style.js';
import { bannerLines, codeLabel, OTHER_ISSUES } from '../banner.js';
import { screensText } from '../changes.js';
import { type Finding, isAction, type RunReport, type ScenarioReport } from '../run-report.js';
import { byline, givenBy } from '../status-words.js';

function actionLines(
  c: Colors,
  root: string,
  { checkId, label, text, notes, scenario, row, flaky, verdict, change }: Finding,
): string[] {
  const picture = row.screenshotPath && fileWithin(root, 'screenshots', row.screenshotPath) ? row.screenshotPath : null;
  const place = change ? screensText(change) : `${scenarioLabel(scenario)}  ${placeOf(scenario)}`;
  return [
    `  ${c.red.bold(`✗ ${inertLine(checkId)} ${label}${flaky ? ', then passed on retry (flaky)' : ''}`)}  ${inertLine(text)}`,
    ...(notes ? [indent(inert(notes), 6)] : []),
    ...(scenario.file ? [c.dim(`      ${inertLine(place)}`)] : []),
    ...(verdict ? [c.dim(`      Raised ${inertLine(byline(verdict))}`)] : []),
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
    const { checkId, text, notes, verdict } = finding;
    const label = verdict && !isAction(finding) ? `${finding.label}, ${inertLine(givenBy(verdict))}` : finding.label;
    if (isAction(finding)) lines.push(`      ${inertLine(checkId)} ${c.red(label)}`);
    else lines.push(`      ${inertLine(checkId)} ${label}  ${c.dim(inertLine(text.split('\n', 1)[0] ?? ''))}`);
    if (notes && !isAction(finding)) lines.push(c.dim(indent(inert(notes), 8)));
  }
  return lines;
}

export function runText(c: Colors, root: string, report: RunReport): string {
  const section = (title: string, findings: Finding[] = []): string[] =>
    findings.length > 0
      ? ['', c.bold(`${title} (${findings.length})`), ...findings.flatMap((finding) => actionLines(c, root, finding))]
      : [];
  const scenarios = report.scenarios.filter(({ ref }) => ref.file || ref.title);
  return [
    `${c.bold(inertLine(report.runId))}  ${c.dim(inertLine([codeLabel(report), report.where].filter(Boolean).join(', ')))}`,
    ...section('Needs action', report.actions),
    ...section(OTHER_ISSUES, report.gate?.issues),
    ...(scenarios.length > 0
      ? ['', c.bold('Scenarios'), ...scenarios.flatMap((scenario) => scenarioLines(c, scenario))]
      : []),
    '',
    ...bannerLines(c, report, true),
  ].join('\n');
}
