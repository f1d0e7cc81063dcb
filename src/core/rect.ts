// Rectangles, in CSS pixels.

export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point {
  width: number;
  height: number;
}

export const right = (rect: Rect): number => rect.x + rect.width;
export const bottom = (rect: Rect): number => rect.y + rect.height;
export const areaOf = (rect: Rect): number => rect.width * rect.height;

export function between(x: number, y: number, endX: number, endY: number): Rect {
  return { x, y, width: Math.max(0, endX - x), height: Math.max(0, endY - y) };
}

export function intersection(a: Rect, b: Rect): Rect {
  return between(Math.max(a.x, b.x), Math.max(a.y, b.y), Math.min(right(a), right(b)), Math.min(bottom(a), bottom(b)));
}

export function union(a: Rect, b: Rect): Rect {
  return between(Math.min(a.x, b.x), Math.min(a.y, b.y), Math.max(right(a), right(b)), Math.max(bottom(a), bottom(b)));
}

export function overlaps(a: Rect, b: Rect): boolean {
  return areaOf(intersection(a, b)) > 0;
}

/** By more than a pixel. */
export function sharesRows(a: Rect, b: Rect): boolean {
  return a.y < bottom(b) - 1 && b.y < bottom(a) - 1;
}

export function contains(outer: Rect, inner: Rect): boolean {
  return inner.x >= outer.x && inner.y >= outer.y && right(inner) <= right(outer) && bottom(inner) <= bottom(outer);
}

export function hasPoint(rect: Rect, point: Point): boolean {
  return contains(rect, { ...point, width: 0, height: 0 });
}

export function moved({ x, y, width, height }: Rect, byX: number, byY: number): Rect {
  return { x: x + byX, y: y + byY, width, height };
}

/** Where one set of coordinates, such as a frame's, lies in another. */
export interface Placement {
  origin: Point;
  scale: number;
}

export function placed({ x, y, width, height }: Rect, { origin, scale }: Placement): Rect {
  return { x: origin.x + x * scale, y: origin.y + y * scale, width: width * scale, height: height * scale };
}

/** The reverse of `placed`. */
export function unplaced(rect: Rect, { origin, scale }: Placement): Rect {
  return placed(moved(rect, -origin.x, -origin.y), { origin: { x: 0, y: 0 }, scale: 1 / scale });
}

/** A negative margin shrinks it. */
export function grown(rect: Rect, margin: number): Rect {
  return between(rect.x - margin, rect.y - margin, right(rect) + margin, bottom(rect) + margin);
}

/** Each edge goes to the nearest pixel, as a browser paints it. */
export function rounded(rect: Rect): Rect {
  return between(Math.round(rect.x), Math.round(rect.y), Math.round(right(rect)), Math.round(bottom(rect)));
}

/** The whole pixels that it touches. */
export function enclosing(rect: Rect): Rect {
  return between(Math.floor(rect.x), Math.floor(rect.y), Math.ceil(right(rect)), Math.ceil(bottom(rect)));
}

/** What is left of `rects` outside all the `holes`. */
export function without(rects: Rect[], holes: Rect[]): Rect[] {
  const around = (rect: Rect, hole: Rect): Rect[] => {
    const cut = intersection(rect, hole);
    if (areaOf(cut) === 0) return [rect];
    return [
      between(rect.x, rect.y, right(rect), cut.y),
      between(rect.x, cut.y, cut.x, bottom(cut)),
      between(right(cut), cut.y, right(rect), bottom(cut)),
      between(rect.x, bottom(cut), right(rect), bottom(rect)),
    ].filter(areaOf);
  };
  return holes.reduce((left, hole) => left.flatMap((rect) => around(rect, hole)), rects);
}
