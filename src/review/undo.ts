// Undoes a decision: each of its verdicts then counts as never given.

import { newId } from '../core/ids.js';
import type { Capture, Verdict } from '../core/records.js';
import { STAND_INS } from '../core/verdict.js';
import type { History } from '../history/history.js';
import { standingOn } from '../history/verdicts.js';
import { reviewerName, rowFields, rowOn } from '../ledger/give-verdict.js';
import { append, type Entry } from './append.js';
import type { ReviewQueue } from './queue.js';
import { RequestError } from './reply.js';
import type { ReviewItem } from './wire.js';

/** To a reader of rows alone, the check is back where it was. */
function entryFor(history: History, verdict: Verdict, capture: Capture, by: string | null): Entry {
  const beside = standingOn(history, capture).findLast((other) => other !== verdict);
  const before = beside ?? history.get('verdict', verdict.replaces.at(-1));
  const waits = {
    verdict: 'S',
    source: 'human',
    notes: `${STAND_INS.deferred.prefix}: its verdict was undone`,
  } as const;
  const fields = { id: newId(), run: capture.run, capture: capture.id, verdict: verdict.id, by };
  return {
    row: rowOn(history, capture, rowFields(before ?? waits)),
    record: (row) => ({ type: 'undo', ...fields, at: new Date().toISOString(), row }),
  };
}

/** Gives the checks as they stand afterwards, the named one first. */
export async function undo(
  root: string,
  queue: ReviewQueue,
  request: { id: string; runId?: string; verdictId: string },
): Promise<ReviewItem[]> {
  const checks = [request].map(({ id, runId }) => ({ id, runId }));
  if (!queue.find(request)) throw new RequestError(409, 'This check is not in reports/ any more.');
  await append(root, () => {
    const history = queue.find(request)?.project.history;
    const named = history?.under(request.id, 'verdict').find(({ id }) => id === request.verdictId);
    if (!history || !named) throw new RequestError(409, 'That decision has been undone already.');
    const all = named.decision ? history.all('verdict').filter(({ decision }) => decision === named.decision) : [named];
    // One that a later verdict has replaced, or closed as an issue, has to stay.
    const free = all.filter(({ id }) => history.naming(id, 'verdict').length === 0);
    if (free.length === 0)
      throw new RequestError(409, 'A later verdict builds on it. Open the check and give it another verdict.');
    const by = reviewerName(root);
    return free.flatMap((verdict) => {
      const capture = history.get('capture', verdict.capture);
      if (capture && verdict !== named) checks.push({ id: capture.id, runId: capture.run });
      return capture ? entryFor(history, verdict, capture, by) : [];
    });
  });
  return queue.itemsFor(checks);
}
