// The styles that have another value. A colour is one cause, whether it fills, frames or writes.
import { right, sharesRows } from '../../core/rect.js';
import { groupBy } from '../../core/text.js';
import { distance } from '../bitmap.js';
import type { Finding } from '../finding.js';
import { groundOf } from '../measure.js';
import { type Compared, growthOf, isOwn, type Pair } from '../pair-items.js';
import { type Restyle, recoloursOf, restylesOf } from '../styles.js';
import { isIcon, isWrapped } from '../views.js';
import { nameOf, restyleText } from '../words.js';

/** Few people can tell two colours apart that are nearer than this. */
const SLIGHT_LEVELS = 12;
const hex = (colour: number): string => `#${colour.toString(16).padStart(6, '0')}`;

/** Less how far it shifts a thing, which the thing's box tells. */
const turnOf = (transform: string): string =>
  /^matrix\(((?:[^,]+, ){4})/.exec(transform)?.[1] ?? (transform || '1, 0, 0, 1, ');

function causeOf(restyle: Restyle): Partial<Finding> & Pick<Finding, 'key'> {
  if (restyle.property === 'transform' && turnOf(restyle.now) === turnOf(restyle.was))
    return { kind: 'nudge', key: ['placed'], says: 'drawn slightly differently' };
  const [{ now = null, was = null } = {}, more] = recoloursOf(restyle);
  if (now === null || was === null || more)
    return { key: ['style', restyle], text: restyleText(restyle).replace(/^(?=now|no longer)/, 'text is ') };
  return distance(now, was) <= SLIGHT_LEVELS
    ? { key: ['slight'], text: 'some colours are slightly different' }
    : { key: ['colour', now, was], text: `the colour ${hex(was)} became ${hex(now)}` };
}

/** A text with the same words and style takes other room if its font's file or its spacing has changed. */
export function isRefonted(pair: Pair): boolean {
  const { now, was } = pair;
  const isPlain = [now, was].every((item) => item.kind === 'text' && !item.isCut && !isWrapped(item));
  // A space at its end takes room or not, depending on what follows.
  const { x, y } = growthOf(pair);
  return (
    isPlain &&
    now.text === was.text &&
    now.style === was.style &&
    (Math.abs(x) > 0.4 * now.box.height || Math.abs(y) >= 1)
  );
}

/** One of a line of like things that has not changed with the others. */
function leftOut(pairs: Pair[]): Finding[] {
  const alike = groupBy(
    pairs.filter(({ was }) => was.kind === 'box' && was.role === 'button'),
    ({ was }) => `${was.style} ${was.box.height}`,
  );
  return [...alike.values()].flatMap((group) =>
    group.flatMap(({ now, was }, at) => {
      const isBeside = (other: Pair | undefined): boolean =>
        other !== undefined &&
        recoloursOf(restylesOf(other)[0] ?? { property: '', now: '', was: '' }).length > 0 &&
        sharesRows(other.now.box, now.box) &&
        Math.max(other.now.box.x - right(now.box), now.box.x - right(other.now.box)) < 40;
      const says = `${nameOf(now)} has kept the colour that the one beside it has lost`;
      return now.style === was.style && [group[at - 1], group[at + 1]].some(isBeside)
        ? { kind: 'style', key: ['kept', now.label], says, now: now.box, was: was.box }
        : [];
    }),
  );
}

export function restyles({ now: view, pairs }: Compared): Finding[] {
  const own = pairs.filter(({ now, was }) => isOwn(now) && now.kind === was.kind);
  const found = own.flatMap((pair): Finding[] => {
    const { now, was } = pair;
    const places = { kind: 'style', subject: now, now: now.box, was: was.box } as const;
    if (isRefonted(pair))
      return [{ ...places, key: ['font'], says: 'the letters are drawn differently', look: [now.style] }];
    const all = restylesOf(pair).filter((restyle) => !(isIcon(now) && isIcon(was)) || recoloursOf(restyle).length > 0);
    const look = all.length > 0 ? [now.kind, now.style, was.style, groundOf(view.bitmap, now.box)] : [];
    return all.map((restyle) => ({ ...places, says: restyleText(restyle), ...causeOf(restyle), look }));
  });
  return found.length > 0 ? [...found, ...leftOut(own)] : [];
}
