// The waiting captures that a pass settles along with the one that it is given on.
import { scenarioKey } from '../core/scenario.js';
import { isRepeatable, screenOf } from '../core/screen.js';
import { sameQuestion } from '../history/check-status.js';
import { isBeingAsked } from '../ledger/live-runs.js';
import type { Queued } from './items.js';
import type { Found, ReviewQueue } from './queue.js';

/** On other code, only a whole picture vouches for the screen, and an issue may be about what no picture shows. */
function showsTheSame({ capture, issues }: Queued, twin: Queued): boolean {
  const answered = issues.filter((issue) => issue.capture.rank <= capture.rank).map(({ verdict }) => verdict.id);
  const isVouchedFor =
    twin.capture.code === capture.code
      ? twin.issues.every(({ verdict }) => answered.includes(verdict.id))
      : capture.picture !== null &&
        twin.issues.length === 0 &&
        [capture, twin.capture].every(({ facts }) => isRepeatable(facts));
  const isAsRetired = Boolean(twin.capture.why?.retired) === Boolean(capture.why?.retired);
  return isVouchedFor && isAsRetired && screenOf(twin.capture) === screenOf(capture);
}

/** Those of the same check that a later run took, and that show the very same. */
export function twinsOf(queue: ReviewQueue, seen: Found): Found[] {
  const { project, queued } = queue.current();
  const { capture } = seen.queued;
  const scenarioOf = (found: Found): string | undefined => {
    const ref = found.project.history.attemptOf(found.queued.capture)?.scenario;
    return ref && scenarioKey(ref);
  };
  return queued
    .filter(({ waiting, capture: { slot, rank } }) => waiting && slot === capture.slot && rank > capture.rank)
    .filter((twin) => sameQuestion(twin.capture, capture) && showsTheSame(seen.queued, twin))
    .map((twin) => ({ project, queued: twin }))
    .filter(
      (twin) =>
        scenarioOf(twin) === scenarioOf(seen) && !isBeingAsked(project.root, project.history, twin.queued.capture),
    );
}
