// The status of every scenario as JUnit XML. Nothing is marked as skipped, as CI services show that as green.

import { firstLine } from '../../core/errors.js';
import { placeOf } from '../../core/scenario.js';
import type { Redact } from '../../secrets/registry.js';
import { distinctNames } from '../sign-off/plain-words.js';
import type { SignOff } from '../sign-off/sign-off.js';
import { passedBy } from '../status-reasons.js';
import type { StatusReport } from '../status-report.js';
import { junitXml, type TestCase } from './junit.js';

const GATE = 'The release gate';

export function statusJunit({ scenarios, problems, open }: StatusReport, signOff: SignOff, redact: Redact): string {
  const { name = GATE, headline, summary, about, since, walkthroughs } = signOff;
  const nameOf = distinctNames(
    scenarios.map(({ scenario }) => scenario.ref),
    placeOf,
  );
  const cases = scenarios.map((entry, at): TestCase => {
    const { status, scenario } = entry;
    const { reasons = [], checks = [] } = walkthroughs[at] ?? {};
    const notes = checks.flatMap(({ checkId, label, notes: words }) =>
      words || label === 'Skipped' ? `${checkId} ${label}${words ? `: ${words}` : ''}` : [],
    );
    const message = `${status}: ${firstLine(reasons[0] ?? '')}`;
    return {
      suite: scenario.ref.file,
      name: nameOf(scenario.ref),
      problem: status === 'clean' ? undefined : { tag: 'failure', type: status, message, detail: reasons.join('\n') },
      output: [...passedBy(entry), ...notes].join('\n'),
    };
  });
  if (problems.length > 0) {
    const problem = {
      tag: 'error',
      message: redact(firstLine(problems[0] ?? '')),
      detail: redact(problems.join('\n')),
    } as const;
    cases.push({ suite: 'gate', name: GATE, problem, output: '' });
  }
  const facts = about.map(([term, value]) => [term.toLowerCase().replaceAll(' ', '-'), value]);
  return junitXml({
    name,
    cases,
    properties: { gate: open ? 'open' : 'shut', ...Object.fromEntries(facts) },
    output: [
      `${headline}.`,
      ...summary,
      ...signOff.accepted,
      ...(since ? [`${since.title}: ${since.summary}`] : []),
    ].join('\n'),
  });
}
