import { expect, test } from 'vitest';
import { shareChangedBack } from '../../src/git/hunks.ts';

const text = (lines) => lines.replaceAll('|', '\n');

test.each([
  ['the old line is back', 'a|dead|b', 'a|live|b', 'a|dead|b|more', 1],
  ['it is back with other spacing', 'a|x = dead|b', 'a|x = live|b', 'a||  x=dead\r|b', 1],
  ['it is back between edited lines', 'a|dead|b', 'a|live|b', 'a2|dead|b2', 1],
  ['it is back, and the line that changed with it stays', 'a|dead|b', 'a|live|c', 'a|dead|c', 1],
  ['one of two edits is back', 'dead|a|b|c|old', 'live|a|b|c|new', 'dead|a|b|c|new', 0.5],
  ['a deleted line is back', 'a|disabled|b', 'a|b', 'top|a|disabled|b', 1],
  ['an added line is gone', 'a|b', 'a|guard|b', 'a2|b', 1],
  ['an added block is gone from behind its like', 'f{|x|}|z', 'f{|x|}|g{|y|}|z', 'top|f{|x|}|z', 1],
  ['a bracket is back', 'a|)|b', 'a|]|b', 'a|)|b|c', 1],
  ['the line has a third form', 'a|dead|b', 'a|live|b', 'a|better|b', 0],
  ['the fix is only indented', 'a|dead|b', 'a|live|b', '  a|  live|  b', 0],
  ['the old line is elsewhere too', 'dead|a|b|c|dead', 'live|a|b|c|dead', 'live|a|b|c|dead|dead', 0],
  ['an added line is reworded', 'a|b', 'a|guard|b', 'a|better guard|b', 0],
  ['an added line went with all around it', 'a|b|c', 'a|guard|b|c', 'c', 0],
  ['only a closing brace is as it was', 'a|x{|}|b', 'a|live|b', 'a|y{|}|b', 0],
])('%s', (_name, before, after, now, share) => {
  expect(shareChangedBack(text(before), text(after), text(now))).toBe(share);
});
