import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repo } from '../../scripts/lib/project.mjs';
import { publicApi } from '../support/public-api.ts';

let observed: Promise<string[]> | undefined;

/** It takes several real runs, so the tests share it. */
function surface() {
  observed ??= publicApi();
  return observed;
}

/** CHANGELOG.md has the upgrade step for each. `write`, `writeln` and `Totals` were parts of `out`. */
const REMOVED =
  /^(export \w+|const|function|interface|type) (out|write|writeln|Totals|Fixture|FixtureSize|ManualVerdictChar|loadFixture|fixtureAbsolutePath|recommendedRewriteTimeoutSec)\b/;

test.each(['1.0.0', '1.1.0'])('everything that %s made public is still there, but for planned breaks', async (name) => {
  const released = readFileSync(join(repo, `fixtures/released-${name}/public-api.txt`), 'utf8');
  const today = new Set(await surface());
  const lost = released.split('\n').filter((fact) => fact !== '' && !today.has(fact));
  expect(lost.filter((fact) => !REMOVED.test(fact))).toEqual([]);
});

test('the public API is the one in the snapshot', async () => {
  await expect(`${(await surface()).join('\n')}\n`).toMatchFileSnapshot('../../fixtures/public-api.txt');
});
