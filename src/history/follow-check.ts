// Finds the check of an earlier capture among today's scenarios, through moves, renames, renumbering and rewording.
import { bareId, builtInStep, claimOn } from '../core/check-id.js';
import type { Attempt, Capture } from '../core/records.js';
import { type Scenario, type Step, scenarioName } from '../core/scenario.js';
import { ensure, groupBy } from '../core/text.js';
import type { History } from './history.js';
import { entryAt, placeEntry, wordingOf } from './inventory.js';

/** A check of today's features. A custom step's check is known by its scenario and slot alone. */
export interface Home {
  scenario: Scenario;
  slot: string;
}

export interface Followed {
  /** Several if nothing tells them apart, and none if the check was deleted. */
  homes: Home[];
  /** 0 for the check in its old place; more for each step further from it. */
  distance: number;
  /** The homes are only like the check, so a pass there cannot speak for it anywhere else. */
  guessed: boolean;
}

interface Planned extends Home {
  id: string;
  wording: string;
  place: string;
  entry: string;
}

interface Then {
  capture: Capture;
  attempt: Attempt;
  /** The project's inventory at the time, and the places in it. */
  had: Set<string>;
  guess: Guess;
}

/** How far a likeness is followed. A check that a run has found deleted is looked for only `nearby`: in a renamed scenario. */
export type Guess = 'never' | 'nearby' | 'anywhere';

/** If more checks than this fit equally well, only those closest to the old line are taken. */
const MOST_HOMES = 20;

function closest<T extends Home>(homes: T[], { scenario: old }: Attempt): T[] {
  const distance = ({ scenario }: Home): number => Math.abs(scenario.ref.line - old.line);
  return homes.length > MOST_HOMES ? homes.toSorted((a, b) => distance(a) - distance(b)).slice(0, MOST_HOMES) : homes;
}

function best<T>(candidates: T[], score: (candidate: T) => number): T[] {
  const scores = candidates.map(score);
  const most = scores.reduce((a, b) => Math.max(a, b), 0);
  return candidates.filter((_candidate, index) => scores[index] === most);
}

function likeness({ ref, stepsHash }: Scenario, { scenario: old, stepsHash: oldSteps }: Attempt): number {
  const strong = Number(ref.title === old.title) + Number(stepsHash === oldSteps) + Number(ref.rule === old.rule);
  return (
    2 * strong + Number(ref.example === old.example) + Number(ref.role === old.role) + Number(ref.file === old.file)
  );
}

function isCustom({ body }: Step): boolean {
  return builtInStep(body) === null;
}

/** The id that a custom step has today, if it is the capture's step with at most its id changed. */
function idIn(step: Step, { stepText, checkId }: Capture): string | null {
  const id = bareId(checkId);
  if (stepText.endsWith(` ${step.body}`)) return id;
  const words = step.body.split(' ');
  const old = stepText.split(' ').slice(-words.length);
  const [at, ...more] = words.flatMap((word, index) => (word === old[index] ? [] : index));
  const bare = (word = ''): string => bareId(word.replace(/^["']|["']$/g, ''));
  const isNumber = at !== undefined && more.length === 0 && bare(old[at]) === id && /\d/.test(id);
  return isNumber ? bare(words[at]) : null;
}

function firstFound(sure: (() => Home[])[], guesses: (() => Home[])[]): Followed {
  for (const [distance, find] of [...sure, ...guesses].entries()) {
    const homes = find();
    if (homes.length > 0) return { homes, distance, guessed: distance >= sure.length };
  }
  return { homes: [], distance: Number.POSITIVE_INFINITY, guessed: false };
}

function firstLineOf(wording: string): string {
  return wording.split('\n', 1)[0] ?? '';
}

export class CheckFollower {
  readonly #history: History;
  readonly #scenarios: Scenario[];
  readonly #byName: Map<string, Scenario[]>;
  readonly #planned = new Map<Scenario, Planned[]>();
  readonly #followed = new Map<string, Followed>();
  readonly #inventories = new Map<string, Set<string>>();
  /** By inventory: today's checks that it does not list. */
  readonly #arrivals = new Map<Set<string>, Planned[]>();

  constructor(history: History, scenarios: Scenario[]) {
    this.#history = history;
    this.#scenarios = scenarios;
    this.#byName = groupBy(scenarios, ({ ref }) => scenarioName(ref));
  }

  #checksOf(scenario: Scenario): Planned[] {
    return ensure(this.#planned, scenario, () =>
      scenario.checks
        .filter(({ kind }) => kind === 'human')
        .map(({ id, slot, text }) => {
          const place = placeEntry(scenario.ref, slot);
          return { scenario, slot, id, wording: wordingOf(text), place, entry: entryAt(place, text) };
        }),
    );
  }

  #had(inventory = ''): Set<string> {
    return ensure(this.#inventories, inventory, () => {
      const entries = this.#history.get('inventory', inventory)?.entries ?? [];
      return new Set([...entries, ...entries.map((entry) => entry.split(':', 1)[0] ?? '')]);
    });
  }

  /** The scenario under its old name, and any that has taken over its steps. Rows that cannot be told between look-alikes belong to them all. */
  #namesakes({ attempt, had }: Then): Scenario[] {
    const old = attempt.scenario;
    if (old.twin < 0) return this.#scenarios.filter(({ ref }) => ref.file === old.file && ref.title === old.title);
    const twins = this.#byName.get(scenarioName(old)) ?? [];
    const named = best(twins, (twin) => 2 * likeness(twin, attempt) + Number(twin.ref.twin === old.twin));
    const hasOldSteps = ({ stepsHash }: Scenario): boolean => stepsHash === attempt.stepsHash;
    if (named.length === 0 || named.some(hasOldSteps)) return named;
    const hadThem = ({ ref, stepsHash }: Scenario): boolean => had.has(entryAt(placeEntry(ref), stepsHash));
    return [
      ...named,
      ...this.#scenarios.filter((other) => hasOldSteps(other) && other.ref.example === old.example && !hadThem(other)),
    ];
  }

  #followPlanned(then: Then): Followed {
    const { capture, attempt, had, guess } = then;
    const [id, wording, { slot }] = [bareId(capture.checkId), wordingOf(capture.question), capture];
    const namesakes = this.#namesakes(then);
    const near = namesakes.flatMap((scenario) => this.#checksOf(scenario));
    const arrivals = (): Planned[] =>
      ensure(this.#arrivals, had, () =>
        this.#scenarios.flatMap((scenario) => this.#checksOf(scenario)).filter(({ entry }) => !had.has(entry)),
      );
    const likest = (test: (check: Planned) => boolean): Home[] =>
      closest(
        best(
          arrivals().filter(test),
          (check) =>
            likeness(check.scenario, attempt) + 2 * (Number(check.id === id) + Number(check.wording === wording)),
        ),
        attempt,
      );
    const isNewPlace = ({ place }: Planned): boolean => !had.has(place);
    const isCloseBy = ({ scenario }: Planned): boolean =>
      namesakes.length > 0
        ? namesakes.includes(scenario)
        : scenario.ref.file === attempt.scenario.file || scenario.ref.title === attempt.scenario.title;
    const mayHold = ({ problem, steps }: Scenario): boolean =>
      problem !== undefined || steps.some((step) => isCustom(step) && claimOn(step.body, id) > 0);
    const mayGuess = (check: Planned): boolean =>
      guess === 'anywhere' || (guess === 'nearby' && namesakes.length === 0 && isCloseBy(check));
    const inOldPlace = near.filter((check) => check.slot === slot);
    // Its number may have gone to another check, while it moved on.
    const rivals = (): Home[] => [
      ...near.filter(
        (check) => check.slot !== slot && !had.has(check.entry) && firstLineOf(check.wording) === firstLineOf(wording),
      ),
      ...likest(
        (check) => check.wording === wording && (check.id === id || (inOldPlace.length > 0 && guess !== 'never')),
      ),
    ];
    return firstFound(
      [
        () => inOldPlace.filter((check) => check.wording === wording),
        () => near.filter((check) => check.wording === wording && !had.has(check.entry)),
        () => [...inOldPlace, ...rivals()],
        () => namesakes.filter(mayHold).map((scenario) => ({ scenario, slot })),
      ],
      [
        () =>
          likest((check) => mayGuess(check) && (check.wording === wording || (isNewPlace(check) && check.id === id))),
        () => likest((check) => guess === 'anywhere' && isNewPlace(check) && isCloseBy(check)),
      ],
    );
  }

  #followCustom(then: Then): Followed {
    const { capture, attempt, had, guess } = then;
    const { slot, stepText } = capture;
    const id = bareId(slot);
    const namesakes = this.#namesakes(then);
    const withStep = (scenarios: Scenario[]): Home[] =>
      scenarios.flatMap((scenario) => {
        const steps = scenario.steps.filter((step) => !attempt.steps.includes(step.text) || step.text === stepText);
        const ids = steps.flatMap((step) => idIn(step, capture) ?? []);
        return ids.length > 0 ? { scenario, slot: ids.includes(id) ? slot : (ids[0] ?? slot) } : [];
      });
    // Only where the feature itself named the check does deleting a step delete the check.
    const wasNamed = attempt.steps.includes(stepText) && claimOn(stepText.replace(/^\S+ /, ''), id) > 0;
    const mayAsk = ({ steps }: Scenario): boolean =>
      !wasNamed ||
      steps.some((step) => claimOn(step.body, id) > 0 || (isCustom(step) && !attempt.steps.includes(step.text)));
    const isNew = ({ ref }: Scenario): boolean => !had.has(placeEntry(ref));
    const isCloseBy = ({ ref }: Scenario): boolean =>
      guess === 'anywhere' && (ref.file === attempt.scenario.file || ref.title === attempt.scenario.title);
    const likest = (homes: Home[]): Home[] =>
      closest(
        best(homes, ({ scenario }) => likeness(scenario, attempt)),
        attempt,
      );
    const inPlace = (scenario: Scenario): Home => ({ scenario, slot });
    const successors = (): Scenario[] => (namesakes.length > 0 ? [] : this.#scenarios.filter(isNew));
    return firstFound(
      [() => withStep(namesakes), () => namesakes.filter(mayAsk).map(inPlace), () => likest(withStep(successors()))],
      [
        () => likest(successors().filter(isCloseBy).filter(mayAsk).map(inPlace)),
        () => (wasNamed && guess === 'anywhere' && namesakes.length > 0 ? likest(withStep(this.#scenarios)) : []),
      ],
    );
  }

  follow(capture: Capture, guess: Guess): Followed {
    return ensure(this.#followed, `${capture.id} ${guess}`, () => {
      const attempt = this.#history.attemptOf(capture);
      if (!attempt) return firstFound([], []);
      const then = { capture, attempt, guess, had: this.#had(this.#history.partOf(capture)?.inventory) };
      return capture.planned ? this.#followPlanned(then) : this.#followCustom(then);
    });
  }
}
