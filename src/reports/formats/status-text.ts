// The status report as text and as JSON.

import { placeOf, scenarioLabel } from '../../core/scenario.js';
import type { Redact } from '../../core/secrets.js';
import { plural, shortSha } from '../../core/text.js';
import type { CheckStanding } from '../../history/check-status.js';
import { type ScenarioStatus, STATUSES } from '../../history/status.js';
import { type Colors, indent, inert, inertLine } from '../../terminal/style.js';
import type { StatusReport } from '../status-report.js';

const MARGIN = 13;

function checkReason({ check, state, reason, mark }: CheckStanding): string[] {
  const notes = state === 'issue' && mark?.row.notes;
  return reason ? [`${check.slot} ${reason}${notes ? `: ${notes}` : ''}`] : [];
}

/** Everything that keeps a scenario from being clean. */
function reasonsOf({ reasons, checks }: ScenarioStatus): string[] {
  const neverRun = reasons[0] === 'never run';
  const telling = checks.filter(({ reason }) => !(neverRun && reason === 'never judged'));
  return [...reasons, ...telling.flatMap(checkReason)];
}

export function statusText(c: Colors, report: StatusReport, redact: Redact): string {
  const paint = { clean: c.green, stale: c.yellow, 'has-issues': c.red, unverdicted: c.magenta };
  const { gitSha, tree } = report.code;
  const lines = [
    c.bold(
      gitSha === 'unknown'
        ? 'Status (no git commit)'
        : `Status at ${shortSha(gitSha)}${tree ? ' with uncommitted changes' : ''}`,
    ),
    '',
  ];
  for (const entry of report.scenarios) {
    const { ref } = entry.scenario;
    const title = `${inertLine(scenarioLabel(ref))}${entry.flaky ? c.yellow(' (flaky)') : ''}`;
    lines.push(`${paint[entry.status](entry.status.padEnd(MARGIN))}${title}  ${c.dim(inertLine(placeOf(ref)))}`);
    for (const reason of reasonsOf(entry))
      lines.push(indent(`- ${indent(inert(redact(reason)), 2).trimStart()}`, MARGIN));
    for (const { check, note } of entry.checks)
      if (note) lines.push(c.yellow(indent(inertLine(`note: ${check.slot} ${note}`), MARGIN)));
  }
  if (report.scenarios.length > 0) lines.push('');
  for (const problem of report.problems) lines.push(`${c.red('problem:')} ${inert(redact(problem))}`);
  const waiting = report.scenarios.flatMap(({ checks }) => checks.filter((check) => check.waiting)).length;
  if (waiting > 0) lines.push(`To judge the ${plural(waiting, 'waiting check')}:`, '  npx cabinet-verify-review');
  if (report.rerun) lines.push('To rerun what is not clean:', `  ${inertLine(report.rerun)}`);
  if (lines.at(-1) !== '') lines.push('');
  lines.push(STATUSES.map((status) => `${report.counts[status]} ${status}`).join(', '));
  return lines.join('\n');
}

export function statusJson(report: StatusReport, redact: Redact): object {
  const scenarios = report.scenarios.map((entry) => {
    const { ref, tags } = entry.scenario;
    const checks = entry.checks.map(({ check, state, reason, note, mark, waiting }) => ({
      checkId: check.id,
      kind: check.kind,
      line: check.line,
      pathHash: check.pathHash,
      state,
      reason: reason ?? note ?? null,
      verdict: mark?.row.verdict ?? null,
      notes: mark?.row.notes ? redact(mark.row.notes) : null,
      runId: mark?.runId ?? null,
      waiting: waiting !== undefined,
    }));
    const { file, line, title, example, role } = ref;
    return {
      file,
      line,
      title,
      status: entry.status,
      checks,
      example,
      role,
      tags,
      flaky: entry.flaky,
      reasons: reasonsOf(entry).map(redact),
    };
  });
  const { counts, problems, warnings, rerun } = report;
  return { scenarios, counts, problems: problems.map(redact), warnings, rerun };
}
