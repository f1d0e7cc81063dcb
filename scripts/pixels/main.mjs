// `npm run test:pixels`: shows on two real apps that seeded visual changes are always asked, and unchanged reruns are not.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startApp } from '../../fixtures/example/app/server.mjs';
import {
  installProject,
  must,
  plainEnv,
  run,
  sibling,
  useExample,
  whileAnswering,
  writeFiles,
} from '../lib/project.mjs';

const RERUNS = 20;
const CHANGES = 36;
const own = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');

async function startWiki(e2e) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const [program, wiki] = [join(e2e, 'node_modules/tiddlywiki/tiddlywiki.js'), join(e2e, '../wiki')];
  must(process.execPath, [program, wiki, '--init', 'server']);
  writeFiles(wiki, {
    'tiddlers/Recipes.tid':
      'title: Recipes\ntags: Food\n\n! Soup\n\n* 2 leeks\n* 4 potatoes\n\n|!Step |!Minutes |\n|Chop |10 |\n|Simmer |25 |\n',
  });
  const server = spawn(process.execPath, [program, wiki, '--listen', 'host=127.0.0.1', `port=${port}`], {
    stdio: 'ignore',
  });
  const url = `http://127.0.0.1:${port}`;
  await run('node_modules/.bin/cabinet-verify-preflight', ['--url', url, '--wait', '60'], { cwd: e2e });
  return { url, close: () => server.kill() };
}

async function measure(name, cwd, settings, ...args) {
  writeFiles(cwd, { 'support/change.ts': own('change.js') });
  const env = plainEnv({
    NODE_OPTIONS: '--import tsx/esm',
    HEADLESS: '1',
    CABINET_VERIFY_SKIP_FRESH_PASSES: '1',
    ...settings,
  });
  const verify = async (more = {}) => {
    const { code, output } = await run('node_modules/.bin/cucumber-js', args, { cwd, env: { ...env, ...more } });
    if (code !== 0) throw new Error(output);
    return output;
  };
  const checks = (await whileAnswering(cwd, verify(), () => 'P')).length;
  // Deferred, so that the passes of the first run stay the only ones.
  const queued = async (more) => {
    const output = await verify({ CABINET_VERIFY_DEFER_HUMAN: '1', ...more });
    return { output, count: Number(/(\d+) checks? waiting/.exec(output)?.[1] ?? 0) };
  };
  let askedAgain = 0;
  for (let rerun = 0; rerun < RERUNS; rerun++) askedAgain += (await queued()).count;
  let [made, missed] = [0, 0];
  while (made < CHANGES) {
    const { output, count } = await queued({ CHANGE_SEED: String(made + 1) });
    const changes = output.match(/^changed: .*/gm) ?? [];
    if (changes.length !== checks) throw new Error(`Not every screen was changed:\n${output}`);
    if (count < checks) console.log(output);
    made += checks;
    missed += checks - count;
  }
  console.log(
    `${name}: ${missed} of ${made} seeded changes missed; ${askedAgain} of ${checks * RERUNS} checks asked again in ${RERUNS} unchanged reruns`,
  );
  if (missed > 0 || askedAgain > (checks * RERUNS) / 100) process.exitCode = 1;
}

const folder = mkdtempSync(join(tmpdir(), 'cv-pixels-'));
const servers = [];
try {
  const e2e = installProject(folder, 'tiddlywiki@5');
  const [app, wiki] = [await startApp(), await startWiki(e2e)];
  servers.push(app, wiki);
  const example = sibling(e2e, 'example', {});
  useExample(example);
  await measure('Example app', example, app.env, '--tags', 'not @manual', '--name', '^(?!Add a bad)');
  const { version } = JSON.parse(readFileSync(join(e2e, 'node_modules/tiddlywiki/package.json'), 'utf8'));
  const walkthrough = sibling(e2e, 'tiddlywiki', {
    'features/wiki.feature': own('wiki.feature'),
    'steps/wiki.ts': own('wiki-steps.js'),
  });
  await measure(`TiddlyWiki ${version}`, walkthrough, { CABINET_VERIFY_DEV_URL: wiki.url });
} finally {
  for (const server of servers) server.close();
  rmSync(folder, { recursive: true, force: true });
}
