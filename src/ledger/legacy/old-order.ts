// Earlier releases named nothing that they knew of: a later row simply won. This turns that order into the names that records carry.

import { bareId } from '../../core/check-id.js';
import type { Attempt, Capture, Damage, Verdict, VerdictRef } from '../../core/records.js';
import { type ScenarioRef, scenarioKey } from '../../core/scenario.js';
import { ensure } from '../../core/text.js';
import { entryAt, placeEntry, wordingOf } from '../../history/inventory.js';
import { namesOf, type RunProblem } from '../../history/run-problems.js';

/** Ranks follow from a run's start, so that they are the same whichever runs are read with it. They stay below zero until 2096. */
const LAST_START = 4e12;
const RANKS_PER_MS = 2048;

interface Raised {
  verdict: Verdict;
  capture: Capture;
  ref: ScenarioRef;
  /** How many entries the inventory had then. */
  inventorySize: number;
  /** The other checks that have been passed since, and may be this one moved. */
  passedAt: Set<string>;
  /** By id, the code of each standing pass that closes it. */
  closers: Map<string, string>;
}

interface Passed {
  pass: VerdictRef;
  stepsHash: string;
}

/** What is remembered of one slot of one scenario. */
interface CheckMemory {
  issues: Raised[];
  unjudged: Capture[];
  /** By hash and picture. The empty picture stands for the latest pass. */
  passes: Map<string, Passed>;
  /** By question. */
  entries: Map<string, string>;
  /** As `passes`, for all scenarios of its file that have its id: 1.0.0 and 0.2.3 reused any scenario's pass. */
  passesInFile: Map<string, Passed>;
}

export class OldOrder {
  /** Every scenario and check seen so far, with its position. */
  readonly inventory = new Map<string, number>();
  #rank = 0;
  readonly #checks = new Map<string, Map<string, CheckMemory>>();
  readonly #entries = new Map<string, string>();
  readonly #passesInFile = new Map<string, Map<string, Passed>>();
  readonly #open = new Set<Raised>();
  readonly #failed = new Map<string, { attempt: Attempt; supersededElsewhere: boolean }[]>();
  readonly #damage: Damage[] = [];
  readonly #problems: RunProblem[] = [];

  beginRun(startTime: number): void {
    this.#rank = (Math.max(0, startTime) - LAST_START) * RANKS_PER_MS;
  }

  nextRank(): number {
    return ++this.#rank;
  }

  #memoryOf(ref: ScenarioRef, slot: string): CheckMemory {
    return ensure(
      ensure(this.#checks, scenarioKey(ref), () => new Map()),
      slot,
      () => ({
        issues: [],
        unjudged: [],
        passes: new Map(),
        entries: new Map(),
        passesInFile: ensure(this.#passesInFile, `${ref.file}\0${bareId(slot)}`, () => new Map()),
      }),
    );
  }

  #entryOf(ref: ScenarioRef, { slot, question }: Capture): string {
    return ensure(this.#memoryOf(ref, slot).entries, question, () => entryAt(placeEntry(ref, slot), question));
  }

  #damageOn({ file, title }: ScenarioRef, checkId?: string): string[] {
    const fits = (damage: Damage): boolean =>
      (damage.file ?? file) === file &&
      (damage.title ?? title) === title &&
      (!checkId || (damage.checkId ?? checkId) === checkId);
    return this.#damage.filter(fits).map(({ id }) => id);
  }

  sawProblems(problems: RunProblem[]): void {
    this.#problems.push(...problems);
  }

  /** What a run that ended well has made good: all that came before it. */
  takeProblems(): string[] {
    return this.#problems.splice(0).flatMap(namesOf);
  }

  sawDamage(damage: Damage): void {
    this.#damage.push(damage);
  }

  /** Fills in what the attempt supersedes. Only one that came to a result does away with the failures before it. */
  sawAttempt(attempt: Attempt, conclusive: boolean, failed: boolean): void {
    const key = scenarioKey(attempt.scenario);
    const earlier = this.#failed.get(key) ?? [];
    ensure(
      this.inventory,
      ensure(this.#entries, key + attempt.stepsHash, () => entryAt(placeEntry(attempt.scenario), attempt.stepsHash)),
      () => this.inventory.size,
    );
    const named = earlier.filter((failure) => !failure.supersededElsewhere || failure.attempt.code === attempt.code);
    attempt.retry = named.some((failure) => failure.attempt.run === attempt.run);
    attempt.supersedes = [...named.map((failure) => failure.attempt.id), ...this.#damageOn(attempt.scenario)];
    const left = conclusive
      ? earlier
          .filter((failure) => failure.attempt.code !== attempt.code)
          .map((failure) => ({ ...failure, supersededElsewhere: true }))
      : earlier;
    this.#failed.set(key, failed ? [...left, { attempt, supersededElsewhere: false }] : left);
  }

  /** Fills in the pass that the capture matched, and the captures that it replaces. */
  sawCapture({ scenario: ref, stepsHash }: Attempt, capture: Capture): void {
    const { slot, pathHash, role, picture, handling, why } = capture;
    const memory = this.#memoryOf(ref, slot);
    ensure(this.inventory, this.#entryOf(ref, capture), () => this.inventory.size);
    const isReuse = handling === 'reused' || handling === 'blind';
    const key = `${pathHash}\0${role}\0${handling === 'reused' ? picture : ''}`;
    const anyOwn = memory.passes.get(`${pathHash}\0${role}\0`);
    const shared = memory.passesInFile.get(key);
    // Another scenario's pass is honoured only for the very same steps, and only while this one had none of its own.
    const borrowed = isReuse && !anyOwn && shared?.stepsHash === stepsHash ? shared : undefined;
    // Since 1.1.0, the row of a reuse under masks has a picture of its own, which nobody passed.
    const masked = handling === 'reused' && !shared ? anyOwn : undefined;
    const match = memory.passes.get(key) ?? borrowed ?? masked;
    if (match && (isReuse || why?.reason === 'reuse-off')) capture.matches = match.pass;
    if (borrowed) memory.passes.set(key, borrowed);
    // A reuse that is not honoured showed a screen that nobody has judged for this scenario.
    if (!match && handling === 'reused' && shared) capture.handling = 'deferred';
    capture.differs = !capture.matches && anyOwn !== undefined && picture !== null;
    capture.issues = memory.issues
      .filter(({ closers }) => closers.size === 0)
      .slice(-1)
      .map(({ verdict }) => verdict.id);
    const isReplaced = (older: Capture): boolean =>
      older.code === capture.code &&
      (handling !== 'smoke' || older.handling === 'smoke') &&
      (older.picture === picture ||
        (!older.differs && !capture.matches) ||
        (older.matches !== undefined && capture.matches !== undefined));
    capture.replaces = memory.unjudged.filter(isReplaced).map(({ id }) => id);
    memory.unjudged = memory.unjudged.filter((older) => !capture.replaces.includes(older.id)).slice(-20);
    if (capture.handling !== 'reused' && handling !== 'blind') memory.unjudged.push(capture);
  }

  #mayHaveMoved(issue: Raised, ref: ScenarioRef, capture: Capture): boolean {
    const sameTitle = issue.ref.title === ref.title;
    const sameId = bareId(issue.capture.slot) === bareId(capture.slot);
    if (issue.ref.twin < 0 && issue.verdict.run !== capture.run)
      return issue.ref.file === ref.file && sameTitle && sameId;
    const isNew =
      (this.inventory.get(this.#entryOf(ref, capture)) ?? 0) >= issue.inventorySize &&
      issue.verdict.run !== capture.run;
    return isNew && (sameId || sameTitle || wordingOf(issue.capture.question) === wordingOf(capture.question));
  }

  /** Fills in what a pass closes. A review could add a row to an old run, so a pass must also be later by the clock. */
  sawVerdict({ scenario: ref, stepsHash }: Attempt, capture: Capture, verdict: Verdict): void {
    const { slot, pathHash, role, picture } = capture;
    const memory = this.#memoryOf(ref, slot);
    verdict.overrules = this.#damageOn(ref, bareId(slot));
    if (verdict.source === 'human' || verdict.verdict === 'I')
      memory.unjudged = memory.unjudged.filter((other) => other !== capture);
    for (const issue of verdict.replaces.length > 0 ? memory.issues : []) {
      for (const id of verdict.replaces) issue.closers.delete(id);
      if (issue.closers.size === 0) this.#open.add(issue);
    }
    if (verdict.verdict === 'I') {
      const raised = {
        verdict,
        capture,
        ref,
        inventorySize: Number.POSITIVE_INFINITY,
        passedAt: new Set<string>(),
        closers: new Map(),
      };
      memory.issues.push(raised);
      this.#open.add(raised);
    }
    if (verdict.source !== 'human' || verdict.verdict === 'I' || verdict.verdict === 'S') return;

    const isEarlier = (issue: Raised): boolean => issue.verdict.run === verdict.run || issue.verdict.at <= verdict.at;
    // Rows that cannot be told between look-alikes close nothing but an issue on their own capture. Two in one attempt are such.
    const isOwn = (issue: Raised): boolean =>
      issue.capture === capture || (ref.twin >= 0 && issue.capture.attempt !== capture.attempt);
    const known = memory.issues.filter((issue) => isEarlier(issue) && isOwn(issue));
    for (const issue of known) {
      const { closers, capture: raisedOn } = issue;
      const isOpen =
        closers.size === 0 || (raisedOn.code === capture.code && ![...closers.values()].includes(capture.code));
      if (isOpen) closers.set(verdict.id, capture.code);
      if (isOpen || (picture && raisedOn.picture === picture))
        verdict[isOpen ? 'closes' : 'overrules'].push(issue.verdict.id);
      this.#open.delete(issue);
    }
    const place = `${scenarioKey(ref)}\0${slot}`;
    for (const issue of ref.twin < 0 ? [] : this.#open) {
      if (issue.passedAt.has(place) || !isEarlier(issue) || !this.#mayHaveMoved(issue, ref, capture)) continue;
      issue.passedAt.add(place);
      verdict.closesHere.push(issue.verdict.id);
    }
    const passed = { pass: { run: verdict.run, verdict: verdict.id }, stepsHash };
    for (const key of (picture ? ['', picture] : ['']).map((shown) => `${pathHash}\0${role}\0${shown}`)) {
      memory.passes.set(key, passed);
      memory.passesInFile.set(key, passed);
    }
  }

  /** The issues of the run that has just been read stood beside all that has been seen so far. */
  endRun(): void {
    for (const issue of this.#open) issue.inventorySize = Math.min(issue.inventorySize, this.inventory.size);
  }
}
