// cabinet-verify-report-last: one run's report, in each of its forms.

import { UsageError, VerifyError } from '../core/errors.js';
import { shellQuote } from '../core/text.js';
import { fileActions, runsLeftToFile } from '../filing/file-actions.js';
import { findTracker } from '../filing/trackers.js';
import { mergeRuns } from '../ledger/merge.js';
import { loadProject, type ProjectOptions, prunedRun, runNamed } from '../ledger/project.js';
import { lastRunOf } from '../ledger/run-entry.js';
import { settle } from '../ledger/settle.js';
import { closableText } from '../reports/closable-tickets.js';
import { runHtml } from '../reports/formats/run-html.js';
import { runJson } from '../reports/formats/run-json.js';
import { runJunit } from '../reports/formats/run-junit.js';
import { runMarkdown } from '../reports/formats/run-markdown.js';
import { runText } from '../reports/formats/run-text.js';
import { loadRunReport, type RunReport } from '../reports/run-report.js';
import { fromHere } from '../terminal/commands.js';
import { inert, inertJson, inertLine } from '../terminal/style.js';
import type { Command, Context } from './command.js';
import { checkExportNames, exportFile, warnIfCode } from './export-file.js';

const options = {
  json: { type: 'boolean' },
  markdown: { type: 'boolean' },
  html: { type: 'string' },
  junit: { type: 'string' },
  merge: { type: 'boolean' },
  'file-actions': { type: 'boolean' },
  'include-notes': { type: 'boolean' },
  'dry-run': { type: 'boolean' },
} as const;

type Own = Context<typeof options>;

function checkUsage({ flags, positionals }: Own): void {
  if ([flags.json, flags.markdown, flags['file-actions']].filter(Boolean).length > 1)
    throw new UsageError('Choose one of --json, --markdown and --file-actions.');
  if ((flags['dry-run'] || flags['include-notes']) && !flags['file-actions'])
    throw new UsageError('--dry-run and --include-notes go with --file-actions.');
  if (flags.merge && positionals.length === 0) throw new UsageError('--merge needs at least one folder.');
  if (!flags.merge && positionals.length > 1) throw new UsageError('Name one run at most.');
  checkExportNames({ html: flags.html, junit: flags.junit });
}

async function chooseRun({ root, flags, positionals, warn }: Own): Promise<ProjectOptions['run']> {
  if (!flags.merge) return runNamed(root, positionals[0]);
  const { runIds, warnings } = mergeRuns(root, positionals);
  for (const warning of warnings) warn(warning);
  await settle(root);
  return (runs) => lastRunOf(runs.filter(({ id }) => runIds.includes(id)));
}

async function file({ root, flags, c, redact, print, warn }: Own, report: RunReport): Promise<number> {
  const tracker = findTracker(root, process.env);
  const how = { tracker, redact, warn, includeNotes: flags['include-notes'], dryRun: flags['dry-run'] };
  const filings = await fileActions(root, report.runId, how);
  for (const { state, title, detail } of filings) {
    print(`${(state === 'failed' ? c.red : state === 'filed' ? c.green : c.dim)(state.padEnd(15))}${title}`);
    if (detail) print(c.dim(`${' '.repeat(15)}${state === 'failed' ? inert(detail) : inertLine(detail)}`));
  }
  const failed = filings.some(({ state }) => state === 'failed');
  if (filings.length === 0) print(`Nothing to file in ${inertLine(report.runId)}.`);
  for (const run of runsLeftToFile(root, report.runId, how))
    print(
      inertLine(
        `Another run has something open that is not filed: ${fromHere(`npm run report:last -- ${shellQuote(run)} --file-actions`)}`,
      ),
    );
  for (const ticket of report.gate?.closable ?? []) print(inertLine(closableText(ticket)));
  if (failed) print(`Run this again to retry what ${tracker?.name} refused; nothing is filed twice.`);
  return failed ? 1 : 0;
}

export const reportLastCommand: Command<typeof options> = {
  name: 'cabinet-verify-report-last',
  options,
  takesArguments: true,
  help: `Usage: cabinet-verify-report-last [runId] [options]
       cabinet-verify-report-last --merge DIR... [options]

Reports on the latest run, or on the one named: issues and failures first.

  --json           Print the report as JSON
  --markdown       Print it as Markdown, for a pull request
  --html FILE      Also write this run as a page; report-status has the release's
  --junit FILE     Also write JUnit XML
  --merge DIR...   First bring in the runs of other folders, such as shards
  --file-actions   File each issue and failure in the project's tracker, once
  --include-notes  With --file-actions: file N verdicts too
  --dry-run        With --file-actions: only say what would be filed`,

  async run(context): Promise<number> {
    const { root, flags, c, redact, print, warn } = context;
    checkUsage(context);
    const project = loadProject(root, { run: await chooseRun(context), quick: true });
    if (!project.run) throw new VerifyError('The merged folders hold no run that can be read.');
    if (project.pruned.runs.has(project.run.id)) throw prunedRun(root, project.run.id);
    const report = loadRunReport(project, project.run, redact);
    for (const warning of report.warnings) warn(warning);
    if (flags.html) await exportFile(flags.html, runHtml(root, report));
    if (flags.junit) await exportFile(flags.junit, runJunit(report));
    warnIfCode(project, [flags.html, flags.junit], warn);
    if (flags['file-actions']) return file(context, report);
    if (flags.markdown) print(runMarkdown(report));
    else print(flags.json ? inertJson(runJson(report)) : runText(c, root, report));
    return flags.merge && report.missingShards.length > 0 ? 1 : 0;
  },
};
