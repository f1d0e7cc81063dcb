// A run as Markdown, for a pull request.
import { placeOf, scenarioLabel } from '../../core/scenario.js';
import { dollars } from '../../core/text.js';
import { codeLabel, summaryLines, tallyText } from '../banner.js';
import type { RunReport } from '../run-report.js';
import { escapeMarkdown as md } from './escape.js';

const SIGNS = { PASSED: '✅', FAILED: '❌', ISSUES: '❌', UNJUDGED: '⚠️', INTERRUPTED: '⚠️' };

function table(head: string[], rows: string[][]): string[] {
  return [head, head.map(() => '---'), ...rows.map((row) => row.map(md))].map((cells) => `| ${cells.join(' | ')} |`);
}

export function runMarkdown(report: RunReport): string {
  const actions = report.actions.map(({ checkId, label, flaky, scenario, text, notes }) => [
    checkId,
    flaky ? `${label} (flaky)` : label,
    scenarioLabel(scenario),
    text,
    notes ?? '',
  ]);
  const scenarios = report.scenarios.map(({ ref, outcome, findings }) => {
    const checks = findings.map(({ checkId, label }) => `${checkId} ${label}`).join('\n');
    return [`${SIGNS[outcome]} ${outcome.toLowerCase()}`, scenarioLabel(ref), placeOf(ref), checks];
  });
  return [
    `## ${SIGNS[report.outcome]} Walkthroughs: ${report.outcome}`,
    '',
    ...[
      `${tallyText(report.tally)}.`,
      ...summaryLines(report),
      `Total cost: ${dollars(report.costUsd)}.`,
      `Run ${report.runId}, ${codeLabel(report)}.`,
    ].map((line) => `- ${md(line)}`),
    ...(actions.length > 0
      ? ['', '### Needs action', '', ...table(['Check', 'Verdict', 'Scenario', 'What was checked', 'Notes'], actions)]
      : []),
    ...(scenarios.length > 0
      ? ['', '### Scenarios', '', ...table(['Result', 'Scenario', 'File', 'Checks'], scenarios)]
      : []),
  ].join('\n');
}
