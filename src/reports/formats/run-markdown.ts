// A run as Markdown, for a pull request.
import { placeOf, scenarioLabel } from '../../core/scenario.js';
import { dollars, plural } from '../../core/text.js';
import { codeLabel, OTHER_ISSUES, summaryLines, tallyText } from '../banner.js';
import { screenNames } from '../changes.js';
import { type Finding, isAction, type RunReport } from '../run-report.js';
import { escapeMarkdown as md } from './escape.js';

const SIGNS = { PASSED: '✅', FAILED: '❌', ISSUES: '❌', UNJUDGED: '⚠️', INTERRUPTED: '⚠️' };

function table(head: string[], rows: string[][]): string[] {
  return [head, head.map(() => '---'), ...rows.map((row) => row.map(md))].map((cells) => `| ${cells.join(' | ')} |`);
}

function actionTable(title: string, findings: Finding[] = []): string[] {
  const rows = findings.map(({ checkId, label, flaky, scenario, text, notes, change }) => [
    change ? plural(change.screens.length, 'screen') : checkId,
    flaky ? `${label} (flaky)` : label,
    change ? screenNames(change).join('\n') : scenarioLabel(scenario),
    text,
    notes ?? '',
  ]);
  return rows.length > 0
    ? ['', `### ${title}`, '', ...table(['Check', 'Verdict', 'Scenario', 'What was checked', 'Notes'], rows)]
    : [];
}

export function runMarkdown(report: RunReport): string {
  const scenarios = report.scenarios.map(({ ref, outcome, findings }) => {
    const checks = findings
      .map(
        (finding) =>
          `${finding.checkId} ${finding.label}${finding.notes && !isAction(finding) ? `: ${finding.notes}` : ''}`,
      )
      .join('\n');
    return [`${SIGNS[outcome]} ${outcome.toLowerCase()}`, scenarioLabel(ref), placeOf(ref), checks];
  });
  return [
    report.outcome === 'PASSED' && report.gate?.open === false
      ? `## ${SIGNS.UNJUDGED} Walkthroughs: this run passed, but the release gate is shut`
      : `## ${SIGNS[report.outcome]} Walkthroughs: ${report.outcome}`,
    '',
    ...[
      `${tallyText(report.tally)}.`,
      ...summaryLines(report),
      `Total cost: ${dollars(report.costUsd)}.`,
      `Run ${report.runId}, ${codeLabel(report)}.`,
    ].map((line) => `- ${md(line)}`),
    ...actionTable('Needs action', report.actions),
    ...actionTable(OTHER_ISSUES, report.gate?.issues),
    ...(scenarios.length > 0
      ? ['', '### Scenarios', '', ...table(['Result', 'Scenario', 'File', 'Checks'], scenarios)]
      : []),
  ].join('\n');
}
