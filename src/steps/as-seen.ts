// Holds what a search has found against what a user sees: what is in sight, in which order, and what belongs together.
import type { Locator } from '../browser/playwright.js';
import { right } from '../core/rect.js';
import type { InPage } from '../driver/frames.js';
import type { Whereabouts } from '../page/whereabouts.js';

function whereabouts(among: Locator): Promise<Whereabouts[]> {
  return among.evaluateAll((all) => (globalThis as InPage).__cabinetVerify?.whereabouts(all) ?? []);
}

/** Those at `places` that are in sight, each thing once. A column goes from the top down, whatever its markup does. */
export async function asSeen(among: Locator, places: number[]): Promise<Locator[]> {
  const all = places.length > 0 ? await whereabouts(among) : [];
  const wholes = new Set<number>();
  const seen = places.flatMap((place) => {
    const own = all[place];
    if (!own?.isInSight || wholes.has(own.whole)) return [];
    wholes.add(own.whole);
    return { place, rect: own.rect };
  });
  const isColumn = Math.max(...seen.map(({ rect }) => rect.x)) < Math.min(...seen.map(({ rect }) => right(rect)));
  return (isColumn ? seen.sort((a, b) => a.rect.y - b.rect.y) : seen).map(({ place }) => among.nth(place));
}

/** The element itself, or the frame around a table whose head and body are two. */
export async function wholeOf(area: Locator): Promise<Locator> {
  const [own] = await whereabouts(area);
  return own?.levels ? area.locator(`xpath=ancestor::*[${own.levels}]`) : area;
}

/** The element itself, and whatever else a user takes for a part of that row. */
export async function piecesOf(area: Locator): Promise<Locator[]> {
  const [own] = await whereabouts(area);
  if (!own?.morePieces.length) return [area];
  const all = area.locator('xpath=ancestor::*[last()]').locator('tr, [role=row], [rowspan]').filter({ visible: true });
  const places = await all.evaluateAll(
    (elements, ids) =>
      elements.flatMap((each, at) =>
        ids.includes((globalThis as InPage).__cabinetVerify?.idOf(each) ?? -1) ? at : [],
      ),
    own.morePieces,
  );
  return [area, ...places.map((place) => all.nth(place))];
}
