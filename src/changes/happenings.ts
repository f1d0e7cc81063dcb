// How the dialogs, notices, errors and downloads of two captures differ.
import { HAPPENINGS, type Happening } from '../core/screen.js';
import { trailsOff } from '../core/text-match.js';

/** One of the two is missing where it only came, or only went. */
export interface HappeningChange<Now extends Happening = Happening> {
  kind: Happening['kind'];
  now?: Now;
  earlier?: Happening;
  /** For a text download, the lines that differ, in words. */
  lines?(): string | null;
}

const NAMES: Record<Happening['kind'], string> = {
  dialog: 'Dialog',
  options: 'Options',
  notice: 'Notice',
  'page-error': 'Uncaught',
  download: 'Download',
  scrolling: 'On scrolling',
};

/** Order and repeats do not count. Nor does an error that has gone. */
export function happeningChanges<Now extends Happening>(
  now: Now[],
  earlier: Happening[],
  isSame: (now: Now, earlier: Happening) => boolean,
): HappeningChange<Now>[] {
  return HAPPENINGS.flatMap((kind) => {
    const came = now.filter((each) => each.kind === kind && !earlier.some((other) => isSame(each, other)));
    // Release 1.1.0 knew only in English that a notice says no more than that something is under way.
    const counts = (each: Happening): boolean => each.kind === kind && !(kind === 'notice' && trailsOff(each.text));
    const went = earlier.filter((each) => counts(each) && !now.some((other) => isSame(other, each)));
    const length = kind === 'page-error' ? came.length : Math.max(came.length, went.length);
    return Array.from({ length }, (_each, at) => ({ kind, now: came[at], earlier: went[at] }));
  });
}

export function differenceText(difference: HappeningChange): string {
  const { kind, now, earlier } = difference;
  if (!now) return `${NAMES[kind]} no longer there: "${earlier?.text}".`;
  if (!earlier) return `${NAMES[kind]}: "${now.text}".`;
  const lines = difference.lines?.();
  if (lines)
    return `${NAMES[kind]} "${now.text}"${now.text === earlier.text ? '' : ` (before: "${earlier.text}")`}, ${lines}.`;
  if (now.text === earlier.text)
    return `${NAMES[kind]} "${now.text}" has other ${kind === 'notice' ? 'colours' : 'content'}.`;
  return `${NAMES[kind]}: "${now.text}", and before: "${earlier.text}".`;
}
