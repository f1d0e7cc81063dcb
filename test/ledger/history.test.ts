import { appendFileSync, existsSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { getFreshPass } from '../../src/index.ts';
import { orderedRunIds, pickRun } from '../../src/ledger/paths.ts';
import { readRun } from '../../src/ledger/read-run.ts';
import { appendRow } from '../../src/ledger/write-run.ts';
import { statusJson } from '../../src/reports/formats/status-text.ts';
import { statusReport } from '../../src/reports/status-report.ts';
import { commit, folder, git, SAVED_FORMS, writeFiles } from '../support/folder.ts';
import { compile, FILE, ledgerText, runOf, save } from '../support/runs.ts';

const FEATURE =
  'Feature: F\n Scenario: One\n  Then ask the human "1.01 fine?"\n Scenario: Two\n  Then ask the human "2.01 fine?"\n';

function setUp() {
  const root = folder({ [FILE]: FEATURE, 'app.js': '1' });
  const code = { gitSha: commit(root), tree: '' };
  const [one, two] = compile(FEATURE);
  vi.stubEnv('CABINET_VERIFY_SKIP_FRESH_PASSES', '1');
  vi.spyOn(process, 'cwd').mockReturnValue(root);
  onTestFinished(() => void [vi.unstubAllEnvs(), vi.restoreAllMocks()]);
  const add = (first, second, sidecar = true) => {
    const run = runOf(
      [
        [one, first],
        [two, second],
      ],
      { code, sidecar },
    );
    save(root, run);
    return Object.assign(run, { path: join(root, 'reports', `${run.id}.jsonl`) });
  };
  const statuses = () => statusReport(root).scenarios.map(({ status }) => status);
  const reusable = () => [one, two].map(({ checks: [{ id, pathHash }] }) => getFreshPass(FILE, id, pathHash) !== null);
  return { root, add, statuses, reusable };
}

test.each(Object.keys(SAVED_FORMS))('a ledger saved with %s reads the same, and can be added to', (form) => {
  const { root, add, statuses } = setUp();
  const run = add('P', 'I');
  writeFileSync(run.path, SAVED_FORMS[form](ledgerText(run)));
  expect([statuses(), statusReport(root).warnings]).toEqual([['clean', 'has-issues'], []]);
  const { row, detail } = run.entries[1];
  appendRow(
    root,
    run.id,
    { ...row, verdict: 'human:P', notes: 'café 🙂' },
    { part: 'p', attempt: detail.attempt, slot: detail.slot },
  );
  expect([statuses(), readRun(root, run.id).entries.at(-1).row.notes]).toEqual([['clean', 'clean'], 'café 🙂']);
});

describe.each([true, false])('damage (sidecar: %s)', (sidecar) => {
  test.each([
    ['a foreign line', () => 'hello\n', [false, false]],
    ['foreign JSON', () => '{"a":1}\n', [false, false]],
    ['a line torn early', (line) => line.slice(0, 60), [false, false]],
    ['a line torn after its check id', (line) => line.slice(0, line.indexOf('"verdict"')), [false, true]],
    ['a field of the wrong type', (line) => `${line.replace('"durationMs":1', '"durationMs":"1"')}\n`, [false, true]],
    [
      'a line over 1 MB',
      (line) => `${line.replace('"notes":null', `"notes":"${'x'.repeat(2 ** 21)}"`)}\n`,
      [false, true],
    ],
  ])('%s is named, taints what it may concern, and is mended by judging again', (_name, damage, trusted) => {
    const { root, add, statuses, reusable } = setUp();
    const run = add('P', 'P', sidecar);
    appendFileSync(run.path, damage(JSON.stringify(run.entries[0].row)));
    expect(statusReport(root).warnings).toEqual([expect.stringContaining(`reports/${run.id}.jsonl:3 `)]);
    expect([reusable(), statuses()]).toEqual([trusted, trusted.map((fine) => (fine ? 'clean' : 'unverdicted'))]);
    add('P', 'P', sidecar);
    expect([reusable(), statuses()]).toEqual([
      [true, true],
      ['clean', 'clean'],
    ]);
  });
});

test('order comes from runStartedAt, not from names or file times', () => {
  const { root, add, statuses } = setUp();
  const [older, newer] = [add('P', 'P', false), add('I', 'P', false)];
  rmSync(older.path);
  writeFiles(root, { 'reports/run-2099-01-01T00-00-00-000Z.jsonl': ledgerText(older) });
  utimesSync(newer.path, 1, 1);
  expect([orderedRunIds(root).at(-1), statuses()]).toEqual([newer.id, ['has-issues', 'clean']]);
});

test("uncommitted edits make a pass stale until they are undone; a run's own files do not", () => {
  const { root, add, statuses } = setUp();
  add('P', 'P');
  writeFiles(root, { 'screenshots/a.png': '', '.verify-progress.jsonl': '', 'app.js': '2' });
  expect(statuses()).toEqual(['stale', 'stale']);
  git(root, 'checkout', 'app.js');
  expect(statuses()).toEqual(['clean', 'clean']);
  writeFiles(root, { 'new file.js': '' });
  expect(statuses()).toEqual(['stale', 'stale']);
});

describe('a row with no pathHash', () => {
  const store = ({ root, add }, change = {}) => {
    const run = add('P', 'P', false);
    writeFiles(root, {
      [`reports/${run.id}.jsonl`]: run.entries
        .map(({ row }) => `${JSON.stringify({ ...row, pathHash: undefined, ...change })}\n`)
        .join(''),
    });
  };

  test('gets one if its text still matches a step', () => {
    const project = setUp();
    store(project);
    expect([project.reusable(), project.statuses()]).toEqual([
      [true, true],
      ['clean', 'clean'],
    ]);
    store(project, { stepText: 'Then ask the human "1.01 something else?"' });
    expect(project.reusable()).toEqual([false, false]);
  });

  test('is hashed as of its commit, so a later edit does not inherit the pass', () => {
    const project = setUp();
    store(project);
    writeFiles(project.root, { [FILE]: FEATURE.replace('One\n', 'One\n  Given a new step\n') });
    expect(project.statuses()).toEqual(['unverdicted', 'stale']);
  });

  test.each(['$(touch pwned)', '--output=pwned', '; touch pwned'])('with the gitSha %j runs nothing', (gitSha) => {
    const project = setUp();
    store(project, { gitSha });
    expect([project.statuses(), existsSync(join(project.root, 'pwned'))]).toEqual([['stale', 'stale'], false]);
  });
});

test('a run id with .. names no run', () => {
  const { root, add } = setUp();
  const { id } = add('P', 'P');
  writeFiles(root, { 'outside.jsonl': '' });
  expect(() => pickRun(root, '../outside')).toThrow('No run "../outside"');
  expect(pickRun(root, `${id}.summary.json`)).toBe(id);
});

test('the index is only a cache', () => {
  const { root, add } = setUp();
  const index = join(root, 'reports/.index');
  const runs = [add('I', 'P'), ...Array.from({ length: 6 }, () => add('smoke', 'reused'))];
  const answer = () => statusJson(statusReport(root), String);
  const changes = [
    [() => {}, 'has-issues'],
    [() => writeFileSync(index, readFileSync(index).reverse()), 'has-issues'],
    [() => writeFileSync(index, readFileSync(index).subarray(0, 99)), 'has-issues'],
    [
      () =>
        appendRow(
          root,
          runs[1].id,
          { ...runs[1].entries[0].row, verdict: 'human:P' },
          { part: 'p', attempt: runs[1].entries[0].detail.attempt },
        ),
      'clean',
    ],
    [
      () => writeFileSync(runs[1].path, readFileSync(runs[1].path, 'utf8').replace('"human:P"', '"human:I"')),
      'has-issues',
    ],
    [() => [0, 1].map((at) => rmSync(runs[at].path)), 'unverdicted'],
    [() => add('P', 'P'), 'clean'],
    [() => rmSync(join(root, 'reports', runs[2].id), { recursive: true }), 'clean'],
  ];
  for (const [change, status] of changes) {
    answer();
    expect(existsSync(index)).toBe(true);
    change();
    const cached = answer();
    rmSync(index);
    expect([cached, cached.scenarios[0].status]).toEqual([answer(), status]);
  }
});
