import fc from 'fast-check';
import { parse } from 'parse5';
import { expect, test } from 'vitest';
import { secretsInLink, shownLink } from '../../src/mail/links.ts';
import { parseMessage } from '../../src/mail/message.ts';
import { pageOf } from '../../src/mail/message-page.ts';
import { holds, holdsAsync, soup } from '../support/property.ts';

const tokens = fc
  .tuple(fc.uint8Array({ minLength: 6, maxLength: 40 }), fc.constantFrom('hex', 'base64url'))
  .map(([bytes, encoding]) => `7${Buffer.from(bytes).toString(encoding)}`);

test.each(['/reset/Mg/TOKEN/', '/join?code=TOKEN&lang=de', '/#/confirm/TOKEN', '/#t=TOKEN'])(
  'a token at %s is neither shown nor stored, whatever it is',
  (form) =>
    holds(tokens, (token) => {
      const link = `https://shop.example${form.replace('TOKEN', token)}`;
      expect(shownLink(link)).toBe(shownLink(link.replace(token, '0123456789')));
      expect(secretsInLink(link).map(({ value }) => value)).toEqual([token]);
    }),
);

test('the words of an address stay, and an order number may be pictured', () => {
  const link = 'https://shop.example/my-account/orders/A-10423?view=details';
  expect(shownLink(link)).toBe('https://shop.example/my-account/orders/••••?view=details');
  expect(secretsInLink(link)).toEqual([{ value: 'A-10423', isTextOnly: true }]);
});

test('no text makes a page with a script or a handler', () => {
  const pieces = [
    '<script>',
    '</script>',
    '<img ',
    'onerror=a ',
    '>',
    '<svg>',
    '<math>',
    '<style>',
    '</style>',
    '<!--',
    '-->',
  ];
  return holdsAsync(
    300,
    soup(...pieces, '<noscript>', '"', '<p>'),
    fc.constantFrom('html', 'plain'),
    async (body, type) => {
      const message = await parseMessage(Buffer.from(`Subject: ${body}\nContent-Type: text/${type}\n\n${body}`));
      const namesIn = ({ nodeName, attrs = [], childNodes = [] }) => [
        nodeName,
        ...attrs.map(({ name }) => `${name}=`),
        ...childNodes.flatMap(namesIn),
      ];
      expect(
        namesIn(parse(pageOf(message, () => false).html)).filter((name) => /^(script|onerror=)$/.test(name)),
      ).toEqual([]);
    },
  );
});
