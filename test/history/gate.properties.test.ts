import fc from 'fast-check';
import { expect, test } from 'vitest';
import { History } from '../../src/history/history.ts';
import { gateOf } from '../../src/history/status.ts';
import { loadProject } from '../../src/ledger/project.ts';
import { readRun } from '../../src/ledger/read-run.ts';
import { holdsAsync } from '../support/property.ts';
import { statusOf } from './model.ts';
import { histories, Team } from './play-history.ts';

/** The share of its answers in which the model may leave the status open. */
const MOST_UNDECIDED = 0.1;
const skews = fc.array(fc.integer({ min: -3, max: 3 }), { minLength: 1, maxLength: 5 });
const standingOf = (project) =>
  gateOf(project).scenarios.map(({ status, checks }) => `${status}: ${checks.map(({ state }) => state)}`);
const standingIn = (clone) => standingOf(loadProject(clone.root));

/** Plays the steps, calling `afterEach` after each, and returns what `atEnd` makes of the team. */
async function play(steps, hours, { afterEach = () => {}, atEnd = () => {} }) {
  const team = new Team(hours);
  try {
    for (const step of steps) {
      await team.play(step);
      afterEach(team, team.members[step.clone]);
    }
    return await atEnd(team);
  } finally {
    team.remove();
  }
}

function shuffled(values, seed) {
  return fc.sample(fc.shuffledSubarray(values, { minLength: values.length }), { seed, numRuns: 1 })[0];
}

test('after every step, the status is that of the model', async () => {
  const said = [];
  let retired = 0;
  const imports = {};
  const atEnd = (team) => {
    retired += team.retired;
    for (const [kind, count] of Object.entries(team.imports)) imports[kind] = (imports[kind] ?? 0) + count;
  };
  const afterEach = (team, member) => {
    const statuses = member.clone.statuses();
    for (const [index, scenario] of team.scenarios().entries()) {
      const expected = statusOf(member.known, scenario, team.codeOf(member));
      // A scenario that has never run is shut in any model.
      if ([...member.known].some(({ name }) => name === scenario.name)) said.push(expected);
      const allowed = { shut: ['stale', 'unverdicted'], either: ['clean', 'stale', 'unverdicted'] }[expected] ?? [
        expected,
      ];
      expect(allowed, scenario.label).toContain(statuses[index]);
    }
  };
  await holdsAsync(250, histories, skews, (steps, hours) => play(steps, hours, { afterEach, atEnd }));
  const shareOf = (answer) => said.filter((each) => each === answer).length / said.length;
  expect(shareOf('either')).toBeLessThan(MOST_UNDECIDED);
  expect(shareOf('clean')).toBeGreaterThan(0.1);
  expect(retired).toBeGreaterThan(20);
  for (const [kind, count] of Object.entries(imports)) expect(count, `imports: ${kind}`).toBeGreaterThan(5);
});

test('the pruned index gives the status that all the records do, in any order', async () => {
  await holdsAsync(40, histories, skews, fc.nat(), (steps, hours, seed) => {
    const afterEach = (_team, { clone, runs }) => {
      const project = loadProject(clone.root);
      const all = [...runs]
        .map((id) => readRun(clone.root, id))
        .flatMap(({ records, damage }) => [...records, ...damage]);
      expect(standingOf(project)).toEqual(standingOf({ ...project, history: new History(shuffled(all, seed)) }));
    };
    return play(steps, hours, { afterEach });
  });
});

test('the order of merges, files and lines changes nothing', async () => {
  await holdsAsync(40, histories, skews, fc.nat(), (steps, hours, seed) => {
    const atEnd = ({ members: [first, second] }) => {
      second.clone.checkout(first.clone.read('CODE'));
      first.clone.merge(second.clone);
      second.clone.merge(first.clone);
      const expected = standingIn(first.clone);
      expect(standingIn(second.clone)).toEqual(expected);
      for (const id of new Set([...first.runs, ...second.runs])) {
        for (const file of [`reports/${id}.jsonl`, `reports/${id}/records.v2.ndjson`])
          first.clone.write({ [file]: `${shuffled(first.clone.read(file).split('\n'), seed).join('\n')}\n` });
      }
      expect(standingIn(first.clone)).toEqual(expected);
    };
    return play(steps, hours, { atEnd });
  });
});

test('wrong clocks change nothing', async () => {
  const atEnd = ({ members }) => members.map(({ clone }) => standingIn(clone));
  await holdsAsync(30, histories, skews, async (steps, hours) => {
    expect(await play(steps, hours, { atEnd })).toEqual(await play(steps, [0], { atEnd }));
  });
});

test('doing what the report says, and passing everything, opens the gate', async () => {
  const atEnd = async (team) => {
    const [{ clone }] = team.members;
    team.checkout(team.members[0], { version: 0 });
    const told = (words) =>
      team.scenarios().filter((_scenario, index) => clone.status().scenarios[index].next.join().includes(words));
    const toRun = told('npm run verify:scenario');
    const toReview = told('cabinet-verify-review');
    const isWaiting = ({ waiting }) => waiting;
    while (toReview.length > 0 && clone.items().some(isWaiting)) await clone.review(null, 'P', isWaiting);
    await clone.run(Object.fromEntries(toRun.map(({ label }) => [label, 'pass P'])), { id: 'last', reuse: true });
    expect(clone.status().scenarios.filter(({ status }) => status !== 'clean')).toEqual([]);
  };
  await holdsAsync(40, histories, skews, (steps, hours) => play(steps, hours, { atEnd }));
});
