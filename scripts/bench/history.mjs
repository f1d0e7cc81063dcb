// The reports, and the start of a run, on a long history: 20 scenarios of 8 automatic and 2 human checks, with sidecars.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { rowDigest } from '../../dist/src/core/row.js';
import { sibling, whileAnswering, writeFiles } from '../lib/project.mjs';
import { compare, servePage, timeCucumber, timeNode } from './measure.mjs';

const range = (count) => Array.from({ length: count }, (_, index) => index + 1);
const QUICK_PAIRS = 15;
const PEAK = `data:text/javascript,import{writeFileSync}from'fs';process.on('exit',()=>writeFileSync('reports/peak',String(process.resourceUsage().maxRSS)))`;

function featureText() {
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

/** Copies one real run back in time, an hour apart. Details are tied to rows by a digest, which has to follow. */
function copier(cwd, runId) {
  const [ledger, sidecar] = [`${runId}.jsonl`, `${runId}/events.v1.ndjson`].map((name) =>
    readFileSync(join(cwd, 'reports', name), 'utf8'),
  );
  const rows = ledger
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const events = sidecar
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const lines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');
  return (hours) => {
    const earlier = (time) => new Date(Date.parse(time) - hours * 3_600_000).toISOString();
    const runStartedAt = earlier(rows[0].runStartedAt);
    const id = `run-${runStartedAt.replace(/[:.]/g, '-')}`;
    const moved = rows.map((row) => ({ ...row, runId: id, runStartedAt }));
    const digests = new Map(rows.map((row, index) => [rowDigest(row), rowDigest(moved[index])]));
    const movedEvents = events.map((event) => ({ ...event, at: earlier(event.at), digest: digests.get(event.digest) }));
    writeFiles(cwd, {
      [`reports/${id}.jsonl`]: lines(moved),
      [`reports/${id}/events.v1.ndjson`]: lines(movedEvents),
      [`reports/${id}.summary.json`]: '{}',
    });
  };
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
  const copy = copier(cwd, runId);
  const bare = () => timeNode(['-e', '0'], cwd);
  const bin = (name, ...flags) => timeNode([...flags, `node_modules/.bin/cabinet-verify-${name}`], cwd);
  const first = (...flags) => {
    rmSync(join(cwd, 'reports/.index'), { force: true });
    return bin('report-status', ...flags);
  };

  let runs = 1;
  for (const size of [1000, 10_000]) {
    for (; runs < size; runs++) copy(runs);
    await compare(`${size} runs: report-status, first call`, first, bare, size > 1000 ? 1 : QUICK_PAIRS);
    await compare(`${size} runs: report-status, repeat call`, () => bin('report-status'), bare, QUICK_PAIRS);
    await compare(`${size} runs: report-last`, () => bin('report-last'), bare, QUICK_PAIRS);
    await first('--import', PEAK);
    console.log(
      `${size} runs: peak memory of a first call: ${Math.round(Number(readFileSync(join(cwd, 'reports/peak'), 'utf8')) / 1024)} MB`,
    );
    if (size > 1000) continue;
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
