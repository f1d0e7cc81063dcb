// Collects what a sweep sees, and lays it out as one picture: the page, and below it each further part with its label.
import { LIMITS } from '../core/limits.js';
import { areaOf, enclosing, intersection, moved, type Point, type Rect, union, without } from '../core/rect.js';
import type { Mask, Part } from '../core/screen.js';
import type { Framed } from '../driver/frames.js';
import type { WindowShot } from '../driver/window-shots.js';
import type { Item } from '../page/protocol.js';

export const LABEL = { width: 640, height: 28, colour: [51, 65, 85] } as const;

/** `id` is the node's in its frame. `order` leads through the frames to it. */
export interface SeenItem extends Omit<Item, 'order'> {
  framed: Framed;
  order: number[];
}

/** A rectangle of the picture, and the window that fills it. The window's `rect` is in the picture's coordinates too. */
export interface Piece {
  shot: WindowShot;
  rect: Rect;
}

export interface Contents {
  pieces: Piece[];
  masks: Mask[];
  items: SeenItem[];
}

export interface Layout extends Contents {
  width: number;
  height: number;
  parts: Part[];
}

function shifted({ pieces, masks, items }: Contents, { x, y }: Point): Contents {
  return {
    pieces: pieces.map(({ shot, rect }) => ({
      shot: { ...shot, rect: moved(shot.rect, x, y) },
      rect: moved(rect, x, y),
    })),
    masks: masks.map((mask) => ({ ...mask, ...moved(mask, x, y) })),
    items: items.map((item) => ({ ...item, box: moved(item.box, x, y) })),
  };
}

function cutTo<T extends Rect>(rects: T[], areas: Rect[]): T[] {
  return rects.flatMap((rect) => areas.map((area) => ({ ...rect, ...intersection(rect, area) }))).filter(areaOf);
}

function inDocumentOrder({ order: a }: SeenItem, { order: b }: SeenItem): number {
  const at = a.findIndex((step, index) => step !== b[index]);
  return at === -1 ? a.length - b.length : (a[at] ?? 0) - (b[at] ?? -1);
}

function fromTheTop(a: SeenItem, b: SeenItem): number {
  return a.box.y - b.box.y || a.box.x - b.box.x || inDocumentOrder(a, b);
}

/** A list that draws only the rows in view has other things in the same places of the document each time. */
function isRedrawn(items: SeenItem[]): boolean {
  const flowing = items.filter(({ layer }) => !layer);
  const places = new Set(flowing.map(({ order, kind }) => `${order} ${kind}`));
  return places.size < flowing.length * 0.7;
}

/** One surface, in coordinates of its own. */
export class Draft {
  readonly label: string;
  title?: string;
  area: Rect = { x: 0, y: 0, width: 0, height: 0 };
  /** What has been pictured, or given up on. */
  readonly done: Rect[] = [];
  readonly #pieces: Piece[] = [];
  readonly #masks: Mask[] = [];
  readonly #items = new Map<string, SeenItem>();

  constructor(label: string) {
    this.label = label;
  }

  /** The first rectangle that is still to be pictured. */
  get next(): Rect | undefined {
    return without([this.area], this.done).sort((a, b) => a.y - b.y || a.x - b.x)[0];
  }

  /** Adds what `view` shows, where the surface's corner lies at `origin`. What an earlier window showed stays. */
  add(view: Rect, origin: Point, shots: WindowShot[], seen: Pick<Contents, 'masks' | 'items'>): void {
    const pieces = shots.map((shot) => ({ shot, rect: intersection(shot.rect, view) }));
    const own = shifted({ ...seen, pieces }, { x: -origin.x, y: -origin.y });
    const fresh = without([moved(view, -origin.x, -origin.y)], this.done);
    this.done.push(...fresh);
    for (const { shot, rect } of own.pieces) this.#pieces.push(...cutTo([rect], fresh).map((rect) => ({ shot, rect })));
    this.#masks.push(...cutTo(own.masks, fresh));
    for (const item of own.items) {
      const { x, y, width, height } = item.box;
      // Chromium lays out in 64ths of a pixel.
      const [left, top, wide, high] = [x, y, width, height].map((value) => Math.round(value * 64) / 64);
      const box = { x: left ?? x, y: top ?? y, width: wide ?? width, height: high ?? height };
      const key = JSON.stringify([box, item.kind, item.text, item.style]);
      if (cutTo([box], fresh).length > 0 && !this.#items.has(key)) this.#items.set(key, { ...item, box });
    }
  }

  get contents(): Contents {
    const areas = [this.area];
    // A mask that two windows cut in two is one again.
    const masks: Mask[] = [];
    for (const mask of cutTo(this.#masks, areas)) {
      const fits = (other: Mask): boolean =>
        other.rule === mask.rule &&
        areaOf(union(other, mask)) === areaOf(other) + areaOf(mask) - areaOf(intersection(other, mask));
      const other = masks.find(fits);
      if (other) Object.assign(other, union(other, mask));
      else masks.push({ ...mask, ...enclosing(mask) });
    }
    const items = [...this.#items.values()].filter(({ box }) => cutTo([box], areas).length > 0);
    return {
      pieces: this.#pieces.flatMap(({ shot, rect }) => cutTo([rect], areas).map((rect) => ({ shot, rect }))),
      masks,
      items: items.sort(this.done.length > 1 && isRedrawn(items) ? fromTheTop : inDocumentOrder),
    };
  }
}

export class Sheet {
  readonly drafts: Draft[] = [];
  /** A part that is left out if the others show all that it does. */
  spare?: Draft;

  #isNeeded(draft: Draft): boolean {
    if (draft !== this.spare) return true;
    const looksIn = ({ contents }: Draft): string[] => contents.items.map(({ text, style }) => `${text}\0${style}`);
    const shown = new Set(this.drafts.filter((other) => other !== draft).flatMap(looksIn));
    return looksIn(draft).some((look) => !shown.has(look));
  }

  /** Null past the limit. */
  begin(label: string): Draft | null {
    const draft = this.drafts.length > LIMITS.pictureParts ? null : new Draft(label);
    if (draft) this.drafts.push(draft);
    return draft;
  }

  /** Gives the part as much of `area` as the picture has room for. False if that is not all. */
  allot(draft: Draft, area: Rect): boolean {
    const others = this.drafts.filter((other) => other !== draft);
    const taken = others.reduce((sum, other) => sum + other.area.height + LABEL.height, 0);
    const widest = Math.max(1, ...others.map((other) => other.area.width));
    const roomAcross = Math.max(widest, Math.floor(LIMITS.picturePixels / (taken + Math.min(area.height, 1000))));
    const width = Math.min(area.width, LIMITS.pictureWidth, roomAcross);
    const height = Math.max(
      0,
      Math.min(area.height, Math.floor(LIMITS.picturePixels / Math.max(width, widest)) - taken),
    );
    draft.area = { ...area, width, height };
    return width === area.width && height === area.height;
  }

  layOut(): Layout {
    let height = 0;
    const placed = this.drafts
      .filter((draft) => areaOf(draft.area) > 0 && this.#isNeeded(draft))
      .map(({ label, title, area, contents }, at) => {
        const y = height + (at > 0 ? LABEL.height : 0);
        height = y + area.height;
        return { part: { ...area, x: 0, y, label, title }, ...shifted(contents, { x: -area.x, y: y - area.y }) };
      });
    return {
      width: Math.max(1, ...placed.map(({ part }) => part.width)),
      height: Math.max(1, height),
      parts: placed.map(({ part }) => part),
      pieces: placed.flatMap(({ pieces }) => pieces),
      masks: placed.flatMap(({ masks }) => masks),
      items: placed.flatMap(({ items }, part) => (part ? items.map((item) => ({ ...item, part })) : items)),
    };
  }
}
