// Records a verdict from the page: in the ledger of the run that took the picture, or as the reply that a run waits for.

import { linkSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../core/errors.js';
import { newId } from '../core/ids.js';
import type { Capture } from '../core/records.js';
import { kindOfVerdict, typedNotes } from '../core/verdict.js';
import { type Given, restingOnAccepted } from '../history/decisions.js';
import { isPass, isReuse, matchOf } from '../history/verdicts.js';
import { RESPONSE, readPending } from '../judges/exchange-files.js';
import { append, type Entry } from '../ledger/append.js';
import { reviewerName } from '../ledger/give-verdict.js';
import { isBeingAsked } from '../ledger/live-runs.js';
import { readRun } from '../ledger/read-run.js';
import { verdictEntry } from '../ledger/settle.js';
import { secrets } from '../secrets/registry.js';
import { itemOf, revisionOf } from './items.js';
import type { Found, ReviewQueue } from './queue.js';
import { alreadyAnswered, RequestError } from './reply.js';
import { twinsOf } from './twins.js';
import type { GroupRequest, ReviewItem, Seen, VerdictRequest } from './wire.js';

const CONFIRM_MS = 5000;

/** Linking puts the whole reply in place at once, and fails if another is there already. */
function placeReply(root: string, reply: object): void {
  const draft = join(root, `.verdict-${newId()}.tmp`);
  try {
    writeFileSync(draft, JSON.stringify(reply));
    linkSync(draft, join(root, RESPONSE));
  } catch (error) {
    throw codeOf(error) === 'EEXIST' ? alreadyAnswered() : error;
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The page is told of success only once the run has the verdict on disk. False if the run has ended without it. */
async function answerRun(
  root: string,
  { id, run }: Capture,
  { verdict, notes, all, both }: VerdictRequest,
): Promise<boolean> {
  placeReply(root, {
    verdict,
    notes: secrets.redact(notes),
    all,
    both,
    requestId: id,
    via: 'page',
    reviewer: reviewerName(root),
  });
  for (const deadline = performance.now() + CONFIRM_MS; performance.now() < deadline; await sleep(10)) {
    const answered = readRun(root, run).records.find((record) => 'capture' in record && record.capture === id);
    if (answered?.type === 'verdict' && answered.verdict === verdict && answered.via === 'page') return true;
    if (answered?.type === 'timeout') return false;
    if (answered) throw alreadyAnswered();
  }
  if (readPending(root)?.requestId !== id) return false;
  throw new RequestError(
    502,
    `The run did not record this verdict. Its output says why; the reply is kept in ${RESPONSE}.`,
  );
}

/** Throws unless each is as the reviewer saw it. */
export function asSeen(queue: ReviewQueue, checks: Seen[]): Found[] {
  const built = queue.current();
  return checks.map((seen) => {
    const found = queue.find(seen, built);
    if (!found) throw alreadyAnswered();
    if (revisionOf(found.project.history, found.queued) === seen.revision) return found;
    const { checkId, label, notes, verdictId } = itemOf(found.project, found.queued, queue.redact);
    const news = verdictId
      ? `was answered elsewhere meanwhile (${[label, notes].filter(Boolean).join(': ')})`
      : 'has other verdicts or issues than you saw';
    throw new RequestError(409, `${checkId} ${news}. Look again.`);
  });
}

export function givenBy(root: string, { verdict, notes, both }: GroupRequest | VerdictRequest): Given {
  const typed = typedNotes(verdict, notes);
  return { verdict, source: 'human', notes: typed, both, by: reviewerName(root), via: 'page' };
}

function entriesFor({ project, queued: { capture, issues } }: Found, given: Given): Entry[] {
  // To skip a reused check is to take back the pass behind it.
  const reused = given.verdict === 'S' && isReuse(capture) ? matchOf(project.history, capture) : undefined;
  if (!reused || !isPass(reused.verdict)) return [verdictEntry(project, capture, given, issues)];
  const both = { ...given, decision: newId() };
  return [verdictEntry(project, reused.source, both, []), verdictEntry(project, capture, both, issues)];
}

/** A pass also settles the newer captures that show the very same. */
function withTwins(queue: ReviewQueue, seen: Found, own: Given): Entry[] {
  const given = restingOnAccepted(seen.project.history, seen.queued.capture, own);
  const twins = kindOfVerdict(given) === 'pass' ? twinsOf(queue, seen) : [];
  const shared = twins.length > 0 ? { decision: newId(), ...given } : given;
  return [seen, ...twins].flatMap((found) => entriesFor(found, shared));
}

export async function answer(
  root: string,
  queue: ReviewQueue,
  request: VerdictRequest,
): Promise<ReviewItem | undefined> {
  const isLive = readPending(root)?.requestId === request.id;
  for (const { project, queued } of asSeen(queue, [request])) {
    if (!isLive && isBeingAsked(root, project.history, queued.capture))
      throw new RequestError(409, 'Its run is still asking this elsewhere. Answer it there, or try again in a moment.');
    if (isLive && (await answerRun(root, queued.capture, request))) break;
    const given = givenBy(root, request);
    await append(root, () => asSeen(queue, [request]).flatMap((found) => withTwins(queue, found, given)));
  }
  return queue.itemsFor([request])[0];
}
