// The values that a scenario has remembered or made up, as rules for volatile text.
import type { ValueRule } from './volatile-text.js';

export const UNIQUE = 'UNIQUE';
export type Values = Record<string, string>;

/** Every word starts alike, so that it sorts to the same place and gives an avatar the same letters. */
const [START, LETTERS, LENGTH] = ['zq', 'bcdfghjklmnpqrstvwxz', 7];

export function uniqueWord(): string {
  const random = crypto.getRandomValues(new Uint32Array(LENGTH));
  return START + [...random].map((number) => LETTERS[number % LETTERS.length]).join('');
}

export const isUniqueWordIn = (text: string): boolean => new RegExp(`${START}[${LETTERS}]{${LENGTH}}`, 'i').test(text);

/** A remembered 12 is not found in 120, 12.50, 12:30 or $12. */
function patternFor(name: string, value: string): string {
  const own = value.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&').replace(/\s+/g, '\\s+');
  const [before, after] = [String.raw`[A-Z\d]|\d[.,:]|\p{Sc}\s?`, String.raw`[A-Z\d]|[.,:]\d|\s?\p{Sc}`];
  return name === UNIQUE ? own : `(?<!${before})${own}(?!${after})`;
}

/** Its punctuation, and whether it is plain words. So "A-17" may become "B-4", but not "{id}" or "pending". */
function formOf(value: string): string {
  const isWord = (word: string): boolean => /^\p{Lu}?\p{Ll}+$/u.test(word) && !/[b-df-hj-np-tv-xz]{4}/i.test(word);
  const words = value.match(/[\p{L}\p{N}]+/gu) ?? [];
  const signs = [...new Set(value.match(/[^\p{L}\p{N}\p{M}\s\p{Pd}_.,'’+/=]/gu))].sort().join('');
  return (words.every(isWord) ? '…' : '') + signs;
}

/**
 * `earlier` are the values of stored captures. Such a one counts only opposite today's, so a page that still shows it differs.
 * With `othersToo`, the unique words of other scenarios are volatile as well.
 */
export function valueRules(now: Values = {}, earlier: (Values | undefined)[] = [], othersToo = false): ValueRule[] {
  const rulesOf = (values: Values, sure: boolean): ValueRule[] =>
    Object.entries(values)
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([name, value]) => ({
        pattern: patternFor(name, value),
        placeholder: `[${name}${name === UNIQUE ? '' : formOf(value)}]`,
        sure,
      }));
  const stored = earlier.flatMap((values = {}) => rulesOf(values, false));
  const others = { pattern: `${START}[${LETTERS}]{${LENGTH}}`, placeholder: '[word]', sure: true };
  return [...rulesOf(now, true), ...stored, ...(othersToo ? [others] : [])];
}
