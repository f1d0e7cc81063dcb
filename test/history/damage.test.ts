import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { dismiss } from '../../src/ledger/dismiss.ts';
import { loadProject } from '../../src/ledger/project.ts';
import { Clone } from '../support/clone.ts';
import { SAVED_FORMS } from '../support/folder.ts';

const FEATURE =
  'Feature: F\n Scenario: One\n  Then ask the human "1.01 fine?"\n Scenario: Two\n  Then ask the human "2.01 fine?"\n';

async function judged(One = 'P', Two = 'P') {
  const clone = new Clone(FEATURE);
  const { id } = await clone.run({ One, Two });
  return { clone, id, ledger: `reports/${id}.jsonl`, records: `reports/${id}/records.v2.ndjson` };
}

test.each(Object.keys(SAVED_FORMS))('files saved with %s read the same, and can be added to', async (form) => {
  const { clone, id, ledger, records } = await judged('P', 'I');
  for (const file of [ledger, records]) clone.write({ [file]: SAVED_FORMS[form](clone.read(file)) });
  expect(clone.status()).toMatchObject({ counts: { clean: 1, 'has-issues': 1 }, warnings: [] });
  await clone.review(id, 'N', 1);
  expect(clone.status()).toMatchObject({ open: true, warnings: [] });
  expect(clone.report().rows.at(-1).notes).toBe('warmer');
});

describe.each(['records', 'rows alone'])('a damaged ledger, with %s', (source) => {
  test.each([
    ['a foreign line', () => 'hello\n', 'unverdicted'],
    ['foreign JSON', () => '{"a":1}\n', 'unverdicted'],
    ['a line torn early', (line) => line.slice(0, 60), 'unverdicted'],
    ['a line torn after its check id', (line) => line.slice(0, line.indexOf('"verdict"')), 'clean'],
    ['a field of the wrong type', (line) => `${line.replace(/"durationMs":\d+/, '"durationMs":"1"')}\n`, 'clean'],
    ['a line over 1 MB', (line) => `${line.replace('"notes":null', `"notes":"${'x'.repeat(2 ** 21)}"`)}\n`, 'clean'],
  ])('%s is named, taints what it may concern, and is mended by judging again', async (_name, damage, other) => {
    const { clone, ledger } = await judged();
    if (source === 'rows alone') clone.keepRowsAlone();
    appendFileSync(clone.path(ledger), damage(clone.read(ledger).split('\n')[0]));
    expect(clone.status().warnings).toEqual([expect.stringContaining(`${ledger}:3 `)]);
    expect(clone.statuses()).toEqual(['unverdicted', other]);
    const again = await clone.run({ One: 'P', Two: 'P' }, { reuse: true });
    expect(again.reasons).toEqual(['damaged', other === 'clean' ? 'reused' : 'damaged']);
    expect(clone.statuses()).toEqual(['clean', 'clean']);
  });
});

test.each([10, 60, 200])(
  'a full disk that tears the record of an I after %i bytes shuts the gate, and is named',
  async (bytes) => {
    const { clone, id, ledger, records } = await judged();
    const [rows, before] = [clone.read(ledger), clone.read(records)];
    await clone.review(id, 'I');
    clone.write({ [ledger]: rows, [records]: clone.read(records).slice(0, before.length + bytes) });
    expect(clone.status().scenarios[0]).toMatchObject({
      status: 'unverdicted',
      reasons: expect.arrayContaining([expect.stringContaining(records)]),
    });
  },
);

test('a person can dismiss damage', async () => {
  const { clone, ledger } = await judged();
  appendFileSync(clone.path(ledger), 'hello\n');
  dismiss(loadProject(clone.root), /--dismiss (\w+)/.exec(clone.status().scenarios[0].next.join())[1], 'my own typing');
  expect(clone.status().open).toBe(true);
});

test.each([
  ['emptied', (path) => writeFileSync(path, '')],
  ['deleted', (path) => rmSync(path)],
])('the I of a ledger that was %s stands, and the damage is named', async (_name, damage) => {
  const { clone } = await judged();
  const { id } = await clone.run({ One: 'I' });
  clone.status();
  damage(clone.path(`reports/${id}.jsonl`));
  expect(clone.status()).toMatchObject({
    counts: { 'has-issues': 1 },
    warnings: [expect.stringContaining(`reports/${id}.jsonl is `)],
  });
  expect(clone.report().actions).toMatchObject([{ notes: 'clipped' }]);
});

test('an I whose record is lost counts by its row', async () => {
  const { clone, id, records } = await judged();
  const before = clone.read(records);
  await clone.review(id, 'I');
  clone.write({ [records]: before });
  expect(clone.statuses()).toEqual(['has-issues', 'clean']);
});

test.each(['capture', 'attempt'])('an I whose %s record is lost shuts the gate, and is named', async (type) => {
  const { clone } = await judged();
  const records = `reports/${(await clone.run({ One: 'I' })).id}/records.v2.ndjson`;
  clone.write({ [records]: clone.read(records).replace(new RegExp(`.*"type":"${type}".*\\n`), '') });
  expect(clone.status()).toMatchObject({
    open: false,
    warnings: expect.arrayContaining([expect.stringContaining('an issue ("clipped")')]),
  });
});

test('a take-back whose row is lost still counts', async () => {
  const { clone, id, ledger } = await judged('I', 'P');
  await clone.review(id, 'P');
  const rows = clone.read(ledger);
  await clone.review(id, 'S');
  clone.write({ [ledger]: rows });
  expect(clone.statuses()).toEqual(['has-issues', 'clean']);
});

test('damage that comes after a great deal of it is noticed too', async () => {
  const { clone, ledger } = await judged();
  appendFileSync(clone.path(ledger), 'x\n'.repeat(30));
  await clone.run({ One: 'P', Two: 'P' });
  appendFileSync(clone.path(ledger), 'y\n');
  expect(clone.statuses()).toEqual(['unverdicted', 'unverdicted']);
});

test('after a failed write, the verdicts on look-alike example rows each stay on their own', async () => {
  const clone = new Clone(
    'Feature: F\n Scenario Outline: Plan\n  Then ask the human "1.01"\n  Examples:\n   | p |\n   | a |\n   | b |\n',
  );
  const { id } = await clone.run({ 'Plan (p=a)': 'deferred', 'Plan (p=b)': 'deferred' });
  const ledger = `reports/${id}.jsonl`;
  const rows = clone.read(ledger);
  await clone.review(id, 'P', 0);
  clone.write({ [ledger]: rows });
  await clone.review(id, 'P', 1);
  expect(clone.statuses()).toEqual(['unverdicted', 'clean']);
});

test("another tool's files under reports/ are no runs", async () => {
  const { clone, id } = await judged();
  clone.write({ 'reports/messages.jsonl': '{"meta":{}}\n', 'reports/empty.jsonl': '', 'reports/html/index.html': '' });
  expect(clone.status()).toMatchObject({ open: true, warnings: [] });
  expect(clone.report().runId).toBe(id);
});

test('a run id with .. names no run', async () => {
  const { clone } = await judged();
  clone.write({ 'outside.jsonl': '' });
  expect(() => clone.report('../outside')).toThrow('No run "../outside"');
});

test.each([
  ['reversed', (bytes) => bytes.reverse()],
  ['cut short', (bytes) => bytes.subarray(0, 99)],
  ['edited', (bytes) => bytes.toString().replace('"verdict":"I"', '"verdict":"P"')],
])('an index that is %s is not used', async (_name, damage) => {
  const { clone } = await judged('I', 'P');
  writeFileSync(clone.path('reports/.index'), damage(readFileSync(clone.path('reports/.index'))));
  expect(clone.statuses()).toEqual(['has-issues', 'clean']);
});

test('a row that is edited in place is noticed, however old its run', async () => {
  const { clone, ledger } = await judged();
  for (let run = 0; run < 5; run++) await clone.run({ One: 'P', Two: 'P' });
  clone.write({ [ledger]: clone.read(ledger).replace('"human:P"', '"human:I"') });
  expect(clone.statuses()).toEqual(['has-issues', 'clean']);
});
