import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadFeatures } from '../../src/features/load.ts';
import { computePathHash, computePathHashSafe, extractCheckIdFromStep } from '../../src/index.ts';
import { folder, utf16, writeFiles } from '../support/folder.ts';

const vectors = JSON.parse(readFileSync(new URL('../../fixtures/compat/path-hashes.json', import.meta.url), 'utf8'));
const fileWith = (text) => join(folder({ 'a.feature': text }), 'a.feature');

test('all vectors from 0.2.3 match', () => {
  const hashes = vectors.map(({ name, feature, checkId }) => [
    name,
    checkId,
    computePathHash(fileWith(feature), checkId),
  ]);
  expect(hashes).toHaveLength(101);
  expect(hashes).toEqual(vectors.map(({ name, checkId, hash }) => [name, checkId, hash]));
});

test("an outline's rows hash as the scenarios they stand for, inside a Rule too", () => {
  const steps = (plan) => `Given the plan is\n | ${plan} |\n Then ask the human "1.01 is ${plan} fine?"`;
  const outline = fileWith(
    `Feature: F\n Rule: R\n Background:\n Given more\n Scenario Outline: Plan\n ${steps('<plan>')}\n Examples:\n | plan |\n | a |\n | b |`,
  );
  const plain = (plan) => computePathHash(fileWith(`Feature: F\n Scenario: S\n ${steps(plan)}`), '1.01');
  expect([computePathHash(outline, '1.01', { example: 0 }), computePathHash(outline, '1.01:', 12)]).toEqual([
    plain('a'),
    plain('b'),
  ]);
  expect(() => computePathHash(outline, '1.01')).toThrow(/ambiguous.*plan=a.*plan=b/);
});

test("a check's own step wins over a step that merely quotes its id, and an edit is seen at once", () => {
  const root = folder({ 'a.feature': 'Feature: F\n Scenario: S\n Given the price is "1.04"\n Then check "1.04" it' });
  const file = join(root, 'a.feature');
  const before = computePathHash(file, '1.04');
  writeFiles(root, { 'a.feature': 'Feature: F\n Scenario: S\n Given the price is "1.04"\n Then check "1.04" at' });
  expect(computePathHash(file, '1.04')).not.toBe(before);
});

test('the safe form is empty for what is missing, but throws for what does not parse', () => {
  expect([computePathHashSafe(fileWith('Feature: F'), '1.01'), computePathHashSafe('no/such.feature', '1.01')]).toEqual(
    ['', ''],
  );
  expect(() => computePathHashSafe(fileWith('nonsense'), '1.01')).toThrow(
    expect.objectContaining({ name: 'GherkinParseError' }),
  );
});

test.each([
  ['check "1.01 slug" text', '1.01'],
  ['1.02 they paste', '1.02'],
  ["1.03 the user's and admin's lists", '1.03'],
  ['1.03 the box holds ""', '1.03'],
  ['  ', null],
])('the id of %j is %j', (step, id) => {
  expect(extractCheckIdFromStep(step)).toBe(id);
});

test('a feature that cannot be read is named, and the others are still listed', () => {
  const good = 'Feature: F\n Scenario: S\n  Given x\n';
  const files = {
    'a/b/good': good,
    broken: `${good}  Examples\n`,
    huge: good + '#'.repeat(10 * 2 ** 20),
    mac: good.replaceAll('\n', '\r'),
    wide: utf16(good),
  };
  const { features, problems } = loadFeatures(
    folder(Object.fromEntries(Object.entries(files).map(([name, text]) => [`features/${name}.feature`, text]))),
  );
  expect(features.map(({ file }) => file)).toEqual(['features/a/b/good.feature']);
  expect(problems).toEqual(
    [
      /broken.feature:4 /,
      /huge.feature is over the limit of 10 MB/,
      /mac.feature:1 .*CR/,
      /wide.feature:1 .*UTF-8/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});
