// cabinet-verify-report-status: where every scenario stands, and the release gate.

import { UsageError } from '../core/errors.js';
import { tagFilter } from '../features/tags.js';
import { dismiss } from '../ledger/dismiss.js';
import { loadProject } from '../ledger/project.js';
import { coverageOf } from '../reports/coverage.js';
import { signOffHtml } from '../reports/formats/sign-off-html.js';
import { signOffMarkdown } from '../reports/formats/sign-off-markdown.js';
import { statusJson } from '../reports/formats/status-json.js';
import { statusJunit } from '../reports/formats/status-junit.js';
import { statusText } from '../reports/formats/status-text.js';
import { signOffOf } from '../reports/sign-off/sign-off.js';
import { sinceRelease } from '../reports/since/since.js';
import { statusReport } from '../reports/status-report.js';
import { redactAll } from '../secrets/redact-data.js';
import { inertJson, inertLine } from '../terminal/style.js';
import { catchUp, unheardRecord } from './catch-up.js';
import type { Command } from './command.js';
import { checkExportNames, exportFile, warnIfCode } from './export-file.js';

const options = {
  check: { type: 'boolean' },
  offline: { type: 'boolean' },
  tags: { type: 'string' },
  json: { type: 'boolean' },
  html: { type: 'string' },
  markdown: { type: 'string' },
  junit: { type: 'string' },
  coverage: { type: 'boolean' },
  since: { type: 'string' },
  dismiss: { type: 'string' },
  reason: { type: 'string' },
} as const;

export const reportStatusCommand: Command<typeof options> = {
  name: 'cabinet-verify-report-status',
  options,
  help: `Usage: cabinet-verify-report-status [options]

Lists every scenario as clean, stale, has-issues or unverdicted, and says why.
In a clone that has synced, --check and the exports first take in the team's record.
In one that has not, they say to sync first if origin has such a record.

  --check                     Exit 1 unless every selected scenario is clean
  --offline                   Go by what is in this folder, without asking the remote
  --tags EXPR                 Select scenarios, as in '@free and not @manual'
  --json                      Print the report as JSON
  --html FILE                 Also write the sign-off page: the whole release, for a client
  --markdown FILE             Also write that as Markdown
  --junit FILE                Also write JUnit XML, which fails unless the gate is open
  --since REF                 Lead with what differs from that tag, commit or app version
  --coverage                  Also list the app's pages that no scenario visits or judges
  --dismiss ID --reason TEXT  First set aside an issue that no step asks about any more, damage, or a view`,

  async run({ root, flags, c, redact, print, warn }): Promise<number> {
    const { html, markdown, junit } = flags;
    checkExportNames({ html, markdown, junit });
    if (flags.since?.trim() === '') throw new UsageError('--since needs the tag or commit of an earlier release.');
    const selects = flags.tags === undefined ? (): boolean => true : tagFilter(flags.tags);
    if (flags.dismiss !== undefined || flags.reason !== undefined) {
      const [id, reason] = [flags.dismiss?.trim(), flags.reason?.trim()];
      if (!id || !reason || reason === '…')
        throw new UsageError('--dismiss ID and --reason TEXT go together. Say in the reason why it no longer matters.');
      process.stderr.write(`Dismissed ${inertLine(dismiss(loadProject(root), id, reason))}.\n`);
    }
    const isOffline = flags.offline === true || !(flags.check || html || markdown || junit);
    const { project, heard } = await catchUp(root, isOffline, warn);
    const own = statusReport(project, selects, heard);
    const unheard = own.open && !heard && !isOffline ? await unheardRecord(root) : null;
    const report = unheard ? { ...own, open: false, problems: [unheard] } : own;
    for (const warning of report.warnings) warn(warning);
    const since = flags.since === undefined ? null : await sinceRelease(report, flags.since.trim(), selects);
    const isSigned = Boolean(since || html || markdown || junit);
    const pages =
      isSigned || flags.coverage
        ? coverageOf(project, report.scenarios, (flags.coverage && since?.pages()) || null)
        : null;
    const coverage = flags.coverage ? pages : null;
    const signOff = isSigned ? redactAll(signOffOf(report, since, pages, flags.coverage), redact) : null;
    if (signOff && html) await exportFile(html, signOffHtml(root, signOff));
    if (signOff && markdown) await exportFile(markdown, signOffMarkdown(signOff));
    if (signOff && junit) await exportFile(junit, statusJunit(report, signOff, redact));
    warnIfCode(report.project, [html, markdown, junit], warn);
    print(
      flags.json
        ? inertJson({ ...statusJson(report, redact, since), coverage })
        : statusText(c, report, redact, signOff?.since, coverage),
    );
    return (flags.check && !report.open) || heard?.problems.length || unheard ? 1 : 0;
  },
};
