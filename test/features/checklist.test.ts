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
  expect(load(SAVED_FORMS[form](LIST))).toEqual(load(LIST));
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
