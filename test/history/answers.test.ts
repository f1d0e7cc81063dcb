import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { dismiss } from '../../src/ledger/dismiss.ts';
import { loadProject } from '../../src/ledger/project.ts';
import { entriesOf, isWaiting } from '../../src/review/page/entries.ts';
import { answered } from '../../src/review/page/without-server.ts';
import { Client, importInto } from '../support/answers.ts';
import { Clone } from '../support/clone.ts';
import { exportsOf } from '../support/exports.ts';
import { holdsAsync } from '../support/property.ts';
import { featureOf, passAll, passedProject, runRelease } from '../support/release.ts';

const waiting = (clone) => clone.items().flatMap((item) => (item.waiting ? item.checkId : []));
const files = (clone) => clone.items().map(({ runId }) => clone.read(`reports/${runId}/records.v2.ndjson`));

async function exported(changes = { A: 'logo', B: 'logo' }) {
  const clone = await passedProject(Object.keys(changes));
  await runRelease(clone, changes);
  return { clone, client: Client.ofReview(clone), changes };
}

describe('an answer to an exported review', () => {
  test('is recorded under its name, with who imported it', async () => {
    const { clone, client } = await exported();
    await importInto(clone, client.give('P', 'A').give('I', 'B').save());
    expect(clone.status().scenarios).toMatchObject([
      { status: 'clean', checks: [{ by: 'Ada', via: 'import', importedBy: 'reviewer' }] },
      { status: 'has-issues', checks: [{ issues: [{ by: 'Ada', notes: 'too dark' }] }] },
    ]);
  });

  test('changes no file when it is imported again', async () => {
    const { clone, client } = await exported();
    const text = client.give('I', ['A', 'B'], ['logo']).save();
    await importInto(clone, text);
    const before = files(clone);
    await importInto(clone, text);
    expect(files(clone)).toEqual(before);
  });

  test.each([
    ['a screen', (client) => client.give('P', 'A').give('P', 'B')],
    ['a change', (client) => client.give('P', ['A', 'B'], ['logo'])],
  ])('that passes %s', async (_what, pass) => {
    const importedAfter = async (meanwhile) => {
      const { clone, client, changes } = await exported();
      await meanwhile(clone, changes);
      const words = await importInto(clone, pass(client).save());
      return { statuses: clone.statuses(), waiting: waiting(clone), words };
    };
    const rejected = (pick) => (clone) => clone.review(null, 'I', pick);
    expect(await importedAfter(runRelease), 'the same again').toMatchObject({
      statuses: ['clean', 'clean'],
      waiting: [],
    });
    expect(await importedAfter((clone) => runRelease(clone, { A: 'logo font' })), 'a newer picture').toMatchObject({
      statuses: ['stale', 'clean'],
      waiting: ['A'],
    });
    expect(
      await importedAfter((clone, changes) => {
        clone.checkout('newer');
        return runRelease(clone, changes);
      }),
      'other code',
    ).toMatchObject({ statuses: ['stale', 'stale'], waiting: ['A', 'B'] });
    expect(await importedAfter(rejected(0)), 'rejected since').toMatchObject({
      statuses: ['has-issues', 'clean'],
      words: expect.stringContaining('A got an issue that the page did not show'),
    });
    expect(
      await importedAfter(async (clone, changes) => {
        await runRelease(clone, changes);
        await rejected(({ checkId }) => checkId === 'A')(clone);
      }),
      'rejected on a newer capture',
    ).toMatchObject({ statuses: ['has-issues', 'clean'] });
  });

  test('that accepts a change does not pass a screen which the page did not show', async () => {
    const clone = await passedProject(['A', 'B', 'C']);
    await runRelease(clone, { A: 'logo', B: 'logo' });
    await importInto(clone, Client.ofReview(clone).give('P', ['A', 'B'], ['logo']).save());
    await runRelease(clone, { C: 'logo' });
    await clone.takeIn(clone);
    expect(waiting(clone)).toEqual(['C']);
  });

  test('that rejects a change counts where the team has passed the screen meanwhile', async () => {
    const { clone, client } = await exported();
    await clone.review(null, 'P', 0);
    await importInto(clone, client.give('I', ['A', 'B'], ['logo']).save());
    expect(clone.statuses()).toEqual(['has-issues', 'has-issues']);
  });

  test('closes the issue that its page showed', async () => {
    const { clone } = await exported({ A: 'logo' });
    await clone.review(null, 'I');
    clone.checkout('fix');
    await runRelease(clone, { A: 'mended' });
    await importInto(clone, Client.ofReview(clone).give('P', 'A').save());
    expect(clone.statuses()).toEqual(['clean']);
  });

  test.each([
    ['in order', [0, 1]],
    ['out of order', [1, 0]],
  ])('that withdraws an earlier one wins, when they come %s', async (_how, order) => {
    const { clone, client } = await exported();
    const first = client.give('P', ['A', 'B'], ['logo']).save();
    client.answers = [];
    const saves = [first, client.give('I', 'A').save()];
    for (const at of order) await importInto(clone, saves[at]);
    expect([clone.statuses()[0], waiting(clone)]).toEqual(['has-issues', ['B']]);
  });

  test.each([
    ['picture', { picture: `screenshots/${'0'.repeat(32)}.png` }, 'another picture or code'],
    ['code', { code: 'other' }, 'another picture or code'],
    ['run', { run: '../elsewhere' }, 'not in this folder'],
  ])('is refused whole if it names another %s', async (_what, changes, words) => {
    const { clone, client } = await exported();
    const text = client
      .give('P', 'A')
      .give('P', { ...client.screens.get('B'), ...changes })
      .save();
    await expect(importInto(clone, text)).rejects.toThrow(words);
    expect(waiting(clone)).toEqual(['A', 'B']);
  });

  test('does to the queue what the exported page has shown', async () => {
    const keys = fc.subarray(['a', 'b', 'c', 'harm'], { minLength: 1 }).map((some) => some.join(' '));
    const turns = fc.array(fc.tuple(fc.nat(9), fc.constantFrom(...'PPPNIS')), { minLength: 1, maxLength: 5 });
    const asked = (items) => entriesOf(items, {}).filter(isWaiting);
    const shapeOf = (items) => ({
      asked: asked(items).map((entry) => `${entry.keys?.toSorted()} on ${entry.items.map(({ checkId }) => checkId)}`),
      items: items.map(({ checkId, kind, openIssue }) => `${checkId} ${kind} ${openIssue}`),
    });
    await holdsAsync(40, fc.record({ A: keys, B: keys, C: keys, D: keys }), turns, async (changes, given) => {
      const { clone, client } = await exported(changes);
      const shown = () => client.items.map((item) => answered(item, { answers: client.answers, titles: [] }));
      for (const [pick, verdict] of given) {
        const entries = asked(shown());
        const entry = entries[pick % entries.length];
        if (entry)
          client.give(
            verdict,
            entry.items.map(({ checkId }) => checkId),
            entry.keys,
          );
      }
      await importInto(clone, client.save());
      expect(shapeOf(clone.items())).toEqual(shapeOf(shown()));
      clone.remove();
    });
  });
});

describe('an acceptance', () => {
  const isAccepted = (clone) => clone.status().accepted;
  async function signOff(options) {
    const clone = new Clone(featureOf(['A', 'B']).replace(' Scenario: A', ' @a\n Scenario: A'));
    await passAll(clone, ['A', 'B']);
    return { clone, client: await Client.ofSignOff(clone, options) };
  }
  async function accepted(options) {
    const { clone, client } = await signOff(options);
    expect(isAccepted(clone)).toBe(false);
    await importInto(clone, client.accept());
    return { clone, client };
  }

  test('holds over a rerun of its code, and in another clone', async () => {
    const { clone } = await accepted();
    await clone.run({ A: 'P', B: 'P' }, { reuse: true });
    const other = new Clone(clone.read('features/a.feature'));
    await other.takeIn(clone);
    expect([isAccepted(clone), isAccepted(other)]).toEqual([true, true]);
  });

  test('is named, but does not hold, on other code', async () => {
    const { clone } = await accepted();
    for (let version = 0; version < 9; version++) {
      clone.checkout(`version ${version}`);
      await clone.run({ A: 'P', B: 'P' }, { reuse: true });
    }
    expect(isAccepted(clone)).toBe(false);
    expect((await exportsOf(clone)).html).toMatch(
      /not accepted yet\. Last accepted: .* by Ada on .* \(imported by reviewer\)/,
    );
  });

  test('does not hold for a screen that its page did not show', async () => {
    const { clone } = await accepted();
    await clone.run({ B: 'P@other' });
    expect(clone.status()).toMatchObject({ open: true, accepted: false });
  });

  test('does not hold for what the tags left out', async () => {
    const { clone } = await accepted({ tags: '@a' });
    expect([(await exportsOf(clone, { tags: '@a' })).json.accepted, isAccepted(clone)]).toEqual([true, false]);
  });

  test("does not hold against another person's objection, also outside the tags", async () => {
    const { clone, client } = await signOff();
    const objection = (await Client.ofSignOff(clone)).give('I', 'B').save();
    for (const text of [objection, client.accept()]) await importInto(clone, text);
    expect((await exportsOf(clone, { tags: '@a' })).json).toMatchObject({ open: true, accepted: false });
  });

  test.each([
    ['an objection', [0, 1]],
    ['an objection, out of order', [1, 0]],
  ])('gives way to %s from the same page', async (_what, order) => {
    const { clone, client } = await signOff();
    const saves = [client.accept(), client.give('I', 'A').save()];
    for (const at of order) await importInto(clone, saves[at]);
    await clone.review(null, 'P');
    expect(clone.status()).toMatchObject({ open: true, accepted: false });
  });

  test('withdraws an objection from the same page', async () => {
    const { clone, client } = await signOff();
    await importInto(clone, client.give('I', 'A').save());
    expect(clone.status().scenarios[0]).toMatchObject({ status: 'has-issues', checks: [{ disagreement: [] }] });
    await importInto(clone, client.accept());
    expect(clone.status()).toMatchObject({ open: true, accepted: true });
  });

  test("withdraws no objection of another person's, in the same browser", async () => {
    const { clone, client } = await signOff();
    const objection = client.give('I', 'A').save();
    client.answers = [];
    for (const text of [client.save({ name: 'Bob', accepts: client.release }), objection])
      await importInto(clone, text);
    expect(clone.status()).toMatchObject({ open: false, accepted: false });
  });

  test.each([
    ['ada', false],
    ['Bob', true],
  ])(
    'after a later objection of %s from another browser, which the team has closed, holds: %s',
    async (name, holds) => {
      const { clone } = await accepted();
      await importInto(clone, (await Client.ofSignOff(clone)).give('I', 'A').save({ name }));
      await clone.review(null, 'P');
      expect(clone.status()).toMatchObject({ open: true, accepted: holds });
    },
  );

  test('can be dismissed', async () => {
    const { clone } = await accepted();
    dismiss(loadProject(clone.root), clone.status().acceptances[0].id, 'it was a trial');
    expect(clone.status()).toMatchObject({ accepted: false, acceptances: [] });
  });
});
