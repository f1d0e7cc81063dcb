import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { createTransport } from 'nodemailer';
import { expect, test } from 'vitest';
import { answersIn } from '../../src/answers/read-answers.ts';
import { answerText } from '../../src/review/page/answer-sheet.ts';
import { holdsAsync, soup } from '../support/property.ts';

const ID = '0123456789abcdef';
const screen = { run: 'run-1', id: ID, code: 'code', picture: null, knew: [] };
const fileWith = (notes = 'too dark', more = {}) => ({
  v: 1,
  sheet: ID,
  serial: 1,
  name: 'Zoë 山田',
  at: '2026-03-02T09:00:00.000Z',
  run: 'run-1',
  answers: [{ id: ID, screens: [screen], verdict: 'I', notes }],
  titles: [],
  ...more,
});
const textOf = (file) => answerText(file, [file.answers[0]?.notes ?? '']);
const read = (text) => answersIn(Buffer.from(text));
const notes = soup(
  'BEGIN CABINET-VERIFY ANSWER',
  'END CABINET-VERIFY ANSWER',
  '<b',
  '=',
  '\n',
  '&',
  'MIME-Version: 1',
).map((text) => text.toWellFormed().trim());
const quoted = (mark) => (text) => text.replace(/^/gm, mark);
const wrapped = (text, width) => text.replace(new RegExp(`(.{${width}})`, 'g'), '$1\n');
const asHtml = (text) =>
  `<div dir="ltr">${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('+', '&#43;').replaceAll('\n', '<br>')}</div>`;
const mailed = async (message) =>
  (
    await createTransport({ streamTransport: true, buffer: true }).sendMail({
      from: 'a@example.test',
      to: 'b@example.test',
      ...message,
    })
  ).message;

test('an answer is read whole, however it is quoted and wrapped', async () => {
  const marks = fc.array(fc.constantFrom('> ', '>', '| ', '\t', '\u00a0', ': '), { maxLength: 3 });
  await holdsAsync(
    200,
    notes,
    fc.integer({ min: 7, max: 90 }),
    marks,
    fc.boolean(),
    async (typed, width, all, isJoined) => {
      const text = all.reduce((inner, mark) => quoted(mark)(inner), wrapped(textOf(fileWith(typed)), width));
      expect(await read(`Hello,\n${isJoined ? text.replace(/\s+/g, ' ') : text}\n-- \nSent from my phone`)).toEqual([
        fileWith(typed),
      ]);
    },
  );
});

test.each([
  [
    'quoted-printable text',
    (text) => ({ text: `Grüße\n${text.replaceAll('\r\n', ' ')}`, textEncoding: 'quoted-printable' }),
  ],
  ['Base64 text', (text) => ({ text: `Grüße\n${text}`, textEncoding: 'base64' })],
  ['HTML', (text) => ({ html: asHtml(text) })],
  ['text and HTML', (text) => ({ text, html: asHtml(text) })],
  ['an attachment', (content) => ({ text: 'See attached', attachments: [{ filename: 'answer.txt', content }] })],
])('a saved message with %s is read', async (_what, message) => {
  const file = fileWith(ID.repeat(3), {
    answers: [...'0123456789'].map((digit) => ({
      ...fileWith(`${digit ** 17}`).answers[0],
      id: ID.replace('0', digit),
    })),
  });
  expect(await read(await mailed(message(textOf(file))))).toEqual([file]);
});

test('a thread with two saves gives both, the earlier first', async () => {
  const [first, second] = [1, 2].map((serial) => fileWith('x', { serial }));
  expect(await read(textOf(second) + quoted('> ')(textOf(first)))).toEqual([first, second]);
});

test('an answer with a piece cut out or changed is refused, or still the same', async () => {
  const text = textOf(fileWith());
  await holdsAsync(300, fc.nat(text.length), fc.nat(40), fc.constantFrom('', 'x', '/'), async (at, length, put) => {
    const outcome = await read(text.slice(0, at) + put + text.slice(at + length)).catch(({ message }) => message);
    if (typeof outcome === 'string') expect(outcome).toMatch(/lost or changed|cut short|holds no answer/);
    else expect(outcome).toEqual([fileWith()]);
  });
});

test.each([
  ['no name', { name: ' \u202e ' }, 'name is wrong'],
  ['a time that is none', { at: 'yesterday' }, 'at is wrong'],
  ['notes past the limit', { answers: fileWith('x'.repeat(70_000)).answers }, 'notes is wrong'],
  [
    'both an acceptance and an objection',
    { accepts: { code: 'code', commit: null, covers: [] } },
    'not as a page writes it',
  ],
  ['a later format', { v: 2 }, 'Upgrade'],
])('an answer with %s is refused', async (_what, more, words) => {
  await expect(read(answerText(fileWith('x', more), []))).rejects.toThrow(words);
});

test('an answer that unpacks to more than the limit is refused', async () => {
  const block = gzipSync(Buffer.alloc(11 * 1024 * 1024)).toString('base64');
  await expect(read(`BEGIN CABINET-VERIFY ANSWER\n${block}\nEND CABINET-VERIFY ANSWER`)).rejects.toThrow(
    'over the limit of 10 MB',
  );
});
