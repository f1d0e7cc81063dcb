import { expect, test } from 'vitest';
import { loadFeature } from '../../src/features/load.ts';
import { folder } from '../support/folder.ts';

const load = (step) =>
  loadFeature(
    folder({ 'a.feature.md': `# Feature: F\n\n## Scenario: S\n\n* Given a shop\n* ${step}\n* a remark\n` }),
    'a.feature.md',
  );

test('the checks of a feature in Markdown are planned', () => {
  expect(load('Then ask the human "1.01 fine?"')).toMatchObject({
    scenarios: [{ checks: [{ id: '1.01' }] }],
    problems: [],
  });
});

test.each(['then ask the human "1.01"', 'Then\u00a0ask the human "1.01"'])(
  'the bullet %j never runs, and is named',
  (step) => {
    expect(load(step).problems).toEqual([expect.stringContaining('a.feature.md:6')]);
  },
);
