import { expect, test } from 'vitest';
import { uniqueWord, valueRules } from '../../src/core/values.ts';
import { sameButVolatile, steadied } from '../../src/core/volatile-text.ts';

test.each([
  ['Order #12, placed', 'Order #[ORDER], placed'],
  ['invoice-12.pdf', 'invoice-[ORDER].pdf'],
  ['120 A12 12.50 1,12 12:30 $12 12 €', '120 A12 12.50 1,12 12:30 $12 12 €'],
])('a remembered 12 in "%s"', (text, steady) => {
  expect(steadied(text, valueRules({ ORDER: '12' }))).toBe(steady);
});

test('a value is taken as it is written', () => {
  expect(steadied('a.b (c) axb (c)', valueRules({ X: 'a.b (c)' }))).toBe('[X…()] axb (c)');
});

test("an earlier value is the same as today's, and as nothing else", () => {
  const rules = valueRules({ ORDER: '8', OTHER: '30' }, [{ ORDER: '7' }, { ORDER: '6' }]);
  const isSame = (now) => sameButVolatile(now, 'Order 7', rules);
  expect(['Order 8', 'Order 7', 'Order 6', 'Order 9', 'Order 30'].map(isSame)).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
});

test.each([
  ['A-17', 'B-204', true],
  ['x7_Qp', 'KD-tr', true],
  ['Blue mug', 'Red garden hose', true],
  ['Add search #2', '[object Object] #2', false],
  ['A-17', '{{ id }}', false],
  ['A-17', 'pending', false],
])('"%s" that becomes "%s" is the same: %s', (earlier, now, isSame) => {
  expect(sameButVolatile(`No. ${now}`, `No. ${earlier}`, valueRules({ X: now }, [{ X: earlier }]))).toBe(isSame);
});

test("the scenario's word is found inside others and in capitals, and is not that of another scenario", () => {
  const [own, other] = [uniqueWord(), uniqueWord()];
  const rules = valueRules({ UNIQUE: own }, [], true);
  expect(steadied(`ada${own}@x ${own.toUpperCase()} ${other}`, rules)).toBe('ada[UNIQUE]@x [UNIQUE] [word]');
});
