// Whether the screen is one that a person has passed.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Comparison, compare, decode, sharedMasks } from '../changes/compare-pixels.js';
import { isRepeatable } from '../core/question.js';
import { plural } from '../core/text.js';
import type { Look } from '../history/reuse.js';
import { loadPicture, picturePath, storePicture } from '../ledger/pictures.js';
import type { Tolerance } from '../settings/settings.js';
import type { Camera, Shot } from './camera.js';

/** The pauses before each further try at a page that may only be late. */
const LATE_PAUSES_MS = [300, 500];

export interface Match {
  look: Look;
  /** In words, for the ledger. */
  comparison: string;
}

/** Null if the earlier picture is gone or unreadable. */
export function compareWithLook(root: string, shot: Shot, look: Look): Comparison | null {
  const png = loadPicture(root, look.path);
  const earlier = png && decode(png);
  const now = earlier && shot.bitmap();
  return earlier && now && compare(now, earlier, sharedMasks(shot.facts.masks, look.facts?.masks ?? []));
}

export function rendersAlike({ facts }: Look, shot: Shot): boolean {
  return !facts || facts.environment === shot.facts.environment;
}

function allowedPixels(tolerance: Tolerance | undefined, total: number): number {
  return typeof tolerance === 'string' ? Math.floor((total * Number.parseFloat(tolerance)) / 100) : (tolerance ?? 0);
}

export class Matcher {
  readonly #root: string;
  readonly #looks: Look[];
  readonly #tolerance: Tolerance | undefined;
  readonly #refused = new Set<string>();

  constructor(root: string, looks: Look[], tolerance: Tolerance | undefined) {
    this.#root = root;
    this.#looks = looks.filter(({ facts }) => isRepeatable(facts));
    this.#tolerance = tolerance;
  }

  #byPixels(shot: Shot): Match | null {
    const { width, height, masks } = shot.facts;
    const sameSize = this.#looks.filter(({ facts }) => !facts || (facts.width === width && facts.height === height));
    // With nothing forgiven, equal pixels mean equal bytes unless the encoder changed, which the newest look would show.
    for (const look of masks.length > 0 || this.#tolerance ? sameSize : sameSize.slice(0, 1)) {
      const difference = compareWithLook(this.#root, shot, look);
      if (
        !difference ||
        difference.total !== width * height ||
        difference.pixels > allowedPixels(this.#tolerance, difference.total)
      )
        continue;
      if (difference.pixels > 0)
        return {
          look,
          comparison: `${plural(difference.pixels, 'pixel')} changed, within the tolerance of ${this.#tolerance}`,
        };
      return { look, comparison: masks.length > 0 ? 'identical outside the masks' : 'identical' };
    }
    return null;
  }

  match(shot: Shot): Match | null {
    if (!isRepeatable(shot.facts) || this.#looks.length === 0) return null;
    const path = picturePath(shot.png);
    const look = this.#looks.find((candidate) => candidate.path === path);
    if (look && !existsSync(join(this.#root, path))) storePicture(this.#root, shot.png);
    if (look) return { look, comparison: 'identical' };
    if (this.#refused.has(path)) return null;
    const match = this.#byPixels(shot);
    if (!match) this.#refused.add(path);
    return match;
  }

  /** The settled picture, and the look that it matches. A calm page that matches at once costs a single frame. */
  async capture(camera: Camera, mayReuse: boolean): Promise<{ shot: Shot; match: Match | null }> {
    let shot = await camera.first();
    let match = mayReuse ? this.match(shot) : null;
    if (match) return { shot, match };
    shot = await camera.steady(shot);
    match = this.match(shot);
    const isComparable = this.#looks.some((look) => rendersAlike(look, shot));
    for (const pause of mayReuse && isComparable ? LATE_PAUSES_MS : []) {
      if (match || !isRepeatable(shot.facts)) break;
      await sleep(pause);
      const later = await camera.frame();
      if (later.png.equals(shot.png)) continue;
      shot = await camera.steady(later);
      match = this.match(shot);
    }
    return { shot, match };
  }
}
