// Takes a picture in which volatile text reads as it did in an earlier capture.
import { volatilePairs } from '../changes/volatile-pairs.js';
import type { Outline } from '../core/screen.js';
import { steadied, type TextRules } from '../core/volatile-text.js';
import type { Camera, EarlierTexts } from './camera.js';
import type { Screen } from './screen.js';
import type { Shot } from './shot.js';

/** Without the volatile text and the places of things. */
export function looksOf(outline: Outline, rules: TextRules): string[] {
  return outline.map(({ text, style }) => steadied(text, rules) + style);
}

/** `pairs` has the text for each place in the shot's outline. */
export async function takeWith(camera: Camera, { swept }: Shot, pairs: Map<number, string>): Promise<Shot> {
  const texts: EarlierTexts = new Map();
  for (const [at, text] of pairs) {
    const item = swept.items[at];
    if (item) texts.set(item.framed, [...(texts.get(item.framed) ?? []), [item.id, text]]);
  }
  return camera.take(texts);
}

/** The screen with the volatile text that it had before, so that such text is no change and pushes nothing. */
export async function withEarlierTexts({ real, camera }: Screen, earlier: Outline): Promise<Shot> {
  const rules = camera.rules;
  const pairsOf = (shot: Shot): Map<number, string> => volatilePairs(shot.outline(), earlier, rules);
  if (camera.options.volatileText.length === 0 || pairsOf(real).size === 0) return real;
  let shot = await takeWith(camera, real, pairsOf(real));
  if (pairsOf(shot).size > 0) {
    // A clock may have ticked meanwhile, and drawn its text anew.
    const fresh = await camera.take();
    shot = await takeWith(camera, fresh, pairsOf(fresh));
  }
  const ticking = new Set([...pairsOf(real)].flatMap(([at, text]) => [text, real.outline()[at]?.text]));
  const lookOf = (outline: Outline): string => {
    const blanked = outline.map((item) => (ticking.has(item.text) ? { ...item, text: '' } : item));
    return [...new Set(looksOf(blanked, rules))].sort().join();
  };
  // The page may have changed meanwhile, and it is the first picture that the person judges.
  return lookOf(shot.outline()) === lookOf(real.outline()) ? shot : real;
}
