// An `I` on a change is one issue, however many screens have it.

import { bareId } from '../core/check-id.js';
import { type Capture, type ChangeDecision, UNKNOWN_CODE } from '../core/records.js';
import { type ScenarioRef, scenarioLabel } from '../core/scenario.js';
import { groupBy, plural } from '../core/text.js';
import { checkKeyOf } from '../history/causes.js';
import type { History } from '../history/history.js';
import { stands } from '../history/verdicts.js';
import type { Redact } from '../secrets/registry.js';

/** The decision that a finding stands for. */
export interface DecidedChange {
  id: string;
  words: string[];
  screens: { checkId: string; scenario: ScenarioRef }[];
}

/** Equal where two people, who did not know of each other, decided the same changes. */
export function subjectOf({ code, run, causes }: ChangeDecision): string {
  return [code === UNKNOWN_CODE ? run : code, ...causes.map(({ key }) => key).sort()].join();
}

export function wordsOf({ causes }: ChangeDecision): string[] {
  return [...new Set(causes.map(({ text }) => text))];
}

/** With no `captures`, it has each screen on which a verdict rests on it. */
export function decidedChange(
  history: History,
  decision: ChangeDecision,
  redact: Redact,
  captures: Capture[] = history
    .naming(decision.id, 'verdict')
    .flatMap((verdict) => (stands(history, verdict) && history.get('capture', verdict.capture)) || []),
): DecidedChange {
  const checks = groupBy(captures, (capture) => checkKeyOf(history, capture));
  const screens = [...checks.values()].flatMap(([capture]) => {
    const scenario = capture && history.attemptOf(capture)?.scenario;
    return capture && scenario ? { checkId: bareId(capture.checkId), scenario } : [];
  });
  return { id: decision.id, words: wordsOf(decision).map(redact), screens };
}

export function screenNames({ screens }: DecidedChange): string[] {
  return screens.map(({ checkId, scenario }) => `${checkId} in ${scenarioLabel(scenario)}`);
}

/** `On 2 screens: 1.01 in Sign in; 2.01 in Basket` */
export function screensText(change: DecidedChange): string {
  return `On ${plural(change.screens.length, 'screen')}: ${screenNames(change).join('; ')}`;
}
