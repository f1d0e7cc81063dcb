// Keeps each picture once, under the hash of its content.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../core/ids.js';
import { sizeOfPng } from '../core/png.js';
import { isStoredPicture } from '../core/screen.js';
import { fileWithin } from '../files/paths.js';
import { readBytes } from '../files/text-file.js';
import { touch, writeWhole } from '../files/write.js';

const MOST_BYTES = 256 * 1024 * 1024;

export function picturePath(png: Buffer): string {
  return `screenshots/${sha256(png, 32)}.png`;
}

export function storePicture(root: string, png: Buffer): string {
  const path = picturePath(png);
  const file = join(root, path);
  if (!touch(file) || !loadPicture(root, path)) writeWhole(file, png);
  return path;
}

/** Zero unless it is here and stored under its hash. Any other file may have been overwritten since it was judged. */
export function pictureBytes(root: string, path: string | null): number {
  return isStoredPicture(path) ? (statSync(join(root, path), { throwIfNoEntry: false })?.size ?? 0) : 0;
}

export function hasPicture(root: string, path: string | null): boolean {
  return pictureBytes(root, path) > 0;
}

/** A PNG from `screenshots/` or `reports/`; null if it is missing, lies elsewhere, or no longer matches its name. */
export function loadPicture(root: string, path: string): Buffer | null {
  const file = fileWithin(root, 'screenshots', path) ?? fileWithin(root, 'reports', path);
  try {
    const png = file ? readBytes(file, MOST_BYTES) : null;
    return png && sizeOfPng(png) && (!isStoredPicture(path) || picturePath(png) === path) ? png : null;
  } catch {
    return null;
  }
}
