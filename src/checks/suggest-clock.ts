// Suggests the clock where a screen has changed with the day. Unlike a rule, it leaves nothing out of the comparison.
import type { Screen } from '../capture/screen.js';
import { changedTexts } from '../changes/changed-texts.js';
import { wallTime } from '../core/moment.js';
import type { Suggestion } from '../core/question.js';
import { sameButVolatile } from '../core/volatile-text.js';
import type { Recall, StoredPicture } from '../history/reuse.js';
import { loadOutline } from '../ledger/outlines.js';

/** Whether a text says another day, and none differs in more than its time. */
function saysAnotherDay(root: string, { real, camera }: Screen, other: StoredPicture | undefined): boolean {
  const outline = loadOutline(root, other?.facts?.outline);
  const { changed = [], isWhole = false } = outline ? changedTexts(real.outline(), outline, real.masks) : {};
  const alikeWith = (...kinds: string[]): number =>
    changed.filter(({ now, earlier }) => sameButVolatile(now, earlier, [...camera.rules, ...kinds])).length;
  const alike = alikeWith('time', 'date', 'relative-time');
  return alike > alikeWith('time') && isWhole && alike === changed.length;
}

/**
 * On the same code, any difference may come from the day, as with a sum of interest or a calendar.
 * The moment is that of the last pass, which may then hold again.
 */
export async function suggestClock(
  root: string,
  screen: Screen,
  { passed: [pass], sameCode, blocked }: Recall,
): Promise<Suggestion['clock']> {
  const timezone = await screen.camera.top.ask('timeZone');
  const minuteOf = (picture?: StoredPicture): string =>
    wallTime(Date.parse(picture?.at ?? '') || Date.now(), timezone)
      .slice(0, 16)
      .replace('T', ' ');
  const hasChangedOvernight =
    !blocked &&
    sameCode?.facts?.windows !== screen.real.windows &&
    minuteOf(sameCode).slice(0, 10) !== minuteOf().slice(0, 10);
  return hasChangedOvernight || saysAnotherDay(root, screen, sameCode) || saysAnotherDay(root, screen, pass)
    ? { clock: minuteOf(pass ?? sameCode), timezone }
    : undefined;
}
