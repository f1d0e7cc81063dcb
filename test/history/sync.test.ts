import { appendFileSync, chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { loadProject } from '../../src/ledger/project.ts';
import { sync } from '../../src/ledger/sync/sync.ts';
import { statusJson } from '../../src/reports/formats/status-json.ts';
import { statusReport } from '../../src/reports/status-report.ts';
import { Secrets } from '../../src/secrets/registry.ts';
import { folder, git } from '../support/folder.ts';
import { featureOf, passAll, runRelease } from '../support/release.ts';
import { restoreCompat, restoreReleased } from '../support/released.ts';
import { Member, ONE_CHECK, REF, Remote } from '../support/team.ts';

vi.unmock('../../src/git/code.ts');

const RECORDS = 'reports/r1/records.v2.ndjson';
const LEDGER = 'reports/r1.jsonl';

async function sharing(word) {
  const remote = new Remote();
  await remote.first.run({ One: word }, { id: 'r1' });
  await remote.first.sync();
  return remote;
}

async function syncedClone(remote, ...flags) {
  const clone = remote.clone(...flags);
  return Object.assign(clone, { synced: await clone.sync() });
}

test('a second sync moves nothing and makes no commit', async () => {
  const remote = await sharing('P');
  const other = await syncedClone(remote);
  rmSync(other.path('reports/.synced'));
  for (const clone of [remote.first, other]) {
    const { taken, sent } = await clone.sync();
    expect(taken.words).toBeNull();
    expect(sent.words).toBeNull();
  }
  expect(remote.git('rev-list', '--count', REF)).toBe('1');
});

test('a dry run counts both ways and writes nothing', async () => {
  const remote = await sharing('P');
  const other = remote.clone();
  await other.run({ One: 'I' }, { id: 'r2' });
  const { taken, sent } = await other.sync({ dryRun: true });
  expect(taken.words).toBe('1 run and 1 verdict');
  expect(sent.words).toBe('1 run and 1 verdict');
  expect(existsSync(other.path(LEDGER))).toBe(false);
  expect(remote.files()).not.toContain('reports/r2.jsonl');
});

test('the work tree, the index, HEAD, the branches and the stash stay as they are, and no hook runs', async () => {
  const remote = await sharing('P');
  const other = remote.clone();
  other.write({ 'start.js': 'stashed' });
  other.git('stash', '-q');
  other.write({ 'staged.js': 'staged', 'start.js': 'edited', '.git/hooks/pre-push': '#!/bin/sh\nexit 1\n' });
  chmodSync(other.path('.git/hooks/pre-push'), 0o755);
  other.git('add', 'staged.js');
  other.git('tag', '-am', 'A tag', 'v1');
  other.git('config', 'push.followTags', 'true');
  await other.run({ One: 'P' });
  const state = () => [
    readFileSync(other.path('.git/index')).toString('hex'),
    other.git('--no-optional-locks', 'status', '--porcelain', '--branch'),
    other.git('for-each-ref', 'refs/heads', 'refs/remotes', 'refs/stash', 'refs/tags'),
    remote.git('for-each-ref', 'refs/heads', 'refs/tags'),
  ];
  const before = state();
  expect((await other.sync()).refusal).toBeNull();
  expect(state()).toEqual(before);
});

test('a linked worktree and a shallow clone both take in and send', async () => {
  const remote = await sharing('deferred');
  remote.first.git('worktree', 'add', '-q', '--detach', join(remote.top, 'linked'));
  const linked = new Member(ONE_CHECK, {}, join(remote.top, 'linked'));
  await linked.sync();
  await linked.review(null, 'I');
  await linked.sync();
  const shallow = await syncedClone(remote, '--depth=1');
  expect(shallow.statusOfOne()).toBe('has-issues');
  await shallow.review(null, 'P');
  await shallow.sync();
  await remote.first.sync();
  expect(remote.first.statusOfOne()).toBe('clean');
});

test('syncs at the same moment, in one folder and in several, lose and double nothing', async () => {
  const remote = await sharing('deferred');
  const clones = [await syncedClone(remote), await syncedClone(remote), await syncedClone(remote)];
  for (const [at, clone] of clones.entries()) {
    await clone.review(null, 'PIS'[at]);
    await clone.run({ One: 'deferred' }, { id: `own-${at}` });
  }
  await Promise.all([...clones, ...clones].map((clone) => clone.sync()));
  for (const clone of clones) {
    await clone.sync();
    expect(loadProject(clone.root).runs).toHaveLength(4);
    expect(
      clone
        .read(LEDGER)
        .match(/human:./g)
        .sort(),
    ).toEqual(['human:I', 'human:P', 'human:S', 'human:S']);
  }
});

test('a sync that was cut short shuts the gate, and the next one mends its torn line', async () => {
  const remote = await sharing('P');
  const other = await syncedClone(remote);
  await remote.first.review('r1', 'I');
  await remote.first.sync();
  other.write({ 'reports/.syncing': '' });
  expect(other.status().problems.join()).toContain('run npx --no -- cabinet-verify-sync again');
  appendFileSync(other.path(RECORDS), remote.read(RECORDS).split('\n').at(-1).slice(0, 40));
  await other.sync();
  expect(other.read(RECORDS)).toBe(remote.first.read(RECORDS));
  expect(other.status().problems).toEqual([]);
});

test('a refused push still takes in, and the next sync sends', async () => {
  const remote = await sharing('P');
  const other = remote.clone();
  await other.run({ One: 'I' }, { id: 'r2' });
  const hook = join(remote.path, 'hooks/pre-receive');
  writeFileSync(hook, '#!/bin/sh\necho "read only" >&2\nexit 1\n', { mode: 0o755 });
  const { taken, refusal } = await other.sync();
  expect(taken.words).toBe('1 run and 1 verdict');
  expect(refusal).toContain('read only');
  rmSync(hook);
  await other.sync();
  expect(remote.files()).toContain('reports/r2.jsonl');
});

test('a ledger that git tracks is not appended to', async () => {
  const remote = await sharing('P');
  const other = await syncedClone(remote);
  other.git('add', '-f', LEDGER);
  await remote.first.review('r1', 'I');
  await remote.first.sync();
  await expect(other.sync()).rejects.toThrow('git rm -r --cached');
  expect(other.git('diff', '--name-only')).toBe('');
});

test('nothing but what the records name is sent', async () => {
  const remote = new Remote();
  await remote.first.run({ One: 'P' }, { id: 'r1' });
  remote.first.write({
    'reports/r1/trace.zip': '',
    'reports/cucumber.jsonl': '{"meta":{}}',
    'screenshots/own.png': '',
  });
  await remote.first.sync();
  expect(remote.files().sort()).toEqual([LEDGER, RECORDS]);
});

test("the latest run is one's own, or one of this code", async () => {
  const remote = await sharing('P');
  const other = await syncedClone(remote);
  other.change('elsewhere');
  await other.run({ One: 'P' }, { id: 'r2' });
  await other.sync();
  await remote.first.sync();
  expect(remote.first.report().runId).toBe('r1');
});

describe('a bad record is named, and never opens the gate', () => {
  const SPOILT = {
    'a line that is no JSON': (text) => `${text}\n{"v":2,"type":"verd\n`,
    'a record of the wrong shape': (text) => `${text}\n{"v":2,"type":"verdict","id":7}\n`,
    'a rank that nothing could follow': (text) => text.replaceAll(/"rank":\d+/g, `"rank":${Number.MAX_SAFE_INTEGER}`),
    'a picture outside the folder': (text) => text.replace(/screenshots\/\w+\.png/, '../../secret.png'),
    'a verdict that disagrees with its row': (text) => text.replace('"verdict":"P"', '"verdict":"N"'),
    'two records with one id': (text) =>
      `${text}\n${text
        .split('\n')
        .find((line) => line.includes('"verdict":"P"'))
        .replace('reviewer', 'other')}`,
    'a link in place of the file': () => ['120000', '../../start.js'],
    'a file over the limit': (text) => text + '\n'.repeat(51 * 1024 * 1024),
  };

  test.each(Object.keys(SPOILT))('%s', async (name) => {
    const remote = await sharing('P');
    remote.plant({ [RECORDS]: SPOILT[name](remote.read(RECORDS)) });
    const other = await syncedClone(remote);
    expect(other.statusOfOne()).not.toBe('clean');
    expect(loadProject(other.root).warnings.join()).toContain(RECORDS);
  });

  test('other paths, and a picture that is not what its name says, are not written', async () => {
    const remote = await sharing('P');
    const paths = [
      'start.js',
      '.env.local',
      'reports/.index',
      'reports/r1/.fetched/x',
      `screenshots/${'0'.repeat(32)}.png`,
    ];
    remote.plant(Object.fromEntries(paths.map((path) => [path, 'planted'])));
    const other = await syncedClone(remote);
    expect(other.synced.warnings).toHaveLength(paths.length);
    const present = paths.filter((path) => existsSync(other.path(path)));
    for (const own of present) expect(readFileSync(other.path(own), 'utf8'), own).not.toContain('planted');
    expect(other.git('status', '--porcelain')).toBe('');
  });
});

describe('the history of an earlier release', () => {
  const statusIn = (root) => statusJson(statusReport(loadProject(root)), String);
  const standing = (root) =>
    statusIn(root).scenarios.map(({ status, checks }) => [status, checks.map(({ state }) => state)]);

  async function sharedFrom(root, redact = String) {
    const [top, bare, copy] = [git(root, 'rev-parse', '--show-toplevel'), folder(), folder()];
    git(top, 'clone', '-q', '--bare', '.', bare);
    git(top, 'clone', '-q', bare, copy);
    const other = join(copy, root.slice(top.length));
    for (const name of ['reports', 'screenshots']) rmSync(join(other, name), { recursive: true, force: true });
    git(other, 'rm', '-rq', '--cached', '--ignore-unmatch', 'reports', 'screenshots');
    for (const each of [root, other]) await sync(each, { remote: bare, dryRun: false, redact });
    return { other, bare };
  }

  test.each([
    ['1.0.0', restoreReleased],
    ['0.2.3', restoreCompat],
  ])('%s reads the same in another clone', async (_release, restore) => {
    const root = restore();
    const { other } = await sharedFrom(root);
    expect(loadProject(other).runs).toHaveLength(loadProject(root).runs.length);
    expect(standing(other)).toEqual(standing(root));
  });

  test('a password in the notes of 0.2.3 stays here, and the row does not come back as a second one', async () => {
    const root = restoreCompat();
    const issue = loadProject(root)
      .history.all('verdict')
      .find(({ verdict }) => verdict === 'I');
    const ledger = join(root, `reports/${issue.run}.jsonl`);
    writeFileSync(ledger, readFileSync(ledger, 'utf8').replace(issue.notes.split('\n')[0], 'typed hunter2 here'));
    const before = readFileSync(ledger, 'utf8');
    const { other, bare } = await sharedFrom(root, new Secrets().readEnv({ A_PASSWORD: 'hunter2' }).redact);
    expect(git(bare, 'log', '-p', REF)).not.toContain('hunter2');
    expect(loadProject(other).history.get('verdict', issue.id).notes).toContain('typed •••• here');
    rmSync(join(root, 'reports/.synced'));
    expect((await sync(root, { remote: bare, dryRun: false, redact: String })).sent.words).toBeNull();
    expect(readFileSync(ledger, 'utf8')).toBe(before);
  });
});

test('two people accept different changes of one screen, and their syncs pass it', async () => {
  const remote = new Remote(featureOf([...'ABC']));
  const [ada, ben] = [remote.first, remote.clone()];
  await passAll(ada, [...'ABC']);
  ada.change('release');
  ada.git('push', '-q');
  ben.git('pull', '-q');
  await runRelease(ada, { A: 'logo', B: 'logo font', C: 'font' });
  for (const each of [ada, ben]) await each.sync();
  const having = (clone, key) => clone.items().filter(({ causes }) => causes.some((cause) => cause.key === key));
  await ada.decide('P', ['logo'], having(ada, 'logo'));
  await ben.decide('P', ['font'], having(ben, 'font'));
  expect((await ada.sync()).sent.words).toBe('1 decision and 1 verdict');
  expect(ben.statuses()).toEqual(['stale', 'stale', 'clean']);
  for (const each of [ben, ada]) await each.sync();
  expect([...ada.statuses(), ...ben.statuses()]).toEqual(Array(6).fill('clean'));
});
