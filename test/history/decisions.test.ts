// Decisions on changes, which pass a screen once they cover all that it has.
import { appendFileSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fileActions } from '../../src/filing/file-actions.ts';
import { presentQuestion } from '../../src/judges/question-text.ts';
import { readRun } from '../../src/ledger/read-run.ts';
import { bannerLines } from '../../src/reports/banner.ts';
import { keepDraft } from '../../src/review/drafts.ts';
import { Printer } from '../../src/terminal/printer.ts';
import { exportsOf } from '../support/exports.ts';
import { passedProject, runRelease } from '../support/release.ts';

const RELEASE = { A: 'logo', B: 'logo font', C: 'logo font', D: 'font' };
const { c } = new Printer();

async function released(changes = RELEASE, answer = 'deferred') {
  const clone = await passedProject(Object.keys(changes));
  return { clone, run: await runRelease(clone, changes, answer) };
}

const having = (status, clone) =>
  clone.status().scenarios.flatMap((each) => (each.status === status ? each.title : []));
const clean = (clone) => having('clean', clone).join('');
const troubled = (clone) => having('has-issues', clone).join('');
const queueOf = (clone) =>
  clone.queue().map(({ items, keys }) => [items.map(({ checkId }) => checkId).join(''), ...(keys ?? [])].join(' '));
const lastRow = (clone, run, id) => readRun(clone.root, run.id).lines.findLast(({ row }) => row.checkId === id).row;
const at = (id) => (item) => item.checkId === id;

function takeOut(clone, id, draft = { isApart: true }) {
  const { group, checkId, runId } = clone.items().find(at(id));
  keepDraft(clone.root, `${group} ${checkId}`, { runId, ...draft });
}

describe('accepting', () => {
  test('a screen is passed once all its changes are, and its row names the decisions', async () => {
    const { clone, run } = await released();
    const logo = await clone.decide('P', ['logo']);
    expect([clean(clone), queueOf(clone)]).toEqual(['A', ['BCD font']]);
    const font = await clone.decide('P', ['font']);
    expect(clean(clone)).toBe('ABCD');
    expect(lastRow(clone, run, 'B')).toMatchObject({
      verdict: 'human:P',
      notes: `(decisions ${logo.verdictId}, ${font.verdictId}, shared with other checks)`,
    });
  });

  test('the closing summary counts the decisions that wait', async () => {
    const { clone } = await released();
    expect(bannerLines(c, clone.report(), false).join()).toContain('4 checks waiting for review, in 2 decisions');
  });

  test('a rerun of the same code asks only what is left, and other code asks it all', async () => {
    const clone = await passedProject([...'ABCDE']);
    await runRelease(clone, RELEASE);
    await clone.decide('P', ['logo']);
    await runRelease(clone, { ...RELEASE, E: 'logo' });
    expect([clean(clone), queueOf(clone)]).toEqual(['AE', ['BCD font']]);
    clone.checkout('later');
    await runRelease(clone, { A: 'logo', E: 'logo' });
    expect(queueOf(clone)).toContain('AE logo');
  });

  test('a plain P on a screen with a change of its own passes that screen only', async () => {
    const { clone } = await released({ A: 'logo price', B: 'logo', C: 'logo' });
    await clone.review(null, 'P', at('A'));
    expect([clean(clone), queueOf(clone)]).toEqual(['A', ['BC logo']]);
  });

  test('a screen with harm is passed by no decision', async () => {
    const { clone } = await released({ A: 'harm logo', B: 'logo', C: 'logo' });
    await clone.decide('P', ['logo']);
    expect([clean(clone), queueOf(clone)]).toEqual(['BC', ['A']]);
  });

  test('N accepts the change, and its screens are passed with the note', async () => {
    const { clone, run } = await released();
    await clone.decide('N', ['logo']);
    await clone.decide('P', ['font']);
    expect(clean(clone)).toBe('ABCD');
    expect([...'BD'].map((id) => lastRow(clone, run, id).verdict)).toEqual(['human:N', 'human:P']);
    expect(lastRow(clone, run, 'B').notes).toMatch(/^warmer\n/);
  });

  test('S passes nothing, and leaves the other changes to be asked', async () => {
    const { clone, run } = await released();
    await clone.decide('S', ['logo']);
    expect(queueOf(clone)).toEqual(['BCD font']);
    await clone.decide('P', ['font']);
    expect([clean(clone), lastRow(clone, run, 'B').verdict]).toEqual(['D', 'human:S']);
  });

  test('a change that was skipped is asked again by the next run', async () => {
    const { clone } = await released({ A: 'logo font', B: 'logo font' });
    await clone.decide('S', ['logo']);
    await runRelease(clone, { A: 'logo font', B: 'logo font' });
    expect(queueOf(clone)).toEqual(['AB logo font']);
  });

  test('a decision does not outlast damage that may have been its undoing', async () => {
    const { clone, run } = await released();
    await clone.decide('P', ['logo']);
    appendFileSync(clone.path(`reports/${run.id}/records.v2.ndjson`), '{"v":2,"type":"undo","id":"1\n');
    expect(queueOf(clone)).toContain('BC logo');
  });

  test('the changes of a capture of release 1.1.0 count as one', async () => {
    const { clone, run } = await released();
    const records = `reports/${run.id}/records.v2.ndjson`;
    clone.write({ [records]: clone.read(records).replace(/"causes":\[.*?\],/g, '') });
    expect(queueOf(clone)).toEqual(['A', 'D', 'BC logo,font']);
    await clone.decide('P', ['logo,font']);
    expect(clean(clone)).toBe('BC');
  });
});

describe('a screen that is kept apart', () => {
  test.each([[{ isApart: true }], [{ text: 'look again' }]])('by %j stays out, in a rerun too', async (draft) => {
    const { clone } = await released();
    await clone.decide('P', ['logo']);
    takeOut(clone, 'B', draft);
    await clone.decide('P', ['font']);
    await runRelease(clone, RELEASE);
    expect([clean(clone), queueOf(clone)]).toEqual(['ACD', ['B']]);
  });

  test("stays out in a colleague's clone", async () => {
    const { clone } = await released({ A: 'logo', B: 'logo', C: 'logo' });
    const other = clone.copy();
    takeOut(clone, 'B');
    await clone.decide('P', ['logo']);
    await other.takeIn(clone);
    await runRelease(other, { B: 'logo' });
    expect([clean(other), queueOf(other)]).toEqual(['AC', ['B']]);
  });

  test("is not completed here by a colleague's decision", async () => {
    const { clone } = await released();
    const other = clone.copy();
    await clone.decide('P', ['logo']);
    takeOut(clone, 'B');
    await other.decide('P', ['font']);
    await clone.takeIn(other);
    expect(clean(clone)).toBe('ACD');
  });
});

describe('undoing', () => {
  test('takes back each pass that rests on the decision, and those are not reused', async () => {
    const { clone } = await released();
    const logo = await clone.decide('P', ['logo']);
    await clone.decide('P', ['font']);
    await clone.undo(logo);
    expect([clean(clone), queueOf(clone)]).toEqual(['D', ['ABC logo']]);
    expect((await runRelease(clone, RELEASE)).reasons.map((reason) => reason === 'reused')).toEqual([
      false,
      false,
      false,
      true,
    ]);
  });

  test('takes back a pass that was asked only about what was left', async () => {
    const { clone } = await released({ A: 'logo price', B: 'logo', C: 'logo' });
    const logo = await clone.decide('P', ['logo']);
    await clone.review(null, 'P', at('A'));
    await clone.undo(logo);
    expect(clean(clone)).toBe('');
  });

  test('takes back what another clone passed and reused without knowing of it, with or without the index', async () => {
    const { clone } = await released();
    const logo = await clone.decide('P', ['logo']);
    const other = clone.copy();
    await other.decide('P', ['font']);
    const rerun = await runRelease(other, RELEASE);
    await clone.undo(logo);
    expect(clean(other)).toBe('ABCD');
    await other.takeIn(clone);
    expect([clean(other), other.report(rerun.id).outcome]).toEqual(['D', 'UNJUDGED']);
    rmSync(other.path('reports/.index'));
    expect(clean(other)).toBe('D');
  });
});

describe('A at the prompt', () => {
  test('accepts each change, and a screen with more is asked about the rest', async () => {
    const { clone, run } = await released(RELEASE, 'A');
    expect([run.asked.map(({ capture }) => capture.slot), clean(clone)]).toEqual([['A', 'B'], 'ABCD']);
    const { capture, accepted } = run.asked[1];
    expect(presentQuestion(c, clone.root, capture, accepted)).toMatch(/Changed.*new font.*\n.*Accepted.*new logo/);
    expect(clone.report().tally.asked).toBe(2);
  });

  test('holds throughout a run whose code is unknown, and no longer', async () => {
    const clone = await passedProject([...'ABC']);
    clone.checkout('unknown');
    expect((await runRelease(clone, { A: 'logo', B: 'logo' }, 'A')).asked).toHaveLength(1);
    expect((await runRelease(clone, { C: 'logo' }, 'A')).asked).toHaveLength(1);
  });

  test.each([
    ['undone', (clone) => clone.undo(clone.items().find(at('A')))],
    ['amended to an issue', (clone) => clone.review(null, 'I', at('A'))],
  ])('passes no more once it is %s on the review page', async (_name, takeBack) => {
    const clone = await passedProject([...'AB']);
    const run = clone.start({ reuse: true });
    await run.play('A', 'A@new+logo');
    await takeBack(clone);
    await run.play('B', 'stop@new+logo');
    expect(run.end().asked).toHaveLength(2);
  });
});

describe('an I on a change', () => {
  function tracker(clone) {
    const tickets = [];
    const options = { tracker: { file: async (ticket) => `T-${tickets.push(ticket)}` }, redact: String };
    return { tickets, file: (run, more) => fileActions(clone.root, run.id, { ...options, ...more }) };
  }

  test('is one issue that names its screens, each of which has issues until it is passed', async () => {
    const { clone } = await released();
    await clone.decide('I', ['logo']);
    const { actions, tally } = clone.report();
    expect([troubled(clone), tally.issues, actions.map(({ text }) => text)]).toEqual(['ABC', 1, ['new logo']]);
    const { markdown } = await exportsOf(clone);
    expect(markdown.match(/clipped/g)).toHaveLength(1);
    expect(markdown).toMatch(/It shows on: A .*; B .*; C /);
    await clone.review(null, 'P', at('A'));
    expect(troubled(clone)).toBe('BC');
  });

  test('leaves the other changes of its screens to be asked, and a second I is a second issue', async () => {
    const { clone } = await released({ A: 'logo font', B: 'logo font' });
    await clone.decide('I', ['logo']);
    expect(queueOf(clone)).toEqual(['AB font']);
    const font = await clone.decide('I', ['font']);
    expect([queueOf(clone), clone.report().actions.length]).toEqual([[], 2]);
    await clone.undo(font);
    await clone.decide('P', ['font']);
    expect([queueOf(clone), troubled(clone), clone.report().actions.length]).toEqual([[], 'AB', 1]);
  });

  test('is not asked again on the same code, and takes in a screen that turns up later', async () => {
    const clone = await passedProject([...'ABC']);
    await runRelease(clone, { A: 'logo', B: 'logo' });
    await clone.decide('I', ['logo']);
    const rerun = await runRelease(clone, { A: 'logo', B: 'logo', C: 'logo' }, 'P');
    expect([rerun.asked, rerun.outcome, troubled(clone)]).toEqual([[], 'ISSUES', 'ABC']);
    expect([clone.report().actions.length, clone.report().gate.issues]).toEqual([1, []]);
  });

  test('beats an acceptance that did not know of it, also on a screen that only the other clone had', async () => {
    const clone = await passedProject([...'ABC']);
    await runRelease(clone, { A: 'logo', B: 'logo' });
    const other = clone.copy();
    await other.decide('P', ['logo']);
    await runRelease(other, { C: 'logo' });
    const issue = await clone.decide('I', ['logo']);
    other.merge(clone);
    expect(clean(other)).toBe('');
    await other.takeIn(clone);
    expect(troubled(other)).toBe('ABC');
    await other.undo(issue);
    expect(clean(other)).toBe('ABC');
  });

  test('has one ticket, which can be closed once every screen is passed', async () => {
    const changes = { A: 'logo', B: 'logo', C: 'logo' };
    const { clone, run } = await released(changes);
    const { tickets, file } = tracker(clone);
    const closable = () => clone.status().closable.map(({ receipt }) => receipt);
    await clone.decide('I', ['logo']);
    await file(run);
    await file(await runRelease(clone, changes));
    clone.checkout('fix');
    await file(await clone.run({ A: 'P@fixed', B: 'P@fixed', C: 'I@broken' }));
    expect([tickets.map(({ title }) => title), closable()]).toEqual([
      ['Verify Issues with a change on 3 screens: clipped'],
      [],
    ]);
    expect(tickets[0].body('')).toContain('## Screens\n\n    A in A\n    B in B\n    C in C');
    await clone.run({ C: 'P@fixed' });
    expect(closable()).toEqual(['T-1']);
  });

  test('has one ticket when two people gave it, as has a note on a change', async () => {
    const { clone, run } = await released({ A: 'logo', B: 'logo', C: 'font', D: 'font' });
    const [other, { tickets, file }] = [clone.copy(), tracker(clone)];
    for (const each of [clone, other]) await each.decide('I', ['logo']);
    await clone.decide('N', ['font']);
    await clone.takeIn(other);
    await file(run, { includeNotes: true });
    expect(tickets.map(({ finding }) => finding.notes)).toEqual(['clipped', 'warmer']);
  });
});
