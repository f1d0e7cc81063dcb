// What differs from an earlier release: screens, fixed issues and scenarios.
import type { PageVisit } from '../../core/pages.js';
import type { Capture } from '../../core/records.js';
import { keyInAnyView, type Scenario, withoutView } from '../../core/scenario.js';
import { groupBy } from '../../core/text.js';
import type { TagFilter } from '../../features/tags.js';
import type { CheckStatus } from '../../history/check-status.js';
import { readConfig } from '../../settings/config-file.js';
import { shownCapture } from '../shown-capture.js';
import type { StatusReport } from '../status-report.js';
import { Baseline } from './baseline.js';
import { type CheckNamed, checksComeAndGone, type Reworded } from './checks.js';
import { closedIssues, type Fixed } from './closed-issues.js';
import { compareScreens, type Difference, hidesSomething, type Looks } from './compare-screens.js';
import type { Release } from './release.js';
import { pairScenarios } from './scenarios.js';

export interface Place {
  scenario: Scenario;
  status: CheckStatus;
}

export interface ChangedScreen extends Place, Difference {
  now: Looks;
  was: Looks;
}

export interface Since extends Pick<Release, 'ref' | 'commit' | 'appVersion'> {
  changed: ChangedScreen[];
  unchanged: number;
  /** Of those, how many differ in what is masked, volatile or tolerated. */
  unchangedInPart: number;
  notCompared: (Place & { why: string })[];
  /** How many screens were compared with a run from before the release, as it had none of its own. */
  inexact: number;
  fixed: Fixed[];
  added: Scenario[];
  removed: Scenario[];
  renamed: { now: Scenario; was: Scenario }[];
  /** Of scenarios that both releases have. */
  checksAdded: CheckNamed[];
  checksRemoved: CheckNamed[];
  checksReworded: Reworded[];
  unreadable: string[];
  /** The pages that its runs have met. */
  pages(): PageVisit[] | null;
}

/** What was done to the features holds for every view, and is told once. */
function onceForAllViews<T extends { scenario: Scenario }>(items: T[]): T[] {
  const keyOf = (item: T): string => JSON.stringify({ ...item, scenario: keyInAnyView(item.scenario.ref) });
  return [...groupBy(items, keyOf).values()].flatMap((same) =>
    same
      .slice(0, 1)
      .map((item) => (item.scenario.ref.viewName ? { ...item, scenario: withoutView(item.scenario) } : item)),
  );
}

export async function sinceRelease(
  { project, scenarios }: StatusReport,
  release: Release,
  selects: TagFilter,
): Promise<Since> {
  const { root, isThisCode } = project;
  const { earlier, removed, unreadable } = pairScenarios(project, release);
  const baseline = new Baseline(project, release);
  const { volatileText } = readConfig(root);
  const looksOf = (capture: Capture): Looks => [capture, ...[baseline.passedAs(capture) ?? []].flat()];
  const pairs = scenarios.flatMap((entry) => {
    const was = earlier.get(entry.scenario);
    return was ? { now: entry.scenario, was, entry } : [];
  });
  const since: Since = {
    ref: release.ref,
    commit: release.commit,
    appVersion: release.appVersion,
    changed: [],
    unchanged: 0,
    unchangedInPart: 0,
    notCompared: [],
    inexact: 0,
    fixed: closedIssues(project, release.asOfThen, selects, volatileText),
    added: onceForAllViews(
      scenarios.flatMap(({ scenario }) =>
        earlier.has(scenario) || unreadable.includes(scenario.ref.file) ? [] : { scenario },
      ),
    ).map(({ scenario }) => scenario),
    removed: removed.filter(({ tags }) => selects(tags)),
    renamed: onceForAllViews(
      pairs.flatMap(({ now, was }) =>
        now.ref.title === was.ref.title ? [] : { scenario: now, was: withoutView(was) },
      ),
    ).map(({ scenario, was }) => ({ now: scenario, was })),
    checksAdded: [],
    checksRemoved: [],
    checksReworded: [],
    unreadable,
    pages: () => baseline.pages(),
  };

  for (const { was, entry } of pairs) {
    const { scenario, checks } = entry;
    const { added, removed: gone, reworded } = checksComeAndGone(project, entry, was, baseline.askedIn(was.ref));
    since.checksAdded.push(...added);
    since.checksRemoved.push(...gone);
    since.checksReworded.push(...reworded);
    const humans = checks.filter(({ check }) => check.kind === 'human');
    const questions = humans.map(({ check }) => check.text);
    for (const status of humans.filter(
      ({ check }) => !added.some(({ checkId, text }) => checkId === check.id && text === check.text),
    )) {
      const capture = shownCapture(project, status);
      const skip = (why: string): number => since.notCompared.push({ scenario, status, why });
      const before = capture?.picture && isThisCode(capture.code) && baseline.screenFor(was.ref, capture, questions);
      if (!capture || !isThisCode(capture.code)) skip('it has not been run on this version');
      else if (!capture.picture) skip('it has no picture');
      else if (!before) skip('no run of that release has pictured it');
      else {
        const looks = { now: looksOf(capture), was: looksOf(before.capture) };
        const found = await compareScreens(project, looks.now, looks.was, volatileText);
        if ('notCompared' in found) skip(found.notCompared);
        else if (found.words.length === 0) since.unchanged++;
        else since.changed.push({ scenario, status, ...looks, ...found });
        if (
          'words' in found &&
          found.words.length === 0 &&
          (capture.picture !== before.capture.picture || capture.facts?.borrowed) &&
          hidesSomething(capture)
        )
          since.unchangedInPart++;
        if (!before.isExact && !('notCompared' in found)) since.inexact++;
      }
    }
  }
  return {
    ...since,
    checksAdded: onceForAllViews(since.checksAdded),
    checksRemoved: onceForAllViews(since.checksRemoved),
    checksReworded: onceForAllViews(since.checksReworded),
  };
}
