import { setTimeout as sleep } from 'node:timers/promises';
import { type Comparison, compare, decode, sharedMasks } from '../changes/compare-pixels.js';
import { isRepeatable } from '../core/question.js';
import { plural } from '../core/text.js';
import type { PassedPicture, StoredPicture } from '../history/reuse.js';
import { loadPicture, picturePath } from '../ledger/pictures.js';
import type { Tolerance } from '../settings/settings.js';
import type { Camera, Shot } from './camera.js';

/** The pauses before each further try at a page that may only be late. */
const LATE_PAUSES_MS = [300, 500];

export interface Match {
  passed: PassedPicture;
  /** In words, for the ledger. */
  comparison: string;
}

/** Null if the earlier picture is gone or unreadable. */
export function compareWith(root: string, shot: Shot, { path, facts }: StoredPicture): Comparison | null {
  const png = loadPicture(root, path);
  const earlier = png && decode(png);
  const now = earlier && shot.bitmap();
  return earlier && now && compare(now, earlier, sharedMasks(shot.facts.masks, facts?.masks ?? []));
}

export function rendersAlike({ facts }: StoredPicture, shot: Shot): boolean {
  return !facts || facts.environment === shot.facts.environment;
}

function allowedPixels(tolerance: Tolerance | undefined, total: number): number {
  return typeof tolerance === 'string' ? Math.floor((total * Number.parseFloat(tolerance)) / 100) : (tolerance ?? 0);
}

function hasSizeOf({ facts }: StoredPicture, shot: Shot): boolean {
  return !facts || (facts.width === shot.facts.width && facts.height === shot.facts.height);
}

export class Matcher {
  readonly #root: string;
  readonly #passed: PassedPicture[];
  readonly #tolerance: Tolerance | undefined;
  readonly #debug: (text: string) => void;
  readonly #refused = new Set<string>();

  constructor(root: string, passed: PassedPicture[], tolerance: Tolerance | undefined, debug: (text: string) => void) {
    this.#root = root;
    this.#passed = passed.filter(({ facts }) => isRepeatable(facts));
    this.#tolerance = tolerance;
    this.#debug = debug;
  }

  #forgivesAnything(shot: Shot): boolean {
    return shot.facts.masks.length > 0 || Boolean(this.#tolerance);
  }

  /** How the pixels are the same, in words. Null if they are not. */
  #sameness(shot: Shot, earlier: StoredPicture): string | null {
    const { width, height, masks } = shot.facts;
    const difference = compareWith(this.#root, shot, earlier);
    if (difference?.total !== width * height || difference.pixels > allowedPixels(this.#tolerance, difference.total))
      return null;
    if (difference.pixels > 0)
      return `${plural(difference.pixels, 'pixel')} changed, within the tolerance of ${this.#tolerance}`;
    return masks.length > 0 ? 'identical outside the masks' : 'identical';
  }

  /** Whether the two show one screen, apart from what is masked or tolerated. */
  looksLike(shot: Shot, other: StoredPicture): boolean {
    if (other.path === picturePath(shot.png)) return true;
    return this.#forgivesAnything(shot) && hasSizeOf(other, shot) && this.#sameness(shot, other) !== null;
  }

  #find(shot: Shot, path: string): Match | null {
    const identical = this.#passed.find((passed) => passed.path === path);
    if (identical) return { passed: identical, comparison: 'identical' };
    const sameSize = this.#passed.filter((passed) => hasSizeOf(passed, shot));
    // With nothing forgiven, equal pixels mean equal bytes unless the encoder changed, which the newest picture would show.
    for (const passed of this.#forgivesAnything(shot) ? sameSize : sameSize.slice(0, 1)) {
      const comparison = this.#sameness(shot, passed);
      if (comparison && !passed.rejected.some((rejected) => this.looksLike(shot, rejected)))
        return { passed, comparison };
    }
    return null;
  }

  match(shot: Shot): Match | null {
    const path = picturePath(shot.png);
    if (!isRepeatable(shot.facts) || this.#refused.has(path)) return null;
    const match = this.#find(shot, path);
    if (!match) this.#refused.add(path);
    return match;
  }

  /** The settled picture, and the pass that it matches. A calm page that matches at once costs a single frame. */
  async capture(camera: Camera, mayReuse: boolean): Promise<{ shot: Shot; match: Match | null }> {
    let shot = await camera.first();
    let match = mayReuse ? this.match(shot) : null;
    if (match) return { shot, match };
    shot = await camera.steady(shot);
    match = this.match(shot);
    const isComparable = this.#passed.some((passed) => rendersAlike(passed, shot));
    for (const pause of mayReuse && isComparable ? LATE_PAUSES_MS : []) {
      if (match || !isRepeatable(shot.facts)) break;
      this.#debug(`waiting ${pause} ms, as the screen differs from its pass and may only be late`);
      await sleep(pause);
      const later = await camera.frame();
      if (later.png.equals(shot.png)) continue;
      shot = await camera.steady(later);
      match = this.match(shot);
    }
    return { shot, match };
  }
}
