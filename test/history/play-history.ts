// Plays a generated history on two clones, through the real product and beside it in the model.
import { appendFileSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, vi } from 'vitest';
import { Client, importInto } from '../support/answers.ts';
import { Clone } from '../support/clone.ts';
import { stage } from '../support/stand-ins.ts';
import { isPassed, lookOf, mayReuse, mustReuse, openIssues } from './model.ts';

const UIDS = [0, 1, 2, 3];
const VIEWS = { desktop: {}, phone: { viewport: '375x667', tags: '@phone' } };
const clone = fc.oneof({ weight: 3, arbitrary: fc.constant(0) }, fc.constant(1));
const attempt = fc.record({
  uid: fc.constantFrom(0, 0, 0, 1, 2, 2, 3, 3),
  result: fc.constantFrom(...Array(8).fill('passed'), 'failed', 'killed', 'edited'),
  answer: fc.constantFrom(...'PPPPPBNIIS', 'smoke', 'deferred', 'deferred', 'timeout', 'stop'),
  picture: fc.constantFrom('A', 'A', 'A', 'B', 'B', 'C'),
});
const look = fc.record({
  version: fc.nat(2),
  picture: fc.constantFrom(...'AABBC'),
  answer: fc.constantFrom(...'PPPB'),
});
const step = (weight, type, fields) => ({
  weight,
  arbitrary: fc.record({ type: fc.constant(type), clone, ...fields }),
});

export const histories = fc.array(
  fc.oneof(
    step(10, 'run', { attempts: fc.array(attempt, { minLength: 1, maxLength: 3 }), reuse: fc.boolean() }),
    step(3, 'release', { uid: fc.constantFrom(0, 0, 3), looks: fc.array(look, { minLength: 2, maxLength: 4 }) }),
    step(1, 'startLongRun', { reuse: fc.boolean() }),
    step(2, 'goOnWithLongRun', { attempt }),
    step(6, 'review', {
      pick: fc.constantFrom(0, 0, 0, 1, 1, 2, 3, 4),
      words: fc.array(fc.constantFrom('P', 'P', 'N', 'I', 'S', 'S'), { minLength: 1, maxLength: 3 }),
    }),
    step(2, 'slip', { pick: fc.nat(3), word: fc.constantFrom('P', 'I', 'S') }),
    step(4, 'sendOut', {
      saves: fc.array(fc.tuple(fc.nat(2), fc.constantFrom(...'PPPNIS')), { minLength: 1, maxLength: 3 }),
      meanwhile: fc.constantFrom(null, 'I', 'P'),
      first: fc.option(fc.nat(2), { freq: 3 }),
    }),
    step(4, 'bringIn', { pick: fc.nat(5) }),
    step(2, 'checkout', { version: fc.nat(1) }),
    step(1, 'edit', { what: fc.constantFrom('title', 'wording', 'number', 'file'), group: fc.nat(1) }),
    step(3, 'merge', {}),
    step(1, 'tear', { pick: fc.nat(9), file: fc.constantFrom('.jsonl', '/records.v2.ndjson') }),
  ),
  { minLength: 3, maxLength: 16, size: 'max' },
);

export class Team {
  /** Scenarios 0 and 1 are look-alike example rows of one outline, and 2 stands alone. 3 is 2 on a phone. */
  edits = [0, 1].map(() => ({ title: 0, wording: 0, number: 0, file: 0 }));
  members = [0, 1].map(() => ({ clone: new Clone(''), known: new Set(), version: 0, long: null, runs: new Set() }));
  /** How often a retired look has come back. */
  retired = 0;
  /** The files that clients have saved, and how often each kind of import was met. */
  saved = [];
  imports = { late: 0, twice: 0, outOfOrder: 0, rejectedSince: 0 };
  #runs = 0;
  #ticks = 0;

  /** `skews` are hours by which the clock is off, in turn. */
  constructor(skews) {
    this.skews = skews;
    stage.ids = 0;
    this.#writeFeatures();
  }

  scenario(uid) {
    const group = uid >= 2 ? 1 : 0;
    const { title, wording, number, file } = this.edits[group];
    const heading = `${group ? 'Alone' : 'Plan'} ${title}`;
    const label = `${group ? heading : `${heading} (plan=${uid})`} [${uid === 3 ? 'phone' : 'desktop'}]`;
    const path = `features/${group}-${file}.feature`;
    return {
      uid,
      heading,
      label,
      path,
      name: `${path} ${label}`,
      question: `${group}.${number + 2} is ${group} right, take ${wording}?`,
    };
  }

  /** The features are part of the code. */
  codeOf = (member) => `${member.version} ${JSON.stringify(this.edits)}`;

  #writeFeatures() {
    const [plan, alone] = [this.scenario(0), this.scenario(2)];
    const steps = ({ question }) => `  Then check "0.01"\n  And ask the human "${question}"\n`;
    for (const member of this.members) {
      rmSync(member.clone.path('features'), { recursive: true });
      member.clone.checkout(this.codeOf(member));
      member.clone.write({
        'cabinet-verify.json': JSON.stringify({ views: VIEWS }),
        [plan.path]: `Feature: F\n Scenario Outline: ${plan.heading}\n${steps(plan)}  Examples:\n   | plan |\n   | 0 |\n   | 1 |\n`,
        [alone.path]: `Feature: F\n @phone\n Scenario: ${alone.heading}\n${steps(alone)}`,
      });
    }
  }

  #start(member, reuse) {
    const run = member.clone.start({ id: `r${++this.#runs}`, reuse });
    member.runs.add(run.id);
    return Object.assign(run, { known: new Set(member.known), code: this.codeOf(member) });
  }

  #add(member, run, fields) {
    const event = { ...fields, knew: new Set((run ?? member).known) };
    for (const known of [member.known, run?.known]) known?.add(event);
    return event;
  }

  async #attempt(member, run, { uid, result, answer, picture }) {
    const { label, name, question } = this.scenario(uid);
    const { code } = run;
    const { history } = run.host.recorder;
    // An edit that is saved while the question is open, and undone after the scenario.
    run.whileAsked = () => result === 'edited' && member.clone.checkout('half-saved');
    await run.play(
      label,
      result === 'failed' ? 'fail' : `pass ${answer}@${picture}${result === 'killed' ? ' killed' : ''}`,
    );
    const steady = member.clone.read('CODE') === code;
    member.clone.checkout(code);
    const isKilled = run.host.recorder.attempts.size > 0;
    const attempt = this.#add(member, run, {
      type: 'attempt',
      name,
      question,
      code,
      steady: steady || isKilled,
      result: isKilled ? 'killed' : result === 'failed' ? 'failed' : 'passed',
    });
    if (!isKilled) await run.host.checkCode();
    if (result === 'failed') return;
    const { id, handling, matches, differs, why } = history.all('capture').at(-1);
    const restsOn =
      handling === 'reused'
        ? [...run.known].find((event) => event.id === history.get('verdict', matches.verdict).capture)
        : undefined;
    const seen = {
      type: 'capture',
      id,
      run: run.id,
      attempt,
      uid,
      name,
      question,
      code,
      picture,
      restsOn,
      differed: differs,
      isNewLook: !matches,
    };
    if (handling === 'reused') expect(mayReuse(run.known, seen), 'the reuse is justified').toBe(true);
    else if (run.reuse) expect(mustReuse(run.known, seen), 'the question is needless').toBe(false);
    if (why?.retired) expect(lookOf(run.known, seen), 'the look is retired').not.toBe('current');
    this.retired += Number(lookOf(run.known, seen) === 'retired');
    const capture = this.#add(member, run, seen);
    if (!restsOn && answer.length === 1)
      this.#add(member, run, {
        type: 'verdict',
        capture,
        word: answer.replace('B', 'P'),
        code,
        both: answer === 'B' && Boolean(why.retired),
      });
  }

  async run(member, { attempts, reuse }) {
    const run = this.#start(member, reuse);
    for (const each of new Map(attempts.map((one) => [one.uid, one])).values())
      if (run.host.recorder.attempts.size === 0) await this.#attempt(member, run, each);
    run.end();
  }

  /** One check through several versions of the code. */
  async release(member, { uid, looks }) {
    for (const { version, ...shown } of looks) {
      this.checkout(member, { version });
      await this.run(member, { attempts: [{ uid, result: 'passed', ...shown }], reuse: true });
    }
  }

  startLongRun(member, { reuse }) {
    member.long ??= this.#start(member, reuse);
  }

  async goOnWithLongRun(member, { attempt }) {
    if (member.long) await this.#attempt(member, member.long, attempt);
    this.#endLongRun(member);
  }

  #endLongRun(member) {
    member.long?.end();
    member.long = null;
  }

  async review(member, { pick, words }) {
    for (const word of words) await this.#giveVerdict(member, pick, word);
  }

  #canModel(member, capture, word) {
    const { name, question } = this.scenario(capture?.uid);
    // The model does not order two captures that did not know of each other.
    const isOrdered = (issue) =>
      issue.capture === capture || issue.capture.knew.has(capture) || capture.knew.has(issue.capture);
    if (!capture || !openIssues(member.known, capture.uid, this.codeOf(member)).every(isOrdered)) return false;
    return (capture.name === name && capture.question === question) || word === 'I' || word === 'S';
  }

  /** A client answers what waits, and saves after each answer. The team may judge the same screen before a file is back. */
  async sendOut(member, { saves, meanwhile, first }) {
    if (!member.clone.items().some(({ waiting }) => waiting))
      await this.run(member, { attempts: [{ uid: 2, result: 'passed', answer: 'deferred', picture: 'B' }] });
    const [client, knew, code, from] = [
      Client.ofReview(member.clone),
      new Set(member.known),
      this.codeOf(member),
      this.saved.length,
    ];
    const given = [];
    for (const [pick, word] of saves) {
      const screen = client.all[pick % client.all.length];
      const capture = [...knew].find(({ id }) => id === screen?.id);
      if (!this.#canModel(member, capture, word)) continue;
      given.push({ type: 'verdict', capture, word, code, client, answer: given.length });
      this.saved.push({ client, knew, text: client.give(word, screen).save(), given: [...given] });
    }
    const at = [...member.known]
      .filter(({ type }) => type === 'capture')
      .reverse()
      .indexOf(given[0]?.capture);
    if (meanwhile && at >= 0) await this.#giveVerdict(member, at, meanwhile);
    if (first !== null && given.length > 0) await this.#import(member, this.saved[from + (first % given.length)]);
  }

  async bringIn(member, { pick }) {
    const file = this.saved.at(-1 - (pick % this.saved.length));
    const isHere = ({ capture }) => member.known.has(capture);
    if (file?.given.every(isHere) && member.runs.has(file.client.run)) await this.#import(member, file);
  }

  /** An answer knows what its page knew, and the same person's earlier answers. */
  async #import(member, { client, knew, text, given }) {
    await importInto(member.clone, text);
    const own = () => [...member.known].filter((event) => event.client === client);
    const had = new Set(own().map(({ answer }) => answer));
    const news = [...member.known].filter((event) => !knew.has(event) && event.client !== client);
    const isAbout = (capture) => given.some((answer) => answer.capture.uid === capture?.uid);
    this.imports.late += Number(
      had.size < given.length && news.some((event) => event.type === 'capture' && isAbout(event)),
    );
    this.imports.twice += Number(had.size === given.length);
    this.imports.outOfOrder += Number(had.size > given.length);
    this.imports.rejectedSince += Number(
      had.size < given.length && news.some(({ word, capture }) => word === 'I' && isAbout(capture)),
    );
    for (const answer of given)
      if (!had.has(answer.answer)) member.known.add({ ...answer, knew: new Set([...knew, ...own()]) });
  }

  async #giveVerdict(member, pick, word) {
    const capture = [...member.known].filter(({ type }) => type === 'capture').at(-1 - pick);
    const code = this.codeOf(member);
    if (!this.#canModel(member, capture, word)) return;
    await member.clone.review(capture.run, word, ({ id }) => id === capture.id);
    if (word === 'S' && capture.restsOn && isPassed(member.known, capture.restsOn))
      this.#add(member, null, { type: 'verdict', capture: capture.restsOn, word, code });
    this.#add(member, null, { type: 'verdict', capture, word, code });
  }

  /** A verdict that is undone at once is no event at all. */
  async slip(member, { pick, word }) {
    const capture = [...member.known].filter(({ type }) => type === 'capture').at(-1 - pick);
    if (capture) await member.clone.undo(await member.clone.review(capture.run, word, ({ id }) => id === capture.id));
  }

  checkout(member, { version }) {
    this.#endLongRun(member);
    member.version = version;
    member.clone.checkout(this.codeOf(member));
  }

  /** One kind of edit to a check is never followed by all the others, which would leave nothing to know it by. */
  edit(_member, { what, group }) {
    const edits = this.edits[group];
    if (Object.entries(edits).filter(([kind, count]) => count > 0 && kind !== what).length > 1) return;
    for (const member of this.members) this.#endLongRun(member);
    edits[what]++;
    this.#writeFeatures();
  }

  merge(member) {
    const other = this.members.find((each) => each !== member);
    member.clone.merge(other.clone);
    for (const event of other.known) member.known.add(event);
    for (const id of other.runs) member.runs.add(id);
  }

  tear(member, { pick, file }) {
    const id = [...member.runs].sort()[pick];
    if (!id) return;
    appendFileSync(member.clone.path(`reports/${id}${file}`), `{"torn ${this.#ticks}\n`);
    this.#add(member, null, { type: 'damage' });
  }

  async play(step) {
    const hours = this.skews[this.#ticks % this.skews.length];
    vi.setSystemTime(Date.UTC(2026, 0, 9) + ++this.#ticks * 60_000 + hours * 3_600_000);
    await this[step.type](this.members[step.clone], step);
  }

  scenarios = () => UIDS.map((uid) => this.scenario(uid));

  remove() {
    vi.useRealTimers();
    for (const member of this.members) member.clone.remove();
  }
}
