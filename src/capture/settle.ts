// Looks at a page until it holds still. A calm page that matches a pass at once costs a single look.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Camera } from './camera.js';
import { type Match, type Matcher, rendersAlike, sameness } from './match.js';
import { Screen } from './screen.js';

const GAP_MS = 200;
/** The pauses before each further try at a page that may only be late. */
const LATE_PAUSES_MS = [300, 500];
/** A page whose picture takes longer than this has had that time already. */
const LONG_LOOK_MS = 4000;

export interface Settling {
  camera: Camera;
  matcher: Matcher;
  mayReuse: boolean;
  /** Up to now. */
  happened(): Promise<Pick<Screen, 'happened' | 'noted'>>;
}

async function agree(earlier: Screen, now: Screen): Promise<boolean> {
  if (earlier.real.windows === now.real.windows) {
    now.steadied = earlier.steadied;
    return true;
  }
  const [a, b] = [await earlier.steadied(), await now.steadied()];
  return (await (a && b ? sameness(b, a) : sameness(now.real, earlier.real))) !== null;
}

export async function settledScreen({
  camera,
  matcher,
  mayReuse,
  happened,
}: Settling): Promise<{ screen: Screen; match: Match | null }> {
  const { settleMs, debug } = camera.options;
  const look = async (): Promise<Screen> => new Screen(camera, await camera.take(), await happened());

  /** Until two in a row agree. The steadied picture of the one is taken before the other, so nothing slips in between. */
  const steady = async (first: Screen): Promise<Screen> => {
    const deadline = performance.now() + settleMs / 2;
    for (let previous = first, looks = 1; !previous.isCut; looks++) {
      await previous.steadied();
      debug?.(`waiting ${GAP_MS} ms for a second frame that agrees with the last`);
      await sleep(GAP_MS);
      const screen = await look();
      if (await agree(previous, screen)) return screen;
      if (looks >= 2 && performance.now() >= deadline) {
        screen.restless.push('it kept changing');
        screen.previous = previous;
        return screen;
      }
      previous = screen;
    }
    return first;
  };

  await camera.waitForRest();
  const start = performance.now();
  let screen = await look();
  const mayBeLate = mayReuse && performance.now() - start < LONG_LOOK_MS;
  let match = mayReuse && camera.state.calm ? await matcher.match(screen) : null;
  if (match) return { screen, match };
  screen = await steady(screen);
  match = await matcher.match(screen);
  const isComparable = matcher.passed.some((passed) => rendersAlike(passed, screen));
  for (const pause of mayBeLate && isComparable ? LATE_PAUSES_MS : []) {
    if (match || screen.isCut || screen.restless.length > 0) break;
    debug?.(`waiting ${pause} ms, as the screen differs from its pass and may only be late`);
    await sleep(pause);
    const later = await look();
    if (later.happened.length === screen.happened.length && (await agree(screen, later))) continue;
    screen = await steady(later);
    match = await matcher.match(screen);
  }
  return { screen, match };
}
