// Chooses the parts of a picture that a page shows before it is opened in full.
import { contains, enclosing, grown, intersection, type Rect, union } from '../../core/rect.js';
import type { Outline } from '../../core/screen.js';

type Size = Pick<Rect, 'width' | 'height'>;

/** Text stays readable when so many pixels fill the width of a sheet of A4, of half of one, or of a phone. */
export const CROPS = {
  screen: { width: 1280, height: 720 },
  half: { width: 560, height: 340 },
  phone: { width: 440, height: 380 },
  least: { width: 480, height: 140 },
} satisfies Record<string, Size>;
const MARGIN = 32;

/** Centred on `focus`, or at its start if it does not fit, and moved to lie inside `whole`. */
export function cropAround(focus: Rect, size: Size, whole: Rect): Rect {
  const along = (start: 'x' | 'y', length: 'width' | 'height'): [number, number] => {
    const own = Math.min(size[length], whole[length]);
    const wanted = focus[length] > own ? focus[start] - MARGIN : focus[start] + (focus[length] - own) / 2;
    return [Math.round(Math.max(whole[start], Math.min(wanted, whole[start] + whole[length] - own))), own];
  };
  const [[x, width], [y, height]] = [along('x', 'width'), along('y', 'height')];
  return { x, y, width, height };
}

/** A crop that was chosen with no picture at hand. A tall one shows its start. */
export function fitted(crop: Rect, whole: Rect): Rect {
  const cut = {
    ...crop,
    width: Math.min(crop.width, CROPS.screen.width),
    height: Math.min(crop.height, CROPS.half.height),
  };
  return cropAround(cut, cut, whole);
}

/** Gathers places into as few areas of this size as their order allows. */
export function gathered(places: Rect[], size: Size): Rect[] {
  const fits = (rect: Rect): boolean => contains({ ...rect, ...size }, rect);
  const areas: Rect[] = [];
  for (const place of places) {
    const at = areas.findIndex((area) => contains(area, place) || fits(union(area, grown(place, MARGIN))));
    const area = areas[at];
    if (area) areas[at] = union(area, place);
    else areas.push(place);
  }
  return areas;
}

/** The first window, less what is empty around its content. */
export function topOf(whole: Rect, outline: Outline | null): Rect {
  const first = intersection(whole, { x: 0, y: 0, ...CROPS.screen });
  const shown = (outline ?? [])
    .filter(({ kind, box }) => kind !== 'box' || box.width < 0.9 * first.width)
    .map(({ box }) => intersection(box, first))
    .filter(({ width, height }) => width > 0 && height > 0);
  if (shown.length === 0) return first;
  const content = intersection(enclosing(grown(shown.reduce(union), MARGIN)), first);
  const { least } = CROPS;
  return cropAround(
    content,
    { width: Math.max(content.width, least.width), height: Math.max(content.height, least.height) },
    first,
  );
}
