// Which pages of the app today's scenarios walk through, and which they only pass or never reach.
import { ID, type PageVisit, pageKey } from '../core/pages.js';
import { NO_ROLE, placeOf, type Scenario } from '../core/scenario.js';
import { ensure, groupBy } from '../core/text.js';
import type { ScenarioStatus } from '../history/status.js';
import { loadPageList } from '../ledger/page-lists.js';
import type { Project } from '../ledger/project.js';
import { recordCommand } from '../terminal/commands.js';

export interface CoveredPage {
  route: string;
  /** Routes, with the nearest first. */
  linkedFrom: string[];
  /** As `file:line`. */
  scenarios: string[];
  /** Records a walkthrough of it, or a check on it. Null where it has one. */
  command: string | null;
  /** Whether the earlier release had no link to it. Null if there is none to compare with. */
  isNew: boolean | null;
}

export interface Coverage {
  visited: CoveredPage[];
  unvisited: CoveredPage[];
  unjudged: CoveredPage[];
  /** How many pages are linked, and how many of those are visited. */
  linked: number;
  walked: number;
  /** Scenarios of which no run has noted its pages, as `file:line`. */
  unknown: string[];
}

interface Met {
  scenario: Scenario;
  visit: PageVisit;
}

/** The step after which the scenario is on that page, or else its first own one. */
function stepAt({ scenario: { ref, steps }, visit }: Met): string {
  const step = steps.slice((visit.step ?? 1) - 1).find(({ background }) => !background) ?? steps.at(-1);
  return placeOf({ file: ref.file, line: step?.line ?? ref.line });
}

/** Whether a sign-in and an address are all that it took to get there. */
function isReachedDirectly({ scenario, visit }: Met): boolean {
  return scenario.steps
    .slice(0, visit.step)
    .every(({ body }) => /^(I am signed in|I navigate to|the local dev|check |ask the human)/.test(body));
}

/** It is reached from where it is linked if its id is not known, or if the steps before may have set the app up. */
function commandFor(route: string, links: [Met, ...Met[]]): string {
  const direct = route.includes(ID) ? undefined : links.find(isReachedDirectly);
  const from = direct ?? links[0];
  const { ref, steps, checks } = from.scenario;
  const line = steps[(from.visit.step ?? 1) - 1]?.line ?? 0;
  const role = (checks.find((check) => check.line > line) ?? ref).role;
  const isSignedIn = role !== NO_ROLE && steps.some(({ body }) => body.startsWith('I am signed in'));
  return !direct
    ? recordCommand(ref.file, '--name', route, '--after', stepAt(from))
    : recordCommand(ref.file, ...(isSignedIn ? ['--role', role] : []), '--start', route);
}

/** How much of its path a page shares with another. One above it counts for more than one beside it. */
function nearness(a: string, b: string): number {
  const [own, other] = [a.split('/'), b.split('/')];
  const at = own.findIndex((segment, index) => segment !== other[index]);
  return (at < 0 ? own.length : at) + (b.startsWith(a) ? 1.5 : 0);
}

/** `earlier` are the pages that an earlier release's runs have met, if they noted any. */
export function coverageOf(
  { root, history }: Project,
  scenarios: ScenarioStatus[],
  earlier: PageVisit[] | null = null,
): Coverage {
  const lists = new Map<string | undefined, PageVisit[] | null>();
  const noted = scenarios.map(({ scenario, passed, attempts }) => {
    const paths = [passed, attempts.at(-1)].map((attempt) => history.resultOf(attempt?.id ?? '')?.pages);
    const [visits] = paths
      .map((path) => ensure(lists, path, () => loadPageList(root, path)))
      .filter((list) => list !== null);
    return { scenario, visits };
  });
  const met = noted.flatMap(({ scenario, visits = [] }) => visits.map((visit): Met => ({ scenario, visit })));
  const visits = groupBy(met, ({ visit }) => pageKey(visit.route));
  const links = groupBy(
    met.flatMap((from) => from.visit.links.map((route) => ({ route, from }))),
    ({ route }) => pageKey(route),
  );
  const then = earlier && new Set(earlier.flatMap(({ route, links: its }) => [route, ...its]).map(pageKey));
  const pages = [...new Set([...visits.keys(), ...links.keys()])].map((key) => {
    const own = visits.get(key) ?? [];
    const stop = own.find(({ visit }) => visit.step !== undefined);
    const route = (stop ?? own[0])?.visit.route ?? links.get(key)?.[0]?.route ?? key;
    const from = (links.get(key) ?? [])
      .map((link) => link.from)
      .sort(
        (a, b) =>
          nearness(b.visit.route, route) - nearness(a.visit.route, route) ||
          a.visit.route.length - b.visit.route.length,
      );
    const isUnjudged = stop !== undefined && !own.some(({ visit }) => visit.isJudged);
    const page: CoveredPage = {
      route,
      linkedFrom: [...new Set(from.map(({ visit }) => visit.route))],
      scenarios: [...new Set(own.map(({ scenario }) => placeOf(scenario.ref)))],
      command: isUnjudged
        ? recordCommand(stop.scenario.ref.file, '--after', stepAt(stop))
        : own.length === 0 && from[0]
          ? commandFor(route, [from[0], ...from.slice(1)])
          : null,
      isNew: then && !then.has(key),
    };
    return page;
  });
  pages.sort((a, b) => Number(b.isNew) - Number(a.isNew) || (a.route < b.route ? -1 : 1));
  const [visited, unvisited] = [
    pages.filter((page) => page.scenarios.length > 0),
    pages.filter((page) => page.scenarios.length === 0),
  ];
  return {
    visited,
    unvisited,
    unjudged: visited.filter(({ command }) => command !== null),
    linked: links.size,
    walked: links.size - unvisited.length,
    unknown: [...new Set(noted.flatMap(({ scenario, visits: own }) => (own ? [] : placeOf(scenario.ref))))],
  };
}

/** Null where no link is known. */
export function coverageSentence({ linked, walked }: Coverage): string | null {
  if (linked === 0) return null;
  return walked === linked
    ? `The walkthroughs go through ${linked === 1 ? 'the one page' : `all ${linked} pages`} that they meet a link to.`
    : `The walkthroughs go through ${walked} of the ${linked === 1 ? '1 page' : `${linked} pages`} that they meet a link to.`;
}
