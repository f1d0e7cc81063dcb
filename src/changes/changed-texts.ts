// Pairs each text of an outline with the one that stood in its place in another.
import { diffArrays } from 'diff';
import { grown, overlaps, type Rect } from '../core/rect.js';
import type { Outline, OutlineItem } from '../core/screen.js';
import { KINDS, steadied } from '../core/volatile-text.js';

const MOST_EDITS = 2000;

export interface ChangedText {
  /** Its place in today's outline. */
  at: number;
  now: string;
  earlier: string;
}

export interface TextChanges {
  changed: ChangedText[];
  /** The places of each run of texts that stands for a run of another length. */
  rewritten: number[][];
  /** No text only came or only went. */
  isWhole: boolean;
}

export function pairTexts(now: string[], earlier: string[]): TextChanges {
  const rewritten: number[][] = [];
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
    else if (added && before?.removed) rewritten.push(Array.from({ length: count }, (_text, step) => at + step));
    [at, from] = [at + (removed ? 0 : count), from + (added ? 0 : count)];
  }
  return {
    changed: changed.filter((each) => each.now !== each.earlier),
    rewritten,
    isWhole: now.length === earlier.length,
  };
}

/** What lies under `masks` is left out of both. */
export function changedTexts(now: Outline, earlier: Outline, masks: Rect[]): TextChanges {
  const counts = ({ kind, box }: OutlineItem): boolean =>
    (kind === 'text' || kind === 'field') && !masks.some((mask) => overlaps(grown(box, -3), mask));
  const placesOf = (outline: Outline): number[] =>
    outline.flatMap((item, at) => (counts(item) && !item.goesOn ? at : []));
  const textsOf = (outline: Outline): string[] => placesOf(outline).map((at) => outline[at]?.text ?? '');
  const [places, { changed, rewritten, isWhole }] = [placesOf(now), pairTexts(textsOf(now), textsOf(earlier))];
  const placeOf = (at: number): number => places[at] ?? -1;
  return {
    changed: changed.map((each) => ({ ...each, at: placeOf(each.at) })),
    rewritten: rewritten.map((run) => run.map(placeOf)),
    isWhole,
  };
}
