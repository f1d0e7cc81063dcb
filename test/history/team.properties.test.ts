/** @module-tag slow */
// Three clones with real git, beside a model in which a commit is the set of changes that it holds.
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { holdsAsync } from '../support/property.ts';
import { stage } from '../support/stand-ins.ts';
import { Remote } from '../support/team.ts';

vi.unmock('../../src/git/code.ts');

const BRANCHES = ['main', 'one', 'two'];
const branch = fc.constantFrom('main', ...BRANCHES);
const step = (weight, type, fields) => ({
  weight,
  arbitrary: fc.record({ type: fc.constant(type), clone: fc.nat(2), branch, ...fields }),
});
const histories = fc.array(
  fc.oneof(
    step(7, 'run', {
      word: fc.constantFrom('P', 'P', 'P', 'I', 'I', 'deferred'),
      picture: fc.constantFrom('A', 'A', 'B', 'C', 'D'),
      commits: fc.boolean(),
      syncs: fc.boolean(),
    }),
    step(2, 'release', { pictures: fc.shuffledSubarray(['A', 'B', 'C'], { minLength: 2 }) }),
    step(2, 'review', { word: fc.constantFrom('P', 'I') }),
    step(3, 'bringIn', { from: fc.constantFrom(...BRANCHES), way: fc.constantFrom('merge', 'rebase', 'squash') }),
    step(3, 'sync', {}),
  ),
  { minLength: 8, maxLength: 14, size: 'max' },
);

const has = (work, part) => [...part].every((change) => work.has(change));
const isSame = (a, b) => has(a, b) && has(b, a);

/** `open` and `none` where the rules decide, and `either` where a picture or a part of the work leaves room. */
function issueIn(known, work) {
  const captures = [...known].filter(({ type }) => type === 'capture');
  const verdicts = [...known].filter(({ type }) => type === 'verdict');
  const stands = (pass) => !verdicts.some((later) => later.capture === pass.capture && later.knew.has(pass));
  const shows = (code, picture) => captures.some((seen) => seen.picture === picture && has(code, seen.work));
  const states = verdicts
    .filter(({ word }) => word === 'I')
    .map((issue) => {
      const raised = issue.capture;
      const passes = verdicts.filter((pass) => pass.word === 'P' && pass.knew.has(issue) && stands(pass));
      const mayMend = ({ capture }) => has(work, capture.work) || shows(work, capture.picture);
      const mends = (pass) =>
        pass.capture === raised ||
        (pass.capture.knew.has(issue) &&
          [pass.capture.work, pass.code].every((each) => has(each, raised.work)) &&
          has(work, pass.capture.work) &&
          // A pass names only the issues that were open when it was given.
          !verdicts.some((other) => other.word === 'P' && other.knew.has(issue) && pass.knew.has(other)));
      if (passes.some(mends)) return 'none';
      if (has(work, raised.work) && !passes.some(mayMend)) return 'open';
      return has(work, raised.latest) || shows(work, raised.picture) ? 'either' : 'none';
    });
  return ['open', 'either'].find((state) => states.includes(state)) ?? 'none';
}

/** Whether a picture is a `retired` look for this work, is surely `not`, or `either`. */
function lookIn(known, work, picture) {
  const verdicts = [...known].filter(({ type }) => type === 'verdict');
  const passed = verdicts.filter(({ word }) => word === 'P').map(({ capture }) => capture);
  const [own, others] = [true, false].map((is) => passed.filter((each) => (each.picture === picture) === is));
  const isRejected = (look) => verdicts.some(({ word, capture }) => word === 'I' && capture.picture === look);
  const mayRetire = (later) =>
    has(work, later.latest) && !own.some((each) => has(each.work, later.work) && has(work, each.work));
  if (own.length === 0 || !others.some(mayRetire)) return 'not';
  const retires = (later) =>
    has(work, later.work) &&
    !isRejected(later.picture) &&
    others.every((other) => other.picture !== later.picture || !later.knew.has(other)) &&
    own.every((each) => has(later.work, each.work) && !isSame(each.work, later.work) && later.knew.has(each));
  return !isRejected(picture) && others.some(retires) ? 'retired' : 'either';
}

/** The share of its answers that the model may leave open. */
const MOST_UNDECIDED = 0.2;
const said = [];

class Team {
  remote = new Remote();
  author = this.remote.first;
  members = [0, 1, 2].map(() => ({ clone: this.remote.clone(), known: new Set() }));
  sent = new Set();
  /** For each branch, all of its changes, and those that its last commit needs. */
  tips = new Map(BRANCHES.map((name) => [name, { work: new Set(), latest: new Set() }]));
  #changes = 0;

  constructor() {
    stage.ids = 0;
    for (const name of BRANCHES.slice(1)) this.author.git('branch', name);
    this.author.git('push', '-q', '--all');
  }

  checkout({ clone }, name) {
    clone.git('fetch', '-q');
    clone.git('checkout', '-q', '--detach', `origin/${name}`);
    return this.tips.get(name);
  }

  #commit(name) {
    const change = `change${++this.#changes}`;
    this.author.git('checkout', '-q', name);
    this.author.change(change);
    this.author.git('push', '-q', '--all');
    this.tips.set(name, { work: new Set([...this.tips.get(name).work, change]), latest: new Set([change]) });
  }

  bringIn(_member, { branch: into, from, way }) {
    const [here, there] = [this.tips.get(into), this.tips.get(from)];
    const { git } = this.author;
    if (has(here.work, there.work)) return;
    if (way === 'rebase') {
      git('checkout', '-q', '--detach', from);
      git('rebase', '-q', '--empty=drop', into);
      git('branch', '-f', into);
    } else {
      git('checkout', '-q', into);
      git('merge', '-q', '--no-commit', way === 'squash' ? '--squash' : '--no-ff', from);
      git('commit', '-qm', `Bring in ${from} after ${this.#changes++}`);
    }
    git('push', '-q', '--all');
    this.tips.set(into, { work: new Set([...here.work, ...there.work]), latest: new Set() });
  }

  #add({ known }, fields) {
    const event = { ...fields, knew: new Set(known) };
    known.add(event);
    return event;
  }

  async run(member, { branch: name, word, picture, commits, syncs }) {
    if (commits) this.#commit(name);
    if (syncs) await this.sync(member);
    const tip = this.checkout(member, name);
    const look = lookIn(member.known, tip.work, picture);
    const { id, host } = await member.clone.run({ One: `${word}@${picture}` });
    const { why } = host.recorder.history.all('capture').findLast(({ run }) => run === id);
    if (look !== 'either') expect(Boolean(why.retired), `${picture} is retired on ${name}`).toBe(look === 'retired');
    said.push(look);
    const capture = this.#add(member, { type: 'capture', run: id, picture, ...tip });
    if (word !== 'deferred') this.#add(member, { type: 'verdict', capture, word, code: tip.work });
    if (syncs) await this.sync(member);
  }

  /** Passes one look after another, and then shows the first again. */
  async release(member, { branch, pictures }) {
    for (const picture of [...pictures, pictures[0]])
      await this.run(member, { branch, word: 'P', picture, commits: true, syncs: false });
  }

  async review(member, { branch: name, word }) {
    await this.sync(member);
    const capture = [...member.known].findLast(({ type }) => type === 'capture');
    const { work } = this.checkout(member, name);
    if (!capture) return;
    await member.clone.review(capture.run, word);
    this.#add(member, { type: 'verdict', capture, word, code: work });
  }

  async sync({ clone, known }) {
    await clone.sync();
    for (const event of this.sent) known.add(event);
    for (const event of known) this.sent.add(event);
  }

  /** Returns what the clone makes of the branch. */
  check(member, name) {
    const { work } = this.checkout(member, name);
    const [{ status, checks }] = member.clone.status().scenarios;
    const expected = issueIn(member.known, work);
    said.push(expected);
    if (expected !== 'either') expect(status === 'has-issues', `an issue on ${name}`).toBe(expected === 'open');
    const isPassedHere = ({ word, capture }) => word === 'P' && isSame(capture.work, work);
    if (![...member.known].some(isPassedHere)) expect(status, name).not.toBe('clean');
    return { status, checks };
  }
}

test('issues and looks follow the branches as in the model, and every clone that has synced agrees', async () => {
  await holdsAsync(10, histories, async (steps) => {
    const team = new Team();
    for (const each of steps) {
      const member = team.members[each.clone];
      await team[each.type](member, each);
      team.check(member, each.branch);
    }
    for (const member of [...team.members, ...team.members]) await team.sync(member);
    for (const name of BRANCHES) {
      const [first, ...others] = team.members.map((member) => team.check(member, name));
      for (const other of others) expect(other).toEqual(first);
    }
    team.remote.remove();
  });
  expect(said.filter((answer) => answer === 'either').length / said.length).toBeLessThan(MOST_UNDECIDED);
  expect(said).toContain('retired');
});
