// This package's own version.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

export function packageVersion(): string {
  return JSON.parse(readFileSync(createRequire(import.meta.url).resolve('cabinet-verify/package.json'), 'utf8'))
    .version;
}
