// cabinet-verify-report-status: where every scenario stands, and the release gate.
import { tagFilter } from '../features/tags.js';
import { statusJson, statusText } from '../reports/formats/status-text.js';
import { statusReport } from '../reports/status-report.js';
import { inertJson } from '../terminal/style.js';
import type { Command } from './command.js';

const options = { check: { type: 'boolean' }, tags: { type: 'string' }, json: { type: 'boolean' } } as const;

export const reportStatusCommand: Command<typeof options> = {
  name: 'cabinet-verify-report-status',
  options,
  help: `Usage: cabinet-verify-report-status [options]

Lists every scenario as clean, stale, has-issues or unverdicted, and says why.

  --check      Exit 1 unless every selected scenario is clean
  --tags EXPR  Select scenarios, as in '@free and not @manual'
  --json       Print the report as JSON`,

  async run({ root, flags, c, redact, print, warn }): Promise<number> {
    const report = statusReport(root, flags.tags === undefined ? undefined : tagFilter(flags.tags));
    for (const warning of report.warnings) warn(warning);
    print(flags.json ? inertJson(statusJson(report, redact)) : statusText(c, report, redact));
    return flags.check && !report.open ? 1 : 0;
  },
};
