import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { pinsIn } from '../../src/core/pins.ts';
import { fileActions } from '../../src/filing/file-actions.ts';
import { loadProject, runNamed } from '../../src/ledger/project.ts';
import { readRun } from '../../src/ledger/read-run.ts';
import { readReceipts } from '../../src/ledger/receipts.ts';
import { sync } from '../../src/ledger/sync/sync.ts';
import { runJson } from '../../src/reports/formats/run-json.ts';
import { statusJson } from '../../src/reports/formats/status-json.ts';
import { statusText } from '../../src/reports/formats/status-text.ts';
import { loadRunReport } from '../../src/reports/run-report.ts';
import { findRelease } from '../../src/reports/since/release.ts';
import { sinceRelease } from '../../src/reports/since/since.ts';
import { statusReport } from '../../src/reports/status-report.ts';
import { answer } from '../../src/review/answer.ts';
import { readDrafts } from '../../src/review/drafts.ts';
import { ReviewQueue } from '../../src/review/queue.ts';
import { colors } from '../../src/terminal/style.ts';
import { git } from '../support/folder.ts';
import { cloneOf110, fixture, remoteOf110, restore110 } from '../support/released.ts';

const frozen = (path) => readFileSync(fixture(`released-1.1.0/${path}`), 'utf8');
const RUNS = readdirSync(fixture('released-1.1.0/expected/last')).map((file) => file.slice(0, -'.json'.length));
/** These keys hold sentences for a person, which a release may reword. */
const PROSE = ['reason', 'reasons', 'next', 'why', 'remarks', 'changes'];
const expected = (path) =>
  JSON.parse(frozen(`expected/${path}`), (key, value) => (PROSE.includes(key) ? undefined : value));

const reportOf = (root) => statusReport(loadProject(root));
const status = (root) => statusJson(reportOf(root), String);
const scenario = (root, name) => status(root).scenarios.find(({ title }) => title === name);
const syncWithOrigin = (root) => sync(root, { remote: 'origin', dryRun: false, redact: String });

async function freshClone(options) {
  const root = cloneOf110(options);
  expect(await syncWithOrigin(root)).toMatchObject({ refusal: null, problems: [], warnings: [] });
  return root;
}

// A ticket that can be closed is named for only 30 days.
beforeAll(() => vi.useFakeTimers({ toFake: ['Date'], now: new Date('2026-12-30'), shouldAdvanceTime: true }));
afterAll(() => vi.useRealTimers());

describe.each([
  ['the folder that 1.1.0 wrote', restore110],
  ['a fresh clone that takes in the record of 1.1.0', freshClone],
])('%s', (_name, open) => {
  test('has every record, with the pictures and downloads of each verdict', async () => {
    const root = await open();
    for (const runId of RUNS) {
      const written = frozen(`reports/${runId}/records.v2.ndjson`)
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      const { records, warnings } = readRun(root, runId);
      expect(warnings).toEqual([]);
      const byId = new Map(records.map((record) => [record.id, record]));
      expect(written.map(({ id }) => byId.get(id))).toMatchObject(written);
      const files = written
        .filter(({ type }) => type === 'verdict')
        .map(({ capture }) => byId.get(capture))
        .flatMap(({ picture, facts, downloads = [] }) => [
          picture,
          facts?.outline,
          ...downloads.map(({ path }) => path),
        ]);
      expect(files.filter((path) => path && !existsSync(join(root, path)))).toEqual([]);
    }
  });

  test.each(['main', 'wishlist'])('has the status that it had on %s', async (branch) => {
    const report = reportOf(await open({ branch }));
    expect(statusJson(report, String)).toMatchObject(expected(`status/${branch}.json`));
    const headings = (text) =>
      text.match(/^\S+ +.+ features\/shop\.feature:\d+$|^\d+ clean, .*/gm).filter((line) => !line.startsWith(' '));
    expect(headings(statusText(colors(false), report, String))).toEqual(
      headings(frozen(`expected/status/${branch}.txt`)),
    );
  });

  // In expected/status/pay.json, the run at the default size has erased this failure.
  test('keeps the failure at 375×667 open', async () => {
    expect(scenario(await open({ branch: 'pay' }), 'Pay').status).toBe('has-issues');
  });

  test('gives the report that it gave for each run', async () => {
    const root = await open();
    for (const runId of RUNS) {
      const project = loadProject(root, { run: runNamed(root, runId) });
      expect(runJson(loadRunReport(project, project.run, String)), runId).toMatchObject(expected(`last/${runId}.json`));
    }
  });

  test('tells the same changes since v1.0', async () => {
    const report = reportOf(await open());
    const { since } = statusJson(report, String, await sinceRelease(report, findRelease(report, 'v1.0'), () => true));
    expect(since).toMatchObject(expected('since.json'));
    const words = (name) => since.changed.find(({ title }) => title === name).changes;
    expect(words('Prices')).toEqual([expect.stringMatching(/\$249.*\$294/)]);
    expect(words('Home')).toEqual([expect.stringMatching(/#2563eb.*#1e40af/)]);
    expect(words('Category')).toEqual([expect.stringContaining('Winter sale')]);
  });

  test('keeps its pins, its disagreement and its dismissal', async () => {
    const root = await open();
    const [{ issues, disagreement }] = scenario(root, 'Contact').checks;
    expect(pinsIn(issues[0].notes)).toEqual([
      { x: 100, y: 122, text: 'the address is cut short' },
      { x: 70, y: 162, text: 'the hours are swapped' },
    ]);
    // The pass that reviewer-a undid is not among them.
    expect(disagreement).toMatchObject([{ verdict: 'human:P', by: 'reviewer-b' }]);
    expect(scenario(root, 'Cards').dismissed).toMatchObject([
      { checkId: 'teapot', reason: 'We no longer sell the teapot' },
    ]);
  });

  test('keeps its receipts, and files nothing twice', async () => {
    const root = await open();
    const receipts = readReceipts(root);
    expect(receipts.map(({ receipt }) => receipt).sort()).toEqual(
      [1, 2, 3].map((ticket) => `https://tracker.example.test/${ticket}`),
    );
    const { runId } = scenario(root, 'Contact').checks[0].issues[0];
    const filings = await fileActions(root, runId, { dryRun: true, tracker: null, redact: String });
    expect(filings).toMatchObject([{ state: 'already filed', title: expect.stringContaining('Two slips') }]);
  });

  test('still has the screen of the wishlist branch waiting', async () => {
    const { items } = new ReviewQueue(await open({ branch: 'wishlist' }), null, String).state();
    expect(items.filter(({ waiting }) => waiting)).toMatchObject([
      { checkId: '7.01', changes: [expect.stringContaining('On your wish list')] },
    ]);
  });
});

describe('the folder that 1.1.0 wrote', () => {
  test('keeps the note that a reviewer had begun', () => {
    expect(Object.values(readDrafts(restore110()))).toMatchObject([
      { text: 'Half a thought', pins: [{ x: 60, y: 160, text: 'here' }] },
    ]);
  });

  test('has nothing to send again', async () => {
    const remote = remoteOf110();
    const refs = git(remote, 'for-each-ref');
    await syncWithOrigin(restore110({ remote }));
    expect(git(remote, 'for-each-ref')).toBe(refs);
  });

  test("takes in a colleague's new pass on its open issue, by adding to its files", async () => {
    const remote = remoteOf110();
    const [root, other] = [restore110({ remote }), await freshClone({ remote })];
    const { runId } = scenario(other, 'Contact').checks[0].issues[0];
    const queue = new ReviewQueue(other, runId, String);
    const { id, revision } = queue.state().items.find(({ checkId }) => checkId === '10.01');
    await answer(other, queue, { id, revision, verdict: 'P', notes: '' });
    for (const clone of [other, root]) await syncWithOrigin(clone);
    expect(status(root).open).toBe(true);
    for (const path of [`reports/${runId}.jsonl`, `reports/${runId}/records.v2.ndjson`])
      expect(readFileSync(join(root, path), 'utf8').startsWith(frozen(path))).toBe(true);
  });
});
