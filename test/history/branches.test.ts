/** @module-tag slow */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { Remote } from '../support/team.ts';

vi.unmock('../../src/git/code.ts');

const REUSE = { reuse: true };
const WAYS_IN = {
  merge: (clone) => clone.git('merge', '-q', '--no-ff', '-m', 'Merge', 'topic'),
  rebase: (clone) => {
    clone.git('rebase', '-q', 'main', 'topic');
    clone.git('checkout', '-q', 'main');
    clone.git('merge', '-q', '--ff-only', 'topic');
  },
  squash: (clone) => {
    clone.git('merge', '-q', '--squash', 'topic');
    clone.git('commit', '-qm', 'Squashed');
  },
};

/** Main has `before`, the branch has `onTopic`, and main has moved on and is checked out. */
async function branched(before, onTopic) {
  const remote = new Remote();
  const clone = remote.first;
  await clone.run({ One: before });
  clone.git('checkout', '-qb', 'topic');
  clone.change('early');
  clone.change('late');
  await clone.run({ One: onTopic }, REUSE);
  clone.git('checkout', '-q', 'main');
  return { remote, clone };
}

describe.each([
  ['an issue', 'I@B'],
  ['a failure', 'fail'],
])('%s on a branch', (_name, word) => {
  const feature = `Feature: F\n Scenario: One\n  Then check "1.00"\n  And ask the human "1.01 fine?"\n`;
  const script = word === 'fail' ? word : `pass ${word}`;
  async function raised() {
    const clone = new Remote(feature).first;
    await clone.run({ One: 'pass P@A' });
    clone.git('checkout', '-qb', 'topic');
    clone.change('early');
    clone.change('late');
    await clone.run({ One: script }, REUSE);
    clone.git('checkout', '-q', 'main');
    return clone;
  }

  test('spares main, also when main moves on', async () => {
    const clone = await raised();
    expect(clone.statusOfOne()).toBe('clean');
    clone.change('other');
    expect((await clone.run({ One: 'pass stop@A' }, REUSE)).reasons).toEqual(['reused']);
    expect(clone.statusOfOne()).toBe('clean');
  });

  test.each(Object.keys(WAYS_IN))('arrives with a %s, whatever has passed on main meanwhile', async (way) => {
    const clone = await raised();
    clone.change('other');
    await clone.run({ One: 'pass P@A' });
    WAYS_IN[way](clone);
    expect(clone.statusOfOne()).toBe('has-issues');
  });

  test('stays on the branch when its commit is amended', async () => {
    const clone = await raised();
    clone.git('checkout', '-q', 'topic');
    clone.write({ 'late.js': 'something else altogether\n' });
    clone.git('commit', '-qa', '--amend', '--no-edit');
    expect(clone.statusOfOne()).toBe('has-issues');
  });
});

test("a branch's issue counts on main once main shows the rejected picture", async () => {
  const { clone } = await branched('P@A', 'I@B');
  clone.change('other');
  expect((await clone.run({ One: 'deferred@B' }, REUSE)).reasons).toEqual(['open-issue']);
  expect(clone.statusOfOne()).toBe('has-issues');
});

describe('a fix that passed on a branch', () => {
  test("leaves main's issue open, also when main moves on", async () => {
    const { clone } = await branched('I@B', 'P@A');
    expect(clone.statusOfOne()).toBe('has-issues');
    clone.change('other');
    expect(clone.statusOfOne()).toBe('has-issues');
  });

  test.each(Object.keys(WAYS_IN))('closes it after a %s, and is reused', async (way) => {
    const { clone } = await branched('I@B', 'P@A');
    clone.change('other');
    WAYS_IN[way](clone);
    expect(clone.statusOfOne()).toBe('stale');
    expect((await clone.run({ One: 'stop@A' }, REUSE)).reasons).toEqual(['reused']);
    expect(clone.statusOfOne()).toBe('clean');
  });

  test('closes it where main shows the passed picture', async () => {
    const { clone } = await branched('I@B', 'P@A');
    clone.change('other');
    await clone.run({ One: 'stop@A' }, REUSE);
    expect(clone.statusOfOne()).toBe('clean');
  });

  test('does not close it when only the start of the branch is merged', async () => {
    const { clone } = await branched('I@B', 'P@A');
    clone.git('merge', '-q', 'topic~');
    expect(clone.statusOfOne()).toBe('has-issues');
  });

  test('does not close it on main if it was passed before it was committed', async () => {
    const clone = new Remote().first;
    await clone.run({ One: 'I@B' });
    clone.git('checkout', '-qb', 'topic');
    clone.write({ 'start.js': 'fixed\n' });
    await clone.run({ One: 'P@A' });
    clone.git('commit', '-qam', 'Fix');
    expect(clone.statusOfOne()).toBe('clean');
    clone.git('checkout', '-q', 'main');
    clone.change('other');
    expect(clone.statusOfOne()).toBe('has-issues');
  });
});

describe('an issue that the picture does not show, such as a dead link', () => {
  test("is not closed on main by a branch's fix", async () => {
    const { clone } = await branched('I@A', 'P@A');
    clone.change('other');
    expect((await clone.run({ One: 'deferred@A' }, REUSE)).reasons).toEqual(['open-issue']);
    expect(clone.statusOfOne()).toBe('has-issues');
  });

  test.each(Object.keys(WAYS_IN))('is closed once that fix arrives with a %s', async (way) => {
    const { clone } = await branched('I@A', 'P@A');
    clone.change('other');
    WAYS_IN[way](clone);
    await clone.run({ One: 'stop@A' }, REUSE);
    expect(clone.statusOfOne()).toBe('clean');
  });

  test.each(['merge', 'rebase'])('stays on its branch after a %s that brings a pass from main', async (way) => {
    const clone = new Remote().first;
    await clone.run({ One: 'P@A' });
    clone.git('checkout', '-qb', 'topic');
    clone.change('dead');
    await clone.run({ One: 'I@A' });
    clone.git('checkout', '-q', 'main');
    clone.change('other');
    await clone.run({ One: 'P@A' });
    expect(clone.statusOfOne()).toBe('clean');
    clone.git('checkout', '-q', 'topic');
    clone.git(way, '-q', 'main');
    await clone.run({ One: 'deferred@A' }, REUSE);
    expect(clone.statusOfOne()).toBe('has-issues');
  });
});

describe('an issue on a line that a later commit has reworked', () => {
  async function reworked() {
    const clone = new Remote().first;
    clone.change('plain', { 'a.css': 'p { color: black }\n' });
    clone.git('checkout', '-qb', 'topic');
    clone.change('pale', { 'a.css': 'p { color: #eee }\n' });
    await clone.run({ One: 'I@B' });
    clone.change('paler', { 'a.css': 'p { color: #ededed }\n' });
    clone.git('checkout', '-q', 'main');
    return clone;
  }

  test.each(['kept', 'deleted'])('arrives with a squash, if the branch is %s', async (fate) => {
    const clone = await reworked();
    WAYS_IN.squash(clone);
    if (fate === 'deleted') clone.git('branch', '-qD', 'topic');
    expect(clone.statusOfOne()).toBe('has-issues');
  });

  test('spares main, which has edited that line in its own way', async () => {
    const clone = await reworked();
    clone.change('blue', { 'a.css': 'p { color: blue }\n' });
    expect(clone.statusOfOne()).toBe('unverdicted');
  });
});

describe('white space', () => {
  const page = (href, indent = '') => ({ 'a.html': `<nav>\n${indent}<a href="${href}">Help</a>\n</nav>\n` });

  async function judgedOnTopic(before, files, word) {
    const clone = new Remote().first;
    clone.change('page', page('/help'));
    await clone.run({ One: before });
    clone.git('checkout', '-qb', 'topic');
    clone.change('edit', files);
    await clone.run({ One: word });
    clone.git('checkout', '-q', 'main');
    clone.change('indent', page('/help', '    '));
    return clone;
  }

  test("does not keep a branch's issue from arriving, and does not bring it", async () => {
    const clone = await judgedOnTopic('P@A', page('/dead'), 'I@A');
    expect(clone.statusOfOne()).toBe('unverdicted');
    clone.change('squashed', page('/dead', '    '));
    expect(clone.statusOfOne()).toBe('has-issues');
  });

  test('is the work of a fix that changed nothing else', async () => {
    const clone = await judgedOnTopic('I@A', page('/help', '\t'), 'P@A');
    expect(clone.statusOfOne()).toBe('has-issues');
    clone.change('squashed', page('/help', '\t'));
    expect(clone.statusOfOne()).toBe('clean');
  });
});

test.each([
  ['blob:none', 1],
  ['tree:0', 2],
])('a clone with --filter=%s asks about a branch with %i fetch at most', async (filter, most) => {
  const remote = new Remote();
  const clone = remote.first;
  remote.git('config', 'uploadpack.allowFilter', 'true');
  clone.git('checkout', '-qb', 'topic');
  for (const n of [1, 2, 3]) clone.change('topic', { 'start.js': `on the branch ${n}\n` });
  await clone.run({ One: 'I@B' });
  clone.git('checkout', '-q', 'main');
  for (const n of [1, 2, 3, 4, 5]) clone.change('main', { 'start.js': `elsewhere ${n}\n` });
  clone.git('push', '-q', 'origin', 'main', 'topic');
  await clone.sync();
  const partial = remote.clone(`--filter=${filter}`);
  await partial.sync();
  const log = join(remote.top, 'fetches');
  partial.git('config', 'remote.origin.uploadpack', `echo >>${log}; git-upload-pack`);
  expect(partial.statusOfOne()).toBe('unverdicted');
  expect(readFileSync(log, 'utf8').length).toBeLessThanOrEqual(most);
  partial.change('later');
  expect(partial.statusOfOne()).toBe('unverdicted');
  expect(readFileSync(log, 'utf8').length).toBeLessThanOrEqual(most);
});

test('a pass on an older version of the app does not close an issue for a newer one', async () => {
  const clone = new Remote().first;
  for (const [version, word] of [
    ['1.10', 'I'],
    ['1.9', 'P'],
  ]) {
    vi.stubEnv('CABINET_VERIFY_APP_VERSION', version);
    await clone.run({ One: word });
  }
  vi.stubEnv('CABINET_VERIFY_APP_VERSION', '1.11');
  expect(clone.statusOfOne()).toBe('has-issues');
});

describe('where git cannot tell, the issue counts and the report says why', () => {
  test('a commit that was never pushed', async () => {
    const { remote, clone } = await branched('P@A', 'I@B');
    const other = remote.clone();
    await clone.sync();
    await other.sync();
    expect(other.statusOfOne()).toBe('has-issues');
    expect(other.reasons()).toMatch(/git fetch/);

    clone.git('push', '-q', 'origin', 'topic');
    other.git('fetch', '-q');
    expect(other.statusOfOne()).toBe('clean');
  });

  test('a shallow clone', async () => {
    const { remote, clone } = await branched('P@A', 'I@B');
    clone.change('other');
    clone.git('push', '-q', 'origin', 'main', 'topic');
    await clone.sync();
    const other = remote.clone('--depth=1', '--no-single-branch');
    await other.sync();
    expect(other.statusOfOne()).toBe('has-issues');
    expect(other.reasons()).toMatch(/shallow/);

    other.git('fetch', '-q', '--unshallow');
    expect(other.statusOfOne()).toBe('stale');
  });
});

test('verdicts that did not know of each other disagree until somebody who sees both settles it', async () => {
  const remote = new Remote();
  const [one, other] = [remote.first, remote.clone()];
  await one.run({ One: 'deferred' });
  await one.sync();
  await other.sync();
  await one.review(null, 'I');
  await other.review(null, 'P');
  for (const clone of [one, other, one]) await clone.sync();
  for (const clone of [one, other]) {
    expect(clone.statusOfOne()).toBe('has-issues');
    expect(clone.reasons()).toContain('1.01 disagreement');
  }
  await other.review(null, 'P');
  for (const clone of [other, one]) await clone.sync();
  expect(one.statusOfOne()).toBe('clean');
});
