// The digests by which a run notes which scenarios and human checks the project had.

import { sha256 } from '../core/ids.js';
import { keyInAnyView, type Scenario, type ScenarioRef, scenarioName } from '../core/scenario.js';

/** Enough of a question to tell it from others, and short of where a long one is cut. */
export function wordingOf(question: string): string {
  return question.slice(0, 2000);
}

/** With no slot, that of the scenario itself. */
export function placeEntry(ref: ScenarioRef, slot = ''): string {
  return sha256(`${scenarioName(ref)}\0${slot}`, 10);
}

/** `wording` is a check's question, or the hash of a scenario's steps. */
export function entryAt(place: string, wording: string): string {
  return `${place}:${sha256(wordingOf(wording), 6)}`;
}

export function inventoryOf(scenarios: Scenario[]): string[] {
  const once = new Map(scenarios.map((scenario) => [keyInAnyView(scenario.ref), scenario]));
  return [...once.values()].flatMap(({ ref, checks, stepsHash }) => [
    entryAt(placeEntry(ref), stepsHash),
    ...checks.filter(({ kind }) => kind === 'human').map(({ slot, text }) => entryAt(placeEntry(ref, slot), text)),
  ]);
}

export function inventoryId(entries: string[]): string {
  return sha256(entries.join(), 16);
}
