// A capture as the review page shows it.

import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sha256 } from '../core/ids.js';
import { pinsIn } from '../core/pins.js';
import { whenText } from '../core/question.js';
import type { Capture, Verdict } from '../core/records.js';
import { placeOf, scenarioKey, scenarioLabel } from '../core/scenario.js';
import { importedWords } from '../core/verdict.js';
import { storedPath } from '../files/paths.js';
import { hasCodeOf } from '../history/branches.js';
import { causesOf, changeSetOf } from '../history/causes.js';
import { acceptedLines, decidedCauses, hasChangesLeft, waitingScreen } from '../history/decisions.js';
import { byRank, type History } from '../history/history.js';
import type { Issue } from '../history/issues.js';
import { answerOn } from '../history/run-outcome.js';
import { titleOf } from '../history/titles.js';
import { asEarlier, isPass, isReuse, matchOf, standingOn, verdictOn } from '../history/verdicts.js';
import type { Project } from '../ledger/project.js';
import { followPins } from '../reports/follow-pins.js';
import { commitText } from '../reports/status-words.js';
import type { Redact } from '../secrets/registry.js';
import { earlierDownloads } from './download-changes.js';
import { filesOf } from './downloads.js';
import type { RaisedPin, ReviewItem } from './wire.js';

const EARLIER_SHOWN = 5;

/** A capture in the queue, with what the status function says of its check. */
export interface Queued {
  capture: Capture;
  /** Every capture of the check that the history holds. */
  captures: Capture[];
  issues: Issue[];
  /** The passes that stand against an open issue. */
  disagreeing?: Verdict[];
  waiting: boolean;
  /** Today's steps no longer lead to it. */
  isEdited?: boolean;
}

/** Changes with whatever a verdict on the capture would name, so that a reviewer has seen all of that. */
export function revisionOf(history: History, { capture, issues }: Queued): string {
  const seen = [
    ...history.under(capture.id, 'verdict'),
    ...issues.map(({ verdict }) => verdict),
    ...new Set(decidedCauses(history, capture).values()),
  ];
  return sha256([capture.id, ...seen.map(({ id }) => id).sort()].join(), 16);
}

function outdatedText(project: Project, { capture, isEdited, waiting }: Queued): string | null {
  const { history, isThisCode } = project;
  if (waiting && hasCodeOf(project, capture) !== true)
    return `This picture is of ${commitText(history.partOf(capture))}, which is not what you have checked out. Your verdict counts there.`;
  if (isEdited) return 'Its steps were edited after this picture was taken, so a new run is needed.';
  return waiting && !isThisCode(capture.code) && !verdictOn(history, capture)
    ? 'The code has changed since this picture was taken, so a new run is needed. A pass is reused there if the screen is the same.'
    : null;
}

/** The picture of a reuse stays in the folder that took it. Elsewhere the passed one stands in. */
function pictureOf({ root, history }: Project, capture: Capture): string | null {
  const isAway = capture.picture !== null && isReuse(capture) && !existsSync(join(root, capture.picture));
  return (isAway && matchOf(history, capture)?.source.picture) || capture.picture;
}

function pinsOf({ root, history }: Project, issue: Verdict, capture: Capture, redact: Redact): RaisedPin[] {
  const pins = pinsIn(issue.notes && redact(issue.notes));
  const places = followPins(root, history.get('capture', issue.capture), capture, pins);
  return pins.map((pin, at) => ({ ...pin, now: places[at] ?? null }));
}

type Changes = Pick<ReviewItem, 'changes' | 'patches' | 'causes' | 'accepted' | 'changeSet' | 'toDecide'>;

function changesOf(
  history: History,
  { capture, captures, issues, waiting, isEdited }: Queued,
  redact: Redact,
): Changes {
  const { changes = [], patches = [] } = capture.why ?? {};
  const [causes, decided] = [causesOf(capture), decidedCauses(history, capture)];
  const changeSet = (waiting && issues.length === 0 && !isEdited && changeSetOf(capture)) || null;
  const before = captures.find(({ picture, rank }) => picture === capture.why?.earlierPicture && rank < capture.rank);
  const isQueued = waiting || (issues.length > 0 && hasChangesLeft(history, capture, captures));
  return {
    changes,
    patches: capture.why?.causes || causes.length === 0 ? patches : patches.map((patch) => ({ ...patch, cause: 0 })),
    causes: causes.map((cause) => {
      const [given, title] = [decided.get(cause.key), redact(titleOf(history, [cause.key], before?.rank))];
      if (!given) return { ...cause, title, decided: null };
      const { id, verdict, notes, by } = given;
      return { ...cause, title, decided: { id, verdict, notes: notes && redact(notes), by } };
    }),
    accepted: acceptedLines(history, capture),
    changeSet,
    toDecide: isQueued ? waitingScreen(history, capture, waiting && !changeSet) : null,
  };
}

export function itemOf(project: Project, queued: Queued, redact: Redact): ReviewItem {
  const { root, history } = project;
  const { capture, captures, issues, waiting, disagreeing = [] } = queued;
  const { id, run, slot, question, role, why, facts, downloads = [] } = capture;
  const attempt = history.attemptOf(capture);
  const ref = attempt?.scenario ?? { file: '', line: 0, title: '', example: null, role, twin: 0 };
  const { kind, label, verdict } = answerOn(history, capture);
  const own = verdict?.capture === id ? verdict : undefined;
  const open = issues.map((issue) => issue.verdict).filter((issue) => issue !== own);
  const others = captures.flatMap((other) => history.under(other.id, 'verdict')).filter((other) => other !== own);
  const earlier = [...new Set([...open, ...disagreeing, ...others.sort(byRank).slice(-EARLIER_SHOWN)])]
    .sort(byRank)
    .reverse();
  const isDisputed = kind === 'issue' && (disagreeing.length > 0 || standingOn(history, capture).some(isPass));
  const isReplaced = !waiting && (kind === 'deferred' || kind === 'timeout');
  return {
    id,
    revision: revisionOf(history, queued),
    runId: run,
    checkId: slot,
    question,
    group: sha256(scenarioKey(ref), 12),
    scenario: scenarioLabel({ ...ref, viewName: project.views.nameOf(attempt?.scenario.view) }),
    place: placeOf(ref),
    role,
    steps: attempt?.steps.slice(0, capture.stepCount) ?? [],
    why: (own && why?.text.replace(/^New: .*?\./, 'It was new.')) ?? why?.text ?? null,
    maskSuggestion: why?.maskSuggestion ?? null,
    picture: pictureOf(project, capture),
    earlierPicture: why?.earlierPicture ? storedPath(root, why.earlierPicture) : null,
    before: why?.before ? `${why.before.label} ${whenText(why.before)}` : null,
    isRetired: why?.retired !== undefined,
    regions: why?.change?.regions ?? [],
    ...changesOf(history, queued, redact),
    parts: facts?.parts ?? [],
    happenings: (facts?.happenings ?? []).flatMap(({ kind, text, path }) =>
      path || kind === 'scrolling' ? [] : { kind, text },
    ),
    suggestion: why?.suggestion ?? null,
    files: filesOf(capture, [...earlierDownloads(history, queued).keys()]),
    outdated: outdatedText(project, queued),
    counted: waiting || own?.via === 'page',
    verdictId: own?.id ?? null,
    downloads: downloads.map(({ name, path }) =>
      name === basename(path) ? storedPath(root, path) : `${name}: ${storedPath(root, path)}`,
    ),
    waiting,
    live: false,
    openIssue: issues.length > 0,
    kind,
    label: isDisputed
      ? 'Issues, though another reviewer passed it'
      : isReplaced
        ? queued.isEdited
          ? 'Needs a new run'
          : 'Replaced by a newer run'
        : label,
    notes: own?.notes ? redact(own.notes) : null,
    by: verdict?.imported ? `${verdict.by} (${importedWords(verdict.imported)})` : (verdict?.by ?? null),
    at: verdict?.at ?? null,
    earlier: earlier.map((other) => ({
      ...asEarlier(history, { ...other, notes: other.notes && redact(other.notes) }),
      picture: history.get('capture', other.capture)?.picture ?? null,
      isOpen: open.includes(other),
      pins: open.includes(other) ? pinsOf(project, other, capture, redact) : [],
    })),
  };
}
