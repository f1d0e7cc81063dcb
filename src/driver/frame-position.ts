// Where a frame lies in the page's window, through all the frames around it.
import { intersection, type Placement, placed, type Rect } from '../core/rect.js';
import type { Framed } from './frames.js';

export const UNMOVED: Placement = { origin: { x: 0, y: 0 }, scale: 1 };

/** `clip` is how much of the frame shows. */
export type Place = Placement & { clip: Rect };

export function inside(outer: Place, inner: Place): Place {
  const { x, y } = placed({ ...inner.origin, width: 0, height: 0 }, outer);
  return {
    origin: { x, y },
    scale: outer.scale * inner.scale,
    clip: intersection(outer.clip, placed(inner.clip, outer)),
  };
}

/** The frame, and each one around it. */
export function outwards(framed: Framed): Framed[] {
  return [framed, ...(framed.host ? outwards(framed.host.parent) : [])];
}

export async function placeOf({ host }: Framed, window: Rect): Promise<Place> {
  if (!host) return { ...UNMOVED, clip: window };
  return inside(...(await Promise.all([placeOf(host.parent, window), host.parent.ask('placeOfFrame', host.id)])));
}
