// The rules for text that differs from run to run. They are used in the page and outside it.
import { datesIn, knownLanguage, lengthsOfTimeIn, relativeTimesIn, timesIn } from './intl-forms.js';
import { ensure } from './text.js';

/** A kind or a `/regular expression/`, perhaps only inside the elements that a selector matches. */
export type VolatileRule = string | { text: string; within: string };

/** A value that a scenario has remembered or made up. */
export type ValueRule = Pick<Span, 'placeholder' | 'sure'> & { pattern: string };

/** The rules for a text, and the languages that it may be in. */
export type TextRules = readonly (VolatileRule | ValueRule | { language: string })[];

// These forms count in any language, as stored passes rest on them. All others come from `Intl`.
const UNIT = '(?:(?:second|sec|minute|min|hour|hr|day|week|month|year|yr|moment)s?|mo|[smhdwy])';
const AMOUNT = `(?:(?:about|almost|over|less than|under) )?(?:\\d+ ?|(?:an?|one|a few|few|half an?) )${UNIT}(?:,? (?:and )?\\d+ ?${UNIT})*`;
const PERIOD = '(?:minute|hour|week|month|year)';
/** The present counts as the past, as "just now" turns into "a minute ago" by itself. */
const PAST = `${AMOUNT} ago|(?:just |right )?now|today|yesterday|(?:moments|seconds) ago|(?:last|this) ${PERIOD}`;
const FUTURE = `${AMOUNT} from now|in (?!${AMOUNT} ago)${AMOUNT}|tomorrow|next ${PERIOD}`;
const FUTURE_PLACEHOLDER = '[future-time]';
const MONTH =
  '(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\\.?';
const WEEKDAY = '(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs?)?|Fri|Sat(?:ur)?|Sun)(?:day)?\\.?,? ';
const DAY = '(?:3[01]|[12]\\d|0?[1-9])';
const DATES = [
  `\\d{4}([-/.])(?:1[0-2]|0?[1-9])\\1${DAY}`,
  `${DAY}[-/]${DAY}[-/](?:\\d{4}|\\d\\d)`,
  `${DAY}\\.${DAY}\\.\\d{4}`,
  `${MONTH} ${DAY}(?:st|nd|rd|th)?(?:,? \\d{4})?`,
  `${DAY}(?:st|nd|rd|th|\\.)?(?:-| )${MONTH}(?:,?(?:-| )\\d{4})?`,
];
const LENGTH = '\\d+(?:[.,]\\d+)? ?(?:[nµμum]?s|(?:millisecond|second|sec|minute|min|hour|hr)s?|[mh])';
/** In these scripts no space parts a word from what follows it. */
const UNSPACED = '[\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{sc=Hang}\\p{sc=Thai}\\p{sc=Laoo}\\p{sc=Khmr}\\p{sc=Mymr}]';
const START = `(?:(?<![\\p{L}\\p{N}])|(?<=${UNSPACED})|(?=${UNSPACED}))`;
const END = `(?:(?![\\p{L}\\p{M}\\p{N}])|(?=${UNSPACED})|(?<=${UNSPACED}))`;

const alone = (source: string): string => `${START}(?:${source})${END}`;
const spaced = (source: string): string => source.replaceAll(' ?', '\\s?').replaceAll(' ', '\\s+');
const lengths = (one: string): string => `(?<![\\p{Sc}.,])${alone(`${one}(?:,?\\s?${one})*`)}`;

/** Where two kinds match the same text, the earlier one has it. */
const PATTERNS = {
  uuid: [alone('[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}'), 'i'],
  'relative-time': [alone(`${PAST}|(?<future>${FUTURE})`), 'i'],
  date: [`${START}(?:${WEEKDAY})?(?:${DATES.join('|')})(?:${END}|(?=T\\d))`, 'i'],
  time: [
    `(?:${START}|(?<=\\dT))(?:2[0-3]|[01]?\\d):[0-5]\\d(?::[0-5]\\d(?:[.,]\\d+)?)?(?: ?(?:[ap]m|[ap]\\.m\\.)|Z|[+-]\\d\\d:?\\d\\d)?${END}`,
    'i',
  ],
  'hex-id': [alone('[0-9a-f]{7,}|[0-9A-F]{7,}'), ''],
  duration: [lengths(LENGTH), ''],
} as const;

export type Kind = keyof typeof PATTERNS;
export const KINDS = Object.keys(PATTERNS) as Kind[];

const IN_LANGUAGE: Partial<Record<Kind, (language: string) => string[]>> = {
  'relative-time': (language) => {
    const { past, future } = relativeTimesIn(language);
    return [alone(past), alone(`(?<future>${future})`)];
  },
  date: (language) => [alone(datesIn(language))],
  time: (language) => [alone(timesIn(language))],
  duration: (language) => [lengths(lengthsOfTimeIn(language))],
};

export interface Span {
  start: number;
  end: number;
  placeholder: string;
  /** False for an earlier capture's value, and for a hex id that may as well be a number or a word, such as "defaced". */
  sure: boolean;
}

export function textOf(rule: VolatileRule): string {
  return typeof rule === 'string' ? rule : rule.text;
}

export function isKind(text: string): text is Kind {
  return Object.hasOwn(PATTERNS, text);
}

export function inLanguages(rules: TextRules, languages: readonly string[] = []): TextRules {
  return [...rules, ...languages.map((language) => ({ language }))];
}

/** Without those that hold only within elements which the text is not in. */
export function rulesWithin(rules: TextRules, isIn: (selector: string) => boolean = () => false): TextRules {
  return rules.filter((rule) => typeof rule === 'string' || !('within' in rule) || isIn(rule.within));
}

const learnt = new Map<string, RegExp[]>();

function patternsIn(tag: string, kind: Kind): RegExp[] {
  return ensure(learnt, `${kind} ${tag}`, () => {
    const language = knownLanguage(tag);
    const sources = (language && IN_LANGUAGE[kind]?.(language)) || [];
    return sources.map((source) => new RegExp(source, `gu${PATTERNS[kind][1]}`));
  });
}

const compiled = new Map<string, RegExp>();

/** Throws for anything but a kind or a regular expression between slashes. */
export function patternOf(text: string): RegExp {
  const known = compiled.get(text);
  if (known) return known;
  const [, source, flags] = /^\/(.+)\/([gimsu]*)$/s.exec(text) ?? [];
  if (!isKind(text) && !source) throw new SyntaxError('It is neither a kind nor a regular expression between slashes');
  const pattern = isKind(text)
    ? new RegExp(spaced(PATTERNS[text][0]), `gu${PATTERNS[text][1]}`)
    : new RegExp(source ?? '', `g${flags?.replace('g', '')}`);
  compiled.set(text, pattern);
  return pattern;
}

/** `matchAll` would copy the pattern for each text, which is slow for a long one. */
function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  return text.search(pattern) === -1 ? [] : [...text.matchAll(pattern)];
}

/** The places that the rules match, in order and without overlap. The caller has seen to `within`. */
export function volatileSpans(text: string, rules: TextRules): Span[] {
  const spans: Span[] = [];
  const taken = new Uint8Array(text.length);
  const rank = (rule: string): number => (KINDS as string[]).indexOf(rule);
  const texts = rules.flatMap((rule) => (typeof rule === 'string' || 'text' in rule ? textOf(rule) : []));
  const languages = rules.flatMap((rule) => (typeof rule !== 'string' && 'language' in rule ? rule.language : []));
  const claim = ({ 0: found, index: start }: RegExpExecArray, placeholder: string, sure: boolean): void => {
    const end = start + found.length;
    if (!found.trim() || taken.subarray(start, end).includes(1)) return;
    taken.fill(1, start, end);
    spans.push({ start, end, placeholder, sure });
  };
  for (const rule of texts.sort((a, b) => rank(a) - rank(b))) {
    const patterns = [patternOf(rule), ...languages.flatMap((tag) => (isKind(rule) ? patternsIn(tag, rule) : []))];
    // The longest has it, so "Signed in 3 days ago" lies in the past.
    const all = patterns.flatMap((pattern) => matchesOf(pattern, text)).sort((a, b) => b[0].length - a[0].length);
    for (const match of all) {
      const sure = rule !== 'hex-id' || (/\d/.test(match[0]) && /\D/.test(match[0]));
      claim(match, !isKind(rule) ? '[text]' : match.groups?.future ? FUTURE_PLACEHOLDER : `[${rule}]`, sure);
    }
  }
  for (const rule of rules)
    if (typeof rule !== 'string' && 'pattern' in rule)
      for (const match of matchesOf(patternOf(`/${rule.pattern}/iu`), text)) claim(match, rule.placeholder, rule.sure);
  return spans.sort((a, b) => a.start - b.start);
}

export function withPlaceholders(text: string, spans: Pick<Span, 'start' | 'end' | 'placeholder'>[]): string {
  const pieces = spans.map(({ start, placeholder }, at) => text.slice(spans[at - 1]?.end ?? 0, start) + placeholder);
  return pieces.join('') + text.slice(spans.at(-1)?.end ?? 0);
}

export function steadied(text: string, rules: TextRules): string {
  return withPlaceholders(
    text,
    volatileSpans(text, rules).filter(({ sure }) => sure),
  );
}

/** Whether two texts differ in volatile text at most. What may be a number counts as an id only opposite a sure one. */
export function sameButVolatile(a: string, b: string, rules: TextRules): boolean {
  const [inA, inB] = [volatileSpans(a, rules), volatileSpans(b, rules)];
  const agrees = ({ start, end, sure }: Span, at: number): boolean =>
    sure || inB[at]?.sure || a.slice(start, end) === b.slice(inB[at]?.start, inB[at]?.end);
  return withPlaceholders(a, inA) === withPlaceholders(b, inB) && inA.length === inB.length && inA.every(agrees);
}

export function countFutureTimes(text: string, rules: TextRules): number {
  return volatileSpans(text, rules).filter(({ placeholder }) => placeholder === FUTURE_PLACEHOLDER).length;
}

/** The pieces of these texts that the rules would replace. */
export function matchedTexts(texts: string[], rules: TextRules): string[] {
  return texts.flatMap((text) =>
    volatileSpans(text, rules).flatMap(({ start, end, sure }) => (sure ? text.slice(start, end) : [])),
  );
}
