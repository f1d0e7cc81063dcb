// What was fine and is not any more, measured on the two pictures. It guards shared decisions and carry-over alike.
import type { Finding } from '../finding.js';
import { type Compared, isOwn, isResized, isSameShift, type Pair, STILL, shiftOf } from '../pair-items.js';
import { nameOf } from '../words.js';
import { likenesses } from './colours.js';
import { illegibility } from './legibility.js';
import { fallBehind, fallToNextLine, lackOfRoom } from './room.js';
import { Surroundings } from './surroundings.js';

function findingOf({ now, was }: Pair, what: string | false): Finding[] {
  return what
    ? [
        {
          kind: 'harm',
          key: ['harm', now.label, what],
          says: `${nameOf(now)} ${what}`,
          text: what,
          now: now.box,
          was: was.box,
        },
      ]
    : [];
}

export function harmIn(compared: Compared, shownElsewhere: Set<number>): Finding[] {
  const around = new Surroundings(compared, shownElsewhere);
  const pairs = compared.pairs.filter(({ now }) => isOwn(now));
  const came = compared.came.map(({ item }) => item).filter(isOwn);
  const hasMoves = came.length > 0 || pairs.some((pair) => isResized(pair) || !isSameShift(shiftOf(pair), STILL));
  const worded = pairs.filter(({ now }) => now.kind === 'text' || now.kind === 'field');
  const harmTo = (pair: Pair): string | false =>
    (hasMoves && lackOfRoom(around, pair.now, pair.was)) || illegibility(around, pair) || fallBehind(around, pair);
  return [
    ...pairs.flatMap((pair) => findingOf(pair, harmTo(pair))),
    ...worded.flatMap((pair, at) => findingOf(pair, fallToNextLine(around, pair, worded[at - 1]))),
    ...came.flatMap((item) => findingOf({ now: item, was: item }, lackOfRoom(around, item, undefined))),
    ...likenesses(compared.now.bitmap, pairs).flatMap(([pair, what]) => findingOf(pair, what)),
  ];
}
