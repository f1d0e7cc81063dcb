// Steps, checks, dates and states in words for a client, who has never seen Gherkin.
import { afterId, builtInStep, wordsOfCheck } from '../../core/check-id.js';
import { isSelector, unquoted } from '../../core/quote.js';
import type { Capture, Verdict } from '../../core/records.js';
import { NO_ROLE, type PlannedCheck, type Scenario, type ScenarioRef, scenarioLabel } from '../../core/scenario.js';
import { groupBy } from '../../core/text.js';
import { importedWords } from '../../core/verdict.js';
import type { CheckStatus } from '../../history/check-status.js';
import type { ScenarioStatus, Status } from '../../history/status.js';

export type Tone = 'good' | 'bad' | 'warn';

export const STATUS_WORDS: Record<Status, [label: string, tone: Tone]> = {
  clean: ['Passed', 'good'],
  'has-issues': ['Has a problem', 'bad'],
  stale: ['Out of date', 'warn'],
  unverdicted: ['Not fully checked', 'warn'],
};

/** `basket-total: is it right?` gives `basket total: is it right?` */
export function questionWords(question: string): string {
  return question.replace(/^[\p{Ll}\d]+(?:[-_][\p{Ll}\d]+)+(?=:\s|$)/u, (slug) => slug.replace(/[-_]/g, ' '));
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|(?<!\S)'(?:[^'\\]|\\.)*'|[“„][^“”]*[”“]`;
const NAMED = new RegExp(
  String.raw`(\b(?:shows?|contains?|value|with|choose|type|for|as|row|item) )?(\bthe (?:field |text of )?)?(${QUOTED})`,
  'g',
);
/** A step tries a name as a selector last, so "report.csv" and "#1042" are most likely words on the page. */
const SELECTOR =
  /^(?:[#.][a-z_]|\[|\/\/|[a-z][a-z\d-]*(?:[#[]\S| > |:[a-z-]+\()|(?:a|button|div|form|input|li|span|table|td|tr|ul)\.)/i;

/** A selector means nothing to a client. What a step looks for or types is text, whatever it looks like. */
export function withoutSelectors(step: string): string {
  return step.replace(
    NAMED,
    (all, beforeText: string | undefined, the: string | undefined, quoted: string, at: number) => {
      const name = unquoted(quoted);
      if (!isSelector(name) && (beforeText || !SELECTOR.test(name))) return all;
      const before = `${beforeText ?? ''}${the?.includes('text') ? the : ''}`;
      if (/ in $/.test(step.slice(0, at))) return 'one part of the page';
      return the?.includes('field')
        ? 'one field'
        : `${before}${/\d $/.test(step.slice(0, at)) ? 'items of one kind' : 'one element'}`;
    },
  );
}

/** `body` is a step without its keyword. Of a check, only what it says is left. */
export function stepWords(body: string): string {
  const { kind, argument = '' } = builtInStep(body) ?? {};
  if (!kind) return withoutSelectors(body);
  if (kind === 'checklist') return 'a checklist that a person works through';
  const trailing = kind === 'auto' ? withoutSelectors(wordsOfCheck(body)) : '';
  const name = questionWords(afterId(argument));
  // So few words are only the value that the check looks for.
  const parts = trailing.split(' ').length > 3 ? [trailing] : [name, trailing];
  return parts.filter(Boolean).join(': ') || `check ${argument}`;
}

export function checkWords({ steps }: Scenario, { kind, line, text }: PlannedCheck): string {
  const body = kind === 'auto' && steps.find((step) => step.line === line)?.body;
  return body ? stepWords(body) : questionWords(text);
}

/** Gives each scenario a name that no other has. */
export function distinctNames(
  refs: ScenarioRef[],
  place: (ref: ScenarioRef, at: number) => string,
): (ref: ScenarioRef) => string {
  let names = new Map(refs.map((ref) => [ref, scenarioLabel(ref)]));
  const tellers: ((ref: ScenarioRef, at: number) => string)[] = [
    ({ rule }) => rule ?? '',
    ({ role }) => (role === NO_ROLE ? '' : `as ${role}`),
    place,
    (_ref, at) => `no. ${at + 1}`,
  ];
  for (const tell of tellers) {
    const before = names;
    const renamed = [...groupBy(refs, (ref) => before.get(ref))].flatMap(([name, same]) => {
      const helps = new Set(same.map(tell)).size > 1;
      return same.map((ref, at) => [ref, helps && tell(ref, at) ? `${name} (${tell(ref, at)})` : `${name}`] as const);
    });
    names = new Map(renamed);
  }
  return (ref) => names.get(ref) ?? scenarioLabel(ref);
}

/** `26 December 2026` */
export function dayWords(at: string): string {
  const date = new Date(at);
  return Number.isNaN(date.getTime())
    ? 'an unknown day'
    : date.toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' });
}

/** `26 December 2026 at 14:03 UTC` */
export function momentWords(at: string): string {
  return `${dayWords(at)}${Number.isNaN(Date.parse(at)) ? '' : ` at ${new Date(at).toISOString().slice(11, 16)} UTC`}`;
}

type Signed = Pick<Verdict, 'by' | 'at'> & { source?: string; imported?: { by: string | null } };

/** `by Ada on 26 December 2026 at 14:03 UTC` */
export function signedWords({ by, at, source, imported }: Signed): string {
  const who = source === 'claude' ? 'an AI model' : (by ?? 'an unnamed reviewer');
  return `by ${who} on ${momentWords(at)}${imported ? ` (${importedWords(imported)})` : ''}`;
}

/** `Chromium 156`. Only a capture knows the version. */
export function browserWords(engine: string | undefined, capture?: Capture): string | undefined {
  const name = /^[a-z]+ \d+/.exec(capture?.facts?.environment ?? '')?.[0] ?? engine;
  return name?.replace(/^./, (first) => first.toUpperCase()).replace('Webkit', 'WebKit');
}

const CHECK_CAUSES: Record<NonNullable<CheckStatus['cause']>, string> = {
  issue: 'It has an open issue.',
  'never-judged': 'Nobody has judged this yet.',
  edited: 'The check has been edited since it was last judged.',
  waiting: 'The screen is waiting for a reviewer.',
  model: 'Only an AI model has looked at it. A person has yet to judge it.',
  rejected: 'This screen was rejected before, and has not been passed since.',
  retired: 'The screen has gone back to how it looked in an earlier version, and nobody has judged that yet.',
  damage: 'Part of the record is damaged, so an earlier verdict is not trusted.',
  'other-code': 'It was judged on another version, and has not been confirmed on this one.',
  'unjudged-screen': 'This version has shown a screen that nobody has judged.',
};

export function showsUnjudgedScreen({ cause, waiting }: CheckStatus): boolean {
  return cause === 'unjudged-screen' || (cause === 'other-code' && waiting.at(-1)?.differs === true);
}

export function whyNotPassed(status: CheckStatus): string {
  return CHECK_CAUSES[showsUnjudgedScreen(status) ? 'unjudged-screen' : (status.cause ?? 'never-judged')];
}

/** Null where the checks say it all. */
export function whyNotClean({ cause, attempts }: ScenarioStatus): string | null {
  const words = {
    failed: null,
    unplannable: 'Its checklist cannot be read.',
    'no-steps': 'It has no steps yet.',
    'never-ended': attempts.length > 0 ? 'It has never been run to its end.' : 'It has never been run.',
    damage: 'Part of the record is damaged, so it has to be run again.',
    'checks-not-run': 'Some of its automatic checks have not been run.',
    'all-skipped': 'The reviewer skipped all of its checks.',
    'other-code': 'It was last run on another version.',
    pruned: 'Its runs on this version have been removed from the record.',
    'steps-edited': 'It has been edited since it was last run.',
  };
  return cause ? words[cause] : null;
}
