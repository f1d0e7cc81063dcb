// How a name or a text that a person wrote is held against what a page says.

import { compoundAround, SIGN } from '../core/compound.js';
import { VerifyError } from '../core/errors.js';
import { GAP } from '../page/protocol.js';

const SPACELESS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const ALIKE = ["'‘’", '"“”„', '-‑–−'];

export function wanted(text: string): string {
  if (text.trim() === '') throw new VerifyError('There is no text between the quotes, so this check could never fail.');
  return text;
}

/** No sign in it means anything to a regular expression, or to a Playwright selector around one. */
function patternOf(text: string, mayHaveGaps = false): string {
  const escaped = (char: string): string =>
    /[a-z\d]/i.test(char) ? char : `\\u{${char.codePointAt(0)?.toString(16)}}`;
  const signs = [...text.normalize().trim().replace(/\s+/g, ' ').replaceAll('...', '…')];
  // A gap may part a word or a number from the signs around it, but never lie within it.
  const mayPart = (at: number): boolean =>
    !/^([\p{L}\p{N}]{2}|\d[.,:]\d)/u.test(signs.slice(at - 1).join('')) &&
    !/^\d[.,:]\d/.test(signs.slice(Math.max(0, at - 2)).join(''));
  const parts = signs.map((char, at) => {
    const gap = mayHaveGaps && at > 0 && (mayPart(at) || SPACELESS.test(char)) ? `${escaped(GAP)}?` : '';
    if (char === ' ') return `[\\s${escaped(GAP)}]+`;
    if (char === '…') return `${gap}(?:${escaped(char)}|${escaped('.')}{3})`;
    const alike = ALIKE.find((group) => group.includes(char));
    return gap + (alike ? `[${[...alike].map(escaped).join('')}]` : escaped(char));
  });
  return parts.join('');
}

export function wholeName(name: string): RegExp {
  return new RegExp(`^\\s*${patternOf(name)}\\s*$`, 'iu');
}

/** With what people leave out when they name a thing: an icon, a colon, an asterisk, or a count in brackets. */
export function decoratedName(name: string, mayHaveCount = true): RegExp {
  // "-10" is not "10", and "C++" is not "C".
  const signsAt = (end = ''): string =>
    String.raw`[^\p{L}\p{N}${/\d/.test(end) ? String.raw`\p{Sm}\p{Sc}\p{Pd}%.` : ''}]*`;
  const [before, after] = [signsAt(name.trim().at(0)), signsAt(name.trim().at(-1))];
  const count = String.raw`(?:\((?:\d+|required|optional)\)${signsAt()})?`;
  return new RegExp(String.raw`^${before}${patternOf(name)}(?![+#\-−])${after}${mayHaveCount ? count : ''}$`, 'iu');
}

/**
 * The text as whole words and numbers, so that neither "Paid" is found in "Unpaid" nor "12" in "12.50" or "-12".
 * `joiners` are the signs that make one number of the digits on both sides.
 */
export function amongWords(text: string, joiners = '.,:'): RegExp {
  const signs = [...text.trim()];
  const word = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}\p{N}\p{M}]`;
  const isWord = (char = ''): boolean => SIGN.test(char) && !SPACELESS.test(char);
  const thousands = String.raw`[\u{a0}\u{202f}\u{2009}\u{27}\u{2019}]`;
  const minus = String.raw`(?:^|[^\p{L}\p{N}])[-−–](?:(?:[a-z]{0,2}\p{Sc}|[a-z]{3})[\u{20}\u{a0}]?)?`;
  const start = [
    isWord(signs[0]) && `(?<!${word})`,
    /^\p{Sc}?\d/u.test(text.trim()) && `(?<!${minus})`,
    /^\d/.test(text.trim()) && String.raw`(?<!\d[${joiners}])(?!(?<=\d${thousands})\d{3})`,
  ];
  const end = [
    isWord(signs.at(-1)) && `(?!${word})`,
    /\d$/.test(text.trim()) && String.raw`(?![${joiners}]\d|${thousands}\d{3})`,
  ];
  return new RegExp([...start, patternOf(text, true), ...end].filter(Boolean).join(''), 'iu');
}

export function timesIn(shown: string, text: string): number {
  return shown.normalize().match(new RegExp(amongWords(text), 'giu'))?.length ?? 0;
}

/** Whether the text stands by itself there, and not only in a longer word. */
export function says(shown: string, text: string, joiners?: string): boolean {
  const all = shown.normalize();
  for (const { index, 0: match } of all.matchAll(new RegExp(amongWords(text, joiners), 'giu')))
    if (!compoundAround(all, index, index + match.length)) return true;
  return false;
}

export function isSelector(name: string): boolean {
  return /^(css|xpath|id|data-testid)=/.test(name);
}

/** A bare word is never taken for a tag, or "Details" and "Menu" would be. */
export function mayBeSelector(name: string): boolean {
  return isSelector(name) || /^[#.[]\S|^\/\/|^[a-z][a-z\d-]*(?:[#.[:]\S| > )/.test(name);
}

/** The most like `wanted` first. */
export function byLikeness(names: string[], wanted: string): string[] {
  const pairsOf = (text: string): string[] =>
    [...text.toLowerCase()].map((char, at, all) => char + (all[at + 1] ?? ''));
  const own = new Set(pairsOf(wanted));
  const likeness = (name: string): number =>
    pairsOf(name).filter((pair) => own.has(pair)).length / (own.size + name.length);
  return [...new Set(names)].sort((a, b) => likeness(b) - likeness(a));
}
