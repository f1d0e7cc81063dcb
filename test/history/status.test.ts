import { describe, expect, test } from 'vitest';
import { resultOfRun } from '../../src/history/run-outcome.ts';
import { amend, compile, ELSEWHERE, HERE, runOf, statuses } from '../support/runs.ts';

const text = ({ title = 'One', question = 'fine?', more = '', tag = '' } = {}) => `Feature: F
  ${tag}
  Scenario: ${title}
    Then check "1.01 a" a
    And ask the human "1.02 ${question}"
    And ask the human "1.03 also?"
    ${more}
`;
const outline = (...plans) => `Feature: F
  Scenario Outline: Plan
    Then ask the human "1.01 fine?"
    Examples:
      | plan |
${plans.map((plan) => `      | ${plan} |`).join('\n')}
`;

describe.each([true, false])('with a sidecar: %s', (sidecar) => {
  const run = (attempts, code) => runOf(attempts, { code, sidecar });

  test.each([
    ['unverdicted', []],
    ['clean', ['pass P N']],
    ['clean', ['pass P S']],
    ['unverdicted', ['pass S S']],
    ['unverdicted', ['pass P']],
    ['unverdicted', ['pass P smoke']],
    ['unverdicted', ['pass P modelP']],
    ['unverdicted', ['pass reused reused']],
    ['clean', ['pass P P', 'pass smoke timeout', 'pass deferred modelP']],
    ['has-issues', ['pass P P', 'fail']],
    ['has-issues', ['pass P P', 'fail', 'pass']],
    ['clean', ['fail', 'pass P P']],
    ['has-issues', ['pass P P', 'pass P modelI']],
    ['has-issues', ['pass I P', 'pass S P', 'pass timeout P', 'pass smoke P', 'pass modelP P', 'pass reused P']],
    ['clean', ['pass I P', 'pass N P']],
  ])('%s after %j', (status, script) => {
    const [one] = compile(text());
    expect(
      statuses(
        [one],
        script.map((answers) => run([[one, ...answers.split(' ')]])),
      ),
    ).toEqual([status]);
  });

  test('a pass on other code is stale until a person or a compared picture confirms it', () => {
    const [one] = compile(text());
    const old = run([[one, 'pass', 'P', 'P']], ELSEWHERE);
    const then = (...answers) => statuses([one], [old, run([[one, 'pass', ...answers]])]);
    expect([then('reused', 'blind'), then('reused', 'smoke'), then('reused', 'P')].flat()).toEqual([
      'stale',
      'stale',
      'clean',
    ]);
    const unknown = { gitSha: 'unknown', tree: '' };
    expect(statuses([one], [run([[one, 'pass', 'P', 'P']], unknown)], unknown)).toEqual(['stale']);
    expect(statuses([one], [run([[one, 'pass', 'P', 'P']])], { ...HERE, tree: 'edits' })).toEqual(['stale']);
    expect(statuses([one], [old, run([[one, 'pass', 'P', 'P']])], ELSEWHERE)).toEqual(['stale']);
  });

  test('an added or reworded check is unverdicted', () => {
    const passed = [run([[compile(text())[0], 'pass', 'P', 'P']])];
    for (const edit of [
      { question: 'good?' },
      { more: 'And ask the human "1.04 new?"' },
      { more: 'And check "1.04"' },
    ]) {
      expect(statuses(compile(text(edit)), passed)).toEqual(['unverdicted']);
    }
  });

  test('an I outlives rewording, renaming and retagging, until a pass or the removal of its check', () => {
    const issue = run([[compile(text())[0], 'pass', 'I', 'P']]);
    for (const edit of [
      { question: 'good?' },
      { title: 'Renamed' },
      { title: 'Renamed', question: 'good?' },
      { tag: '@as-admin' },
    ]) {
      const [edited] = compile(text(edit));
      expect(statuses([edited], [issue, run([[edited, 'pass', 'S', 'P']])])).toEqual(['has-issues']);
      expect(statuses([edited], [issue, run([[edited, 'pass', 'P', 'P']])])).toEqual(['clean']);
    }
    const [without] = compile(text().replace(/.*1\.02.*\n/, ''));
    expect(statuses([without], [issue, run([[without, 'pass', 'P']])])).toEqual(['clean']);
  });

  test('P, I, P on example rows with one hash: the I shows, and a pass on another row does not close it', () => {
    const rows = compile(outline('a', 'b', 'c'));
    const first = run(rows.map((row, at) => [row, at === 1 ? 'I' : 'P']));
    expect(statuses(rows, [first])).toEqual(['clean', 'has-issues', 'clean']);
    expect(statuses(rows, [first, run([[rows[2], 'P']])])[1]).toBe('has-issues');
    expect(statuses(rows, [first, run(rows.map((row) => [row, 'P']))])).toEqual(['clean', 'clean', 'clean']);
    expect(resultOfRun(first).outcome).toBe('ISSUES');
  });

  test('a retry that passes counts, and a scenario with only automatic checks can be clean', () => {
    const [auto] = compile('Feature: F\n Scenario: A\n  Then check "1.01"\n  And check "1.02"\n');
    expect(
      statuses(
        [auto],
        [
          run([
            [auto, 'pass', 'fail'],
            [auto, 'pass', 'pass'],
          ]),
        ],
      ),
    ).toEqual(['clean']);
    expect(statuses([auto], [run([[auto, 'fail', 'pass']])])).toEqual(['has-issues']);
  });
});

test('an edited example row keeps its I, and a removed one takes it along', () => {
  const first = runOf(compile(outline('a', 'b')).map((row, at) => [row, at ? 'I' : 'P']));
  expect(statuses(compile(outline('a', 'b2')), [first])).toEqual(['clean', 'has-issues']);
  expect(statuses(compile(outline('a')), [first])).toEqual(['clean']);
});

test('one id used twice in a scenario is two checks', () => {
  const [twice] = compile(text({ more: 'And ask the human "1.02 again?"' }));
  expect(statuses([twice], [runOf([[twice, 'pass', 'I', 'P', 'P']])])).toEqual(['has-issues']);
});

test('a run killed after the last check has not reached its end', () => {
  const [one] = compile(text({ more: 'And something else' }));
  expect(statuses([one], [runOf([[one, 'pass', 'P', 'P', 'killed']])])).toEqual(['unverdicted']);
});

describe('a review of an older run', () => {
  test('its I is not closed by a pass that was given before it', () => {
    const [one] = compile(text());
    const runs = [runOf([[one, 'pass', 'P', 'P']]), runOf([[one, 'pass', 'P', 'P']])];
    amend(runs[0], 1, 'human:I');
    expect(statuses([one], runs)).toEqual(['has-issues']);
  });

  test('its pass does not close an I on a newer picture', () => {
    const [one] = compile(text());
    const runs = [runOf([[one, 'pass', 'deferred', 'P']]), runOf([[one, 'pass', 'I', 'P']])];
    amend(runs[0], 1, 'human:P');
    expect(statuses([one], runs)).toEqual(['has-issues']);
  });

  test('taking back a pass undoes its reuses', () => {
    const [one] = compile(text());
    const runs = [runOf([[one, 'pass', 'P', 'P']], { code: ELSEWHERE }), runOf([[one, 'pass', 'reused', 'reused']])];
    amend(runs[0], 1, 'human:S');
    expect(statuses([one], runs)).toEqual(['stale']);
  });
});

test('an edited checklist item, and those after it, lose their verdicts', () => {
  const walk = (list) =>
    compile('Feature: F\n Scenario: A\n  Given walk the manual checklist "l.md"\n', { 'l.md': list });
  const list = '## 1 One\nDo: a\n## 2 Two\nDo: b\n';
  const [before] = walk(list);
  const runs = [runOf([[before, 'P', 'I']])];
  const [edited] = walk(list.replace('Do: b', 'Do: c'));
  expect(edited.checks.map(({ pathHash }, at) => pathHash === before.checks[at].pathHash)).toEqual([true, false]);
  expect(
    [statuses([edited], runs), statuses(walk('## 1 One\nDo: a\n'), runs), statuses(walk('no items'), runs)].flat(),
  ).toEqual(['has-issues', 'clean', 'has-issues']);
});
