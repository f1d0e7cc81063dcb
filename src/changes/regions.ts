// Joins changed pixels into a few regions that a person can be pointed to.
import { type Rect, union } from '../core/rect.js';

export const TILE = 24;
const MOST_REGIONS = 12;

function neighbours(key: number, columns: number): number[] {
  const column = key % columns;
  const sideways = [-1, 0, 1].filter((step) => column + step >= 0 && column + step < columns);
  return sideways.flatMap((step) => [key + step - columns, key + step, key + step + columns]);
}

/** `tiles` holds the box around the changes in each tile, by tile number, and is used up. Regions come top first. */
export function touchingRegions(tiles: Map<number, Rect>, columns: number): Rect[] {
  const regions: Rect[] = [];
  for (const [start, first] of tiles) {
    let region = first;
    const pending = [start];
    for (let key = pending.pop(); key !== undefined; key = pending.pop()) {
      const tile = tiles.get(key);
      if (!tile) continue;
      tiles.delete(key);
      region = union(region, tile);
      pending.push(...neighbours(key, columns));
    }
    regions.push(region);
  }
  return regions.sort((a, b) => a.y - b.y || a.x - b.x);
}

export function changedRegions(tiles: Map<number, Rect>, columns: number): Rect[] {
  const regions = touchingRegions(tiles, columns);
  const each = Math.ceil(regions.length / MOST_REGIONS);
  return Array.from({ length: Math.ceil(regions.length / each) || 0 }, (_, index) =>
    regions.slice(index * each, (index + 1) * each).reduce(union),
  );
}
