// What the ways of finding a thing have in common.
import { GAP } from '../../core/text-match.js';
import type { Fits } from '../names.js';
import { FURNITURE, roleOf } from '../roles.js';
import { boxesIn, piecesBetween, rangeOf, segmentsIn, textOf } from '../text.js';
import { type Box, chain, perBox } from '../tree.js';

/** The boxes that a row or a section is made of, and those that may or may not belong to it. */
export interface Part {
  roots: Box[];
  beside: Box[];
}

export interface Candidate {
  element: Element;
  /** For an element that is not drawn, what is drawn in its place. */
  box: Box;
  /** The lowest wins. */
  score: number;
  part?: Part;
}

export interface Search {
  roots: Box[];
  /** Null for any thing of the kind. */
  fits: Fits | null;
  /** As it was written. */
  name: string | null;
}

export interface Naming {
  box: Box;
  element: Element;
  fit: number;
  from: number;
  to: number;
  /** It is not a part of a longer phrase. */
  isWhole: boolean;
}

const MOST_PIECES = 12;

export const candidate = (box: Box, score: number, part?: Part): Candidate => ({
  element: box.element,
  box,
  score,
  part,
});

/** The places that say just the name: a phrase, or all that an element says. */
export function namingsIn(roots: Box[], fits: Fits): Naming[] {
  const segments = segmentsIn(roots);
  const ranges = [
    ...segments.map(({ box, at, pieces }) => ({ box, from: at, to: at + pieces.length })),
    ...boxesIn(roots).flatMap((box) => {
      const [from, to] = rangeOf(box);
      const isWrapper = box.children.some((child) => rangeOf(child)[1] - rangeOf(child)[0] === to - from);
      return to > from && to - from <= MOST_PIECES && !isWrapper ? { box, from, to } : [];
    }),
  ];
  const found = ranges.flatMap(({ box, from, to }) => {
    const pieces = piecesBetween(from, to);
    const fit = fits(textOf(pieces));
    if (fit === null || pieces.every(({ kind }) => kind === 'placeholder' || kind === 'complaint')) return [];
    const isWhole = Boolean(pieces[0]?.starts) && (piecesBetween(to, to + 1)[0]?.starts ?? true);
    const node = pieces[0]?.node;
    return { box, element: node instanceof HTMLOptionElement ? node : box.element, fit, from, to, isWhole };
  });
  // What follows a name in smaller type only adds to it, as a count does.
  const leads = segments.flatMap(({ at, pieces }): Naming[] => {
    if (pieces.length < 2) return [];
    const sizes = pieces.map(({ box }) => Number.parseFloat(box.style.fontSize));
    const isNewWord = (index: number): boolean =>
      pieces[index]?.joint === GAP || /\s/.test(`${pieces[index - 1]?.source.at(-1)}${pieces[index]?.source[0]}`);
    const end = sizes.findIndex((size, index) => size < (sizes[0] ?? 0) && isNewWord(index));
    const [first] = pieces;
    return first && end > 0 && fits(textOf(pieces.slice(0, end))) !== null
      ? [{ box: first.box, element: first.box.element, fit: 1, from: at, to: at + end, isWhole: true }]
      : [];
  });
  return [...new Map([...found, ...leads].map((each) => [`${each.from} ${each.to}`, each])).values()];
}

const furnitureOf = perBox((box): Box | null =>
  FURNITURE.includes(roleOf(box.element)) ? box : box.parent && furnitureOf(box.parent),
);

/** Whether it lies in a navigation, header or footer that the search has not named. */
export function isFurniture(box: Box, roots: Box[]): boolean {
  const furniture = furnitureOf(box);
  return furniture !== null && !roots.some((root) => chain(root, 'parent').includes(furniture));
}
