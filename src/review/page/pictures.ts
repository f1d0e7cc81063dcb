// Loads pictures before they are shown, and cuts a group's patches out of them.
import { grown, intersection, type Rect } from '../../core/rect.js';
import { type SharedChange, sharedChanges } from './changes.js';
import { type Entry, isGroup } from './entries.js';

export interface Size {
  width: number;
  height: number;
}

const PICTURES_KEPT = 16;
const AROUND_A_PATCH = 20;
const AT_A_TIME = 4;

/** Null for a picture that is missing. */
const sizes = new Map<string, Size | null>();
const images = new Map<string, Promise<HTMLImageElement | null>>();
const cuttings = new Map<string, ImageBitmap | null>();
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
      Object.assign(image, { onload: settle(true), onerror: settle(false), src: path });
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

export function cuttingOf(
  { look }: SharedChange['patches'][number],
  side: 'now' | 'was',
): ImageBitmap | null | undefined {
  return cuttings.get(look + side);
}

async function cut(path: string | null, rects: [string, Rect][]): Promise<void> {
  const response = path ? await fetch(path).catch(() => null) : null;
  const whole = response?.ok ? await createImageBitmap(await response.blob()).catch(() => null) : null;
  for (const [name, rect] of rects) {
    const { x, y, width, height } = intersection(grown(rect, AROUND_A_PATCH), {
      x: 0,
      y: 0,
      width: whole?.width ?? 0,
      height: whole?.height ?? 0,
    });
    cuttings.set(name, whole && width * height > 0 ? await createImageBitmap(whole, x, y, width, height) : null);
  }
  whole?.close();
}

async function cutPatches({ items }: Entry): Promise<void> {
  const wanted = new Map<string | null, [string, Rect][]>();
  for (const { item, look, now, was } of sharedChanges(items).flatMap(({ patches }) => patches))
    for (const [path, name, rect] of [
      [item.picture, `${look}now`, now],
      [item.earlierPicture, `${look}was`, was],
    ] as const)
      if (!cuttings.get(name)) wanted.set(path, [...(wanted.get(path) ?? []), [name, rect]]);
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
  return sharedChanges(entry.items).every(({ patches }) => patches.every((patch) => cuttingOf(patch, 'now')));
}
