import { setTimeout as sleep } from 'node:timers/promises';
import { marked } from 'marked';
import { describe, expect, test, vi } from 'vitest';
import { fileActions } from '../../src/filing/file-actions.ts';
import { summaryLines } from '../../src/reports/banner.ts';
import { exportsOf } from '../support/exports.ts';
import { ONE_CHECK, Remote } from '../support/team.ts';

vi.unmock('../../src/git/code.ts');

const WITH_AUTO = `${ONE_CHECK}  And check "1.02"\n`;

function tracker() {
  const tickets = [];
  const warnings = [];
  const file = async (ticket) => {
    await sleep(50);
    return `SHOP-${tickets.push(ticket)}`;
  };
  const options = { tracker: { name: 'ours', file }, redact: String, warn: (text) => warnings.push(text) };
  const fileIn = async (clone, run) => (await fileActions(clone.root, run.id, options)).map(({ state }) => state);
  return { tickets, warnings, fileIn };
}

const closable = (clone) => clone.status().closable.map(({ receipt }) => receipt);

describe('once for the team', () => {
  async function twoClonesWithAnIssue() {
    const remote = new Remote();
    const run = await remote.first.run({ One: 'I' });
    await remote.first.sync();
    const other = remote.clone();
    await other.sync();
    return { remote, first: remote.first, other, run, ...tracker() };
  }

  test('the second clone learns of the ticket without a sync of its own', async () => {
    const { first, other, run, fileIn } = await twoClonesWithAnIssue();
    await fileIn(first, run);
    expect(await fileIn(other, run)).toEqual(['already filed']);
  });

  test('a sync counts the ticket, and not the claim around it', async () => {
    const { first, other, run, fileIn } = await twoClonesWithAnIssue();
    await fileIn(first, run);
    expect((await other.sync()).taken.words).toBe('1 ticket');
  });

  test('two clones that file at the same moment make one ticket', async () => {
    const { first, other, run, fileIn, tickets } = await twoClonesWithAnIssue();
    await Promise.all([fileIn(first, run), fileIn(other, run)]);
    expect(tickets).toHaveLength(1);
  });

  test('an issue that is raised again after a rename keeps its ticket', async () => {
    const { first, run, fileIn } = await twoClonesWithAnIssue();
    await fileIn(first, run);
    first.edit(ONE_CHECK.replace('One', 'Uno'));
    expect(await fileIn(first, await first.run({ Uno: 'I' }))).toEqual(['already filed']);
  });

  test('with the remote out of reach it files, and warns', async () => {
    const { first, run, fileIn, warnings } = await twoClonesWithAnIssue();
    first.git('remote', 'set-url', 'origin', first.path('gone.git'));
    expect(await fileIn(first, run)).toEqual(['filed']);
    expect(warnings).toEqual([expect.stringContaining('a colleague may file the same again')]);
  });

  test('a clone that has never synced is told to, if the team has a record', async () => {
    const { remote, fileIn } = await twoClonesWithAnIssue();
    const outsider = remote.clone();
    await expect(fileIn(outsider, await outsider.run({ One: 'I' }))).rejects.toThrow('npx --no -- cabinet-verify-sync');
  });

  test('a failure keeps its ticket when its scenario is renamed', async () => {
    const [{ first }, { fileIn }] = [new Remote(WITH_AUTO), tracker()];
    await fileIn(first, await first.run({ One: 'P fail' }));
    first.edit(WITH_AUTO.replace('One', 'Uno'));
    expect(await fileIn(first, await first.run({ Uno: 'P fail' }))).toEqual(['already filed']);
  });

  test('an issue that has been passed since is not filed', async () => {
    const { first, run, fileIn } = await twoClonesWithAnIssue();
    await first.run({ One: 'P@B' });
    expect(await fileIn(first, run)).toEqual(['passed since']);
  });

  test('a clone that has never synced sends nothing', async () => {
    const remote = new Remote();
    await tracker().fileIn(remote.first, await remote.first.run({ One: 'I' }));
    expect(remote.git('for-each-ref', 'refs/cabinet-verify')).toBe('');
  });

  test("a pass on main does not make a branch's issue a new one", async () => {
    const [{ first }, { fileIn }] = [new Remote(), tracker()];
    first.git('checkout', '-qb', 'topic');
    first.change('topic');
    await fileIn(first, await first.run({ One: 'I@B' }));
    first.git('checkout', '-q', 'main');
    await first.run({ One: 'P' });
    expect(closable(first)).toEqual([]);
    first.git('checkout', '-q', 'topic');
    expect(await fileIn(first, await first.run({ One: 'I@B' }))).toEqual(['already filed']);
  });
});

describe('a ticket that can be closed', () => {
  async function filed(script) {
    const [{ first }, { fileIn }] = [new Remote(WITH_AUTO), tracker()];
    await fileIn(first, await first.run({ One: script }));
    return first;
  }

  test.each(['I@B pass', 'P fail'])('is named by both reports once "%s" has been mended', async (script) => {
    const clone = await filed(script);
    expect(closable(clone)).toEqual([]);
    clone.change('fix');
    await clone.run({ One: 'P pass' });
    expect(closable(clone)).toEqual(['SHOP-1']);
    expect(summaryLines(clone.report()).at(-1)).toMatch(/^A ticket can be closed, as 1\.0\d .*: SHOP-1$/);
  });

  test('is not named while the rejected screen is back', async () => {
    const clone = await filed('I@B pass');
    await clone.run({ One: 'P pass' });
    clone.change('again');
    await clone.run({ One: 'deferred@B pass' });
    expect(closable(clone)).toEqual([]);
  });

  test('is not named for a failing check that was deleted, and the page tells of that', async () => {
    const clone = await filed('P fail');
    clone.change('cut', { 'features/a.feature': ONE_CHECK });
    await clone.run({ One: 'P' });
    expect(closable(clone)).toEqual([]);
    expect((await exportsOf(clone)).html).toContain('was removed before it had passed again');
  });

  test('is not named after a skip', async () => {
    const clone = await filed('I pass');
    await clone.run({ One: 'S pass' });
    expect(closable(clone)).toEqual([]);
  });

  test('is not named once the fix has been taken back', async () => {
    const clone = await filed('I@B pass');
    const fix = await clone.run({ One: 'P pass' });
    await clone.review(fix.id, 'S');
    expect(closable(clone)).toEqual([]);
  });

  test('is not named on main while the fix is on a branch', async () => {
    const clone = await filed('I@B pass');
    clone.git('checkout', '-qb', 'topic');
    clone.change('fix');
    await clone.run({ One: 'P pass' });
    clone.git('checkout', '-q', 'main');
    expect(closable(clone)).toEqual([]);
  });
});

test("users' text means nothing to the Markdown of a ticket", async () => {
  const words = '`<img src=x>` **@all** [a](b)';
  const [{ first }, { fileIn, tickets }] = [
    new Remote(`Feature: F\n Scenario: ${words}\n  Then ask the human "1.01 ${words}"\n`),
    tracker(),
  ];
  await fileIn(first, await first.run({ [words]: 'I' }));
  const outsideCode = marked.parse(tickets[0].body('')).replace(/<code>.*?<\/code>/gs, '');
  expect(outsideCode).not.toMatch(/img|@all|<strong|<a /);
});
