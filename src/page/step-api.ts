// What steps and checks can ask of the script in a frame.
import { contains, type Point, type Rect } from '../core/rect.js';
import { hasWords } from '../core/text-match.js';
import { loadingSign } from './activity.js';
import { ancestry, focused, idOf, nodeOf } from './dom.js';
import { clickTarget, focus, hasNewFocus, openedTexts, showDotsInFocus, stateOf } from './fields.js';
import { boxesOf, find, framesIn, namesThere, noteWhatIsShown, rootsOf, wordsFor } from './find/index.js';
import { arrangementOf, dropZone, hasGoneAstray, scrollToEnd, spotIn } from './gestures.js';
import { aim, aimAtFrame, endInk, hideInk, showInk, spotOf } from './ink.js';
import { type Match, matchesIn } from './matches.js';
import type { InkSpot, Labelled, Reading, Scope, Sought } from './protocol.js';
import { pathOf } from './rule-selectors.js';
import { visualRect } from './scrolling.js';
import { signInForm } from './sign-in.js';
import { timersDueIn } from './stabilisers/timers.js';
import { allSegments, piecesIn, segmentsIn, sourceOf } from './text.js';
import { textsAfter } from './text-after.js';
import { type Box, boxOf, windowRect } from './tree.js';

/** Those of the last reading. */
let matches: Match[] = [];

function elementOf(id: number): Element {
  const node = nodeOf(id);
  if (!node) throw new Error('The element is not attached any more.');
  return node as Element;
}

const charactersOf = (which: number[]): Match['characters'][] => which.map((at) => matches[at]?.characters ?? []);
const spotsOf = (which: number[]): InkSpot[][] => charactersOf(which).map((characters) => characters.map(spotOf));

export const stepApi = {
  find,
  namesThere,
  openedTexts,
  hasNewFocus,
  showDotsInFocus,
  signInForm,
  endInk,
  wordsFor: (id: number): string => wordsFor(elementOf(id)),
  pathOf: (id: number): string => pathOf(elementOf(id)),
  stateOf: (id: number): ReturnType<typeof stateOf> => stateOf(elementOf(id)),
  clickTarget: (id: number): ReturnType<typeof clickTarget> => clickTarget(elementOf(id)),
  isInField: (): boolean => focused()?.matches(':read-write') ?? false,
  focus: (id: number): string | null => focus(elementOf(id)),
  noteWhatIsShown: (chooser: number | null): void => noteWhatIsShown(chooser === null ? undefined : elementOf(chooser)),

  /** The text and the activity come from one and the same state of the page. */
  read(scope: Scope, sought: Sought | null, withActivity: boolean): Reading {
    const roots = rootsOf(scope);
    const beside = sought ? matchesIn(boxesOf(scope.beside), sought) : [];
    const isInView = ({ characters: [first] }: Match): number =>
      Number(!first || contains(windowRect(), first.place()));
    matches = [
      ...(sought ? matchesIn(roots, sought).sort((a, b) => isInView(b) - isInView(a)) : []),
      ...beside.map((match) => ({ ...match, doubt: 'only in a line or column that may not belong to that part' })),
    ];
    return {
      doubts: matches.map(({ doubt }) => doubt),
      frames: framesIn(roots),
      hasText: allSegments().some(({ text, box }) => hasWords(text) && !box.unseen),
      loading: withActivity ? loadingSign() : null,
      timersDueIn: timersDueIn(),
    };
  },

  textsAfter(scope: Scope, label: string): { texts: Labelled[]; frames: number[] } {
    const roots = rootsOf(scope);
    return { texts: textsAfter(segmentsIn(roots), label), frames: framesIn(roots) };
  },

  textOf: (scope: Scope): string =>
    sourceOf(
      rootsOf(scope)
        .flatMap(piecesIn)
        .filter(({ box, kind }) => kind === 'text' && !box.unseen),
    ),

  addressOf: (id: number): string => `${Reflect.get(elementOf(id), 'href') ?? ''}`,
  scrollToEnd: (scope: Scope): number => scrollToEnd(rootsOf(scope)),
  dropZone: (roots: number[], dragged: number | null): number[] =>
    dropZone(rootsOf({ roots }), dragged === null ? undefined : boxOf(nodeOf(dragged))).map(({ element }) =>
      idOf(element),
    ),
  holdersOf: (id: number): number[] => ancestry(elementOf(id)).slice(1).map(idOf),
  hasGoneAstray: (id: number, holders: number[], target: number[]): boolean =>
    hasGoneAstray(
      elementOf(id),
      holders.flatMap((holder) => (nodeOf(holder) as Element) ?? []),
      target.map(elementOf),
    ),
  spotIn: (zone: number[]): Point => spotIn(zone.map(elementOf)),

  /** Differs once anything has been moved. */
  arrangement(): { text: string; frames: number[] } {
    const roots = rootsOf({ roots: null });
    return { text: arrangementOf(roots), frames: framesIn(roots) };
  },

  /** What a field holds may be a secret, and is not told. */
  phrases: (scope: Scope): string[] =>
    segmentsIn(rootsOf(scope))
      .filter(({ box, pieces }) => !box.unseen && pieces[0]?.kind !== 'value')
      .slice(0, 5000)
      .flatMap(({ pieces }) => sourceOf(pieces) || []),

  /** With a `stop`, it first scrolls to one character of the first of these matches. */
  aim(which: number[], character: number, stop: number | null): InkSpot[][] {
    const target = charactersOf(which)[0]?.[character];
    if (target) aim(target.piece.box, target.place, stop);
    return spotsOf(which);
  },

  aimAtFrame: (id: number, target: Rect, stop: number | null): ReturnType<typeof aimAtFrame> =>
    aimAtFrame(boxOf(elementOf(id)) as Box, target, stop),

  /** Gives the part of the window that a picture shows. */
  hideInk(which: number[]): Rect {
    hideInk(charactersOf(which).flat());
    return visualRect();
  },

  /** Gives the spots again, as the page may have changed meanwhile. */
  showInk(which: number[]): InkSpot[][] {
    showInk();
    return spotsOf(which);
  },
};
