// `npm start`: walks through the example app with the packed tarball, then prints both reports.
import { join, relative } from 'node:path';
import { startApp } from '../fixtures/example/app/server.mjs';
import { installProject, repo, run, useExample } from './lib/project.mjs';

console.error('Packing cabinet-verify and installing it in the example project…');
const e2e = installProject(join(repo, '.cache', 'example'));
useExample(e2e);

const app = await startApp();
const env = {
  CABINET_VERIFY_SKIP_FRESH_PASSES: '1',
  CABINET_VERIFY_AUTOFUND: '1',
  ...(process.stdin.isTTY ? {} : { CABINET_VERIFY_DEFER_HUMAN: '1' }),
  ...process.env,
  ...app.env,
};
const npm = (script, ...args) =>
  run('npm', ['run', '--silent', script, '--', ...args], { cwd: e2e, env, stdio: 'inherit' });

// Ctrl-C is for the run to act on; the reports still follow.
process.on('SIGINT', () => {});
const { code } = await npm('verify:scenario', ...process.argv.slice(2));
app.close();
for (const report of ['report:last', 'report:status']) {
  console.log(`\n$ npm run ${report}`);
  await npm(report);
}
console.log(`\nThe commands above work in the example project: cd ${relative(process.cwd(), e2e)}`);
process.exitCode = code;
