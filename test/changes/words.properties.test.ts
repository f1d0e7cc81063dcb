import fc from 'fast-check';
import { expect, test } from 'vitest';
import { align } from '../../src/changes/align.ts';
import { textChangeText } from '../../src/changes/words.ts';
import { pinsIn, withoutPins, withPins } from '../../src/core/pins.ts';
import { parseOfferedReply } from '../../src/core/reply.ts';
import { holds, soup } from '../support/property.ts';

const words = fc.array(fc.constantFrom('a', 'b', 'Total:', '$1', '$2'), { minLength: 1, maxLength: 6 });

test('an alignment keeps every item of both sequences, in order, and pairs only what a key allows', () => {
  const sequence = fc.array(fc.nat(12), { maxLength: 20 }).map((numbers) => numbers.map((n) => ({ n })));
  holds(sequence, sequence, (now, was) => {
    const steps = align(now, was, [({ n }) => `${n}`, ({ n }) => `${n % 3}`]);
    expect(steps.flatMap((step) => step.now ?? [])).toEqual(now);
    expect(steps.flatMap((step) => step.was ?? [])).toEqual(was);
    expect(steps.filter((step) => step.now && step.was && step.now.n % 3 !== step.was.n % 3)).toEqual([]);
  });
});

test('the words for a changed text quote two different pieces, one of each text', () => {
  holds(words, words, (a, b) => {
    const [now, was] = [a.join(' '), b.join(' ')];
    fc.pre(now !== was);
    const [, from, to] = /^"(.+?)" became "(.+?)"(?: in |$)/.exec(textChangeText(now, was));
    expect(was).toContain(from);
    expect(now).toContain(to);
    expect(from).not.toBe(to);
  });
});

test('pins come back out of the notes that they were written into', () => {
  const line = fc.stringMatching(/^[\w :,."]{0,12}$/).map((text) => text.trim());
  const pins = fc.array(fc.record({ x: fc.nat(9999), y: fc.nat(9999), text: line }), { maxLength: 4 });
  holds(fc.array(line, { maxLength: 3 }), pins, (lines, pinned) => {
    const notes = lines.join('\n');
    expect(pinsIn(withPins(notes, pinned))).toEqual(pinned);
    expect(withoutPins(withPins(notes, pinned))).toBe(notes);
  });
});

test('only a bare A or All accepts a change for the rest of the run', () => {
  holds(soup('a', 'A', 'all', ' ', 'button', 'p', ':'), (line) => {
    expect(parseOfferedReply(line, { all: true }).all === true).toBe(['a', 'all'].includes(line.trim().toLowerCase()));
  });
});
