// Takes a pass over from another rendering environment, where the code is the same and so is all but the fonts.
import type { Matcher } from '../capture/match.js';
import type { Screen } from '../capture/screen.js';
import { storedPicture } from '../capture/shot.js';
import { Bitmap } from '../changes/bitmap.js';
import { contentDifference } from '../changes/same-content.js';
import { isRepeatable } from '../core/screen.js';
import type { Confirmed, Recall } from '../history/reuse.js';

/** Where no pass was there to be carried over, there is no `refusal` either. */
export type CarryOver = { confirmed: Confirmed } | { refusal?: string };

function engineAndViewport(environment: string): string {
  const [build = '', , viewport] = environment.split(', ');
  return `${build.split(' ', 1)[0]} ${viewport}`;
}

async function refusalOf(root: string, screen: Screen, matcher: Matcher, pass: Confirmed): Promise<string | null> {
  const { real, camera } = screen;
  for (const picture of pass.pictures) {
    const { path, facts } = picture;
    const stored = storedPicture(root, path, facts);
    const [outline, png] = [stored.outline(), await stored.png()];
    if (!outline || !png || !isRepeatable(facts)) continue;
    if (!matcher.sameHappenings(screen, picture)) return 'something differs that the picture does not show';
    const { markup, crowding } = await screen.makeUp();
    const was = { bitmap: await Bitmap.of(png), outline, parts: facts?.parts, masks: stored.masks };
    const now = { ...real.swept, bitmap: await Bitmap.of(await real.png()), outline: real.outline() };
    return (
      contentDifference(now, was, camera.rules) ??
      (await camera.inFrames((framed) => framed.ask('fontTrouble'))).find((trouble) => trouble !== null) ??
      (markup === pass.markup ? null : 'its elements, style sheets or their images differ') ??
      (crowding === pass.crowding ? null : 'some text fits its box with one of the fonts only')
    );
  }
  return 'the passed picture is not in this folder, or was not whole';
}

export async function carryOver(root: string, screen: Screen, matcher: Matcher, recall: Recall): Promise<CarryOver> {
  const { environment } = screen.real.swept;
  const offered = recall.confirmed.filter(
    ({ from, knownIn, isFix }) =>
      (recall.pass !== null || isFix) &&
      !knownIn.includes(environment) &&
      engineAndViewport(from) === engineAndViewport(environment),
  );
  if (offered.length === 0 || screen.isCut || screen.restless.length > 0) return {};
  if (await matcher.looksLikeAny(screen, recall.rejected)) return { refusal: 'this very picture was given an issue' };
  let refusal: string | undefined;
  for (const confirmed of offered) {
    const problem = await refusalOf(root, screen, matcher, confirmed);
    if (problem === null) return { confirmed };
    refusal ??= problem;
  }
  return { refusal };
}
