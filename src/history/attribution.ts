// Decides which part of the history belongs to a scenario of today's feature file.

import { type Scenario, scenarioKey } from '../core/scenario.js';
import { ensure } from '../core/text.js';
import { type History, latestOf, type Mark, type Subject, type Track } from './history.js';

export interface Held {
  subject: Subject;
  track: Track;
}

export interface Past {
  /** The scenario's own subject, if a run with a sidecar has seen it. */
  subject?: Subject;
  /** Tracks that are surely this scenario's. */
  own: Held[];
  /** Tracks of this scenario or of a twin, with no telling which. Their issues and failures count; their passes do not. */
  shared: Held[];
  /** Tracks of a scenario that is gone, and may be this one renamed or edited. Their open issues count. */
  inherited: Held[];
}

function narrow<T>(candidates: T[], test: (candidate: T) => boolean): T[] {
  const fitting = candidates.length > 1 ? candidates.filter(test) : [];
  return fitting.length > 0 ? fitting : candidates;
}

/** The scenarios that rows with no sidecar may come from. */
function ownersOf({ subject, track }: Held, sameTitle: Scenario[]): Scenario[] {
  const { role } = subject.ref;
  const byId = narrow(sameTitle, ({ checks }) => checks.some(({ slot }) => slot === track.slot));
  const byHash = narrow(byId, ({ steps, checks }) =>
    [...steps, ...checks].some(({ pathHash }) => pathHash === track.pathHash),
  );
  return narrow(
    byHash,
    ({ ref, checks }) => (checks.find(({ slot }) => slot === track.slot)?.role ?? ref.role) === role,
  );
}

/** `scenarios` are all those of one file. */
export function attribute(history: History, scenarios: Scenario[]): Map<Scenario, Past> {
  const pasts = new Map<Scenario, Past>(
    scenarios.map((scenario) => [scenario, { own: [], shared: [], inherited: [] }]),
  );
  const byKey = new Map(scenarios.map((scenario) => [scenarioKey(scenario.ref), pasts.get(scenario)]));
  const byTitle = new Map<string, Scenario[]>();
  for (const scenario of scenarios) ensure(byTitle, scenario.ref.title, () => []).push(scenario);
  const orphans: Held[] = [];

  for (const [key, subject] of history.files.get(scenarios[0]?.ref.file ?? '')?.subjects ?? []) {
    const exact = byKey.get(key);
    if (exact) exact.subject = subject;
    for (const track of subject.tracks.values()) {
      const held = { subject, track };
      const owners = subject.loose ? ownersOf(held, byTitle.get(subject.ref.title) ?? []) : [];
      const owner = owners.length === 1 ? owners[0] : owners.length === track.of ? owners[track.nth] : undefined;
      const past = exact ?? (owner && pasts.get(owner));
      if (past) past.own.push(held);
      else if (owners.length > 0) for (const twin of owners) pasts.get(twin)?.shared.push(held);
      else if (track.issue || track.pass) orphans.push(held);
    }
  }
  for (const past of pasts.values()) {
    // A scenario that already ran beside the vanished one is not that scenario under a new name.
    const firstRun = past.own.reduce(
      (first, { subject }) => Math.min(first, subject.firstRun),
      past.subject?.firstRun ?? Number.POSITIVE_INFINITY,
    );
    past.inherited.push(...orphans.filter(({ track }) => (track.issue ?? track.last).run < firstRun));
  }
  return pasts;
}

/** A review can add a row to an old run, so a pass must be later both by its run and by the clock. */
function isLater(pass: Mark, issue: Mark): boolean {
  const byClock = pass.run === issue.run || !pass.detail || !issue.detail || pass.detail.at >= issue.detail.at;
  return pass.seq > issue.seq && byClock;
}

/** The latest `I` on this check that no later pass has closed. `role` is the role that the check runs as today. */
export function openIssue(past: Past, slot: string, role: string): Mark | undefined {
  const ofSlot = ({ track }: Held): boolean => track.slot === slot;
  const own = past.own.filter(ofSlot);
  const inherited = past.inherited.filter(ofSlot);
  const isClosed = (held: Held, issue: Mark): boolean => {
    const passedBy = ({ track }: Held): boolean => track.pass !== undefined && isLater(track.pass, issue);
    const speaksFor = ({ subject }: Held): boolean =>
      !subject.loose || subject.ref.role === role || subject.ref.role === issue.row.role;
    const continues = ({ subject, track }: Held): boolean =>
      subject === held.subject
        ? !subject.loose || track === held.track || track.pass?.run !== issue.run
        : subject.firstRun > issue.run;
    if (own.some((other) => passedBy(other) && speaksFor(other))) return true;
    return inherited.includes(held) && inherited.some((other) => passedBy(other) && continues(other));
  };
  const all = [...own, ...past.shared.filter(ofSlot), ...inherited];
  return latestOf(
    all.map((held) => (held.track.issue && !isClosed(held, held.track.issue) ? held.track.issue : undefined)),
  );
}
