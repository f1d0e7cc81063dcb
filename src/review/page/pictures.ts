// Loads pictures before they are shown, and cuts a group's looks out of them.
import type { Rect } from '../../core/rect.js';
import { type Entry, isGroup } from './entries.js';
import { type Cutting, cuttingsOf } from './looks.js';
import { addressOf } from './server.js';

export interface Size {
  width: number;
  height: number;
}

/** A part of a picture, and where it lies in that. */
export interface Piece extends Rect {
  bitmap: ImageBitmap;
}

const PICTURES_KEPT = 16;
const AT_A_TIME = 4;

/** Null for a picture that is missing. */
const sizes = new Map<string, Size | null>();
const images = new Map<string, Promise<HTMLImageElement | null>>();
const pieces = new Map<string, Piece | null>();
const cutting = new Map<string, Promise<void>>();

export function loadImage(path: string): Promise<HTMLImageElement | null> {
  const image = new Image();
  const loading =
    images.get(path) ??
    new Promise((resolve) => {
      const settle = (isThere: boolean) => (): void => {
        sizes.set(path, isThere ? { width: image.naturalWidth, height: image.naturalHeight } : null);
        if (!isThere) images.delete(path);
        resolve(isThere ? image : null);
      };
      Object.assign(image, { onload: settle(true), onerror: settle(false), src: addressOf(path) });
    });
  images.delete(path);
  images.set(path, loading);
  if (images.size > PICTURES_KEPT) images.delete(images.keys().next().value ?? '');
  return loading;
}

/** Undefined while it loads. */
export function sizeOf(path: string | null): Size | null | undefined {
  return path === null ? null : sizes.get(path);
}

function sourceOf(each: Cutting, side: 'now' | 'was'): { path: string | null; name: string } {
  const path = side === 'now' ? each.item.picture : each.item.earlierPicture;
  return { path, name: `${path} ${Object.values(each[side])}` };
}

/** Undefined while it loads, and null if its picture is missing. */
export function pieceOf(each: Cutting, side: 'now' | 'was'): Piece | null | undefined {
  return pieces.get(sourceOf(each, side).name);
}

/** What would reach past an edge is moved inwards. */
async function pieceAt(whole: ImageBitmap, rect: Rect): Promise<Piece> {
  const [width, height] = [Math.min(rect.width, whole.width), Math.min(rect.height, whole.height)];
  const x = Math.max(0, Math.min(rect.x, whole.width - width));
  const y = Math.max(0, Math.min(rect.y, whole.height - height));
  return { x, y, width, height, bitmap: await createImageBitmap(whole, x, y, width, height) };
}

async function cut(path: string | null, rects: [string, Rect][]): Promise<void> {
  const response = path ? await fetch(addressOf(path)).catch(() => null) : null;
  const whole = response?.ok ? await createImageBitmap(await response.blob()).catch(() => null) : null;
  for (const [name, rect] of rects) pieces.set(name, whole && (await pieceAt(whole, rect)));
  whole?.close();
}

async function cutPatches(entry: Entry): Promise<void> {
  const wanted = new Map<string | null, [string, Rect][]>();
  for (const each of cuttingsOf(entry))
    for (const side of ['now', 'was'] as const) {
      const { path, name } = sourceOf(each, side);
      if (!pieces.get(name)) wanted.set(path, [...(wanted.get(path) ?? []), [name, each[side]]]);
    }
  const left = wanted.entries();
  const work = async (): Promise<void> => {
    for (const [path, rects] of left) await cut(path, rects);
  };
  await Promise.all(Array.from({ length: AT_A_TIME }, work));
}

export async function loadPictures(entry: Entry): Promise<void> {
  if (isGroup(entry)) {
    const work = (cutting.get(entry.key) ?? Promise.resolve()).then(() => cutPatches(entry));
    cutting.set(entry.key, work);
    return work;
  }
  const [{ picture, earlierPicture }] = entry.items;
  await Promise.all([picture, earlierPicture].map((path) => path && loadImage(path)));
}

/** Whether the person can see what they would be passing. */
export function isShowing(entry: Entry): boolean {
  if (!isGroup(entry)) return !entry.items[0].picture || Boolean(sizeOf(entry.items[0].picture));
  return cuttingsOf(entry).every((each) => pieceOf(each, 'now'));
}
