// Whether a text is shown: hiding its ink has to change the pixels under each of its characters.
import { CHANNELS, rowsOf } from '../changes/png-rows.js';
import { sizeOfPng } from '../core/png.js';
import { bottom, hasPoint, placed, type Rect, right, rounded, unplaced } from '../core/rect.js';
import type { InkSpot } from '../page/protocol.js';
import { outwards } from './frame-position.js';
import type { Framed } from './frames.js';
import { devtoolsOf, windowPng } from './window-shots.js';

/** So many pixels have to differ by so many levels, and one by `edge` more than its neighbour, which a blur does not. */
const INK = { pixels: 4, levels: 24, edge: 16, smallestPx: 3 };
/** How far down the view a place is scrolled, in turn, to get it from under a bar or a dialog. */
const STOPS = [null, 0.5, 0.15, 0.85];
const [AT_ONCE, MOST_TRIED] = [50, 8];

async function rowsUpTo(png: Buffer, end: number): Promise<Buffer[]> {
  const rows: Buffer[] = [];
  for await (const row of rowsOf(png)) if (rows.push(row) > end) break;
  return rows;
}

function hasInk([shown, hidden]: Buffer[][], { rect, isLetter }: InkSpot): boolean {
  const differenceAt = (x: number, y: number): number => {
    const [a, b, at] = [shown?.[y], hidden?.[y], x * CHANNELS];
    return a && b
      ? Math.max(...[0, 1, 2].map((channel) => Math.abs((a[at + channel] ?? 0) - (b[at + channel] ?? 0))))
      : 0;
  };
  let [count, isSharp] = [0, false];
  for (let y = Math.max(0, rect.y); y < Math.min(bottom(rect), shown?.length ?? 0); y++)
    for (let x = Math.max(0, rect.x); x < right(rect); x++) {
      const difference = differenceAt(x, y);
      if (difference < INK.levels) continue;
      isSharp ||= difference - Math.min(differenceAt(x - 1, y), differenceAt(x, y - 1)) >= INK.edge;
      if (++count >= (isLetter ? INK.pixels : 1) && isSharp) return true;
    }
  return false;
}

/** For each character of each match, whether it has ink. Null if the one that is aimed at is not in a new place in view. */
async function look(
  framed: Framed,
  which: number[],
  character: number,
  stop: number | null,
  tried: Set<string>,
): Promise<boolean[][] | null> {
  const own = await framed.ask('aim', which, character, stop);
  let spots = own;
  for (const { host } of outwards(framed)) {
    const target = spots[0]?.[character]?.rect;
    const place = host && target && (await host.parent.ask('aimAtFrame', host.id, target, stop));
    if (place) spots = spots.map((all) => all.map((spot) => ({ ...spot, rect: placed(spot.rect, place) })));
  }
  const [page, top, target] = [framed.frame.page(), outwards(framed).at(-1) ?? framed, spots[0]?.[character]?.rect];
  if (!target) return own.map((all) => all.map(() => false));
  const key = JSON.stringify([which[0], target]);
  if (
    tried.has(key) ||
    (stop === null && !hasPoint({ x: 0, y: 0, width: 1e4, height: 1e4, ...page.viewportSize() }, target))
  )
    return null;
  tried.add(key);
  const shoot = async (): Promise<Buffer> => {
    if (framed.host) await framed.drawn();
    return windowPng(top, await devtoolsOf(page));
  };
  const shown = await shoot();
  const view = await framed.ask('hideInk', which).then((rect) => (framed.host ? top.ask('hideInk', []) : rect));
  const hidden = await shoot();
  if (JSON.stringify(await framed.ask('showInk', which)) !== JSON.stringify(own)) throw new PageMoved();
  const inPicture = (rect: Rect): Rect =>
    rounded(unplaced(rect, { origin: view, scale: view.width / (sizeOfPng(shown)?.width ?? 1) }));
  const end = Math.max(...spots.flat().map(({ rect }) => (rect.y < bottom(view) ? bottom(inPicture(rect)) : 0)));
  const rows = shown.equals(hidden) ? [] : await Promise.all([shown, hidden].map((png) => rowsUpTo(png, end)));
  // A character that takes no room, as in a ligature, has no ink of its own.
  return spots.map((all) =>
    all.map(
      ({ rect, isLetter }) =>
        (rect.width === 0 && rect.height > 0 && all.length > 1) ||
        (rect.height >= INK.smallestPx && hasInk(rows, { rect: inPicture(rect), isLetter })),
    ),
  );
}

/** The page changed between the two pictures, so it has to be read again. */
export class PageMoved extends Error {}

/** How many of these matches of the frame's last reading are shown. The page is left as it was. */
export async function countShown(framed: Framed, matches: number[], isOneEnough: boolean): Promise<number> {
  const [inked, tried] = [new Map<number, boolean[]>(), new Set<string>()];
  const missing = (match: number): number => inked.get(match)?.indexOf(false) ?? 0;
  const count = (): number => matches.filter((match) => missing(match) < 0).length;
  try {
    for (const match of isOneEnough ? matches.slice(0, MOST_TRIED) : matches)
      for (const stop of STOPS)
        for (let before = -1; missing(match) > before; ) {
          before = missing(match);
          const which = [match, ...matches.filter((other) => other > match && missing(other) >= 0).slice(0, AT_ONCE)];
          for (const [at, now] of (await look(framed, which, before, stop, tried))?.entries() ?? [])
            inked.set(
              which[at] ?? match,
              now.map((is, character) => is || Boolean(inked.get(which[at] ?? match)?.[character])),
            );
          if (isOneEnough && count() > 0) return 1;
        }
    return count();
  } finally {
    await Promise.allSettled(outwards(framed).map((each) => each.ask('endInk')));
  }
}
