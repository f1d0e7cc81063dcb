// cabinet-verify-report-status: where every scenario stands, and the release gate.
import { UsageError } from '../core/errors.js';
import { tagFilter } from '../features/tags.js';
import { dismiss } from '../ledger/dismiss.js';
import { loadProject } from '../ledger/project.js';
import { statusJson } from '../reports/formats/status-json.js';
import { statusText } from '../reports/formats/status-text.js';
import { statusReport } from '../reports/status-report.js';
import { inertJson, inertLine } from '../terminal/style.js';
import type { Command } from './command.js';

const options = {
  check: { type: 'boolean' },
  tags: { type: 'string' },
  json: { type: 'boolean' },
  dismiss: { type: 'string' },
  reason: { type: 'string' },
} as const;

export const reportStatusCommand: Command<typeof options> = {
  name: 'cabinet-verify-report-status',
  options,
  help: `Usage: cabinet-verify-report-status [options]

Lists every scenario as clean, stale, has-issues or unverdicted, and says why.

  --check                     Exit 1 unless every selected scenario is clean
  --tags EXPR                 Select scenarios, as in '@free and not @manual'
  --json                      Print the report as JSON
  --dismiss ID --reason TEXT  First set aside an issue that no step asks about any more, or damage`,

  async run({ root, flags, c, redact, print, warn }): Promise<number> {
    const selects = flags.tags === undefined ? undefined : tagFilter(flags.tags);
    if (flags.dismiss !== undefined || flags.reason !== undefined) {
      const [id, reason] = [flags.dismiss?.trim(), flags.reason?.trim()];
      if (!id || !reason || reason === '…')
        throw new UsageError('--dismiss ID and --reason TEXT go together. Say in the reason why it no longer matters.');
      process.stderr.write(`Dismissed ${inertLine(dismiss(loadProject(root), id, redact(reason)))}.\n`);
    }
    const report = statusReport(loadProject(root), selects);
    for (const warning of report.warnings) warn(warning);
    print(flags.json ? inertJson(statusJson(report, redact)) : statusText(c, report, redact));
    return flags.check && !report.open ? 1 : 0;
  },
};
