// Holds a text or a name that a person wrote against what a page says. No rule here knows a word of any language.

/** Stands where two texts are apart although no space is between them. */
export const GAP = '\x01';
/** Stands before cents that are set smaller, with no point. */
export const CENTS = '\x02';

const SPACE = `[\\s${GAP}${CENTS}]`;
const SPACELESS = String.raw`[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const WORD = String.raw`(?:(?!${SPACELESS})[\p{L}\p{N}\p{M}])`;
const [IS_WORD, IS_SPACELESS] = [new RegExp(WORD, 'u'), new RegExp(`(?=\\p{L})${SPACELESS}`, 'u')];
/** With these between them, words are one: "non-refundable", "mary.ann@a.test", "l'offre". */
const JOINER = "[-._@']";
const ALIKE: Partial<Record<string, string>> = Object.fromEntries(
  ["'‘’ʼ", '"“”„', '-‐‑–−', '\u00a0\u202f\u2009'].flatMap((group) => [...group].map((each) => [each, group[0]])),
);
/** The small letters that a capital may stand for, where a language drops a dot or an accent. */
const SMALL: Partial<Record<string, string>> = {
  I: 'iı',
  Α: 'αά',
  Ε: 'εέ',
  Η: 'ηή',
  Ι: 'ιί',
  Ο: 'οό',
  Υ: 'υύ',
  Ω: 'ωώ',
};
const REACH = 40;

export const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

/** A short text that ends in an ellipsis says that something is under way. */
export const trailsOff = (text: string): boolean => /^.{0,40}\p{L}\s?(\.{3}|…)[\s\d%/]*$/su.test(text.trim());

/** Each character with the marks that belong to it. */
export function charactersOf(text: string): string[] {
  return text.match(/.[\p{M}\u1160-\u11ff\uff9e\uff9f]*/gsu) ?? [];
}

/** The one form in which texts are compared. A raised digit stays what it is, or "$14⁹⁹" would be "$1499". */
export function fold(text: string, language = ''): string {
  const lower = /^(tr|az)\b/i.test(language) ? text.replace(/I(?!\u0307)/g, 'ı') : text;
  if (!/[^\n -~]/.test(lower)) return lower.toLowerCase();
  return charactersOf(lower.replace(/[\p{Cf}\p{VS}]/gu, ''))
    .map((each) => {
      const plain = each.normalize(/^[\p{L}\p{Nd}…！-～]/u.test(each) ? 'NFKC' : 'NFC');
      const small = /[İı]/.test(plain) ? plain.replace('İ', 'i') : plain.toLowerCase().toUpperCase().toLowerCase();
      return ALIKE[each] ?? small.normalize();
    })
    .join('');
}

/** Matches the folded form. A gap may part a word or a number from what is around it, but never lies within it. */
function patternOf(text: string): string {
  const written = charactersOf(
    text
      .replace(/\p{Cf}/gu, '')
      .trim()
      .replace(/\s+/g, ' '),
  );
  const escaped = (part: string): string =>
    [...part].map((each) => `\\u{${each.codePointAt(0)?.toString(16)}}`).join('');
  return written
    .map((character, at) => {
      const [before = '', after = ''] = [written[at - 1], written[at + 1]];
      if (character === ' ') return SPACE + (IS_SPACELESS.test(before) && IS_SPACELESS.test(after) ? '*' : '+');
      const isInNumber = /\p{Nd}[.,:]\p{Nd}/u.test(written.slice(Math.max(0, at - 2), at + 2).join(''));
      const isInWord = at === 0 || (IS_WORD.test(before) && IS_WORD.test(character)) || isInNumber;
      const gap = IS_SPACELESS.test(before) && IS_SPACELESS.test(character) ? `${SPACE}?` : isInWord ? '' : `${GAP}?`;
      return gap + (SMALL[character] ? `[${SMALL[character]}]` : escaped(fold(character)));
    })
    .join('');
}

let minus: RegExp | undefined;

/** Whether the number after this text is negative. Its sign may stand on either side of a currency. */
function endsInMinus(lead: string): boolean {
  const currency = (): string => `(?:[a-z]{0,2}\\p{Sc}|${Intl.supportedValuesOf('currency').join('|').toLowerCase()})`;
  minus ??= new RegExp(`(?:^|[^\\p{L}\\p{N}]|(?<!\\p{L})${currency()})-(?:${currency()}[ \u00a0]?)?$`, 'u');
  return minus.test(lead);
}

export interface Occurrence {
  start: number;
  end: number;
  /** The longer word or number that it may be a part of. */
  partOf?: { text: string; isNumber: boolean };
}

function partOf(lead: string, own: string, rest: string): Occurrence['partOf'] {
  // Thousands may be parted by a plain space.
  const thousands = /^\p{Nd}{3}(?!\p{Nd})/u.test(own) ? /(?<![\p{L}\p{Nd}.,:/-])\p{Nd}{1,3} $/u.exec(lead)?.[0] : '';
  const units = /(?<![\p{Nd}.,:])\p{Nd}{1,3}$/u.test(own) ? /^ \p{Nd}{3}(?![\p{L}\p{Nd}])/u.exec(rest)?.[0] : '';
  const [whole, cents] = [
    new RegExp(`\\p{Nd}+${CENTS}$`, 'u').exec(lead)?.[0],
    new RegExp(`^${CENTS}\\d+`).exec(rest)?.[0],
  ];
  const [first, last] = [thousands || whole || '', units || cents || ''];
  if (first || last) return { text: (first + own + last).replace(CENTS, ' '), isNumber: true };
  const before = (hasWords(own.charAt(0)) && new RegExp(`(?:${WORD}+${JOINER})+$`, 'u').exec(lead)?.[0]) || '';
  const after = (hasWords(own.slice(-1)) && new RegExp(`^(?:${JOINER}${WORD}+)+`, 'u').exec(rest)?.[0]) || '';
  return before || after ? { text: before + own + after, isNumber: false } : undefined;
}

/**
 * Where the text stands as whole words and numbers: "Paid" is not in "Unpaid", nor "12" in "12.50" or "-12".
 * `points` are the characters that make one number of the digits on both sides.
 */
export function occurrencesIn(folded: string, text: string, points = '.,:٫٬'): Occurrence[] {
  const own = fold(text).trim();
  const thousands = "[\u00a0']";
  const pattern = [
    IS_WORD.test(own.charAt(0)) && `(?<!${WORD})`,
    /^\p{Nd}/u.test(own) && String.raw`(?<!\p{Nd}[${points}])(?!(?<=\p{Nd}${thousands})\p{Nd}{3})`,
    patternOf(text),
    IS_WORD.test(own.slice(-1)) && `(?!${WORD})`,
    /\p{Nd}$/u.test(own) && String.raw`(?![${points}]\p{Nd}|${thousands}\p{Nd}{3})`,
  ];
  const isAmount = /^\p{Sc}?\p{Nd}/u.test(own);
  return [...folded.matchAll(new RegExp(pattern.filter(Boolean).join(''), 'gu'))].flatMap(
    ({ index: start, 0: match }) => {
      const [end, lead] = [start + match.length, folded.slice(Math.max(0, start - REACH), start)];
      return isAmount && endsInMinus(lead)
        ? []
        : { start, end, partOf: partOf(lead, match, folded.slice(end, end + REACH)) };
    },
  );
}

/**
 * Whether it begins a phrase, so that no word before it can deny it. In a script without spaces it has to end one too.
 * `starts` are the places at which the layout begins one.
 */
export function isPhrase(folded: string, { start, end }: Occurrence, starts: ReadonlySet<number> = new Set()): boolean {
  let from = start;
  while (from > 0 && !starts.has(from) && new RegExp(`(?!\\n)${SPACE}`).test(folded.charAt(from - 1))) from--;
  const [before, own] = [[...folded.slice(Math.max(0, from - 2), from)].at(-1) ?? '', folded.slice(start, end)];
  // An ampersand is a word, although Unicode counts it as punctuation.
  const isAfterWord =
    /[\p{L}\p{N}\p{M}&]/u.test(before) && !starts.has(from) && !(from < start && IS_SPACELESS.test(before));
  const goesOn = IS_SPACELESS.test([...own].at(-1) ?? '') && hasWords(folded.charAt(end)) && !starts.has(end);
  return (!isAfterWord || !/^\p{L}/u.test(own)) && !goesOn;
}

/** Whether the text stands by itself there, and not only in a longer word. */
export function says(shown: string, text: string, points?: string): boolean {
  return occurrencesIn(fold(shown), text, points).some((each) => !each.partOf);
}

export const [EXACT, DECORATED] = [0, 1];

/** Gives how well a folded text fits a name. People leave out an icon, a colon, an asterisk, or what is in brackets. */
export function nameMatcher(name: string, mayHaveBrackets = true): (folded: string) => number | null {
  // "-10" is not "10", and "C++" is not "C".
  const marks = (end = ''): string =>
    String.raw`[^\p{L}\p{N}${/\d/.test(end) ? String.raw`\p{Sm}\p{Sc}\p{Pd}%.` : ''}]*`;
  const [own, before, after] = [patternOf(name), marks(name.trim().at(0)), marks(name.trim().at(-1))];
  const brackets = mayHaveBrackets ? `(?:\\([^()]*\\)${marks()})?` : '';
  const exact = new RegExp(`^${SPACE}*${own}${SPACE}*$`, 'u');
  const decorated = new RegExp(`^${before}${own}(?![+#-])${after}${brackets}$`, 'u');
  return (folded) => (exact.test(folded) ? EXACT : decorated.test(folded) ? DECORATED : null);
}

/** The most like `wanted` first. */
export function byLikeness(names: string[], wanted: string): string[] {
  const pairsOf = (text: string): string[] => [...fold(text)].map((each, at, all) => each + (all[at + 1] ?? ''));
  const own = new Set(pairsOf(wanted));
  const likeness = (name: string): number =>
    pairsOf(name).filter((pair) => own.has(pair)).length / (own.size + name.length);
  return [...new Set(names)]
    .map((name) => ({ name, score: likeness(name) }))
    .sort((a, b) => b.score - a.score)
    .map(({ name }) => name);
}
