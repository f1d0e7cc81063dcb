// A run's human checks, each with its rows, and how one is shown on the page.
import { basename } from 'node:path';
import { bareId } from '../core/check-id.js';
import { type Asked, type EarlierVerdict, isStoredPicture } from '../core/question.js';
import { attemptsOf, type Entry, type Run } from '../core/run.js';
import { bareRef, placeOf, type ScenarioRef, scenarioKey, scenarioLabel } from '../core/scenario.js';
import { ensure, sha256 } from '../core/text.js';
import { kindOf, verdictLabel } from '../core/verdict.js';
import { storedPath } from '../files/paths.js';
import type { Pending } from '../judges/exchange-files.js';
import type { ReviewItem } from './wire.js';

export interface Capture {
  id: string;
  runId: string;
  ref: ScenarioRef;
  slot: string;
  steps: string[];
  /** Oldest first. */
  entries: Entry[];
  last: Entry;
}

function captureId(runId: string, ref: ScenarioRef, slot: string): string {
  return sha256(`${runId}\n${scenarioKey(ref)}\n${slot}`, 16);
}

export function capturesOf(run: Run): Capture[] {
  const attempts = attemptsOf(run);
  const captures = new Map<string, Capture>();
  for (const entry of run.entries) {
    const { row, detail } = entry;
    if (row.source === 'auto') continue;
    const start = attempts.get(detail?.attempt ?? '')?.start;
    const ref = start?.scenario ?? bareRef(row.scenarioFile, row.scenarioTitle, row.role);
    const slot = detail?.slot ?? bareId(row.checkId);
    const id = captureId(run.id, ref, start ? slot : `${slot} ${row.pathHash}`);
    const steps = start?.steps.slice(0, detail?.asked?.stepCount) ?? [];
    const capture = ensure(
      captures,
      id,
      (): Capture => ({ id, runId: run.id, ref, slot, steps, entries: [], last: entry }),
    );
    capture.entries.push(entry);
    capture.last = entry;
  }
  return [...captures.values()];
}

type Shown = Pick<
  ReviewItem,
  'group' | 'scenario' | 'place' | 'why' | 'maskSuggestion' | 'earlierPicture' | 'regions' | 'downloads'
>;

function shown(root: string, ref: ScenarioRef, { why, downloads = [] }: Pick<Asked, 'why' | 'downloads'>): Shown {
  return {
    group: sha256(scenarioKey(ref), 12),
    scenario: scenarioLabel(ref),
    place: placeOf(ref),
    why: why?.text ?? null,
    maskSuggestion: why?.maskSuggestion ?? null,
    earlierPicture: why?.earlierPicture ? storedPath(root, why.earlierPicture) : null,
    regions: why?.change?.regions ?? [],
    downloads: downloads.map(({ name, path }) =>
      name === basename(path) ? storedPath(root, path) : `${name}: ${storedPath(root, path)}`,
    ),
  };
}

export function itemOf(
  root: string,
  { id, runId, ref, slot, steps, last }: Capture,
  waiting: boolean,
  earlier: EarlierVerdict[],
): ReviewItem {
  const { row, line, detail } = last;
  const kind = kindOf(row);
  const isTyped = ['pass', 'issue', 'skip', 'model-pass', 'model-skip'].includes(kind);
  return {
    ...shown(root, ref, detail?.asked ?? {}),
    id,
    revision: String(line),
    runId,
    checkId: slot,
    question: detail?.asked?.question ?? row.stepText,
    role: row.role,
    steps,
    picture: isStoredPicture(row.screenshotPath) ? row.screenshotPath : null,
    waiting,
    live: false,
    openIssue: kind === 'issue',
    kind,
    label: !waiting && (kind === 'deferred' || kind === 'timeout') ? 'Replaced by a newer run' : verdictLabel(row),
    notes: isTyped ? row.notes : null,
    earlier,
  };
}

export function liveItemOf(root: string, pending: Pending): ReviewItem {
  const { runId, scenario, requestId, description, role, steps, screenshotPath, why, downloads } = pending;
  const checkId = bareId(pending.checkId);
  return {
    ...shown(root, scenario, { why: why ?? undefined, downloads }),
    id: captureId(runId, scenario, checkId),
    revision: requestId,
    runId,
    checkId,
    question: description,
    role,
    steps,
    picture: screenshotPath && storedPath(root, screenshotPath),
    waiting: true,
    live: true,
    openIssue: why?.reason === 'open-issue',
    kind: 'deferred',
    label: 'A run is waiting for this',
    notes: null,
    earlier: why?.earlier ? [why.earlier] : [],
  };
}
