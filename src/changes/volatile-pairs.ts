// Finds the texts of an outline that differ from those that they were in volatile text only.
import type { Outline } from '../core/screen.js';
import { sameButVolatile, steadied, type TextRules } from '../core/volatile-text.js';
import { align } from './align.js';

/** The earlier text for each such place in today's outline. */
export function volatilePairs(now: Outline, was: Outline, rules: TextRules): Map<number, string> {
  const textsOf = (outline: Outline): { at: number; text: string }[] =>
    outline.flatMap(({ kind, text, echoOf, goesOn }, at) =>
      (kind === 'text' || kind === 'field') && echoOf === undefined && !goesOn ? { at, text } : [],
    );
  const keys = [({ text }: { text: string }): string => steadied(text, rules), (): string => ''];
  const steps = align(textsOf(now), textsOf(was), keys);
  return new Map(
    steps.flatMap(({ now: a, was: b }) =>
      a && b && a.text !== b.text && sameButVolatile(a.text, b.text, rules) ? [[a.at, b.text] as const] : [],
    ),
  );
}
