// Makes up runs in memory, exactly as the runtime would store them, for testing the rules quickly.

import { makeRow, rowDigest } from '../../src/core/row.ts';
import { reuseNote } from '../../src/core/verdict.ts';
import { loadFeature } from '../../src/features/load.ts';
import { foldRun } from '../../src/history/fold.ts';
import { emptyHistory } from '../../src/history/history.ts';
import { statusesOf } from '../../src/history/status.ts';
import { folder, writeFiles } from './folder.ts';

export const FILE = 'features/a.feature';
export const HERE = { gitSha: 'a'.repeat(40), tree: '' };
export const ELSEWHERE = { gitSha: 'b'.repeat(40), tree: '' };
const PICTURE = `screenshots/${'0'.repeat(32)}.png`;
const prior = { verdict: 'human:P', runStartedAt: '2026-01-01', gitSha: HERE.gitSha };
const ROWS = {
  P: ['human:P'],
  N: ['human:N', 'warmer'],
  I: ['human:I', 'clipped'],
  S: ['human:S'],
  smoke: ['human:S', 'AUTO_SKIP=1 (smoke run)'],
  timeout: ['human:S', 'IPC timeout: no reply'],
  deferred: ['human:S', 'DEFERRED: waits'],
  reused: ['human:S', reuseNote(prior, 'identical')],
  blind: ['human:S', reuseNote(prior, null)],
  modelP: ['claude:P'],
  modelI: ['claude:I', 'no button'],
  pass: ['auto:pass'],
  fail: ['auto:fail', 'expected 3'],
};

export function compile(text, files = {}) {
  return loadFeature(folder({ [FILE]: text, ...files }), FILE).scenarios;
}

let clock = Date.parse('2026-01-01T00:00:00Z');
function tick() {
  clock += 1000;
  return new Date(clock).toISOString();
}

/** Each attempt is `[scenario, ...answers]`, one answer per check. It is unfinished if the answers run out or end in `killed`. */
export function runOf(attempts, { code = HERE, sidecar = true } = {}) {
  const startedAt = tick();
  const id = `run-${startedAt.replace(/[:.]/g, '-')}`;
  const run = { id, startedAt, entries: [], events: [], damage: [], warnings: [], legacy: false };
  const event = (fields) => {
    if (sidecar) run.events.push({ part: 'p', at: tick(), ...fields });
    return run.events.at(-1);
  };
  event({ type: 'start', ...code, shard: null });
  for (const [index, [scenario, ...answers]] of attempts.entries()) {
    const { ref, checks, steps, stepsHash } = scenario;
    const attempt = `${id}-${index}`;
    event({ type: 'attempt', id: attempt, scenario: ref, steps: steps.map(({ text }) => text), stepsHash });
    const reached = checks.slice(0, answers.filter((answer) => answer !== 'killed').length);
    for (const [at, { id: checkId, slot, pathHash, role, line, kind }] of reached.entries()) {
      const [verdict, notes] = ROWS[answers[at]];
      const screenshotPath = kind === 'human' && answers[at] !== 'blind' ? PICTURE : null;
      const stepText = steps.find((step) => step.line === line).text;
      const draft = {
        scenarioFile: ref.file,
        scenarioTitle: ref.title,
        stepText,
        checkId,
        pathHash,
        role,
        verdict,
        notes,
        screenshotPath,
      };
      const row = makeRow(
        { runId: id, runStartedAt: startedAt, gitSha: code.gitSha },
        { ...draft, source: verdict.split(':')[0], durationMs: 1 },
      );
      const detail =
        verdict === 'auto:pass'
          ? undefined
          : event({ type: 'row', id: `${attempt}-${at}`, digest: rowDigest(row), attempt, slot });
      run.entries.push({ row, line: run.entries.length + 1, detail });
    }
    const failed = answers.includes('fail');
    if (!failed && (answers.includes('killed') || answers.length < checks.length)) continue;
    const passed = reached.filter((_check, at) => answers[at] === 'pass').map((check) => check.id);
    const asked = reached
      .filter(({ kind }) => kind === 'human')
      .map(({ slot, pathHash, text }) => ({ slot, pathHash, text }));
    event({ type: 'attempt-end', id: attempt, result: failed ? 'failed' : 'passed', passed, asked });
  }
  event({ type: 'end', planned: null, stopped: null, failure: null });
  return run;
}

/** Adds a verdict to an earlier run's entry, now, as a review does. */
export function amend(run, index, verdict) {
  const { row, detail } = run.entries[index];
  run.entries.push({
    row: { ...row, verdict, notes: null },
    line: run.entries.length + 1,
    detail: { ...detail, at: tick() },
  });
}

export function historyOf(runs) {
  const history = emptyHistory();
  for (const run of runs) foldRun(history, run);
  return history;
}

export function statuses(scenarios, runs, code = HERE) {
  return statusesOf(scenarios, { history: historyOf(runs), code, lateHash: () => '' }).map(({ status }) => status);
}

export const ledgerText = (run) => run.entries.map(({ row }) => `${JSON.stringify(row)}\n`).join('');

export function save(root, run) {
  const sidecar = run.events.map((event) => `${JSON.stringify({ v: 1, ...event })}\n`).join('');
  writeFiles(root, {
    [`reports/${run.id}.jsonl`]: ledgerText(run),
    ...(sidecar && { [`reports/${run.id}/events.v1.ndjson`]: sidecar }),
  });
}
