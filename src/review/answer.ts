// Records a verdict from the page: in the ledger of the run that took the picture, or as the reply that a run waits for.

import { linkSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../core/errors.js';
import { newId } from '../core/ids.js';
import type { Capture } from '../core/records.js';
import { kindOfVerdict, typedNotes } from '../core/verdict.js';
import type { Issue } from '../history/issues.js';
import { changeSetOf, isPass, isReuse, matchOf } from '../history/verdicts.js';
import { RESPONSE, readPending } from '../judges/exchange-files.js';
import { type Given, reviewerName, rowFields, rowOn, verdictRecord } from '../ledger/give-verdict.js';
import type { Project } from '../ledger/project.js';
import { readRun } from '../ledger/read-run.js';
import { secrets } from '../secrets/registry.js';
import { append, type Entry } from './append.js';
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
function asSeen(queue: ReviewQueue, checks: Seen[]): Found[] {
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

function entryFor(project: Project, capture: Capture, given: Given, shown: Issue[]): Entry {
  return {
    row: rowOn(project.history, capture, rowFields(given)),
    record: (row) => verdictRecord(project, capture, given, shown, row),
  };
}

function givenBy(root: string, { verdict, notes, both }: GroupRequest | VerdictRequest): Given {
  const typed = typedNotes(verdict, notes);
  return { verdict, source: 'human', notes: typed, both, by: reviewerName(root), via: 'page' };
}

function entriesFor({ project, queued: { capture, issues } }: Found, given: Given): Entry[] {
  // To skip a reused check is to take back the pass behind it.
  const reused = given.verdict === 'S' && isReuse(capture) ? matchOf(project.history, capture) : undefined;
  if (!reused || !isPass(reused.verdict)) return [entryFor(project, capture, given, issues)];
  const both = { ...given, decision: newId() };
  return [entryFor(project, reused.source, both, []), entryFor(project, capture, both, issues)];
}

/** A pass also settles the newer captures that show the very same. */
function decide(queue: ReviewQueue, seen: Found[], given: Given): Entry[] {
  const twins = kindOfVerdict(given) === 'pass' ? seen.flatMap((found) => twinsOf(queue, found)) : [];
  const all = new Map([...seen, ...twins].map((found) => [found.queued.capture.id, found]));
  const shared = all.size > 1 ? { decision: newId(), ...given } : given;
  return [...all.values()].flatMap((found) => entriesFor(found, shared));
}

export async function answer(
  root: string,
  queue: ReviewQueue,
  request: VerdictRequest,
): Promise<ReviewItem | undefined> {
  const isLive = readPending(root)?.requestId === request.id;
  for (const { project, queued } of asSeen(queue, [request])) {
    if (!isLive && queue.isBeingAsked(project, queued.capture))
      throw new RequestError(409, 'Its run is still asking this elsewhere. Answer it there, or try again in a moment.');
    if (isLive && (await answerRun(root, queued.capture, request))) break;
    const given = givenBy(root, request);
    await append(root, () => decide(queue, asSeen(queue, [request]), given));
  }
  return queue.itemsFor([request])[0];
}

/** All of the checks get the verdict, or none does. */
export async function answerGroup(root: string, queue: ReviewQueue, request: GroupRequest): Promise<ReviewItem[]> {
  const checks = [...new Map(request.checks.map((seen) => [seen.id, seen])).values()];
  const given = { ...givenBy(root, request), decision: newId() };
  asSeen(queue, checks);
  await append(root, () => {
    const members = asSeen(queue, checks);
    const setOf = ({ project, queued: { capture, issues } }: Found): string | undefined =>
      issues.length + project.history.under(capture.id, 'verdict').length > 0 || queue.isBeingAsked(project, capture)
        ? undefined
        : changeSetOf(capture);
    const sets = new Set(members.map(setOf));
    if (sets.size > 1 || sets.has(undefined))
      throw new RequestError(409, 'These checks are not one group any more. Look again.');
    return decide(queue, members, given);
  });
  return queue.itemsFor(checks);
}
