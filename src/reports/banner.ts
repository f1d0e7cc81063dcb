// The lines that close a run and its report.

import { firstLine } from '../core/errors.js';
import { dollars, plural, shortSha } from '../core/text.js';
import type { Outcome } from '../history/run-outcome.js';
import { binCommand, fromHere } from '../terminal/commands.js';
import { type Colors, inert } from '../terminal/style.js';
import { closableText } from './closable-tickets.js';
import type { GateSummary, RunReport } from './run-report.js';
import type { Tally } from './tally.js';

export const OTHER_ISSUES = 'Open issues from other runs';

export function codeLabel({ gitSha, uncommitted }: Pick<RunReport, 'gitSha' | 'uncommitted'>): string {
  return gitSha === 'unknown'
    ? 'no git commit'
    : `commit ${shortSha(gitSha)}${uncommitted ? ' with uncommitted changes' : ''}`;
}

export function tallyText(tally: Tally): string {
  const counted: [number, string][] = [
    [tally.failed, plural(tally.failed, 'failure')],
    [tally.issues, plural(tally.issues, 'issue')],
    [tally.unjudged, `${tally.unjudged} not judged by a person`],
    [tally.autoPassed, `${plural(tally.autoPassed, 'automatic check')} passed`],
    [tally.passed, `${tally.passed} passed by a person`],
    [tally.skipped, `${tally.skipped} skipped`],
    [tally.flaky, `${tally.flaky} flaky`],
  ];
  return [plural(tally.scenarios, 'scenario'), ...counted.flatMap(([count, text]) => (count > 0 ? text : []))].join(
    ', ',
  );
}

function totalOf({ counts }: GateSummary): number {
  return Object.values(counts).reduce((sum, count) => sum + count, 0);
}

export function isPartial(gate: GateSummary): boolean {
  return gate.covered < totalOf(gate);
}

/** `1 of 5 scenarios` */
export function coverageText(gate: GateSummary): string {
  return `${gate.covered} of ${plural(totalOf(gate), 'scenario')}`;
}

function outsideText({ outside }: GateSummary): string[] {
  const causes = [
    outside['has-issues'] > 0 && `${plural(outside['has-issues'], 'scenario')} with issues`,
    outside.stale > 0 && plural(outside.stale, 'stale scenario'),
    outside.unverdicted > 0 && plural(outside.unverdicted, 'unverdicted scenario'),
    outside.problems > 0 && plural(outside.problems, 'problem'),
  ].filter(Boolean);
  return causes.length > 0 ? [`Outside this run, it is kept shut by ${causes.join(', ')}.`] : [];
}

function gateText(gate: GateSummary): string {
  const { open, counts, problems } = gate;
  const total = totalOf(gate);
  if (open) return `The release gate is open: ${total === 1 ? 'the scenario is' : `all ${total} scenarios are`} clean.`;
  const why =
    counts.clean < total ? `${counts.clean} of ${plural(total, 'scenario')} clean` : firstLine(problems[0] ?? '');
  return `The release gate is shut: ${why}. See ${fromHere('npm run report:status')}`;
}

/** The facts under the outcome, as plain sentences. */
export function summaryLines(report: RunReport): string[] {
  const { tally, remarks, gate } = report;
  const findings = report.scenarios.flatMap((scenario) => scenario.findings);
  const blind = report.scenarios
    .flatMap(({ answers }) => answers)
    .filter(({ kind, capture }) => kind === 'reused' && capture.handling === 'blind').length;
  const decided = report.scenarios.flatMap(({ answers }) => answers).filter(({ isDecided }) => isDecided).length;
  const models = findings.filter(({ row }) => row.source === 'claude').length;
  const notes = [
    ...(blind > 0 ? [`${blind} reused with no picture compared`] : []),
    ...(decided > 0 ? [`${decided} more settled by decisions on their changes`] : []),
    ...(models > 0 ? [`${models} answered by a model`] : []),
  ];
  const hasHumanChecks = findings.some(({ row }) => row.source !== 'auto');
  return [
    ...remarks,
    ...(gate && isPartial(gate) ? [`This run was partial: it covered ${coverageText(gate)}.`] : []),
    ...(gate?.isThisCode === false && report.gitSha !== 'unknown'
      ? ['This run was made on other code than is here now.']
      : []),
    ...(hasHumanChecks
      ? [
          `Human checks: ${tally.reused} reused, ${tally.asked} asked${notes.length > 0 ? ` (${notes.join('; ')})` : ''}.`,
        ]
      : []),
    ...(gate
      ? [gateText(gate), ...(gate.open ? gate.heard : []), ...outsideText(gate), ...gate.closable.map(closableText)]
      : []),
  ];
}

function paintOutcome(c: Colors, outcome: Outcome): string {
  const paint = { PASSED: c.green, FAILED: c.red, ISSUES: c.red, UNJUDGED: c.yellow, INTERRUPTED: c.yellow }[outcome];
  return c.level > 0 ? paint.inverse.bold(` ${outcome} `) : outcome;
}

export function bannerLines(c: Colors, report: RunReport, alwaysCost: boolean): string[] {
  const { waiting } = report.tally;
  const decisions = report.gate?.decisions ?? waiting;
  const fewer = decisions < waiting ? `, in ${plural(decisions, 'decision')}` : '';
  return [
    `${paintOutcome(c, report.outcome)}  ${tallyText(report.tally)}`,
    ...summaryLines(report).map((line) => `  ${inert(line)}`),
    ...(waiting > 0
      ? [`  ${plural(waiting, 'check')} waiting for review${fewer}: ${c.bold(fromHere(binCommand('review')))}`]
      : []),
    ...(alwaysCost || report.costUsd > 0 ? [`  Total cost: ${dollars(report.costUsd)}`] : []),
  ];
}
