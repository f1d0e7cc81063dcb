// The narrowest rule under which two texts are the same.
import { currenciesIn, knownLanguage } from '../core/intl-forms.js';
import { ensure } from '../core/text.js';
import { inLanguages, KINDS, type Kind, sameButVolatile, steadied, type TextRules } from '../core/volatile-text.js';

const TOKENS = /[\p{L}\p{N}]+|[^\p{L}\p{N}]/gu;
const CONTEXT_TOKENS = 6;
const LONGEST_SENTENCE = 120;
/** What makes a number the name of something, as in "Order #41", "INV-41" or "id=41". */
const LABEL = /(?:\p{L}{2}\s*[#№]\s*|\p{L}{2}[-_=/])$/u;
/** A number with cents, or in groups of three. */
const FIGURE =
  /(?<![\p{Nd}.,])\p{Nd}+(?:(?:[.,'’\u00a0\u202f]\p{Nd}{3})+(?:[.,]\p{Nd}+)?|[.,]\p{Nd}{2})(?![.,]?\p{Nd})/gu;

const money = new Map<string, RegExp>();

function moneyIn(language: string): RegExp {
  return ensure(money, language, () => {
    const [sign, number] = [currenciesIn(language), "[-−]?\\p{Nd}(?:[\\p{Nd}.,'’\\s]*\\p{Nd})?[kKmM]?"];
    return new RegExp(`(?:(?<!\\p{LC})|(?=\\p{Sc}))${sign}\\s*${number}|${number}\\s*${sign}(?!\\p{LC})`, 'gu');
  });
}

/** The numbers in a text that have a currency, or are written as money is. */
export function amountsIn(text: string, languages: readonly string[]): string[] {
  if (!/\p{Nd}/u.test(text)) return [];
  const known = new Set(['en', ...languages.flatMap((tag) => knownLanguage(tag) ?? [])]);
  return [
    ...[...known].flatMap((language) => text.match(moneyIn(language)) ?? []),
    ...(steadied(text, inLanguages(KINDS, languages)).match(FIGURE) ?? []),
  ];
}

/** The fewest kinds that do it beside `rules`. Null if not even all of them do. */
export function kindsFor(a: string, b: string, rules: TextRules): Kind[] | null {
  const suffice = (kinds: Kind[]): boolean => sameButVolatile(a, b, [...rules, ...kinds]);
  const one = KINDS.find((kind) => suffice([kind]));
  if (one || !suffice(KINDS)) return one ? [one] : null;
  return KINDS.reduceRight((kept, kind) => {
    const fewer = kept.filter((other) => other !== kind);
    return suffice(fewer) ? fewer : kept;
  }, KINDS);
}

function literal(token: string): string {
  return token.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/\s+/g, '\\s+');
}

export interface Patterns {
  /** The numbers that differ, with the nearest word. */
  text: string;
  /** That word labels the number, so the pattern is narrow on any screen. */
  isLabelled: boolean;
  /** The whole text, for where no element can limit the pattern. Null if that has too few words, or too many. */
  sentence: string | null;
}

/** Null unless numbers and codes are all that differs. What it leaves free always has a digit. */
export function patternFor(a: string, b: string): Patterns | null {
  const [inA = [], inB = []] = [a, b].map((text) => [...(text.match(TOKENS) ?? [])]);
  const differing = inA.flatMap((token, at) => (token === inB[at] ? [] : at));
  // Words that differ are content. Only numbers and codes tick.
  const isCode = (at: number): boolean => [inA[at], inB[at]].every((token = '') => /^\w*\d\w*$/.test(token));
  if (inA.length !== inB.length || differing.length === 0 || !differing.every(isCode)) return null;
  // The nearest word that stays: one before, or else one after.
  const [first = 0, last = 0] = [differing[0], differing.at(-1)];
  const isWord = (token: string, at: number): boolean => /\p{L}{2}/u.test(token) && !differing.includes(at);
  const before = inA.findLastIndex((token, at) => at < first && at >= first - CONTEXT_TOKENS && isWord(token, at));
  const after = inA.findIndex((token, at) => at > last && at <= last + CONTEXT_TOKENS && isWord(token, at));
  const start = before === -1 ? Math.max(0, first - 2) : before;
  const fraction = /^[.,:]\d/.test(inA.slice(last + 1, last + 3).join('')) ? 2 : 0;
  const end = (before === -1 && after !== -1 ? after : last + fraction) + 1;
  const isNumber = (at: number): boolean => /^\d+$/.test(`${inA[at]}${inB[at]}`);
  // In 1.25 against 1.31, the 1 will change one day too.
  const isPartOfNumber = (at: number): boolean =>
    isNumber(at) && [-2, 2].some((by) => differing.includes(at + by) && /[.,:]/.test(inA[at + by / 2] ?? ''));
  const isFree = (at: number): boolean => differing.includes(at) || isPartOfNumber(at);
  const sources = inA.map((token, at) => (isFree(at) ? (isNumber(at) ? '\\d+' : '\\w*\\d\\w*') : literal(token)));
  const isSentence = inA.filter(isWord).length >= 2 && a.length <= LONGEST_SENTENCE;
  return {
    text: `/${sources.slice(start, end).join('')}/`,
    isLabelled: LABEL.test(inA.slice(start, first).join('')),
    sentence: isSentence ? `/${sources.join('')}/` : null,
  };
}
