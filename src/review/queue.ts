// What there is to review. It is worked out from the ledgers each time they change, so it needs no file of its own.
import { basename, dirname } from 'node:path';
import { scenarioKey } from '../core/scenario.js';
import type { Redact } from '../core/secrets.js';
import { ensure, sha256 } from '../core/text.js';
import { isWaiting, kindOf } from '../core/verdict.js';
import { featureFiles, loadFeatures } from '../features/load.js';
import { fileWithin } from '../files/paths.js';
import type { CheckStanding } from '../history/check-status.js';
import { latestOf } from '../history/history.js';
import { earlierVerdict } from '../history/reuse.js';
import { statusesOf } from '../history/status.js';
import { readPending } from '../judges/exchange-files.js';
import { lateHasher } from '../ledger/legacy/late-hash.js';
import { loadHistory } from '../ledger/load-history.js';
import { runIds } from '../ledger/paths.js';
import { readRun, runSignature } from '../ledger/read-run.js';
import { type Capture, capturesOf, itemOf, liveItemOf } from './captures.js';
import type { ReviewItem, ReviewState } from './wire.js';

export class ReviewQueue {
  readonly redact: Redact;
  readonly #root: string;
  readonly #runId: string | null;
  #built: { version: string; items: ReviewItem[] } | null = null;
  readonly #captures = new Map<string, { signature: string; captures: Capture[] }>();

  constructor(root: string, runId: string | null, redact: Redact) {
    this.#root = root;
    this.#runId = runId;
    this.redact = redact;
  }

  capturesIn(runId: string): Capture[] {
    const signature = runSignature(this.#root, runId);
    if (this.#captures.get(runId)?.signature !== signature)
      this.#captures.set(runId, { signature, captures: capturesOf(readRun(this.#root, runId)) });
    return this.#captures.get(runId)?.captures ?? [];
  }

  #itemOf(capture: Capture, standing: CheckStanding | undefined, waiting: boolean): ReviewItem {
    const answers =
      standing?.answers ??
      capture.entries.filter(({ row }) => !isWaiting(kindOf(row))).map((entry) => ({ ...entry, runId: capture.runId }));
    const earlier = answers
      .filter(({ runId, line }) => runId !== capture.runId || line !== capture.last.line)
      .map(earlierVerdict);
    const item = itemOf(this.#root, capture, waiting, earlier.reverse());
    for (const noted of [item, ...earlier]) noted.notes &&= this.redact(noted.notes);
    return { ...item, openIssue: standing ? standing.state === 'issue' : item.openIssue };
  }

  /** The newest capture of each of today's checks, and whatever else the latest run asked. */
  #build(): ReviewItem[] {
    const root = this.#root;
    const history = loadHistory(root);
    const elsewhere = [...history.files.keys()].filter(
      (file) => file.endsWith('.feature') && fileWithin(root, '.', file),
    );
    const { features } = loadFeatures(root, [...new Set([...featureFiles(root), ...elsewhere])]);
    const today = { history, code: { gitSha: 'unknown', tree: '' }, lateHash: lateHasher(root) };
    const byLine = new Map<string, Map<number, Capture>>();
    const captureAt = ({ runId, line }: { runId: string; line: number }): Capture | undefined =>
      ensure(
        byLine,
        runId,
        () =>
          new Map(
            this.capturesIn(runId).flatMap((capture) => capture.entries.map((entry) => [entry.line, capture] as const)),
          ),
      ).get(line);

    const items = new Map<string, ReviewItem>();
    const standings = new Map<string, CheckStanding>();
    for (const { scenario, checks } of features.flatMap(({ scenarios }) => statusesOf(scenarios, today))) {
      for (const standing of checks) {
        standings.set(scenarioKey(scenario.ref) + standing.check.slot, standing);
        const mark = standing.waiting ?? latestOf([standing.mark, standing.answers.at(-1)]);
        const capture = mark && (this.#runId ?? mark.runId) === mark.runId ? captureAt(mark) : undefined;
        if (capture) items.set(capture.id, this.#itemOf(capture, standing, standing.waiting !== undefined));
      }
    }
    const known = new Set(features.map(({ file }) => file));
    const shown = new Set([...items.values()].map(({ group, checkId }) => group + checkId));
    const runId = this.#runId ?? history.latest?.id;
    for (const capture of runId ? this.capturesIn(runId) : []) {
      const waiting = !known.has(capture.ref.file) && isWaiting(kindOf(capture.last.row));
      const item = items.has(capture.id)
        ? null
        : this.#itemOf(capture, standings.get(scenarioKey(capture.ref) + capture.slot), waiting);
      if (item && !shown.has(item.group + item.checkId)) items.set(item.id, item);
    }
    return [...items.values()];
  }

  #ledgersVersion(): string {
    return sha256(
      runIds(this.#root)
        .map((id) => id + runSignature(this.#root, id))
        .join('\n'),
      16,
    );
  }

  /** `version` changes whenever the items may have. */
  state(): ReviewState & { version: string } {
    const root = this.#root;
    const version = this.#ledgersVersion();
    if (this.#built?.version !== version) this.#built = { version, items: this.#build() };
    const pending = readPending(root);
    const live = pending && (this.#runId ?? pending.runId) === pending.runId ? liveItemOf(root, pending) : null;
    const others = this.#built.items.filter(({ group, checkId }) => group !== live?.group || checkId !== live.checkId);
    const project = basename(basename(root) === 'e2e' ? dirname(root) : root);
    return {
      version: `${version}-${live?.revision ?? ''}`,
      project,
      runId: this.#runId,
      items: live ? [live, ...others] : others,
    };
  }
}
