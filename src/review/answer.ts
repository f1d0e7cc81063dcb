// Records a verdict from the page: in the ledger of the run that took the picture, or as the reply that a run waits for.

import { linkSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, VerifyError } from '../core/errors.js';
import { notesProblem } from '../core/limits.js';
import type { Capture } from '../core/records.js';
import { isRecord, newId } from '../core/text.js';
import { typedNotes } from '../core/verdict.js';
import { acquireLock } from '../files/lock.js';
import type { Issue } from '../history/issues.js';
import { isPass, isReuse, matchOf } from '../history/verdicts.js';
import { RESPONSE, readPending } from '../judges/exchange-files.js';
import { type Given, reviewerName, rowFields, rowOn, verdictRecord } from '../ledger/give-verdict.js';
import { runDir } from '../ledger/paths.js';
import type { Project } from '../ledger/project.js';
import { readRun } from '../ledger/read-run.js';
import { appendRow, distinctRow } from '../ledger/write-run.js';
import { revisionOf } from './items.js';
import type { ReviewQueue } from './queue.js';
import type { ReviewItem, VerdictRequest } from './wire.js';

const CONFIRM_MS = 5000;

export class RequestError extends VerifyError {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

function alreadyAnswered(): RequestError {
  return new RequestError(
    409,
    'This check was answered elsewhere, or replaced by a newer run, so your verdict was not recorded. Look again.',
  );
}

function parseRequest(body: unknown): VerdictRequest {
  const { id, revision, verdict, notes } = isRecord(body) ? body : ({} as Record<string, unknown>);
  const isVerdict = verdict === 'P' || verdict === 'I' || verdict === 'S' || verdict === 'N';
  if (!isVerdict || typeof id !== 'string' || typeof revision !== 'string' || typeof notes !== 'string') {
    throw new RequestError(400, 'A verdict needs an id, a revision, notes, and one of P, I, S and N.');
  }
  const problem = notesProblem(notes);
  if (problem) throw new RequestError(413, `Not recorded: ${problem}.`);
  return { id, revision, verdict, notes: notes.trim() };
}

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

/** The page is told of success only once the run has the verdict on disk. */
async function answerRun(root: string, { id, runId }: ReviewItem, { verdict, notes }: VerdictRequest): Promise<void> {
  if (readPending(root)?.requestId !== id) throw alreadyAnswered();
  placeReply(root, { verdict, notes, requestId: id, via: 'page', reviewer: reviewerName(root) });
  for (const deadline = performance.now() + CONFIRM_MS; performance.now() < deadline; await sleep(10)) {
    const answered = readRun(root, runId).records.find((record) => 'capture' in record && record.capture === id);
    if (answered?.type === 'verdict' && answered.verdict === verdict && answered.via === 'page') return;
    if (answered) throw alreadyAnswered();
  }
  throw new RequestError(
    502,
    `The run did not record this verdict. Its output says why; the reply is kept in ${RESPONSE}.`,
  );
}

function writeVerdict(project: Project, capture: Capture, given: Given, shown: Issue[]): void {
  const { root, history } = project;
  const { rows, takenDigests } = readRun(root, capture.run);
  const { row, digest } = distinctRow(
    rowOn(history, capture, rowFields(given)),
    (other) => takenDigests.has(other) || rows.has(other),
  );
  mkdirSync(runDir(root, capture.run), { recursive: true });
  appendRow(root, capture.run, row, verdictRecord(project, capture, given, shown, digest));
}

async function appendVerdict(
  root: string,
  queue: ReviewQueue,
  { runId }: ReviewItem,
  request: VerdictRequest,
): Promise<void> {
  mkdirSync(runDir(root, runId), { recursive: true });
  // Another review server may be open on the same folder.
  const lock = await acquireLock(join(runDir(root, runId), 'review'));
  try {
    const { project, queued } = queue.current();
    const entry = queued.find(({ capture }) => capture.id === request.id);
    if (!entry || revisionOf(project.history, entry) !== request.revision) throw alreadyAnswered();
    const { capture, issues } = entry;
    const { verdict } = request;
    const given = {
      verdict,
      source: 'human',
      notes: typedNotes(verdict, queue.redact(request.notes)),
      by: reviewerName(root),
      via: 'page',
    } as const;
    // To skip a reused check is to take back the pass behind it.
    const reused = verdict === 'S' && isReuse(capture) ? matchOf(project.history, capture) : undefined;
    if (reused && isPass(reused.verdict)) writeVerdict(project, reused.source, given, []);
    writeVerdict(project, capture, given, issues);
  } finally {
    await lock.release();
  }
}

export async function answer(root: string, queue: ReviewQueue, body: unknown): Promise<ReviewItem> {
  const request = parseRequest(body);
  const find = (): ReviewItem | undefined => queue.state().items.find(({ id }) => id === request.id);
  const item = find();
  if (item?.revision !== request.revision) throw alreadyAnswered();
  await (item.live ? answerRun(root, item, request) : appendVerdict(root, queue, item, request));
  return find() ?? queue.itemFor(item.id) ?? { ...item, waiting: false, live: false };
}
