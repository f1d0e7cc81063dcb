// What a run of 200 unchanged screens adds, and what a year of such runs costs a new clone.
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ARCHIVING } from '../../dist/src/prune/team.js';
import { LongRecord } from '../lib/long-record.mjs';
import { git, sibling, whileAnswering } from '../lib/project.mjs';
import { compare, servePage, timeCucumber, timeNode } from './measure.mjs';
import { addRemote, timeSync } from './sync.mjs';

const YEAR = Number(process.env.BENCH_RUNS ?? 7300);
const range = (count) => Array.from({ length: count }, (_, index) => index + 1);
const steps = (s) =>
  range(10).map((n) => `    * I navigate to "/?${s}-${n}"\n    * ask the human "${s}.${n} is it right?"\n`);
const FILES = {
  'features/a.feature': `Feature: Year\n${range(20)
    .map((s) => `  Scenario: Walkthrough number ${s}\n${steps(s).join('')}`)
    .join('')}`,
  'steps/steps.ts': "import 'cabinet-verify';",
  'cabinet-verify.json': '{"volatileText": ["time"]}',
};
const seconds = (ms) => `${(ms / 1000).toFixed(0)} s`;

function megabytesIn(...folders) {
  const files = folders.flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }));
  const kept = files.filter((file) => file.isFile() && !file.name.startsWith('.'));
  return kept.reduce((sum, file) => sum + statSync(join(file.parentPath, file.name)).size, 0) / 1e6;
}

const storedIn = (cwd) => megabytesIn(join(cwd, 'reports'), join(cwd, 'screenshots'));

/** Gives the folder, and the id of its run that reused everything. */
async function growth(e2e, name, footer) {
  const site = await servePage(
    (url) => `<!doctype html><h1>Order ${url}</h1>${'<p>A line of the order.</p>'.repeat(12)}${footer()}`,
  );
  const cwd = sibling(e2e, name, FILES);
  const env = { CABINET_VERIFY_DEV_URL: site.url, CABINET_VERIFY_SKIP_FRESH_PASSES: '1' };
  await whileAnswering(cwd, timeCucumber(cwd, env), () => 'P');
  const before = storedIn(cwd);
  await timeCucumber(cwd, { ...env, CABINET_VERIFY_DEFER_HUMAN: '1', CABINET_VERIFY_STRICT: '1' });
  site.close();
  console.log(`A run of 200 unchanged screens, ${name}: adds ${(storedIn(cwd) - before).toFixed(2)} MB`);
  return [
    cwd,
    readdirSync(join(cwd, 'reports'))
      .findLast((file) => file.endsWith('.jsonl'))
      .slice(0, -6),
  ];
}

async function timeNewClone(cwd, remote) {
  const clone = `${cwd}-clone`;
  rmSync(clone, { recursive: true, force: true });
  git(cwd, 'clone', '-q', '--no-local', remote, clone);
  const bin = (name, ...args) => timeNode([join(cwd, `node_modules/.bin/cabinet-verify-${name}`), ...args], clone);
  return (await bin('sync')) + (await bin('report-status', '--check'));
}

function wholeRunsOn(remote) {
  const ref = 'refs/cabinet-verify/record';
  const paths = git(remote, 'ls-tree', '-r', '--name-only', ref);
  const { runs } = JSON.parse(git(remote, 'show', `${ref}:${paths.match(/.*pruned\.v1\.json$/m)}`));
  return paths.match(/run-[^/]*(?=\.jsonl$)/gm).filter((id) => !runs[id]).length;
}

export async function year(e2e) {
  await growth(e2e, 'ticking', () => `<footer>${new Date().toISOString().slice(11, 19)}</footer>`);
  const template = await growth(e2e, 'still', () => '');
  const [short, long] = [100, YEAR].map((total) => {
    const cwd = sibling(e2e, `runs-${total}`, FILES);
    return { cwd, remote: addRemote(cwd), record: new LongRecord(...template, cwd, total) };
  });
  const grow = async ({ cwd, remote, record }, count) => {
    record.add(count);
    git(cwd, 'push', '-q', '--tags', 'origin', 'HEAD');
    const ms = await timeSync(cwd);
    git(remote, 'gc', '-q');
    return ms;
  };
  const newClones = (name) =>
    compare(
      `A new clone's sync and status, ${name}, against 100 runs`,
      ...[long, short].map(
        ({ cwd, remote }) =>
          () =>
            timeNewClone(cwd, remote),
      ),
    );
  await grow(short, 100);
  const first = YEAR - ARCHIVING.runs + ARCHIVING.latest;
  console.log(`The first sync of ${first} runs: ${seconds(await grow(long, first))}`);
  await newClones(`with ${wholeRunsOn(long.remote)} whole runs`);
  // As many as there can be before they are set aside again.
  await grow(long, ARCHIVING.runs - 1 - wholeRunsOn(long.remote));
  await newClones(`with ${wholeRunsOn(long.remote)} whole runs`);
  const before = storedIn(long.cwd);
  const ms = await timeNode(['node_modules/.bin/cabinet-verify-prune'], long.cwd);
  console.log(
    `A prune to 90 days: from ${before.toFixed(0)} MB to ${storedIn(long.cwd).toFixed(0)} MB, in ${seconds(ms)}`,
  );
}
