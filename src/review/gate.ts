// The release gate, as the page shows it once everything is judged.

import { scenarioLabel } from '../core/scenario.js';
import { STATUSES } from '../history/status.js';
import { heardWords } from '../reports/heard-words.js';
import { nextSteps } from '../reports/next-steps.js';
import { reasonsOf } from '../reports/status-reasons.js';
import type { StatusReport } from '../reports/status-report.js';
import { StatusWords } from '../reports/status-words.js';
import type { Redact } from '../secrets/registry.js';
import type { ReviewGate } from './wire.js';

const SCENARIOS_LISTED = 30;
const WORST_FIRST = ['has-issues', 'unverdicted', 'stale'];

export function reviewGate(report: StatusReport, isDetailed: boolean, redact: Redact): ReviewGate {
  const { project, open, counts, problems } = report;
  const words = new StatusWords(project);
  const listed = WORST_FIRST.flatMap((worst) => report.scenarios.filter(({ status }) => status === worst));
  return {
    open,
    summary: STATUSES.filter((status) => counts[status] > 0)
      .map((status) => `${counts[status]} ${status}`)
      .join(', '),
    problems: [...problems.map(redact), ...heardWords(report.heard)],
    scenarios: listed.slice(0, isDetailed ? SCENARIOS_LISTED : 0).map((entry) => ({
      title: scenarioLabel(entry.scenario.ref),
      status: entry.status,
      reasons: reasonsOf(words, entry).map(redact),
      next: nextSteps(project, entry),
    })),
  };
}
