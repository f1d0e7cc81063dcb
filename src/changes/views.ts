// Cuts two captures into views, one for each part of the picture, and pairs the views that show the same thing.
import { contains, grown, moved, overlaps, type Rect } from '../core/rect.js';
import { type Mask, type Outline, type OutlineItem, PANE_LABEL, type Part } from '../core/screen.js';
import { groupBy } from '../core/text.js';
import { align } from './align.js';
import { Bitmap } from './bitmap.js';
import { lengthOf, withDrawnBorders } from './styles.js';

export interface Sight {
  bitmap: Bitmap;
  outline: Outline;
  parts?: Part[];
  masks: Mask[];
}

/** Its box is in the coordinates of its view. */
export interface Item extends OutlineItem {
  /** Its place in the outline. */
  at: number;
  /** Its own text, or the first one inside it. */
  label: string;
  /** Nothing else is drawn inside it. */
  isLeaf: boolean;
}

export interface View {
  label: string;
  /** A glance shows a piece of the window once more, such as what lies under a bar. */
  kind: 'page' | 'pane' | 'glance';
  /** Where it begins in the picture. */
  top: number;
  bitmap: Bitmap;
  items: Item[];
  /** Those of them that lie over the rest. */
  floating: Item[];
  masks: Mask[];
}

const LOOKED_AHEAD = 8;
export const ICON_PX = 48;

export function holds(outer: Rect, inner: Rect): boolean {
  return contains(grown(outer, 1), inner);
}

export function isWrapped(item: OutlineItem): boolean {
  return item.kind === 'text' && item.box.height > 1.9 * lengthOf(item, 'font-size');
}

/** A small image, or an empty element that a font, a mask or a background draws into. */
export function isIcon({ kind, role, box, style, isLeaf }: Item): boolean {
  const [short, long] = [Math.min(box.width, box.height), Math.max(box.width, box.height)];
  const isDrawn = kind === 'media' ? role !== 'canvas' : kind === 'box' && isLeaf && /url\(|^color/.test(style);
  return isDrawn && long <= ICON_PX && long <= 2.5 * short;
}

/** The places in an outline of what a glance shows once more, as it lay under a bar. */
export function shownElsewhere(outline: Outline): Set<number> {
  return new Set(outline.flatMap(({ echoOf }) => echoOf ?? []));
}

export const isTickBox = ({ role }: OutlineItem): boolean => /^(checkbox|radio) input$/.test(role);
const wordsOn = (item: OutlineItem): string => (isTickBox(item) ? '' : item.text);

/** What is cut down to less than a letter is there for screen readers. */
function isLegible(item: OutlineItem): boolean {
  return !item.isCut || Math.max(item.box.width, item.box.height) >= lengthOf(item, 'font-size');
}

export function itemsIn(outline: Outline, part: number, top: number): Item[] {
  const own = outline.flatMap((item, at) =>
    (item.part ?? 0) === part && isLegible(item)
      ? { ...item, at, box: moved(item.box, 0, -top), style: withDrawnBorders(item.style) }
      : [],
  );
  return own.map((item, at) => {
    const next = item.kind === 'box' ? own.slice(at + 1, at + LOOKED_AHEAD) : [];
    const inner = next.filter(({ box }) => holds(item.box, box));
    return { ...item, label: wordsOn(item) || (inner.map(wordsOn).find(Boolean) ?? ''), isLeaf: inner.length === 0 };
  });
}

function viewsOf({ bitmap, outline, masks, parts = [{ ...bitmap.area, label: 'The page' }] }: Sight): View[] {
  const masksByPart = groupBy(masks, (mask) => parts.find((part) => overlaps(part, mask)));
  const items = parts.map((part, at) => itemsIn(outline, at, part.y));
  return parts.map((part, at) => ({
    label: at === 0 ? '' : part.label,
    kind: at === 0 ? 'page' : part.label.startsWith(PANE_LABEL) ? 'pane' : 'glance',
    top: part.y,
    bitmap: bitmap.cut(part),
    items: items[at] ?? [],
    floating: items[at]?.filter(({ layer, kind }) => layer && kind === 'box') ?? [],
    masks: (masksByPart.get(part) ?? []).map((mask) => ({ ...mask, ...moved(mask, 0, -part.y) })),
  }));
}

/** A view that only one capture has is paired with an empty one. */
export function pairViews(now: Sight, was: Sight): { now: View; was: View }[] {
  const emptyLike = (view: View): View => ({
    ...view,
    top: 0,
    bitmap: new Bitmap([]),
    items: [],
    floating: [],
    masks: [],
  });
  const keys = [({ label }: View): string => label, ({ kind }: View): string => kind];
  return align(viewsOf(now), viewsOf(was), keys).flatMap((step) => {
    const some = step.now ?? step.was;
    return some ? { now: step.now ?? emptyLike(some), was: step.was ?? emptyLike(some) } : [];
  });
}
