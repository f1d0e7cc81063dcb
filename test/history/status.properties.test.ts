import fc from 'fast-check';
import { expect, test } from 'vitest';
import { recall } from '../../src/history/reuse.ts';
import { resultOfRun } from '../../src/history/run-outcome.ts';
import { holds } from '../support/property.ts';
import { compile, ELSEWHERE, HERE, historyOf, runOf, statuses } from '../support/runs.ts';

const FEATURE = `Feature: F
  Scenario Outline: Plan
    Then ask the human "1.01 fine?"
    And ask the human "1.02 also?"
    Examples:
      | plan |
      | a    |
      | b    |
`;
const NO_PASS = ['S', 'smoke', 'timeout', 'deferred', 'modelP', 'reused', 'blind'];
const ANY = [...NO_PASS, 'P', 'N', 'I', 'modelI'];

const script = (answers, sidecar = fc.boolean()) =>
  fc.array(
    fc.record({
      row: fc.nat(1),
      answers: fc.array(fc.constantFrom(...answers), { minLength: 1, maxLength: 2 }),
      code: fc.constantFrom(HERE, ELSEWHERE),
      sidecar,
    }),
    { maxLength: 6 },
  );
const play = (rows, runs) =>
  runs.map(({ row, answers, code, sidecar }) => runOf([[rows[row], ...answers]], { code, sidecar }));

test("no skips, smoke runs, reuses or model passes ever close an I, nor do another row's passes", () => {
  const rows = compile(FEATURE);
  holds(script(ANY), script(NO_PASS), script(ANY), fc.boolean(), (before, after, twins, sidecar) => {
    const runs = [
      ...play(rows, before),
      runOf([[rows[0], 'I', 'P']], { sidecar }),
      ...play(rows, after),
      ...play(
        rows,
        twins.map((run) => ({ ...run, row: 1 })),
      ),
    ];
    expect(statuses(rows, runs)[0]).toBe('has-issues');
    expect(recall(historyOf(runs), () => '', rows[0], rows, rows[0].checks[0]).pass).toBeNull();
  });
});

test('without a pass by a person, nothing is clean or reusable', () => {
  const rows = compile(FEATURE);
  holds(script(NO_PASS), (runs) => {
    expect(statuses(rows, play(rows, runs))).toEqual(['unverdicted', 'unverdicted']);
    expect(recall(historyOf(play(rows, runs)), () => '', rows[0], rows, rows[0].checks[0]).pass).toBeNull();
  });
});

test('whatever came before, passing everything on this code makes it clean', () => {
  const rows = compile(FEATURE);
  holds(script(ANY), (before) => {
    expect(statuses(rows, [...play(rows, before), runOf(rows.map((row) => [row, 'P', 'N']))])).toEqual([
      'clean',
      'clean',
    ]);
  });
});

test("the runtime's own rows never change a status that ran to its end on this code", () => {
  const rows = compile(FEATURE);
  const standIns = fc.array(fc.constantFrom('smoke', 'timeout', 'deferred'), { minLength: 2, maxLength: 2 });
  holds(script(ANY, fc.constant(true)), standIns, standIns, (before, first, second) => {
    const runs = [...play(rows, before), runOf(rows.map((row) => [row, ...first]))];
    expect(statuses(rows, [...runs, runOf(rows.map((row) => [row, ...second]))])).toEqual(statuses(rows, runs));
  });
});

test('a run is PASSED exactly when it ended and a person passed something and left nothing open', () => {
  const [row] = compile(FEATURE);
  holds(fc.array(fc.constantFrom(...ANY), { minLength: 1, maxLength: 2 }), (answers) => {
    const fine =
      answers.length === 2 &&
      answers.every((answer) => /^(P|N|S|reused|blind)$/.test(answer)) &&
      answers.some((answer) => answer !== 'S');
    expect(resultOfRun(runOf([[row, ...answers]])).outcome === 'PASSED').toBe(fine);
  });
});
