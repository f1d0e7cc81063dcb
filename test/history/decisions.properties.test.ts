// Generated reviews of one release on two clones, through the real product and beside it in the model.
import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holdsAsync } from '../support/property.ts';
import { passedProject, runRelease } from '../support/release.ts';
import { stage } from '../support/stand-ins.ts';
import { decisionsOn, isCaptured, isDecided, standingDecisions, statusOf } from './decision-model.ts';

const SCREENS = [...'ABCDE'];
const changesOfScreen = fc.oneof(
  { weight: 12, arbitrary: fc.subarray(['a', 'b', 'c'], { minLength: 1 }) },
  fc.constantFrom(['a', 'own'], ['harm', 'a']),
);
const releases = fc.record(Object.fromEntries(SCREENS.map((screen) => [screen, changesOfScreen])));
const step = (weight, type, fields = {}) => ({
  weight,
  arbitrary: fc.record({ type: fc.constant(type), clone: fc.nat(1), pick: fc.nat(5), ...fields }),
});
const reviews = fc.array(
  fc.oneof(
    step(3, 'run', {
      screens: fc.subarray(SCREENS, { minLength: 2 }),
      answer: fc.constantFrom('deferred', 'deferred', 'A'),
    }),
    step(7, 'decide', { word: fc.constantFrom(...'PPPPI'), isWhole: fc.boolean() }),
    step(2, 'passAlone'),
    step(2, 'undo'),
    step(4, 'sync'),
  ),
  { minLength: 5, maxLength: 12, size: 'max' },
);
/** How often each case that matters was met. */
const met = { partlyDecided: 0, passedBySync: 0, takenBackBySync: 0, settledInRerun: 0, either: 0, all: 0 };

class Review {
  isAmbiguous = false;

  constructor(changes, clone) {
    this.changes = changes;
    this.members = [{ clone, known: new Set() }];
  }

  #add({ known }, fields) {
    const event = { ...fields, knew: new Set(known) };
    known.add(event);
    return event;
  }

  statuses = ({ known }) => SCREENS.map((screen) => statusOf(known, screen, this.changes));

  #pass(member, screen) {
    const accepting = (key) =>
      decisionsOn(member.known, screen, key, 'I').length > 0 ? [] : decisionsOn(member.known, screen, key, 'P');
    const accepted = this.changes[screen].map(accepting);
    // Where two people accepted one change, the model does not say which of them a pass rests on.
    this.isAmbiguous ||= accepted.some(({ length }) => length > 1);
    this.#add(member, { type: 'pass', screen, restsOn: accepted.flat() });
  }

  async run(member, { screens, answer }) {
    const { clone, known } = member;
    for (const screen of screens) {
      const keys = this.changes[screen];
      const wasCaptured = isCaptured(known, screen);
      this.#add(member, { type: 'capture', screen });
      const status = statusOf(known, screen, this.changes);
      const id = `r${stage.ids}`;
      const { asked } = await runRelease(
        clone,
        { [screen]: keys.join(' ') },
        status === 'either' ? 'deferred' : answer,
        { id },
      );
      if (answer !== 'A' || status === 'either') continue;
      expect(asked.length, `${screen} is asked`).toBe(Number(status === 'shut'));
      met.settledInRerun += Number(!wasCaptured && asked.length === 0);
      if (asked.length === 0) continue;
      const left = keys.filter((key) => !isDecided(known, screen, key));
      const made = clone.items().findLast(({ runId }) => runId === id);
      if (keys.includes('harm')) this.#pass(member, screen);
      else this.#add(member, { type: 'decision', word: 'P', keys: left, leftOut: [], made });
      // Nothing but this run's own screens is settled by its answers until the page or a sync looks.
      await clone.takeIn(clone);
    }
  }

  async decide(member, { pick, word, isWhole }) {
    const { clone, known } = member;
    const changes = clone.queue().filter(({ keys }) => keys);
    const item = changes[pick % changes.length];
    if (!item) return;
    const keys = isWhole ? item.keys : item.keys.slice(0, 1);
    const hasOne = (screen) => this.changes[screen].some((key) => keys.includes(key));
    const items = item.items.filter(({ checkId }) => hasOne(checkId));
    for (const key of keys)
      expect(
        items.some(({ checkId }) => !isDecided(known, checkId, key)),
        `${key} is undecided`,
      ).toBe(true);
    const leftOut = SCREENS.filter(
      (screen) =>
        isCaptured(known, screen) &&
        hasOne(screen) &&
        !this.changes[screen].includes('harm') &&
        !items.some(({ checkId }) => checkId === screen),
    );
    this.#add(member, { type: 'decision', word, keys, leftOut, made: await clone.decide(word, keys, items) });
  }

  async passAlone(member, { pick }) {
    const lone = member.clone.queue().filter(({ keys, items }) => !keys && !items[0].openIssue);
    const [item] = lone[pick % lone.length]?.items ?? [];
    if (!item?.changes.length) return;
    await member.clone.review(null, 'P', ({ id }) => id === item.id);
    this.#pass(member, item.checkId);
  }

  async undo(member, { pick }) {
    const decisions = standingDecisions(member.known);
    const decision = decisions[pick % decisions.length];
    if (!decision) return;
    await member.clone.undo(decision.made);
    this.#add(member, { type: 'undo', decision });
  }

  async sync(member) {
    const other = this.members.find((each) => each !== member);
    const [here, there] = [member, other].map(this.statuses);
    await member.clone.takeIn(other.clone);
    for (const event of other.known) member.known.add(event);
    for (const [at, status] of this.statuses(member).entries()) {
      met.passedBySync += Number(status === 'clean' && here[at] === 'shut' && there[at] === 'shut');
      met.takenBackBySync += Number(status !== 'clean' && here[at] === 'clean');
    }
  }

  check(member) {
    const { scenarios } = member.clone.status();
    for (const [at, expected] of this.statuses(member).entries()) {
      const [screen, { status }] = [SCREENS[at], scenarios[at]];
      const isOpen = expected === 'either' || (this.isAmbiguous && expected !== 'has-issues');
      const isPartly =
        isCaptured(member.known, screen) && this.changes[screen].some((key) => isDecided(member.known, screen, key));
      met.all++;
      met.either += Number(isOpen);
      met.partlyDecided += Number(expected === 'shut' && isPartly);
      if (!isOpen) expect(status === 'stale' || status === 'unverdicted' ? 'shut' : status, screen).toBe(expected);
    }
  }
}

test('through decisions, undos, syncs and reruns, the status is that of the model', async () => {
  await holdsAsync(60, releases, reviews, async (changes, steps) => {
    stage.ids = 0;
    const review = new Review(changes, await passedProject(SCREENS));
    const { members } = review;
    await review.run(members[0], { screens: SCREENS.slice(0, 4), answer: 'deferred' });
    members.push({ clone: members[0].clone.copy(), known: new Set(members[0].known) });
    for (const each of steps) {
      await review[each.type](members[each.clone], each);
      review.check(members[each.clone]);
    }
    for (const member of members) {
      await review.sync(member);
      review.check(member);
      rmSync(member.clone.path('reports/.index'));
      review.check(member);
    }
    for (const { clone } of members) clone.remove();
  });
  const { either, all, ...cases } = met;
  expect(either / all).toBeLessThan(0.1);
  for (const [name, count] of Object.entries(cases)) expect(count, name).toBeGreaterThan(2);
});
