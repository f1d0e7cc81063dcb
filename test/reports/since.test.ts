import { describe, expect, test, vi } from 'vitest';
import { Client, importInto } from '../support/answers.ts';
import { exportsOf } from '../support/exports.ts';
import { Remote } from '../support/team.ts';

vi.unmock('../../src/git/code.ts');

const scenario = (title, ...ids) =>
  ` Scenario: ${title}\n${ids.map((id) => `  Then ask the human "${id} is ${id} fine?"\n`).join('')}`;
const feature = (...scenarios) => `Feature: F\n${scenarios.join('')}`;
const TWO = feature(scenario('One', '1.01'), scenario('Two', '2.01'));
const REUSE = { reuse: true };

const since = async (clone, ref = 'v1') => (await exportsOf(clone, { since: ref })).json.since;
const titles = (list) => list.map(({ title }) => title);

async function released(scripts = { One: 'P', Two: 'P' }) {
  const { first: clone } = new Remote(TWO);
  await clone.run(scripts);
  clone.git('tag', 'v1');
  return clone;
}

describe('scenarios', () => {
  test('that came and went are named, and a renamed one is neither', async () => {
    const clone = await released();
    clone.change('next', { 'features/a.feature': feature(scenario('Uno', '1.01'), scenario('Three', '3.01')) });
    const { added, removed, renamed } = await since(clone);
    expect({ added: titles(added), removed: titles(removed), renamed: titles(renamed) }).toEqual({
      added: ['Three'],
      removed: ['Two'],
      renamed: ['Uno'],
    });
  });

  test('that have lost a check say so', async () => {
    const clone = await released();
    clone.change('next', { 'features/a.feature': feature(scenario('One', '1.02'), scenario('Two', '2.01')) });
    expect((await since(clone)).checksRemoved).toMatchObject([{ title: 'One', checkId: '1.01' }]);
  });
});

test("a custom step's checks are told by their words, not by their places", async () => {
  const { first: clone } = new Remote('Feature: F\n Scenario: One\n  Then each product is judged\n');
  const run = (...products) => clone.run({ One: ['', products.map((name, at) => [`5.0${at}`, name, `P@${name}`])] });
  await run('teapot', 'mug', 'plate');
  clone.git('tag', 'v1');
  clone.change('next');
  await run('fork', 'teapot', 'mug');
  expect(await since(clone)).toMatchObject({
    unchanged: 2,
    checksAdded: [{ text: 'fork' }],
    checksRemoved: [{ text: 'plate' }],
  });
});

describe('screens', () => {
  test('whose pass was reused are unchanged, however many versions lie between', async () => {
    const clone = await released();
    for (let version = 0; version < 9; version++) {
      clone.change(`version${version}`);
      await clone.run({ One: `P@${version}`, Two: 'P' }, REUSE);
    }
    clone.change('back');
    await clone.run({ One: 'P', Two: 'P' }, REUSE);
    expect(await since(clone)).toMatchObject({ unchanged: 2, changed: [], notCompared: [], inexact: 0 });
  });

  test('that have not been run on this code are not called unchanged', async () => {
    const clone = await released();
    clone.change('next');
    expect(await since(clone)).toMatchObject({ unchanged: 0, notCompared: { length: 2 } });
  });

  test('that differ are not called unchanged, even with their pictures lost', async () => {
    const clone = await released();
    clone.change('next');
    await clone.run({ One: 'P@B', Two: 'P' }, REUSE);
    expect(await since(clone)).toMatchObject({ unchanged: 1, notCompared: [{ title: 'One' }] });
  });

  test('are found on content that was run before it was committed', async () => {
    const { first: clone } = new Remote(TWO);
    clone.write({ 'app.js': 'new' });
    await clone.run({ One: 'P', Two: 'P' });
    clone.change('release', {});
    clone.git('tag', 'v1');
    clone.change('next');
    await clone.run({ One: 'P', Two: 'P' }, REUSE);
    expect(await since(clone)).toMatchObject({ unchanged: 2, inexact: 0 });
  });

  test('of a release that was never run come from the run before it, and that is said', async () => {
    const clone = await released();
    clone.change('unrun');
    clone.git('tag', 'v2');
    clone.change('next');
    await clone.run({ One: 'P', Two: 'P' }, REUSE);
    expect((await exportsOf(clone, { since: 'v2' })).html).toContain(
      '2 screens had no picture from that release itself',
    );
  });

  test('of one commit are told apart by the version of the app', async () => {
    const { first: clone } = new Remote(TWO);
    for (const [version, word] of [
      ['3.0', 'P'],
      ['3.1', 'P@B'],
    ]) {
      vi.stubEnv('CABINET_VERIFY_APP_VERSION', version);
      await clone.run({ One: word, Two: 'P' }, REUSE);
    }
    expect(await since(clone, '3.0')).toMatchObject({ appVersion: '3.0', unchanged: 1 });
    expect(await since(clone, 'HEAD')).toMatchObject({ appVersion: '3.0', unchanged: 1 });
  });
});

describe('fixed issues', () => {
  async function fix(clone, name) {
    clone.change(name);
    await clone.run({ One: 'P', Two: 'P' });
  }

  test('are those that the release had open', async () => {
    const clone = await released({ One: 'I@B', Two: 'P' });
    await fix(clone, 'fix');
    expect((await since(clone)).fixed).toMatchObject([{ title: 'One', notes: 'clipped', wasReleased: true }]);
  });

  test('leave out what the release had fixed already', async () => {
    const clone = await released({ One: 'I@B', Two: 'P' });
    await fix(clone, 'fix');
    clone.git('tag', 'v2');
    await fix(clone, 'next');
    expect((await since(clone, 'v2')).fixed).toEqual([]);
  });

  test('are told from those that came and went since', async () => {
    const clone = await released();
    clone.change('fault');
    await clone.run({ One: 'I@B' });
    await fix(clone, 'fix');
    expect((await since(clone)).fixed).toMatchObject([{ wasReleased: false }]);
  });

  test('do not count an issue whose very screen was then passed', async () => {
    const clone = await released({ One: 'I', Two: 'P' });
    await fix(clone, 'next');
    expect((await exportsOf(clone, { since: 'v1' })).html).toContain('unchanged, 1 issue closed without a change.');
  });

  test('are called fixed also where the pass has a note', async () => {
    const clone = await released({ One: 'I@B', Two: 'P' });
    clone.change('fix');
    await clone.run({ One: 'N', Two: 'P' });
    expect((await exportsOf(clone, { since: 'v1' })).html).toMatch(/>Fixed<.*clipped.*Their note: warmer/s);
  });

  test.each(['deferred@B', 'P@B', 'deferred@C'])('leave out an issue whose check is then met as "%s"', async (word) => {
    const clone = await released({ One: 'I@B', Two: 'P' });
    await fix(clone, 'fix');
    clone.change('again');
    await clone.run({ One: word });
    expect((await since(clone)).fixed).toEqual([]);
  });

  test('leave out an issue that has come back', async () => {
    const clone = await released({ One: 'I@B', Two: 'P' });
    await fix(clone, 'fix');
    clone.change('again');
    await clone.run({ One: 'I@B' });
    expect((await since(clone)).fixed).toEqual([]);
  });
});

test('"accepted" is the release that was accepted last, in whichever order the answers came', async () => {
  const clone = await released();
  await expect(since(clone, 'accepted')).rejects.toThrow('finds no accepted release');
  const first = (await Client.ofSignOff(clone)).accept();
  clone.write({ 'app.js': 'accepted before it was committed' });
  await clone.run({ One: 'P@B', Two: 'P' }, REUSE);
  for (const text of [(await Client.ofSignOff(clone)).accept(), first]) await importInto(clone, text);
  clone.change('second', {});
  clone.git('tag', 'v2');
  clone.change('next');
  await clone.run({ One: 'P@B', Two: 'P' }, REUSE);
  expect(await since(clone, 'accepted')).toMatchObject({ ref: 'v2', unchanged: 2 });
});

test('"accepted" is the screens that were accepted, whatever else that code has shown since', async () => {
  const clone = await released();
  await importInto(clone, (await Client.ofSignOff(clone)).accept());
  await clone.run({ One: 'P@B' }, REUSE);
  clone.change('next');
  await clone.run({ One: 'P@B', Two: 'P' }, REUSE);
  expect((await since(clone, 'accepted')).unchanged).toBe(1);
});

test('a name that git does not know is refused with the fix', async () => {
  await expect(since(await released(), 'v9')).rejects.toThrow('git fetch --tags');
});
