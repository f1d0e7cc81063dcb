// Runs the end-to-end tests on each supported pair of Node and Cucumber. Other Nodes come from conda-forge, through micromamba.
// Arguments choose Node versions, as in `22 24`. With --short it runs the terminal, failure and recorder tests on Node 24, if that can be had.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { repo } from './lib/project.mjs';

const CUCUMBER_FOR = { 20: '12', 22: '13', 24: '13' };
const short = process.argv.includes('--short');
const named = process.argv.filter((word) => word in CUCUMBER_FOR);

function binFolder(major) {
  if (process.versions.node.startsWith(`${major}.`)) return dirname(process.execPath);
  const prefix = join(repo, '.cache', `node-${major}`);
  const node = join(prefix, 'bin', 'node');
  if (!existsSync(node))
    spawnSync('micromamba', ['create', '-q', '-y', '-p', prefix, '-c', 'conda-forge', `nodejs=${major}`], {
      stdio: ['ignore', 'ignore', 'inherit'],
    });
  return existsSync(node) ? dirname(node) : null;
}

const results = [];
for (const major of short ? ['24'] : named.length > 0 ? named : Object.keys(CUCUMBER_FOR)) {
  const name = `Node ${major} with Cucumber ${CUCUMBER_FOR[major]}`;
  const folder = binFolder(major);
  if (!folder) {
    results.push(
      `${name}: LEFT OUT, as micromamba is missing or could not install that Node. Cucumber ${CUCUMBER_FOR[major]} is untested in this run`,
    );
    if (!short) process.exitCode = 1;
    continue;
  }
  const env = { ...process.env, PATH: folder + delimiter + process.env.PATH, TEST_CUCUMBER: CUCUMBER_FOR[major] };
  const args = [
    'node_modules/vitest/vitest.mjs',
    'run',
    '--project',
    'e2e',
    ...(short ? ['terminal', 'failures', 'record'] : []),
  ];
  const { status } = spawnSync(join(folder, 'node'), args, { cwd: repo, env, stdio: 'inherit' });
  results.push(
    `${name}: ${status === 0 ? 'passed' : 'FAILED'}${short ? ' (only the terminal, failure and recorder tests; npm run test:matrix runs all)' : ''}`,
  );
  if (status !== 0) process.exitCode = 1;
}
console.log(results.join('\n'));
