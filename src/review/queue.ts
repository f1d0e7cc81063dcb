// What there is to review. It is worked out from the records each time they change, so it needs no file of its own.
import { basename, dirname } from 'node:path';
import { sha256 } from '../core/ids.js';
import { ensure } from '../core/text.js';
import { verdictOn } from '../history/verdicts.js';
import { readPending } from '../judges/exchange-files.js';
import { isBeingAsked, isLive } from '../ledger/live-runs.js';
import { possibleRunIds } from '../ledger/paths.js';
import { loadProject, openRepository, type Project } from '../ledger/project.js';
import { currentSignature, latestRunHere } from '../ledger/run-entry.js';
import { type StatusReport, statusReport } from '../reports/status-report.js';
import type { Redact } from '../secrets/registry.js';
import { reviewGate } from './gate.js';
import { itemOf, type Queued } from './items.js';
import { Listing } from './listing.js';
import type { ReviewGate, ReviewItem, ReviewState } from './wire.js';

/** What waits depends on the code, which is read again after this long. */
const CODE_TRUSTED_MS = 1000;

interface Loaded {
  project: Project;
  report: StatusReport;
  listing: Listing;
}

interface Built extends Loaded {
  version: string;
  queued: Queued[];
  byId: Map<string, Queued>;
  items: ReviewItem[];
  gate: ReviewGate;
  /** The project with another run loaded whole. */
  others: Map<string, Loaded>;
}

export interface Found {
  project: Project;
  queued: Queued;
}

export class ReviewQueue {
  readonly redact: Redact;
  readonly #root: string;
  readonly #runId: string | null;
  /** The run of each capture that has been listed. */
  readonly #runs = new Map<string, string>();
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

  #load(runId: string | null): Loaded {
    const project = loadProject(this.#root, {
      run: (runs, code) =>
        runId === null ? latestRunHere(this.#root, runs, code.id) : runs.find(({ id }) => id === runId),
    });
    const report = statusReport(project);
    return { project, report, listing: new Listing(project, report.scenarios) };
  }

  /** The progress counts what was judged in a run that is the latest, or that still has checks waiting. */
  #itemsOf(project: Project, queued: Queued[]): ReviewItem[] {
    const atHand = new Set([
      project.run?.id,
      ...queued.flatMap(({ waiting, capture }) => (waiting ? capture.run : [])),
    ]);
    return queued
      .map((each) => itemOf(project, each, this.redact))
      .map((item) => (atHand.has(item.runId) ? item : { ...item, counted: false }));
  }

  /** The queue as the files have it now. */
  current(): Built {
    const root = this.#root;
    const signatures = possibleRunIds(root).map((id) => id + currentSignature(root, id));
    const version = sha256([this.#codeId(), ...signatures].join(), 16);
    if (this.#built?.version === version) return this.#built;
    const loaded = this.#load(this.#runId);
    const queued = loaded.listing.all(this.#runId);
    for (const { capture } of queued) this.#runs.set(capture.id, capture.run);
    this.#built = {
      ...loaded,
      version,
      queued,
      byId: new Map(queued.map((each) => [each.capture.id, each])),
      items: this.#itemsOf(loaded.project, queued),
      gate: reviewGate(loaded.report, !queued.some(({ waiting }) => waiting), this.redact),
      others: new Map(),
    };
    return this.#built;
  }

  /** Also a capture that a newer one has pushed off the list. */
  find({ id, runId = this.#runs.get(id) }: { id: string; runId?: string }, built = this.current()): Found | undefined {
    const listed = built.byId.get(id);
    if (listed) return { project: built.project, queued: listed };
    const isAtHand = built.project.history.has(id) || !built.project.runs.some((run) => run.id === runId);
    const { project, listing } = isAtHand || !runId ? built : ensure(built.others, runId, () => this.#load(runId));
    const capture = project.history.get('capture', id);
    return capture && { project, queued: listing.queued(capture) };
  }

  itemsFor(checks: { id: string; runId?: string }[]): ReviewItem[] {
    const listed = new Map(this.state().items.map((item) => [item.id, item]));
    return checks.flatMap((check) => {
      const found = listed.has(check.id) ? undefined : this.find(check);
      return (found ? itemOf(found.project, found.queued, this.redact) : listed.get(check.id)) ?? [];
    });
  }

  /** `version` changes whenever the items may have. */
  state(): ReviewState & { version: string } {
    const root = this.#root;
    // A question is posted after its capture is written, so the queue that is read next has that capture.
    const requestId = readPending(root)?.requestId;
    const { version, project, queued, items, listing, gate } = this.current();
    const { history } = project;
    const asked = history.get('capture', requestId);
    const isShown = asked && (this.#runId ?? asked.run) === asked.run && !verdictOn(history, asked);
    const live = (isShown ? [asked] : []).map((capture) => ({
      ...itemOf(project, { ...listing.queued(capture), waiting: true }, this.redact),
      live: true,
      label: 'A run is waiting for this',
    }));
    const hidden = queued
      .filter(({ capture }) => isBeingAsked(root, history, capture))
      .map(({ capture }) => capture.id);
    const others = items.filter(({ id }) => id !== live[0]?.id && !hidden.includes(id));
    const running = history
      .all('start')
      .flatMap((part) => (!history.endOf(part.id) && isLive(root, part) ? part.run : []));
    return {
      version: sha256([version, live[0]?.id, ...hidden, ...running].join(), 16),
      project: basename(basename(root) === 'e2e' ? dirname(root) : root),
      runId: this.#runId,
      items: [...live, ...others],
      running,
      gate,
    };
  }
}
