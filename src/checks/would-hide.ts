// What a suggestion would leave out of a screen's comparison, so that a person can judge whether that is harmless.

import type { Screen } from '../capture/screen.js';
import type { Suggestion } from '../core/question.js';
import { inLanguages, matchedTexts, textOf } from '../core/volatile-text.js';
import { secrets } from '../secrets/registry.js';

const MOST = { texts: 40, characters: 200 };

export async function wouldHide(
  { camera, real, happened }: Screen,
  { volatileText, mask }: Suggestion,
): Promise<string[]> {
  const inside = async (selector: string): Promise<string[]> =>
    (await camera.inFrames((framed) => framed.ask('contentOfEach', selector))).flat().map(secrets.redactShown);
  const everywhere = [...real.outline(), ...happened].map(({ text }) => text);
  const texts: string[] = [];
  for (const selector of mask) texts.push(...(await inside(selector)));
  for (const rule of volatileText)
    texts.push(
      ...matchedTexts(
        typeof rule === 'string' ? everywhere : await inside(rule.within),
        inLanguages([textOf(rule)], camera.languages),
      ),
    );
  const all = [...new Set(texts.map((text) => text.slice(0, MOST.characters)))];
  return all.length > MOST.texts ? [...all.slice(0, MOST.texts), `and ${all.length - MOST.texts} more`] : all;
}
