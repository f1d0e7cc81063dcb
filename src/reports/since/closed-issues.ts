// The issues that a pass has closed since an earlier release.
import type { Capture } from '../../core/records.js';
import { scenarioKey } from '../../core/scenario.js';
import type { TextRules } from '../../core/volatile-text.js';
import type { TagFilter } from '../../features/tags.js';
import { hasCodeOf, type Raised, showSameScreen } from '../../history/branches.js';
import { allRaised, fixOf, lastingFixOf, unclosedIssues } from '../../history/issues.js';
import type { Today } from '../../history/today.js';
import { rejectedChangeOf } from '../../history/verdicts.js';
import { happenedDifferently } from './compare-screens.js';

export interface Fixed {
  issue: Raised;
  pass: Raised;
  /** Whether the release had it, as opposed to its being found since. */
  wasReleased: boolean;
  /** The screen that was passed is the rejected one, so the fault was either out of sight or has been accepted. */
  looksSame: boolean;
}

/** With no earlier release, those that were closed on this code. A check that is faulty again has none. */
export function closedIssues(today: Today, then: Today | null, selects: TagFilter, rules: TextRules): Fixed[] {
  const { history, isThisCode } = today;
  const scenarioOf = (capture: Capture): string => {
    const ref = history.attemptOf(capture)?.scenario;
    return ref ? scenarioKey(ref) : '';
  };
  const checkOf = (capture: Capture): string => `${scenarioOf(capture)} ${capture.slot}`;
  const leftOut = new Set(today.scenarios.filter(({ tags }) => !selects(tags)).map(({ ref }) => scenarioKey(ref)));
  const unclosed = unclosedIssues(today);
  const open = new Set(unclosed.map(({ capture }) => checkOf(capture)));
  const fixed = allRaised(history).flatMap((issue): Fixed[] => {
    const pass = lastingFixOf(today, issue);
    if (!pass || leftOut.has(scenarioOf(pass.capture)) || open.has(checkOf(pass.capture))) return [];
    const isCorrection = pass.capture === issue.capture && pass.verdict.by === issue.verdict.by;
    const wasReleased = then !== null && hasCodeOf(then, issue.capture) !== false;
    const isOld = then ? wasReleased && fixOf(then, issue) : !isThisCode(pass.capture.code);
    const looksSame =
      (pass.capture === issue.capture ||
        pass.capture.looksRejected ||
        showSameScreen(history, pass.capture, issue.capture)) &&
      happenedDifferently(pass.capture, issue.capture, rules).length === 0;
    return isCorrection || isOld ? [] : [{ issue, pass, wasReleased, looksSame }];
  });
  // An `I` on a change is one issue, which is fixed once it is on all of its screens.
  const rejected = new Set(unclosed.flatMap(({ verdict }) => rejectedChangeOf(verdict) ?? []));
  const keyOf = ({ issue, pass }: Fixed): string =>
    rejectedChangeOf(issue.verdict) ?? `${pass.verdict.id} ${issue.verdict.notes}`;
  return [...new Map(fixed.map((each) => [keyOf(each), each])).values()].filter((each) => !rejected.has(keyOf(each)));
}
