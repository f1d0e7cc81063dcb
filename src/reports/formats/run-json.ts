// A run's report as JSON.
import { coverageText, isPartial } from '../banner.js';
import { screenNames } from '../changes.js';
import type { Finding, RunReport } from '../run-report.js';

/** An action is its row, with what its records add. */
export function actionJson({ row, scenario, text, flaky, verdict, page, looks, change }: Finding): object {
  return {
    ...row,
    line: scenario.line || null,
    example: scenario.example,
    view: scenario.viewName ?? null,
    question: text,
    flaky,
    by: verdict?.by ?? null,
    address: page?.address ?? null,
    device: page?.device ?? null,
    changes: change?.words ?? looks[0]?.why?.changes ?? [],
    screens: change ? screenNames(change) : [],
  };
}

export function runJson(report: RunReport): object {
  const {
    runId,
    runStartedAt,
    gitSha,
    uncommitted,
    outcome,
    finished,
    missingShards,
    remarks,
    tally,
    costUsd,
    rows,
    warnings,
    where,
    gate,
  } = report;
  return {
    run: { runId, runStartedAt, gitSha, uncommitted, finished, missingShards, where },
    runId,
    outcome,
    remarks,
    counts: tally,
    costUsd,
    scenarios: report.scenarios.map(({ ref, outcome, flaky }) => ({
      file: ref.file,
      line: ref.line || null,
      title: ref.title,
      example: ref.example,
      view: ref.viewName ?? null,
      outcome,
      flaky,
    })),
    rows,
    actions: report.actions.map(actionJson),
    reusedNotes: report.scenarios.flatMap(({ findings }) =>
      findings
        .filter(({ kind, notes }) => kind === 'reused' && notes)
        .map((finding) => ({ ...actionJson(finding), notes: finding.notes })),
    ),
    partial: gate && isPartial(gate) ? coverageText(gate) : null,
    gate: gate && {
      open: gate.open,
      counts: gate.counts,
      problems: gate.problems,
      issues: gate.issues.map(actionJson),
      outside: gate.outside,
    },
    closable: gate?.closable ?? [],
    warnings,
  };
}
