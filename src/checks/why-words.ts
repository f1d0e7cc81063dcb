// The sentences that say why a question is asked.
import type { Screen } from '../capture/screen.js';
import { type Change, type Retired, type Suggestion, type WhyReason, whenText } from '../core/question.js';
import { overlaps } from '../core/rect.js';
import type { Part } from '../core/screen.js';
import { plural, someOf } from '../core/text.js';
import { textOf } from '../core/volatile-text.js';
import { CLOCK_VARIABLE } from '../settings/clock.js';
import { CONFIG_FILE } from '../settings/config-file.js';

const REASON_TEXTS: Record<WhyReason, string> = {
  new: 'New: nobody has judged this check yet.',
  'steps-edited': 'Steps edited, or the question reworded, since the last verdict.',
  'screen-changed': 'Screen changed since it was passed.',
  dialog: "The browser's dialogs differ from those that were passed.",
  options: 'The open list has other options than were passed.',
  notice: 'The notices that came and went differ from those that were passed.',
  'page-error': 'The page has thrown an error that is new since it was passed.',
  download: 'The downloads differ from those that were passed.',
  scrolling:
    'What stays in place on scrolling has changed. The picture does not show that, so scroll the page yourself.',
  'mask-grew': 'A mask now hides something that was compared when the screen was passed.',
  'seen-in-part':
    'It was passed with an earlier release, whose picture did not show everything, so it is asked once more.',
  'open-issue': 'Open issue: a pass closes it.',
  environment: 'Another rendering environment, so the pictures cannot be compared.',
  unsettled: 'The page never settled, so it is always asked.',
  cut: 'Not all of the page could be pictured, so it is always asked.',
  'not-passed': 'Its last verdict was a skip, or its pass was taken back or cannot be reused.',
  damaged: 'Part of the record that its pass did not know of is damaged, so the pass is not trusted.',
  'reuse-off': 'Passed before, but reuse is off (CABINET_VERIFY_SKIP_FRESH_PASSES=1 turns it on).',
};

/** `changedBack` are the files in which the fix for an open issue has been changed back. */
export function reasonText(reason: WhyReason, changedBack: string[]): string {
  return changedBack.length > 0
    ? `Open issue: its fix has been changed back, in ${someOf(changedBack)}. Pass only if the fault is gone.`
    : REASON_TEXTS[reason];
}

export function retiredText({ lastRight, replacedBy }: Retired): string {
  return `An old look is back. It was last right ${whenText(lastRight)}. Another was passed in its place ${whenText(replacedBy)}.`;
}

export function changeText({ pixels, total, regions }: Change, parts: Part[]): string {
  const share = (100 * pixels) / total;
  const where = regions.slice(0, 3).map((region) => {
    const part = parts.slice(1).find((each) => overlaps(each, region));
    return `${region.width}×${region.height} at ${region.x},${region.y}${part ? ` (under "${part.label}")` : ''}`;
  });
  const more = regions.length > 3 ? ` and ${regions.length - 3} more` : '';
  return `${plural(pixels, 'pixel')} (${share < 0.01 ? 'under 0.01' : share.toFixed(2)}%) changed: ${where.join('; ')}${more}.`;
}

export function suggestionText({ clock, ...rules }: Suggestion, hasClock: boolean): string {
  const asKeys = (keys: object): string =>
    Object.entries(keys)
      .flatMap(([key, value]) => (value.length > 0 ? `"${key}": ${JSON.stringify(value)}` : []))
      .join(', ');
  if (clock) {
    const otherwise =
      asKeys(rules) && `. For what the clock does not steady, and only if it is harmless: ${asKeys(rules)}`;
    return `It may differ only by the day. To start each scenario on the same one, add to ${CONFIG_FILE}: ${asKeys(clock)}${otherwise}`;
  }
  const isFromServer = hasClock && rules.volatileText.some((rule) => /^(date|relative-time)$/.test(textOf(rule)));
  const hint = isFromServer
    ? ` The clock is set, so the day comes from the server or its data, which can follow ${CLOCK_VARIABLE}.`
    : '';
  return `It differs between looks at the same code.${hint} If that is harmless, add to ${CONFIG_FILE}: ${asKeys(rules)}`;
}

/** What the person has to know about the picture itself. */
export async function screenNotes({ real, restless, camera }: Screen, reason: WhyReason): Promise<string[]> {
  const { leftOut, passedOver, parts } = real.swept;
  const window = camera.options.within ? null : camera.top.frame.page().viewportSize();
  const beyond = (parts[0]?.width ?? 0) - (window?.width ?? Number.POSITIVE_INFINITY);
  const widest = window && beyond > 1 && (await camera.top.ask('widestElement', window.width).catch(() => null));
  const notes = [
    leftOut.length > 0 && reason !== 'cut' && REASON_TEXTS.cut,
    leftOut.length > 0 && `Left out: ${leftOut.join('; ')}.`,
    restless.length > 0 &&
      `${reason === 'unsettled' ? 'The cause' : REASON_TEXTS.unsettled.slice(0, -1)}: ${restless.join('; ')}.`,
    passedOver.length > 0 && `Not pictured: ${passedOver.join('; ')}.`,
    beyond > 1 && `The page is ${beyond} px wider than its window${widest ? `, because of ${widest}` : ''}.`,
  ];
  return notes.filter((note) => typeof note === 'string');
}
