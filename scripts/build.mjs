// Compiles src/ into dist/, copies the pages' assets beside it, and joins the entry points that must start quickly.
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { CLOCK_SCRIPT, PAGE_SCRIPT, RECORDER_SCRIPT } from './lib/page-script.mjs';

const repo = fileURLToPath(new URL('..', import.meta.url));
const { version } = JSON.parse(readFileSync(join(repo, 'package.json'), 'utf8'));
const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));

rmSync(join(repo, 'dist'), { recursive: true, force: true });
execFileSync(process.execPath, [join(typescript, 'bin', 'tsc')], { cwd: repo, stdio: ['ignore', 2, 2] });
for (const file of readdirSync(join(repo, 'src'), { recursive: true })) {
  if (/\.(css|html|svg)$/.test(file)) cpSync(join(repo, 'src', file), join(repo, 'dist', 'src', file));
}

// Loading many small modules costs more than the reports themselves, and more still through tsx's hooks.
const bundling = {
  absWorkingDir: repo,
  bundle: true,
  platform: 'node',
  target: 'node20',
  allowOverwrite: true,
  logLevel: 'error',
};
const licences = (...files) =>
  files
    .map(
      (file) =>
        `/* Includes ${dirname(file)}:\n${readFileSync(join(repo, 'node_modules', file), 'utf8').replaceAll('*/', '* /')}*/\n`,
    )
    .join('');
buildSync({
  ...bundling,
  entryPoints: ['dist/src/cli/report-bins.js'],
  // Beside the sign-off page's stylesheets.
  outfile: 'dist/src/reports/formats/bins.cjs',
  format: 'cjs',
  minify: true,
  define: { 'import.meta.url': 'moduleUrl', BUILT_VERSION: JSON.stringify(version) },
  banner: {
    js: `${licences('chalk/license', 'valibot/LICENSE.md', '@exodus/bytes/LICENSE', 'diff/LICENSE', 'marked/LICENSE')}'use strict';\nconst moduleUrl = require('node:url').pathToFileURL(__filename).href;`,
  },
});
buildSync({ ...bundling, ...PAGE_SCRIPT, entryPoints: ['dist/src/page/api.js'] });
buildSync({ ...bundling, ...RECORDER_SCRIPT, entryPoints: ['dist/src/page/recorder/index.js'] });
buildSync({ ...bundling, ...CLOCK_SCRIPT, entryPoints: ['dist/src/page/clock.js'] });
const forBrowser = { ...bundling, platform: 'browser', target: 'es2022', format: 'esm', minify: true };
buildSync({
  ...forBrowser,
  entryPoints: ['dist/src/review/page/acceptance.js'],
  outfile: 'dist/src/reports/formats/acceptance.js',
  banner: { js: licences('preact/LICENSE', 'fflate/LICENSE') },
});
buildSync({
  ...forBrowser,
  entryPoints: ['dist/src/review/page/main.js'],
  outfile: 'dist/src/review/page/main.js',
  banner: { js: licences('preact/LICENSE', 'marked/LICENSE', 'papaparse/LICENSE', 'fflate/LICENSE') },
});
const page = join(repo, 'dist/src/review/page');
for (const file of readdirSync(page))
  if (!/^main\.js$|\.(css|html|svg)$/.test(file)) rmSync(join(page, file), { recursive: true });
buildSync({
  ...bundling,
  entryPoints: [
    ...['index', 'steps', 'cucumber/ask-support-code'].map((name) => ({ in: `dist/src/${name}.js`, out: name })),
    { in: 'dist/src/cli/record-command.js', out: 'record' },
  ],
  outdir: 'dist/src',
  // They have to share one registry. None may use import(): tsx would rewrite the file, and map every stack trace.
  splitting: true,
  chunkNames: 'shared-[hash]',
  format: 'esm',
  // Each further module costs a trip through tsx's hooks, so the small libraries go in.
  external: ['@cucumber/*'],
  banner: {
    js: licences('chalk/license', 'valibot/LICENSE.md', '@exodus/bytes/LICENSE', 'diff/LICENSE', 'fflate/LICENSE'),
  },
});
