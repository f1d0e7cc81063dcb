// Compiles src/ into dist/ and copies the pages' assets beside it.
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const repo = fileURLToPath(new URL('..', import.meta.url));
const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));

rmSync(join(repo, 'dist'), { recursive: true, force: true });
execFileSync(process.execPath, [join(typescript, 'bin', 'tsc')], { cwd: repo, stdio: ['ignore', 2, 2] });
for (const file of readdirSync(join(repo, 'src'), { recursive: true })) {
  if (/\.(css|html|svg)$/.test(file)) cpSync(join(repo, 'src', file), join(repo, 'dist', 'src', file));
}
