// Keeps each outline once, under the hash of its content.
import { join } from 'node:path';
import * as v from 'valibot';
import { sha256 } from '../core/ids.js';
import { LIMITS } from '../core/limits.js';
import type { PageVisit } from '../core/pages.js';
import { isStoredOutline, type Outline } from '../core/screen.js';
import { readText } from '../files/text-file.js';
import { touch, writeWhole } from '../files/write.js';
import { OutlineSchema } from './schemas.js';

export function outlinePath(outline: unknown): string {
  return `reports/outlines/${sha256(JSON.stringify(outline), 32)}.json`;
}

/** Null if it is missing, or no longer matches its name. */
export function loadByContent(root: string, path: string | undefined): unknown {
  try {
    const value: unknown = path && isStoredOutline(path) && JSON.parse(readText(join(root, path), LIMITS.ledgerBytes));
    return value && outlinePath(value) === path ? value : null;
  } catch {
    return null;
  }
}

export function loadOutline(root: string, path: string | undefined): Outline | null {
  const outline = loadByContent(root, path);
  return v.is(OutlineSchema, outline) ? outline : null;
}

export function storeByContent(root: string, value: Outline | PageVisit[]): string {
  const path = outlinePath(value);
  if (!touch(join(root, path)) || !loadByContent(root, path)) writeWhole(join(root, path), JSON.stringify(value));
  return path;
}
