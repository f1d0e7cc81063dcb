import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decisionQueue } from '../../src/core/queue.ts';
import { holds } from '../support/property.ts';

const KINDS = ['icon', 'nudge', 'steps'];

/** A screen is its changes, as in `a b icon1`. `!` marks one with harm, `#` a rejected one, and `@` one of other code. */
function screensOf(described) {
  return Object.entries(described).map(([id, text]) => ({
    id,
    scope: text.includes('@') ? 'other' : 'this',
    causes: (text.match(/\w+/g) ?? []).map((key) => ({
      key,
      kind: KINDS.find((kind) => key.startsWith(kind)) ?? 'style',
    })),
    isAlone: text.includes('!'),
    isRejected: text.includes('#'),
  }));
}

const queueOf = (described) =>
  decisionQueue(screensOf(described)).map(
    ({ screens, keys }) => screens.join('') + (keys ? `: ${keys.join(' ')}` : ''),
  );

test.each([
  [
    'a change is one item, whichever others its screens have',
    { A: 'a', B: 'a b', C: 'a b', D: 'a' },
    ['ABCD: a', 'BC: b'],
  ],
  ['changes on the same screens are one item', { A: 'a b', B: 'b a' }, ['AB: a b']],
  ['a screen with a change of its own comes first', { A: 'a', B: 'a', C: 'a own' }, ['C', 'ABC: a']],
  ['a screen with harm is in no item', { A: 'a', B: 'a', C: '! a' }, ['C', 'AB: a']],
  ['a screen with no known change is judged alone', { A: '', B: '' }, ['A', 'B']],
  ['lone screens do not keep two changes apart', { A: 'a b', B: 'a b', C: 'a own' }, ['C', 'ABC: a b']],
  ['a change that is left on one screen goes with it', { A: 'a own', B: 'a b', C: 'b', D: 'b' }, ['A', 'B', 'BCD: b']],
  ['that can leave another change on one screen', { A: 'a own', B: 'a b', C: 'b' }, ['A', 'B', 'C']],
  ['a change that only lone screens have is no item', { A: 'a x', B: 'a y' }, ['A', 'B']],
  ['all icons are one item', { A: 'icon1', B: 'icon1 icon2', C: 'icon3' }, ['ABC: icon1 icon2 icon3']],
  [
    'so are nudges, and edited steps',
    { A: 'nudge1', B: 'nudge2', C: 'steps1', D: 'steps2' },
    ['AB: nudge1 nudge2', 'CD: steps1 steps2'],
  ],
  ['the only screen with an icon is judged alone', { A: 'icon1 icon2' }, ['A']],
  ['other code shares no decision', { A: 'a', B: 'a', C: '@ a', D: '@ a' }, ['AB: a', 'CD: a']],
  ['what is left on a rejected screen is asked as a change', { A: '# own', B: '#' }, ['A: own']],
])('%s', (_name, screens, expected) => {
  expect(queueOf(screens)).toEqual(expected);
});

test('every change of every screen is asked, and answering the first item leaves one item fewer', () => {
  const screen = fc.subarray(['a', 'b', 'c', 'd', 'icon1', 'icon2', '!']).map((parts) => parts.join(' '));
  holds(fc.array(screen, { minLength: 1, maxLength: 8 }), (described) => {
    const screens = screensOf({ ...described });
    const queue = decisionQueue(screens);
    for (const { id, causes } of screens)
      for (const { key } of causes)
        expect(queue.some((item) => item.screens.includes(id) && (item.keys?.includes(key) ?? true))).toBe(true);
    const [{ screens: judged, keys }] = queue;
    const left = screens.flatMap((each) => {
      const causes = each.causes.filter(({ key }) => !keys?.includes(key));
      return !judged.includes(each.id) ? each : keys && causes.length > 0 ? { ...each, causes } : [];
    });
    expect(decisionQueue(left)).toHaveLength(queue.length - 1);
  });
});
