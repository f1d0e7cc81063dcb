// Which captures the review page lists, and what the status function says of each.
import type { Capture } from '../core/records.js';
import { scenarioKey } from '../core/scenario.js';
import { groupBy } from '../core/text.js';
import { hasCodeOf } from '../history/branches.js';
import { type CheckStatus, isUnjudged, newestOf } from '../history/check-status.js';
import { hasChangesLeft } from '../history/decisions.js';
import { byRank } from '../history/history.js';
import { closingPasses, type Issue, isAbout, issuesInPlace } from '../history/issues.js';
import type { ScenarioStatus } from '../history/status.js';
import { rejectionsOf } from '../history/verdicts.js';
import type { Project } from '../ledger/project.js';
import type { Queued } from './items.js';

export class Listing {
  readonly #project: Project;
  readonly #scenarios: Map<string, ScenarioStatus>;

  constructor(project: Project, scenarios: ScenarioStatus[]) {
    this.#project = project;
    this.#scenarios = new Map(scenarios.map((entry) => [scenarioKey(entry.scenario.ref), entry]));
  }

  /** The captures of a check that are listed: all that wait or have an open issue, or else the one that decides it. */
  #listedOf({ waiting, issues, decision, captures }: CheckStatus): Capture[] {
    const { history } = this.#project;
    if (waiting.length > 0) return waiting;
    const answered = captures.filter(({ id }) => history.under(id, 'verdict').length > 0);
    const raisedOn = issues.at(-1)?.capture;
    const latest = newestOf(history, [...answered, ...(decision ? [decision.capture] : [])]);
    // Only a pass on the capture of an issue, or on a later one, closes it.
    const shown = raisedOn && (!latest || latest.rank < raisedOn.rank) ? raisedOn : latest;
    return shown ? [shown] : [];
  }

  /** Those on which one change was given an issue, and another is still to be decided. */
  #partlyRejected({ issues, captures }: CheckStatus): Capture[] {
    return issues.map(({ capture }) => capture).filter((each) => hasChangesLeft(this.#project.history, each, captures));
  }

  /** A capture of other code is judged with the issues that were open there, whatever is checked out here. */
  #withOwnIssues(capture: Capture, open: Issue[]): Issue[] {
    const project = this.#project;
    const { history } = project;
    if (hasCodeOf(project, capture) === true) return open;
    const asked = capture.issues.flatMap((id) => history.all('verdict').find((verdict) => verdict.id === id) ?? []);
    const own = [...asked, ...rejectionsOf(history, [capture]).map(({ verdict }) => verdict)].flatMap((verdict) => {
      const raisedOn = history.get('capture', verdict.capture);
      const issue = raisedOn && { verdict, capture: raisedOn, slot: capture.slot, shared: false };
      const isClosed = issue && closingPasses(history, issue, 'closes').some((pass) => pass.capture === capture);
      return issue && !isClosed && !open.some((other) => other.verdict === verdict) ? issue : [];
    });
    return [...own, ...open];
  }

  #waitsOnItsBranch(capture: Capture): boolean {
    const { history, run } = this.#project;
    return capture.run === run?.id && capture.handling !== 'smoke' && isUnjudged(history, capture);
  }

  #inScenario(capture: Capture, { checks }: ScenarioStatus, status: CheckStatus | undefined): Queued {
    const check = { slot: status?.check.slot ?? capture.slot, question: capture.question };
    const open = checks.flatMap(({ issues }) => issues).filter((issue) => isAbout(this.#project.history, issue, check));
    const isAway = hasCodeOf(this.#project, capture) !== true;
    return {
      capture,
      captures: status?.captures ?? [capture],
      disagreeing: status?.disagreeing,
      issues: this.#withOwnIssues(capture, open),
      waiting: (status?.waiting.includes(capture) ?? false) || (isAway && this.#waitsOnItsBranch(capture)),
      isEdited: !isAway && capture.planned && capture.pathHash !== '' && status?.check.pathHash !== capture.pathHash,
    };
  }

  /** For any capture, listed or not. */
  queued(capture: Capture): Queued {
    const project = this.#project;
    const { history, features } = project;
    const ref = history.attemptOf(capture)?.scenario;
    const entry = ref && this.#scenarios.get(scenarioKey(ref));
    const status = entry?.checks.find(({ check }) => check.kind === 'human' && check.slot === capture.slot);
    if (entry) return this.#inScenario(capture, entry, status);
    const isOutside = !features.some(({ file }) => file === ref?.file) || hasCodeOf(project, capture) !== true;
    return {
      capture,
      captures: [capture],
      issues: this.#withOwnIssues(
        capture,
        (ref ? issuesInPlace(project, ref) : []).filter((issue) => isAbout(history, issue, capture)),
      ),
      waiting: isOutside && capture.handling !== 'smoke' && isUnjudged(history, capture),
      isEdited: !isOutside,
    };
  }

  /** The newest capture of each of today's checks, and whatever else the run on show has. With `only`, just that run's. */
  all(only: string | null): Queued[] {
    const { history, run: shown } = this.#project;
    const queued = new Map<Capture, Queued>();
    for (const entry of this.#scenarios.values())
      for (const status of entry.checks.filter(({ check }) => check.kind === 'human'))
        for (const capture of [...this.#partlyRejected(status), ...this.#listedOf(status)].filter(
          ({ run }) => (only ?? run) === run,
        ))
          queued.set(capture, this.#inScenario(capture, entry, status));
    const placeOf = (capture: Capture): string => {
      const ref = history.attemptOf(capture)?.scenario;
      return `${ref && scenarioKey(ref)}\0${capture.slot}`;
    };
    const listed = new Set([...queued.keys()].map(placeOf));
    const ofRun = history.all('capture').filter(({ run }) => run === shown?.id);
    for (const [place, own] of groupBy(ofRun.sort(byRank), placeOf)) {
      const capture = own.at(-1);
      const more = capture && history.attemptOf(capture) && this.queued(capture);
      // One whose steps were edited while it waited is listed beside the last one that was judged.
      const isCalledOff = more?.isEdited && isUnjudged(history, more.capture) && more.capture.handling !== 'smoke';
      if (more && (!listed.has(place) || isCalledOff || more.waiting)) queued.set(more.capture, more);
    }
    return [...queued.values()];
  }
}
