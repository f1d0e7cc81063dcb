// The reports, and the start of a run, on a long history: 20 scenarios of 8 automatic and 2 human checks.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { sibling, whileAnswering, writeFiles } from '../lib/project.mjs';
import { benchEnv, compare, servePage, timeCucumber, timeNode } from './measure.mjs';
import { addRemote, timeFetch, timeSync } from './sync.mjs';

const range = (count) => Array.from({ length: count }, (_, index) => index + 1);
const QUICK_PAIRS = 15;
const PEAK = `data:text/javascript,import{writeFileSync}from'fs';process.on('exit',()=>writeFileSync('reports/peak',String(process.resourceUsage().maxRSS)))`;

export function featureText() {
  const steps = (s) =>
    range(10).map((n) =>
      n % 5
        ? `    Then check "${s}.${n} item-shows" the item shows`
        : `    Then ask the human "${s}.${n} looks: does the page look right?"`,
    );
  return `Feature: History\n${range(20)
    .map((s) => `  Scenario: Walkthrough number ${s}\n    When I navigate to "/"\n${steps(s).join('\n')}\n`)
    .join('')}`;
}

/** Copies one real run back in time, an hour apart, with ids and ranks of its own. */
function copier(from, runId, to) {
  const read = (name) => readFileSync(join(from, 'reports', name), 'utf8');
  const [ledger, records] = [read(`${runId}.jsonl`), read(`${runId}/records.v2.ndjson`)];
  const all = records
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const ownIds = new Set(all.filter(({ type }) => type !== 'code' && type !== 'inventory').map(({ id }) => id));
  const [{ at, order }] = all;
  return (hours) => {
    const earlier = order - hours * 3_600_000;
    const startedAt = new Date(earlier).toISOString();
    const id = `run-${startedAt.replace(/[:.]/g, '-')}`;
    const moved = records
      .replace(/\b[0-9a-f]{16}\b/g, (old) =>
        ownIds.has(old) ? old.slice(0, 11) + hours.toString(16).padStart(5, '0') : old,
      )
      .replace(/"rank":(\d+)/g, (_all, rank) => `"rank":${rank - hours * all.length}`)
      .replace(`"order":${order}`, `"order":${earlier}`)
      .replaceAll(at, startedAt);
    writeFiles(to, {
      [`reports/${id}.jsonl`]: ledger.replaceAll(runId, id).replaceAll(at, startedAt),
      [`reports/${id}.summary.json`]: '{}',
      [`reports/${id}/records.v2.ndjson`]: moved,
    });
    return id;
  };
}

/** Serves the review of one run. `give` times one verdict, from the request to the reply. */
async function reviewOf(cwd, runId) {
  const server = spawn(process.execPath, ['node_modules/.bin/cabinet-verify-review', '--no-open', runId], {
    cwd,
    env: benchEnv(),
  });
  const [url] = /http:\S+/.exec((await once(server.stdout, 'data')).join());
  const give = async () => {
    const [{ id, revision }] = (await (await fetch(`${url}api/state`)).json()).items;
    const body = JSON.stringify({ id, revision, verdict: 'P', notes: '' });
    const since = performance.now();
    const response = await fetch(`${url}api/verdict`, {
      method: 'POST',
      body,
      headers: { origin: new URL(url).origin },
    });
    if (!response.ok) throw new Error(await response.text());
    return performance.now() - since;
  };
  return { give, close: () => server.kill() };
}

export async function history(e2e) {
  const site = await servePage('<!doctype html><h1>Home</h1>');
  const files = {
    'features/history.feature': featureText(),
    'steps/steps.ts':
      "import { registerCheck } from 'cabinet-verify';\nfor (let s = 1; s <= 20; s++) for (let n = 1; n <= 10; n++) registerCheck(s + '.' + n, () => {});",
  };
  const [cwd, fresh] = ['history', 'no-history'].map((name) => sibling(e2e, name, files));
  const env = { CABINET_VERIFY_DEV_URL: site.url };
  const [{ runId }] = await whileAnswering(cwd, timeCucumber(cwd, env), () => 'P');
  const copy = copier(cwd, runId, cwd);
  const ids = [runId];
  const bare = () => timeNode(['-e', '0'], cwd);
  const bin = (name, ...flags) => timeNode([...flags, `node_modules/.bin/cabinet-verify-${name}`], cwd);
  const first = (...flags) => {
    rmSync(join(cwd, 'reports/.index'), { force: true });
    return bin('report-status', ...flags);
  };

  for (const size of [1000, 10_000]) {
    while (ids.length < size) ids.push(copy(ids.length));
    await compare(`${size} runs: report-status, first call`, first, bare, size > 1000 ? 1 : undefined);
    await compare(`${size} runs: report-status, repeat call`, () => bin('report-status'), bare, QUICK_PAIRS);
    await compare(`${size} runs: report-last`, () => bin('report-last'), bare, QUICK_PAIRS);
    await first('--import', PEAK);
    console.log(
      `${size} runs: peak memory of a first call: ${Math.round(Number(readFileSync(join(cwd, 'reports/peak'), 'utf8')) / 1024)} MB`,
    );
    if (size > 1000) continue;
    addRemote(cwd);
    console.log(`${size} runs: the first sync takes ${((await timeSync(cwd)) / 1000).toFixed(1)} s`);
    await compare(
      `${size} runs: a sync with nothing new, against git fetch and Node's start`,
      () => timeSync(cwd),
      () => timeFetch(cwd),
      QUICK_PAIRS,
    );
    const [old, newest] = [await reviewOf(cwd, ids[500]), await reviewOf(cwd, runId)];
    await compare(
      `${size} runs: a verdict on a run from the middle, against one on the newest`,
      old.give,
      newest.give,
      QUICK_PAIRS,
    );
    for (const review of [old, newest]) review.close();
    const one = (folder) => timeCucumber(folder, { ...env, CABINET_VERIFY_DEFER_HUMAN: '1' }, '--name', 'number 1$');
    const kept = new Set(readdirSync(join(cwd, 'reports')));
    await compare(
      `${size} runs: a one-scenario run, against one with no history`,
      () => one(cwd),
      () => one(fresh),
    );
    for (const name of readdirSync(join(cwd, 'reports')))
      if (!kept.has(name)) rmSync(join(cwd, 'reports', name), { recursive: true });
  }
  site.close();
}
