// What there is to review. It is worked out from the records each time they change, so it needs no file of its own.
import { basename, dirname } from 'node:path';
import type { Capture } from '../core/records.js';
import { scenarioKey } from '../core/scenario.js';
import type { Redact } from '../core/secrets.js';
import { groupBy, sha256 } from '../core/text.js';
import { type CheckStatus, isUnjudged, newestOf } from '../history/check-status.js';
import { byRank } from '../history/history.js';
import { type Issue, isAbout, issuesInPlace } from '../history/issues.js';
import { gateOf } from '../history/status.js';
import { verdictOn } from '../history/verdicts.js';
import { readPending } from '../judges/exchange-files.js';
import { isLive } from '../ledger/live-runs.js';
import { possibleRunIds } from '../ledger/paths.js';
import { loadProject, openRepository, type Project } from '../ledger/project.js';
import { currentSignature, lastRunOf } from '../ledger/run-entry.js';
import { itemOf, type Queued } from './items.js';
import type { ReviewItem, ReviewState } from './wire.js';

/** What waits depends on the code, which is read again after this long. */
const CODE_TRUSTED_MS = 1000;

/** The captures of a check that are listed: all that wait or have an open issue, or else the one that decides it. */
function listedOf({ history }: Project, { waiting, issues, decision, captures }: CheckStatus): Capture[] {
  if (waiting.length > 0) return waiting;
  const answered = captures.filter(({ id }) => history.under(id, 'verdict').length > 0);
  const raisedOn = issues.at(-1)?.capture;
  const latest = newestOf(history, [...answered, ...(decision ? [decision.capture] : [])]);
  // Only a pass on the capture of an issue, or on a later one, closes it.
  const shown = raisedOn && (!latest || latest.rank < raisedOn.rank) ? raisedOn : latest;
  return shown ? [shown] : [];
}

/** The newest capture of each of today's checks, and whatever else the run on show has. With `only`, just that run's. */
function queueOf(project: Project, only: string | null): Queued[] {
  const { history } = project;
  const queued = new Map<string, Queued>();
  const statuses = new Map<string, CheckStatus>();
  const issuesIn = new Map<string, Issue[]>();
  const about = (issues: Issue[], { question }: Capture, slot: string): Issue[] =>
    issues.filter((issue) => isAbout(history, issue, { slot, question }));
  const placeOf = (capture: Capture): string => {
    const ref = history.attemptOf(capture)?.scenario;
    return `${ref && scenarioKey(ref)}\0${capture.slot}`;
  };
  for (const { scenario, checks } of gateOf(project).scenarios) {
    const open = checks.flatMap(({ issues }) => issues);
    issuesIn.set(scenarioKey(scenario.ref), open);
    for (const status of checks.filter(({ check }) => check.kind === 'human')) {
      statuses.set(`${scenarioKey(scenario.ref)}\0${status.check.slot}`, status);
      for (const capture of listedOf(project, status).filter(({ run }) => (only ?? run) === run))
        queued.set(capture.id, {
          ...status,
          capture,
          issues: about(open, capture, status.check.slot),
          waiting: status.waiting.includes(capture),
        });
    }
  }
  const listed = new Set([...queued.values()].map(({ capture }) => placeOf(capture)));
  const ofRun = history
    .all('capture')
    .filter(({ run }) => run === project.run?.id)
    .sort(byRank);
  for (const [place, own] of groupBy(ofRun, placeOf)) {
    const capture = own.at(-1);
    const ref = capture && history.attemptOf(capture)?.scenario;
    if (!ref || listed.has(place)) continue;
    const isOutside = !project.features.some(({ file }) => file === ref.file);
    const waiting = isOutside && capture.handling !== 'smoke' && isUnjudged(history, capture);
    const issues = about(issuesIn.get(scenarioKey(ref)) ?? issuesInPlace(project, ref), capture, capture.slot);
    queued.set(capture.id, { capture, captures: statuses.get(place)?.captures ?? own, issues, waiting });
  }
  return [...queued.values()];
}

interface Built {
  version: string;
  project: Project;
  queued: Queued[];
  items: ReviewItem[];
}

export class ReviewQueue {
  readonly redact: Redact;
  readonly #root: string;
  readonly #runId: string | null;
  #built: Built | null = null;
  #code = { id: '', until: 0 };

  constructor(root: string, runId: string | null, redact: Redact) {
    this.#root = root;
    this.#runId = runId;
    this.redact = redact;
  }

  #codeId(): string {
    if (performance.now() >= this.#code.until)
      this.#code = { id: openRepository(this.#root).read().id, until: performance.now() + CODE_TRUSTED_MS };
    return this.#code.id;
  }

  /** The queue as the files have it now. */
  current(): Built {
    const [root, only] = [this.#root, this.#runId];
    const signatures = possibleRunIds(root).map((id) => id + currentSignature(root, id));
    const version = sha256([this.#codeId(), ...signatures].join(), 16);
    if (this.#built?.version === version) return this.#built;
    const project = loadProject(root, {
      run: (runs) => (only === null ? lastRunOf(runs) : runs.find(({ id }) => id === only)),
    });
    const queued = queueOf(project, only);
    this.#built = {
      version,
      project,
      queued,
      items: queued.map((each) => itemOf(root, project.history, each, this.redact)),
    };
    return this.#built;
  }

  /** A capture that has been judged and is no longer listed. */
  itemFor(id: string): ReviewItem | undefined {
    const { history } = this.current().project;
    const capture = history.get('capture', id);
    return (
      capture && itemOf(this.#root, history, { capture, captures: [capture], issues: [], waiting: false }, this.redact)
    );
  }

  /** A run that is going puts its own questions: one at a time, and perhaps at its terminal. */
  #isBeingAsked({ history }: Project, capture: Capture): boolean {
    const part = capture.handling === 'asked' ? history.partOf(capture) : undefined;
    const isOpen = history.under(capture.id, 'timeout').length + history.under(capture.id, 'verdict').length === 0;
    return part !== undefined && isOpen && isLive(this.#root, part);
  }

  /** `version` changes whenever the items may have. */
  state(): ReviewState & { version: string } {
    const root = this.#root;
    // A question is posted after its capture is written, so the queue that is read next has that capture.
    const requestId = readPending(root)?.requestId;
    const { version, project, queued, items } = this.current();
    const asked = project.history.get('capture', requestId);
    const isShown = asked && (this.#runId ?? asked.run) === asked.run && !verdictOn(project.history, asked);
    const entry =
      isShown &&
      (queued.find(({ capture }) => capture === asked) ?? { capture: asked, captures: [], issues: [], waiting: true });
    const live = entry
      ? [
          {
            ...itemOf(root, project.history, entry, this.redact),
            waiting: true,
            live: true,
            label: 'A run is waiting for this',
          },
        ]
      : [];
    const hidden = queued
      .filter(({ capture }) => this.#isBeingAsked(project, capture))
      .map(({ capture }) => capture.id);
    const others = items.filter(({ id }) => id !== live[0]?.id && !hidden.includes(id));
    return {
      version: sha256([version, live[0]?.id, ...hidden].join(), 16),
      project: basename(basename(root) === 'e2e' ? dirname(root) : root),
      runId: this.#runId,
      items: [...live, ...others],
    };
  }
}
