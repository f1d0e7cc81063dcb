// The article fixtures of 0.2.3.
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { codeOf, VerifyError } from '../core/errors.js';
import { decodeText } from '../files/text-file.js';

export type FixtureSize = 'short' | 'medium' | 'long' | 'very-long';

export interface Fixture {
  size: FixtureSize;
  path: string;
  content: string;
  wordCount: number;
  recommendedRewriteTimeoutSec: number;
}

const TIMEOUTS = new Map<string, number>([
  ['short', 180],
  ['medium', 600],
  ['long', 1200],
  ['very-long', 1800],
]);

export function recommendedRewriteTimeoutSec(size: FixtureSize): number {
  const seconds = TIMEOUTS.get(size);
  if (seconds === undefined)
    throw new VerifyError(`Unknown fixture size "${size}". Use one of ${[...TIMEOUTS.keys()].join(', ')}.`);
  return seconds;
}

export function fixtureAbsolutePath(size: FixtureSize): string {
  recommendedRewriteTimeoutSec(size);
  return resolve('fixtures', 'articles', `${size}.txt`);
}

export async function loadFixture(size: FixtureSize): Promise<Fixture> {
  const path = fixtureAbsolutePath(size);
  const content = await readFile(path).then(decodeText, (error: unknown) => {
    throw codeOf(error) === 'ENOENT'
      ? new VerifyError(`The ${size} fixture does not exist. Put its text in ${path}.`)
      : error;
  });
  return {
    size,
    path,
    content,
    wordCount: content.match(/\S+/g)?.length ?? 0,
    recommendedRewriteTimeoutSec: recommendedRewriteTimeoutSec(size),
  };
}
