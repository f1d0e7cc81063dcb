// Where a value stands in a text: as it is, encoded for an address, JSON or HTML, in base64, or cut short.

export interface Span {
  start: number;
  end: number;
}

export const HIDDEN = '••••';

const LONGEST_WORD = 11;
/** Fewer characters of a secret tell nothing, and would match by chance. */
const SHORTEST_STUMP = 5;
const SHORTEST_BASE64 = 10;
const ENTITIES: Partial<Record<string, string>> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };

/** Scripts with no capitals tend to have no spaces either, so their letters do not extend a word. */
const WORD = '[\\p{Lu}\\p{Ll}\\p{N}_]';
/** Not a part of a word, nor of an id, a time, a path or a file name. An escape such as `%20` is no word. */
const STANDS_ALONE = {
  before: `(?:(?<!${WORD}|${WORD}[-./@]|\\d[:,]|/)|(?<=%[0-9A-F]{2}|\\\\[nrt]))`,
  after: `(?!${WORD}|[-./@]${WORD}|(?<=\\d):\\d|/)`,
};

/** Whether ordinary text may hold the value by chance: it is short, a plain word or a small number. */
export function isCommon(value: string): boolean {
  const isWord = value.length <= LONGEST_WORD && /^(?:\p{Lu}?\p{Ll}+|\p{Lu}+)$/u.test(value);
  return value.length < 6 || isWord || /^(?:\d{1,8}|[\da-f]{1,7})$/.test(value);
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

function spellingsOf(character: string): string {
  if (/^[a-z\d]$/i.test(character)) return character;
  if (/^\s/.test(character)) return '(?:\\s|\\+|%(?:25)?(?:20|0A|0D|09)|\\\\[nrt]|&nbsp;)+';
  const hex = (code: number, digits: number): string =>
    code
      .toString(16)
      .padStart(digits, '0')
      .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  const code = character.codePointAt(0) ?? 0;
  const spellings = [
    `&(?:#0*${code}|#x0*${hex(code, 1)}|${ENTITIES[character] ?? '[a-zA-Z]{3,8}'});`,
    [...Buffer.from(character)].map((byte) => `%(?:25)?${hex(byte, 2)}`).join(''),
    character
      .split('')
      .map((unit) => `\\\\u${hex(unit.charCodeAt(0), 4)}`)
      .join(''),
    `${/["'/\\]/.test(character) ? '\\\\{0,3}' : ''}${escapeRegExp(character)}`,
  ];
  return `(?:${spellings.join('|')})`;
}

/** The characters that the value decides alone, at each of the three places where it may start in a longer text. */
function base64Of(value: string): string[] {
  const bytes = Buffer.from(value);
  return [0, 1, 2]
    .map((lead) =>
      Buffer.concat([Buffer.alloc(lead), bytes])
        .toString('base64')
        .slice(Math.ceil((lead * 4) / 3), Math.floor(((lead + bytes.length) * 4) / 3)),
    )
    .filter(({ length }) => length >= SHORTEST_BASE64)
    .map(escapeRegExp);
}

/** A regular expression's source. A page may print a long number in groups. */
export function sourceOf(value: string): string {
  return (value.match(/\s+|./gsu) ?? []).map(spellingsOf).join(/^\d{6,}$/.test(value) ? '[\\s-]?' : '');
}

/** The start of the value before an ellipsis, and its end after one. */
function stumpsIn(text: string, value: string): Span[] {
  return [...text.matchAll(/…|\.{3}/g)].flatMap(({ index, 0: { length } }) => {
    const spans: Span[] = [];
    for (let kept = Math.min(value.length - 1, text.length); kept >= SHORTEST_STUMP; kept--) {
      if (text.endsWith(value.slice(0, kept), index)) spans.push({ start: index - kept, end: index });
      if (text.startsWith(value.slice(-kept), index + length))
        spans.push({ start: index + length, end: index + length + kept });
    }
    return spans;
  });
}

/** A common value is found only as it is written and where it stands alone. Any other is found in every form. */
export function finderOf(value: string): (text: string) => Span[] {
  const common = isCommon(value);
  // Unicode classes are slow to compile, and most texts lack even the value's first letters.
  const start = (common && /^(?:[a-z]+|\d{1,5}$)/i.exec(value)?.[0]) || '';
  let pattern: RegExp | undefined;
  return (text) => {
    if (!text.includes(start)) return [];
    pattern ??= common
      ? new RegExp(`${STANDS_ALONE.before}${sourceOf(value)}${STANDS_ALONE.after}`, 'gu')
      : new RegExp([sourceOf(value), ...base64Of(value)].join('|'), 'giu');
    const whole = Array.from(text.matchAll(pattern), ({ index, 0: { length } }) => ({
      start: index,
      end: index + length,
    }));
    return common ? whole : [...whole, ...stumpsIn(text, value)];
  };
}

/** In order, with those that overlap joined into the first. */
export function joined<S extends Span>(spans: S[]): S[] {
  const all: S[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = all.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else all.push({ ...span });
  }
  return all;
}

/** The spans have to be in order, and apart. */
export function replaced<S extends Span>(text: string, spans: S[], by: (span: S) => string): string {
  const pieces = spans.map((span, at) => text.slice(spans[at - 1]?.end ?? 0, span.start) + by(span));
  return pieces.join('') + text.slice(spans.at(-1)?.end ?? 0);
}
