import { expect, test } from 'vitest';
import { loadChecklist, parseManualChecklist } from '../../src/features/checklist.ts';
import { folder, SAVED_FORMS } from '../support/folder.ts';

const LIST = `  ## IOS-1 Open
**Do:** tap *Open*
- Expect: it opens
\`\`\`md
## 9.99 — Not an item
Do: nothing
\`\`\`
### A subheading
## 7.01—Sign-in
`;
const load = (text) => loadChecklist(folder({ 'l.md': text }), 'l.md', '');

test('every item is found, and nothing from a fence', () => {
  expect(parseManualChecklist(LIST)).toEqual([
    { id: 'IOS-1', title: 'Open', doLine: 'tap *Open*', expectLine: 'it opens', extra: '### A subheading' },
    { id: '7.01', title: 'Sign-in', doLine: null, expectLine: null, extra: null },
  ]);
});

test('a heading that starts with a dash or a colon still has an id of one word', () => {
  expect(parseManualChecklist('## :## Do:\n## — Open it').map(({ id }) => id)).toEqual(['##', 'Open']);
});

test.each(Object.keys(SAVED_FORMS))('saved with %s, it asks the same and hashes the same', (form) => {
  const lines = (text) => load(text).map((item) => ({ ...item, question: item.question.split(/\n+/) }));
  expect(lines(SAVED_FORMS[form](LIST))).toEqual(lines(LIST));
});

test.each([
  ['# Only a title', 'has no items'],
  ['## 1 One\n```\n## 2 Two', 'never closed'],
  [`## 1 One\n${'x'.repeat(10 * 2 ** 20)}`, 'over the limit of 10 MB'],
])('a checklist that would hide items is refused (%#)', (text, message) => {
  expect(() => load(text)).toThrow(message);
});

test('lines are shown in the order that they were written, and hashed with Do and Expect first', () => {
  const [written] = load('## 1 Print\nDo: open it\n- and print it\nExpect: one page');
  const [sorted] = load('## 1 Print\nDo: open it\nExpect: one page\n- and print it');
  expect(written.question).toBe('Print\nDo: open it\n- and print it\nExpect: one page');
  expect(written.pathHash).toBe(sorted.pathHash);
});

test('fences and empty lines are shown, and leave the hashes of earlier releases as they were', () => {
  const [item] = load(LIST);
  expect(item.question).toContain('it opens\n```md\n## 9.99 — Not an item\nDo: nothing\n```\n### A subheading');
  expect(item.pathHash).toBe('f1364ed3ae500326');
  expect(load('## 1 Print\n\nOne\n\n  two\n\n')[0].question).toBe('Print\nOne\n\n  two');
});
