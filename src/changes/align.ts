// Lines up two sequences: first by the strictest key, then what is left in each gap by the next.
import { diffArrays } from 'diff';

const MOST_EDITS = 3000;

/** One of the two is missing where the thing only came, or only went. */
export interface Step<T> {
  now?: T;
  was?: T;
}

export function align<T>(now: T[], was: T[], [key, ...looser]: ((each: T) => string)[]): Step<T>[] {
  const runs =
    key && now.length > 0 && was.length > 0 && diffArrays(was.map(key), now.map(key), { maxEditLength: MOST_EDITS });
  if (!runs) return [...was.map((each) => ({ was: each })), ...now.map((each) => ({ now: each }))];
  const steps: Step<T>[][] = [];
  let [at, from, gapAt, gapFrom] = [0, 0, 0, 0];
  const closeGap = (): number => steps.push(align(now.slice(gapAt, at), was.slice(gapFrom, from), looser));
  for (const { added, removed, count } of runs) {
    if (!added && !removed) {
      closeGap();
      steps.push(Array.from({ length: count }, (_step, n) => ({ now: now[at + n], was: was[from + n] })));
      [gapAt, gapFrom] = [at + count, from + count];
    }
    [at, from] = [at + (removed ? 0 : count), from + (added ? 0 : count)];
  }
  closeGap();
  return steps.flat();
}
