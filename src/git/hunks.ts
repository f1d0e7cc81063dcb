// Which of the edits between two versions of a file a third version has changed back.
import { diffArrays } from 'diff';
import { folded } from './lines.js';

const MOST_EDITS = 3000;

/** A place where another version differs from the fixed one. `from` and `to` count the fixed one's lines. */
interface Hunk {
  from: number;
  to: number;
  fixed: string[];
  other: string[];
}

function linesOf(text: string): string[] {
  return text.split('\n').map(folded).filter(Boolean);
}

function hunksOf(fixed: string[], other: string[]): Hunk[] {
  const runs = diffArrays(fixed, other, { maxEditLength: MOST_EDITS });
  const hunks: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of runs ?? []) {
    const to = added ? at : at + value.length;
    if (added || removed) {
      const last = hunks.at(-1);
      const hunk = last?.to === at ? last : { from: at, to, fixed: [], other: [] };
      if (hunk !== last) hunks.push(hunk);
      Object.assign(hunk, added ? { other: value } : { to, fixed: value });
    }
    at = to;
  }
  return hunks;
}

/** An old line is in its place again, or lines that were only added are gone with nothing in their stead. */
function undoes(later: Hunk, fix: Hunk): boolean {
  // An insertion next to a line like its own first or last may be placed on either side of that line.
  if (later.from > fix.to + 1 || fix.from > later.to + 1) return false;
  if (fix.other.length === 0)
    return (
      later.fixed.length - later.other.length === fix.fixed.length &&
      fix.fixed.every((line) => later.fixed.includes(line))
    );
  const back = fix.other.filter((line) => later.other.includes(line));
  return back.length === fix.other.length || back.some((line) => /[\p{L}\p{N}]/u.test(line));
}

/** From 0 to 1. */
export function shareChangedBack(before: string, after: string, now: string): number {
  const fixed = linesOf(after);
  const [fixes, later] = [hunksOf(fixed, linesOf(before)), hunksOf(fixed, linesOf(now))];
  return fixes.filter((fix) => later.some((hunk) => undoes(hunk, fix))).length / (fixes.length || 1);
}
