import { describe, expect, test } from 'vitest';
import { Clone } from '../support/clone.ts';

const text = ({ question = 'fine?', more = '' } = {}) => `Feature: F
  Scenario: One
    Then check "1.01 a" a
    And ask the human "1.02 ${question}"
    And ask the human "1.03 also?"
    ${more}
`;
const SINGLE = 'Feature: F\n Scenario: One\n  Then ask the human "1.01 fine?"\n';

async function cloneAfter(scripts, feature = text()) {
  const clone = new Clone(feature);
  for (const script of scripts)
    await clone.run({ One: script.replace('reuse: ', '') }, { reuse: script.startsWith('reuse: ') });
  return clone;
}

describe.each(['records', 'rows alone'])('from %s', (source) => {
  test.each([
    ['unverdicted', []],
    ['clean', ['pass P N']],
    ['clean', ['pass P S']],
    ['unverdicted', ['pass S S']],
    ['unverdicted', ['pass P']],
    ['unverdicted', ['pass P smoke']],
    ['unverdicted', ['pass P modelP']],
    ['unverdicted', ['pass P timeout']],
    ['clean', ['pass P P', 'pass smoke timeout', 'pass deferred modelP']],
    ['clean', ['pass P P', 'reuse: pass S S']],
    ['has-issues', ['pass P P', 'fail']],
    ['has-issues', ['pass P P', 'fail', 'pass']],
    ['clean', ['fail', 'pass P P']],
    ['has-issues', ['pass P P', 'pass P modelI']],
    ['has-issues', ['pass I P', 'pass S P', 'pass timeout P', 'pass smoke P', 'pass modelP P', 'reuse: pass S P']],
    ['clean', ['pass I P', 'pass N P']],
    ['stale', ['pass P P', 'pass smoke@B smoke']],
  ])('%s after %j', async (status, scripts) => {
    const clone = await cloneAfter(scripts);
    if (source === 'rows alone') clone.keepRowsAlone();
    expect(clone.statuses()).toEqual([status]);
  });
});

test('a scenario that never runs, as its keyword is in lower case, shuts the gate', async () => {
  const clone = await cloneAfter(['P'], SINGLE.replace('\n', '\n scenario: Lost\n  Then check "2.01 a" a\n'));
  expect([clone.statuses(), clone.status()]).toMatchObject([
    ['clean'],
    { open: false, problems: [expect.stringMatching(/:2: "scenario: Lost" .* never runs/)] },
  ]);
});

describe('the code', () => {
  test.each([
    ['stale', 'pass P blind'],
    ['stale', 'pass P smoke@B'],
    ['clean', 'pass P P'],
  ])('a pass on other code is %s after a rerun with reuse of %j', async (status, script) => {
    const clone = await cloneAfter(['pass P P']);
    clone.checkout('newer');
    await clone.run({ One: script }, { reuse: true });
    expect(clone.statuses()).toEqual([status]);
  });

  test('going back to code that passed is clean again, however many versions came between', async () => {
    const clone = await cloneAfter(['pass P P']);
    for (let version = 0; version < 9; version++) {
      clone.checkout(`version ${version}`);
      await clone.run({ One: 'pass P P' }, { reuse: true });
    }
    clone.checkout('here');
    expect(clone.statuses()).toEqual(['clean']);
  });

  test.each([
    ['a failure', 'fail'],
    ['an issue', 'pass I@B P'],
  ])('%s on this code is not mended by a pass on other code', async (_name, script) => {
    const clone = await cloneAfter(['pass P P', script]);
    clone.checkout('fixed');
    await clone.run({ One: 'pass P P' });
    expect(clone.statuses()).toEqual(['clean']);
    clone.checkout('here');
    expect(clone.statuses()).toEqual(['has-issues']);
  });

  test('a scenario that follows a change in its run confirms nothing, as its steps were loaded before', async () => {
    const clone = new Clone(`${SINGLE} Scenario: Two\n  Then check "2.01"\n`);
    const run = clone.start();
    run.whileAsked = () => clone.checkout('fixed');
    (await (await run.play('One', 'P')).play('Two', 'pass')).end();
    expect(clone.statuses()).toEqual(['stale', 'stale']);
  });

  test.each(['here', 'fixed'])('a scenario during which the code changed does not confirm "%s"', async (code) => {
    const clone = new Clone(SINGLE);
    const run = clone.start();
    run.whileAsked = () => clone.checkout('fixed');
    (await run.play('One', 'P')).end();
    clone.checkout(code);
    expect(clone.status().scenarios).toMatchObject([
      { status: 'stale', reasons: ['last ran while the code was changing: app.js'] },
    ]);
  });
});

test.each([{ question: 'good?' }, { more: 'And ask the human "1.04 new?"' }, { more: 'And check "1.04"' }])(
  'the edit %j needs a new verdict',
  async (edit) => {
    const clone = await cloneAfter(['pass P P']);
    clone.edit(text(edit));
    expect(clone.statuses()).toEqual(['unverdicted']);
  },
);

test('a run killed after the last check has not reached its end', async () => {
  expect((await cloneAfter(['pass P P killed'])).statuses()).toEqual(['unverdicted']);
});

describe('a screen that nobody has judged', () => {
  test.each(['deferred', 'smoke', 'stop', 'timeout', 'modelP'])(
    'keeps the scenario from being clean when it is %s',
    async (how) => {
      expect((await cloneAfter(['P', `${how}@B`], SINGLE)).statuses()).toEqual(['stale']);
    },
  );

  test.each(['reuse: P', 'P', 'P@C'])('is not explained away by a later run (%s)', async (later) => {
    expect((await cloneAfter(['P', 'smoke@B', later], SINGLE)).statuses()).toEqual(['stale']);
  });

  test('waits on the review page, where a pass opens the gate', async () => {
    const clone = await cloneAfter(['P', 'smoke@B', 'reuse: P'], SINGLE);
    expect(clone.status().scenarios[0].next).toEqual(['judge what waits: npx --no -- cabinet-verify-review']);
    await clone.review(null, 'P', ({ waiting }) => waiting);
    expect(clone.status().open).toBe(true);
  });

  test('is judged by a pass on the same picture in a later run', async () => {
    expect((await cloneAfter(['P', 'stop@B', 'P@B'], SINGLE)).statuses()).toEqual(['clean']);
  });

  test('gives way to a newer capture while the check has never been passed', async () => {
    const clone = await cloneAfter(['deferred@A', 'deferred@B'], SINGLE);
    expect(clone.items().filter(({ waiting }) => waiting)).toHaveLength(1);
    await clone.review(null, 'P');
    expect(clone.statuses()).toEqual(['clean']);
  });

  test('counts although it was taken elsewhere, before the pass', async () => {
    const clone = new Clone(SINGLE);
    const other = clone.copy();
    await other.run({ One: 'deferred@B' }, { id: 'ci' });
    await clone.run({ One: 'P' });
    clone.merge(other);
    expect(clone.statuses()).toEqual(['stale']);
  });
});

describe('failures', () => {
  const AUTO = 'Feature: F\n Scenario: One\n  Then check "1.01"\n Scenario: Two\n  Then check "2.01"\n';

  test('a retry that passes counts, and is marked flaky', async () => {
    const clone = new Clone(AUTO);
    const run = clone.start();
    (await (await run.play('One', 'fail')).play('One', 'pass')).end();
    expect(clone.status().scenarios[0]).toMatchObject({ status: 'clean', flaky: true });
  });

  test("a long run's failure stands against a short run that started later", async () => {
    const clone = new Clone(AUTO);
    const long = await clone.start().play('One', 'pass');
    await clone.run({ Two: 'pass' });
    (await long.play('Two', 'fail')).end();
    expect(clone.statuses()).toEqual(['clean', 'has-issues']);
  });

  test('a failure in AfterAll stands until a run of those scenarios ends well', async () => {
    const clone = new Clone(AUTO);
    const run = await (await clone.start().play('One', 'pass')).play('Two', 'pass');
    await run.host.failRun('AfterAll', 'no database');
    run.end();
    await clone.run({});
    await clone.run({ One: 'pass' });
    await clone.start().play('Two', 'pass');
    expect(clone.statuses()).toEqual(['clean', 'has-issues']);
    await clone.run({ Two: 'pass' });
    expect(clone.status().open).toBe(true);
  });

  test('a failure in BeforeAll is not made good by a run of nothing', async () => {
    const clone = new Clone(AUTO);
    await clone.run({ One: 'pass', Two: 'pass' });
    const run = clone.start();
    await run.host.failRun('BeforeAll', 'no database');
    run.end();
    await clone.run({});
    expect(clone.status()).toMatchObject({
      open: false,
      problems: [expect.stringContaining('no database')],
      rerun: expect.any(String),
    });
    await clone.run({ One: 'pass' });
    expect(clone.status().open).toBe(true);
  });

  test('a failure in BeforeAll on this code is not made good by a run on other code', async () => {
    const clone = new Clone(AUTO);
    await clone.run({ One: 'pass', Two: 'pass' });
    const run = clone.start();
    await run.host.failRun('BeforeAll', 'no database');
    run.end();
    clone.checkout('fixed');
    await clone.run({ One: 'pass', Two: 'pass' });
    expect(clone.status().open).toBe(true);
    clone.checkout('here');
    expect(clone.status().open).toBe(false);
  });

  test('a whole sharded run makes good one that lost a shard, but not what that shard brings later', async () => {
    const clone = new Clone(AUTO);
    await clone.run({ One: 'pass' }, { id: 'ci-1', shard: '1/2' });
    await clone.run({ One: 'pass' }, { id: 'ci-2', shard: '1/2' });
    await clone.run({ Two: 'pass' }, { id: 'ci-2', shard: '2/2' });
    expect(clone.status().open).toBe(true);
    const late = clone.start({ id: 'ci-1', shard: '2/2' });
    await late.host.failRun('BeforeAll', 'no database');
    late.end();
    expect(clone.status().open).toBe(false);
  });

  test.each(['first', 'second'])(
    'a later try of a shard supersedes its failure, with the %s try merged first',
    async (first) => {
      const [clone, ...tries] = [new Clone(AUTO), new Clone(AUTO), new Clone(AUTO)];
      await tries[0].run({ One: 'fail', Two: 'pass' }, { id: 'ci', shard: '1/1' });
      await tries[1].run({ One: 'pass', Two: 'pass' }, { id: 'ci', shard: '1/1' });
      for (const other of first === 'first' ? tries : tries.reverse()) {
        clone.merge(other);
        clone.status();
      }
      expect(clone.status().open).toBe(true);
    },
  );

  test('a missing shard is made good only by a run of all that it may have held', async () => {
    const clone = new Clone(AUTO);
    await clone.run({ One: 'pass', Two: 'pass' });
    await clone.run({ One: 'pass' }, { id: 'ci', shard: '1/2' });
    await clone.run({ One: 'pass' });
    expect(clone.status()).toMatchObject({
      problems: ['shard 2/2 of ci is missing: merge it, or run it again'],
      rerun: expect.stringMatching(/:2:4$/),
    });
    await clone.run({ One: 'pass', Two: 'pass' });
    expect(clone.status().open).toBe(true);
  });
});
