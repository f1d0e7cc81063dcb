// The decisions that waiting screens need: as few as will show every change.
import type { Cause } from './question.js';
import { groupBy } from './text.js';

export interface WaitingScreen {
  id: string;
  /** Screens share a decision only within one scope, which is a version of the code or a run. */
  scope: string;
  /** Those that are still to be decided. */
  causes: Pick<Cause, 'key' | 'kind'>[];
  /** No decision on a change may settle it. */
  isAlone: boolean;
  /** One of its changes was given an issue. Its others are still asked, but not the screen as a whole. */
  isRejected: boolean;
}

export interface QueueItem {
  screens: string[];
  /** The keys of the changes that it decides. Null for one screen that is judged as a whole. */
  keys: string[] | null;
}

/** All changes of one such kind are one item, whichever screens have them. */
export const JOINED_KINDS: Cause['kind'][] = ['icon', 'nudge', 'steps'];

/** Equal for the causes that one item decides. */
export function changeOf({ key, kind }: Pick<Cause, 'key' | 'kind'>): string {
  return JOINED_KINDS.includes(kind) ? kind : `key ${key}`;
}

interface Bundle {
  keys: Set<string>;
  screens: Set<WaitingScreen>;
}

/** A change, or all those of a joined kind, with the screens that have it. */
function bundlesOf(screens: WaitingScreen[]): Bundle[] {
  const places = screens.flatMap((screen) => screen.causes.map((cause) => ({ ...cause, screen })));
  const byChange = groupBy(places, (place) => `${place.screen.scope} ${changeOf(place)}`);
  return [...byChange.values()].map((same) => ({
    keys: new Set(same.map(({ key }) => key)),
    screens: new Set(same.map(({ screen }) => screen)),
  }));
}

/** The screens that are judged alone come first, in the order given. Then come the changes, the most widespread first. */
export function decisionQueue(screens: WaitingScreen[]): QueueItem[] {
  const lone = new Set(screens.filter(({ isAlone, isRejected, causes }) => !isRejected && (isAlone || !causes.length)));
  const bundles = bundlesOf(screens.filter(({ isAlone }) => !isAlone));
  const leftOf = (bundle: Bundle): WaitingScreen[] => [...bundle.screens].filter((screen) => !lone.has(screen));
  // A change that is left on one screen goes with that screen, which may leave another change on only one.
  for (let before = -1; before < lone.size; ) {
    before = lone.size;
    for (const [only, ...others] of bundles.map(leftOf))
      if (only && others.length === 0 && !only.isRejected) lone.add(only);
  }
  const shared = groupBy(
    bundles.filter((bundle) => leftOf(bundle).length > 0),
    (bundle) => JSON.stringify(leftOf(bundle).map(({ id }) => id)),
  );
  const changes = [...shared.values()].map((same) => ({
    screens: screens.filter((screen) => same.some((bundle) => bundle.screens.has(screen))).map(({ id }) => id),
    keys: same.flatMap(({ keys }) => [...keys]),
  }));
  return [
    ...screens.filter((screen) => lone.has(screen)).map(({ id }) => ({ screens: [id], keys: null })),
    ...changes.sort((a, b) => b.screens.length - a.screens.length),
  ];
}
