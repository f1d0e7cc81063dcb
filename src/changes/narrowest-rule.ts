// The narrowest rule under which two texts are the same.
import { KINDS, type Kind, sameButVolatile, type VolatileRule } from '../core/volatile-text.js';

const TOKENS = /[\p{L}\p{N}]+|[^\p{L}\p{N}]/gu;
const CONTEXT_TOKENS = 6;

/** The fewest kinds that do it beside `rules`. Null if not even all of them do. */
export function kindsFor(a: string, b: string, rules: VolatileRule[]): Kind[] | null {
  const suffice = (kinds: Kind[]): boolean => sameButVolatile(a, b, [...rules, ...kinds]);
  const one = KINDS.find((kind) => suffice([kind]));
  if (one || !suffice(KINDS)) return one ? [one] : null;
  return KINDS.reduceRight((kept, kind) => {
    const fewer = kept.filter((other) => other !== kind);
    return suffice(fewer) ? fewer : kept;
  }, KINDS);
}

function literal(tokens: string[]): string {
  return tokens
    .join('')
    .replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
    .replace(/\s+/g, '\\s+');
}

/** A pattern for the words that differ, and those around them. `hasContext` says that it names a word which stays. */
export function patternFor(a: string, b: string): { text: string; hasContext: boolean } | null {
  const [inA = [], inB = []] = [a, b].map((text) => [...(text.match(TOKENS) ?? [])]);
  const differing = inA.flatMap((token, at) => (token === inB[at] ? [] : at));
  // Words that differ are content. Only numbers and codes tick.
  const isCode = (at: number): boolean => /\d/.test(`${inA[at]}${inB[at]}`) && /^\w+$/.test(`${inA[at]}${inB[at]}`);
  if (inA.length !== inB.length || differing.length === 0 || !differing.every(isCode)) return null;
  // The nearest word that stays: one before, or else one after.
  const [first = 0, last = 0] = [differing[0], differing.at(-1)];
  const isWord = (token: string, at: number): boolean => /\p{L}{2}/u.test(token) && !differing.includes(at);
  const before = inA.findLastIndex((token, at) => at < first && at >= first - CONTEXT_TOKENS && isWord(token, at));
  const after = inA.findIndex((token, at) => at > last && at <= last + CONTEXT_TOKENS && isWord(token, at));
  const start = before === -1 ? Math.max(0, first - 2) : before;
  const tokens = inA.slice(
    start,
    (before === -1 && after !== -1 ? after : last + (/^[.,:]\d/.test(inA.slice(last + 1, last + 3).join('')) ? 2 : 0)) +
      1,
  );
  const isNumber = (at: number): boolean => /^\d+$/.test(`${inA[at]}${inB[at]}`);
  // In 1.25 against 1.31, the 1 will change one day too.
  const isPartOfNumber = (at: number): boolean =>
    isNumber(at) && [-2, 2].some((by) => differing.includes(at + by) && /[.,:]/.test(inA[at + by / 2] ?? ''));
  const isFree = (at: number): boolean => differing.includes(at) || isPartOfNumber(at);
  const source = tokens.map((token, step) =>
    isFree(start + step) ? (isNumber(start + step) ? '\\d+' : '\\w+') : literal([token]),
  );
  const hasContext = tokens.some((token, step) => !isFree(start + step) && /\p{L}{2}/u.test(token));
  return { text: `/${source.join('')}/`, hasContext };
}
