// cabinet-verify-report-status: where every scenario stands, and the release gate.

import { existsSync } from 'node:fs';
import { UsageError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { tagFilter } from '../features/tags.js';
import { readText } from '../files/text-file.js';
import { whileLocked } from '../ledger/append.js';
import { dismiss } from '../ledger/dismiss.js';
import { loadProject } from '../ledger/project.js';
import { coverageOf } from '../reports/coverage.js';
import { signOffHtml } from '../reports/formats/sign-off-html.js';
import { signOffMarkdown } from '../reports/formats/sign-off-markdown.js';
import { statusJson } from '../reports/formats/status-json.js';
import { statusJunit } from '../reports/formats/status-junit.js';
import { statusText } from '../reports/formats/status-text.js';
import { signOffOf } from '../reports/sign-off/sign-off.js';
import { findRelease, runsSetAside, usualRelease } from '../reports/since/release.js';
import { sinceRelease } from '../reports/since/since.js';
import { statusReport } from '../reports/status-report.js';
import { inertJson, inertLine } from '../terminal/style.js';
import { bringRuns, catchUp, unheardRecord } from './catch-up.js';
import type { Command } from './command.js';
import { checkExportNames, exportFile, warnIfCode } from './export-file.js';

const options = {
  check: { type: 'boolean' },
  accepted: { type: 'boolean' },
  offline: { type: 'boolean' },
  tags: { type: 'string' },
  json: { type: 'boolean' },
  html: { type: 'string' },
  markdown: { type: 'string' },
  junit: { type: 'string' },
  notes: { type: 'string' },
  coverage: { type: 'boolean' },
  since: { type: 'string' },
  dismiss: { type: 'string' },
  reason: { type: 'string' },
} as const;

const NOT_ACCEPTED = {
  wholly: 'Nobody has accepted this code. Send the sign-off page (--html), and import the answer.',
  partly: 'The acceptance does not hold for all of this. Settle what is named above, or send a new sign-off page.',
};

function readNotes(path: string): string {
  if (!existsSync(path)) throw new UsageError(`--notes needs a Markdown file, and there is no "${path}".`);
  return readText(path, LIMITS.notesBytes).replace(/\r\n?/g, '\n');
}

export const reportStatusCommand: Command<typeof options> = {
  name: 'cabinet-verify-report-status',
  options,
  help: `Usage: cabinet-verify-report-status [options]

Lists every scenario as clean, stale, has-issues or unverdicted, and says why.
In a clone that has synced, --check and the exports first take in the team's record.
In one that has not, they say to sync first if origin has such a record.

  --check                     Exit 1 unless every selected scenario is clean
  --accepted                  With --check: also needs an acceptance of this code, and no open objection
  --offline                   Go by what is in this folder, without asking the remote
  --tags EXPR                 Select scenarios, as in '@free and not @manual'
  --json                      Print the report as JSON
  --html FILE                 Also write the sign-off page: the whole release, for a client
  --markdown FILE             Also write that as Markdown
  --junit FILE                Also write JUnit XML, which fails unless the gate is open
  --notes FILE                Put this Markdown on top of the sign-off
  --since REF                 Lead with what differs from that tag, commit or app version,
                              or with "accepted" from the last accepted release
  --coverage                  Also list the app's pages that no scenario visits or judges
  --dismiss ID --reason TEXT  First set aside an issue that no step asks about any more, damage,
                              a view, or an acceptance`,

  async run({ root, flags, c, redact, print, warn }): Promise<number> {
    const { html, markdown, junit } = flags;
    checkExportNames({ html, markdown, junit }, flags.notes);
    if (flags.since?.trim() === '') throw new UsageError('--since needs the tag or commit of an earlier release.');
    if (flags.accepted && !flags.check) throw new UsageError('--accepted goes with --check.');
    if (flags.notes !== undefined && !html && !markdown)
      throw new UsageError('--notes goes with --html or --markdown.');
    const notes = flags.notes === undefined ? null : readNotes(flags.notes);
    const selects = flags.tags === undefined ? (): boolean => true : tagFilter(flags.tags);
    if (flags.dismiss !== undefined || flags.reason !== undefined) {
      const [id, reason] = [flags.dismiss?.trim(), flags.reason?.trim()];
      if (!id || !reason || reason === '…')
        throw new UsageError('--dismiss ID and --reason TEXT go together. Say in the reason why it no longer matters.');
      const dismissed = await whileLocked(root, () => dismiss(loadProject(root), id, reason));
      process.stderr.write(`Dismissed ${inertLine(dismissed)}.\n`);
    }
    const isOffline = flags.offline === true || !(flags.check || html || markdown || junit);
    const { project: first, heard } = await catchUp(root, isOffline, warn);
    const before = statusReport(first, selects, heard);
    const compares = !flags.offline && Boolean(flags.since ?? html ?? markdown);
    const hasMore =
      compares && (await bringRuns(root, (lacking) => runsSetAside(before, flags.since?.trim(), lacking), warn));
    const own = hasMore ? statusReport(loadProject(root), selects, heard) : before;
    const { project } = own;
    const unheard = own.open && !heard && !isOffline ? await unheardRecord(root) : null;
    const report = unheard ? { ...own, open: false, problems: [unheard] } : own;
    for (const warning of report.warnings) warn(warning);
    const named = flags.since === undefined ? null : findRelease(report, flags.since.trim());
    const release = named ?? (html || markdown ? usualRelease(report) : null);
    const since = release && (await sinceRelease(report, release, selects));
    const isSigned = Boolean(since || html || markdown || junit);
    const pages =
      isSigned || flags.coverage
        ? coverageOf(project, report.scenarios, (flags.coverage && since?.pages()) || null)
        : null;
    const coverage = flags.coverage ? pages : null;
    const signOff = isSigned
      ? signOffOf(report, { since, selects, coverage: pages, listsPages: flags.coverage, notes, redact })
      : null;
    if (signOff && html) await exportFile(html, signOffHtml(root, signOff));
    if (signOff && markdown) await exportFile(markdown, signOffMarkdown(signOff));
    if (signOff && junit) await exportFile(junit, statusJunit(report, signOff, redact));
    warnIfCode(report.project, [html, markdown, junit], warn);
    print(
      flags.json
        ? inertJson({ ...statusJson(report, redact, named && since), coverage })
        : statusText(c, report, redact, named && signOff, coverage),
    );
    const isUnaccepted = flags.accepted && !report.accepted.isAccepted;
    if (isUnaccepted) process.stderr.write(`${NOT_ACCEPTED[report.accepted.own.length > 0 ? 'partly' : 'wholly']}\n`);
    return (flags.check && !report.open) || isUnaccepted || heard?.problems.length || unheard ? 1 : 0;
  },
};
