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

test('everything that 1.0.0 made public is still there', async () => {
  const released = readFileSync(join(repo, 'fixtures/released-1.0.0/public-api.txt'), 'utf8').trimEnd().split('\n');
  const today = new Set(await surface());
  expect(released.filter((fact) => !today.has(fact))).toEqual([]);
});

test('the public API is the one in the snapshot', async () => {
  await expect(`${(await surface()).join('\n')}\n`).toMatchFileSnapshot('../../fixtures/public-api.txt');
});
