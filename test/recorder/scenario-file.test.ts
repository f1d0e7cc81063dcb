import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quote } from '../../src/core/quote.ts';
import { loadFeature, loadFeatures } from '../../src/features/load.ts';
import { CheckNames } from '../../src/recorder/check-names.ts';
import { planFor } from '../../src/recorder/plan.ts';
import { Phrase } from '../../src/steps/grammar.ts';
import { folder, writeFiles } from '../support/folder.ts';
import { holds, soup } from '../support/property.ts';

const FILE = 'features/a.feature';
const SHOP = `Feature: Shop
  @free
  Scenario: One
    When I navigate to "/"
    And I click "Old"
    Then check "4.01 a" the page shows "A"
    # The end
`;

function projectWith(content) {
  const root = folder();
  writeFiles(root, { 'features/other.txt': '' });
  if (content !== null) writeFileSync(join(root, FILE), content);
  return { root, read: (encoding = 'utf8') => readFileSync(join(root, FILE), encoding) };
}

test('a file keeps its language, its indent, its line ends and every byte', () => {
  const before = Buffer.concat([
    Buffer.from('\uFEFF# language: de\r\nFunktionalität: Laden\r\n\t# caf'),
    Buffer.from([0xe9]),
    Buffer.from('\r\n\tSzenario: Eins\r\n\t\tGegeben sei I navigate to "/"'),
  ]);
  const { root, read } = projectWith(before);
  const { file } = planFor(root, { file: FILE, name: 'Zwei' });
  file.write(['I am signed in as the "a" role', 'I click "Ä"', 'I click "B"', 'ask the human "1.01 x"']);
  expect(read(null).subarray(0, before.length)).toEqual(before);
  expect(read(null).subarray(before.length).toString().split('\r\n')).toEqual([
    '',
    '',
    '\t@free',
    '\tSzenario: Zwei',
    '\t\tGegeben sei I am signed in as the "a" role',
    '\t\tWenn I click "Ä"',
    '\t\tUnd I click "B"',
    '\t\tDann ask the human "1.01 x"',
    '',
  ]);
});

test('whatever is written, the file parses, has those steps, and starts as it did', () => {
  const { root, read } = projectWith(null);
  const texts = fc.array(
    soup('"', "'", '\\', '|', '#', '@', '"""', '<a>').map((text) => text.replace(/\p{C}|\s/gu, 'x')),
  );
  holds(fc.constantFrom('\n', '\r\n'), fc.constantFrom('', '\n', '\n\n# last'), texts, (end, tail, typed) => {
    const before = (SHOP.trimEnd() + tail).replaceAll('\n', end);
    writeFileSync(join(root, FILE), before);
    const bodies = typed.map((text) => `I type ${quote(text)}`);
    planFor(root, { file: FILE }).file.write(bodies);
    expect(loadFeature(root, FILE).scenarios[1].steps.map(({ body }) => body)).toEqual(bodies);
    expect(read().startsWith(before)).toBe(true);
    expect(read().replaceAll(end, '')).not.toContain('\n');
  });
});

test('a step reads a text back as it was quoted', () => {
  const phrase = new Phrase('I type {text}');
  const fillIn = (text) =>
    text.replace(/\$?\$\{\w+\}/g, (written) => (written[1] === '$' ? written.slice(1) : 'FILLED'));
  holds(soup('"', "'", '\\', ' ', '$', '{A}'), (text) => {
    fc.pre(!/[\n\r\u2028\u2029“”]/.test(text));
    expect(phrase.read(`I type ${quote(text)}`, fillIn)?.values).toEqual([text]);
  });
});

test('steps go in after a line, or in the place of one, which comes back when they are taken back', () => {
  const { root, read } = projectWith(SHOP);
  const { file, count } = planFor(root, { after: `${FILE}:5` });
  file.write(['I click "New"']);
  expect([count, read()]).toEqual([2, SHOP.replace('"Old"\n', '"Old"\n    And I click "New"\n')]);
  file.write([]);
  file.goOnAt(5, true);
  file.write(['I click "New"']);
  expect(read()).toBe(SHOP.replace('And I click "Old"', 'And I click "New"\n    # And I click "Old"'));
  file.write([]);
  expect(read()).toBe(SHOP);
});

test('a check that fails gives way to a check, and to nothing else', () => {
  const { root, read } = projectWith(SHOP);
  const { file } = planFor(root, { after: `${FILE}:6` });
  file.goOnAt(6, true);
  file.write(['I click "More"', 'ask the human "4.02 b"']);
  expect(read()).not.toContain('# Then');
  file.write(['check "4.02 b" the page shows "B"']);
  expect(read()).toContain('# Then check "4.01 a"');
});

test('a new scenario has a step from the start, so that its Background is played', () => {
  const { root } = projectWith('Feature: A\n  Background:\n    Given I navigate to "/shop"\n');
  planFor(root, { file: FILE });
  expect(loadFeature(root, FILE).scenarios[0].steps.map(({ body }) => body)).toEqual([
    'I navigate to "/shop"',
    'the local dev stack is up',
  ]);
});

test('a new scenario after a line has the steps up to there, less the checks', () => {
  const { root } = projectWith(SHOP.replace('"Old"', '"Old"\n      | a \\| b |'));
  planFor(root, { after: `${FILE}:7`, name: 'Two' });
  const { steps, tags } = loadFeature(root, FILE).scenarios[1];
  expect([tags, steps.map(({ body }) => body), steps[1].table]).toEqual([
    ['@free'],
    ['I navigate to "/"', 'I click "Old"'],
    [['a | b']],
  ]);
});

test('what somebody saves meanwhile stays', () => {
  const { root, read } = projectWith(SHOP);
  const { file } = planFor(root, { file: FILE });
  file.write(['I click "A"']);
  writeFileSync(join(root, FILE), `# Mine\n${read()}`);
  expect(file.write(['I click "A"', 'I click "B"'])).toBe(0);
  writeFileSync(join(root, FILE), read().replace('click "A"', 'click "Mine"'));
  expect(file.write(['I click "A"', 'I click "B"', 'I click "C"'])).toBe(2);
  file.restore();
  expect(read()).toMatch(/^# Mine\n.*"Mine"\n.*"B"\n.*"C"\n$/s);
});

test('a file that was made for a recording goes if nothing is recorded', () => {
  const { root } = projectWith(null);
  const { file } = planFor(root, { file: 'a' });
  expect(existsSync(join(root, FILE))).toBe(true);
  file.restore();
  expect(existsSync(join(root, FILE))).toBe(false);
});

test.each([
  [{}, /Name the file/],
  [{ file: '../../b.feature' }, /not under features/],
  [{ file: FILE, name: 'One' }, /has a scenario "One" already/],
  [{ file: FILE, role: 'nobody' }, /CABINET_VERIFY_NOBODY_EMAIL/],
  [{ after: FILE }, /needs a file and a line/],
  [{ after: `${FILE}:7` }, /nearest step is at line 6/],
])('%j is refused, and the file stays', (wishes, error) => {
  const { root, read } = projectWith(SHOP);
  expect(() => planFor(root, wishes)).toThrow(error);
  expect(read()).toBe(SHOP);
});

test('checks are numbered on in their file, and a new file gets a number of its own', () => {
  const { features } = loadFeatures(projectWith(SHOP).root);
  const own = new CheckNames(features, FILE, 9);
  const first = own.check([], 'the row "Mug" shows "Sold out!"');
  expect(first).toBe('check "4.02 sold-out" the row "Mug" shows "Sold out!"');
  expect(own.question([first], '', 'Basket')).toBe('ask the human "4.03 basket: does this screen look right?"');
  expect(
    ['features/b.feature', 'features/07-b.feature', 'features/04-b.feature'].map((file) =>
      new CheckNames(features, file, 3).next([]),
    ),
  ).toEqual(['5.01', '7.01', '5.01']);
});
