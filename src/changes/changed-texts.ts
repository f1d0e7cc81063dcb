// Pairs each text of an outline with the one that stood in its place in another.
import { diffArrays } from 'diff';
import type { Outline } from '../core/screen.js';
import { KINDS, steadied } from '../core/volatile-text.js';

const MOST_EDITS = 2000;

export interface ChangedText {
  /** Its place in today's outline. */
  at: number;
  now: string;
  earlier: string;
}

/** Those that differ. `isWhole` says that no text only came or only went. */
export function pairTexts(now: string[], earlier: string[]): { changed: ChangedText[]; isWhole: boolean } {
  const shapes = (texts: string[]): string[] => texts.map((text) => steadied(text, KINDS));
  const runs =
    now.length === earlier.length ? undefined : diffArrays(shapes(earlier), shapes(now), { maxEditLength: MOST_EDITS });
  const changed: ChangedText[] = [];
  const pair = (at: number, from: number, count: number): void => {
    for (let step = 0; step < count; step++)
      changed.push({ at: at + step, now: now[at + step] ?? '', earlier: earlier[from + step] ?? '' });
  };
  if (now.length === earlier.length) pair(0, 0, now.length);
  let [at, from] = [0, 0];
  for (const [index, { added, removed, count }] of (runs ?? []).entries()) {
    const before = runs?.[index - 1];
    if (!added && !removed) pair(at, from, count);
    else if (added && before?.removed && before.count === count) pair(at, from - count, count);
    [at, from] = [at + (removed ? 0 : count), from + (added ? 0 : count)];
  }
  return { changed: changed.filter((each) => each.now !== each.earlier), isWhole: now.length === earlier.length };
}

export function changedTexts(now: Outline, earlier: Outline): ReturnType<typeof pairTexts> {
  // A text that wraps, or that two windows show, is several items in a row.
  const placesOf = (outline: Outline): number[] =>
    outline.flatMap(({ kind, text }, at) =>
      (kind === 'text' || kind === 'field') && (outline[at - 1]?.text !== text || outline[at - 1]?.kind !== kind)
        ? at
        : [],
    );
  const textsOf = (outline: Outline): string[] => placesOf(outline).map((at) => outline[at]?.text ?? '');
  const [places, { changed, isWhole }] = [placesOf(now), pairTexts(textsOf(now), textsOf(earlier))];
  return { changed: changed.map((each) => ({ ...each, at: places[each.at] ?? -1 })), isWhole };
}
