// Records a decision on changes, for the screens that were on show with them.

import { causesOf, changeSetOf, isAmong } from '../history/causes.js';
import { isAcceptance, isRejected, waitingScreen } from '../history/decisions.js';
import { verdictOn } from '../history/verdicts.js';
import { keptApart } from '../ledger/apart.js';
import { append } from '../ledger/append.js';
import { decide } from '../ledger/decide.js';
import { isBeingAsked } from '../ledger/live-runs.js';
import { asSeen, givenBy } from './answer.js';
import type { Found, ReviewQueue } from './queue.js';
import { RequestError } from './reply.js';
import { twinsOf } from './twins.js';
import type { GroupRequest, ReviewItem } from './wire.js';

/** The keys of the changes that a decision may settle on it. */
function openKeys({ project: { root, history }, queued: { capture, issues } }: Found): string[] {
  const isWaiting = issues.length === 0 && !verdictOn(history, capture) && !isBeingAsked(root, history, capture);
  const { causes, isAlone } = waitingScreen(history, capture, !isWaiting && !isRejected(history, capture));
  return isAlone ? [] : causes.map(({ key }) => key);
}

/** With no `wanted`, all the changes of screens that have one `changeSet`. */
function keysToDecide(members: Found[], wanted: string[] | undefined): string[] {
  const captures = members.map(({ queued }) => queued.capture);
  const keys = wanted ?? captures.flatMap(causesOf).map(({ key }) => key);
  const open = members.map(openKeys);
  const fits = wanted
    ? wanted.every((key) => open.some((own) => own.includes(key)))
    : new Set(captures.map(changeSetOf)).size === 1;
  if (!fits || !open.every((own) => own.some((key) => keys.includes(key))))
    throw new RequestError(409, 'These checks do not wait for those changes together any more. Look again.');
  return keys;
}

function refuseApart(root: string, members: Found[]): void {
  const names = keptApart(root);
  const apart = members.find(({ project, queued }) => isAmong(project.history, queued.capture, names));
  if (apart)
    throw new RequestError(409, `${apart.queued.capture.slot} was taken out, or has a note begun on it. Look again.`);
}

/** It is made for all of the checks, or for none. */
export async function answerGroup(root: string, queue: ReviewQueue, request: GroupRequest): Promise<ReviewItem[]> {
  const checks = [...new Map(request.checks.map((seen) => [seen.id, seen])).values()];
  asSeen(queue, checks);
  await append(root, () => {
    const members = asSeen(queue, checks);
    const keys = keysToDecide(members, request.causes);
    refuseApart(root, members);
    const twins = isAcceptance(request) ? members.flatMap((found) => twinsOf(queue, found)) : [];
    const [first, ...others] = new Set([...members, ...twins].map(({ queued }) => queued.capture));
    return first ? decide(queue.current().project, [first, ...others], keys, givenBy(root, request)) : [];
  });
  return queue.itemsFor(checks);
}
