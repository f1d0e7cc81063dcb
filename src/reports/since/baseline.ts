// The screens that an earlier release showed. They are read from its runs, as the index keeps only what the gate needs.

import type { PageVisit } from '../../core/pages.js';
import type { Capture } from '../../core/records.js';
import type { ScenarioRef } from '../../core/scenario.js';
import { isCovered } from '../../history/acceptances.js';
import { hasPassed } from '../../history/failures.js';
import { History } from '../../history/history.js';
import { decisionOn, isPass, isReuse } from '../../history/verdicts.js';
import { LegacyReader } from '../../ledger/legacy/read-legacy.js';
import { loadPageList } from '../../ledger/page-lists.js';
import type { Project } from '../../ledger/project.js';
import { readRun } from '../../ledger/read-run.js';
import type { Release } from './release.js';

const MOST_RUNS_READ = 60;

export class Baseline {
  readonly #history = new History();
  readonly #project: Project;
  readonly #release: Release;
  readonly #read = new Set<string>();

  constructor(project: Project, release: Release) {
    this.#project = project;
    this.#release = release;
  }

  #readRun(id: string): void {
    const { root, scenariosIn, runs } = this.#project;
    const entry = this.#read.has(id) ? undefined : runs.find((run) => run.id === id);
    if (!entry) return;
    this.#read.add(id);
    for (const record of new LegacyReader(root, scenariosIn).recordsOf(readRun(root, id), entry.order))
      this.#history.add(record);
  }

  /** The capture on which the pass was given that this one matches. */
  passedAs({ matches }: Capture): Capture | undefined {
    if (matches) this.#readRun(matches.run);
    return this.#history.get('capture', this.#history.get('verdict', matches?.verdict)?.capture);
  }

  /** The questions of the release's latest run that took the scenario to its end. */
  askedIn(ref: ScenarioRef): Capture[] | undefined {
    for (const { id } of this.#release.exact.slice(0, MOST_RUNS_READ)) {
      this.#readRun(id);
      const attempt = this.#history
        .attemptsOf(ref)
        .findLast((each) => each.run === id && hasPassed(this.#history, each));
      if (attempt) return this.#history.under(attempt.id, 'capture');
    }
    return undefined;
  }

  /** What the release's runs have noted of the app's pages. Null if none has noted any. */
  pages(): PageVisit[] | null {
    const runs = this.#release.exact.slice(0, MOST_RUNS_READ).map(({ id }) => id);
    for (const id of runs) this.#readRun(id);
    const paths = new Set(this.#history.all('result').flatMap(({ run, pages }) => (runs.includes(run) && pages) || []));
    return paths.size > 0 ? [...paths].flatMap((path) => loadPageList(this.#project.root, path) ?? []) : null;
  }

  /** A check is known by its words, or else by its id, unless that went with words which another check has today. */
  #inRun(run: string, ref: ScenarioRef, now: Capture, questions: string[]): Capture | undefined {
    this.#readRun(run);
    const shown = this.#history.capturesOf(ref).filter((capture) => capture.run === run && capture.picture !== null);
    const same = shown.filter(({ question }) => question === now.question);
    return (
      (same.length > 0 ? same : shown.filter(({ question }) => !questions.includes(question))).findLast(
        ({ slot }) => slot === now.slot,
      ) ?? same.at(-1)
    );
  }

  /** What the release showed where `now` was taken: for choice the screen that was accepted, or else its latest passed one. */
  screenFor(ref: ScenarioRef, now: Capture, questions: string[]): { capture: Capture; isExact: boolean } | undefined {
    const { exact, earlier, covers } = this.#release;
    const wasPassed = (capture: Capture): boolean => {
      const verdict = decisionOn(this.#history, capture)?.verdict;
      return verdict ? isPass(verdict) : isReuse(capture);
    };
    const wasAccepted = (capture: Capture): boolean => {
      this.passedAs(capture);
      return !covers || isCovered(this.#history, covers, this.#history.attemptOf(capture)?.scenario ?? ref, capture);
    };
    const worth = (capture: Capture): number =>
      4 * Number(wasAccepted(capture)) +
      2 * Number(wasPassed(capture)) +
      Number(capture.facts?.environment === now.facts?.environment);
    let best: Capture | undefined;
    for (const { id } of exact.slice(0, MOST_RUNS_READ)) {
      const capture = this.#inRun(id, ref, now, questions);
      if (capture && (!best || worth(capture) > worth(best))) best = capture;
      if (best && worth(best) === 7) break;
    }
    if (best) return { capture: best, isExact: true };
    for (const { id } of earlier.slice(0, MOST_RUNS_READ)) {
      const capture = this.#inRun(id, ref, now, questions);
      if (capture) return { capture, isExact: false };
    }
    return undefined;
  }
}
