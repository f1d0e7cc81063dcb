import { join } from 'node:path';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { contentOf, sameContent } from '../../src/downloads/content.ts';
import { folder } from '../support/folder.ts';

const zip = (text, mtime) => Buffer.from(zipSync({ 'sheet.xml': Buffer.from(text) }, { mtime }));
const pdf = (text, day) => `%PDF-1.4\n/CreationDate (D:202601${day})\n(${text})\n/ID [<${day}>]`;
const latin1 = (text) => Buffer.from(text, 'latin1');

test.each([
  ['a date in a table', 'made,2026-01-05\n41', 'made,2026-02-11\n41', true],
  ['a number beside it', 'made,2026-01-05\n41', 'made,2026-02-11\n47', false],
  ['the time of a zip entry', zip('41', '2026-01-05'), zip('41', '2026-02-11'), true],
  ['a date in a zip entry', zip('2026-01-05', '2026-01-05'), zip('2026-02-11', '2026-01-05'), true],
  ['a number in a zip entry', zip('41', '2026-01-05'), zip('47', '2026-01-05'), false],
  ["a PDF's own stamps", pdf('41', '05'), pdf('41', '11'), true],
  ["a PDF's text", pdf('41', '05'), pdf('47', '05'), false],
  ['a letter that is no UTF-8', latin1('Müller'), latin1('Möller'), false],
  ['the encoding', latin1('Müller'), 'Müller', false],
  ['a byte of a binary file', Buffer.from([0, 1]), Buffer.from([0, 2]), false],
])('downloads that differ in %s', (_what, a, b, isSame) => {
  const root = folder({ a, b });
  expect(sameContent(contentOf(join(root, 'a')), contentOf(join(root, 'b')), ['date'])).toBe(isSame);
});
