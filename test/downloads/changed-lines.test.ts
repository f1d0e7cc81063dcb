import { join } from 'node:path';
import { expect, test } from 'vitest';
import { differences } from '../../src/capture/happenings.ts';
import { differenceText } from '../../src/changes/happenings.ts';
import { changedLines } from '../../src/downloads/changed-lines.ts';
import { folder } from '../support/folder.ts';

const rows = (count) => ['id,total', ...Array.from({ length: count }, (_, n) => `${n + 2},10.00`)].join('\n');

function words(name, was, now, rules = []) {
  const root = folder({ [`was/${name}`]: was, [`now/${name}`]: now });
  const download = (side) => ({ kind: 'download', text: name, path: `${side}/${name}`, digest: side, rules });
  return differences(root, [download('now')], [download('was')])
    .map(differenceText)
    .join();
}

test.each([
  [
    'one total in a table',
    'a.csv',
    rows(99),
    rows(99).replace('42,10', '42,12'),
    'row 42: "42,10.00" became "42,12.00"',
  ],
  ['a new line', 'a.txt', 'a\nc\n', 'a\nb\nc\n', 'line 2: "b" was added'],
  ['lines that are gone', 'a.txt', 'a\nb\nc\nd\ne', 'a\ne', 'line 2: "b" is gone, and 2 more lines differ'],
  ['a table with a cell of two lines', 'a.csv', '"a\nb",1', '"a\nb",2', 'line 2: "b",1" became "b",2"'],
  [
    'a token',
    'a.txt',
    'https://a.test/?token=abcdef',
    'https://a.test/?token=ghijkl',
    'line 1: a secret in it differs',
  ],
])('%s is told by its place', (_name, file, was, now, expected) => {
  expect(words(file, was, now)).toBe(`Download "${file}", ${expected}.`);
});

test('of a long line, the part that differs is quoted', () => {
  const line = (total) => `${'x'.repeat(500)} total ${total} ${'y'.repeat(500)}`;
  expect(words('a.json', line(10), line(99))).toMatch(/line 1: "…x+ total 10 y+…" became "…x+ total 99 y+…"/);
});

test('volatile text is no changed line', () => {
  expect(words('a.txt', 'run 1\na', 'run 2\nb', ['/run \\d/'])).toContain('line 2: "a" became "b".');
});

test.each([
  ['a binary file', 'a.bin', '\0a', '\0b'],
  ['a file of settings', 'app.env', 'KEY=a', 'KEY=b'],
  ['a file with other line ends', 'a.txt', 'a\nb', 'a\r\nb'],
  ['a file that differs throughout', 'a.csv', rows(600), rows(600).replaceAll('10.00', '12.00')],
])('%s is not quoted', (_name, file, was, now) => {
  expect(words(file, was, now)).toBe(`Download "${file}" has other content.`);
});

test('changed rows stand beside what they were, under the head of their table', () => {
  const root = folder({ was: 'id\na\nb\nc', now: 'id\nA\nB\nx\nc' });
  const { head, lines } = changedLines('a.csv', join(root, 'now'), join(root, 'was'), []);
  expect([head, ...lines.map(({ was, now }) => `${was?.text} ${now.text} ${now.number}`)]).toEqual([
    'id',
    'a A 2',
    'b B 3',
    'undefined x 4',
  ]);
});
