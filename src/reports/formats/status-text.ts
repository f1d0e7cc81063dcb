// The status report as text.

import { placeOf, scenarioLabel } from '../../core/scenario.js';
import { plural, shortSha } from '../../core/text.js';
import { isUncommitted } from '../../git/code.js';
import { STATUSES } from '../../history/status.js';
import type { Project } from '../../ledger/project.js';
import type { Redact } from '../../secrets/registry.js';
import { type Colors, indent, inert, inertLine } from '../../terminal/style.js';
import { acceptanceLines } from '../acceptance-words.js';
import { closableText } from '../closable-tickets.js';
import type { Coverage } from '../coverage.js';
import { heardWords } from '../heard-words.js';
import { nextSteps, reviewCommand } from '../next-steps.js';
import type { SignOff } from '../sign-off/sign-off.js';
import { dismissalsOf, noteOn, passedBy, reasonsOf } from '../status-reasons.js';
import type { StatusReport } from '../status-report.js';
import { byline, StatusWords } from '../status-words.js';
import { coverageLines } from './coverage-text.js';
import { HEADINGS } from './sign-off-headings.js';

const MARGIN = 13;

function heading({ repository, code }: Project): string {
  const { gitSha, appVersion } = repository;
  const version = appVersion === null ? '' : `, app version ${inertLine(appVersion)}`;
  if (gitSha === 'unknown') return `Status (no git commit)${version}`;
  return `Status at ${shortSha(gitSha)}${isUncommitted(repository.describe(code)) ? ' with uncommitted changes' : ''}${version}`;
}

function sinceLines(c: Colors, { since, closed }: SignOff): string[] {
  if (!since) return [];
  const { title, summary, changes, lists, notCompared } = since;
  const block = (heading: string, items: string[]): string[] =>
    items.length > 0 ? [`  ${heading}`, ...items.map((item) => `    ${inertLine(item)}`)] : [];
  return [
    `${c.bold(inertLine(title))}: ${inertLine(summary)}`,
    ...block(
      HEADINGS.changed,
      changes.flatMap(({ screens, heading, details }) => [
        details.length > 0 ? `${heading} (${details.join('; ')})` : heading,
        ...screens.map(({ name, label }) => `  - ${name} (${label.toLowerCase()})`),
      ]),
    ),
    ...block(
      HEADINGS.fixed,
      closed.map(({ within, checkId, notes, text }) => `${within}: ${checkId} ${notes ?? text}`),
    ),
    ...[...lists, ...notCompared].flatMap((each) => block(each.title, each.items)),
    '',
  ];
}

export function statusText(
  c: Colors,
  report: StatusReport,
  redact: Redact,
  since: SignOff | null = null,
  coverage: Coverage | null = null,
): string {
  const { project } = report;
  const words = new StatusWords(project);
  const dismissals = dismissalsOf(project.history);
  const paint = { clean: c.green, stale: c.yellow, 'has-issues': c.red, unverdicted: c.magenta };
  const item = (sign: string, text: string): string =>
    indent(`${sign} ${indent(inert(redact(text)), 2).trimStart()}`, MARGIN);
  const lines = [c.bold(heading(project)), '', ...(since ? sinceLines(c, since) : [])];
  for (const entry of report.scenarios) {
    const { ref } = entry.scenario;
    const title = `${inertLine(scenarioLabel(ref))}${!entry.failure && entry.passed?.retry ? c.yellow(' (flaky)') : ''}`;
    lines.push(`${paint[entry.status](entry.status.padEnd(MARGIN))}${title}  ${c.dim(inertLine(placeOf(ref)))}`);
    for (const reason of reasonsOf(words, entry)) lines.push(item('-', reason));
    for (const line of passedBy(entry)) lines.push(c.dim(indent(inertLine(line), MARGIN)));
    for (const status of entry.checks.filter(noteOn))
      lines.push(c.yellow(item('note:', `${status.check.slot} ${noteOn(status)}`)));
    for (const { checkId, notes, dismissal } of dismissals(ref)) {
      const issue = `${checkId} had an issue${notes ? ` (${notes})` : ''}`;
      lines.push(
        c.yellow(item('note:', `${issue}, dismissed ${byline({ ...dismissal, via: null })}: ${dismissal.reason}`)),
      );
    }
    for (const step of nextSteps(project, entry)) lines.push(c.cyan(item('→', step)));
  }
  if (report.scenarios.length > 0) lines.push('');
  if (coverage) lines.push(...coverageLines(c, coverage));
  for (const problem of report.problems) lines.push(`${c.red('problem:')} ${inert(redact(problem))}`);
  if (project.code.problem !== null)
    lines.push(`${c.red('problem:')} git cannot tell the code: ${inert(project.code.problem)}`);
  const waiting = report.scenarios.flatMap(({ checks }) => checks.flatMap((check) => check.waiting)).length;
  if (waiting > 0)
    lines.push(`To judge the ${plural(waiting, 'waiting check')}:`, `  ${inertLine(reviewCommand(project))}`);
  if (report.rerun) lines.push('To rerun what is not clean:', `  ${inertLine(report.rerun)}`);
  for (const ticket of report.closable) lines.push(inertLine(redact(closableText(ticket))));
  lines.push(...acceptanceLines(project, report.accepted).map((line) => inertLine(redact(line))));
  lines.push(...heardWords(report.heard).map((words) => c.yellow(words)));
  if (lines.at(-1) !== '') lines.push('');
  lines.push(STATUSES.map((status) => `${report.counts[status]} ${status}`).join(', '));
  return lines.join('\n');
}
