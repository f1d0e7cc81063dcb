// The status report as JSON.

import type { Verdict } from '../../core/records.js';
import { acceptancesIn } from '../../history/acceptances.js';
import type { CheckStatus } from '../../history/check-status.js';
import { whereOf } from '../../history/verdicts.js';
import { redactAll } from '../../secrets/redact-data.js';
import type { Redact } from '../../secrets/registry.js';
import { nextSteps } from '../next-steps.js';
import type { Since } from '../since/since.js';
import { dismissalsOf, noteOn, reasonsOf } from '../status-reasons.js';
import type { StatusReport } from '../status-report.js';
import { StatusWords } from '../status-words.js';
import { sinceJson } from './since-json.js';

export function statusJson(report: StatusReport, redact: Redact, since: Since | null = null): object {
  const { project, counts, problems, warnings, rerun, open } = report;
  const { history } = project;
  const words = new StatusWords(project);
  const dismissals = dismissalsOf(history);
  const verdictJson = ({ verdict, source, notes, run, by, at, via, imported }: Verdict): object => ({
    verdict: `${source}:${verdict}`,
    notes: notes && redact(notes),
    runId: run,
    by,
    at,
    via,
    ...(imported && { importedBy: imported.by }),
  });
  const checkJson = (status: CheckStatus): object => {
    const { check, state, decision, waiting, issues, disagreeing } = status;
    const reuse = decision && decision.capture !== decision.source ? decision : undefined;
    return {
      checkId: check.id,
      kind: check.kind,
      line: check.line,
      pathHash: check.pathHash,
      state,
      reason: words.ofCheck(status) ?? noteOn(status),
      ...(decision
        ? verdictJson(decision.verdict)
        : { verdict: null, notes: null, runId: null, by: null, at: null, via: null }),
      // For a reuse, the deciding row is the one that the runtime wrote.
      ...(reuse && { verdict: 'human:S', notes: reuse.capture.notes ?? null, runId: reuse.capture.run }),
      waiting: waiting.length > 0,
      reused: reuse ? verdictJson(reuse.verdict) : null,
      decision: decision?.verdict.decision ?? null,
      carriedOver: reuse?.capture.carried?.from ?? null,
      issues: issues.map((issue) => ({
        id: issue.verdict.id,
        ...verdictJson(issue.verdict),
        where: whereOf(history.partOf(issue.capture), history.attemptOf(issue.capture)),
        branch: history.partOf(issue.capture)?.origin?.branch ?? null,
        why: words.whyItCounts(issue),
      })),
      disagreement: disagreeing.map(verdictJson),
    };
  };
  const scenarios = report.scenarios.map((entry) => {
    const { ref, tags } = entry.scenario;
    const { file, line, title, example, role } = ref;
    return {
      file,
      line,
      title,
      status: entry.status,
      checks: entry.checks.map(checkJson),
      example,
      role,
      view: ref.viewName ?? null,
      tags,
      flaky: !entry.failure && Boolean(entry.passed?.retry),
      reasons: reasonsOf(words, entry).map(redact),
      next: nextSteps(project, entry),
      dismissed: dismissals(ref).map(({ checkId, notes, dismissal: { target, by, at, reason } }) => ({
        id: target,
        checkId,
        notes: notes && redact(notes),
        by,
        at,
        reason: redact(reason),
      })),
    };
  });
  return {
    scenarios,
    counts,
    problems: problems.map(redact),
    warnings,
    rerun,
    open,
    accepted: report.accepted.isAccepted,
    acceptances: acceptancesIn(history).map(({ id, by, at, importedBy, importedAt, accepts }) => ({
      id,
      by,
      at,
      importedBy,
      importedAt,
      commit: accepts.commit,
      appVersion: accepts.appVersion,
      isThisCode: project.isThisCode(accepts.code),
    })),
    lastHeard: report.heard?.at ?? null,
    gitProblem: project.code.problem,
    closable: report.closable,
    since: since && redactAll(sinceJson(project, since), redact),
  };
}
