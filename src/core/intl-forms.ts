// How a language writes dates, times and amounts, as sources of regular expressions. All of it is learnt from `Intl`.

interface Part {
  type: string;
  value: string;
}

const DIRECTION_MARKS = /[\u200e\u200f\u061c]/g;
const MARK = '[\\u200e\\u200f\\u061c]?';
const GAP = '[\\s\\u200e\\u200f\\u061c]{0,3}';
const NUMBER = '\\p{Nd}+(?:[.,]\\p{Nd}+)?';
const OTHER_DIGITS = '[^\\P{Nd}0-9]{1,2}';
const FIELDS: Partial<Record<string, string>> = {
  integer: NUMBER,
  month: `(?:1[0-2]|0?[1-9]|${OTHER_DIGITS})`,
  day: `(?:3[01]|[12]\\d|0?[1-9]|${OTHER_DIGITS})`,
  hour: `(?:2[0-4]|[01]?\\d|${OTHER_DIGITS})`,
  minute: `(?:[0-5]\\d|${OTHER_DIGITS})`,
  second: `(?:[0-5]\\d|${OTHER_DIGITS})`,
};
/** One for each plural form of any language. */
const COUNTS = [1, 2, 3, 5, 11, 21, 100];
const UNITS = ['second', 'minute', 'hour', 'day', 'week', 'month', 'quarter', 'year'] as const;
/** Between them they have each month, each day of the week and each part of the day. */
const MOMENTS = Array.from({ length: 12 }, (_moment, at) => Date.UTC(2026, at, 1, at * 2, 4, 5));

const textOf = (parts: Part[]): string => parts.map(({ value }) => value).join('');
const hasWord = (parts: Part[]): boolean => /\p{L}/u.test(textOf(parts));
const has = (parts: Part[], type: string): boolean => parts.some((part) => part.type === type);

function spelled(text: string): string {
  return text
    .replace(DIRECTION_MARKS, '')
    .replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
    .replace(/['’]/g, "['’]")
    .replace(/\s+/g, GAP);
}

/** The longest comes first, as it may start with a shorter one. */
function anyOf(sources: string[]): string {
  return `(?:${[...new Set(sources)].sort((a, b) => b.length - a.length).join('|') || '(?!)'})`;
}

/** Any number may stand for a sample's number, and any name of a month or a day for its own. */
function sourceOf(samples: Part[][]): string {
  const isNumber = ({ value }: Part): boolean => /^\p{Nd}+$/u.test(value);
  const named = samples.flat().filter((part) => part.type !== 'literal' && !isNumber(part));
  const names = new Map(
    [...new Set(named.map(({ type }) => type))].map((type) => [
      type,
      anyOf(named.flatMap((part) => (part.type === type ? spelled(part.value) : []))),
    ]),
  );
  const formOf = (parts: Part[]): string => {
    const isWorded = hasWord(parts);
    // 1.3.26 may as well be a version.
    const isPadded = !isWorded && parts.some(({ type, value }) => type === 'year' && value.length < 4);
    const pieces = parts.map((part) => {
      if (isNumber(part) && part.type === 'year') return `\\p{Nd}{${part.value.length}}(?!\\p{Nd})`;
      if (isNumber(part)) return `${isPadded ? '(?=\\p{Nd}{2})' : ''}${FIELDS[part.type] ?? NUMBER}(?!\\p{Nd})`;
      return names.get(part.type) ?? spelled(isWorded ? part.value.trim() : part.value);
    });
    return pieces.filter(Boolean).join(isWorded ? GAP : MARK);
  };
  return anyOf(samples.map(formOf));
}

function momentsAs(language: string, formats: Intl.DateTimeFormatOptions[]): Part[][] {
  return formats.flatMap((options) => {
    const format = new Intl.DateTimeFormat(language, { ...options, timeZone: 'UTC' });
    return MOMENTS.map((moment) => format.formatToParts(moment));
  });
}

/** The tag as `Intl` takes it. Null for one that is malformed, or of a language that it does not know. */
export function knownLanguage(tag: string): string | null {
  try {
    return Intl.DateTimeFormat.supportedLocalesOf(tag.trim().replaceAll('_', '-'))[0] ?? null;
  } catch {
    return null;
  }
}

/** The present counts as the past. A word for both directions, as Hindi has for yesterday and tomorrow, is in neither. */
export function relativeTimesIn(language: string): { past: string; future: string } {
  const [past, future]: [Part[][], Part[][]] = [[], []];
  const known = new Set<string>();
  // Where a shorter style has the words of a longer one for the other direction, the longer one is right.
  for (const style of ['long', 'short', 'narrow'] as const) {
    const format = new Intl.RelativeTimeFormat(language, { style });
    const worded = new Intl.RelativeTimeFormat(language, { style, numeric: 'auto' });
    const samplesOf = (counts: number[], near: number[]): Part[][] =>
      UNITS.flatMap((unit) => [
        ...counts.map((count) => format.formatToParts(count, unit)),
        ...near.map((count) => worded.formatToParts(count, unit)),
      ])
        // "-5 m" may be any quantity.
        .filter((parts) => !known.has(textOf(parts)) && !/^\p{Cf}*[-+−]/u.test(textOf(parts)));
    const [back, on] = [
      samplesOf(
        COUNTS.map((count) => -count),
        [-0, -1, -2],
      ),
      samplesOf(COUNTS, [1, 2]),
    ];
    const [backTexts, onTexts] = [back.map(textOf), on.map(textOf)];
    past.push(...back.filter((parts) => !onTexts.includes(textOf(parts))));
    future.push(...on.filter((parts) => !backTexts.includes(textOf(parts))));
    for (const text of [...backTexts, ...onTexts]) known.add(text);
  }
  return { past: sourceOf(past), future: sourceOf(future) };
}

export function datesIn(language: string): string {
  const styles = (['full', 'long', 'medium', 'short'] as const).map((dateStyle) => ({ dateStyle }));
  const others = (['long', 'short', '2-digit'] as const).flatMap((month) =>
    ([undefined, 'long', 'short'] as const).flatMap((weekday) =>
      ([undefined, 'numeric'] as const).map((year) => ({ day: 'numeric' as const, month, weekday, year })),
    ),
  );
  // 1.3 may be any number.
  return sourceOf(momentsAs(language, [...styles, ...others]).filter((parts) => hasWord(parts) || has(parts, 'year')));
}

export function timesIn(language: string): string {
  const formats = (['medium', 'short'] as const).flatMap((timeStyle) => [{ timeStyle }, { timeStyle, hour12: true }]);
  // 12.50 may be a price.
  const isPlain = (parts: Part[]): boolean => hasWord(parts) || has(parts, 'second') || textOf(parts).includes(':');
  return sourceOf(momentsAs(language, formats).filter(isPlain));
}

/** One number with its unit. */
export function lengthsOfTimeIn(language: string): string {
  const formats = ['millisecond', 'second', 'minute', 'hour'].flatMap((unit) =>
    (['long', 'short'] as const).map(
      (unitDisplay) => new Intl.NumberFormat(language, { style: 'unit', unit, unitDisplay }),
    ),
  );
  const samples = formats.flatMap((format) => COUNTS.map((count) => format.formatToParts(count)));
  return sourceOf(samples.filter((parts) => has(parts, 'integer')));
}

/** The sign, code or name of any currency. */
export function currenciesIn(language: string): string {
  const signs = Intl.supportedValuesOf('currency').flatMap((currency) =>
    (['symbol', 'name'] as const)
      .flatMap((currencyDisplay) =>
        new Intl.NumberFormat(language, { style: 'currency', currency, currencyDisplay }).formatToParts(5),
      )
      .flatMap(({ type, value }) => (type === 'currency' ? [currency, spelled(value)] : [])),
  );
  return anyOf(['\\p{Sc}', ...signs]);
}
