// `npm run test:faults`: puts faults of earlier releases back, one at a time, and expects the model-based test to find each.
import { startVitest } from 'vitest/node';
import { repo } from './lib/project.mjs';

const FAULTS = [
  ['A pass that was taken back goes on closing its issue', 'history/issues.ts', ' && stands(history, pass)', ''],
  [
    'Any attempt that ranks later supersedes a failure, whether or not it knew of it',
    'history/failures.ts',
    "history.naming(attempt.id, 'attempt')",
    'history.attemptsOf(attempt.scenario).filter((other) => other !== attempt && other.rank >= attempt.rank)',
  ],
  [
    'A changed screen that a smoke run saw leaves the scenario clean',
    'history/check-status.ts',
    'isThisCode(capture.code) && isUnjudged(history, capture)',
    "isThisCode(capture.code) && isUnjudged(history, capture) && capture.handling !== 'smoke'",
  ],
  [
    'A scenario during which the code changed confirms the code that it began on',
    'history/failures.ts',
    ' && history.resultOf(attempt.id)?.changedFiles === undefined',
    '',
  ],
  [
    'An issue is lost when its feature is moved',
    'history/follow-check.ts',
    'arrivals().filter(test)',
    'arrivals().filter((check) => test(check) && check.scenario.ref.file === attempt.scenario.file)',
  ],
  [
    'A retired look is reused',
    'history/reuse.ts',
    'holding.filter((decision) => !looks.retirementOf(decision))',
    'holding',
  ],
  [
    'An issue on the phone is taken for one of the desktop',
    'history/issues.ts',
    'ensure(followers, history.attemptOf(capture)?.scenario.view,',
    'ensure(followers, undefined,',
  ],
  [
    'An imported pass closes an issue that its page did not show',
    'ledger/give-verdict.ts',
    'knew?.includes(id) ?? true',
    'true',
  ],
];

async function isFound(file, right, wrong) {
  let applied = false;
  const transform = (code, id) => {
    if (!id.endsWith(`/src/${file}`) || !code.includes(right)) return null;
    applied = true;
    return code.replace(right, wrong);
  };
  const test = {
    include: ['test/history/gate.properties.test.ts'],
    setupFiles: 'test/support/install-stand-ins.ts',
    testTimeout: 0,
  };
  const options = {
    root: repo,
    config: false,
    watch: false,
    reporters: [{}],
    testNamePattern: 'that of the model',
    ...test,
  };
  const vitest = await startVitest('test', [], options, { plugins: [{ name: 'fault', enforce: 'pre', transform }] });
  const [failed] = vitest.state.getTestModules().flatMap((module) => [...module.children.allTests('failed')]);
  await vitest.close();
  if (!applied) throw new Error(`src/${file} no longer holds: ${right}`);
  return /Property failed after \d+ tests/.exec(failed?.result().errors[0].message)?.[0];
}

let missed = 0;
for (const [name, ...patch] of FAULTS) {
  const found = await isFound(...patch);
  console.log(`${found ? 'found ' : 'MISSED'}  ${name}${found ? ` (${found})` : ''}`);
  if (!found) missed++;
}
process.exit(missed > 0 ? 1 : 0);
