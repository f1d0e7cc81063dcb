// This package's own version.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** The build puts it into the report commands, for which finding package.json takes a noticeable time. */
declare const BUILT_VERSION: string | undefined;

export function packageVersion(): string {
  if (typeof BUILT_VERSION === 'string') return BUILT_VERSION;
  return JSON.parse(readFileSync(createRequire(import.meta.url).resolve('cabinet-verify/package.json'), 'utf8'))
    .version;
}
