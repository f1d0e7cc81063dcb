// Says whether a screen is one that was passed.

import { changedTexts } from '../changes/changed-texts.js';
import { compare } from '../changes/compare-pixels.js';
import { grownMask, ignoredAreas } from '../changes/masks.js';
import { NOISE_LEVELS } from '../changes/same-pixel.js';
import { plural } from '../core/text.js';
import { countFutureTimes, sameButVolatile } from '../core/volatile-text.js';
import type { PassedPicture, StoredPicture } from '../history/reuse.js';
import type { Tolerance } from '../settings/settings.js';
import { takeWith } from './earlier-texts.js';
import { type Difference, differences } from './happenings.js';
import type { Screen } from './screen.js';
import { type Picture, type Shot, storedPicture } from './shot.js';

/** Each try with earlier texts costs a further sweep. */
const MOST_BRIDGES = 2;
const BUT_VOLATILE = ' but for volatile text';

export interface Match {
  passed: PassedPicture;
  /** In words, for the ledger. */
  comparison: string;
}

export function rendersAlike({ facts }: StoredPicture, { real }: Screen): boolean {
  return !facts || facts.environment === real.swept.environment;
}

/** Whether an earlier release took the picture, which then lacks something that today's capture has. */
export function isPartial({ facts }: StoredPicture, { real, happened }: Screen): boolean {
  return !facts?.outline && (real.swept.parts.length > 1 || happened.some(({ kind }) => kind !== 'scrolling'));
}

/** What stays in place on scrolling is worth a word only against a capture that knows of it. */
export function differencesFrom(root: string, { happened }: Screen, other: StoredPicture | undefined): Difference[] {
  const { outline, happenings = [] } = other?.facts ?? {};
  return differences(root, happened, happenings).filter(({ kind }) => outline || kind !== 'scrolling');
}

function allowedPixels(tolerance: Tolerance | undefined, total: number): number {
  return typeof tolerance === 'string' ? Math.floor((total * Number.parseFloat(tolerance)) / 100) : (tolerance ?? 0);
}

/** How the pixels are the same, in words. Null if they are not. */
export async function sameness(now: Shot, earlier: Picture, tolerance?: Tolerance): Promise<string | null> {
  if (now.swept.leftOut.length > 0) return null;
  if (now.windows === earlier.windows) return 'identical';
  const { width, height } = now.size;
  if (earlier.size && (earlier.size.width !== width || earlier.size.height !== height)) return null;
  const png = grownMask(now, earlier) ? null : await earlier.png();
  const allowed = allowedPixels(tolerance, width * height);
  // With the same text, places and styles, so faint a difference is no change of the page's.
  const noise = now.outlinePath() === earlier.outlinePath() ? NOISE_LEVELS : 0;
  const change =
    png && (await compare({ now: await now.png(), earlier: png, ignored: ignoredAreas(now, earlier), noise }, allowed));
  if (change?.total !== width * height || change.pixels > allowed) return null;
  if (change.pixels > 0) return `${plural(change.pixels, 'pixel')} changed, within the tolerance of ${tolerance}`;
  return now.masks.length > 0 ? 'identical outside the masks' : 'identical';
}

/** Up to 1.1.0, "in 3 days" had the placeholder of "3 days ago", so only the outlines tell the two apart. */
function hasTimePassed({ real, camera }: Screen, earlier: Picture): boolean {
  const countIn = (picture: Picture): number =>
    countFutureTimes((picture.outline() ?? []).map(({ text }) => text).join(' '), camera.rules);
  return countIn(real) < countIn(earlier);
}

export class Matcher {
  readonly passed: PassedPicture[];
  readonly #root: string;
  readonly #tolerance: Tolerance | undefined;

  constructor(root: string, passed: PassedPicture[], tolerance: Tolerance | undefined) {
    this.#root = root;
    // A page that never settled may have moved on before its steadied picture, so only what the person saw counts.
    this.passed = passed
      .filter(({ facts }) => !facts?.cut)
      .map((each) =>
        each.facts?.settled === false ? { ...each, facts: { ...each.facts, steadied: undefined } } : each,
      );
    this.#tolerance = tolerance;
  }

  #pictureOf({ path, facts }: StoredPicture): Picture {
    return storedPicture(this.#root, path, facts, facts?.maskRules);
  }

  async #samePixels(screen: Screen, other: StoredPicture): Promise<string | null> {
    const { steadied, maskRules, windows } = other.facts ?? {};
    const now = steadied && windows !== screen.real.windows && (await screen.steadied());
    const same =
      now && (await sameness(now, storedPicture(this.#root, steadied.picture, steadied, maskRules), this.#tolerance));
    if (same && !hasTimePassed(screen, this.#pictureOf(other))) return same + BUT_VOLATILE;
    return sameness(screen.real, this.#pictureOf(other), this.#tolerance);
  }

  /** The texts that would make the page read as it did. Null unless volatile text is all that differs. */
  #earlierTexts({ real, camera }: Screen, other: StoredPicture): Map<number, string> | null {
    const rules = camera.rules;
    const outline = camera.options.volatileText.length > 0 ? this.#pictureOf(other).outline() : null;
    const { changed, isWhole } = outline
      ? changedTexts(real.outline(), outline, real.masks)
      : { changed: [], isWhole: false };
    if (!isWhole || changed.length === 0 || !changed.every(({ now, earlier }) => sameButVolatile(now, earlier, rules)))
      return null;
    return new Map(changed.map(({ at, earlier }) => [at, earlier]));
  }

  sameHappenings(screen: Screen, other: StoredPicture): boolean {
    return !isPartial(other, screen) && differencesFrom(this.#root, screen, other).length === 0;
  }

  /** Whether the two show one screen, apart from what is masked, volatile or tolerated. */
  async looksLike(screen: Screen, other: StoredPicture): Promise<boolean> {
    return this.sameHappenings(screen, other) && (await this.#samePixels(screen, other)) !== null;
  }

  /** Errs towards yes, as it is for pictures that were given an `I`. */
  async looksLikeAny(screen: Screen, rejected: StoredPicture[]): Promise<boolean> {
    for (const other of rejected)
      if ((await this.#samePixels(screen, other)) || this.#earlierTexts(screen, other)) return true;
    return false;
  }

  async #find(screen: Screen): Promise<Match | null> {
    const candidates = this.passed.filter((passed) => this.sameHappenings(screen, passed));
    const twin = candidates.find(({ facts }) => facts?.windows === screen.real.windows);
    if (twin) return { passed: twin, comparison: 'identical' };
    for (const passed of candidates) {
      const comparison = await this.#samePixels(screen, passed);
      if (comparison && !(await this.looksLikeAny(screen, passed.rejected))) return { passed, comparison };
    }
    // A pass from before a rule was added has no picture with its placeholders.
    let bridges = 0;
    for (const passed of candidates) {
      const texts = bridges < MOST_BRIDGES && rendersAlike(passed, screen) && this.#earlierTexts(screen, passed);
      if (!texts) continue;
      bridges++;
      const shot = await takeWith(screen.camera, screen.real, texts);
      const comparison = await sameness(shot, this.#pictureOf(passed), this.#tolerance);
      if (comparison && !(await this.looksLikeAny(screen, passed.rejected)))
        return { passed, comparison: comparison + BUT_VOLATILE };
    }
    return null;
  }

  async match(screen: Screen): Promise<Match | null> {
    const match = screen.isCut || screen.restless.length > 0 ? null : await this.#find(screen);
    const { passedOver } = screen.real.swept;
    return match && passedOver.length > 0
      ? { ...match, comparison: `${match.comparison}; not compared: ${passedOver.join('; ')}` }
      : match;
  }
}
