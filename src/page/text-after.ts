// Finds the value that follows a label: in its phrase, beside it, or under it.
import { bottom } from '../core/rect.js';
import { charactersOf, fold, hasWords, isPhrase, occurrencesIn } from '../core/text-match.js';
import { inLanguages, volatileSpans } from '../core/volatile-text.js';
import type { Labelled } from './protocol.js';
import { isInColumn, isLevel, languageOf, type Piece, rectOfPieces, type Segment, sourceOf } from './text.js';
import { type Box, isInside } from './tree.js';

const SEPARATOR = /^(?:\s*(?:[:：=#№.]|[-–—](?=\s)))*\s*/;
const PHRASE_END = /[.,;!?](?=\s|$)|\s[-–—|·•(]|\s\p{L}+[:：]\s|[。，、（！]/u;
/** Words with a digit in them, and the signs between them: `A-1042`, `DE89 3704 0044`, `12,50 €`. */
const FIGURES = /^(?:\p{Sc}\s)?\S*\d\S*(?:\s(?:\S*\d\S*|[\p{Sc}%]))*/u;

/** A date may have a comma or a point. With no separator, a number's sentence goes on after it. */
function upToItsEnd(text: string, isSeparated: boolean, language: string): string {
  const [date] = volatileSpans(text, inLanguages(['date'], [language || navigator.language]));
  const from = date?.start === 0 ? date.end : 0;
  const end = text.slice(from).search(PHRASE_END);
  const phrase = end < 0 ? text : text.slice(0, from + end);
  return isSeparated ? phrase : from > 0 ? text.slice(0, from) : (FIGURES.exec(phrase)?.[0] ?? phrase);
}

/** What is left of the pieces after so many characters of their folded text. */
function piecesAfter(pieces: Piece[], folded: number): Piece[] {
  let left = folded;
  return pieces.flatMap((piece, at) => {
    left -= at > 0 ? piece.joint.length : 0;
    const characters = charactersOf(piece.source);
    while (left > 0 && characters.length > 0) left -= fold(characters.shift() ?? '').length;
    return characters.length > 0 ? { ...piece, source: characters.join('') } : [];
  });
}

function looksAlike({ box: a }: Segment, { box: b }: Segment): boolean {
  const keys = ['fontSize', 'fontWeight', 'color'] as const;
  return a.element.localName === b.element.localName && keys.every((key) => a.style[key] === b.style[key]);
}

/** In a line of headings, the next text is another heading, and the value stands below. */
function besideOrBelow(label: Segment, following: Segment[]): Omit<Labelled, 'isWholeLabel'> | null {
  const [place, [next]] = [rectOfPieces(label.pieces), following];
  const below = following.filter(({ pieces, box }) => {
    const own = rectOfPieces(pieces);
    const cell = label.box.element.getBoundingClientRect();
    return own.y >= bottom(place) - 2 && isInColumn(cell, own) && !isInside(label.box, box);
  });
  const [under, further] = below;
  const isHeading =
    next && under && !looksAlike(label, under) && looksAlike(label, next) && isLevel(place, rectOfPieces(next.pieces));
  const value = isHeading ? under : next;
  if (!value) return null;
  const rest = sourceOf(value.pieces.filter(({ kind }) => kind !== 'placeholder'));
  const isColumn = Boolean(isHeading && further && looksAlike(under, further));
  return { value: rest.replace(SEPARATOR, ''), isColumn, isInField: value.pieces[0]?.kind === 'value' };
}

/** `pieces` are those after the label, and `labelBox` holds its end. */
function inPhrase(pieces: Piece[], first: Piece, labelBox: Box, label: string): string {
  if (!isInside(labelBox, first.box))
    return sourceOf(pieces.filter(({ box }) => isInside(box, first.box))).replace(SEPARATOR, '');
  const rest = sourceOf(pieces);
  const isSeparated = /[:：=]/.test(label.trim().slice(-1) + rest.charAt(0));
  return upToItsEnd(rest.replace(SEPARATOR, ''), isSeparated, languageOf(first.box)).trim();
}

export function textsAfter(all: Segment[], label: string): Labelled[] {
  const segments = all.filter(({ box, pieces }) => !box.unseen && pieces[0]?.kind !== 'image');
  const starts: number[] = [];
  let text = '';
  for (const segment of segments) {
    text += segment.pieces[0]?.joint;
    starts.push(text.length);
    text += segment.text;
  }
  return occurrencesIn(text, label).flatMap((found) => {
    const at = starts.findLastIndex((start) => start < found.end);
    const segment = segments[at];
    if (!segment) return [];
    const isWholeLabel = isPhrase(text, found, new Set(starts));
    const pieces = piecesAfter(segment.pieces, found.end - (starts[at] ?? 0));
    const first = pieces.find(({ source }) => hasWords(source));
    if (!first) {
      const following = segments.slice(at + 1, at + 200).filter((each) => hasWords(each.text));
      const other = besideOrBelow(segment, following);
      return other ? { ...other, isWholeLabel } : [];
    }
    const isCut = pieces[0]?.source !== segment.pieces.at(-pieces.length)?.source;
    const labelBox = segment.pieces.at(-pieces.length - (isCut ? 0 : 1))?.box ?? first.box;
    return { value: inPhrase(pieces, first, labelBox, label), isWholeLabel, isColumn: false, isInField: false };
  });
}
