// What differs from an earlier release, in the words that every format uses.
import type { ScenarioRef } from '../../core/scenario.js';
import { plural, shortSha } from '../../core/text.js';
import type { Place, Since } from '../since/since.js';
import { checkWords, questionWords } from './plain-words.js';
import type { NewEntry } from './whats-new.js';

export interface TitledList {
  title: string;
  items: string[];
}

export interface SinceWords {
  title: string;
  summary: string;
  changes: NewEntry[];
  /** What was done to the walkthroughs. */
  lists: TitledList[];
  notCompared: TitledList[];
}

type NameOf = (ref: ScenarioRef) => string;

export function placeName({ scenario, status }: Place, nameOf: NameOf): string {
  return `${nameOf(scenario.ref)} — ${checkWords(scenario, status.check).split('\n', 1)[0]}`;
}

export function titledLists(lists: Record<string, string[]>): TitledList[] {
  return Object.entries(lists).flatMap(([title, items]) => (items.length > 0 ? { title, items } : []));
}

export function sinceWords(since: Since, changes: NewEntry[], nameOf: NameOf): SinceWords {
  const { ref, commit, appVersion, changed, unchanged, notCompared, inexact, fixed, added, removed } = since;
  const name = commit.startsWith(ref) ? `commit ${shortSha(commit)}` : ref;
  const counted: [number, string, string][] = [
    [changed.length, 'screen', 'changed'],
    [unchanged, 'screen', 'unchanged'],
    [notCompared.length, 'screen', 'not compared'],
    [fixed.filter(({ looksSame }) => !looksSame).length, 'issue', 'fixed'],
    [fixed.filter(({ looksSame }) => looksSame).length, 'issue', 'closed without a change'],
    [added.length, 'walkthrough', 'added'],
    [removed.length, 'walkthrough', 'removed'],
    [since.checksAdded.length, 'check', 'added'],
    [since.checksReworded.length, 'check', 'reworded'],
    [since.checksRemoved.length, 'check', 'removed'],
  ];
  const counts = counted.flatMap(([count, noun, verb]) => (count > 0 ? `${plural(count, noun)} ${verb}` : []));
  const checks = (list: Since['checksAdded']): string[] =>
    list.map(
      ({ scenario, checkId, text }) => `${nameOf(scenario.ref)} — ${questionWords(text).split('\n', 1)[0] || checkId}`,
    );
  const lists = {
    'Walkthroughs added': added.map((scenario) => nameOf(scenario.ref)),
    'Walkthroughs removed': removed.map((scenario) => nameOf(scenario.ref)),
    'Walkthroughs renamed': since.renamed.map(({ now, was }) => `“${was.ref.title}” is now “${now.ref.title}”`),
    'Checks added': checks(since.checksAdded),
    'Checks reworded': since.checksReworded.map(
      ({ scenario, text, was }) => `${nameOf(scenario.ref)} — “${was}” is now “${text}”`,
    ),
    'Checks removed': checks(since.checksRemoved),
  };
  return {
    title: `Since ${name}${appVersion === null || appVersion === ref ? '' : ` (app version ${appVersion})`}`,
    summary: [
      `${counts.join(', ') || 'no walkthrough was added or removed, and there are no screens to compare'}.`,
      ...(since.unchangedInPart > 0
        ? [
            `Of the unchanged screens, ${since.unchangedInPart} may differ in what is left out of comparisons, such as times.`,
          ]
        : []),
      ...(inexact > 0
        ? [
            `${plural(inexact, 'screen')} had no picture from that release itself, and so could only be compared with an earlier version.`,
          ]
        : []),
      ...since.unreadable.map(
        (file) => `${file} of that release cannot be read, so its walkthroughs were not compared.`,
      ),
    ].join(' '),
    changes,
    lists: titledLists(lists),
    notCompared: titledLists({
      'Screens that could not be compared': notCompared.map((place) => `${placeName(place, nameOf)} (${place.why})`),
    }),
  };
}
