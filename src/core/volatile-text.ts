// The rules for text that differs from run to run. They are used in the page and outside it.

/** A kind or a `/regular expression/`, perhaps only inside the elements that a selector matches. */
export type VolatileRule = string | { text: string; within: string };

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
const START = '(?<![\\p{L}\\p{N}])';
const END = '(?![\\p{L}\\p{N}])';

/** Where two kinds match the same text, the earlier one has it. */
const PATTERNS = {
  uuid: [`${START}[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}${END}`, 'i'],
  'relative-time': [`${START}(?:${PAST}|(?<future>${FUTURE}))${END}`, 'i'],
  date: [`${START}(?:${WEEKDAY})?(?:${DATES.join('|')})(?:${END}|(?=T\\d))`, 'i'],
  time: [
    `(?:${START}|(?<=\\dT))(?:2[0-3]|[01]?\\d):[0-5]\\d(?::[0-5]\\d(?:[.,]\\d+)?)?(?: ?(?:[ap]m|[ap]\\.m\\.)|Z|[+-]\\d\\d:?\\d\\d)?${END}`,
    'i',
  ],
  'hex-id': [`${START}(?:[0-9a-f]{7,}|[0-9A-F]{7,})${END}`, ''],
  duration: [`(?<![\\p{L}\\p{N}\\p{Sc}.,])${LENGTH}(?:,? ?${LENGTH})*${END}`, ''],
} as const;

export type Kind = keyof typeof PATTERNS;
export const KINDS = Object.keys(PATTERNS) as Kind[];

export interface Span {
  start: number;
  end: number;
  placeholder: string;
  /** False for a hex id that may as well be a number or a word, such as 1250000 or "defaced". */
  sure: boolean;
}

export function textOf(rule: VolatileRule): string {
  return typeof rule === 'string' ? rule : rule.text;
}

export function isKind(text: string): text is Kind {
  return Object.hasOwn(PATTERNS, text);
}

const compiled = new Map<string, RegExp>();

/** Throws for anything but a kind or a regular expression between slashes. */
export function patternOf(text: string): RegExp {
  const known = compiled.get(text);
  if (known) return known;
  const [, source, flags] = /^\/(.+)\/([gimsu]*)$/s.exec(text) ?? [];
  if (!isKind(text) && !source) throw new SyntaxError('It is neither a kind nor a regular expression between slashes');
  const pattern = isKind(text)
    ? new RegExp(PATTERNS[text][0].replaceAll(' ?', '\\s?').replaceAll(' ', '\\s+'), `gu${PATTERNS[text][1]}`)
    : new RegExp(source ?? '', `g${flags?.replace('g', '')}`);
  compiled.set(text, pattern);
  return pattern;
}

/** The places that the rules match, in order and without overlap. The caller has seen to `within`. */
export function volatileSpans(text: string, rules: readonly VolatileRule[]): Span[] {
  const spans: Span[] = [];
  const taken = new Uint8Array(text.length);
  const rank = (rule: string): number => (KINDS as string[]).indexOf(rule);
  for (const rule of rules.map(textOf).sort((a, b) => rank(a) - rank(b))) {
    for (const { 0: found, index: start, groups } of text.matchAll(patternOf(rule))) {
      const end = start + found.length;
      if (!found.trim() || taken.subarray(start, end).includes(1)) continue;
      taken.fill(1, start, end);
      const sure = rule !== 'hex-id' || (/\d/.test(found) && /\D/.test(found));
      const placeholder = !isKind(rule) ? '[text]' : groups?.future ? FUTURE_PLACEHOLDER : `[${rule}]`;
      spans.push({ start, end, placeholder, sure });
    }
  }
  return spans.sort((a, b) => a.start - b.start);
}

export function withPlaceholders(text: string, spans: Pick<Span, 'start' | 'end' | 'placeholder'>[]): string {
  const pieces = spans.map(({ start, placeholder }, at) => text.slice(spans[at - 1]?.end ?? 0, start) + placeholder);
  return pieces.join('') + text.slice(spans.at(-1)?.end ?? 0);
}

export function steadied(text: string, rules: readonly VolatileRule[]): string {
  return withPlaceholders(
    text,
    volatileSpans(text, rules).filter(({ sure }) => sure),
  );
}

/** Whether two texts differ in volatile text at most. What may be a number counts as an id only opposite a sure one. */
export function sameButVolatile(a: string, b: string, rules: readonly VolatileRule[]): boolean {
  const [inA, inB] = [volatileSpans(a, rules), volatileSpans(b, rules)];
  const agrees = ({ start, end, sure }: Span, at: number): boolean =>
    sure || inB[at]?.sure || a.slice(start, end) === b.slice(inB[at]?.start, inB[at]?.end);
  return withPlaceholders(a, inA) === withPlaceholders(b, inB) && inA.length === inB.length && inA.every(agrees);
}

export function countFutureTimes(text: string, rules: readonly VolatileRule[]): number {
  return volatileSpans(text, rules).filter(({ placeholder }) => placeholder === FUTURE_PLACEHOLDER).length;
}

/** The pieces of these texts that the rules would replace. */
export function matchedTexts(texts: string[], rules: readonly VolatileRule[]): string[] {
  return texts.flatMap((text) =>
    volatileSpans(text, rules).flatMap(({ start, end, sure }) => (sure ? text.slice(start, end) : [])),
  );
}
