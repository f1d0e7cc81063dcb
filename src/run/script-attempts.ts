// Gives the rows of a caller outside Cucumber their attempts: one for each scenario that it names, open until the run ends.
import { bareId } from '../core/check-id.js';
import { inView, type ScenarioRef, scenarioKey } from '../core/scenario.js';
import { ensure } from '../core/text.js';
import { hasFailed } from '../history/failures.js';
import { ownersOf } from '../ledger/legacy/attribute-rows.js';
import type { OpenAttempt } from './open-attempt.js';
import type { Recorder } from './recorder.js';

export class ScriptAttempts {
  readonly #recorder: Recorder;
  readonly #open = new Map<string, OpenAttempt>();

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
  }

  /** More than one only for a failure that may be that of any of several look-alike scenarios. */
  attemptsFor(
    named: ScenarioRef,
    row: { checkId: string; pathHash?: string; role: string; verdict?: string },
  ): OpenAttempt[] {
    const { scenariosIn, views } = this.#recorder.project;
    const sameTitle = scenariosIn(named.file).filter(({ ref }) => ref.title === named.title);
    const owners = ownersOf({ checkId: bareId(row.checkId), pathHash: row.pathHash ?? '', role: row.role }, sameTitle);
    const unknown = { ref: { ...named, twin: owners.length > 0 ? -1 : 0 }, stepsHash: '', tags: [] };
    const found = owners.length === 1 || (owners.length > 1 && row.verdict === 'auto:fail') ? owners : [unknown];
    // A script opens its own page, which is taken to be in the first view that a run would walk.
    return found
      .map((each) => inView(each, views.walkedFor(each.tags)[0] ?? views.walked()[0] ?? {}))
      .map(({ ref, stepsHash }) =>
        ensure(this.#open, scenarioKey(ref), () =>
          this.#recorder.beginAttempt({
            scenario: ref,
            steps: [],
            stepsHash,
            unlisted: owners.length === 0 || undefined,
          }),
        ),
      );
  }

  end(): void {
    const recorder = this.#recorder;
    if (this.#open.size > 0) recorder.checkCode();
    for (const attempt of this.#open.values())
      recorder.endAttempt(attempt, hasFailed(recorder.history, attempt.record) ? 'failed' : 'passed');
    this.#open.clear();
  }
}
