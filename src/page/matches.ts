// Finds a text in what a page says, and says of each place why it may not count.
import { hasWords, isPhrase, type Occurrence, occurrencesIn } from '../core/text-match.js';
import { onEachRoot } from './dom.js';
import { type Character, charactersIn } from './ink.js';
import type { Doubt, Sought } from './protocol.js';
import { boxAround, isLevel, type Piece, paragraphOf, piecesIn, sourceOf } from './text.js';
import { type Box, chain, isInside } from './tree.js';
import { isWithinReach, mayFadeIn } from './visibility.js';

export interface Match {
  /** Null if it counts once its ink is seen. */
  doubt: Doubt | null;
  characters: Character[];
}

const edited = new WeakSet<EventTarget>();

export function watchEditing(): void {
  onEachRoot((root) => {
    for (const type of ['beforeinput', 'input'])
      root.addEventListener(type, ({ target }) => target && edited.add(target), true);
  });
}

/** A check of the page would otherwise find what the step before it wrote. */
function isInField({ box, kind }: Piece): boolean {
  const { element } = box;
  if (kind === 'value') return element.localName === 'select' ? edited.has(element) : element.matches(':read-write');
  return (
    element.matches(':read-write') && kind === 'text' && chain(box, 'parent').some((each) => edited.has(each.element))
  );
}

/** Texts that stand apart are one if they lie on one line, as the cells of a row do, or are all that an element says. */
function readAsOne(own: Piece[], before: Piece | undefined, after: Piece | undefined): boolean {
  const [first, last, around] = [own[0], own.at(-1), boxAround(own)];
  if (!first || !last || !around) return false;
  const isAlone = ![before, after].some((piece) => piece && isInside(piece.box, around));
  const isClosed = (end: Piece, next: Piece | undefined): boolean =>
    paragraphOf(end.box) !== (next && paragraphOf(next.box));
  return (
    isAlone ||
    (own.every(({ lines }) => isLevel(first.lines[1], lines[0])) && isClosed(first, before) && isClosed(last, after))
  );
}

/** A task that is struck through is done, but a price or a date is withdrawn. */
function isOldAmount(own: Piece[], words: string): boolean {
  const isStruck = ({ style }: Box): boolean => style.textDecorationLine.includes('line-through');
  return (
    /\p{Nd}/u.test(words) && !/\p{L}{4}/u.test(words) && own.some(({ box }) => chain(box, 'parent').some(isStruck))
  );
}

export function matchesIn(roots: Box[], { text: wanted, isPhrase: asPhrase }: Sought): Match[] {
  const pieces = roots.flatMap(piecesIn).filter(({ box }) => !box.transparent || mayFadeIn(box));
  const [offsets, starts]: [number[], Set<number>] = [[], new Set()];
  let text = '';
  for (const piece of pieces) {
    text += piece.joint;
    offsets.push(text.length);
    if (piece.starts) starts.add(text.length);
    text += piece.text;
  }
  const doubtOf = (found: Occurrence, from: number, to: number): Doubt | null => {
    const [own, { start, end, partOf }] = [pieces.slice(from, to + 1), found];
    const leftOver =
      text.slice(offsets[from], start) + text.slice(end, (offsets[to] ?? 0) + (pieces[to]?.text.length ?? 0));
    if (own.some(isInField)) return 'only in a field. Check that with: has the value';
    if (own.some(({ kind }) => kind === 'image')) return 'only as the name of an image';
    if (
      own.slice(1).some(({ isApart }) => isApart) &&
      (hasWords(leftOver) || !readAsOne(own, pieces[from - 1], pieces[to + 1]))
    )
      return 'only as texts that stand apart';
    if (isOldAmount(own, text.slice(start, end))) return 'it is struck through';
    if (partOf?.isNumber) return `only as a part of the number "${partOf.text}"`;
    if (!asPhrase || (!partOf && isPhrase(text, found, starts))) return null;
    const next = pieces.findIndex((piece, at) => at > to && piece.starts);
    const whole = sourceOf(
      pieces.slice(
        Math.max(
          0,
          pieces.findLastIndex((piece, at) => at <= from && piece.starts),
        ),
        next < 0 ? undefined : next,
      ),
    );
    return `only within "${whole.replace(/(?<=^.{120}).+/, '…')}", where the other words may change its meaning. Quote it from the start of the phrase, or write "contains" in place of "shows"`;
  };
  let from = 0;
  return occurrencesIn(text, wanted).flatMap((found) => {
    while ((offsets[from + 1] ?? Number.POSITIVE_INFINITY) <= found.start) from++;
    let to = from;
    while ((offsets[to + 1] ?? Number.POSITIVE_INFINITY) < found.end) to++;
    const characters = pieces.slice(from, to + 1).flatMap((piece, at) => {
      const offset = offsets[from + at] ?? 0;
      return charactersIn(piece, found.start - offset, found.end - offset);
    });
    const ends = [characters[0], characters.at(-1)];
    const isThere = ends.some((each) => !each || isWithinReach(each.piece.box, each.place()));
    return isThere ? { doubt: doubtOf(found, from, to), characters } : [];
  });
}
