// A run as JUnit XML: one test case per scenario, and one for the run itself if that is where it went wrong.
import { sameScenario, scenarioLabel } from '../../core/scenario.js';
import { ensure } from '../../core/text.js';
import { type Finding, isAction, type RunReport, type ScenarioReport } from '../run-report.js';
import { Markup, markup } from './escape.js';

interface Case {
  suite: string;
  name: string;
  problem?: { tag: 'failure' | 'error' | 'skipped'; message: string; detail: string };
  output: string;
}

function describe({ checkId, label, text, notes }: Finding): string {
  return `${checkId} ${label}: ${text}${notes ? `\n${notes}` : ''}`;
}

function caseOf({ ref, outcome, findings, flaky }: ScenarioReport, otherIssues: Finding[]): Case {
  const open = otherIssues.filter(({ scenario }) => sameScenario(scenario, ref));
  const actions = [...findings.filter(isAction), ...open].map(describe);
  const [first = 'An open issue was skipped'] = actions;
  const failure = { tag: 'failure', message: first.replaceAll('\n', ' '), detail: actions.join('\n\n') } as const;
  const problems: Record<typeof outcome, Case['problem']> = {
    PASSED: undefined,
    FAILED: failure,
    ISSUES: failure,
    UNJUDGED: open.length > 0 ? failure : { tag: 'skipped', message: 'Not judged by a person', detail: '' },
    INTERRUPTED: actions.length > 0 ? failure : { tag: 'error', message: 'The scenario did not finish', detail: '' },
  };
  const output = [...(flaky ? ['Flaky: passed on a retry'] : []), ...findings.map(describe)].join('\n');
  return { suite: ref.file || 'run', name: scenarioLabel(ref), problem: problems[outcome], output };
}

function counts(cases: Case[]): Markup {
  const count = (tag: string): number => cases.filter(({ problem }) => problem?.tag === tag).length;
  return markup`tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}" skipped="${count('skipped')}"`;
}

function caseXml({ suite, name, problem, output }: Case): Markup {
  const tag = new Markup(problem?.tag ?? '');
  return markup`    <testcase classname="${suite}" name="${name}">
${problem && markup`      <${tag} message="${problem.message}">${problem.detail}</${tag}>\n`}${output && markup`      <system-out>${output}</system-out>\n`}    </testcase>\n`;
}

export function runJunit(report: RunReport): string {
  const cases = report.scenarios.map((scenario) => caseOf(scenario, report.gate?.issues ?? []));
  if (report.outcome !== 'PASSED' && report.remarks.length > 0) {
    const message = `${report.outcome}: ${report.remarks.join(' ')}`;
    cases.push({ suite: 'run', name: report.runId, problem: { tag: 'error', message, detail: '' }, output: '' });
  }
  const suites = new Map<string, Case[]>();
  for (const each of cases) ensure(suites, each.suite, () => []).push(each);
  const body = [...suites].map(
    ([name, own]) => markup`  <testsuite name="${name}" ${counts(own)}>\n${own.map(caseXml)}  </testsuite>\n`,
  );
  return markup`<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="${report.runId}" ${counts(cases)}>\n${body}</testsuites>\n`
    .text;
}
