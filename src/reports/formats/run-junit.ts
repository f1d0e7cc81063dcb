// A run as JUnit XML: one test case per scenario, and one for the run itself if that is where it went wrong.
import { placeOf, sameScenario } from '../../core/scenario.js';
import { coverageText, summaryLines } from '../banner.js';
import { type Finding, isAction, type RunReport, type ScenarioReport } from '../run-report.js';
import { distinctNames } from '../sign-off/plain-words.js';
import { junitXml, type TestCase } from './junit.js';

function describe({ checkId, label, text, notes }: Finding): string {
  return `${checkId} ${label}: ${text}${notes ? `\n${notes}` : ''}`;
}

function caseOf({ ref, outcome, findings, flaky }: ScenarioReport, name: string, otherIssues: Finding[]): TestCase {
  const open = otherIssues.filter((issue) =>
    (issue.change?.screens ?? [issue]).some(({ scenario }) => sameScenario(scenario, ref)),
  );
  const actions = [...findings.filter(isAction), ...open].map(describe);
  const [first = 'An open issue was skipped'] = actions;
  const failure = { tag: 'failure', message: first, detail: actions.join('\n\n') } as const;
  const problems: Record<typeof outcome, TestCase['problem']> = {
    PASSED: undefined,
    FAILED: failure,
    ISSUES: failure,
    UNJUDGED: open.length > 0 ? failure : { tag: 'skipped', message: 'Not judged by a person', detail: '' },
    INTERRUPTED: actions.length > 0 ? failure : { tag: 'error', message: 'The scenario did not finish', detail: '' },
  };
  const output = [...(flaky ? ['Flaky: passed on a retry'] : []), ...findings.map(describe)].join('\n');
  return { suite: ref.file || 'run', name, problem: problems[outcome], output };
}

export function runJunit(report: RunReport): string {
  const { runId, outcome, remarks, gate } = report;
  const others = gate?.issues ?? [];
  const nameOf = distinctNames(
    report.scenarios.map(({ ref }) => ref),
    placeOf,
  );
  const cases = report.scenarios.map((scenario) => caseOf(scenario, nameOf(scenario.ref), others));
  if (outcome !== 'PASSED' && remarks.length > 0) {
    const message = `${outcome}: ${remarks.join(' ')}`;
    cases.push({ suite: 'run', name: runId, problem: { tag: 'error', message, detail: '' }, output: '' });
  }
  return junitXml({
    name: runId,
    cases,
    properties: { run: runId, ...(gate && { covers: coverageText(gate), gate: gate.open ? 'open' : 'shut' }) },
    output: [...summaryLines(report), ...others.map((issue) => `Open from another run: ${describe(issue)}`)].join('\n'),
  });
}
