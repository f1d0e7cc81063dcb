// Tells a text from a part of one that means something else: "non-refundable", "mary.ann@a.test" or "not in stock".

const JOINED_BEFORE = /(?:[\p{L}\p{N}]+[-‑._@])+$/u;
const JOINED_AFTER = /^(?:[-‑._@][\p{L}\p{N}]+)+/u;
const DENIED =
  /(?<![\p{L}\p{N}-])(?:not|no|never|cannot|\p{L}+n['’]t|nicht|keine?n?|niet|geen|pas|non|não)[ \u00a0]+(?:(?:yet|be|been|longer|currently) +)*$/iu;
/** Thousands may be parted by a plain space. */
const [THOUSANDS_BEFORE, THOUSANDS_AFTER] = [/(?<![\p{L}\d.,:/-])\d{1,3} $/u, /^ \d{3}(?![\p{L}\d])/u];
/** A letter or a digit. */
export const SIGN = /[\p{L}\p{N}]/u;
const REACH = 40;

/** The longer word, or the denial, that the signs from `start` to `end` are a part of, if there is one. */
export function compoundAround(text: string, start: number, end: number): string | null {
  const own = text.slice(start, end);
  const lead = text.slice(Math.max(0, start - REACH), start);
  // Before a number, "No" stands for "number".
  const denial = /^\p{L}/u.test(own) ? DENIED.exec(lead) : null;
  const thousands = /^\d{3}(?!\d)/.test(own) ? THOUSANDS_BEFORE.exec(lead) : null;
  const rest = text.slice(end, end + REACH);
  const units = /(?<![\d.,:])\d{1,3}$/.test(own) ? THOUSANDS_AFTER.exec(rest) : null;
  const before = SIGN.test(own.charAt(0)) && (JOINED_BEFORE.exec(lead) ?? denial ?? thousands)?.[0];
  const after = SIGN.test(own.slice(-1)) && (JOINED_AFTER.exec(rest) ?? units)?.[0];
  return before || after ? `${before || ''}${own}${after || ''}` : null;
}
