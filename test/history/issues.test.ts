import { renameSync, rmSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { dismiss } from '../../src/ledger/dismiss.ts';
import { loadProject } from '../../src/ledger/project.ts';
import { Clone, FILE } from '../support/clone.ts';

const scenario = (title, ...checks) =>
  ` Scenario: ${title}\n${checks.map((check) => `  Then ask the human "${check}"\n`).join('')}`;
const feature = (...scenarios) => `Feature: F\n${scenarios.join('')}`;
const SINGLE = feature(scenario('One', '1.01 fine?'));
const outline = (...plans) =>
  `Feature: F\n Scenario Outline: Plan\n  Then ask the human "1.01 fine?"\n  Examples:\n   | plan |\n${plans.map((plan) => `   | ${plan} |\n`).join('')}`;

/** Where the open issues are, as `title id`. */
function issuesOf(clone) {
  return clone
    .status()
    .scenarios.flatMap(({ title, example, checks }) =>
      checks.filter(({ state }) => state === 'issue').map(({ checkId }) => `${example ?? title} ${checkId}`),
    );
}

async function runs(clone, ...words) {
  const ids = [];
  for (const word of words)
    ids.push((await clone.run({ One: word.replace('reuse', 'S') }, { reuse: word.startsWith('reuse') })).id);
  return ids;
}

describe('a pass closes only the issues that it was shown, for as long as it stands', () => {
  test("P, I and P, and then an I on the first run's identical picture", async () => {
    const clone = new Clone(SINGLE);
    const [first] = await runs(clone, 'P', 'I', 'P');
    await clone.review(first, 'I');
    expect(clone.statuses()).toEqual(['has-issues']);
  });

  test('I, a slipped P, and S to take it back', async () => {
    const clone = new Clone(SINGLE);
    const [id] = await runs(clone, 'I');
    await clone.review(id, 'P');
    await clone.review(id, 'S');
    expect(clone.statuses()).toEqual(['has-issues']);
  });

  test('a P of a later run that is taken back, long after', async () => {
    const clone = new Clone(SINGLE);
    const [, slipped] = await runs(clone, 'I', 'P', 'reuse', 'reuse', 'reuse');
    await clone.review(slipped, 'S');
    expect(clone.statuses()).toEqual(['has-issues']);
  });

  test('a skip on a reuse takes back the pass behind it', async () => {
    const clone = new Clone(SINGLE);
    await runs(clone, 'I', 'P', 'reuse');
    await clone.review(null, 'S');
    expect(clone.statuses()).toEqual(['has-issues']);
  });

  test('a pass while the code was changing does not close an I on the code that it began on', async () => {
    const clone = new Clone(SINGLE);
    await runs(clone, 'P', 'I@B');
    const run = clone.start();
    run.whileAsked = () => clone.checkout('fixed');
    (await run.play('One', 'P@C')).end();
    clone.checkout('here');
    expect(clone.statuses()).toEqual(['has-issues']);
  });

  test('a P that is amended to N goes on closing the issue', async () => {
    const clone = new Clone(SINGLE);
    const [, passed] = await runs(clone, 'I', 'P');
    await clone.review(passed, 'N');
    expect(clone.statuses()).toEqual(['clean']);
  });

  test('a pass on an older capture leaves an I on a newer one', async () => {
    const clone = new Clone(SINGLE);
    const [older] = await runs(clone, 'deferred', 'I@B');
    await clone.review(older, 'P');
    expect(clone.statuses()).toEqual(['has-issues']);
  });

  test('an I that is raised while the question is open', async () => {
    const clone = new Clone(SINGLE);
    const [first] = await runs(clone, 'P');
    const run = clone.start();
    run.whileAsked = () => clone.review(first, 'I');
    (await run.play('One', 'P')).end();
    expect(run.outcome).toBe('ISSUES');
    expect(clone.statuses()).toEqual(['has-issues']);
  });

  test.each(['P', 'I'])('copies of one run get P and I, and the one with %s takes in the other', async (own) => {
    const clone = new Clone(SINGLE);
    const [id] = await runs(clone, 'deferred');
    const other = clone.copy();
    await clone.review(id, own);
    await other.review(id, own === 'P' ? 'I' : 'P');
    clone.merge(other);
    expect(clone.status().scenarios).toMatchObject([
      { status: 'has-issues', checks: [{ disagreement: [{ verdict: 'human:P' }] }] },
    ]);
    expect(clone.status().scenarios[0].reasons[1]).toContain('disagreement');
    expect(clone.report(id).outcome).toBe('ISSUES');
    await clone.review(id, 'P');
    expect(clone.statuses()).toEqual(['clean']);
  });

  test.each(['I', 'fail'])('a pass from a clock two hours fast does not outlast a later %s', async (word) => {
    const clone = new Clone('Feature: F\n Scenario: One\n  Then check "1.01"\n  And ask the human "1.02"\n');
    vi.setSystemTime(Date.now() + 2 * 3_600_000);
    await clone.run({ One: 'pass P' });
    vi.useRealTimers();
    const last = await clone.run({ One: word === 'I' ? 'pass I' : 'fail' });
    expect(clone.statuses()).toEqual(['has-issues']);
    expect(clone.report().runId).toBe(last.id);
  });
});

describe('an issue follows its check', () => {
  const before = feature(scenario('One', '1.01 logo?', '1.02 price?'), scenario('Two', '1.02 price?'));
  const two = scenario('Two', '1.02 price?');

  test.each([
    ['reworded', [scenario('One', '1.01 logo?', '1.02 right price?'), two], ['One 1.02']],
    ['renumbered', [scenario('One', '1.01 logo?', '1.07 price?'), two], ['One 1.07']],
    ['pushed down by a new check', [scenario('One', '1.01 logo?', '1.02 menu?', '1.03 price?'), two], ['One 1.03']],
    ['renumbered and reworded', [scenario('One', '1.01 logo?', '1.07 right price?'), two], ['One 1.07']],
    ['in a renamed scenario', [scenario('First', '1.01 logo?', '1.02 price?'), two], ['First 1.02']],
    ['renamed and renumbered', [scenario('First', '7.01 logo?', '7.02 price?'), two], ['First 7.02']],
    ['renamed and reworded', [scenario('First', '1.01 logo?', '1.02 right price?'), two], ['First 1.02']],
    ['retagged', [` @as-admin\n${scenario('One', '1.01 logo?', '1.02 price?')}`, two], ['One 1.02']],
    [
      'moved to a scenario of its own',
      [scenario('One', '1.01 logo?'), two, scenario('Three', '1.02 price?')],
      ['Three 1.02'],
    ],
    [
      'moved on, while another took its number',
      [scenario('One', '1.01 logo?', '1.02 menu?'), two, scenario('Three', '3.01 price?')],
      ['One 1.02', 'Three 3.01'],
    ],
    ['deleted', [scenario('One', '1.01 logo?'), two], []],
    ['deleted with its scenario', [two], []],
  ])('%s', async (_name, scenarios, expected) => {
    const clone = new Clone(before);
    await clone.run({ One: 'P I' });
    clone.edit(feature(...scenarios));
    expect(issuesOf(clone)).toEqual(expected);
  });

  test('into another file, where it is shown with the question and outlives a skip', async () => {
    const clone = new Clone(SINGLE);
    await runs(clone, 'I');
    renameSync(clone.path(FILE), clone.path('features/b.feature'));
    const run = await clone.run({ One: 'S' });
    expect(run.reasons).toEqual(['open-issue']);
    expect(clone.statuses()).toEqual(['has-issues']);
    await runs(clone, 'P');
    expect(clone.statuses()).toEqual(['clean']);
  });

  test('through changes that leave nothing of it, one run at a time', async () => {
    const clone = new Clone(SINGLE);
    await runs(clone, 'I');
    clone.edit(feature(scenario('One', '7.01 good?')));
    await runs(clone, 'S');
    rmSync(clone.path(FILE));
    clone.write({ 'features/b.feature': feature(scenario('Other', '7.01 good?')) });
    expect(issuesOf(clone)).toEqual(['Other 7.01']);
  });

  test('but not to a check that takes its number after a run found it deleted', async () => {
    const clone = new Clone(before);
    await clone.run({ One: 'P I' });
    clone.edit(feature(scenario('One', '1.01 logo?'), two));
    await clone.run({ One: 'P' });
    clone.edit(feature(scenario('One', '1.01 logo?', '1.03 menu?'), two, scenario('Three', '1.02 footer?')));
    expect(issuesOf(clone)).toEqual([]);
  });

  test.each([
    ['edited', ['a', 'b2'], ['plan=b2 1.01']],
    ['moved up', ['b', 'a'], ['plan=b 1.01']],
    ['removed', ['a'], []],
  ])('when its example row is %s', async (_name, plans, expected) => {
    const clone = new Clone(outline('a', 'b'));
    await clone.run({ 'Plan (plan=a)': 'P', 'Plan (plan=b)': 'I' });
    clone.edit(outline(...plans));
    expect(issuesOf(clone)).toEqual(expected);
  });

  test('to each check that it may be, where each needs a pass of its own', async () => {
    const clone = new Clone(outline('a'));
    await clone.run({ 'Plan (plan=a)': 'I' });
    clone.edit(outline('b', 'c'));
    await clone.run({ 'Plan (plan=b)': 'P', 'Plan (plan=c)': 'S' });
    expect(issuesOf(clone)).toEqual(['plan=c 1.01']);
  });

  test('after a run on a branch that lacks it', async () => {
    const clone = new Clone(before);
    await clone.run({ One: 'P I' });
    clone.edit(feature(two));
    await clone.run({ Two: 'P' });
    clone.edit(feature(scenario('First', '7.01 logo?', '7.02 price?'), two));
    expect(issuesOf(clone)).toEqual(['First 7.02']);
  });

  test('back, after a pass on a check that was only guessed to be it', async () => {
    const clone = new Clone(SINGLE);
    await runs(clone, 'I');
    clone.checkout('other branch');
    clone.edit(feature(scenario('Unrelated', '7.01 footer?')));
    await clone.run({ Unrelated: 'P' });
    expect(issuesOf(clone)).toEqual([]);
    clone.checkout('merged');
    clone.edit(feature(scenario('One', '1.01 fine?'), scenario('Unrelated', '7.01 footer?')));
    expect(issuesOf(clone)).toEqual(['One 1.01']);
  });

  test.each([
    ['Other', '1.01'],
    ['One', '1.02'],
  ])('once it is closed, so a picture rejected as %s %s stays rejected', async (title, id) => {
    const clone = new Clone(SINGLE);
    await runs(clone, 'P@A');
    clone.checkout('renamed');
    clone.edit(feature(scenario(title, `${id} fine?`)));
    await clone.run({ [title]: 'I@A' });
    await clone.run({ [title]: 'P@B' });
    clone.checkout('here');
    clone.edit(SINGLE);
    expect(clone.statuses()).toEqual(['unverdicted']);
    expect((await clone.run({ One: 'P@A' }, { reuse: true })).reasons).toEqual(['not-passed']);
    expect(clone.statuses()).toEqual(['clean']);
  });

  test('when its scenario gives its title to another', async () => {
    const visiting = (title, page) =>
      ` Scenario: ${title}\n  Given the ${page} page\n  Then ask the human "1.01 fine?"\n`;
    const clone = new Clone(feature(visiting('One', 'old')));
    await clone.run({ One: 'I' });
    clone.edit(feature(visiting('One', 'new'), visiting('Old', 'old')));
    await clone.run({ One: 'P', Old: 'S' });
    expect(issuesOf(clone)).toEqual(['Old 1.01']);
  });

  test('when two Rules with one scenario title change places', async () => {
    const rule = (name) => ` Rule: ${name}\n${scenario('Page', '1.01 fine?')}`;
    const clone = new Clone(feature(rule('Free'), rule('Paid')));
    await clone.run({ 'Free Page': 'P', 'Paid Page': 'I' });
    clone.edit(feature(rule('Paid'), rule('Free')));
    expect(clone.statuses()).toEqual(['has-issues', 'unverdicted']);
  });

  test.each([
    ['edited', '## 1 One\n## 2 Two\nDo: c\n', 'has-issues'],
    ['renumbered', '## 1 One\n## 3 Two\n', 'has-issues'],
    ['unreadable', 'no items', 'has-issues'],
    ['deleted', '## 1 One\n', 'clean'],
  ])('when its checklist item is %s', async (_name, list, status) => {
    const clone = new Clone('Feature: F\n Scenario: One\n  Given walk the manual checklist "l.md"\n', {
      'l.md': '## 1 One\n## 2 Two\n',
    });
    await clone.run({ One: 'P I' });
    clone.write({ 'l.md': list });
    expect(clone.statuses()).toEqual([status]);
  });
});

test('one id used twice in a scenario is two checks', async () => {
  const clone = new Clone(feature(scenario('One', '1.01 fine?', '1.01 fine?')));
  await clone.run({ One: 'I P' });
  expect(clone.statuses()).toEqual(['has-issues']);
});

describe('a custom step', () => {
  const withStep = (step, title = 'One') => `Feature: F\n Scenario: ${title}\n  Given a shop\n  Then ${step}\n`;
  const ask = (clone, ...custom) => clone.run({ One: ['', custom] }, { reuse: true });

  test.each([
    ['I', 'has-issues'],
    ['timeout', 'unverdicted'],
    ['P', 'clean'],
  ])('whose text holds its id: %s gives %s', async (word, status) => {
    const clone = new Clone(withStep('the checkout page looks right'));
    await ask(clone, ['checkout', 'fine?', word]);
    expect(clone.statuses()).toEqual([status]);
  });

  test('is asked again when its question is reworded', async () => {
    const clone = new Clone(withStep('it looks right'));
    await ask(clone, ['look', 'fine?', 'P']);
    expect((await ask(clone, ['look', 'is the price right?', 'P'])).reasons).toEqual(['steps-edited']);
  });

  test('that no longer asks keeps its issue, until a person dismisses it', async () => {
    const clone = new Clone(withStep('each card looks right'));
    await ask(clone, ['card-1', 'fine?', 'P'], ['card-2', 'fine?', 'I']);
    expect((await ask(clone)).outcome).toBe('ISSUES');
    const [{ status, next }] = clone.status().scenarios;
    expect(status).toBe('has-issues');
    dismiss(loadProject(clone.root), /--dismiss (\w+)/.exec(next.join())[1], 'the card is gone');
    expect(clone.status().scenarios).toMatchObject([
      { status: 'clean', dismissed: [{ checkId: 'card-2', by: 'reviewer', reason: 'the card is gone' }] },
    ]);
  });

  test("that uses one id for every card does not close one card's issue with another's pass", async () => {
    const clone = new Clone(withStep('each card looks right'));
    await ask(clone, ['card', 'Red?', 'P'], ['card', 'Blue?', 'I']);
    await ask(clone, ['card', 'Red?', 'P'], ['card', 'Green?', 'P']);
    expect(clone.statuses()).toEqual(['has-issues']);
    await ask(clone, ['card', 'Blue?', 'P']);
    expect(clone.statuses()).toEqual(['clean']);
  });

  test("does not close one card's issue with another's pass on the review page", async () => {
    const clone = new Clone(withStep('each card looks right'));
    await ask(clone, ['card', 'Red?', 'I'], ['card', 'Blue?', 'P']);
    await ask(clone, ['card', 'Blue?', 'deferred@B']);
    await clone.review(null, 'P', ({ waiting }) => waiting);
    expect(clone.statuses()).toEqual(['has-issues']);
  });

  test('closes the issue of a card that has moved up on the review page', async () => {
    const clone = new Clone(withStep('each card looks right'));
    await ask(clone, ['card', 'Red?', 'P'], ['card', 'Blue?', 'I']);
    await ask(clone, ['card', 'Blue?', 'deferred@B']);
    await clone.review(null, 'P', ({ waiting }) => waiting);
    expect(clone.statuses()).toEqual(['clean']);
  });

  test.each([
    ['S', 'has-issues'],
    ['P', 'clean'],
  ])('whose only card gets another before it: %s on the old card gives %s', async (word, status) => {
    const clone = new Clone(withStep('each card looks right'));
    await ask(clone, ['card', 'Red?', 'I']);
    await ask(clone, ['card', 'Blue?', 'P'], ['card', 'Red?', word]);
    expect(clone.statuses()).toEqual([status]);
  });

  test('has its issue closed by a pass on the reworded question', async () => {
    const clone = new Clone(withStep('it looks right'));
    await ask(clone, ['look', 'fine?', 'I']);
    await ask(clone, ['look', 'is the price right?', 'P']);
    expect(clone.statuses()).toEqual(['clean']);
  });

  test('that uses one id for every card keeps its issue in rows alone', async () => {
    const clone = new Clone(withStep('each card looks right'));
    await ask(clone, ['card', 'fine?', 'I@red'], ['card', 'fine?', 'P@blue']);
    clone.keepRowsAlone();
    expect(clone.statuses()).toEqual(['has-issues']);
  });

  test.each([
    ['reworded', withStep('1.02 it all looks good'), ['One 1.02']],
    ['renumbered', withStep('1.05 it looks right'), ['One 1.05']],
    ['in a renamed scenario', withStep('1.02 it looks right', 'First'), ['First 1.02']],
    ['deleted', 'Feature: F\n Scenario: One\n  Given a shop\n', []],
  ])('that names its check, when it is %s', async (_name, edited, expected) => {
    const clone = new Clone(withStep('1.02 it looks right'));
    await ask(clone, ['1.02', 'fine?', 'I']);
    clone.edit(edited);
    expect(issuesOf(clone)).toEqual(expected);
  });
});

test('an issue on a check that is still in its feature cannot be dismissed', async () => {
  const clone = new Clone(SINGLE);
  await runs(clone, 'I');
  expect(() => dismiss(loadProject(clone.root), '1.01', 'never mind')).toThrow('only a pass closes its issue');
});
