// What a page says to a user.
import type { Locator, Page } from '../browser/playwright.js';
import { someOf } from '../core/text.js';
import { Framed, type InPage } from '../driver/frames.js';
import { type Doubt, GAP, type Reading, type Sought } from '../page/protocol.js';
import { rootsOf } from './find.js';
import { furtherLines } from './in-page.js';
import { amongWords, byLikeness, timesIn } from './names.js';
import type { StepContext } from './step-context.js';

export const ANSWER_MS = 30_000;

/** A check that wants the text goes by `sure`. One that does not want it has to go by the doubts too. */
export interface Sightings {
  sure: number;
  doubts: Doubt[];
  /** All that is said there. */
  text: string;
}

async function readFrame(framed: Framed, rootId: number | null, sought: Sought | null): Promise<Reading[]> {
  const reading = await framed.ask('read', rootId, sought);
  const inner = reading.frames.map(async ({ id, doubt, covers }) => {
    const child = await framed.child(id);
    const all = child ? await readFrame(child, null, sought && { ...sought, covers }).catch(() => []) : [];
    return all.map((each) => ({ ...each, sightings: each.sightings.map((own) => doubt ?? own) }));
  });
  return [reading, ...(await Promise.all(inner)).flat()];
}

async function readPart(part: Locator, sought: Sought): Promise<Reading[]> {
  const handle = await part.elementHandle({ timeout: 1000 });
  const [frame, id] = await Promise.all([
    handle.ownerFrame(),
    handle.evaluate((node) => (globalThis as InPage).__cabinetVerify?.idOf(node)),
  ]);
  await handle.dispose();
  return frame && id !== undefined ? readFrame(new Framed(frame, ANSWER_MS), id, sought) : [];
}

async function readWithFurtherLines(part: Locator, sought: Sought): Promise<Reading[]> {
  const count = await part.evaluate(furtherLines, undefined, { timeout: 1000 });
  const lines = count > 0 ? await part.locator(`xpath=following-sibling::tr[position() <= ${count}]`).all() : [];
  const further = (await Promise.all(lines.map((line) => readPart(line, sought)))).flat();
  return [
    ...(await readPart(part, sought)),
    ...further.map((each) => ({ ...each, sightings: each.sightings.map(() => 'only in a line below that row') })),
  ];
}

/** One for each frame. */
export function readPage(page: Page, sought: Sought | null): Promise<Reading[]> {
  return readFrame(new Framed(page.mainFrame(), ANSWER_MS), null, sought);
}

/** In the part that the step names, or else on the whole page. */
export async function sightingsOf(context: StepContext, text: string, isOneEnough: boolean): Promise<Sightings> {
  const { page, within } = context;
  const look = async (mayScroll: boolean): Promise<Sightings> => {
    const sought = { pattern: amongWords(text).source, isOneEnough, mayScroll, covers: [] };
    const parts = within.length > 0 ? await rootsOf(page, within) : [];
    const read = parts.map((part) => readWithFurtherLines(part as Locator, sought));
    const all = parts.length > 0 ? (await Promise.all(read)).flat() : await readPage(page, sought);
    const places = all.flatMap(({ sightings }) => sightings);
    const doubts = places.filter((doubt) => doubt !== null);
    return { sure: places.length - doubts.length, doubts, text: all.map((each) => each.text).join('') };
  };
  const inView = await look(false);
  if (inView.doubts.length === 0 || (isOneEnough && inView.sure > 0)) return inView;
  // Our scrolling would cut short one that the page has begun.
  await context.settle();
  return look(true);
}

/** The pieces of the text that are most like `wanted`. */
export function whatIsThere({ text, doubts }: Sightings, wanted: string): string {
  if (doubts.length > 0 || timesIn(text, wanted) > 0) return `It is there, but ${doubts[0] ?? 'out of sight'}.`;
  const pieces = text
    .split(GAP)
    .map((piece) => piece.replace(/[\s\p{Co}]+/gu, ' ').trim())
    .filter(Boolean);
  const quoted = byLikeness(pieces.slice(0, 5000), wanted).map(
    (piece) => `"${piece.length > 80 ? `${piece.slice(0, 80)}…` : piece}"`,
  );
  return quoted.length > 0 ? `It shows ${someOf(quoted, 6)}.` : 'It shows no text at all.';
}
