// Words where something was dropped.
import { areaOf, contains, type Point } from '../../core/rect.js';
import { ancestry, oneLine } from '../dom.js';
import { rootsOf } from '../find/index.js';
import { arrangementOf } from '../gestures.js';
import { segmentsIn } from '../text.js';
import { boxes, boxOf, isInside, rectOf } from '../tree.js';
import { placeNamed, sectionsAround } from './places.js';
import type { Wording } from './protocol.js';
import { afterwards, send } from './session.js';
import { operated, wordingsFor } from './wording.js';

const ANSWER_MS = 600;

export interface Drag {
  isInPlace(): boolean;
  end(at: Point, first: () => void): void;
}

const arrangement = (): string => arrangementOf(rootsOf({ roots: null }));

/** A list makes room while something is dragged over it, so the places are noted at the start. */
export function beginDrag(pressed: Element, thing: Wording[]): Drag {
  const before = arrangement();
  const places = new Map(
    boxes().flatMap(({ element, unseen }) => (unseen ? [] : [[element, rectOf(element)] as const])),
  );
  const [start, around] = [rectOf(pressed), ancestry(pressed)];
  const card = around.find((each) => each.matches('[draggable=true]')) ?? pressed;
  // A card is called by its title, wherever it is held.
  const [title] = oneLine(pressed.textContent)
    ? segmentsIn([boxOf(card) ?? []].flat()).filter(({ text }) => /\p{L}/u.test(text))
    : [];
  const named = title && card !== pressed ? wordingsFor(operated(title.box.element), 'click') : thing;

  function targetAt({ x, y }: Point): Wording[] {
    const moved = around.findLast((each, at) => around[at + 1] && ancestry(each)[1] !== around[at + 1]) ?? card;
    const isOther = (element: Element): boolean => places.has(element) && !moved.contains(element);
    const under = document.elementsFromPoint(x, y).find(isOther) ?? document.body;
    const [page, box, home] = [rootsOf({ roots: null }), boxOf(under), boxOf(around[around.indexOf(moved) + 1])];
    const [section] = (box ? sectionsAround(page, box) : []).filter(
      ({ roots }) => !roots.some((root) => home && isInside(home, root)),
    );
    const diagram = box && placeNamed(page, box, 'diagram', null);
    if (diagram && (under.localName === 'canvas' || rectOf(under).height > innerHeight / 2))
      return [{ words: diagram.words, outermost: diagram.outermost }];
    if (section) return [{ words: section.words.replace(/^the section /, ''), outermost: section.outermost }];
    const [[was = under] = []] = [...places]
      .filter(([each, rect]) => isOther(each) && under.contains(each) && contains(rect, { x, y, width: 0, height: 0 }))
      .sort(([, a], [, b]) => areaOf(a) - areaOf(b));
    return wordingsFor(operated(was), 'click');
  }

  return {
    isInPlace: () => rectOf(pressed).x === start.x && rectOf(pressed).y === start.y,
    end(at, first): void {
      if (getSelection()?.type === 'Range' && arrangement() === before) return;
      first();
      const drag = send({ does: 'drag', parts: ['I drag', named, 'to', targetAt(at)] });
      afterwards(ANSWER_MS, () => arrangement() === before && send({ ...drag, parts: [] }));
    },
  };
}
