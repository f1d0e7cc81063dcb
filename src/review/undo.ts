// Undoes a decision: each of its verdicts then counts as never given.

import { newId } from '../core/ids.js';
import type { Capture, Verdict } from '../core/records.js';
import { STAND_INS } from '../core/verdict.js';
import type { History } from '../history/history.js';
import { standingOn, stands } from '../history/verdicts.js';
import { append, type Entry } from '../ledger/append.js';
import { undoDecision } from '../ledger/decide.js';
import { reviewerName, rowFields, rowOn } from '../ledger/give-verdict.js';
import type { Project } from '../ledger/project.js';
import type { Found, ReviewQueue } from './queue.js';
import { RequestError } from './reply.js';
import type { ReviewItem } from './wire.js';

/** To a reader of rows alone, the check is back where it was. `undone` are all the verdicts that go with this one. */
function entryFor(history: History, verdict: Verdict, capture: Capture, by: string | null, undone: Verdict[]): Entry {
  const stays = (other: Verdict | undefined): boolean =>
    other !== undefined && !undone.includes(other) && !history.isUndone(other);
  const replaced = verdict.replaces.map((id) => history.get('verdict', id));
  const before = standingOn(history, capture).findLast(stays) ?? replaced.findLast(stays);
  const waits = {
    verdict: 'S',
    source: 'human',
    notes: `${STAND_INS.deferred.prefix}: its verdict was undone`,
  } as const;
  const fields = { id: newId(), run: capture.run, capture: capture.id, verdict: verdict.id, by };
  return {
    capture: capture.id,
    row: rowOn(history, capture, rowFields(before ?? waits)),
    record: (row) => ({ type: 'undo', ...fields, at: new Date().toISOString(), row }),
  };
}

/** The verdict, and those that one decision gave with it. One that a later verdict has replaced, or closed as an issue, has to stay. */
function givenWith(history: History, named: Verdict): Verdict[] {
  const all = named.decision ? history.all('verdict').filter(({ decision }) => decision === named.decision) : [named];
  return all.filter(({ id }) => history.naming(id, 'verdict').length === 0);
}

/** `id` is that of a verdict or of a decision on changes. Null if it has to stay. */
export function undoEntries(project: Project, id: string, by: string | null): Entry[] | null {
  const { history } = project;
  const named = history.get('verdict', id);
  const decision = history.all('decision').find((each) => each.id === (named?.decision ?? id));
  const undone = decision
    ? history.naming(decision.id, 'verdict').filter((verdict) => stands(history, verdict))
    : named
      ? givenWith(history, named)
      : [];
  const entries = undone.flatMap((verdict) => {
    const capture = history.get('capture', verdict.capture);
    return capture ? entryFor(history, verdict, capture, by, undone) : [];
  });
  // Somebody else may have accepted the same changes.
  return decision ? [...entries, ...undoDecision(project, decision, by)] : entries.length > 0 ? entries : null;
}

/** `verdictId` may name a decision on changes too. Gives the checks as they stand afterwards, the named one first. */
export async function undo(
  root: string,
  queue: ReviewQueue,
  request: { id: string; runId?: string; verdictId: string },
): Promise<ReviewItem[]> {
  const checks = new Map([request].map(({ id, runId }) => [id, { id, runId }]));
  const find = (): Found => {
    const found = queue.find(request);
    if (!found) throw new RequestError(409, 'This check is not in reports/ any more.');
    return found;
  };
  find();
  await append(root, () => {
    const { project } = find();
    const given = [...project.history.under(request.id, 'verdict'), ...project.history.all('decision')];
    if (!given.some(({ id }) => id === request.verdictId))
      throw new RequestError(409, 'That decision has been undone already.');
    const entries = undoEntries(project, request.verdictId, reviewerName(root));
    if (!entries)
      throw new RequestError(409, 'A later verdict builds on it. Open the check and give it another verdict.');
    for (const { capture, row } of entries) checks.set(capture, { id: capture, runId: row.runId });
    return entries;
  });
  return queue.itemsFor([...checks.values()]);
}
