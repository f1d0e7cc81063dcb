// Current and retired looks, with real git.
import { describe, expect, test, vi } from 'vitest';
import { Remote } from '../support/team.ts';

vi.unmock('../../src/git/code.ts');

/** Why the check is asked, or `reused`. */
const meet = async (clone, word, options) =>
  (await clone.run({ One: word }, { reuse: true, ...options })).reasons.join();

/** A was passed, and then B on a later commit. */
async function changed() {
  const remote = new Remote();
  const clone = remote.first;
  await meet(clone, 'P@A');
  clone.git('tag', 'v1');
  clone.change('price');
  await meet(clone, 'P@B');
  return { remote, clone };
}

describe('a look that another has replaced', () => {
  test('is asked when it comes back, with when it was last right', async () => {
    const { clone } = await changed();
    clone.change('merge');
    expect(await meet(clone, 'deferred@A')).toBe('retired');
    expect(clone.items().filter(({ waiting }) => waiting)).toMatchObject([{ isRetired: true }]);
    expect(clone.statusOfOne()).not.toBe('clean');
  });

  test('is not clean after a revert, although that very code was passed', async () => {
    const { clone } = await changed();
    clone.git('revert', '--no-edit', 'HEAD');
    expect(clone.statusOfOne()).toBe('stale');
    expect(clone.reasons()).toContain('shows an old look again');
    expect(await meet(clone, 'P@A')).toBe('retired');
    expect(clone.statusOfOne()).toBe('clean');
  });

  test('is still right on the release that had it', async () => {
    const { clone } = await changed();
    clone.git('checkout', '-q', 'v1');
    expect(clone.statusOfOne()).toBe('clean');
    clone.git('checkout', '-qb', 'hotfix');
    clone.change('hotfix');
    expect(await meet(clone, 'stop@A')).toBe('reused');
  });

  test('stays retired on main when the old release is passed once more', async () => {
    const { clone } = await changed();
    clone.git('checkout', '-q', 'v1');
    await meet(clone, 'P@A', { reuse: false });
    clone.git('checkout', '-q', 'main');
    clone.change('merge');
    expect(await meet(clone, 'stop@A')).toBe('retired');
  });

  test('retires the other in turn once it is passed', async () => {
    const { clone } = await changed();
    clone.change('back');
    await meet(clone, 'P@A');
    clone.change('later');
    expect([await meet(clone, 'stop@A'), await meet(clone, 'stop@B')]).toEqual(['reused', 'retired']);
  });

  test('and the other are both reused after "both are right", until a third is passed', async () => {
    const { clone } = await changed();
    clone.change('back');
    await meet(clone, 'B@A');
    clone.change('later');
    expect([await meet(clone, 'stop@B'), await meet(clone, 'stop@A')]).toEqual(['reused', 'reused']);
    clone.change('third');
    await meet(clone, 'P@C');
    clone.change('last');
    expect([await meet(clone, 'stop@A'), await meet(clone, 'stop@B')]).toEqual(['retired', 'retired']);
  });

  test('is current again when that pass is undone', async () => {
    const clone = new Remote().first;
    await meet(clone, 'P@A');
    clone.change('price');
    await meet(clone, 'deferred@B');
    await clone.undo(await clone.review(null, 'P'));
    clone.change('back');
    expect(await meet(clone, 'stop@A')).toBe('reused');
  });

  test('is asked however many runs lie between', async () => {
    const { clone } = await changed();
    for (let at = 0; at < 10; at++) {
      clone.change(`work${at}`);
      await meet(clone, 'stop@B');
    }
    expect(await meet(clone, 'stop@A')).toBe('retired');
  });

  test('is asked when the steps go back with it', async () => {
    const remote = new Remote();
    const clone = remote.first;
    await meet(clone, 'P@A');
    clone.change('steps', { 'features/a.feature': remote.feature.replace('  Then', '  Given I reload\n  Then') });
    await meet(clone, 'P@B');
    clone.git('revert', '--no-edit', 'HEAD');
    expect(await meet(clone, 'stop@A')).toBe('retired');
  });

  test.each([[[]], [['--depth=1']]])('is asked in a fresh clone %j', async (flags) => {
    const { remote, clone } = await changed();
    clone.change('merge');
    clone.git('push', '-q');
    await clone.sync();
    const other = remote.clone(...flags);
    await other.sync();
    expect([await meet(other, 'stop@B'), await meet(other, 'stop@A')]).toEqual(['reused', 'retired']);
  });
});

test('looks that were passed on one code are all good', async () => {
  const clone = new Remote().first;
  await meet(clone, 'P@A');
  await meet(clone, 'P@B');
  clone.change('later');
  expect([await meet(clone, 'stop@A'), await meet(clone, 'stop@B')]).toEqual(['reused', 'reused']);
});

test('a look that was passed on edits which were thrown away retires nothing', async () => {
  const clone = new Remote().first;
  await meet(clone, 'P@A');
  clone.write({ 'start.js': 'an experiment' });
  await meet(clone, 'P@B');
  clone.git('checkout', '-q', '.');
  expect(clone.statusOfOne()).toBe('clean');
  clone.change('other');
  expect(await meet(clone, 'stop@A')).toBe('reused');
});

test('an older version of an app outside the repository keeps its look, and a newer one does not', async () => {
  const clone = new Remote().first;
  const at = (version, word) => {
    vi.stubEnv('CABINET_VERIFY_APP_VERSION', version);
    return meet(clone, word).finally(vi.unstubAllEnvs);
  };
  await at('5.1', 'P@A');
  await at('5.2', 'P@B');
  expect([await at('5.1', 'stop@A'), await at('5.1.1', 'stop@A'), await at('5.3', 'stop@A')]).toEqual([
    'reused',
    'reused',
    'retired',
  ]);
});

describe.each([
  ['merge', ['merge', '-q', '--no-ff', '-m', 'Merge', 'topic']],
  ['squash', ['merge', '-q', '--squash', 'topic']],
])('main and a branch each keep their own look, and a %s asks nothing', (_way, command) => {
  async function apart() {
    const clone = new Remote().first;
    await meet(clone, 'P@A');
    clone.git('checkout', '-qb', 'topic');
    clone.change('redesign');
    await meet(clone, 'P@B');
    clone.git('checkout', '-q', 'main');
    clone.change('other');
    return clone;
  }
  const bringIn = (clone) => {
    clone.git(...command);
    clone.git('commit', '-qm', 'In', '--allow-empty');
  };

  test('where main has not changed the screen', async () => {
    const clone = await apart();
    expect(await meet(clone, 'stop@A')).toBe('reused');
    bringIn(clone);
    expect([await meet(clone, 'stop@B'), await meet(clone, 'stop@A')]).toEqual(['reused', 'retired']);
  });

  test.each(['B', 'C'])('where both have, and %s wins', async (look) => {
    const clone = await apart();
    await meet(clone, 'P@C');
    bringIn(clone);
    expect(await meet(clone, `stop@${look}`)).toBe('reused');
  });
});
