import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import * as api from '../../src/index.ts';
import { folder } from '../support/folder.ts';

function inFolder(files) {
  const [before, root] = [process.cwd(), folder(files)];
  process.chdir(root);
  const said = [];
  vi.spyOn(process.stderr, 'write').mockImplementation((text) => said.push(text) > 0);
  onTestFinished(() => void [process.chdir(before), vi.restoreAllMocks(), vi.unstubAllEnvs()]);
  return { root, said };
}

test('a plain script records a run', async () => {
  const { root } = inFolder({
    'features/a.feature': 'Feature: F\n Scenario: One\n  Then ask the human "1.02 fine?"',
    'l.md': '## 3.01 Print',
  });
  const input = {
    checkId: '1.02 slug',
    stepText: 'Then it is fine',
    verdict: 'human:P',
    source: 'human',
    durationMs: 5,
  };
  expect([api.getCurrentRunId(), api.getCurrentScenarioFile(), api.getCurrentRows()]).toEqual([null, '', []]);
  await expect(api.recordVerdict(input)).rejects.toThrow('startRun');

  vi.stubEnv('CABINET_VERIFY_AUTO_SKIP_HUMAN', '1');
  const runId = await api.startRun();
  process.chdir('features');
  api.setScenarioContext('features/a.feature', 'One', 'user');
  await expect(api.recordVerdict({ ...input, verdict: 'great' })).rejects.toThrow('verdict must be');
  await api.recordVerdict(input);
  await api.autoCheck(null, '1.01 works', () => {});
  await expect(api.autoCheck(null, '1.03 breaks', () => Promise.reject(new Error('broke')))).rejects.toThrow('broke');
  expect(await api.askHumanVerdict(null, '1.04', 'fine?', { acItemId: 'AC-2' })).toEqual({
    verdict: 'S',
    notes: 'AUTO_SKIP',
  });
  await api.walkManualChecklist('l.md', 'admin');

  const hash = api.computePathHash('features/a.feature', '1.02');
  expect(api.getCurrentRows()).toMatchObject([
    { runId, checkId: '1.02 slug', pathHash: hash, gitSha: 'unknown', role: 'user' },
    { checkId: '1.01', verdict: 'auto:pass' },
    { checkId: '1.03', notes: 'broke' },
    { acItemId: 'AC-2', pathHash: expect.stringMatching(/^\w{16}$/) },
    { checkId: '3.01', role: 'admin' },
  ]);
  expect(api.isFreshPass('features/a.feature', '1.02', hash)).toBe(false);
  vi.stubEnv('CABINET_VERIFY_SKIP_FRESH_PASSES', '1');
  expect(api.getFreshPass('features/a.feature', '1.02:', hash)).toMatchObject({ verdict: 'human:P', runId });

  const summary = await api.endRun();
  expect(summary).toMatchObject({
    runId,
    total: 5,
    passed: 2,
    failed: 1,
    humanVerdicts: 3,
    reportPath: join(root, 'reports', `${runId}.summary.json`),
  });
  expect([JSON.parse(readFileSync(summary.reportPath, 'utf8')).rows.length, api.getCurrentRunId()]).toEqual([5, null]);
});

test('the demo helpers', async () => {
  const { said } = inFolder();
  const demo = { CABINET_VERIFY_DEMO: '1', HEADLESS: '1' };
  expect([api.isDemoMode(demo), api.traceEnabled(demo), api.traceEnabled({})]).toEqual([true, true, false]);
  expect(api.resolveLaunchOptions({})).toEqual({ headless: false, slowMo: 0, args: ['--window-size=1500,1000'] });
  expect(api.resolveLaunchOptions(demo)).toEqual({
    headless: false,
    slowMo: 1000,
    args: ['--window-size=1100,750', '--window-position=0,0'],
  });
  expect(api.resolveLaunchOptions({ ...demo, SLOW_MO: '0', CABINET_VERIFY_WINDOW_POSITION: '-5,6' })).toMatchObject({
    slowMo: 0,
    args: [expect.any(String), '--window-position=-5,6'],
  });
  expect(api.traceFilePath('Buy: a/b.c', 7)).toBe('traces/Buy__a_b.c-7.zip');
  expect([api.narrateStep('check "1.01 a" the logo shows'), api.narrateStep('I wait')]).toEqual([
    'the logo shows',
    'I wait',
  ]);

  api.initDemo(demo);
  await api.pauseOnFailure(null, { status: 'PASSED' }, demo, false);
  await api.pauseOnFailure(null, { status: 'FAILED', message: 'quiet' }, {}, false);
  await api.pauseOnFailure(null, { status: 'FAILED', message: 'no logo' }, demo, false);
  expect(said).toEqual([expect.stringContaining('no logo')]);
  expect([api.drainDemo(), api.demoActive()]).toEqual([
    { active: true, screenshots: [], stepsNarrated: 0, failuresPaused: 1 },
    false,
  ]);
});

test('the progress file', () => {
  const { root } = inFolder({ '.verify-progress.jsonl': 'old\n' });
  api.initProgress(root);
  api.emitProgress({ event: 'check-pass', step: 'x' });
  expect(JSON.parse(readFileSync('.verify-progress.jsonl', 'utf8'))).toEqual({
    event: 'check-pass',
    step: 'x',
    ts: expect.any(String),
  });
});
