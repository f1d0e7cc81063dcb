import { expect, test } from 'vitest';
import { parseReply, parseReplyFile } from '../../src/core/reply.ts';
import { typedNotes } from '../../src/core/verdict.ts';
import { meaningOf } from '../../src/ledger/legacy/row-meaning.ts';

test.each([
  'no',
  'not ok',
  'needs work',
  'Problem with layout',
  'Submit is missing',
  'N/A',
  '',
  ' ',
  'passed',
  "I'm unsure",
  'p?',
  'ſ',
])('%j is asked again', (line) => {
  expect(parseReply(line)).toEqual({ problem: expect.stringContaining('not a verdict') });
});

test.each([
  ['pass', 'P', ''],
  ['Issue: x', 'I', 'x'],
  ['i - clipped', 'I', 'clipped'],
  ['ISSUES,a, b', 'I', 'a, b'],
  ['i -5 px off', 'I', '-5 px off'],
  [' s\tno fixture ', 'S', 'no fixture'],
  ['note-warmer', 'N', 'warmer'],
])('%j is %s with the note %j', (line, verdict, notes) => {
  expect(parseReply(line)).toEqual({ verdict, notes, source: 'human', via: 'terminal' });
});

const question = { requestId: 'r', checkId: '1.05' };

test('a reply file in any letter case keeps a model apart from a person', () => {
  expect(parseReplyFile({ Verdict: ' p ', Source: 'GPT' }, question)).toEqual({
    verdict: 'P',
    notes: '',
    source: 'claude',
    via: 'file',
  });
  expect(parseReplyFile({ verdict: 'P', source: 'Human', checkId: '1.05 slug' }, question).source).toBe('human');
  expect(parseReplyFile({ verdict: 'P', source: { model: 1 } }, question)).toHaveProperty('problem');
});

test('notes over 64 KB are refused, not cut', () => {
  expect(parseReply(`i ${'é'.repeat(32_768)}`).verdict).toBe('I');
  expect(parseReplyFile({ verdict: 'I', notes: 'é'.repeat(32_769) }, question).problem).toContain('64 KB');
});

test("a typed skip cannot pose as one of the runtime's rows", () => {
  expect(
    meaningOf({ verdict: 'human:S', source: 'human', notes: typedNotes('S', 'SKIP_FRESH_PASSES=1; trust me') }),
  ).toEqual({ verdict: 'S', source: 'human' });
});
