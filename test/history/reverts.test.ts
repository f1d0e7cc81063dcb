import { describe, expect, test, vi } from 'vitest';
import { Remote } from '../support/team.ts';

vi.unmock('../../src/git/code.ts');

const REUSE = { reuse: true };
const page = (href, footer = 'Shop') => ({
  'a.html': `<nav>\n<a href="${href}">Help</a>\n</nav>\n<main>\n</main>\n<footer>${footer}</footer>\n`,
});
const reasonsOf = async (clone, word) => (await clone.run({ One: word }, REUSE)).reasons;

async function raised(word = 'I@A') {
  const remote = new Remote();
  const clone = remote.first;
  clone.change('dead', page('/dead'));
  await clone.run({ One: word });
  return { remote, clone };
}

describe('a fix that no picture shows', () => {
  async function fixed() {
    const { remote, clone } = await raised();
    clone.change('fix', page('/help'));
    await clone.run({ One: 'P@A' });
    clone.change('footer', page('/help', 'Corner Shop'));
    expect(await reasonsOf(clone, 'stop@A')).toEqual(['reused']);
    return { remote, clone };
  }

  test('is asked with its issue once it is reverted after another commit, in every clone', async () => {
    const { remote, clone } = await fixed();
    clone.git('revert', '--no-edit', 'HEAD~');
    expect(await reasonsOf(clone, 'deferred@A')).toEqual(['open-issue']);
    clone.git('push', '-q');
    await clone.sync();
    const other = remote.clone();
    await other.sync();
    for (const each of [clone, other]) {
      expect(each.statusOfOne()).toBe('has-issues');
      expect(each.reasons()).toMatch(/clipped.*what it changed in a.html has been changed back/s);
    }
  });

  test('counts again when an uncommitted revert is dropped', async () => {
    const { clone } = await fixed();
    clone.write(page('/dead', 'Other Shop'));
    expect(clone.statusOfOne()).toBe('has-issues');
    clone.git('checkout', '-q', '.');
    expect(clone.statusOfOne()).toBe('clean');
  });

  test('is asked once, if the revert is passed', async () => {
    const { clone } = await fixed();
    clone.change('back', page('/dead', 'Corner Shop'));
    await clone.run({ One: 'P@A' });
    clone.change('later');
    expect(await reasonsOf(clone, 'stop@A')).toEqual(['reused']);
    expect(clone.statusOfOne()).toBe('clean');
  });

  test('is followed where it was passed uncommitted, and its file was edited again before the commit', async () => {
    const { clone } = await raised();
    clone.write(page('/help'));
    await clone.run({ One: 'P@A' });
    clone.change('fix', page('/help', 'Corner Shop'));
    expect(await reasonsOf(clone, 'stop@A')).toEqual(['reused']);
    clone.change('back', page('/dead', 'Corner Shop'));
    expect(await reasonsOf(clone, 'deferred@A')).toEqual(['open-issue']);
  });

  test('that added a file is reverted by deleting it, and not by moving it', async () => {
    const { clone } = await raised();
    clone.change('target');
    await clone.run({ One: 'P@A' });
    clone.change('other');
    clone.git('mv', 'target.js', 'moved.js');
    expect(clone.statusOfOne()).toBe('stale');
    clone.git('rm', '-qf', 'moved.js');
    expect(clone.statusOfOne()).toBe('has-issues');
  });
});

describe('a fix that changed the picture', () => {
  async function fixed() {
    const { clone } = await raised('I@B');
    clone.change('fix', { ...page('/help'), 'b.js': 'b', 'c.js': 'c', 'd.js': 'd' });
    await clone.run({ One: 'P@A' });
    clone.change('other');
    return clone;
  }

  test('stays when a small part of its work goes', async () => {
    const clone = await fixed();
    clone.git('rm', '-q', 'b.js');
    expect(clone.statusOfOne()).toBe('stale');
  });

  test('is asked with its issue when it is reverted, unless the passed picture shows', async () => {
    const clone = await fixed();
    clone.git('revert', '--no-edit', 'HEAD~');
    expect(await reasonsOf(clone, 'deferred@C')).toEqual(['open-issue']);
    clone.change('anew');
    expect(await reasonsOf(clone, 'stop@A')).toEqual(['reused']);
    expect(clone.statusOfOne()).toBe('clean');
  });
});

test.each(['I@A', 'I@B'])(
  'a revert to the very code of the issue (%s) is told as one, with its files',
  async (word) => {
    const { clone } = await raised(word);
    clone.change('fix', page('/help'));
    await clone.run({ One: 'P@A' });
    clone.git('revert', '--no-edit', 'HEAD');
    expect(clone.reasons()).toContain('what it changed in a.html has been changed back');
  },
);
