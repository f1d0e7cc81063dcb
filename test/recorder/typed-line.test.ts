import { expect, test } from 'vitest';
import { registry } from '../../src/checks/registry.ts';
import { meaningOf } from '../../src/recorder/typed-line.ts';
import { CHECKS } from '../../src/steps/checks.ts';

registry.everyday = { checkFor: (words) => CHECKS.find(({ phrase }) => phrase.fits(words))?.run };
registry.checks.set('totals', () => {});
const isDefined = (body) => /^(I click |check "|ask for help)/.test(body);

test.each([
  ['the page shows "A"', { type: 'check', words: 'the page shows "A"' }],
  ['check that the page shows "A"', { type: 'check', words: 'the page shows "A"' }],
  ['check "News" is ticked', { type: 'check', words: '"News" is ticked' }],
  ['check "saved" the page shows "A"', { type: 'check', words: 'the page shows "A"', slug: 'saved' }],
  ['ask', { type: 'ask', question: '' }],
  ['ask Is "A" clear?', { type: 'ask', question: 'Is "A" clear?' }],
  ['ask the human "is it clear?"', { type: 'ask', question: 'is it clear?' }],
  ['name "Basket icon"', { type: 'name', name: 'Basket icon' }],
])('%s', (line, meaning) => {
  expect(meaningOf(line, isDefined)).toEqual(meaning);
});

test.each([
  'I click "A"',
  'check "7.01 a" the page shows "A"',
  'check "totals"',
  'ask the human "7.02 b: fine?"',
  'ask for help',
  'nonsense',
])('%s is run as it is', (body) => {
  expect(meaningOf(body, isDefined)).toEqual({ type: 'step', body });
});
