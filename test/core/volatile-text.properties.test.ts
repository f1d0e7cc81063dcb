import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { kindsFor, patternFor } from '../../src/changes/narrowest-rule.ts';
import { inLanguages, KINDS, sameButVolatile, steadied, volatileSpans } from '../../src/core/volatile-text.ts';
import { holds } from '../support/property.ts';

const moment = fc.date({ min: new Date('2001-01-01'), max: new Date('2099-01-01'), noInvalidDate: true });
const formatted = (locale, options) =>
  moment.map((date) => date.toLocaleString(locale, { timeZone: 'UTC', ...options }));
const SAMPLES = {
  uuid: fc.uuid(),
  'relative-time': fc
    .tuple(
      fc.integer({ min: -59, max: 0 }),
      fc.constantFrom('second', 'minute', 'hour', 'day', 'week', 'month', 'year'),
    )
    .map(([amount, unit]) => new Intl.RelativeTimeFormat('en', { numeric: 'auto' }).format(amount, unit)),
  date: fc.oneof(
    moment.map((date) => date.toISOString().slice(0, 10)),
    ...['en-US', 'en-GB'].flatMap((locale) =>
      ['short', 'medium', 'long', 'full'].map((dateStyle) => formatted(locale, { dateStyle })),
    ),
    formatted('de', { dateStyle: 'medium' }),
  ),
  time: fc.oneof(
    ...['en-US', 'de'].flatMap((locale) => ['short', 'medium'].map((timeStyle) => formatted(locale, { timeStyle }))),
  ),
  'hex-id': fc.stringMatching(/^[0-9a-f]{5,38}$/).map((digits) => `a${digits}1`),
  duration: fc.tuple(fc.nat(9999), fc.constantFrom('ms', ' ms', 's', ' seconds')).map((parts) => parts.join('')),
};

test.each(KINDS)('%s steadies its own text, and not the words around it', (kind) => {
  holds(SAMPLES[kind], SAMPLES[kind], (a, b) => {
    expect(steadied(`Paid (${a}), thanks`, [kind])).toBe(`Paid ([${kind}]), thanks`);
    expect(sameButVolatile(`Paid: ${a}`, `Paid: ${b}`, [kind])).toBe(true);
    expect(sameButVolatile(`Paid: ${a}`, `Owed: ${b}`, [kind])).toBe(false);
    if (a !== b) expect(sameButVolatile(a, b, kindsFor(a, b, []))).toBe(true);
  });
});

test.each([
  ['Total $1250000', 'Total $1250001'],
  ['Total 12.50', 'Total 12.51'],
  ['Version 1.2.3', 'Version 1.2.4'],
  ['Version 1.2.30', 'Version 1.2.31'],
  ['-5 j', '-6 j'],
  ['3 items', '4 items'],
  ['$5m raised', '$6m raised'],
  ['defaced', 'effaced'],
  ['2 minutes ago', 'Invalid Date'],
  ['2 minutes ago', 'NaN minutes ago'],
  ['2 minutes ago', ''],
  ['Due in 3 days', 'Due 3 days ago'],
  ['Due 3 days from now', 'Due 3 days ago'],
  ['Due tomorrow', 'Due yesterday'],
  ['Due next week', 'Due last week'],
])('no kind takes "%s" for "%s"', (a, b) => {
  expect(sameButVolatile(a, b, KINDS)).toBe(false);
  expect(sameButVolatile(a, b, inLanguages(KINDS, ['en', 'de', 'fi', 'fr', 'sr', 'ja']))).toBe(false);
});

test.each([
  ['Due in 3 days', 'Due tomorrow'],
  ['Due next week', 'Due 2 hours from now'],
  ['Signed in just now', 'Signed in 3 days ago'],
])('"%s" and "%s" point the same way', (a, b) => {
  expect(sameButVolatile(a, b, inLanguages(['relative-time'], ['en']))).toBe(true);
});

describe.each('en de fr es pt-PT ca pl ru cs fi sv hu tr ar fa he hi th vi ja zh-CN zh-TW ko'.split(' '))(
  'in %s',
  (language) => {
    const read = (text, kind) => steadied(`(${text})`, inLanguages([kind], [language])).slice(1, -1);

    test('a relative time is matched, and keeps its direction', () => {
      const units = fc.constantFrom('second', 'minute', 'hour', 'day', 'week', 'month', 'year');
      holds(fc.integer({ min: 1, max: 120 }), units, fc.constantFrom('always', 'auto'), (count, unit, numeric) => {
        const format = new Intl.RelativeTimeFormat(language, { numeric });
        const [past, future] = [format.format(-count, unit), format.format(count, unit)];
        expect([read(past, 'relative-time'), read(future, 'relative-time')]).toEqual(
          past === future ? [past, past] : ['[relative-time]', '[future-time]'],
        );
      });
    });

    test('dates and times are matched whole', () => {
      const dates = ['medium', 'long', 'full'].map((dateStyle) => formatted(language, { dateStyle }));
      holds(fc.oneof(...dates), formatted(language, { timeStyle: 'medium' }), (date, time) => {
        expect([read(date, 'date'), read(time, 'time')].join().replace(/\p{Cf}/gu, '')).toBe('[date],[time]');
      });
    });
  },
);

test.each([
  ['de', 'Geändert vor 5 Minuten, am 1. März 2026', 'Geändert [relative-time], am [date]'],
  ['de', '1. März 14:05', '[date] [time]'],
  ['de_DE', 'Dauer: 3 Minuten 20 Sekunden', 'Dauer: [duration]'],
  ['de', 'Die Vorgesternte', 'Die Vorgesternte'],
  ['ja', '更新日は2026年3月1日10:30です', '更新日は[date][time]です'],
  ['zh', '更新于 5 分钟前，3天后到期', '更新于 [relative-time]，[future-time]到期'],
  ['en', 'vor 5 Minuten', 'vor 5 Minuten'],
  ['{{ lang }}', '5 minutes ago', '[relative-time]'],
])('in %s, "%s" reads "%s"', (language, text, expected) => {
  expect(steadied(text, inLanguages(KINDS, [language]))).toBe(expected);
});

test('matches never overlap, whatever the text', () => {
  const pieces = fc.array(fc.oneof(...Object.values(SAMPLES), fc.string(), fc.constant(' ')));
  holds(pieces, (parts) => {
    const edges = volatileSpans(parts.join(''), [...KINDS, '/\\d*/']).flatMap(({ start, end }) => [start, end]);
    expect(edges).toEqual(edges.toSorted((a, b) => a - b));
  });
});

test('a suggested pattern covers the two numbers, and still compares the words', () => {
  holds(fc.stringMatching(/^[ -/:-@[-^]{1,3}$/), fc.nat(), fc.nat(), (sign, a, b) => {
    fc.pre(a !== b);
    const { text } = patternFor(`Order${sign}${a} paid`, `Order${sign}${b} paid`);
    expect(sameButVolatile(`Order${sign}${a} paid`, `Order${sign}${b} paid`, [text])).toBe(true);
    expect(sameButVolatile(`Order${sign}${a} paid`, `Order${sign}${b} lost`, [text])).toBe(false);
  });
});
