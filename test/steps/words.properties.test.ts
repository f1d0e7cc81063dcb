import fc from 'fast-check';
import { expect, test } from 'vitest';
import { charactersOf, fold, GAP, isPhrase, nameMatcher, occurrencesIn } from '../../src/core/text-match.ts';
import { ACTIONS } from '../../src/steps/actions.ts';
import { CHECKS } from '../../src/steps/checks.ts';
import { Phrase } from '../../src/steps/grammar.ts';
import { holds, soup } from '../support/property.ts';

const names = soup('"', "'", ' in the row ', ' with ', 'button', 'first', '>>', '(', '$', '.*', ' ', 'a').filter(
  (name) => /\S/.test(name) && !/[\\\p{Cc}\p{Zl}\p{Zp}]/u.test(name),
);
const quoted = (name) => `"${name.replaceAll('"', '\\"')}"`;

test('whatever stands between quotes is read back as it is', () => {
  const phrase = new Phrase('I fill {thing} with {text}{in}');
  holds(names, names, names, (field, value, row) => {
    const { values } = phrase.read(
      `I fill the second ${quoted(field)} field with ${quoted(value)} in the row ${quoted(row)}`,
      String,
    );
    expect(values).toMatchObject([
      { name: field, kind: 'field', place: 2, within: [{ name: row, kind: 'row' }] },
      value,
    ]);
  });
});

test('no words fit two steps, or two checks', () => {
  const part = fc.constantFrom('', ' in the row "a"', ' in "b" in the dialog');
  const fitting = (all, words) => all.filter(({ phrase }) => phrase.fits(words)).length;
  holds(names.map(quoted), part, (name, where) => {
    for (const words of ['I click', 'I upload', 'I upload "a" to', 'I wait for', 'I press', 'I choose "a" from'])
      expect(fitting(ACTIONS, `${words} ${name}${where}`), words).toBe(1);
    for (const words of ['the page shows', 'the page does not show', 'there are 2', '"a" is', 'the page shows 2'])
      expect(fitting(CHECKS, `${words} ${name}${where}`), words).toBe(1);
  });
});

test('a name matches itself, and nothing with a further word', () => {
  holds(names, (name) => {
    fc.pre(fold(name).trim() !== '');
    expect(nameMatcher(name)(fold(name))).toBe(0);
    expect(nameMatcher(name)(fold(`${name} more`))).toBeNull();
  });
});

const timesIn = (shown, text) => occurrencesIn(fold(shown), text).length;

test('a number is not found in a longer one', () => {
  holds(fc.nat(), fc.nat(), (a, b) => {
    for (const longer of [`${a}${b}`, `1${a}`, `${a}.${b}`, `${b},${a}`, `-${a}`, `${GAP}-$${a}`, `${b}:${a}`])
      expect(timesIn(`Total ${longer}`, `${a}`)).toBe(0);
    expect(timesIn(`${a}${GAP}${b}`, `${a}${b}`)).toBe(0);
    expect(timesIn(`Total $${a}, paid.`, `${a}`)).toBe(1);
  });
});

test('a text folds to the same in each of its Unicode forms, and character by character', () => {
  holds(soup('é', 'ß', 'Σ', 'ガ', '\u00ad', '\u2068', '한', 'ﬁ', '…', ' '), (text) => {
    expect(fold(text.normalize('NFD'))).toBe(fold(text.normalize('NFC')));
    expect(
      charactersOf(text)
        .map((each) => fold(each))
        .join(''),
    ).toBe(fold(text));
  });
});

test('a word after another begins no phrase, whatever the other is', () => {
  const word = fc.stringMatching(/^[a-zäéñжω]{1,8}$/);
  holds(word, word, (first, second) => {
    const begins = (text) => isPhrase(text, { start: text.length - second.length, end: text.length });
    expect([`${first} ${second}`, `${first}${GAP}${second}`, `${first}: ${second}`].map(begins)).toEqual([
      false,
      false,
      true,
    ]);
  });
});

test.each([
  ['STRASSE', 'Straße', 'de'],
  ['ILIK', 'ılık', 'tr'],
  ['istanbul', 'İSTANBUL', 'tr'],
  ['ΑΛΦΑ', 'Άλφα', 'el'],
  ['删除', '删 除', 'zh'],
  ['ABC 12', 'ＡＢＣ　１２', 'ja'],
  ["l'offre...", 'L’offre…', 'fr'],
])('"%s" is found in "%s"', (text, shown, language) => {
  expect(occurrencesIn(fold(shown, language), text)).toHaveLength(1);
});

test.each([
  ['ilik', 'ILIK', 'tr'],
  ['$1499', '$14⁹⁹', 'en'],
  ['80.00', 'CHF-80.00', 'de'],
  ['٢٥٠', '١٬٢٥٠', 'ar'],
])('"%s" is not found in "%s"', (text, shown, language) => {
  expect(occurrencesIn(fold(shown, language), text)).toEqual([]);
});
