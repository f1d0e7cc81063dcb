import { existsSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { runsOfThisCode } from '../../src/cli/catch-up.ts';
import { loadProject } from '../../src/ledger/project.ts';
import { bringBack } from '../../src/ledger/sync/past.ts';
import { PUSHES } from '../../src/ledger/sync/remote-record.ts';
import { ARCHIVING, archiveRecord, pruneTeam } from '../../src/prune/team.ts';
import { runsSetAside } from '../../src/reports/since/release.ts';
import { statusReport } from '../../src/reports/status-report.ts';
import { Client, importInto } from '../support/answers.ts';
import { pictureOf } from '../support/clone.ts';
import { exportsOf } from '../support/exports.ts';
import { holdsAsync } from '../support/property.ts';
import { featureOf } from '../support/release.ts';
import { REF, Remote } from '../support/team.ts';

vi.unmock('../../src/git/code.ts');

const USUAL = { archiving: { ...ARCHIVING }, pushes: { ...PUSHES } };
afterEach(() => {
  Object.assign(ARCHIVING, USUAL.archiving);
  Object.assign(PUSHES, USUAL.pushes);
});

const runsIn = (clone) =>
  readdirSync(clone.path('reports'))
    .flatMap((name) => /^(r\d+)\.jsonl$/.exec(name)?.[1] ?? [])
    .sort();
const runsOn = (remote) =>
  remote
    .files()
    .flatMap((path) => /^reports\/(r\d+)\.jsonl$/.exec(path)?.[1] ?? [])
    .sort();
const pastsOn = (remote) =>
  remote.git('for-each-ref', '--format=%(refname)', `${REF}-past`).split('\n').filter(Boolean);
const has = (clone, screen) => existsSync(clone.path(pictureOf(screen)));
const since = async (clone, ref) => (await exportsOf(clone, { since: ref })).json.since;
const pruneAll = (clone, options) =>
  pruneTeam(clone.root, 'origin', { keepDays: 0, dryRun: false, ...options }, String);

/** A commit and a run for each script of the scenario A, named r10 and on. B is passed once and then reused. After `=` the code stays. */
async function history(scripts, each = () => {}) {
  const remote = new Remote(featureOf(['A', 'B']));
  const clone = Object.assign(remote.first, { keepsPictures: true });
  for (const [at, script] of scripts.entries()) {
    if (!script.startsWith('=')) clone.change(`c${at}`);
    await clone.run({ A: script.replace('=', ''), B: 'P@b' }, { id: `r${10 + at}`, reuse: true });
    await each(clone, at);
  }
  clone.git('push', '-q', '--tags', 'origin', 'main');
  for (const name of readdirSync(clone.path('screenshots'))) utimesSync(clone.path(`screenshots/${name}`), 0, 0);
  return { remote, clone };
}

async function syncedClone(remote) {
  const clone = remote.clone();
  await clone.sync();
  return clone;
}

const USED = [
  'deferred@draft',
  '=deferred@draft',
  '=P@a',
  'P@a',
  'I@bad',
  'P@fixed',
  'P@fixed',
  'P@fixed',
  'deferred@new',
];

describe('a prune of the folder', () => {
  test('removes what only repeats, and keeps the pictures of verdicts and of what waits', async () => {
    const { clone } = await history(USED);
    const before = clone.status();
    const dry = await clone.prune({ dryRun: true });
    expect(runsIn(clone)).toHaveLength(USED.length);
    expect(await clone.prune()).toEqual(dry);
    expect(runsIn(clone)).not.toContain('r11');
    expect(['a', 'b', 'bad', 'fixed', 'new', 'draft'].filter((screen) => !has(clone, screen))).toEqual(['draft']);
    expect(clone.status()).toEqual(before);
    expect(await clone.prune()).toMatchObject({ runs: 0, thinned: 0, bytes: 0 });
  });

  test('keeps a screen that waits on code which no ref has', async () => {
    const { clone } = await history(['P@a', 'deferred@odd', 'P@a', 'P@a', 'P@a', 'P@a']);
    await clone.prune();
    expect(runsIn(clone)).not.toContain('r12');
    clone.git('checkout', '-q', 'HEAD~4');
    expect((await clone.run({ A: 'P@a', B: 'P@b' }, { reuse: true })).reasons).toEqual(['reused', 'reused']);
    expect([clone.status().open, has(clone, 'odd')]).toEqual([false, true]);
  });

  test('deletes what a killed writer left long ago', async () => {
    const { clone } = await history(['P@a']);
    const [old, young] = ['0123abcd', '4567abcd'].map((id) => clone.path(`reports/.index.${id}.tmp`));
    for (const path of [old, young]) writeFileSync(path, '{');
    utimesSync(old, 0, 0);
    await clone.prune();
    expect([old, young].map(existsSync)).toEqual([false, true]);
  });

  test('makes a late answer on a pruned run say what it holds', async () => {
    let answer = '';
    const object = async (clone, at) => {
      if (at === 1) answer = (await Client.ofSignOff(clone)).give('I', ['A']).save();
    };
    const { clone } = await history(['P@a', 'P@a', 'P@a', 'P@a'], object);
    await clone.prune();
    await expect(importInto(clone, answer)).rejects.toThrow(/r11 has been pruned.*Issues: .*send a new page/is);
  });

  test('leaves the runs of the last days', async () => {
    const { clone } = await history(USED);
    expect(await clone.prune({ keepDays: 1 })).toMatchObject({ runs: 0, thinned: 0, pictures: 0 });
  });

  test('leaves a run that is going, and a picture that it has stored and not yet named', async () => {
    const { clone } = await history(USED);
    const run = await clone.start({ id: 'r30' }).play('A', 'deferred@live');
    await clone.run({ B: 'P@b' }, { id: 'r31' });
    utimesSync(clone.path(pictureOf('draft')), new Date(), new Date());
    await clone.prune();
    expect([runsIn(clone).includes('r30'), has(clone, 'live'), has(clone, 'draft')]).toEqual([true, true, true]);
    run.end();
  });

  test('keeps an acceptance, and what it is compared with', async () => {
    const accept = async (clone, at) => at === 2 && importInto(clone, (await Client.ofSignOff(clone)).accept());
    const { clone } = await history(['P@a', 'P@a', 'P@a', 'P@a', 'P@a', 'P@a'], accept);
    await clone.prune();
    expect(await since(clone, 'accepted')).toMatchObject({ unchanged: 2, inexact: 0 });
  });

  test('changes no --since for any tag, whether or not that was run', async () => {
    const scripts = fc.array(fc.constantFrom('P@a', 'P@a', 'P@b', 'P@c', 'I@c', 'deferred@d'), {
      minLength: 5,
      maxLength: 8,
    });
    await holdsAsync(
      5,
      scripts,
      fc.subarray([0, 1, 2, 3], { minLength: 1 }),
      fc.boolean(),
      async (all, tagged, isRun) => {
        const tag = (clone, at) => {
          if (tagged.includes(at) && !isRun) clone.change(`unrun${at}`);
          if (tagged.includes(at)) clone.git('tag', '-am', 'release', `v${at}`);
        };
        const { clone, remote } = await history(all, tag);
        const told = () => Promise.all(tagged.map((at) => since(clone, `v${at}`)));
        const before = await told();
        await clone.prune();
        expect(await told()).toEqual(before);
        remote.remove();
      },
    );
  });

  test('is not undone by a sync, which still brings a verdict on a pruned run', async () => {
    const { clone, remote } = await history(USED, (each) => each.sync());
    const other = await syncedClone(remote);
    await clone.prune();
    const left = runsIn(clone);
    await clone.sync();
    expect([runsIn(clone), has(clone, 'draft'), runsOn(remote).length]).toEqual([left, false, USED.length]);
    await other.review('r11', 'I', ({ checkId }) => checkId === 'A');
    await other.sync();
    await clone.sync();
    expect([clone.statusOfOne(), has(clone, 'draft')]).toEqual(['has-issues', true]);
  });

  test('before any sync does not let the team take a thinned run for a whole one', async () => {
    const { clone, remote } = await history(
      ['P@a', 'P@a', 'P@a'],
      (each, at) => at === 0 && each.run({ A: 'deferred@odd' }, { id: 'r20' }),
    );
    await clone.prune();
    await clone.sync();
    const other = await syncedClone(remote);
    other.git('checkout', '-q', 'HEAD~2');
    expect(other.statusOfOne()).toBe('stale');
  });
});

describe("a prune of the team's record", () => {
  test('is not undone by a clone that has everything, and loses no verdict that it has yet to send', async () => {
    const { clone, remote } = await history(USED, (each) => each.sync());
    const other = await syncedClone(remote);
    await other.review('r11', 'I', ({ checkId }) => checkId === 'A');
    await pruneAll(clone);
    expect([runsOn(remote), remote.git('rev-list', '--count', REF)]).toEqual([runsIn(clone), '1']);
    expect(runsOn(remote)).not.toContain('r11');
    await other.sync();
    expect(runsOn(remote)).toEqual([...runsIn(clone), 'r11'].sort());
    expect((await syncedClone(remote)).status().scenarios).toEqual(other.status().scenarios);
  });

  test("keeps what a tag needs that only the remote has, and another project's files", async () => {
    const { clone, remote } = await history(
      ['P@a', 'P@a', 'P@a', 'P@a'],
      (each, at) => at === 1 && each.git('tag', 'v1'),
    );
    clone.git('tag', '-d', 'v1');
    const inner = new remote.first.constructor(featureOf(['X']), {}, clone.path('reports/.inner'));
    await inner.run({ X: 'P' }, { id: 'r99' });
    await inner.sync();
    await pruneAll(clone);
    expect(runsOn(remote)).toContain('r99');
    expect(await since(await syncedClone(remote), 'v1')).toMatchObject({ unchanged: 2, inexact: 0 });
  });

  test('removes one run for good, and what it had rejected is asked again', async () => {
    const { clone, remote } = await history(['P@a'], (each) => each.sync());
    await clone.run({ A: 'I@secret' }, { id: 'r20' });
    await clone.sync();
    const other = await syncedClone(remote);
    expect((await pruneAll(clone, { run: 'r20' })).losses).toMatchObject([{ run: 'r20', issues: 1 }]);
    expect((await other.sync()).warnings.join()).toContain('cabinet-verify-prune --run r20');
    expect(remote.git('log', '-p', '--text', REF)).not.toMatch(/clipped|secret/);
    const fresh = await syncedClone(remote);
    expect([has(clone, 'secret'), fresh.statusOfOne()]).toEqual([false, 'unverdicted']);
    expect((await fresh.run({ A: 'P@a', B: 'P@b' }, { reuse: true })).reasons).toEqual(['damaged', 'reused']);
    expect(fresh.status().open).toBe(true);
  });
});

describe('a long record', () => {
  const LONG = ['P@a', 'P@a', 'P@old', 'P@old', 'P@older', 'P@newer', ...Array(8).fill('P@now')];
  async function archived() {
    Object.assign(ARCHIVING, { runs: 10, bytes: 0, latest: 3 });
    const tag = (clone, at) => [1, 10, 11].includes(at) && clone.git('tag', '-am', 'release', `v${at}`);
    const { clone, remote } = await history(LONG, async (each, at) => {
      vi.stubEnv('GIT_COMMITTER_DATE', `${1_800_000_000 + at} +0000`);
      tag(each, at);
    });
    await clone.sync();
    expect(await archiveRecord(clone.root, 'origin')).toBeGreaterThan(3);
    return { clone, remote, fresh: await syncedClone(remote) };
  }

  test("gives a new clone only what today's code needs, with the same status and reuse", async () => {
    const { clone, remote, fresh } = await archived();
    expect(runsIn(fresh).length).toBeLessThan(LONG.length);
    expect(['now', 'b', 'old'].map((screen) => has(fresh, screen))).toEqual([true, true, false]);
    expect(fresh.status().scenarios).toEqual(clone.status().scenarios);
    expect((await fresh.run({ A: 'deferred@a', B: 'P@b' }, { reuse: true })).reasons).toEqual(['retired', 'reused']);
    expect((await clone.sync()).sent.words).toBeNull();
    expect([runsIn(clone).length, pastsOn(remote).length]).toEqual([LONG.length, 1]);
  });

  test('brings back the runs of old code when that is checked out', async () => {
    const { fresh } = await archived();
    fresh.git('checkout', '-q', 'v1');
    expect(fresh.statusOfOne()).toBe('stale');
    await bringBack(fresh.root, ['origin'], runsOfThisCode(fresh.root));
    await fresh.sync();
    expect([fresh.statuses(), has(fresh, 'a')]).toEqual([['clean', 'clean'], true]);
  });

  test('brings back what --since needs', async () => {
    const { clone, fresh } = await archived();
    await bringBack(fresh.root, ['origin'], (lacking) =>
      runsSetAside(statusReport(loadProject(fresh.root)), 'v1', lacking),
    );
    expect(await since(fresh, 'v1')).toEqual(await since(clone, 'v1'));
  });

  test('can be had whole, and be pruned from a clone that has had only a part', async () => {
    const { clone, remote, fresh } = await archived();
    const other = await syncedClone(remote);
    await bringBack(other.root, ['origin'], 'all');
    expect(runsIn(other)).toEqual(runsIn(clone));
    await pruneAll(fresh);
    const last = await syncedClone(remote);
    expect([pastsOn(remote), has(last, 'older')]).toEqual([[], true]);
    expect(await since(last, 'v1')).toEqual(await since(clone, 'v1'));
  });

  test('goes up in parts that a host with a limit accepts, also when it is started anew', async () => {
    const { clone, remote } = await history(Array.from({ length: 24 }, (_, at) => `P@${at}`));
    remote.git('config', 'receive.maxInputSize', '9000');
    expect((await clone.sync()).refusal).toContain('exceeds maximum');
    PUSHES.bytes = 8000;
    expect((await clone.sync()).refusal).toBeNull();
    await pruneAll(clone);
    expect([pastsOn(remote), (await syncedClone(remote)).statuses()]).toEqual([[], ['clean', 'clean']]);
  });
});
