// The digests by which a run notes which scenarios and human checks the project had.
import { type Scenario, type ScenarioRef, scenarioName } from '../core/scenario.js';
import { sha256 } from '../core/text.js';

/** Enough of a question to tell it from others, and short of where a long one is cut. */
export function wordingOf(question: string): string {
  return question.slice(0, 2000);
}

/** With no slot, the scenario's own entry. */
export function placeEntry(ref: ScenarioRef, slot = ''): string {
  return sha256(`${scenarioName(ref)}\0${slot}`, 10);
}

export function checkEntry(place: string, question: string): string {
  return `${place}:${sha256(wordingOf(question), 6)}`;
}

export function inventoryOf(scenarios: Scenario[]): string[] {
  return scenarios.flatMap(({ ref, checks }) => [
    placeEntry(ref),
    ...checks.filter(({ kind }) => kind === 'human').map(({ slot, text }) => checkEntry(placeEntry(ref, slot), text)),
  ]);
}

export function inventoryId(entries: string[]): string {
  return sha256(entries.join(), 16);
}
