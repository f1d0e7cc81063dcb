// Installs this repository's dependencies, unless those of the lockfile are there already.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const repo = new URL('..', import.meta.url);
const stamp = new URL('node_modules/.lockfile-hash', repo);
const hash = createHash('sha256')
  .update(readFileSync(new URL('package-lock.json', repo)))
  .digest('hex');

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== hash) {
  console.error('Installing dependencies…');
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  execFileSync('npm', args, { cwd: fileURLToPath(repo), stdio: ['ignore', 2, 2] });
  writeFileSync(stamp, hash);
}
